import { float64, uint64 } from "../dtype.ts";
import * as e from "../loops/expressions.ts";
import { argmaxInto, extremeInto, sumInto } from "../loops/library/reductions.ts";
import type { Nest, Stored } from "../loops/nest.ts";
import { type Loops, map } from "../loops/structured.ts";
import { defineOp, TypeFault } from "../op.ts";
import { elementCount } from "../shape.ts";
import { type TensorType, type Type, tensorType } from "../type.ts";
import { type Kinds, NUMERIC, REAL, resolveAxes, resolveAxis, tensorAt } from "./typing.ts";

/** `null` reduces over every axis. */
export type Axes = { axes: readonly number[] | null };

function reduced(operands: readonly Type[], kinds: Kinds, { axes }: Axes, needsElements = false): TensorType {
  const { dtype, shape } = tensorAt(operands, 0, kinds);
  if (shape === null) return tensorType(dtype, axes === null ? [] : null);
  const dropped = resolveAxes(axes, shape.length);
  if (needsElements && dropped.some((axis) => shape[axis] === 0)) {
    throw new TypeFault("has no elements to choose from", [0]);
  }
  return tensorType(
    dtype,
    shape.filter((_, axis) => !dropped.includes(axis)),
  );
}

/** Hands on the result with the reduced axes kept, at length 1. */
function reducing(loops: (x: Stored, result: Stored) => Nest[]): Loops<Axes> {
  return ([x], result, { axes }) => {
    const dropped = resolveAxes(axes, x.shape.length);
    return loops(x, {
      ...result,
      shape: x.shape.map((length, axis) => (dropped.includes(axis) ? 1 : length)),
    });
  };
}

export const sum = defineOp<Axes>({
  name: "sum",
  doc: "The sum of the elements along some axes, or of them all.",
  inputs: ["x"],
  traits: ["modular"],
  infer: (operands, axes) => reduced(operands, NUMERIC, axes),
  loops: reducing(sumInto),
});

export const mean = defineOp<Axes>({
  name: "mean",
  doc: "The average of the elements along some axes, or of them all.",
  inputs: ["x"],
  infer: (operands, axes) => reduced(operands, REAL, axes),
  loops: reducing((x, result) => [
    ...sumInto(x, result),
    map(
      "mean",
      [result],
      result,
      ([total, count]) => e.cast(total.type, e.div(e.cast(float64, total), count)),
      {
        parameters: [e.literal(float64, elementCount(x.shape) / elementCount(result.shape))],
      },
    ),
  ]),
});

export const max = defineOp<Axes>({
  name: "max",
  doc: "The largest element along some axes, or of them all.",
  inputs: ["x"],
  infer: (operands, axes) => reduced(operands, NUMERIC, axes, true),
  loops: reducing((x, result) => extremeInto("max", x, result)),
});

export const min = defineOp<Axes>({
  name: "min",
  doc: "The smallest element along some axes, or of them all.",
  inputs: ["x"],
  infer: (operands, axes) => reduced(operands, NUMERIC, axes, true),
  loops: reducing((x, result) => extremeInto("min", x, result)),
});

export const argmax = defineOp<{ axis: number }>({
  name: "argmax",
  doc: "The position of the largest element along an axis; the first, if several are equal.",
  inputs: ["x"],
  infer: (operands, { axis }) => tensorType(uint64, reduced(operands, NUMERIC, { axes: [axis] }, true).shape),
  loops: ([x], result, { axis }) => [argmaxInto(x, result, resolveAxis(axis, x.shape.length))],
});

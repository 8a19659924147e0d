import { uint64 } from "../dtype.ts";
import { defineOp, TypeFault } from "../op.ts";
import { type TensorType, type Type, tensorType } from "../type.ts";
import { type Kinds, NUMERIC, REAL, resolveAxes, tensorAt } from "./typing.ts";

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

export const sum = defineOp<Axes>({
  name: "sum",
  doc: "The sum of the elements along some axes, or of them all.",
  inputs: ["x"],
  traits: ["modular"],
  infer: (operands, axes) => reduced(operands, NUMERIC, axes),
});

export const mean = defineOp<Axes>({
  name: "mean",
  doc: "The average of the elements along some axes, or of them all.",
  inputs: ["x"],
  infer: (operands, axes) => reduced(operands, REAL, axes),
});

export const max = defineOp<Axes>({
  name: "max",
  doc: "The largest element along some axes, or of them all.",
  inputs: ["x"],
  infer: (operands, axes) => reduced(operands, NUMERIC, axes, true),
});

export const min = defineOp<Axes>({
  name: "min",
  doc: "The smallest element along some axes, or of them all.",
  inputs: ["x"],
  infer: (operands, axes) => reduced(operands, NUMERIC, axes, true),
});

export const argmax = defineOp<{ axis: number }>({
  name: "argmax",
  doc: "The position of the largest element along an axis; the first, if several are equal.",
  inputs: ["x"],
  infer: (operands, { axis }) => tensorType(uint64, reduced(operands, NUMERIC, { axes: [axis] }, true).shape),
});

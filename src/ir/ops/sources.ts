import { type DType, int64 } from "../dtype.ts";
import * as e from "../loops/expressions.ts";
import { asVectors } from "../loops/library/planes.ts";
import { fillRun, fillWith } from "../loops/structured.ts";
import { defineOp } from "../op.ts";
import type { Shape } from "../shape.ts";
import type { Constant } from "../tensor.ts";
import { tensorType, unitType } from "../type.ts";
import { targetShape, tensorAt } from "./typing.ts";

/** A fixed-point constant keeps its float64 values, and names its `dtype`. The views show its `name`. */
export const constant = defineOp<{ value: Constant; dtype?: DType; name?: string }>({
  name: "constant",
  doc: "A value written in the program. Every host gets the program, so a constant is no secret.",
  inputs: [],
  infer: (_, { value, dtype = value.dtype }) => tensorType(dtype, value.shape),
});

export const string = defineOp<{ value: string }>({
  name: "string",
  doc: "A piece of text, such as the key of a stored value.",
  inputs: [],
  infer: (_, { value }) => ({ kind: "string", text: value }),
});

export const singleton = defineOp<{ name: "None" | "Ellipsis" }>({
  name: "singleton",
  doc: "Python's None or Ellipsis. It is part of the program, so no host holds it.",
  inputs: [],
  infer: () => unitType,
});

export const fill = defineOp<{ value: bigint; dtype: DType; shape?: Shape }>({
  name: "fill",
  doc: "A tensor whose elements are all the same whole number.",
  inputs: ["shape"],
  infer: (operands, { dtype, shape }) => tensorType(dtype, targetShape(shape, operands)),
  loops: (_, result, { value }) => [
    result.dtype.kind === "planes" ? fillWith(asVectors(result), -(value & 1n)) : fillWith(result, value),
  ],
});

/** With no operand, it is the shape that the attribute spells out. */
export const shapeOf = defineOp<{ shape?: Shape }>({
  name: "shape",
  doc: "The shape of a tensor. Shapes are public, so this costs nothing.",
  inputs: ["x"],
  infer: (operands, { shape }) => ({ kind: "shape", dims: shape ?? tensorAt(operands, 0).shape }),
});

export const extents = defineOp<{ shape: Shape }>({
  name: "extents",
  doc: "The lengths of a shape, as a vector of integers.",
  inputs: [],
  infer: (_, { shape }) => tensorType(int64, [shape.length]),
  loops: (_, result, { shape }) =>
    shape.map((length, axis) => fillRun(result, e.literal(int64, length as number), 1, axis)),
});

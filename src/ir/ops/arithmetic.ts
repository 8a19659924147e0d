import { defineOp } from "../op.ts";
import { elementwise, NUMERIC, REAL } from "./typing.ts";

export const add = defineOp({
  name: "add",
  doc: "The sum of two tensors, element by element. Shapes broadcast.",
  inputs: ["x", "y"],
  traits: ["elementwise", "modular", "invertible"],
  infer: elementwise(NUMERIC),
});

export const addN = defineOp({
  name: "add_n",
  doc: "The sum of any number of tensors, element by element. Shapes broadcast.",
  inputs: ["...terms"],
  traits: ["elementwise", "modular", "invertible"],
  infer: elementwise(NUMERIC),
});

export const sub = defineOp({
  name: "sub",
  doc: "The difference of two tensors, element by element. Shapes broadcast.",
  inputs: ["x", "y"],
  traits: ["elementwise", "modular", "invertible"],
  infer: elementwise(NUMERIC),
});

export const neg = defineOp({
  name: "neg",
  doc: "Each element with its sign changed.",
  inputs: ["x"],
  traits: ["elementwise", "modular", "invertible"],
  infer: elementwise(NUMERIC),
});

export const mul = defineOp({
  name: "mul",
  doc: "The product of two tensors, element by element. Shapes broadcast.",
  inputs: ["x", "y"],
  traits: ["elementwise", "modular"],
  infer: elementwise(NUMERIC),
});

/** On a ring it is unsigned and rounds down, and a zero divisor gives zero. */
export const div = defineOp({
  name: "div",
  doc: "The quotient of two tensors, element by element. Shapes broadcast.",
  inputs: ["x", "y"],
  traits: ["elementwise"],
  infer: elementwise([...REAL, "ring"]),
});

export const abs = defineOp({
  name: "abs",
  doc: "The magnitude of each element.",
  inputs: ["x"],
  traits: ["elementwise"],
  infer: elementwise(NUMERIC),
});

export const relu = defineOp({
  name: "relu",
  doc: "Each element, or zero where it is negative.",
  inputs: ["x"],
  traits: ["elementwise"],
  infer: elementwise(NUMERIC),
});

export const maximum = defineOp({
  name: "maximum",
  doc: "The largest of several tensors, element by element. Shapes broadcast.",
  inputs: ["...candidates"],
  traits: ["elementwise"],
  infer: elementwise(NUMERIC),
});

export const minimum = defineOp({
  name: "minimum",
  doc: "The smallest of several tensors, element by element. Shapes broadcast.",
  inputs: ["...candidates"],
  traits: ["elementwise"],
  infer: elementwise(NUMERIC),
});

import * as e from "../loops/expressions.ts";
import { folding, mapping } from "../loops/structured.ts";
import { defineOp } from "../op.ts";
import { elementwise, NUMERIC, REAL } from "./typing.ts";

export const add = defineOp({
  name: "add",
  doc: "The sum of two tensors, element by element. Shapes broadcast.",
  inputs: ["x", "y"],
  traits: ["elementwise", "modular", "invertible"],
  infer: elementwise(NUMERIC),
  loops: mapping("add", ([x, y]) => e.add(x, y)),
});

export const addN = defineOp({
  name: "add_n",
  doc: "The sum of any number of tensors, element by element. Shapes broadcast.",
  inputs: ["...terms"],
  traits: ["elementwise", "modular", "invertible"],
  infer: elementwise(NUMERIC),
  loops: folding("add_n", e.add),
});

export const sub = defineOp({
  name: "sub",
  doc: "The difference of two tensors, element by element. Shapes broadcast.",
  inputs: ["x", "y"],
  traits: ["elementwise", "modular", "invertible"],
  infer: elementwise(NUMERIC),
  loops: mapping("sub", ([x, y]) => e.sub(x, y)),
});

export const neg = defineOp({
  name: "neg",
  doc: "Each element with its sign changed.",
  inputs: ["x"],
  traits: ["elementwise", "modular", "invertible"],
  infer: elementwise(NUMERIC),
  loops: mapping("neg", ([x]) => e.unary("neg", x)),
});

export const mul = defineOp({
  name: "mul",
  doc: "The product of two tensors, element by element. Shapes broadcast.",
  inputs: ["x", "y"],
  traits: ["elementwise", "modular"],
  infer: elementwise(NUMERIC),
  loops: mapping("mul", ([x, y]) => e.mul(x, y)),
});

const DIVISION_COST = 20;

/** On a ring it is unsigned and rounds down, and a zero divisor gives zero. */
export const div = defineOp({
  name: "div",
  doc: "The quotient of two tensors, element by element. Shapes broadcast.",
  inputs: ["x", "y"],
  traits: ["elementwise"],
  infer: elementwise([...REAL, "ring"]),
  loops: mapping(
    "div",
    ([x, y]) => (x.type.kind === "float" ? e.div(x, y) : e.cast(x.type, e.div(e.unsigned(x), e.unsigned(y)))),
    DIVISION_COST,
  ),
});

export const abs = defineOp({
  name: "abs",
  doc: "The magnitude of each element.",
  inputs: ["x"],
  traits: ["elementwise"],
  infer: elementwise(NUMERIC),
  loops: mapping("abs", ([x]) =>
    x.type.kind === "float" ? e.unary("abs", x) : e.select(e.compare(x, "lt", 0), e.unary("neg", x), x),
  ),
});

export const relu = defineOp({
  name: "relu",
  doc: "Each element, or zero where it is negative.",
  inputs: ["x"],
  traits: ["elementwise"],
  infer: elementwise(NUMERIC),
  loops: mapping("relu", ([x]) => e.max(x, 0)),
});

export const maximum = defineOp({
  name: "maximum",
  doc: "The largest of several tensors, element by element. Shapes broadcast.",
  inputs: ["...candidates"],
  traits: ["elementwise"],
  infer: elementwise(NUMERIC),
  loops: folding("maximum", e.max),
});

export const minimum = defineOp({
  name: "minimum",
  doc: "The smallest of several tensors, element by element. Shapes broadcast.",
  inputs: ["...candidates"],
  traits: ["elementwise"],
  infer: elementwise(NUMERIC),
  loops: folding("minimum", e.min),
});

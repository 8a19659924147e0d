import { bool } from "../dtype.ts";
import { defineOp, type NoAttributes, type Op } from "../op.ts";
import { tensorType } from "../type.ts";
import { ANY, alike, broadcast, elementwise, NUMERIC, tensorAt } from "./typing.ts";

/** Ring elements compare as signed, here and in every op that orders them. */
function comparison(name: string, relation: string): Op<NoAttributes> {
  return defineOp({
    name,
    doc: `Whether x is ${relation} y, element by element. Shapes broadcast.`,
    inputs: ["x", "y"],
    traits: ["elementwise"],
    infer: elementwise([...NUMERIC, "bool"], bool),
  });
}

export const less = comparison("less", "less than");
export const lessEqual = comparison("less_equal", "at most");
export const greater = comparison("greater", "greater than");
export const greaterEqual = comparison("greater_equal", "at least");
export const equal = comparison("equal", "equal to");
export const notEqual = comparison("not_equal", "different from");

/** Bitwise on rings. */
export const and = defineOp({
  name: "and",
  doc: "Whether both hold, element by element. Shapes broadcast.",
  inputs: ["x", "y"],
  traits: ["elementwise", "modular"],
  infer: elementwise(["bool", "ring"]),
});

export const or = defineOp({
  name: "or",
  doc: "Whether either holds, element by element. Shapes broadcast.",
  inputs: ["x", "y"],
  traits: ["elementwise"],
  infer: elementwise(["bool"]),
});

/** Bitwise on rings and planes. Planes do not broadcast. */
export const xor = defineOp({
  name: "xor",
  doc: "Whether exactly one holds, element by element. Shapes broadcast.",
  inputs: ["x", "y"],
  traits: ["elementwise", "modular", "invertible"],
  infer: elementwise(["bool", "ring", "planes"]),
});

export const not = defineOp({
  name: "not",
  doc: "The opposite of each element.",
  inputs: ["x"],
  traits: ["elementwise"],
  infer: elementwise(["bool"]),
});

export const mux = defineOp({
  name: "mux",
  doc: "x where the selector holds and y elsewhere. Shapes broadcast.",
  inputs: ["selector", "x", "y"],
  traits: ["elementwise"],
  infer: (operands) => {
    const choices = alike(operands, ANY, 1);
    return tensorType(choices[0].dtype, broadcast([tensorAt(operands, 0, ["bool"]), ...choices]));
  },
});

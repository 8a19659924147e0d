import { bool } from "../dtype.ts";
import * as e from "../loops/expressions.ts";
import type { Relation } from "../loops/kernel.ts";
import { asVectors, throughBools } from "../loops/library/planes.ts";
import { map, mapping } from "../loops/structured.ts";
import { defineOp, type NoAttributes, type Op } from "../op.ts";
import { tensorType } from "../type.ts";
import { ANY, alike, broadcast, elementwise, NUMERIC, tensorAt } from "./typing.ts";

/** Ring elements compare as signed, here and in every op that orders them. */
function comparison(name: string, relation: Relation, words: string): Op<NoAttributes> {
  return defineOp({
    name,
    doc: `Whether x is ${words} y, element by element. Shapes broadcast.`,
    inputs: ["x", "y"],
    traits: ["elementwise"],
    infer: elementwise([...NUMERIC, "bool"], bool),
    loops: mapping(name, ([x, y]) => e.compare(x, relation, y)),
  });
}

export const less = comparison("less", "lt", "less than");
export const lessEqual = comparison("less_equal", "le", "at most");
export const greater = comparison("greater", "gt", "greater than");
export const greaterEqual = comparison("greater_equal", "ge", "at least");
export const equal = comparison("equal", "eq", "equal to");
export const notEqual = comparison("not_equal", "ne", "different from");

/** Bitwise on rings. */
export const and = defineOp({
  name: "and",
  doc: "Whether both hold, element by element. Shapes broadcast.",
  inputs: ["x", "y"],
  traits: ["elementwise", "modular"],
  infer: elementwise(["bool", "ring"]),
  loops: mapping("and", ([x, y]) => e.and(x, y)),
});

export const or = defineOp({
  name: "or",
  doc: "Whether either holds, element by element. Shapes broadcast.",
  inputs: ["x", "y"],
  traits: ["elementwise"],
  infer: elementwise(["bool"]),
  loops: mapping("or", ([x, y]) => e.or(x, y)),
});

/** Bitwise on rings and planes. Planes do not broadcast. */
export const xor = defineOp({
  name: "xor",
  doc: "Whether exactly one holds, element by element. Shapes broadcast.",
  inputs: ["x", "y"],
  traits: ["elementwise", "modular", "invertible"],
  infer: elementwise(["bool", "ring", "planes"]),
  loops: (operands, result) => {
    const [x, y, z] = [...operands, result].map((tensor) =>
      tensor.dtype.kind === "planes" ? asVectors(tensor) : tensor,
    );
    return [map("xor", [x, y], z, ([left, right]) => e.xor(left, right))];
  },
});

export const not = defineOp({
  name: "not",
  doc: "The opposite of each element.",
  inputs: ["x"],
  traits: ["elementwise"],
  infer: elementwise(["bool"]),
  loops: mapping("not", ([x]) => e.unary("not", x)),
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
  loops: throughBools(
    mapping("mux", ([selector, x, y]) =>
      // Choosing between floats takes a branch, which a selector that looks random would defeat.
      x.type.kind === "float"
        ? e.bitcast(x.type, e.select(selector, e.unsigned(x), e.unsigned(y)))
        : e.select(selector, x, y),
    ),
  ),
});

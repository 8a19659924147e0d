import { defineOp, type NoAttributes, type Op } from "../op.ts";
import { elementwise, REAL, reshaped, resolveAxis } from "./typing.ts";

function realFunction(name: string, doc: string): Op<NoAttributes> {
  return defineOp({ name, doc, inputs: ["x"], traits: ["elementwise"], infer: elementwise(REAL) });
}

export const sqrt = realFunction("sqrt", "The square root of each element.");
export const exp = realFunction("exp", "e to the power of each element.");
export const log = realFunction("log", "The natural logarithm of each element.");
export const log2 = realFunction("log2", "The base-2 logarithm of each element.");
export const sigmoid = realFunction("sigmoid", "1 / (1 + exp(-x)) for each element.");

export const softmax = defineOp<{ axis: number }>({
  name: "softmax",
  doc: "exp(x), scaled so that it sums to 1 along an axis.",
  inputs: ["x"],
  infer: (operands, { axis }) =>
    reshaped(operands, REAL, (shape) => {
      resolveAxis(axis, shape.length);
      return shape;
    }),
});

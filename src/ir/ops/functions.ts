import { float64 } from "../dtype.ts";
import type { Builder } from "../loops/builder.ts";
import * as e from "../loops/expressions.ts";
import type { Expression } from "../loops/kernel.ts";
import { extremeInto, sumInto } from "../loops/library/reductions.ts";
import { scratch } from "../loops/nest.ts";
import { map, mapping } from "../loops/structured.ts";
import { defineOp, type NoAttributes, type Op } from "../op.ts";
import { elementwise, REAL, reshaped, resolveAxis } from "./typing.ts";

const CALL_COST = 10;

/** The formula works in float64, whatever the dtype. */
function realFunction(
  name: string,
  doc: string,
  formula: (x: Expression, b: Builder) => Expression,
): Op<NoAttributes> {
  const loops = mapping(name, ([x], b) => e.cast(x.type, formula(e.cast(float64, x), b)), CALL_COST);
  return defineOp({ name, doc, inputs: ["x"], traits: ["elementwise"], infer: elementwise(REAL), loops });
}

export const sqrt = realFunction("sqrt", "The square root of each element.", (x) => e.unary("sqrt", x));
export const exp = realFunction("exp", "e to the power of each element.", (x) => e.call("exp", x));
export const log = realFunction("log", "The natural logarithm of each element.", (x) => e.call("log", x));
export const log2 = realFunction("log2", "The base-2 logarithm of each element.", (x) => e.call("log2", x));
export const sigmoid = realFunction("sigmoid", "1 / (1 + exp(-x)) for each element.", (x, b) => {
  // The exponent is never positive, so nothing overflows.
  const small = b.let("small", e.call("exp", e.unary("neg", e.unary("abs", x))));
  return e.div(e.select(e.compare(x, "lt", 0), small, 1), e.add(small, 1));
});

export const softmax = defineOp<{ axis: number }>({
  name: "softmax",
  doc: "exp(x), scaled so that it sums to 1 along an axis.",
  inputs: ["x"],
  infer: (operands, { axis }) =>
    reshaped(operands, REAL, (shape) => {
      resolveAxis(axis, shape.length);
      return shape;
    }),
  loops: ([x], result, { axis }) => {
    const shape = x.shape.with(axis, 1);
    const [peak, total] = [scratch(x.dtype, shape), scratch(x.dtype, shape)];
    return [
      ...extremeInto("max", x, peak),
      map(
        "exp_below",
        [x, peak],
        result,
        ([value, top]) => e.cast(value.type, e.call("exp", e.cast(float64, e.sub(value, top)))),
        { cost: CALL_COST },
      ),
      ...sumInto(result, total),
      map("share_of", [result, total], result, ([part, whole]) => e.div(part, whole)),
    ];
  },
});

// Operators that work element by element, and reductions.
import { Unsupported } from "#formats/onnx/node.ts";
import { elementTypeName } from "#formats/onnx/schema.ts";
import { bool, int64 } from "#ir/dtype.ts";
import type { NoAttributes, Op } from "#ir/op.ts";
import { abs, add, addN, div, maximum, minimum, mul, neg, sub } from "#ir/ops/arithmetic.ts";
import { exp, log, sqrt } from "#ir/ops/functions.ts";
import { concatenate, type Range, slice } from "#ir/ops/indexing.ts";
import { and, equal, greater, greaterEqual, less, lessEqual, mux, not, notEqual, or } from "#ir/ops/logic.ts";
import { expandDims, squeeze } from "#ir/ops/rearrange.ts";
import { type Axes, argmax, max, mean, min, sum } from "#ir/ops/reductions.ts";
import { resolveAxes } from "#ir/ops/typing.ts";
import { castTo, Expression } from "../../expression.ts";
import { type Builder, dimsOf, known, type Operand, type Operator, taking, unary } from "../builder.ts";
import { axesOf } from "./shapes.ts";

const MAX_POWER = 8;
/** Exporters write float32's largest number for a side of Clip that is open. */
const UNBOUNDED = 1e38;

function direct(
  count: number,
  most: number,
  ops: Record<string, Op<NoAttributes>>,
): Record<string, Operator> {
  const operator = (op: Op<NoAttributes>): Operator =>
    taking(count, most, (b, inputs) => b.call(op, ...inputs));
  return Object.fromEntries(Object.entries(ops).map(([name, op]) => [name, operator(op)]));
}

type Reduce = (b: Builder, x: Operand, axes: readonly number[]) => Operand;

/** Multiplies one half of each axis by the other until one element is left. */
const product: Reduce = (b, x, axes) => {
  let rest = x;
  for (const axis of axes) {
    const part = (start: number, stop: number | null): Operand =>
      b.apply(slice, { ranges: [...Array<Range>(axis).fill([null, null, 1]), [start, stop, 1]] }, rest);
    const whole = dimsOf(x)[axis];
    if (typeof whole !== "number") throw new Unsupported("a product over an unknown number of rows");
    for (let length = whole; length > 1; length = Math.ceil(length / 2)) {
      const half = Math.floor(length / 2);
      const paired = b.call(mul, part(0, half), part(half, 2 * half));
      rest = length % 2 === 0 ? paired : b.apply(concatenate, { axis }, paired, part(-1, null));
    }
  }
  return b.apply(squeeze, { axes }, rest);
};

/** With the largest taken out first, the sum lies between 1 and the length, whatever the elements. */
export const logSumExp: Reduce = (b, x, axes) => {
  const largest = b.apply(max, { axes }, x);
  const lowered = b.call(sub, x, b.apply(expandDims, { axes }, largest));
  return b.call(add, largest, b.call(log, b.apply(sum, { axes }, b.call(exp, lowered))));
};

/** Integers are held in fixed point too, so an operator that would round them must not take them. */
function fractional(operator: Operator): Operator {
  return (b, inputs) => {
    if (b.type.includes("INT")) throw new Unsupported(`computing in ${b.type}`);
    return operator(b, inputs);
  };
}

function position(b: Builder, x: Operand): Operand {
  b.node.insist("select_last_index", 0);
  const axis = b.node.int("axis", 0);
  const index = castTo(b.apply(argmax, { axis }, x), b.target.dtype, b.target.placement);
  return b.node.int("keepdims", 1) === 0 ? index : b.apply(expandDims, { axes: [axis] }, index);
}

function divide(b: Builder, [x, y]: readonly Operand[]): Operand {
  if (y instanceof Expression || !b.target.weights.areSecret) return b.call(div, x, y);
  // A secret divisor takes ten rounds, but its owner can invert it for nothing.
  return b.call(mul, x, { ...y, values: y.values.map((value) => 1 / value) });
}

function reduction(how: Op<Axes> | Reduce): Operator {
  return taking(1, 2, (b, [x], [given]) => {
    const listed = axesOf(b, given);
    const keepsAxes = b.node.int("keepdims", 1) !== 0;
    if (b.node.int("noop_with_empty_axes", 0) !== 0 && listed === null) return x;
    const axes = resolveAxes(listed, dimsOf(x).length);
    const reduced = typeof how === "function" ? how(b, x, axes) : b.apply(how, { axes }, x);
    return keepsAxes ? b.apply(expandDims, { axes }, reduced) : reduced;
  });
}

function cast(b: Builder, x: Operand): Operand {
  const type = elementTypeName(b.node.int("to"));
  b.node.ignore("saturate");
  const isFloat = type === "FLOAT" || type === "DOUBLE";
  if (type === "BOOL") return x instanceof Expression && x.dtype === bool ? x : b.call(notEqual, x, 0);
  if (!isFloat && type !== "INT32" && type !== "INT64") throw new Unsupported(`a cast to ${type}`);
  if (!(x instanceof Expression))
    return { ...x, values: x.values.map(type === "FLOAT" ? Math.fround : isFloat ? Number : Math.trunc) };
  const { dtype, placement } = b.target;
  const truncates = !isFloat && !b.type.includes("INT") && x.dtype !== bool;
  return castTo(truncates ? castTo(x, int64, placement) : x, dtype, placement);
}

function power(b: Builder, x: Operand, given: Operand): Operand {
  const { values } = known(given, "exponent");
  const [exponent] = values;
  if (values.length === 1 && exponent === 0.5) return b.call(sqrt, x);
  if (values.length !== 1 || !Number.isInteger(exponent) || exponent < 1 || exponent > MAX_POWER)
    throw new Unsupported(`any exponent but 0.5 or a whole number from 1 to ${MAX_POWER}`);
  const raised = (n: number): Operand =>
    n === 1 ? x : b.call(mul, raised(Math.ceil(n / 2)), raised(Math.floor(n / 2)));
  return raised(exponent);
}

export function clip(b: Builder, x: Operand, low?: Operand | number, high?: Operand | number): Operand {
  const limits = (bound: Operand | number | undefined): bound is Operand | number => {
    if (bound === undefined || bound instanceof Expression) return bound !== undefined;
    return !(Math.abs(typeof bound === "number" ? bound : bound.values[0]) >= UNBOUNDED);
  };
  const raised = limits(low) ? b.call(maximum, x, low) : x;
  return limits(high) ? b.call(minimum, raised, high) : raised;
}

export const ARITHMETIC_OPERATORS: Record<string, Operator> = {
  ...direct(1, 1, { Neg: neg, Abs: abs, Exp: exp, Log: log, Sqrt: sqrt, Not: not }),
  ...direct(2, 2, { Add: add, Sub: sub, Mul: mul, And: and, Or: or, Equal: equal }),
  ...direct(2, 2, { Less: less, LessOrEqual: lessEqual, Greater: greater, GreaterOrEqual: greaterEqual }),
  ...direct(3, 3, { Where: mux }),
  ...direct(1, Infinity, { Sum: addN, Max: maximum, Min: minimum }),
  Mean: taking(1, Infinity, (b, terms) => b.call(div, b.call(addN, ...terms), terms.length)),
  Div: fractional(taking(2, 2, divide)),
  Reciprocal: unary((b, x) => b.call(div, 1, x)),
  Pow: taking(2, 2, (b, [x, exponent]) => power(b, x, exponent)),
  Clip: taking(1, 3, (b, [x], [low, high]) =>
    clip(b, x, low ?? b.node.float("min", -Infinity), high ?? b.node.float("max", Infinity)),
  ),
  Cast: unary(cast),
  ReduceSum: reduction(sum),
  ReduceMean: fractional(reduction(mean)),
  ReduceLogSumExp: fractional(reduction(logSumExp)),
  ArgMax: unary(position),
  ReduceProd: reduction(product),
  ReduceMax: reduction(max),
  ReduceMin: reduction(min),
};

// Each of our logical ops that computes, in the ops that Moose's compiler takes.
import type { Attributes, Op } from "#ir/op.ts";
import { abs, add, addN, div, maximum, minimum, mul, neg, relu, sub } from "#ir/ops/arithmetic.ts";
import { exp, log, log2, sigmoid, softmax, sqrt } from "#ir/ops/functions.ts";
import { and, equal, greater, greaterEqual, less, lessEqual, not, notEqual, or, xor } from "#ir/ops/logic.ts";
import { dot, inverse } from "#ir/ops/matrices.ts";
import { atLeast2d, squeeze } from "#ir/ops/rearrange.ts";
import { argmax, max, mean, min, sum } from "#ir/ops/reductions.ts";
import { fixedLength, ranked } from "./expander.ts";
import type { Ref } from "./script.ts";
import type { Tensors } from "./tensors.ts";

/** Its operands are numbers of one type, bools included. */
type Rule<A = Attributes> = (t: Tensors, operands: readonly Ref[], attributes: A, resultType: string) => Ref;

function rule<A extends Attributes>(op: Op<A>, write: Rule<NoInfer<A>>): [Op, Rule] {
  return [op, write as Rule];
}

const UNARY: readonly [Op, string][] = [
  [abs, "Abs"],
  [relu, "Relu"],
  [exp, "Exp"],
  [log, "Log"],
  [log2, "Log2"],
  [sqrt, "Sqrt"],
  [sigmoid, "Sigmoid"],
  [inverse, "Inverse"],
];

const BINARY: readonly [Op, string][] = [
  [add, "Add"],
  [addN, "Add"],
  [sub, "Sub"],
  [mul, "Mul"],
  [and, "Mul"],
];

const lessAsNumber = (t: Tensors, x: Ref, y: Ref): Ref => t.as(t.less(x, y), x.type);
const opposite = (t: Tensors, x: Ref): Ref => t.binary("Sub", t.number(x, 1), x);
const differ = (t: Tensors, x: Ref, y: Ref): Ref =>
  t.binary("Add", lessAsNumber(t, x, y), lessAsNumber(t, y, x));

/** Moose's secret division is wrong for a negative divisor, so the sign moves to the dividend. */
function secretQuotient(t: Tensors, x: Ref, y: Ref): Ref {
  const sign = t.choose(t.less(y, t.number(y, 0)), t.number(y, -1), t.number(y, 1));
  const [dividend, divisor] = [x, y].map((operand) => t.binary("Mul", operand, sign));
  return t.binary("Div", dividend, divisor);
}

/** Moose's logical ops have no NOT, XOR or equality, so those are arithmetic on 0 and 1. */
export const LOGICAL_RULES = new Map<Op, Rule>([
  ...UNARY.map(([op, operator]) => rule(op, (t, operands) => t.op(operator, operands, { isDense: false }))),
  ...BINARY.map(([op, operator]) =>
    rule(op, (t, operands) => operands.reduce((x, y) => t.binary(operator, x, y))),
  ),
  rule(div, (t, [x, y]) => (t.isShared ? secretQuotient(t, x, y) : t.binary("Div", x, y))),
  rule(neg, (t, [x]) => t.binary("Sub", t.number(x, 0), x)),
  rule(dot, (t, [x, y]) => t.dot(x, y)),
  rule(sum, (t, [x], axes) => t.reduce("Sum", x, axes)),
  rule(mean, (t, [x], axes) => t.reduce("Mean", x, axes)),
  rule(maximum, (t, operands) => t.largest(operands)),
  rule(minimum, (t, operands) => t.smallest(operands)),
  rule(max, (t, [x], axes) => t.extreme(x, axes, "largest")),
  rule(min, (t, [x], axes) => t.extreme(x, axes, "smallest")),
  rule(argmax, (t, [x], { axis }, type) => t.argmax(x, axis, { ...x, type })),
  rule(softmax, (t, [x], attributes) => {
    const [axis] = t.axesOf(x, [attributes.axis]);
    const length = t.isShared || x.shape ? fixedLength(ranked(x)[axis]) : 0;
    return t.op("Softmax", [x], { attributes: `axis = ${axis}, upmost_index = ${length}`, isDense: false });
  }),
  rule(less, (t, [x, y]) => t.less(x, y)),
  rule(greater, (t, [x, y]) => t.less(y, x)),
  rule(greaterEqual, (t, [x, y]) => opposite(t, lessAsNumber(t, x, y))),
  rule(lessEqual, (t, [x, y]) => opposite(t, lessAsNumber(t, y, x))),
  rule(notEqual, (t, [x, y]) => differ(t, x, y)),
  rule(equal, (t, [x, y]) => opposite(t, differ(t, x, y))),
  rule(not, (t, [x]) => opposite(t, x)),
  rule(or, (t, [x, y]) => t.binary("Sub", t.binary("Add", x, y), t.binary("Mul", x, y))),
  rule(xor, (t, [x, y]) => t.binary("Mul", t.binary("Sub", x, y), t.binary("Sub", x, y))),
]);

/** Moves that are reshapes where the shape is known, and that Moose can work out where it is not. */
export const UNSHAPED_RULES = new Map<Op, Rule>([
  rule(squeeze, (t, [x], axes) =>
    axes.axes ? t.reduce("Squeeze", x, axes) : t.op("Squeeze", [x], { attributes: "" }),
  ),
  rule(atLeast2d, (t, [x], { column }) =>
    t.isShared
      ? t.reshape(x, ranked(x))
      : t.op("AtLeast2D", [x], { attributes: `to_column_vector = ${column}` }),
  ),
]);

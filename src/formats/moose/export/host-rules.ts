// Each of our host ops that computes, in Moose's kernels.
import { bool, type DType, ring64, valueBits, WORD_BITS } from "#ir/dtype.ts";
import type { Attributes, Op } from "#ir/op.ts";
import { abs, add, addN, div, maximum, minimum, mul, neg, relu, sub } from "#ir/ops/arithmetic.ts";
import { cast, decode, encode } from "#ir/ops/conversions.ts";
import { scaleUp, topBit } from "#ir/ops/foreign.ts";
import { exp, log, log2, sigmoid, softmax, sqrt } from "#ir/ops/functions.ts";
import { select } from "#ir/ops/indexing.ts";
import {
  and,
  equal,
  greater,
  greaterEqual,
  less,
  lessEqual,
  mux,
  not,
  notEqual,
  or,
  xor,
} from "#ir/ops/logic.ts";
import { dot, inverse } from "#ir/ops/matrices.ts";
import * as planes from "#ir/ops/planes.ts";
import { draw } from "#ir/ops/random.ts";
import { identity } from "#ir/ops/rearrange.ts";
import { argmax, max, mean, min, sum } from "#ir/ops/reductions.ts";
import { constant, extents, fill } from "#ir/ops/sources.ts";
import { field, reconstruct, scan, shiftLeft, table } from "#ir/ops/words.ts";
import type { Shape } from "#ir/shape.ts";
import { REVEALED } from "../statement.ts";
import * as circuits from "./circuits.ts";
import { fixedLength } from "./expander.ts";
import { keyOf, type Ref } from "./script.ts";
import { BIT, hostType, WORD, type Words } from "./words.ts";

export interface HostCall<A = Attributes> {
  readonly w: Words;
  readonly operands: readonly Ref[];
  readonly attributes: A;
  /** Of the first operand, and of the result. */
  readonly from: DType;
  readonly dtype: DType;
  readonly shape: Shape;
  readonly serial: number;
}

type Rule = (call: HostCall) => Ref;

function rule<A extends Attributes>(op: Op<A>, expand: (call: HostCall<NoInfer<A>>) => Ref): [Op, Rule] {
  return [op, expand as Rule];
}

/** For an op whose result may leave its dtype. */
function wrapping<A extends Attributes>(op: Op<A>, expand: (call: HostCall<NoInfer<A>>) => Ref): [Op, Rule] {
  return rule(op, (call) => call.w.wrap(expand(call), call.dtype));
}

/** Ring elements are ordered as signed. */
function signed({ w, operands, from }: HostCall<unknown>): Ref[] {
  return operands.map((x) => (from === ring64 ? w.low(x, 64, true) : x));
}

function comparison(op: Op, holds: (w: Words, x: Ref, y: Ref) => Ref, isInverted = false): [Op, Rule] {
  return rule(op, (call) => {
    const [x, y] = signed(call);
    const result = holds(call.w, x, y);
    return isInverted ? call.w.sub(1n, result) : result;
  });
}

function differ(w: Words, x: Ref, y: Ref): Ref {
  return x.type === WORD ? w.sub(1n, w.isZero(w.sub(x, y))) : w.add(w.less(x, y), w.less(y, x));
}

function converted(call: HostCall<unknown>): Ref {
  const { w, from, dtype } = call;
  const [x] = call.operands;
  if (dtype.kind === "float")
    return x.type === WORD ? w.decode(signed(call)[0], 0, hostType(dtype)) : w.asFloat(x, hostType(dtype));
  if (from.kind === "float")
    return dtype === bool ? w.fromBit(w.op("Cast", [x], { type: BIT })) : w.wrap(w.encode(x, 0), dtype);
  return dtype === bool && from.kind === "int" ? w.sub(1n, w.isZero(x)) : w.wrap(x, dtype);
}

/** Moose cuts towards zero, so it is asked for one bit more, and that is rounded off. */
function rounded(w: Words, x: Ref, fractional: number): Ref {
  const doubled = w.encode(x, fractional + 1);
  return w.field(w.sub(w.add(doubled, 1n), w.isNegative(doubled)), 1, WORD_BITS - 1, true);
}

function drawn({ w, operands: [key], attributes, dtype, shape, serial }: HostCall<{ bits: number }>): Ref {
  const seed = w.op("DeriveSeed", [key], { attributes: `sync_key = ${keyOf(serial)}`, type: "HostSeed" });
  const words = w.op("SampleSeeded", [w.shapeValue(shape), seed], {
    attributes: "",
    type: WORD,
    shape,
    isDense: true,
  });
  return dtype.kind === "planes" ? words : w.low(words, attributes.bits);
}

function bySign(call: HostCall<unknown>, operator: string, whereNegative: bigint): Ref {
  const { w } = call;
  const [x] = signed(call);
  return x.type === WORD ? w.choose(w.isNegative(x), w.mul(x, whereNegative), x) : w.op(operator, [x]);
}

const FLOAT_FUNCTIONS: readonly [Op, string][] = [
  [exp, "Exp"],
  [log, "Log"],
  [log2, "Log2"],
  [sqrt, "Sqrt"],
  [sigmoid, "Sigmoid"],
];

export const USE_OWN_OPS = "Moose runs no code but its own kernels. Write this with pymoose's ops.";

export const HOST_RULES = new Map<Op, Rule>([
  rule(identity, ({ operands: [x] }) => x),
  rule(constant, ({ w, attributes }) => w.constant(attributes.value)),
  wrapping(fill, ({ w, attributes: { value }, dtype, shape }) =>
    dtype.kind === "float"
      ? w.broadcast(w.number({ type: hostType(dtype) }, Number(value)), shape)
      : w.filled(value, shape),
  ),
  rule(extents, ({ w, attributes: { shape } }) => {
    const length = (dim: Shape[number]): Ref =>
      typeof dim === "number" ? w.filled(BigInt(dim)) : w.reduce("Sum", w.filled(1n, [dim]), { axes: null });
    return shape.length === 0
      ? w.filled(0n, [0])
      : w.concatenate(
          shape.map((dim) => w.expand(length(dim), [0])),
          0,
        );
  }),
  rule(draw, drawn),

  wrapping(add, ({ w, operands: [x, y] }) => w.add(x, y)),
  wrapping(addN, ({ w, operands }) => operands.reduce((x, y) => w.add(x, y))),
  wrapping(sub, ({ w, operands: [x, y] }) => w.sub(x, y)),
  wrapping(mul, ({ w, operands: [x, y] }) => w.mul(x, y)),
  wrapping(neg, ({ w, operands: [x] }) => (x.type === WORD ? w.op("Neg", [x]) : w.negated(x))),
  wrapping(dot, ({ w, operands: [x, y] }) => w.dot(x, y)),
  wrapping(sum, ({ w, operands: [x], attributes }) => w.reduce("Sum", x, attributes)),
  wrapping(shiftLeft, ({ w, operands: [x], attributes }) => w.shift("Shl", x, attributes.amount)),
  wrapping(abs, (call) => bySign(call, "Abs", -1n)),
  wrapping(relu, (call) => bySign(call, "Relu", 0n)),
  wrapping(maximum, (call) => call.w.largest(signed(call))),
  wrapping(minimum, (call) => call.w.smallest(signed(call))),
  wrapping(max, (call) => call.w.extreme(signed(call)[0], call.attributes, "largest")),
  wrapping(min, (call) => call.w.extreme(signed(call)[0], call.attributes, "smallest")),
  rule(argmax, (call) => call.w.argmax(signed(call)[0], call.attributes.axis, call.w.filled(0n))),
  rule(div, ({ w, operands: [x, y] }) => w.binary("Div", x, y)),
  rule(mean, ({ w, operands: [x], attributes }) => w.reduce("Mean", x, attributes)),
  rule(inverse, ({ w, operands }) => w.op("Inverse", operands, { isDense: false })),
  ...FLOAT_FUNCTIONS.map(([op, operator]) => rule(op, ({ w, operands }) => w.op(operator, operands))),
  rule(softmax, ({ w, operands: [x], attributes, shape }) => {
    const [axis] = w.axesOf(x, [attributes.axis]);
    const length = typeof shape[axis] === "number" ? fixedLength(shape[axis]) : 0;
    return w.op("Softmax", [x], { attributes: `axis = ${axis}, upmost_index = ${length}`, isDense: false });
  }),

  comparison(less, (w, x, y) => w.less(x, y)),
  comparison(greater, (w, x, y) => w.less(y, x)),
  comparison(greaterEqual, (w, x, y) => w.less(x, y), true),
  comparison(lessEqual, (w, x, y) => w.less(y, x), true),
  comparison(notEqual, differ),
  comparison(equal, differ, true),
  rule(topBit, (call) => call.w.isNegative(signed(call)[0])),
  rule(and, ({ w, operands: [x, y] }) => w.and(x, y)),
  rule(or, ({ w, operands: [x, y] }) => w.sub(w.add(x, y), w.and(x, y))),
  rule(not, ({ w, operands: [x] }) => w.sub(1n, x)),
  rule(xor, ({ w, operands: [x, y], dtype }) =>
    valueBits(dtype) === 1 ? w.wrap(w.add(x, y), dtype) : w.xor(x, y),
  ),
  rule(mux, ({ w, operands: [selector, x, y] }) => w.choose(selector, x, y)),
  rule(select, ({ w, operands: [x, mask], attributes, shape }) => {
    const [axis] = w.axesOf(x, [attributes.axis]);
    return w.op("Select", [w.toBit(mask), x], {
      attributes: `axis = ${axis}`,
      type: x.type,
      shape,
      isDense: false,
    });
  }),

  rule(cast, converted),
  rule(encode, ({ w, operands: [x], attributes }) => rounded(w, x, attributes.fractional)),
  wrapping(scaleUp, ({ w, operands: [x], attributes }) =>
    w.encode(w.mul(x, w.number(x, attributes.scale)), 0),
  ),
  rule(decode, (call) => call.w.decode(signed(call)[0], call.attributes.fractional)),
  wrapping(field, ({ w, operands: [x], attributes }) =>
    w.field(x, attributes.offset, attributes.bits, attributes.signed),
  ),
  rule(reconstruct, ({ w, operands, attributes }) => {
    const secret = w.low(
      operands.reduce((x, y) => w.sub(x, y)),
      attributes.bits,
      true,
    );
    return w.op("Identity", [secret], { prefix: REVEALED });
  }),

  rule(planes.toPlanes, ({ w, operands: [x], attributes }) =>
    circuits.toPlanes(w, x, attributes.offset, attributes.count),
  ),
  rule(planes.lanesToPlanes, ({ operands: [x] }) => x),
  rule(planes.pack, ({ w, operands: [x] }) => circuits.pack(w, x)),
  rule(planes.gates, ({ w, operands, attributes }) => circuits.gates(w, attributes.layer, operands)),
  rule(table, ({ w, operands: [rows, index] }) => circuits.lookUp(w, rows, index)),
  wrapping(scan, ({ w, operands, attributes }) => circuits.scan(w, operands, attributes.combine)),
]);

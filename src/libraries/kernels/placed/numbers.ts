// The loop IR's operations on numbers that are known while tracing.
import { float32 } from "#ir/dtype.ts";
import { bitsOf, type Expression, indexType, isSigned, type Scalar } from "#ir/loops/kernel.ts";

/** A bigint for an integer of more than 32 bits, and otherwise a number. */
export type Known = number | bigint;

export type Operation = Extract<Expression, { operands: unknown }>;

/** Rounds or wraps a value to a type. */
export function known(type: Scalar, value: Known): Known {
  if (type.kind === "float") return type === float32 ? Math.fround(Number(value)) : Number(value);
  if (type.kind === "bool") return Number(BigInt(value) & 1n);
  const whole = typeof value === "bigint" ? value : BigInt(Number.isFinite(value) ? Math.trunc(value) : 0);
  const wrapped = (isSigned(type) ? BigInt.asIntN : BigInt.asUintN)(bitsOf(type), whole);
  return bitsOf(type) > 32 ? wrapped : Number(wrapped);
}

function floored(x: bigint, y: bigint): bigint {
  return x / y - BigInt(x % y !== 0n && x < 0n !== y < 0n);
}

const ON_INTEGERS: Readonly<Record<string, (x: bigint, y: bigint) => bigint>> = {
  neg: (x) => -x,
  not: (x) => ~x,
  add: (x, y) => x + y,
  sub: (x, y) => x - y,
  mul: (x, y) => x * y,
  div: (x, y) => y && x / y,
  rem: (x, y) => y && x % y,
  floorDiv: (x, y) => y && floored(x, y),
  mod: (x, y) => y && x - y * floored(x, y),
  and: (x, y) => x & y,
  or: (x, y) => x | y,
  xor: (x, y) => x ^ y,
  // Both choices of a `select` are worked out, and the amount in the other may be anything.
  shl: (x, y) => x << BigInt.asUintN(16, y),
  shr: (x, y) => x >> BigInt.asUintN(16, y),
};

/** Nearly all the work is on indices, which need no bigints. */
const ON_INDICES: Readonly<Record<string, (x: number, y: number) => number>> = {
  add: (x, y) => (x + y) | 0,
  sub: (x, y) => (x - y) | 0,
  mul: Math.imul,
};

/** `Math` has the rest under their own names. */
const ON_FLOATS: Readonly<Record<string, (x: number, y: number) => number>> = {
  neg: (x) => -x,
  add: (x, y) => x + y,
  sub: (x, y) => x - y,
  mul: (x, y) => x * y,
  div: (x, y) => x / y,
  fmod: (x, y) => x % y,
  rint: (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x)),
};

const RELATIONS: Readonly<Record<string, (x: Known, y: Known) => boolean>> = {
  eq: (x, y) => x === y,
  ne: (x, y) => x !== y,
  lt: (x, y) => x < y,
  le: (x, y) => x <= y,
  gt: (x, y) => x > y,
  ge: (x, y) => x >= y,
};

export function holds(relation: string, x: Known, y: Known): number {
  return Number(RELATIONS[relation](x, y));
}

function reinterpreted(type: Scalar, value: Known): Known {
  const [Floats, Bits] = bitsOf(type) === 32 ? [Float32Array, Int32Array] : [Float64Array, BigInt64Array];
  const [From, To] = type.kind === "float" ? [Bits, Floats] : [Floats, Bits];
  const cell = new From(1);
  cell[0] = value;
  return known(type, new To(cell.buffer)[0]);
}

/** For any operation but a `select`. */
export function compute({ kind, operator, type }: Operation, x: Known, y: Known = 0): Known {
  if (kind === "compare") return holds(operator, x, y);
  if (operator === "bitcast") return reinterpreted(type, x);
  if (operator === "cast") return type.kind === "bool" ? Number(Number(x) !== 0) : known(type, x);
  if (type.kind === "float")
    return known(type, (ON_FLOATS[operator] ?? Math[operator as "pow"])(x as number, y as number));
  const quick = type === indexType && ON_INDICES[operator];
  return quick ? quick(x as number, y as number) : known(type, ON_INTEGERS[operator](BigInt(x), BigInt(y)));
}

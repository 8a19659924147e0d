// The values that an integer operation can give, from which its width follows.
import type { IntegerOpcode, Operation } from "../design.ts";

export interface Range {
  readonly low: bigint;
  readonly high: bigint;
}

export interface Width {
  readonly width: number;
  readonly signed: boolean;
}

export const BIT: Width = { width: 1, signed: false };

export function bitLength(value: bigint): number {
  if (value <= 0xffffffffn) return 32 - Math.clz32(Number(value));
  return value.toString(2).length;
}

export const least = (x: bigint, y: bigint): bigint => (x < y ? x : y);
export const most = (x: bigint, y: bigint): bigint => (x > y ? x : y);

export function widthOf({ low, high }: Range): Width {
  if (low >= 0n) return { width: Math.max(1, bitLength(high)), signed: false };
  return { width: 1 + bitLength(most(~low, high)), signed: true };
}

export function rangeOf({ width, signed }: Width): Range {
  const half = 1n << BigInt(width - 1);
  return signed ? { low: -half, high: half - 1n } : { low: 0n, high: 2n * half - 1n };
}

export function fits(own: Width, type: Width): boolean {
  return (type.signed || !own.signed) && own.width + Number(type.signed && !own.signed) <= type.width;
}

export function wrapTo({ width, signed }: Width, value: bigint): bigint {
  return signed ? BigInt.asIntN(width, value) : BigInt.asUintN(width, value);
}

export function trailingZeros(value: bigint): number {
  return value === 0n ? 0 : bitLength(value & -value) - 1;
}

function spanning(ranges: readonly Range[]): Range {
  return ranges.reduce((x, y) => ({ low: least(x.low, y.low), high: most(x.high, y.high) }));
}

/** For an operation that is monotonic in each operand. */
function corners(x: Range, y: Range, apply: (a: bigint, b: bigint) => bigint): Range {
  const values = [apply(x.low, y.low), apply(x.low, y.high), apply(x.high, y.low), apply(x.high, y.high)];
  return { low: values.reduce(least), high: values.reduce(most) };
}

const magnitude = ({ low, high }: Range): bigint => most(-low, high);
const exactly = (value: bigint): Range => ({ low: value, high: value });
const truth = (isTrue: boolean, isFalse: boolean): Range => ({
  low: isTrue ? 1n : 0n,
  high: isFalse ? 0n : 1n,
});

function bitwise(opcode: "and" | "or" | "xor", x: Range, y: Range): Range {
  if (x.low === x.high && y.low === y.high)
    return exactly(opcode === "and" ? x.low & y.low : opcode === "or" ? x.low | y.low : x.low ^ y.low);
  const naturals = [x, y].filter(({ low }) => low >= 0n);
  if (opcode === "and" && naturals.length > 0)
    return { low: 0n, high: naturals.map(({ high }) => high).reduce(least) };
  return rangeOf(widthOf(spanning([x, y])));
}

function quotient(opcode: "div" | "rem", x: Range, y: Range): Range {
  if (y.low === 0n && y.high === 0n) return y;
  if (opcode === "div") {
    if (y.low > 0n || y.high < 0n) return corners(x, y, (a, b) => a / b);
    return { low: x.low >= 0n && y.low >= 0n ? 0n : -magnitude(x), high: magnitude(x) };
  }
  if (x.low === x.high && y.low === y.high) return exactly(x.low % y.low);
  const bound = magnitude(y) - 1n;
  return { low: most(least(x.low, 0n), -bound), high: least(most(x.high, 0n), bound) };
}

/** Before any wrapping. With constant operands it is the one value, so this also folds constants. */
export function exactRange(opcode: IntegerOpcode, operands: readonly Range[]): Range {
  const [x, y] = operands;
  switch (opcode) {
    case "resize":
      return x;
    case "add":
    case "join":
      return { low: x.low + y.low, high: x.high + y.high };
    case "sub":
      return { low: x.low - y.high, high: x.high - y.low };
    case "mul":
      return corners(x, y, (a, b) => a * b);
    case "shl":
      return corners(x, y, (a, b) => a << b);
    case "shr":
      return corners(x, y, (a, b) => a >> b);
    case "div":
    case "rem":
      return quotient(opcode, x, y);
    case "and":
    case "or":
    case "xor":
      return bitwise(opcode, x, y);
    case "eq":
    case "ne": {
      const [isSame, isApart] = [x.low === y.high && x.high === y.low, x.high < y.low || y.high < x.low];
      return opcode === "eq" ? truth(isSame, isApart) : truth(isApart, isSame);
    }
    case "lt":
      return truth(x.high < y.low, x.low >= y.high);
    case "le":
      return truth(x.high <= y.low, x.low > y.high);
    case "select":
    case "mux":
      return spanning(operands.slice(1));
  }
}

export function lowZeros(opcode: IntegerOpcode, operands: readonly Operation[]): number {
  const [x, y] = operands;
  switch (opcode) {
    case "resize":
      return x.zeros;
    case "add":
    case "sub":
    case "join":
    case "or":
    case "xor":
      return Math.min(x.zeros, y.zeros);
    case "and":
      return Math.max(x.zeros, y.zeros);
    case "mul":
      return x.zeros + y.zeros;
    case "shl":
      return x.zeros + Number(y.low);
    case "shr":
      return Math.max(0, x.zeros - Number(y.high));
    default:
      return 0;
  }
}

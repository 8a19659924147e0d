// Multiplication and division, which come cheaper when one operand is a constant.
import type { Operation } from "../design.ts";
import { type Circuit, constantOf } from "./circuit.ts";
import { bitLength, most, trailingZeros, type Width } from "./ranges.ts";

interface Digit {
  readonly place: number;
  readonly isNegative: boolean;
}

/** The fewest powers of two that add and subtract to the value, positive ones first. */
function signedDigits(value: bigint): Digit[] {
  const digits: Digit[] = [];
  for (let rest = value, place = 0; rest !== 0n; rest >>= 1n, place++) {
    if ((rest & 1n) === 0n) continue;
    const isNegative = (rest & 3n) === 3n;
    digits.push({ place, isNegative });
    rest += isNegative ? 1n : -1n;
  }
  return digits.sort((x, y) => Number(x.isNegative) - Number(y.isNegative));
}

function isPowerOfTwo(value: bigint): boolean {
  return value > 0n && (value & (value - 1n)) === 0n;
}

/** Whether a product by this constant is no more than shifts and additions. */
export function isCheap(factor: bigint, maxDigits: number): boolean {
  return signedDigits(factor).length <= Math.max(1, maxDigits);
}

export function multiply(c: Circuit, x: Operation, y: Operation, maxDigits: number, type?: Width): Operation {
  const [varying, factor] = x.opcode === "constant" ? [y, constantOf(x)] : [x, constantOf(y)];
  if (factor === undefined || !isCheap(factor, maxDigits)) return c.product(x, y, type);
  return signedDigits(factor).reduce((sum, { place, isNegative }) => {
    const term = c.integer("shl", [varying, c.constant(place)], type);
    return c.integer(isNegative ? "sub" : "add", [sum, term], type);
  }, c.constant(0));
}

const isNegative = (c: Circuit, x: Operation): Operation => c.integer("lt", [x, c.constant(0)]);

/** Truncating and exact. By a constant it multiplies by the reciprocal (Granlund and Montgomery, 1994). */
export function quotient(c: Circuit, x: Operation, y: Operation): Operation {
  const divisor = constantOf(y);
  if (divisor === undefined || divisor <= 0n || x.opcode === "constant") return c.integer("div", [x, y]);
  if (isPowerOfTwo(divisor)) {
    const bias = c.select(isNegative(c, x), c.constant(divisor - 1n), c.constant(0));
    return c.integer("shr", [c.integer("add", [x, bias]), c.constant(trailingZeros(divisor))]);
  }
  const shift = bitLength(most(-x.low, x.high)) + bitLength(divisor);
  const product = c.product(x, c.constant((1n << BigInt(shift)) / divisor + 1n));
  return c.integer("add", [c.integer("shr", [product, c.constant(shift)]), isNegative(c, x)]);
}

/** Of the truncating division. */
export function remainder(c: Circuit, x: Operation, y: Operation): Operation {
  const divisor = constantOf(y);
  if (divisor === undefined || !isPowerOfTwo(divisor)) return c.integer("rem", [x, y]);
  if (x.low >= 0n) return modulo(c, x, y);
  const whole = c.integer("shl", [quotient(c, x, y), c.constant(trailingZeros(divisor))]);
  return c.integer("sub", [x, whole], { width: bitLength(divisor), signed: true });
}

/** Whether truncating gives one more than flooring. */
function roundsUp(c: Circuit, x: Operation, y: Operation): Operation {
  const signsDiffer = c.integer("xor", [isNegative(c, x), isNegative(c, y)]);
  return c.both(signsDiffer, c.integer("ne", [remainder(c, x, y), c.constant(0)]));
}

export function floorQuotient(c: Circuit, x: Operation, y: Operation): Operation {
  const divisor = constantOf(y);
  if (divisor && isPowerOfTwo(divisor)) return c.integer("shr", [x, c.constant(trailingZeros(divisor))]);
  return c.integer("sub", [quotient(c, x, y), roundsUp(c, x, y)]);
}

export function modulo(c: Circuit, x: Operation, y: Operation): Operation {
  const divisor = constantOf(y);
  if (divisor && isPowerOfTwo(divisor)) return c.integer("and", [x, c.constant(divisor - 1n)]);
  return c.integer("add", [remainder(c, x, y), c.select(roundsUp(c, x, y), y, c.constant(0))]);
}

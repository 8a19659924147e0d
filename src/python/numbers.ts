/** Python's arithmetic on `int` and `float`. */
import { power } from "./elementary.ts";
import { exceptionTypes, PyException, pyError, valueError } from "./errors.ts";
import { checkIntBits } from "./limits.ts";
import { type Int, PyComplex, PyFloat, type Value } from "./values.ts";

const MAX_SAFE = BigInt(Number.MAX_SAFE_INTEGER);
const MIN_SAFE = -MAX_SAFE;
/** Products of numbers below this are too small to be worth measuring against the limit. */
const LARGE = 1n << 65536n;
const NEGATIVE_LARGE = -LARGE;

/** The canonical form of an integer. Every `bigint` must pass through here to become a Python value. */
export function normaliseInt(value: bigint): Int {
  return value >= MIN_SAFE && value <= MAX_SAFE ? Number(value) : value;
}

export function bitLength(value: Int): number {
  if (value === 0 || value === 0n) return 0;
  const digits = (value < 0 ? -value : value).toString(16);
  return digits.length * 4 + 28 - Math.clz32(Number.parseInt(digits[0], 16));
}

export function intToFloat(value: Int): number {
  const converted = Number(value);
  if (!Number.isFinite(converted)) throw pyError("OverflowError", "int too large to convert to float");
  return converted;
}

/** Truncates towards zero. */
export function floatToInt(value: number): Int {
  if (Number.isNaN(value)) throw valueError("cannot convert float NaN to integer");
  if (!Number.isFinite(value)) throw pyError("OverflowError", "cannot convert float infinity to integer");
  const whole = Math.trunc(value) + 0;
  return Number.isSafeInteger(whole) ? whole : BigInt(whole);
}

const bits = new DataView(new ArrayBuffer(8));

/** A finite float as `mantissa * 2 ** exponent`, exactly. */
export function decompose(value: number): { mantissa: number; exponent: number } {
  bits.setFloat64(0, value);
  const biased = (bits.getUint32(0) >>> 20) & 0x7ff;
  const fraction = (bits.getUint32(0) & 0xfffff) * 2 ** 32 + bits.getUint32(4);
  const magnitude = biased === 0 ? fraction : fraction + 2 ** 52;
  return { mantissa: value < 0 ? -magnitude : magnitude, exponent: Math.max(biased, 1) - 1075 };
}

/** A finite float as a numerator and a positive denominator, not reduced. */
export function exactRatio(value: number): [bigint, bigint] {
  const { mantissa, exponent } = decompose(value);
  return exponent >= 0
    ? [BigInt(mantissa) << BigInt(exponent), 1n]
    : [BigInt(mantissa), 1n << BigInt(-exponent)];
}

/** `value * 2 ** exponent`, also where the power alone would overflow. */
export function scaleByPowerOfTwo(value: number, exponent: number): number {
  const clamped = Math.max(-2200, Math.min(2200, exponent));
  const third = Math.trunc(clamped / 3);
  return value * 2 ** third * 2 ** third * 2 ** (clamped - 2 * third);
}

/** The integer nearest to a quotient with a positive divisor; ties go to even. */
export function divideToNearest(dividend: bigint, divisor: bigint): bigint {
  if (dividend < 0n) return -divideToNearest(-dividend, divisor);
  const quotient = dividend / divisor;
  const twice = (dividend % divisor) * 2n;
  return twice > divisor || (twice === divisor && (quotient & 1n) === 1n) ? quotient + 1n : quotient;
}

/** The float nearest to a quotient. */
export function divideToFloat(dividend: bigint, divisor: bigint): number {
  if (divisor < 0n) return -divideToFloat(dividend, -divisor);
  if (dividend < 0n) return -divideToFloat(-dividend, divisor);
  const shift = 66 - bitLength(dividend) + bitLength(divisor);
  const [top, bottom] =
    shift > 0 ? [dividend << BigInt(shift), divisor] : [dividend, divisor << BigInt(-shift)];
  // A sticky last bit keeps an inexact quotient from looking like a tie.
  return scaleByPowerOfTwo(Number((top / bottom) | (top % bottom === 0n ? 0n : 1n)), -shift);
}

export function greatestCommonDivisor(first: Int, second: Int): Int {
  let [a, b] = [first, second];
  while (b !== 0) [a, b] = [b, intModulo(a, b)];
  return a < 0 ? -a : a;
}

export function intAdd(a: Int, b: Int): Int {
  if (typeof a === "number" && typeof b === "number" && Number.isSafeInteger(a + b)) return a + b;
  return normaliseInt(BigInt(a) + BigInt(b));
}

export function intSubtract(a: Int, b: Int): Int {
  if (typeof a === "number" && typeof b === "number" && Number.isSafeInteger(a - b)) return a - b;
  return normaliseInt(BigInt(a) - BigInt(b));
}

export function intMultiply(a: Int, b: Int): Int {
  if (typeof a === "number" && typeof b === "number" && Number.isSafeInteger(a * b)) return a * b + 0;
  const [x, y] = [BigInt(a), BigInt(b)];
  if (x > LARGE || y > LARGE || x < NEGATIVE_LARGE || y < NEGATIVE_LARGE)
    checkIntBits(roughBits(x) + roughBits(y));
  return normaliseInt(x * y);
}

/** A lower bound on the bit length, within a factor of two, found without printing the number. */
export function roughBits(value: bigint, least = 65536): number {
  let count = least;
  while (BigInt.asIntN(count, value) !== value) count *= 2;
  return count / 2;
}

export function intModulo(a: Int, b: Int): Int {
  if (b === 0) throw pyError("ZeroDivisionError", "integer modulo by zero");
  if (typeof a === "number" && typeof b === "number") {
    const rest = a % b;
    return rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest + 0;
  }
  const rest = BigInt(a) % BigInt(b);
  return normaliseInt(rest !== 0n && rest < 0n !== b < 0 ? rest + BigInt(b) : rest);
}

export function intFloorDivide(a: Int, b: Int): Int {
  if (b === 0) throw pyError("ZeroDivisionError", "integer division or modulo by zero");
  if (typeof a === "number" && typeof b === "number") return Math.floor(a / b) + 0;
  const [x, y] = [BigInt(a), BigInt(b)];
  const quotient = x / y;
  return normaliseInt(x < 0n !== y < 0n && quotient * y !== x ? quotient - 1n : quotient);
}

function intDivide(a: Int, b: Int): PyFloat {
  if (b === 0) throw pyError("ZeroDivisionError", "division by zero");
  const quotient =
    typeof a === "number" && typeof b === "number" ? a / b : divideToFloat(BigInt(a), BigInt(b));
  if (!Number.isFinite(quotient))
    throw pyError("OverflowError", "integer division result too large for a float");
  return new PyFloat(quotient);
}

function intPower(base: Int, exponent: Int): Value {
  if (exponent < 0) return FLOAT_OPERATIONS["**"](intToFloat(base), intToFloat(exponent));
  if (exponent === 2) return intMultiply(base, base);
  if (base === 0 || base === 1) return exponent === 0 ? 1 : base;
  if (base === -1) return intModulo(exponent, 2) === 0 ? 1 : -1;
  checkIntBits(Number(exponent) * (typeof base === "number" ? Math.log2(Math.abs(base)) : bitLength(base)));
  return normaliseInt(BigInt(base) ** BigInt(exponent));
}

function shiftCount(count: Int): number {
  if (count < 0) throw valueError("negative shift count");
  return Number(count);
}

function isInt32(value: Int): value is number {
  return typeof value === "number" && (value | 0) === value;
}

function bitwise(small: (a: number, b: number) => number, large: (a: bigint, b: bigint) => bigint) {
  return (a: Int, b: Int): Int => {
    if (isInt32(a) && isInt32(b)) return small(a, b);
    if (typeof a === "bigint" || typeof b === "bigint") return normaliseInt(large(BigInt(a), BigInt(b)));
    const result = small(Math.floor(a / 2 ** 32), Math.floor(b / 2 ** 32)) * 2 ** 32 + (small(a, b) >>> 0);
    return Number.isSafeInteger(result) ? result : BigInt(result);
  };
}

export const INT_OPERATIONS = {
  "+": intAdd,
  "-": intSubtract,
  "*": intMultiply,
  "/": intDivide,
  "//": intFloorDivide,
  "%": intModulo,
  "**": intPower,
  "<<"(a: Int, b: Int): Int {
    const count = shiftCount(b);
    if (a === 0) return 0;
    if (typeof a === "number" && count < 53 && Number.isSafeInteger(a * 2 ** count)) return a * 2 ** count;
    checkIntBits(count + (typeof a === "number" ? 0 : roughBits(a)));
    return normaliseInt(BigInt(a) << BigInt(count));
  },
  ">>"(a: Int, b: Int): Int {
    const count = shiftCount(b);
    if (isInt32(a)) return a >> Math.min(count, 31);
    return typeof a === "number" ? Math.floor(a / 2 ** Math.min(count, 64)) : normaliseInt(a >> BigInt(b));
  },
  "&": bitwise(
    (a, b) => a & b,
    (a, b) => a & b,
  ),
  "|": bitwise(
    (a, b) => a | b,
    (a, b) => a | b,
  ),
  "^": bitwise(
    (a, b) => a ^ b,
    (a, b) => a ^ b,
  ),
} satisfies Record<string, (a: Int, b: Int) => Value>;

export function isNegative(value: number): boolean {
  return value < 0 || Object.is(value, -0);
}

export function floatModulo(a: number, b: number): number {
  const rest = a % b;
  if (rest === 0) return b < 0 ? -0 : 0;
  return rest < 0 !== b < 0 ? rest + b : rest;
}

export function floatFloorDivide(a: number, b: number): number {
  const rest = a % b;
  const quotient = (a - rest) / b - Number(rest !== 0 && rest < 0 !== b < 0);
  return quotient === 0 ? 0 * (a / b) : Math.round(quotient);
}

function divisor(value: number, message: string): number {
  if (value === 0) throw pyError("ZeroDivisionError", message);
  return value;
}

export const FLOAT_OPERATIONS = {
  "+": (a, b) => new PyFloat(a + b),
  "-": (a, b) => new PyFloat(a - b),
  "*": (a, b) => new PyFloat(a * b),
  "/": (a, b) => new PyFloat(a / divisor(b, "float division by zero")),
  "//": (a, b) => new PyFloat(floatFloorDivide(a, divisor(b, "float floor division by zero"))),
  "%": (a, b) => new PyFloat(floatModulo(a, divisor(b, "float modulo"))),
  "**"(a, b) {
    const areFinite = Number.isFinite(a) && Number.isFinite(b);
    if (b < 0 && areFinite) divisor(a, "0.0 cannot be raised to a negative power");
    if (a < 0 && areFinite && !Number.isInteger(b)) {
      const length = power(-a, b);
      return new PyComplex(length * Math.cos(Math.PI * b), length * Math.sin(Math.PI * b));
    }
    const result = power(a, b);
    if (areFinite && !Number.isFinite(result)) {
      throw new PyException(exceptionTypes.OverflowError, [34, "Numerical result out of range"]);
    }
    return new PyFloat(result);
  },
} satisfies Record<string, (a: number, b: number) => Value>;

import type { Task } from "#ir/task.ts";
import { invokeSpecial } from "../calls.ts";
import { asFloat, asInt, intOf } from "../convert.ts";
import { dotProduct, exp, hypotenuse, log, log2, log10, power } from "../elementary.ts";
import { pyError, valueError } from "../errors.ts";
import { forEach, mapItems, toArray } from "../iteration.ts";
import { checkIntBits } from "../limits.ts";
import type { Functions, ModuleDefinition } from "../native.ts";
import {
  bitLength,
  decompose,
  divideToFloat,
  divideToNearest,
  exactRatio,
  floatToInt,
  greatestCommonDivisor,
  intFloorDivide,
  intMultiply,
  isNegative,
  normaliseInt,
  scaleByPowerOfTwo,
} from "../numbers.ts";
import { operate } from "../operators.ts";
import { andThen, settle } from "../outcome.ts";
import { currentRun } from "../run.ts";
import { type Int, PyFloat, type PyTuple, pair, type Value } from "../values.ts";
import { erf, erfc, gamma, logGamma } from "./special-functions.ts";

/** A result, or the error that it stands for. An infinity is a pole if the function cannot overflow. */
function checked(result: number, inputs: readonly number[], canOverflow: boolean): PyFloat {
  if (Number.isFinite(result)) return new PyFloat(result);
  const isInvalid = Number.isNaN(result) ? !inputs.some(Number.isNaN) : inputs.every(Number.isFinite);
  if (isInvalid && canOverflow && !Number.isNaN(result)) throw pyError("OverflowError", "math range error");
  if (isInvalid) throw valueError("math domain error");
  return new PyFloat(result);
}

const BOUNDED: Record<string, (x: number) => number> = {
  ...{ sqrt: Math.sqrt, cbrt: Math.cbrt, fabs: Math.abs, log1p: Math.log1p, erf, erfc },
  ...{ sin: Math.sin, cos: Math.cos, tan: Math.tan, asin: Math.asin, acos: Math.acos, atan: Math.atan },
  ...{ tanh: Math.tanh, asinh: Math.asinh, acosh: Math.acosh, atanh: Math.atanh },
  degrees: (x) => x * (180 / Math.PI),
  radians: (x) => x * (Math.PI / 180),
};
const OVERFLOWING: Record<string, (x: number) => number> = {
  ...{ exp, expm1: Math.expm1, sinh: Math.sinh, cosh: Math.cosh, gamma, lgamma: logGamma },
  exp2: (x) => power(2, x),
};
const BINARY: Record<string, (x: number, y: number) => number> = {
  atan2: Math.atan2,
  fmod: (x, y) => x % y,
  copysign: (x, y) => (isNegative(y) ? -Math.abs(x) : Math.abs(x)),
  remainder(x, y) {
    if (!Number.isFinite(x) || !Number.isFinite(y) || y === 0) return x % y;
    const [[a, b], [c, d]] = [exactRatio(x), exactRatio(Math.abs(y))];
    return divideToFloat(a * d - divideToNearest(a * d, b * c) * b * c, b * d) || x * 0;
  },
};

const TABULATED: Functions = Object.fromEntries([
  ...Object.entries({ ...BOUNDED, ...OVERFLOWING }).map(([name, apply]) => {
    const canOverflow = name in OVERFLOWING;
    return [`${name}(x: float, /)`, (x: number) => checked(apply(x), [x], canOverflow)];
  }),
  ...Object.entries(BINARY).map(([name, apply]) => [
    `${name}(x: float, y: float, /)`,
    (x: number, y: number) => checked(apply(x, y), [x, y], false),
  ]),
  ...(["floor", "ceil", "trunc"] as const).map((name) => [
    `${name}(x, /)`,
    (x: Value) => invokeSpecial(`__${name}__`, [x]) ?? floatToInt(Math[name](asFloat(x))),
  ]),
]);

/** A logarithm, also of an integer too large for a float. */
function logarithm(of: (x: number) => number, value: Value): number {
  const whole = intOf(value);
  if (typeof whole === "bigint" && whole > Number.MAX_VALUE) {
    const bits = bitLength(whole);
    return of(divideToFloat(whole, 1n << BigInt(bits))) + of(2) * bits;
  }
  const x = asFloat(value);
  if (x <= 0) throw valueError("math domain error");
  return of(x);
}

/** The product of the integers from `low` to `high`, by halves so that the factors stay balanced. */
function* product(low: bigint, high: bigint): Task<bigint> {
  if (high - low > 16n)
    return (yield* product(low, (low + high) / 2n)) * (yield* product((low + high) / 2n + 1n, high));
  let result = 1n;
  for (let factor = low; factor <= high; factor++) result *= factor;
  if (currentRun().machine.tick(16)) yield;
  return result;
}

/** `n * (n - 1) * ...`, with `count` factors. */
function* fallingFactorial(n: Int, count: Int): Task<bigint> {
  if (n < 0 || count < 0) throw valueError(`${n < 0 ? "n" : "k"} must be a non-negative integer`);
  if (count > n) return 0n;
  checkIntBits(Number(count) * (bitLength(n) - 2));
  return yield* product(BigInt(n) - BigInt(count) + 1n, BigInt(n));
}

function integerRoot(n: bigint): bigint {
  if (n < 2n) return n;
  for (let root = 1n << BigInt((bitLength(n) + 1) >> 1); ; ) {
    const better = (root + n / root) >> 1n;
    if (better >= root) return root;
    root = better;
  }
}

/** Every float is a whole multiple of 2 ** -1074, so the sum is exact until it is rounded. */
function exactSum(terms: readonly number[]): number {
  const special = terms.filter((term) => !Number.isFinite(term));
  if (special.length > 0) return special.reduce((a, b) => a + b);
  const parts = terms.filter((term) => term !== 0).map(decompose);
  const lowest = parts.reduce((least, { exponent }) => Math.min(least, exponent), 0);
  const total = parts.reduce(
    (sum, { mantissa, exponent }) => sum + (BigInt(mantissa) << BigInt(exponent - lowest)),
    0n,
  );
  return divideToFloat(total, 1n << BigInt(-lowest));
}

function frexp(x: number): [number, number] {
  if (x === 0 || !Number.isFinite(x)) return [x, 0];
  const { mantissa, exponent } = decompose(x);
  const bits = bitLength(mantissa);
  return [mantissa / 2 ** bits, exponent + bits];
}

function nextAfter(x: number, towards: number): number {
  if (x === towards || Number.isNaN(x + Math.sign(towards))) return towards === x ? towards : Number.NaN;
  if (x === 0) return Math.sign(towards) * Number.MIN_VALUE;
  const float = Float64Array.of(x);
  new BigInt64Array(float.buffer)[0] += x < towards === x > 0 ? 1n : -1n;
  return float[0];
}

const floats = (iterable: Value): Task<number[]> => mapItems(iterable, asFloat);

export const math: ModuleDefinition = {
  values: Object.fromEntries(
    Object.entries({ pi: Math.PI, tau: 2 * Math.PI, e: Math.E, inf: Infinity, nan: Number.NaN }).map(
      ([name, x]) => [name, new PyFloat(x)],
    ),
  ),
  functions: {
    ...TABULATED,
    "log(x, base=?, /)": (x, base?: Value) =>
      base === undefined
        ? new PyFloat(logarithm(log, x))
        : operate("/", new PyFloat(logarithm(log, x)), new PyFloat(logarithm(log, base))),
    "log2(x, /)": (x) => new PyFloat(logarithm(log2, x)),
    "log10(x, /)": (x) => new PyFloat(logarithm(log10, x)),
    "pow(x: float, y: float, /)": (x: number, y: number) => checked(power(x, y), [x, y], x !== 0),
    "isnan(x: float, /)": Number.isNaN,
    "isfinite(x: float, /)": Number.isFinite,
    "isinf(x: float, /)": (x: number) => Math.abs(x) === Infinity,
    "isclose(a: float, b: float, *, rel_tol: float=1e-09, abs_tol: float=0.0)"(
      a: number,
      b: number,
      relative: number,
      absolute: number,
    ) {
      if (relative < 0 || absolute < 0) throw valueError("tolerances must be non-negative");
      return (
        a === b ||
        (Number.isFinite(a - b) &&
          Math.abs(a - b) <= Math.max(relative * Math.max(Math.abs(a), Math.abs(b)), absolute))
      );
    },
    "modf(x: float, /)": (x: number) =>
      pair(new PyFloat(Math.abs(x) === Infinity ? 0 : x % 1), new PyFloat(Math.trunc(x))),
    "frexp(x: float, /)": (x: number) => pair(new PyFloat(frexp(x)[0]), frexp(x)[1]),
    "ldexp(x: float, i: int, /)": (x: number, exponent: number) =>
      checked(scaleByPowerOfTwo(x, exponent), [x], true),
    "nextafter(x: float, y: float, /)": (x: number, y: number) => new PyFloat(nextAfter(x, y)),
    "ulp(x: float, /)": (x: number) =>
      new PyFloat(Number.isFinite(x) ? scaleByPowerOfTwo(1, decompose(x).exponent) : Math.abs(x)),
    "hypot(*coordinates)": (coordinates) =>
      andThen(floats(coordinates), (each) => new PyFloat(hypotenuse(each))),
    *"dist(p, q, /)"(p, q) {
      const [from, to] = [yield* floats(p), yield* floats(q)];
      if (from.length !== to.length) throw valueError("both points must have the same number of dimensions");
      return new PyFloat(hypotenuse(from.map((x, index) => x - to[index])));
    },
    "fsum(seq, /)": (terms) => andThen(floats(terms), (each) => checked(exactSum(each), each, true)),
    *"prod(iterable, /, *, start=1)"(iterable, start) {
      let total: Value = start;
      const keep = (result: Value): void => {
        total = result;
      };
      yield* forEach(iterable, (item) => andThen(operate("*", total, item), keep));
      return total;
    },
    *"sumprod(p, q, /)"(p, q) {
      const [left, right] = [yield* toArray(p), yield* toArray(q)];
      if (left.length !== right.length) throw valueError("Inputs are not the same length");
      const all = [...left, ...right];
      if (
        all.some((x) => x instanceof PyFloat) &&
        all.every((x) => x instanceof PyFloat || typeof x === "number")
      ) {
        return new PyFloat(dotProduct(left.map(asFloat), right.map(asFloat)));
      }
      let total: Value = 0;
      for (const [index, x] of left.entries())
        total = yield* settle(operate("+", total, yield* settle(operate("*", x, right[index]))));
      return total;
    },
    "gcd(*integers)": ({ items }: PyTuple) => items.map(asInt).reduce(greatestCommonDivisor, 0),
    "lcm(*integers)": ({ items }: PyTuple) =>
      items
        .map(asInt)
        .reduce(
          (a, b) =>
            a === 0 || b === 0
              ? 0
              : intMultiply(intFloorDivide(a, greatestCommonDivisor(a, b)), b < 0 ? -b : b),
          1,
        ),
    "isqrt(n: Int, /)"(n: Int) {
      if (n < 0) throw valueError("isqrt() argument must be nonnegative");
      return n < 2 ** 50 ? Math.floor(Math.sqrt(Number(n))) : normaliseInt(integerRoot(BigInt(n)));
    },
    *"factorial(n: Int, /)"(n: Int) {
      if (n < 0) throw valueError("factorial() not defined for negative values");
      return normaliseInt(yield* fallingFactorial(n, n));
    },
    "perm(n: Int, k: Int=None, /)": (n: Int, k: Int | null) =>
      andThen(fallingFactorial(n, k ?? n), normaliseInt),
    *"comb(n: Int, k: Int, /)"(n: Int, k: Int) {
      const rest = BigInt(n) - BigInt(k);
      const count = rest >= 0n && rest < k ? rest : k;
      const arrangements = yield* fallingFactorial(n, count);
      return arrangements === 0n ? 0 : normaliseInt(arrangements / (yield* fallingFactorial(count, count)));
    },
  },
};

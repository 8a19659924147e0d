// `exp` and `log` in plain arithmetic, to within a unit in the last place. That is several times quicker than
// a call out of WebAssembly, and gives the same digits in every browser. Neither branches, so both run in SIMD lanes.
import { float64, int64 } from "../../dtype.ts";
import { Builder } from "../builder.ts";
import * as e from "../expressions.ts";
import type { Expression, MathFunction, Statement, Variable } from "../kernel.ts";

/** The first has few enough bits that its product with an exponent is exact. */
const LN2_HIGH = Math.floor(Math.LN2 * 2 ** 32) / 2 ** 32;
const LN2_LOW = 1.9082149292705877e-10;
const MANTISSA_BITS = 52;
const BIAS = 1023;
/** Adding this rounds a small float to an integer, which is left in the sum's low bits. */
const ROUNDER = 1.5 * 2 ** MANTISSA_BITS;

const real = (value: number): Expression => e.literal(float64, value);

/** By Estrin's scheme, whose products do not wait for one another. */
function polynomial(b: Builder, x: Expression, terms: readonly Expression[]): Expression {
  if (terms.length === 1) return terms[0];
  const pairs = terms.flatMap((term, k) =>
    k % 2 ? [] : [terms[k + 1] ? e.add(term, e.mul(x, terms[k + 1])) : term],
  );
  return polynomial(b, b.let("power", e.mul(x, x)), pairs);
}

function powerOfTwo(exponent: Expression): Expression {
  return e.bitcast(float64, e.shl(e.add(exponent, BIAS), MANTISSA_BITS));
}

function exp(b: Builder, argument: Expression): Expression {
  // Beyond these the result is zero or infinite. NaN passes through.
  const raised = b.let("raised", e.select(e.compare(argument, "lt", -750), real(-750), argument));
  const x = b.let("x", e.select(e.compare(raised, "gt", 750), real(750), raised));
  const shifted = b.let("shifted", e.add(e.mul(x, Math.LOG2E), ROUNDER));
  const k = b.let("k", e.sub(shifted, ROUNDER));
  const [high, low] = [b.let("high", e.sub(x, e.mul(k, LN2_HIGH))), b.let("low", e.mul(k, LN2_LOW))];
  const r = b.let("r", e.sub(high, low));
  let factorial = 1;
  const series = Array.from({ length: 12 }, (_, n) => {
    factorial *= n + 2;
    return real(1 / factorial);
  });
  // What rounding drops from the leading terms joins the small ones.
  const head = b.let("head", e.add(high, 1));
  const dropped = e.sub(e.add(e.sub(real(1), head), high), low);
  const mantissa = e.add(head, e.add(dropped, e.mul(e.mul(r, r), polynomial(b, r, series))));
  // In two steps, as the power itself may be out of range.
  const exponent = b.let("exponent", e.sub(e.bitcast(int64, shifted), e.bitcast(int64, real(ROUNDER))));
  const half = b.let("half", e.shr(exponent, 1));
  return e.mul(e.mul(mantissa, powerOfTwo(half)), powerOfTwo(e.sub(exponent, half)));
}

function log(b: Builder, x: Expression): Expression {
  const isSubnormal = b.let("isSubnormal", e.compare(x, "lt", 2 ** (1 - BIAS)));
  const scaled = e.select(isSubnormal, e.mul(x, 2 ** MANTISSA_BITS), x);
  // It is 2^k (1 + f), where 1 + f is within a factor of root two of 1.
  const bits = b.let("bits", e.bitcast(int64, scaled));
  const exponent = b.let("exponent", e.shr(e.sub(bits, e.bitcast(int64, real(Math.SQRT1_2))), MANTISSA_BITS));
  const f = b.let("f", e.sub(e.bitcast(float64, e.sub(bits, e.shl(exponent, MANTISSA_BITS))), 1));
  const shifted = e.bitcast(float64, e.add(exponent, e.bitcast(int64, real(ROUNDER))));
  const k = b.let("k", e.sub(shifted, e.select(isSubnormal, real(ROUNDER + MANTISSA_BITS), ROUNDER)));
  // log(1 + f) = 2 atanh(s), rearranged so that f, which is exact, leads.
  const s = b.let("s", e.div(f, e.add(f, 2)));
  const [square, halfSquare] = [b.let("square", e.mul(s, s)), b.let("halfSquare", e.mul(e.mul(f, f), 0.5))];
  const series = e.mul(
    square,
    polynomial(
      b,
      square,
      Array.from({ length: 10 }, (_, n) => real(2 / (2 * n + 3))),
    ),
  );
  const small = e.sub(e.add(e.mul(s, e.add(halfSquare, series)), e.mul(k, LN2_LOW)), halfSquare);
  const whole = b.let("whole", e.mul(k, LN2_HIGH));
  const head = b.let("head", e.add(whole, f));
  const ordinary = e.add(head, e.add(e.add(e.sub(whole, head), f), small));
  const special = e.select(
    e.compare(x, "eq", 0),
    real(-Infinity),
    e.select(e.compare(x, "lt", 0), real(Number.NaN), x),
  );
  return e.select(e.and(e.compare(x, "gt", 0), e.compare(x, "lt", Infinity)), ordinary, special);
}

/** Straight-line statements that replace the value of `x` with the function's. */
export interface Expansion {
  readonly x: Variable;
  readonly body: readonly Statement[];
}

function expand(formula: typeof exp): Expansion {
  const x = e.variable("x", float64);
  return { x, body: Builder.kernel(formula.name, [x], (b) => b.assign(x, formula(b, x))).body };
}

const expansions: Partial<Record<MathFunction, Expansion>> = {};

export function expansionOf(name: MathFunction): Expansion | undefined {
  if (name === "exp" || name === "log") expansions[name] ??= expand({ exp, log }[name]);
  return expansions[name];
}

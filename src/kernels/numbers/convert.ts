import { float64, int } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import type { Format } from "#ir/loops/formats.ts";
import { bitsOf, type Expression, isSigned } from "#ir/loops/kernel.ts";
import type { Compilation } from "../compilation.ts";
import type { NumberType, Numeric } from "../staged.ts";
import { exactly, limitsOf, rescale, TIES_GO_UP } from "./quantise.ts";
import { BOOL, constantOf, isWhole, literal, numeric, rangeOf, widthOf } from "./types.ts";

/** The code of the warning for a fixed-point store that wraps. */
export const WRAPS = "fixed-point-wraps";

/** As storing it in a variable of that format would. */
export function convert(c: Compilation, x: Numeric, format: Format, weak = false): Numeric {
  const type = { format, weak };
  if (x.format === format) return x.weak === weak ? x : { ...x, weak };
  const folded = fold(x, type);
  if (folded) return folded;
  // A polynomial is kept only where the bits agree with it modulo 2^32.
  const keepsSize = format.family === "int" && isSigned(format.scalar) && widthOf(format) >= 32;
  return numeric(type, converted(c, x, format), keepsSize ? x.size : undefined);
}

export function convertTo(c: Compilation, x: Numeric, { format, weak }: NumberType): Numeric {
  return convert(c, x, format, weak);
}

function fold(x: Numeric, type: NumberType): Numeric | undefined {
  const value = constantOf(x);
  const { format } = type;
  if (value === undefined) return undefined;
  if (format === BOOL) return literal(type, Number(Number(value) !== 0));
  if (format.family === "float") return literal(type, Number(value) / 2 ** x.format.fraction);
  if (!Number.isFinite(Number(value))) return undefined;
  const [raw, fraction] = exactly(value);
  if (isWhole(format))
    return literal(type, rescale(raw, fraction + x.format.fraction, { ...format, rounding: "TRN_ZERO" }));
  // One that is out of range is left to the run, which counts it.
  const scaled = rescale(raw, fraction + x.format.fraction, format);
  const [low, high] = limitsOf(format);
  return low <= scaled && scaled <= high ? literal(type, scaled) : undefined;
}

function converted(c: Compilation, { format: from, code }: Numeric, to: Format): Expression {
  if (to === BOOL) return e.cast(to.scalar, code);
  if (to.family === "float") {
    const real = e.cast(to.scalar, code);
    return from.fraction === 0 ? real : e.mul(real, 2 ** -from.fraction);
  }
  if (to.family === "fixed")
    return from.family === "float" ? fromFloat(c, code, to) : fromRaw(c, code, from, to);
  if (from.family !== "fixed") return e.cast(to.scalar, code);
  return e.cast(to.scalar, rescaled(c, code, from, { ...to, rounding: "TRN_ZERO" }));
}

/** The raw bits in the scale of `to`, in a type wide enough for them. */
function rescaled(c: Compilation, code: Expression, from: Format, to: Format): Expression {
  const dropped = from.fraction - to.fraction;
  const bits = widthOf(from) + Number(!isSigned(from.scalar));
  if (dropped <= 0) return dropped === 0 ? code : e.shl(e.cast(int(bits - dropped), code), -dropped);
  if (to.rounding === "TRN" && dropped < widthOf(from)) return e.shr(code, dropped);
  const x = c.share(e.cast(int(Math.max(bits, dropped + 1) + 1), code));
  const half = 1n << BigInt(dropped - 1);
  const bySign = (positive: bigint, negative: bigint): Expression =>
    positive === negative
      ? e.literal(x.type, positive)
      : e.select(e.compare(x, "lt", 0), e.literal(x.type, negative), positive);
  const ties = TIES_GO_UP[to.rounding];
  let bias = bySign(0n, to.rounding === "TRN_ZERO" ? 2n * half - 1n : 0n);
  if (ties) bias = bySign(half - BigInt(!ties[0]), half - BigInt(!ties[1]));
  if (to.rounding === "RND_CONV") bias = e.add(e.and(e.shr(x, dropped), 1), half - 1n);
  return e.shr(e.add(x, bias), dropped);
}

function fromRaw(c: Compilation, code: Expression, from: Format, to: Format): Expression {
  const [least, most] = rangeOf(from).map((raw) => rescale(raw, from.fraction, to));
  const [low, high] = limitsOf(to);
  if (low <= least && most <= high) return e.cast(to.scalar, rescaled(c, code, from, to));
  const x = c.share(rescaled(c, code, from, to));
  const never = e.literal(BOOL.scalar, 0);
  const isBelow = least < low ? e.compare(x, "lt", low) : never;
  const isAbove = most > high ? e.compare(x, "gt", high) : never;
  return confined(c, e.cast(to.scalar, x), { isBelow, isAbove, exact: x }, to);
}

function fromFloat(c: Compilation, code: Expression, to: Format): Expression {
  const x = c.share(roundedFloat(c, c.share(e.mul(e.cast(float64, code), 2 ** to.fraction)), to));
  const [low, high] = limitsOf(to);
  // The limits of a wide format are not floats, but their neighbours outside the range may be.
  const isBelow = low === rangeOf(to)[0] ? e.compare(x, "lt", low) : e.compare(x, "le", low - 1n);
  const isAbove = e.unary("not", e.compare(x, "lt", high + 1n));
  const period = 2 ** bitsOf(to.scalar);
  const reduced = to.overflow === "WRAP" ? e.sub(x, e.mul(e.unary("trunc", e.div(x, period)), period)) : x;
  return confined(
    c,
    e.cast(to.scalar, e.cast(int(widthOf(to) + 1), reduced)),
    { isBelow, isAbove, exact: x },
    to,
  );
}

function roundedFloat(c: Compilation, x: Expression, { rounding }: Format): Expression {
  const ties = TIES_GO_UP[rounding];
  if (!ties) return e.unary(rounding === "TRN" ? "floor" : rounding === "TRN_ZERO" ? "trunc" : "rint", x);
  const whole = c.share(e.unary("trunc", x));
  const rest = c.share(e.sub(x, whole));
  const up = e.cast(float64, e.compare(rest, ties[0] ? "ge" : "gt", 0.5));
  const down = e.cast(float64, e.compare(rest, ties[1] ? "lt" : "le", -0.5));
  return e.sub(e.add(whole, up), down);
}

type Excess = Record<"isBelow" | "isAbove" | "exact", Expression>;

function confined(
  c: Compilation,
  wrapped: Expression,
  { isBelow, isAbove, exact }: Excess,
  to: Format,
): Expression {
  const isOutside = e.or(isBelow, isAbove);
  const [low, high] = limitsOf(to).map((limit) => e.literal(to.scalar, limit));
  if (to.overflow === "SAT_ZERO") return e.select(isOutside, e.literal(to.scalar, 0), wrapped);
  if (to.overflow !== "WRAP") return e.select(isBelow, low, e.select(isAbove, high, wrapped));
  const fault = { message: `This store to ${to.name} wrapped`, values: [exact], format: to };
  c.when(isOutside, () => c.report("warn", WRAPS, fault), true);
  return wrapped;
}

// The vendor's rules for storing into a fixed-point format, on constants. convert.ts emits them as code.
import type { Format, Rounding } from "#ir/loops/formats.ts";
import { isSigned } from "#ir/loops/kernel.ts";
import { exactRatio } from "#python/numbers.ts";
import { rangeOf, widthOf } from "./types.ts";

/** For the modes that round to nearest: whether a tie goes up, for a positive and for a negative value. */
export const TIES_GO_UP: Partial<Record<Rounding, readonly [boolean, boolean]>> = {
  RND: [true, true],
  RND_ZERO: [false, true],
  RND_MIN_INF: [false, false],
  RND_INF: [true, false],
};

/** A finite number as raw bits, and how many of them are fraction. */
export function exactly(value: number | bigint): [raw: bigint, fraction: number] {
  if (typeof value === "bigint" || Number.isInteger(value)) return [BigInt(value), 0];
  const [numerator, denominator] = exactRatio(value);
  return [numerator, denominator.toString(2).length - 1];
}

/** The raw bits in the format's scale, which may be out of its range. */
export function rescale(raw: bigint, fraction: number, format: Format): bigint {
  const dropped = BigInt(fraction - format.fraction);
  const floor = raw >> dropped;
  const rest = dropped > 0n ? raw - (floor << dropped) : 0n;
  if (rest === 0n || format.rounding === "TRN") return floor;
  if (format.rounding === "TRN_ZERO") return floor + BigInt(raw < 0n);
  const half = 1n << (dropped - 1n);
  const tieGoesUp = TIES_GO_UP[format.rounding]?.[Number(raw < 0n)] ?? (floor & 1n) === 1n;
  return floor + BigInt(rest === half ? tieGoesUp : rest > half);
}

/** The range outside which the format wraps or saturates. */
export function limitsOf(format: Format): [low: bigint, high: bigint] {
  const [low, high] = rangeOf(format);
  return [format.overflow === "SAT_SYM" && low < 0n ? -high : low, high];
}

export function confine(raw: bigint, format: Format): bigint {
  const [low, high] = limitsOf(format);
  if (low <= raw && raw <= high) return raw;
  if (format.overflow === "WRAP")
    return (isSigned(format.scalar) ? BigInt.asIntN : BigInt.asUintN)(widthOf(format), raw);
  return format.overflow === "SAT_ZERO" ? 0n : raw < low ? low : high;
}

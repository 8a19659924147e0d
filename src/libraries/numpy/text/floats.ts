/** The digits of floats, alone and lined up in an array. */
import { formatFloat } from "#python/format-spec.ts";
import { isNegative } from "#python/numbers.ts";
import { floatRepr } from "#python/text.ts";
import { type DataType, float64 } from "../core/dtypes.ts";
import type { Elements } from "../core/storage.ts";
import type { PrintOptions } from "./options.ts";

/** The decimal digits that each float dtype is good for, by its bytes. */
export const DECIMAL_DIGITS: Readonly<Record<number, number>> = { 2: 3, 4: 6, 8: 15 };

/** The double with the fewest digits that rounds to the same value in `dtype`. */
function shortest(value: number, dtype: DataType): number {
  if (dtype.native === float64 || value === 0 || !Number.isFinite(value)) return value;
  for (let digits = 1; ; digits++) {
    const candidate = Number(value.toPrecision(digits));
    if (dtype.native.convert(candidate) !== value) continue;
    // JavaScript rounds a tie up, and NumPy to even.
    const even = Number(formatFloat(value, `.${digits - 1}e`));
    return dtype.native.convert(even) === value ? even : candidate;
  }
}

/** `str` of a float scalar. */
export function floatText(value: number, dtype: DataType): string {
  const near = shortest(value, dtype);
  const isLarge =
    dtype.native !== float64 &&
    Number.isFinite(value) &&
    Math.abs(value) >= 10 ** DECIMAL_DIGITS[dtype.itemsize];
  const isSmall = value !== 0 && Math.abs(value) < 1e-4;
  return isLarge || isSmall ? near.toExponential().replace(/(e[+-])(\d)$/, "$10$2") : floatRepr(near);
}

interface Digits {
  readonly whole: string;
  readonly fraction: string;
  readonly exponent: number;
}

function split(text: string): Digits {
  const [, whole, fraction, exponent] = /^(\d+)\.?(\d*)e?(.*)$/.exec(text) as string[];
  return { whole, fraction, exponent: Number(exponent) };
}

/** Exactly `places` digits after the point. */
function fixedDigits(value: number, places: number, isScientific: boolean): Digits {
  return split(formatFloat(Math.abs(value), `.${places}${isScientific ? "e" : "f"}`));
}

/** The fewest digits that tell the value from its neighbours, but at most `places` after the point. */
export function uniqueDigits(value: number, dtype: DataType, places: number, isScientific: boolean): Digits {
  let digits = split(Math.abs(shortest(value, dtype)).toExponential());
  if (!isScientific) {
    const { exponent } = digits;
    const all = "0".repeat(Math.max(0, -exponent)) + digits.whole + digits.fraction;
    const point = Math.max(0, exponent) + 1;
    digits = { whole: all.slice(0, point).padEnd(point, "0"), fraction: all.slice(point), exponent: 0 };
  }
  if (digits.fraction.length <= places) return digits;
  const rounded = fixedDigits(value, places, isScientific);
  return { ...rounded, fraction: rounded.fraction.replace(/0+$/, "") };
}

export function exponentText(exponent: number, width = 2): string {
  return `e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(width, "0")}`;
}

function longest(texts: readonly string[]): number {
  return texts.reduce((most, text) => Math.max(most, text.length), 0);
}

function needsExponents(finite: readonly number[], dtype: DataType, suppress: boolean): boolean {
  const sizes = finite.map(Math.abs).filter((size) => size > 0);
  const largest = sizes.reduce((a, b) => Math.max(a, b), 0);
  const smallest = sizes.reduce((a, b) => Math.min(a, b), Infinity);
  if (largest >= 10 ** Math.min(8, DECIMAL_DIGITS[dtype.native.itemsize])) return true;
  return (
    !suppress &&
    (smallest < Number(dtype.native.convert(1e-4)) || Number(dtype.native.convert(largest / smallest)) > 1000)
  );
}

/** A formatter under which all the values have one width and their points line up. */
export function floatFormatter(
  values: Elements<number>,
  dtype: DataType,
  options: PrintOptions,
): (value: number) => string {
  const { floatmode, sign, nanstr, infstr } = options;
  const precision = floatmode === "unique" ? Infinity : options.precision;
  const finite = Array.from(values).filter(Number.isFinite);
  const isScientific = needsExponents(finite, dtype, options.suppress);
  const signOf = (value: number): string => (isNegative(value) ? "-" : sign === "+" ? "+" : "");
  const digitsOf = (value: number): Digits =>
    floatmode === "fixed"
      ? fixedDigits(value, precision, isScientific)
      : uniqueDigits(value, dtype, precision, isScientific);
  const all = finite.map(digitsOf);
  const places = longest(all.map(({ fraction }) => fraction));
  const exponentWidth = Math.max(2, longest(all.map(({ exponent }) => String(Math.abs(exponent)))));
  const right = 1 + places + (isScientific ? 2 + exponentWidth : 0);
  const left = longest(all.map(({ whole }, index) => signOf(finite[index]) + whole));
  let width = left + right + Number(sign === " " && !finite.some(isNegative));
  if (finite.length < values.length) {
    const isSigned = sign !== "-" || Array.from(values).includes(-Infinity);
    width = Math.max(width, nanstr.length, infstr.length + Number(isSigned));
  }
  return (value) => {
    if (!Number.isFinite(value))
      return (signOf(value) + (Number.isNaN(value) ? nanstr : infstr)).padStart(width);
    let digits = digitsOf(value);
    const isFilled = isScientific || floatmode === "maxprec_equal";
    if (isFilled && digits.fraction.length < places) digits = fixedDigits(value, places, isScientific);
    const tail = isScientific ? exponentText(digits.exponent, exponentWidth) : "";
    return `${signOf(value)}${digits.whole}.${digits.fraction.padEnd(places)}${tail}`.padStart(width);
  };
}

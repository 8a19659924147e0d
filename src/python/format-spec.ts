/** The format specification mini-language. */
import { pyError, valueError } from "./errors.ts";
import { checkCharacters } from "./limits.ts";
import { divideToNearest, exactRatio, intToFloat, isNegative } from "./numbers.ts";
import { stringLength, substring } from "./strings.ts";
import { floatRepr } from "./text.ts";
import type { Int } from "./values.ts";

interface Specification {
  readonly fill: string;
  readonly align: string | undefined;
  readonly sign: string | undefined;
  readonly hidesNegativeZero: boolean;
  readonly alternate: boolean;
  readonly padsWithZeros: boolean;
  readonly width: number;
  readonly grouping: string | undefined;
  readonly precision: number | undefined;
  readonly code: string;
}

const SPECIFICATION = /^(?:(.)?([<>=^]))?([-+ ])?(z)?(#)?(0)?(\d+)?([,_])?(?:\.(\d+))?(.)?$/su;

function parse(text: string, typeName: string, codes: string): Specification {
  const match = SPECIFICATION.exec(text);
  if (!match) throw valueError(`Invalid format specifier '${text}' for object of type '${typeName}'`);
  const [, fill, align, sign, z, alternate, zero, width = "0", grouping, precision, code = ""] = match;
  if (!codes.includes(code))
    throw valueError(`Unknown format code '${code}' for object of type '${typeName}'`);
  checkCharacters(Number(width) + Number(precision ?? 0));
  return {
    fill: fill ?? zero ?? " ",
    align,
    sign,
    hidesNegativeZero: Boolean(z),
    alternate: Boolean(alternate),
    padsWithZeros: Boolean(zero),
    width: Number(width),
    grouping,
    precision: precision === undefined ? undefined : Number(precision),
    code,
  };
}

export function pad(text: string, width: number, align: string, fill = " "): string {
  checkCharacters(width);
  const room = Math.max(0, width - stringLength(text));
  const before = align === "<" ? 0 : align === "^" ? Math.floor(room / 2) : room;
  return fill.repeat(before) + text + fill.repeat(room - before);
}

export function formatString(text: string, specification: string): string {
  const { fill, align = "<", sign, width, grouping, precision } = parse(specification, "str", "s");
  if (sign) throw valueError("Sign not allowed in string format specifier");
  if (grouping) throw valueError(`Cannot specify '${grouping}' with 's'.`);
  if (align === "=") throw valueError("'=' alignment not allowed in string format specifier");
  return pad(precision === undefined ? text : substring(text, 0, precision), width, align, fill);
}

/** Signs, groups and pads a number whose `digits` are followed by `rest`. */
function layOut(
  negative: boolean,
  prefix: string,
  digits: string,
  rest: string,
  format: Specification,
  groupSize = 3,
): string {
  const { fill, sign = "-", width, grouping, align = format.padsWithZeros ? "=" : ">" } = format;
  const head = (negative ? "-" : sign.replace("-", "")) + prefix;
  let whole = digits;
  if (grouping && digits) {
    const room = align === "=" && fill === "0" ? width - head.length - rest.length : 0;
    const padded = digits.padStart(room - Math.floor((room - 1) / (groupSize + 1)), "0");
    const groups: string[] = [];
    for (let end = padded.length; end > 0; end -= groupSize)
      groups.push(padded.slice(Math.max(0, end - groupSize), end));
    whole = groups.reverse().join(grouping);
  }
  return align === "="
    ? head + pad(whole + rest, width - head.length, ">", fill)
    : pad(head + whole + rest, width, align, fill);
}

const RADIXES = new Map(Object.entries({ b: 2, o: 8, x: 16, X: 16 }));

export function formatInt(value: Int, specification: string): string {
  const format = parse(specification, "int", "bcdnoxXeEfFgG%");
  const { code, alternate, precision } = format;
  if (/[efg%]/i.test(code)) return formatFloat(intToFloat(value), specification);
  if (precision !== undefined) throw valueError("Precision not allowed in integer format specifier");
  if (code === "c") return layOut(false, "", "", characterOf(value), format);
  const radix = RADIXES.get(code);
  const digits = (value < 0 ? -value : value).toString(radix);
  const prefix = alternate && radix ? `0${code}` : "";
  return layOut(value < 0, prefix, code === "X" ? digits.toUpperCase() : digits, "", format, radix ? 4 : 3);
}

export function characterOf(code: Int): string {
  if (code < 0 || code > 0x10ffff) throw pyError("ValueError", "chr() arg not in range(0x110000)");
  return String.fromCodePoint(Number(code));
}

/** `value * 10 ** places`, rounded exactly, with ties to even. JavaScript's `toFixed` rounds them up. */
export function scaleDecimal(value: number, places: number): bigint {
  const [top, bottom] = exactRatio(value);
  const scale = 10n ** BigInt(Math.abs(places));
  return places < 0 ? divideToNearest(top, bottom * scale) : divideToNearest(top * scale, bottom);
}

/** No float has more decimal places than this. */
const EXACT_PLACES = 1100;

function fixed(size: number, places: number): string {
  if (places > EXACT_PLACES) return fixed(size, EXACT_PLACES) + "0".repeat(places - EXACT_PLACES);
  // A tie needs a float with few enough binary places, so any other can take the quick way.
  if (size < 1e21 && places <= 100 && !Number.isInteger(size * 2 ** (places + 1)))
    return size.toFixed(places);
  const digits = String(scaleDecimal(size, places)).padStart(places + 1, "0");
  return places === 0 ? digits : `${digits.slice(0, -places)}.${digits.slice(-places)}`;
}

function scientific(size: number, places: number): { mantissa: string; exponent: number } {
  const exact = Math.min(places, EXACT_PLACES);
  let exponent = Number(size.toExponential(30).split("e")[1]);
  let digits = String(scaleDecimal(size, exact - exponent));
  if (digits.length > exact + 1) exponent++;
  digits = digits.padEnd(places + 1, "0").slice(0, places + 1);
  return { mantissa: places === 0 ? digits : `${digits[0]}.${digits.slice(1)}`, exponent };
}

function exponentSuffix(exponent: number): string {
  return `e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
}

function floatDigits(size: number, { code, precision, alternate }: Specification): string {
  if (!Number.isFinite(size)) return floatRepr(size);
  if (code === "" && precision === undefined)
    return floatRepr(size).replace(/^\d(?=e)/, alternate ? "$&." : "$&");
  const point = (text: string): string => (alternate && !text.includes(".") ? `${text}.` : text);
  if (/[f%]/i.test(code)) return point(fixed(size, precision ?? 6));
  if (/e/i.test(code)) {
    const { mantissa, exponent } = scientific(size, precision ?? 6);
    return point(mantissa) + exponentSuffix(exponent);
  }
  const significant = Math.max(precision ?? 6, 1);
  const trim = (text: string): string =>
    alternate || !text.includes(".") ? point(text) : text.replace(/\.?0*$/, "");
  const { mantissa, exponent } = scientific(size, significant - 1);
  if (exponent < -4 || exponent >= significant - Number(code === ""))
    return trim(mantissa) + exponentSuffix(exponent);
  const plain = trim(fixed(size, significant - 1 - exponent));
  return code === "" && !plain.includes(".") ? `${plain}.0` : plain;
}

export function formatFloat(value: number, specification: string): string {
  const format = parse(specification, "float", "eEfFgGn%");
  const isPercent = format.code === "%";
  let text = floatDigits(Math.abs(isPercent ? value * 100 : value), format) + (isPercent ? "%" : "");
  if (/[EFG]/.test(format.code)) text = text.toUpperCase();
  const negative = isNegative(value) && !(format.hidesNegativeZero && Number.parseFloat(text) === 0);
  const end = text.search(/\D|$/);
  return layOut(negative, "", text.slice(0, end), text.slice(end), format);
}

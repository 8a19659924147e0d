// Constants, and the rules by which two numbers find a common type.
import { bool, float32, float64, int, int64, uint64 } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import { exactFormat, type Format, fixedFormat, plainFormat } from "#ir/loops/formats.ts";
import { bitsOf, type Expression, indexType, isSigned } from "#ir/loops/kernel.ts";
import { pyError } from "#python/errors.ts";
import type { Compilation } from "../compilation.ts";
import { MAX_INDEX, type Size } from "../sizes.ts";
import type { NumberType, Numeric } from "../staged.ts";

export const BOOL = plainFormat(bool);
export const INT32 = plainFormat(indexType);
export const INT64 = plainFormat(int64);
export const UINT64 = plainFormat(uint64);
export const FLOAT32 = plainFormat(float32);
export const FLOAT64 = plainFormat(float64);

/** The widest that a type may be declared, and the widest that a result on the way may grow. */
export const MAX_DECLARED_BITS = 256;
const MAX_BITS = 2048;

export const widthOf = (format: Format): number => bitsOf(format.scalar);
export const isWhole = ({ family }: Format): boolean => family !== "float" && family !== "fixed";
export const grows = ({ family }: Format): boolean => family === "exact" || family === "fixed";

/** Of the raw bits. */
export function rangeOf(format: Format): [low: bigint, high: bigint] {
  const limit = 1n << BigInt(widthOf(format) - Number(isSigned(format.scalar)));
  return [isSigned(format.scalar) ? -limit : 0n, limit - 1n];
}

export function holds(format: Format, raw: bigint): boolean {
  const [low, high] = rangeOf(format);
  return low <= raw && raw <= high;
}

/** A format that grows, with room for so many bits on either side of the point. */
export function grown(family: Format["family"], integral: number, fraction: number, signed: boolean): Format {
  const bits = integral + fraction;
  if (bits > MAX_BITS) {
    throw pyError(
      "OverflowError",
      `this result would have ${bits} bits, which is past the limit of ${MAX_BITS}`,
      {
        hint: "Store a part of the expression in a narrower variable first.",
      },
    );
  }
  return family === "fixed" ? fixedFormat(bits, integral, signed) : exactFormat(bits, signed);
}

/** The narrowest format that holds these raw bits. */
export function fitting(raw: bigint, fraction = 0): Format {
  const bits = (raw < 0n ? -raw - 1n : raw).toString(2).length + Number(raw < 0n);
  return grown(fraction ? "fixed" : "exact", bits - fraction, fraction, raw < 0n);
}

export function numeric({ format, weak }: NumberType, code: Expression, size?: Size): Numeric {
  return { kind: "number", format, weak, code, size };
}

export function strong(format: Format, code: Expression): Numeric {
  return numeric({ format, weak: false }, code);
}

/** For fixed point, from its raw bits. */
export function literal(type: NumberType, raw: number | bigint): Numeric {
  const code = e.literal(type.format.scalar, raw);
  const isSmall = isWhole(type.format) && Math.abs(Number(code.value)) <= MAX_INDEX;
  return numeric(type, code, isSmall ? Number(code.value) : undefined);
}

/** A Python number. A float keeps all its digits until it meets something. */
export function constant(c: Compilation, value: boolean | number | bigint): Numeric {
  if (typeof value === "boolean") return literal({ format: BOOL, weak: true }, Number(value));
  if (typeof value === "number") return literal({ format: FLOAT64, weak: true }, value);
  const format = [c.dialect.integer, INT64, UINT64].find((each) => holds(each, value)) ?? fitting(value);
  return literal({ format, weak: true }, value);
}

/** A size as a Python integer. */
export function integer(c: Compilation, size: Size): Numeric {
  if (typeof size === "number") return constant(c, BigInt(size));
  const format = c.dialect.integer;
  return numeric({ format, weak: true }, e.cast(format.scalar, c.index(size)), size);
}

export function constantOf({ code }: Numeric): number | bigint | undefined {
  return code.kind === "literal" ? code.value : undefined;
}

/** The narrowest growing format that holds every value of both. */
export function covering(x: Format, y: Format): Format {
  const signed = isSigned(x.scalar) || isSigned(y.scalar);
  const integral = (format: Format): number =>
    widthOf(format) - format.fraction + Number(signed && !isSigned(format.scalar));
  const family = x.family === "fixed" || y.family === "fixed" ? "fixed" : "exact";
  return grown(family, Math.max(integral(x), integral(y)), Math.max(x.fraction, y.fraction), signed);
}

/** NumPy's rule, extended to the formats that grow. */
export function promote(c: Compilation, x: Format, y: Format): Format {
  if (x === y || y === BOOL) return x;
  if (x === BOOL) return y;
  if (x.family === "float" || y.family === "float") {
    const other = x === FLOAT32 ? y : y === FLOAT32 ? x : FLOAT64;
    const keepsSingle = other !== FLOAT64 && (c.dialect.arithmetic === "c" || widthOf(other) <= 16);
    return keepsSingle ? FLOAT32 : FLOAT64;
  }
  const both = covering(x, y);
  if (grows(x) || grows(y)) return both;
  if (isSigned(x.scalar) === isSigned(y.scalar)) return plainFormat(both.scalar);
  if (widthOf(both) <= 64) return plainFormat(int(2 ** Math.ceil(Math.log2(widthOf(both)))));
  return c.dialect.arithmetic === "c" ? UINT64 : FLOAT64;
}

/** The format that a Python number has when it meets no other. */
export function settled(c: Compilation, x: Numeric): Format {
  return x.weak && x.format.family === "float" && x.code.kind === "literal" ? c.real : x.format;
}

/**
 * The type in which two numbers meet. A Python integer takes the other's format if it is known to fit, or
 * if that has at least `trusted` bits.
 */
export function commonType(c: Compilation, x: Numeric, y: Numeric, trusted = 32): NumberType {
  if (x.weak === y.weak) {
    const format = promote(c, settled(c, x), settled(c, y));
    if (!x.weak || format.family !== "float") return { format, weak: x.weak };
    // Python's integers stay integers, though one is past the range of int64.
    return { format: isWhole(x.format) && isWhole(y.format) ? UINT64 : c.real, weak: true };
  }
  const [loose, { format }] = x.weak ? [x, y] : [y, x];
  const value = constantOf(loose);
  const fits = (): boolean => {
    if (value !== undefined) return holds(format, BigInt(value));
    const [low, high] = rangeOf(format).map(Number);
    const { size } = loose;
    return (
      widthOf(format) >= trusted ||
      (size !== undefined &&
        c.atMost(Math.max(low, -MAX_INDEX), size) &&
        c.atMost(size, Math.min(high, MAX_INDEX)))
    );
  };
  const areWhole = isWhole(format) && isWhole(loose.format);
  const adapts =
    format.family === "float" || (areWhole && (format === BOOL ? loose.format === BOOL : fits()));
  if (adapts) return { format, weak: false };
  const own = typeof value === "bigint" && grows(format) ? fitting(value) : settled(c, loose);
  const isTooPrecise = format.family === "fixed" && own.family === "float";
  return { format: isTooPrecise ? FLOAT64 : promote(c, own, format), weak: false };
}

// The loop IR's types and literals in C++.
import type { Format } from "#ir/loops/formats.ts";
import { bitsOf, isSigned, type Literal, type Scalar } from "#ir/loops/kernel.ts";

/** Whether it takes the vendor's `ap_int`, as no C++ integer has its width. */
export function isArbitrary(type: Scalar): boolean {
  return type.kind === "int" && ![8, 16, 32, 64].includes(type.bits);
}

export function typeName(type: Scalar): string {
  const bits = bitsOf(type);
  if (type.kind === "bool") return "bool";
  if (type.kind === "float") return bits === 32 ? "float" : "double";
  const sign = isSigned(type) ? "" : "u";
  if (isArbitrary(type)) return `ap_${sign}int<${bits}>`;
  return bits === 32 && !sign ? "int" : `${sign}int${bits}_t`;
}

/** What callers see. Fixed point is `ap_fixed` to them, and its raw bits inside the function. */
export function portTypeName(type: Scalar, format: Format | undefined): string {
  if (format?.family !== "fixed") return typeName(type);
  const { fraction, rounding, overflow } = format;
  const modes = overflow !== "WRAP" ? [rounding, overflow] : rounding !== "TRN" ? [rounding] : [];
  const parameters = [bitsOf(type), bitsOf(type) - fraction, ...modes.map((mode) => `AP_${mode}`)];
  return `ap_${isSigned(type) ? "" : "u"}fixed<${parameters.join(", ")}>`;
}

/** The fewest digits that read back as the same float. */
export function floatDigits(value: number, type: Scalar): string {
  if (Object.is(value, -0)) return "-0";
  for (let digits = 1; digits <= 9 && bitsOf(type) === 32; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return String(rounded);
  }
  return String(value);
}

function floatText(value: number, type: Scalar): string {
  if (!Number.isFinite(value))
    return `${typeName(type)}(${Number.isNaN(value) ? "NAN" : value > 0 ? "INFINITY" : "-INFINITY"})`;
  const digits = floatDigits(value, type);
  return `${digits}${/[.e]/.test(digits) ? "" : ".0"}${bitsOf(type) === 32 ? "f" : ""}`;
}

/** It has the literal's value, but only for `int`, `bool` and floats is it sure to have its type. */
export function literalText({ type, value }: Literal): string {
  if (typeof value === "number") return floatText(value, type);
  if (type.kind === "bool") return value ? "true" : "false";
  const magnitude = value < 0n ? -value : value;
  if (value === -(1n << 31n)) return "INT32_MIN";
  if (magnitude < 1n << 31n) return `${value}`;
  if (value > 0n && !isSigned(type) && bitsOf(type) === 32) return `0x${value.toString(16)}u`;
  if (magnitude < 1n << 63n) return `${value}ll`;
  if (bitsOf(type) === 64) return value < 0n ? "INT64_MIN" : `0x${value.toString(16)}ull`;
  const bits = `ap_uint<${bitsOf(type)}>("0x${BigInt.asUintN(bitsOf(type), value).toString(16)}", 16)`;
  return isSigned(type) ? `${typeName(type)}(${bits})` : bits;
}

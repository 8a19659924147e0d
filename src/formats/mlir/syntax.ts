// How MLIR spells types, numbers and text.
import { bytesToHex } from "@noble/hashes/utils.js";
import { bool, elementBytes } from "#ir/dtype.ts";
import { bitsOf, type Memory, type Scalar } from "#ir/loops/kernel.ts";
import { elementCount } from "#ir/shape.ts";
import { elementAt } from "#ir/tensor.ts";

/** A tensor or a memref. A length of `null` is known only as the code runs. */
export interface Shaped {
  readonly kind: "tensor" | "memref";
  readonly scalar: Scalar;
  readonly shape: readonly (number | null)[];
}

/** Integers are signless: the sign is in the operation. */
export function scalarType(scalar: Scalar): string {
  return `${scalar.kind === "float" ? "f" : "i"}${bitsOf(scalar)}`;
}

export function shapedType({ kind, scalar, shape }: Shaped, layout?: string): string {
  const lengths = shape.map((length) => `${length ?? "?"}x`).join("");
  return `${kind}<${lengths}${scalarType(scalar)}${layout ? `, ${layout}` : ""}>`;
}

export function shapedOf({ type, array }: Memory, kind: Shaped["kind"] = "memref"): Shaped {
  const shape = array?.shape.map((length) => (typeof length === "number" ? length : null));
  return { kind, scalar: type, shape: shape ?? [null] };
}

export function numberText(scalar: Scalar, value: number | bigint): string {
  if (scalar === bool) return String(Boolean(value));
  if (typeof value === "bigint") return String(BigInt.asIntN(bitsOf(scalar), value));
  if (!Number.isFinite(value)) {
    const { buffer } = (bitsOf(scalar) === 32 ? Float32Array : Float64Array).of(value);
    return `0x${bytesToHex(new Uint8Array(buffer).reverse()).toUpperCase()}`;
  }
  // A float needs its point, even before an exponent.
  return Object.is(value, -0) ? "-0.0" : String(value).replace(/^(-?\d+)(?=e|$)/, "$1.0");
}

export function denseList(
  scalar: Scalar,
  shape: readonly number[],
  at: (index: number) => number | bigint,
): string {
  if (elementCount(shape) === 0) return "dense<>";
  let index = 0;
  const nested = (axis: number): string =>
    axis === shape.length
      ? numberText(scalar, at(index++))
      : `[${Array.from({ length: shape[axis] }, () => nested(axis + 1)).join(", ")}]`;
  return `dense<${nested(0)}>`;
}

/** More elements than this are written as their bytes. */
const SPELT_OUT = 64;

export function denseBytes(scalar: Scalar, shape: readonly number[], bytes: Uint8Array): string {
  const at = (index: number): number | bigint => elementAt({ dtype: scalar, shape, bytes }, index);
  const size = elementBytes(scalar);
  const isUniform = bytes.length > size && bytes.every((byte, position) => byte === bytes[position % size]);
  if (isUniform) return denseList(scalar, [], at);
  const fillsItsBytes = bitsOf(scalar) === 8 * elementBytes(scalar);
  if (fillsItsBytes && elementCount(shape) > SPELT_OUT) return `dense<"0x${bytesToHex(bytes)}">`;
  return denseList(scalar, shape, at);
}

/** A string, in which whatever is not plain ASCII is escaped. */
export function quoted(text: string): string {
  const escaped = (character: string): string =>
    bytesToHex(new TextEncoder().encode(character)).toUpperCase().replace(/../g, "\\$&");
  return `"${text.replace(/[^ -~]|["\\]/gu, escaped)}"`;
}

/** One line, whatever the text holds. */
export function comment(text: string): string {
  return `// ${text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, " ")}`.trimEnd();
}

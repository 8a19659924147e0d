/** The type of a tensor's elements. Dtypes are interned, so `===` compares them. */
export type DType = PlainDType | IntDType | FixedDType;

interface PlainDType {
  /**
   * `ring` is the integers modulo 2^bits, which is what shares are made of. `planes` is bits sliced for
   * circuits: axis 0 counts planes, and each plane packs all the other axes, 64 elements to a word.
   */
  readonly kind: "bool" | "float" | "ring" | "planes";
  readonly name: string;
  readonly bits: number;
}

export interface IntDType {
  readonly kind: "int";
  readonly name: string;
  readonly bits: number;
  readonly signed: boolean;
}

/** Multiples of 2^-fractional below 2^integral in magnitude. Only logical graphs have it. */
export interface FixedDType {
  readonly kind: "fixed";
  readonly name: string;
  readonly integral: number;
  readonly fractional: number;
}

export const bool: DType = { kind: "bool", name: "bool", bits: 1 };
export const float32: DType = { kind: "float", name: "float32", bits: 32 };
export const float64: DType = { kind: "float", name: "float64", bits: 64 };
export const ring64: DType = { kind: "ring", name: "ring64", bits: 64 };
export const ring128: DType = { kind: "ring", name: "ring128", bits: 128 };
export const planes: DType = { kind: "planes", name: "planes", bits: 1 };

const interned = new Map<string, DType>();

function intern<T extends DType>(dtype: T): T {
  if (!interned.has(dtype.name)) interned.set(dtype.name, dtype);
  return interned.get(dtype.name) as T;
}

export function int(bits: number): IntDType {
  return intern({ kind: "int", name: `int${bits}`, bits, signed: true });
}

export function uint(bits: number): IntDType {
  return intern({ kind: "int", name: `uint${bits}`, bits, signed: false });
}

export function fixed(integral: number, fractional: number): FixedDType {
  return intern({ kind: "fixed", name: `fixed(${integral}, ${fractional})`, integral, fractional });
}

export const int64 = int(64);
export const uint8 = uint(8);
export const uint64 = uint(64);

/** Bits of the widest ring. */
export const WORD_BITS = 128;

/**
 * The most integral bits that a value can use, whatever its type declares: a product has twice the
 * fractional bits, and must fit the ring with a sign and one bit to spare.
 */
export function headroom(fractional: number): number {
  return WORD_BITS - 2 - 2 * fractional;
}

export function fractionalBits(dtype: DType): number {
  return dtype.kind === "fixed" ? dtype.fractional : 0;
}

/** The bits that carry one element's value. */
export function valueBits(dtype: DType): number {
  return dtype.kind === "fixed" ? WORD_BITS : dtype.bits;
}

/** The bytes that one element takes in memory, for every dtype but `planes`. */
export function elementBytes(dtype: DType): number {
  return 1 << Math.max(0, 29 - Math.clz32(valueBits(dtype) - 1));
}

// What the names of Moose's types mean here.
import type { Span } from "#ir/diagnostic.ts";
import {
  bool,
  type DType,
  fixed,
  float32,
  float64,
  headroom,
  int,
  ring64,
  ring128,
  uint,
} from "#ir/dtype.ts";
import { excerpt, refuse } from "../statement.ts";

export interface MooseType {
  readonly kind: "tensor" | "shape" | "string" | "unit" | "key" | "unknown";
  /** Missing for `Tensor<Unknown>`. */
  readonly dtype?: DType;
  /** Whether a host's kernels take it as it is, so that Moose has nothing to lower. */
  readonly isLowered: boolean;
}

/** Below the logical level, a fixed-point type does not say its precision. AES allows only this one. */
export const USUAL_FIXED = fixed(24, 40);

const ELEMENTS = new Map<string, DType>([
  ["Bit", bool],
  ["Bool", bool],
  ["Boolean", bool],
  ["Float32", float32],
  ["Float64", float64],
  ["Ring64", ring64],
  ["Ring128", ring128],
  ["Fixed", USUAL_FIXED],
  ["Fixed64", fixed(14, 23)],
  ["Fixed128", USUAL_FIXED],
  ...[8, 16, 32, 64].flatMap((bits): [string, DType][] => [
    [`Int${bits}`, int(bits)],
    [`Uint${bits}`, uint(bits)],
  ]),
]);

const OTHERS: readonly [RegExp, MooseType["kind"]][] = [
  [/^(?:(?:Host|Replicated|Additive)?Shape|Shape<(?:Host|Replicated|Additive|Mirrored)>)$/, "shape"],
  [/^HostString$/, "string"],
  [/^(?:Host)?Unit$/, "unit"],
  [/^(?:Host)?(?:Seed|PrfKey)$/, "key"],
  [/^Unknown$/, "unknown"],
];

/** Keys, ciphertexts and bit arrays are all bools, with the bits along axis 0. */
const BITS = /^(?:Host|Replicated)?(?:BitArray(?:64|128|224|256)|AesKey|(?:Fixed128)?AesTensor)$/;
const LOGICAL = /^Tensor< *(\w+)(?:\( *(\d{1,3}) *, *(\d{1,3}) *\))? *>$/;
const CONCRETE = /^(Host|Replicated|Mirrored3|Additive)?(\w+?)(Tensor)?$/;

export function mooseType(name: string, at: Span): MooseType {
  const other = OTHERS.find(([pattern]) => pattern.test(name));
  if (other) return { kind: other[1], isLowered: !name.includes("<") };
  if (BITS.test(name)) return { kind: "tensor", dtype: bool, isLowered: name.startsWith("HostBitArray") };

  const [, logical, integral, fractional] = LOGICAL.exec(name) ?? [];
  if (logical === "Unknown") return { kind: "tensor", isLowered: false };
  if (integral !== undefined && /^Fixed(?:64|128)$/.test(logical))
    return { kind: "tensor", dtype: fixedOf(Number(integral), Number(fractional), at), isLowered: false };

  const [, home, element = logical, suffix] = CONCRETE.exec(name) ?? [];
  const dtype = ELEMENTS.get(element);
  if (!dtype || (logical && (integral !== undefined || dtype.kind === "fixed")))
    refuse(at, "moose-type", `Moose has no type ${excerpt(name)}.`);
  const isScalar = !(logical || home || suffix);
  return { kind: "tensor", dtype, isLowered: (home === "Host" || isScalar) && dtype.kind !== "fixed" };
}

export function fixedOf(integral: number, fractional: number, at: Span): DType {
  if (integral <= headroom(fractional)) return fixed(integral, fractional);
  const message = `With ${integral} integral and ${fractional} fractional bits, a product does not fit the 128-bit ring.`;
  return refuse(at, "moose-type", message);
}

import { type DType, int, uint } from "../dtype.ts";

/** What a store does with the fraction bits that it drops. These and the next are the vendor's modes. */
export const ROUNDINGS = [
  "TRN",
  "TRN_ZERO",
  "RND",
  "RND_ZERO",
  "RND_MIN_INF",
  "RND_INF",
  "RND_CONV",
] as const;
/** What a store does with a value that is out of range. */
export const OVERFLOWS = ["WRAP", "SAT", "SAT_ZERO", "SAT_SYM"] as const;

export type Rounding = (typeof ROUNDINGS)[number];
type Overflow = (typeof OVERFLOWS)[number];

/** What a kernel's source means by a number, where the loop IR sees only `scalar`. Formats are interned. */
export interface Format {
  /** As users write it. */
  readonly name: string;
  /** The first three are NumPy's. `exact` (`pl_intN`) and `fixed` widen their results, and so lose nothing. */
  readonly family: "bool" | "int" | "float" | "exact" | "fixed";
  readonly scalar: DType;
  /** The value is the scalar over two to this power. */
  readonly fraction: number;
  readonly rounding: Rounding;
  readonly overflow: Overflow;
}

const interned = new Map<string, Format>();

function intern(format: Pick<Format, "name" | "family" | "scalar"> & Partial<Format>): Format {
  if (!interned.has(format.name))
    interned.set(format.name, { fraction: 0, rounding: "TRN", overflow: "WRAP", ...format });
  return interned.get(format.name) as Format;
}

/** For a bool, an integer or a float. */
export function plainFormat(scalar: DType): Format {
  return intern({ name: scalar.name, family: scalar.kind as Format["family"], scalar });
}

export function exactFormat(bits: number, signed: boolean): Format {
  const scalar = signed ? int(bits) : uint(bits);
  return intern({ name: `pl_${scalar.name}`, family: "exact", scalar });
}

/** `integral` counts the sign. */
export function fixedFormat(
  bits: number,
  integral: number,
  signed = true,
  rounding: Rounding = "TRN",
  overflow: Overflow = "WRAP",
): Format {
  const modes = overflow !== "WRAP" ? [rounding, overflow] : rounding !== "TRN" ? [rounding] : [];
  const parameters = [bits, integral, ...modes.map((mode) => `'AP_${mode}'`)].join(", ");
  const name = `pl_${signed ? "" : "u"}fixed(${parameters})`;
  const scalar = signed ? int(bits) : uint(bits);
  return intern({ name, family: "fixed", scalar, fraction: bits - integral, rounding, overflow });
}

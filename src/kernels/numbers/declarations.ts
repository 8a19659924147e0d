import { type Format, fixedFormat, OVERFLOWS, ROUNDINGS } from "#ir/loops/formats.ts";
import { valueError } from "#python/errors.ts";
import { MAX_DECLARED_BITS } from "./types.ts";

function modeOf<Mode extends string>(
  modes: readonly Mode[],
  what: string,
  text: string | undefined,
): Mode | undefined {
  const mode = modes.find((each) => each === text?.toUpperCase().replace(/^AP_/, ""));
  if (mode || text === undefined) return mode;
  throw valueError(`${what} must be one of ${modes.map((each) => `AP_${each}`).join(", ")}, not '${text}'`);
}

/** What `pl_fixed(...)` or `pl_ufixed(...)` means, in a kernel or outside one. */
export function declaredFixed(
  signed: boolean,
  bits: number,
  integral: number,
  rounding?: string,
  overflow?: string,
): Format {
  if (bits < 1 || bits > MAX_DECLARED_BITS)
    throw valueError(`a fixed-point type has from 1 to ${MAX_DECLARED_BITS} bits, not ${bits}`);
  if (Math.abs(integral) > 2 * MAX_DECLARED_BITS)
    throw valueError(`a fixed-point type cannot have ${integral} integer bits`);
  return fixedFormat(
    bits,
    integral,
    signed,
    modeOf(ROUNDINGS, "rounding", rounding),
    modeOf(OVERFLOWS, "overflow", overflow),
  );
}

// The IR spells out conversions in float arithmetic. A vendor builds each as one piece of logic, so they are found again.
import type { Operation } from "../design.ts";

const ROUNDINGS = ["floor", "trunc", "rint"];
/** A conversion is no more operations deep than this. */
const MAX_DEPTH = 10;
/** An integer times a power of two is taken for fixed point if it has at least this many fraction bits. */
const MIN_FRACTION = 4;

function exponentOf({ value }: Operation): number | undefined {
  const exponent = typeof value === "number" ? Math.log2(value) : Number.NaN;
  return Number.isInteger(exponent) ? exponent : undefined;
}

/** What a float was made from, if it is only that, widened. */
function unwidened(x: Operation): Operation {
  return x.opcode === "fconvert" && x.operands[0].isFloat && x.operands[0].width < x.width
    ? x.operands[0]
    : x;
}

/** The IR calls mathematics in double precision only, but hardware for a float32 is single. */
export function singleOperands({ opcode, operands }: Operation): Operation[] | undefined {
  const given = operands.map(unwidened);
  return opcode === "fcall" && given.every(({ isFloat, width }) => isFloat && width === 32)
    ? given
    : undefined;
}

/** The product by a power of two that every rounding in a value goes back to. */
function scaledIn(x: Operation, depth: number): Operation | undefined {
  if (depth > MAX_DEPTH || !x.isFloat || x.width !== 64) return undefined;
  const [a, b] = x.operands;
  if (x.opcode === "fadd" || x.opcode === "fsub") return isCorrection(b) ? scaledIn(a, depth + 1) : undefined;
  const isRounded = x.opcode === "fcall" && ROUNDINGS.includes(x.detail as string);
  return isRounded && a.opcode === "fmul" && (exponentOf(a.operands[1]) ?? 0) > 0 ? a : undefined;
}

/** Whether it is a tie's 0 or 1, or the whole periods that wrapping takes off. */
function isCorrection({ opcode, operands: [a, b] }: Operation): boolean {
  if (opcode === "fconvert") return a.opcode === "fcmp";
  return opcode === "fmul" && a.detail === "trunc" && exponentOf(b) !== undefined;
}

/** The float that this is the raw fixed-point value of. */
export function floatBehind(x: Operation): Operation | undefined {
  const scaled = scaledIn(x, 0);
  return scaled && unwidened(scaled.operands[0]);
}

/** The raw fixed-point value that this product turns into a float. */
export function fixedBehind([x, scale]: readonly Operation[]): Operation | undefined {
  const isRaw = x.opcode === "fconvert" && !x.operands[0].isFloat;
  return isRaw && (exponentOf(scale) ?? 0) <= -MIN_FRACTION ? x.operands[0] : undefined;
}

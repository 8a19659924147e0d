// What is known of an integer's range, and how an integer becomes a size.
import { float64 } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import { indexType, isSigned } from "#ir/loops/kernel.ts";
import { typeError } from "#python/errors.ts";
import { unwrapped } from "../arrays/storage.ts";
import type { Compilation } from "../compilation.ts";
import { type Bounds, MAX_INDEX, type Size } from "../sizes.ts";
import { mismatch, type Numeric, type Staged } from "../staged.ts";
import { convert } from "./convert.ts";
import { constantOf, grown, isWhole, rangeOf, widthOf } from "./types.ts";

/** A fixed-point number without fraction bits counts. */
export function asInteger(c: Compilation, given: Staged, what: string): Numeric {
  const value = unwrapped(c, given);
  if (value.kind !== "number" || value.format.family === "float" || value.format.fraction > 0)
    throw mismatch(what, "an integer", value);
  const { format } = value;
  if (isWhole(format)) return value;
  return convert(c, value, grown("exact", widthOf(format) - format.fraction, 0, isSigned(format.scalar)));
}

/** An integer that the code is specialised to, such as an axis. */
export function asConstant(c: Compilation, value: Staged, what: string): number {
  const x = asInteger(c, value, what);
  const known = constantOf(x) ?? (x.size === undefined ? undefined : c.sizes.pin(x.size));
  if (known === undefined) throw typeError(`${what} must be known when the kernel is compiled`);
  return Number(known);
}

export function shared(c: Compilation, x: Numeric, name?: string): Numeric {
  const code = c.share(x.code, name, x.format);
  return code === x.code ? x : { ...x, code };
}

/** Gives it a symbol of its own. The bounds must be within an index's range. */
export function bounded(c: Compilation, value: Numeric, bounds: Bounds): Numeric {
  const x = shared(c, value);
  return { ...x, size: c.sizes.local(e.cast(indexType, x.code), bounds) };
}

/** Its polynomial, or else the range of a narrow format. It is exact only if it `fits`. */
export function looseSize(c: Compilation, x: Numeric): Size | undefined {
  if (x.size !== undefined || !isWhole(x.format) || widthOf(x.format) > 24) return x.size;
  const [low, high] = rangeOf(x.format).map(Number);
  return bounded(c, x, { lows: [low], highs: [high] }).size;
}

/** Its size, if that is known to be within an index's range, and so never to have wrapped. */
export function exactSize(c: Compilation, x: Numeric): Size | undefined {
  const size = looseSize(c, x);
  return size !== undefined && c.atMost(-MAX_INDEX - 1, size) && c.atMost(size, MAX_INDEX) ? size : undefined;
}

/** Its size, with no check, if its format or its bounds show that it has one. */
export function freeSize(c: Compilation, x: Numeric): Size | undefined {
  const size = exactSize(c, x);
  return size ?? (rangeOf(x.format)[1] <= MAX_INDEX ? bounded(c, x, {}).size : undefined);
}

/** A length. One that may be negative or too large is checked as the kernel runs. */
export function asLength(c: Compilation, value: Staged, what: string): Size {
  const whole = asInteger(c, value, what);
  const size = exactSize(c, whole);
  if (size !== undefined && c.atMost(0, size)) return size;
  const x = shared(c, whole);
  const real = e.cast(float64, x.code);
  c.failIf(e.compare(real, "lt", 0), "ValueError", {
    message: `${what} must not be negative, but is {0}`,
    values: [real],
  });
  c.failIf(e.compare(real, "gt", MAX_INDEX), "OverflowError", {
    message: `${what} is {0}, which is past a kernel's limit of ${MAX_INDEX.toLocaleString("en")}`,
    values: [real],
  });
  return bounded(c, x, { lows: [0] }).size as Size;
}

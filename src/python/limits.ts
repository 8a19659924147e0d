import { LimitError } from "#ir/diagnostic.ts";
import { LONG_SEQUENCE, noteAllocation } from "./run.ts";

/** A step is one turn of a loop, one call, or one item that a built-in takes from an iterator. */
export const DEFAULT_MAX_STEPS = 1_000_000_000;
export const DEFAULT_MAX_OUTPUT = 50_000_000;
/** What a program may hold at once: in objects and strings, and in the contents of arrays and bytes. */
export const DEFAULT_MAX_OBJECT_BYTES = 1_500_000_000;
export const MAX_BUFFER_BYTES = 5_000_000_000;
export const MAX_ITEMS = 16_000_000;
export const MAX_CHARACTERS = 250_000_000;
export const MAX_INT_BITS = 16_000_000;
/** How far `sys.setrecursionlimit` can raise the limit. */
export const MAX_RECURSION = 1_000_000;
/** How deep built-ins may go into nested data. */
export const MAX_NESTING = 5_000;

export function limitExceeded(what: string, limit: number, unit: string): LimitError {
  return new LimitError(`${what} the limit of ${limit.toLocaleString("en")} ${unit}.`);
}

/** Firefox has words and a class of its own for it. */
export function isStackOverflow(error: unknown): boolean {
  return error instanceof Error && /^(?:Maximum call stack|too much recursion)/.test(error.message);
}

export function checkItems(count: number): void {
  if (count > MAX_ITEMS) throw limitExceeded("This collection would pass", MAX_ITEMS, "items");
}

let insertions = 0;

/** For a table that has just gained an entry, and now has this many. */
export function checkGrowth(count: number): void {
  checkItems(count);
  if (++insertions % LONG_SEQUENCE === 0) noteAllocation("objects", 40 * LONG_SEQUENCE);
}

export function checkCharacters(count: number): void {
  if (count > MAX_CHARACTERS) throw limitExceeded("This string would pass", MAX_CHARACTERS, "characters");
}

export function checkIntBits(count: number): void {
  if (count > MAX_INT_BITS) throw limitExceeded("This integer would pass", MAX_INT_BITS, "bits");
  if (count > 8 * LONG_SEQUENCE) noteAllocation("objects", count / 8);
}

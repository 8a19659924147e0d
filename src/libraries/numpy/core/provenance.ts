/** Which data file a value derives from, so that a library can warn before such a value leaves its owner. */
import { itemsOf } from "#python/convert.ts";
import type { Value } from "#python/values.ts";
import { bool } from "./dtypes.ts";
import { NDArray } from "./ndarray.ts";
import { isScalar } from "./scalars.ts";

/** How deep into nested lists to look. */
const DEPTH = 4;

/** Until some program has read a data file, there is nothing to look for. */
export let areMarksAbout = false;

export function dataFileOf(value: Value | undefined, depth = DEPTH): string | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  if (value instanceof NDArray) return value.storage.root.dataFile;
  if (value.dataFile !== undefined) return value.dataFile;
  return depth > 0 ? firstDataFile(itemsOf(value) ?? [], depth - 1) : undefined;
}

export function firstDataFile(values: readonly Value[], depth = DEPTH): string | undefined {
  for (const value of values) {
    const file = dataFileOf(value, depth);
    if (file !== undefined) return file;
  }
  return undefined;
}

export function markFrom<Marked extends Value>(file: string | undefined, value: Marked, depth = 1): Marked {
  if (file === undefined) return value;
  areMarksAbout = true;
  if (value instanceof NDArray) value.storage.root.dataFile ??= file;
  // The two bools are shared by every run.
  else if (isScalar(value) && value.dtype !== bool) value.dataFile = file;
  else if (depth > 0) for (const item of itemsOf(value) ?? []) markFrom(file, item, depth - 1);
  return value;
}

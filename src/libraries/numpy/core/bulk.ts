/** Long runs of numbers, through loops that each see one kind of typed array and so box nothing. */
import type { NDArray } from "./ndarray.ts";
import { BoolStorage, FloatStorage, NarrowStorage, WideStorage } from "./storage.ts";
import type { Run } from "./walk.ts";

/** Runs up to this long are quicker to handle one element at a time. */
export const SHORT_RUN = 32;
/** Numbers pass through a block of doubles this long, which stays in the cache. */
export const BLOCK = 4096;

const block = new Float64Array(BLOCK);

/** Not doubles, as a copy of one may change the bits of a NaN. */
type Units = BigInt64Array | Int32Array | Int16Array | Int8Array;

const UNITS = { 1: Int8Array, 2: Int16Array, 4: Int32Array, 8: BigInt64Array };

function unitsOf({ storage, dtype }: NDArray): Units {
  const { buffer, byteOffset, length } = storage.bytes();
  const itemsize = dtype.itemsize as keyof typeof UNITS;
  return new UNITS[itemsize](buffer as ArrayBuffer, byteOffset, Math.floor(length / itemsize));
}

/** Whether a cast between the arrays leaves every bit as it is. */
export function haveSameBits({ dtype: one }: NDArray, { dtype: other }: NDArray): boolean {
  const areIntegers = [one, other].every((dtype) => dtype.isInteger && dtype.native === dtype);
  return one === other ? one.isNumeric : areIntegers && one.itemsize === other.itemsize;
}

export function copyBits(target: NDArray, source: NDArray, { offsets, steps, count }: Run): void {
  const [to, from] = [unitsOf(target), unitsOf(source)];
  const [[write, read], [writeStep, readStep]] = [offsets, steps];
  if (writeStep === 1 && readStep === 1) to.set(from.subarray(read, read + count) as never, write);
  else if (writeStep === 1 && readStep === 0) to.fill(from[read] as never, write, write + count);
  else for (let at = 0; at < count; at++) to[write + at * writeStep] = from[read + at * readStep];
}

/** Fills a new array with the source's element at each sum of a distance and an offset. */
export function gatherBits(
  target: NDArray,
  source: NDArray,
  distances: Float64Array,
  offsets: Float64Array,
): void {
  const [to, from] = [unitsOf(target), unitsOf(source)];
  for (let pick = 0, written = 0; pick < distances.length; pick++) {
    for (let at = 0; at < offsets.length; at++) to[written++] = from[distances[pick] + offsets[at]];
  }
}

/** Stores evenly spaced elements of the source at each of the places in the target's storage. */
export function scatterBits(target: NDArray, places: Float64Array, source: NDArray, step: number): void {
  const [to, from, { offset }] = [unitsOf(target), unitsOf(source), source];
  for (let at = 0; at < places.length; at++) to[places[at]] = from[offset + at * step];
}

/** Stores numbers side by side, as the storage's own `set` would. */
export function storeNumbers({ storage }: NDArray, start: number, numbers: Float64Array): void {
  const { length } = numbers;
  if (storage instanceof FloatStorage || storage instanceof NarrowStorage) storage.data.set(numbers, start);
  else if (storage instanceof WideStorage)
    for (let at = 0; at < length; at++) storage.set(start + at, numbers[at]);
  else if (storage instanceof BoolStorage)
    for (let at = 0; at < length; at++) storage.set(start + at, numbers[at]);
  else for (let at = 0; at < length; at++) storage.set(start + at, numbers[at]);
}

/**
 * Casts a run of up to a block of neighbours, and says whether it could: not if one of them is too large for a
 * double, or is not below `limit` in size.
 */
export function castNumbers(
  target: NDArray,
  source: NDArray,
  { offsets, count }: Run,
  limit?: number,
): boolean {
  const [{ storage }, [write, read]] = [source, offsets];
  const numbers = block.subarray(0, count);
  if (storage instanceof WideStorage) {
    for (let at = 0; at < count; at++) {
      const element = storage.get(read + at);
      if (typeof element === "bigint") return false;
      numbers[at] = element;
    }
  } else numbers.set(storage.read(read, read + count) as Float64Array);
  if (limit) for (let at = 0; at < count; at++) if (!(Math.abs(numbers[at]) < limit)) return false;
  storeNumbers(target, write, numbers);
  return true;
}

/** Fills a new array with `first + step * position`. */
export function fillEvenly(target: NDArray, first: number, step: number): NDArray {
  for (let start = 0; start < target.size; start += BLOCK) {
    const numbers = block.subarray(0, target.size - start);
    for (let at = 0; at < numbers.length; at++) numbers[at] = first + step * (start + at);
    storeNumbers(target, start, numbers);
  }
  return target;
}

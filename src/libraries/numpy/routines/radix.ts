/** Ordering many numbers by the digits of their bits, which takes no comparisons. */
import type { Task } from "#ir/task.ts";
import type { Int } from "#python/values.ts";
import type { DataType } from "../core/dtypes.ts";
import { type Elements, isTyped } from "../core/storage.ts";
import { BATCH } from "../core/walk.ts";

/** Below this many elements, clearing the counts costs more than comparing. */
export const RADIX_FROM = 1024;

const DIGIT_BITS = 11;
const DIGITS = 2 ** DIGIT_BITS;
const SIGN = 1 << 31;

/** A word of each element's key, beside its position in the lane. */
interface Column {
  readonly keys: Int32Array;
  readonly positions: Int32Array;
}

/** Two words for each element, the low one first, that order as the elements do when read as unsigned. */
function keysOf(lane: Elements<Int>, { kind }: DataType): Int32Array {
  const wide = isTyped(lane)
    ? new Float64Array(lane as ArrayLike<number>)
    : BigInt64Array.from(lane as Int[], BigInt);
  const words = new Int32Array(wide.buffer);
  if (wide instanceof Float64Array) {
    for (let at = 0; at < wide.length; at++) {
      // Adding zero makes the two zeros equal.
      wide[at] += 0;
      const [isNan, flip] = [Number.isNaN(wide[at]), words[2 * at + 1] >> 31];
      words[2 * at] = isNan ? -1 : words[2 * at] ^ flip;
      words[2 * at + 1] = isNan ? -1 : words[2 * at + 1] ^ (flip | SIGN);
    }
  } else if (kind === "i") for (let at = 1; at < words.length; at += 2) words[at] ^= SIGN;
  return words;
}

function countDigits(keys: Int32Array, shift: number): Int32Array {
  const counts = new Int32Array(DIGITS);
  for (let at = 0; at < keys.length; at++) counts[(keys[at] >>> shift) & (DIGITS - 1)]++;
  return counts;
}

function deal(
  { keys, positions }: Column,
  to: Column,
  places: Int32Array,
  shift: number,
  start: number,
): void {
  const { keys: dealtKeys, positions: dealtPositions } = to;
  for (let at = start, end = Math.min(start + BATCH, keys.length); at < end; at++) {
    const place = places[(keys[at] >>> shift) & (DIGITS - 1)]++;
    dealtKeys[place] = keys[at];
    dealtPositions[place] = positions[at];
  }
}

function loadKeys({ keys, positions }: Column, words: Int32Array, half: number): void {
  for (let at = 0; at < keys.length; at++) keys[at] = words[2 * positions[at] + half];
}

export function firstPositions(length: number): Int32Array {
  const positions = new Int32Array(length);
  for (let at = 0; at < length; at++) positions[at] = at;
  return positions;
}

/** The positions of the elements in rising order, with equal ones as they came and NaN last. */
export function* radixOrder(lane: Elements<Int>, dtype: DataType): Task<Int32Array> {
  const { length } = lane;
  const words = keysOf(lane, dtype);
  let from: Column = { keys: new Int32Array(length), positions: firstPositions(length) };
  let to: Column = { keys: new Int32Array(length), positions: new Int32Array(length) };
  for (const half of [0, 1]) {
    loadKeys(from, words, half);
    for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
      const counts = countDigits(from.keys, shift);
      yield;
      if (counts.includes(length)) continue;
      const places = new Int32Array(DIGITS);
      for (let digit = 1; digit < DIGITS; digit++) places[digit] = places[digit - 1] + counts[digit - 1];
      for (let start = 0; start < length; start += BATCH) {
        deal(from, to, places, shift, start);
        yield;
      }
      [from, to] = [to, from];
    }
  }
  return from.positions;
}

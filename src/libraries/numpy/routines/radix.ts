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
/** The high word of the usual NaN. */
const NAN_WORD = 0x7ff80000;

/** A word to order by, read as unsigned, and one that moves with it. */
type Pairs = readonly [keys: Int32Array, riders: Int32Array];

/** The low and high words of keys that order as the elements do. */
function keysOf(elements: Float64Array | BigInt64Array, isSigned = true): Pairs {
  const words = new Int32Array(elements.buffer, elements.byteOffset, 2 * elements.length);
  const [lows, highs] = [new Int32Array(elements.length), new Int32Array(elements.length)];
  const areDoubles = elements instanceof Float64Array;
  for (let at = 0; at < lows.length; at++) {
    const isNan = areDoubles && Number.isNaN(elements[at]);
    const high = isNan ? NAN_WORD : words[2 * at + 1];
    // A negative double grows as its bits fall.
    const flip = areDoubles ? high >> 31 : 0;
    lows[at] = isNan ? 0 : words[2 * at] ^ flip;
    highs[at] = high ^ (isSigned ? flip | SIGN : 0);
  }
  return [lows, highs];
}

function doublesOf([lows, highs]: Pairs): Float64Array {
  const words = new Int32Array(2 * lows.length);
  for (let at = 0; at < lows.length; at++) {
    const flip = ~highs[at] >> 31;
    words[2 * at] = lows[at] ^ flip;
    words[2 * at + 1] = highs[at] ^ (flip | SIGN);
  }
  return new Float64Array(words.buffer);
}

function countDigits(keys: Int32Array, shift: number): Int32Array {
  const counts = new Int32Array(DIGITS);
  for (let at = 0; at < keys.length; at++) counts[(keys[at] >>> shift) & (DIGITS - 1)]++;
  return counts;
}

function deal(from: Pairs, to: Pairs, places: Int32Array, shift: number, start: number): void {
  const [[keys, riders], [dealtKeys, dealtRiders]] = [from, to];
  for (let at = start, end = Math.min(start + BATCH, keys.length); at < end; at++) {
    const place = places[(keys[at] >>> shift) & (DIGITS - 1)]++;
    dealtKeys[place] = keys[at];
    dealtRiders[place] = riders[at];
  }
}

/** Stable. It overwrites the pairs. */
function* sortPairs(pairs: Pairs): Task<Pairs> {
  const { length } = pairs[0];
  let [from, to]: Pairs[] = [pairs, [new Int32Array(length), new Int32Array(length)]];
  for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
    const counts = countDigits(from[0], shift);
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
  return from;
}

export function firstPositions(length: number): Int32Array {
  const positions = new Int32Array(length);
  for (let at = 0; at < length; at++) positions[at] = at;
  return positions;
}

/** In rising order, with NaN last. */
export function* radixSort(doubles: Float64Array): Task<Float64Array> {
  const [lows, highs] = yield* sortPairs(keysOf(doubles));
  const [sortedHighs, sortedLows] = yield* sortPairs([highs, lows]);
  return doublesOf([sortedLows, sortedHighs]);
}

/** The positions of the elements in rising order, with equal ones as they came and NaN last. */
export function* radixOrder(lane: Elements<Int>, { kind }: DataType): Task<Int32Array> {
  const [lows, highs] = isTyped(lane)
    ? keysOf(withoutNegativeZero(lane as ArrayLike<number>))
    : keysOf(BigInt64Array.from(lane as Int[], BigInt), kind === "i");
  const [spare, positions] = yield* sortPairs([lows, firstPositions(lane.length)]);
  for (let at = 0; at < spare.length; at++) spare[at] = highs[positions[at]];
  return (yield* sortPairs([spare, positions]))[1];
}

function withoutNegativeZero(numbers: ArrayLike<number>): Float64Array {
  const doubles = new Float64Array(numbers);
  for (let at = 0; at < doubles.length; at++) doubles[at] += 0;
  return doubles;
}

/** Shuffling, and choosing from a population. */
import type { Task } from "#ir/task.ts";
import { asIndex } from "#python/convert.ts";
import { typeError, valueError } from "#python/errors.ts";
import { checkItems } from "#python/limits.ts";
import { PyList, PyTuple, typeName, type Value } from "#python/values.ts";
import { BLOCK } from "../core/bulk.ts";
import { assign, copy, floatsOf, reshape } from "../core/casts.ts";
import { alongAxis, asArray } from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import { float32, int64 } from "../core/dtypes.ts";
import { checkSize, fromElements, NDArray, sizeOf } from "../core/ndarray.ts";
import { unwrap } from "../core/scalars.ts";
import { normaliseAxis } from "../core/views.ts";
import { isPauseDue } from "../core/walk.ts";
import { take } from "../routines/joining.ts";
import { firstPositions } from "../routines/radix.ts";
import { bisect } from "../routines/sorting.ts";
import { pairwiseSum } from "../ufuncs/fold.ts";
import { mapLanes } from "../ufuncs/lanes.ts";
import { asSize, sample } from "./distributions.ts";
import type { Sampler } from "./sampler.ts";

type Draw = (most: number) => number;

/** Fisher and Yates's shuffle, from the end down to `first`. */
function* shuffled<Items extends { length: number; [index: number]: unknown }>(
  items: Items,
  draw: Draw,
  first = 1,
): Task<Items> {
  const shuffleBlock = (last: number): void => {
    for (let at = last; at >= first && at > last - BLOCK; at--) {
      const other = draw(at);
      const item = items[at];
      items[at] = items[other];
      items[other] = item;
    }
  };
  for (let last = items.length - 1; last >= first; last -= BLOCK) {
    shuffleBlock(last);
    if (isPauseDue(2 * Math.min(BLOCK, last))) yield;
  }
  return items;
}

function positions(count: number): Int32Array {
  checkSize(count);
  return firstPositions(Math.max(0, count));
}

function* permutation(sampler: Sampler, count: number): Task<NDArray> {
  return fromElements(int64, yield* shuffled(positions(count), (most) => sampler.masked(most)));
}

function* permutedAlong(sampler: Sampler, array: NDArray, along: Value): Task<NDArray> {
  const axis = normaliseAxis(asIndex(along), array.ndim);
  return take(array, axis, yield* permutation(sampler, array.shape[axis]));
}

/** Draws positions with the given masses. */
function weighted(sampler: Sampler, masses: Float64Array): () => number {
  let total = 0;
  const cumulative = masses.map((mass) => (total += mass)).map((sum) => sum / total);
  return () => bisect(cumulative, sampler.uniform(), "right");
}

function* weightedWithoutReplacement(sampler: Sampler, masses: Float64Array, count: number): Task<number[]> {
  if (masses.filter((mass) => mass > 0).length < count)
    throw valueError("Fewer non-zero entries in p than size");
  const found = new Set<number>();
  while (found.size < count) {
    const draw = weighted(
      sampler,
      masses.map((mass, index) => (found.has(index) ? 0 : mass)),
    );
    for (let missing = count - found.size; missing > 0; missing--) found.add(draw());
    if (isPauseDue(masses.length)) yield;
  }
  return [...found];
}

/** A `Generator` shuffles the end of a large population that it takes much of, and otherwise uses Floyd's method. */
function* withoutReplacement(
  sampler: Sampler,
  population: number,
  count: number,
  mixes: boolean,
): Task<ArrayLike<number>> {
  if (sampler.isLegacy)
    return (yield* shuffled(positions(population), (most) => sampler.masked(most))).subarray(0, count);
  const draw = sampler.integers(64) as Draw;
  if (population > 10000 && count > Math.floor(population / (mixes ? 50 : 20))) {
    return (yield* shuffled(positions(population), draw, Math.max(population - count, 1))).subarray(
      population - count,
    );
  }
  checkItems(count);
  const found = new Set<number>();
  for (let most = population - count; most < population; most++) {
    const value = draw(most);
    found.add(found.has(value) ? most : value);
    if (isPauseDue(4)) yield;
  }
  return mixes ? yield* shuffled([...found], draw) : [...found];
}

function checkedMasses(given: NDArray, population: number, isLegacy: boolean): Float64Array {
  if (given.ndim !== 1) throw valueError(isLegacy ? "'p' must be 1-dimensional" : "p must be 1-dimensional");
  if (given.size !== population)
    throw valueError(isLegacy ? "'a' and 'p' must have same size" : "a and p must have same size");
  const masses = floatsOf(given);
  const total = pairwiseSum(masses);
  const subject = isLegacy ? "probabilities" : "Probabilities";
  if (Number.isNaN(total)) throw valueError(`${subject} contain NaN`);
  if (masses.some((mass) => mass < 0)) throw valueError(`${subject} are not non-negative`);
  if (Math.abs(total - 1) > Math.sqrt(given.dtype === float32 ? 2 ** -23 : Number.EPSILON)) {
    throw valueError(
      `${subject} do not sum to 1${isLegacy ? "" : ". See Notes section of docstring for more information."}`,
    );
  }
  return masses;
}

function* choice(
  sampler: Sampler,
  from: NDArray,
  size: Value,
  replaces: boolean,
  given: NDArray | null,
  along: Value = 0,
  mixes: Value = true,
): Task<Value> {
  const { isLegacy } = sampler;
  if (from.ndim === 0 && !from.dtype.isInteger)
    throw valueError(
      isLegacy ? "a must be 1-dimensional or an integer" : "a must be a sequence or an integer",
    );
  if (isLegacy && from.ndim > 1) throw valueError("a must be 1-dimensional");
  const axis = normaliseAxis(asIndex(along), Math.max(from.ndim, 1));
  const population = from.ndim === 0 ? asIndex(from) : from.shape[axis];
  const shape = asSize(size);
  const count = sizeOf(shape);
  if (population <= 0 && count > 0)
    throw valueError(
      `a ${from.ndim === 0 ? "must be a positive integer" : "cannot be empty"} unless no samples are taken`,
    );
  const masses = given && checkedMasses(given, population, isLegacy);
  let picks: NDArray;
  if (replaces) {
    const next = sampler.integers(64);
    picks = asArray(
      yield* sample(
        int64,
        new PyTuple(shape),
        [],
        masses ? weighted(sampler, masses) : () => next(population - 1),
      ),
    );
  } else if (count > population) {
    throw valueError(
      `Cannot take a larger sample than population when ${isLegacy ? "'replace=False'" : "replace is False"}`,
    );
  } else {
    picks = fromElements(
      int64,
      yield* masses
        ? weightedWithoutReplacement(sampler, masses, count)
        : withoutReplacement(sampler, population, count, mixes === true),
      shape,
    );
  }
  if (from.ndim === 0) return size === null ? picks.first : picks;
  return unwrap(size === null ? copy(take(from, axis, picks)) : take(from, axis, picks));
}

/** `RandomState` has these without their last parameters. */
export function choiceMethods(isLegacy: boolean): Routines {
  const axis = isLegacy ? "" : ", axis: int=0";
  return {
    [`choice(a: array, size=None, replace: bool=True, p: array=None${isLegacy ? "" : `${axis}, shuffle: bool=True`})`]:
      choice,
    [`permutation(x: array${axis})`]: (sampler: Sampler, x: NDArray, along: Value = 0) =>
      x.ndim === 0 ? permutation(sampler, asIndex(x)) : permutedAlong(sampler, x, along),
    *[`shuffle(x${axis})`](sampler: Sampler, x, along: Value = 0) {
      if (x instanceof NDArray) assign(x, yield* permutedAlong(sampler, x, along));
      else if (x instanceof PyList) yield* shuffled(x.items, (most) => sampler.masked(most));
      else throw typeError(`'${typeName(x)}' object does not support item assignment`);
    },
  };
}

export function* permuted(sampler: Sampler, x: NDArray, along: number | null): Task<NDArray> {
  const [array, axis] = alongAxis(x, along);
  return reshape(
    yield* mapLanes(array, axis, x.dtype, (lane) => shuffled(lane.slice(), (most) => sampler.masked(most))),
    x.shape,
  );
}

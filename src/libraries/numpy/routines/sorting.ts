/** Sorting and binary search. Every sort is stable, and puts NaN last. */
import type { Task } from "#ir/task.ts";
import { typeError, unsupported, valueError } from "#python/errors.ts";
import { holds } from "#python/operators.ts";
import { immediately } from "#python/run.ts";
import { compareStrings } from "#python/strings.ts";
import type { Int, Value } from "#python/values.ts";
import { cast, elementsOf } from "../core/casts.ts";
import { alongAxis, asArrays, asIntegers, oneOf, optionalAxis } from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import { type DataType, int64, promote } from "../core/dtypes.ts";
import { fromElements, type NDArray } from "../core/ndarray.ts";
import { unwrap } from "../core/scalars.ts";
import { type Element, type Elements, isTyped } from "../core/storage.ts";
import { isPauseDue } from "../core/walk.ts";
import { mapElements } from "../ufuncs/arithmetic.ts";
import { mapLanes } from "../ufuncs/lanes.ts";
import { take } from "./joining.ts";
import { firstPositions, RADIX_FROM, radixOrder, radixSort } from "./radix.ts";

type Precedes = { test(x: Element, y: Element): boolean }["test"];

const numberPrecedes = (x: number, y: number): boolean => x < y || (Number.isNaN(y) && !Number.isNaN(x));

export function orderingOf({ kind }: DataType): Precedes {
  if (kind === "U") return (x: string, y: string) => compareStrings(x, y) < 0;
  return kind === "O" ? (x, y) => immediately(holds("<", x, y)) : numberPrecedes;
}

/** Merges the sorted runs from `start` and `middle` into `to`. */
function merge(
  from: Elements,
  to: Elements,
  start: number,
  middle: number,
  end: number,
  precedes: Precedes,
): void {
  for (let left = start, right = middle, at = start; at < end; at++) {
    const takesRight = left === middle || (right < end && precedes(from[right], from[left]));
    to[at] = takesRight ? from[right++] : from[left++];
  }
}

/** A merge sort that can pause. It may overwrite the items. */
function* mergeSort<Each extends Element>(items: Elements<Each>, precedes: Precedes): Task<Elements<Each>> {
  const { length } = items;
  let [from, to] = [items, items.slice()];
  for (let width = 1; width < length; width *= 2) {
    for (let start = 0; start < length; start += 2 * width) {
      merge(from, to, start, Math.min(start + width, length), Math.min(start + 2 * width, length), precedes);
      if (isPauseDue(2 * width)) yield;
    }
    [from, to] = [to, from];
  }
  return from;
}

/** The positions up to `length`, in the order of what they stand for. */
export function sortedPositions(
  length: number,
  precedes: (x: number, y: number) => boolean,
): Task<Elements<number>> {
  return mergeSort(firstPositions(length), precedes);
}

export function argsortLane(lane: Elements, dtype: DataType): Task<Elements<number>> {
  if (dtype.isNumeric && lane.length >= RADIX_FROM) return radixOrder(lane as Elements<Int>, dtype);
  if (dtype.isNumeric)
    return sortedPositions(lane.length, (x, y) => numberPrecedes(lane[x] as number, lane[y] as number));
  const precedes = orderingOf(dtype);
  return sortedPositions(lane.length, (x, y) => precedes(lane[x], lane[y]));
}

export function* sortLane<Each extends Element>(lane: Elements<Each>, dtype: DataType): Task<Elements<Each>> {
  const isLong = dtype.isNumeric && lane.length >= RADIX_FROM;
  if (isLong && isTyped(lane)) {
    const doubles = lane instanceof Float64Array ? lane : new Float64Array(lane as ArrayLike<number>);
    return (yield* radixSort(doubles)) as Elements as Elements<Each>;
  }
  if (isLong)
    return Array.from(yield* radixOrder(lane as Elements<Int>, dtype), (position) => lane[position]);
  const items = lane.slice();
  if (!isTyped(items)) return yield* mergeSort(items, orderingOf(dtype));
  items.sort();
  return items;
}

export function sort(whole: NDArray, along: number | null): Task<NDArray> {
  const [array, axis] = alongAxis(whole, along);
  return mapLanes(array, axis, array.dtype, (lane) => sortLane(lane, array.dtype));
}

function argsort(whole: NDArray, along: number | null): Task<NDArray> {
  const [array, axis] = alongAxis(whole, along);
  return mapLanes(array, axis, int64, (lane) => argsortLane(lane, array.dtype));
}

/** How many of the sorted elements come before `value`, counting equal ones only on the right `side`. */
export function bisect(
  sorted: Elements,
  value: Element,
  side: "left" | "right",
  precedes: Precedes = numberPrecedes,
): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (side === "left" ? precedes(sorted[middle], value) : !precedes(value, sorted[middle]))
      low = middle + 1;
    else high = middle;
  }
  return low;
}

export function searchSorted(sorted: NDArray, values: NDArray, side: "left" | "right"): Task<NDArray> {
  if (sorted.ndim !== 1)
    throw valueError(`object ${sorted.ndim > 1 ? "too deep" : "of too small depth"} for desired array`);
  const dtype = promote(sorted.dtype, values.dtype);
  const elements = elementsOf(cast(sorted, dtype));
  const precedes = orderingOf(dtype);
  return mapElements(cast(values, dtype), int64, (value) => bisect(elements, value, side, precedes));
}

/** A full sort is one of the orders that a partition may give. */
export function partitioner(sorter: typeof sort) {
  return (a: NDArray, pivots: Value, axis: Value): Task<NDArray> => {
    const [array, along] = alongAxis(a, optionalAxis(axis));
    const length = array.shape[along];
    const beyond = asIntegers(pivots).find((pivot) => pivot >= length || pivot < -length);
    if (beyond !== undefined)
      throw valueError(`kth(=${beyond < 0 ? beyond + length : beyond}) out of bounds (${length})`);
    return sorter(array, along);
  };
}

const SORT = "a: array, axis=-1, kind=None, order=!, *, stable=None";

export const sortingRoutines: Routines = {
  [`sort(${SORT})`]: (a: NDArray, axis) => sort(a, optionalAxis(axis)),
  [`argsort(${SORT})`]: (a: NDArray, axis) => argsort(a, optionalAxis(axis)),
  "partition(a: array, kth, axis=-1)": partitioner(sort),
  "argpartition(a: array, kth, axis=-1)": partitioner(argsort),
  *"lexsort(keys)"(given) {
    const keys = asArrays(given).reverse();
    if (keys.length === 0) throw typeError("need sequence of keys with len > 0 in lexsort");
    if (keys.some(({ ndim }) => ndim !== 1))
      throw unsupported("numpy.lexsort with keys that are not one-dimensional");
    if (keys.some(({ size }) => size !== keys[0].size))
      throw valueError("all keys need to be the same shape");
    const columns = keys.map((key) => [elementsOf(key), orderingOf(key.dtype)] as const);
    const order = yield* sortedPositions(keys[0].size, (x, y) => {
      for (const [column, precedes] of columns) {
        if (precedes(column[x], column[y])) return true;
        if (precedes(column[y], column[x])) return false;
      }
      return false;
    });
    return fromElements(int64, order);
  },
  *"searchsorted(a: array, v: array, side: str='left', sorter: array=None)"(
    a: NDArray,
    values: NDArray,
    side: string,
    sorter: NDArray | null,
  ) {
    return unwrap(
      yield* searchSorted(sorter ? take(a, 0, sorter) : a, values, oneOf("side", side, ["left", "right"])),
    );
  },
};

/** Routines that work on one line of an array's elements at a time. */
import type { Task } from "#ir/task.ts";
import { isTask, type Outcome } from "#python/outcome.ts";
import { SHORT_RUN, storeNumbers } from "../core/bulk.ts";
import { elementsOf } from "../core/casts.ts";
import { scalarArray } from "../core/coerce.ts";
import type { DataType } from "../core/dtypes.ts";
import { allocate, axesOf, type NDArray, sizeOf } from "../core/ndarray.ts";
import { type Element, type Elements, isTyped } from "../core/storage.ts";
import { insertAxis, moveAxis, transpose } from "../core/views.ts";
import { isPauseDue, memoryOrder } from "../core/walk.ts";

/** Elements `index * length` on, without copying them if they are in a typed array. */
function laneAt<Each extends Element>(
  elements: Elements<Each>,
  index: number,
  length: number,
): Elements<Each> {
  if (length === elements.length) return elements;
  const [start, end] = [index * length, (index + 1) * length];
  return isTyped(elements) ? elements.subarray(start, end) : elements.slice(start, end);
}

/** Folds the elements along `axes`, taken in the order that they have in memory, into one for each other position. */
export function* reduceLanes<Each extends Element>(
  array: NDArray,
  axes: readonly number[],
  dtype: DataType,
  fold: (lane: Elements<Each>) => Outcome<Element>,
): Task<NDArray> {
  if (axes.length === array.ndim && array.isContiguous) {
    const folded = fold(elementsOf<Each>(array));
    return scalarArray(dtype, isTask(folded) ? yield* folded : folded);
  }
  const order = memoryOrder(array.shape, [array]);
  const kept = axesOf(array.shape).filter((axis) => !axes.includes(axis));
  const keptInMemory = order.filter((axis) => !axes.includes(axis));
  const elements = elementsOf<Each>(
    transpose(array, [...keptInMemory, ...order.filter((axis) => axes.includes(axis))]),
  );
  const result = allocate(
    dtype,
    kept.map((axis) => array.shape[axis]),
    keptInMemory.map((axis) => kept.indexOf(axis)),
  );
  const length = sizeOf(axes.map((axis) => array.shape[axis]));
  for (let index = 0; index < result.size; index++) {
    const folded = fold(laneAt(elements, index, length));
    result.storage.set(index, isTask(folded) ? yield* folded : folded);
    if (isPauseDue(length)) yield;
  }
  return result;
}

function storeLane(
  result: NDArray,
  { start, step, length }: { start: number; step: number; length: number },
  lane: ArrayLike<Element>,
): void {
  if (step === 1 && length > SHORT_RUN && lane.length === length && ArrayBuffer.isView(lane))
    storeNumbers(
      result,
      start,
      lane instanceof Float64Array ? lane : new Float64Array(lane as ArrayLike<number>),
    );
  else for (let place = 0; place < length; place++) result.storage.set(start + place * step, lane[place]);
}

/** Replaces each line along an axis with one of `length` elements. */
export function* mapLanes<Each extends Element>(
  array: NDArray,
  axis: number,
  dtype: DataType,
  transform: (lane: Elements<Each>) => Outcome<ArrayLike<Element>>,
  length = array.shape[axis],
): Task<NDArray> {
  const elements = elementsOf<Each>(moveAxis(array, axis, array.ndim - 1));
  const result = allocate(dtype, array.shape.with(axis, length));
  const inner = sizeOf(array.shape.slice(axis + 1));
  for (let index = 0; index * length < result.size; index++) {
    const outcome = transform(laneAt(elements, index, array.shape[axis]));
    const lane = isTask(outcome) ? yield* outcome : outcome;
    const start = Math.floor(index / inner) * inner * length + (index % inner);
    storeLane(result, { start, step: inner, length }, lane);
    if (isPauseDue(length + array.shape[axis])) yield;
  }
  return result;
}

/** Puts reduced axes back, with length 1. */
export function keepAxes(result: NDArray, axes: readonly number[]): NDArray {
  return axes.toSorted((a, b) => a - b).reduce(insertAxis, result);
}

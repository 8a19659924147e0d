import * as reductions from "#ir/ops/reductions.ts";
import type { Task } from "#ir/task.ts";
import { valueError } from "#python/errors.ts";
import { andThen, isTask, type Outcome } from "#python/outcome.ts";
import type { Value } from "#python/values.ts";
import { SHORT_RUN } from "../core/bulk.ts";
import { cast, toElement } from "../core/casts.ts";
import { bool, type DataType, float64, int64, uint8, uint64 } from "../core/dtypes.ts";
import { reportFaults, takeFaults } from "../core/faults.ts";
import { convert, isAllFinite, isWorthHosting, onHost } from "../core/host.ts";
import { NDArray } from "../core/ndarray.ts";
import type { Element, Elements } from "../core/storage.ts";
import { BATCH, isPauseDue, memoryOrder } from "../core/walk.ts";
import { mapLanes, reduceLanes } from "./lanes.ts";
import { add, logicalAnd, logicalOr, maximum, minimum, multiply } from "./table.ts";
import type { Ufunc } from "./ufunc.ts";

/** The longest stretch that NumPy adds without halving it, and the number of partial sums it keeps there. */
const PAIRWISE_BLOCK = 128;
const PARTIALS = 8;
/** NumPy converts this many elements at a time, and sums each lot apart. */
const CAST_BUFFER = 8192;

const partials = new Float64Array(PARTIALS);

/** Adds in NumPy's order, so that every digit agrees. `isSingle` rounds each step to float32. */
export function pairwiseSum(
  values: Elements<number>,
  start = 0,
  count = values.length,
  isSingle = false,
): number {
  if (count > PAIRWISE_BLOCK) {
    const half = Math.floor(count / 2 / PARTIALS) * PARTIALS;
    return plus(
      pairwiseSum(values, start, half, isSingle),
      pairwiseSum(values, start + half, count - half, isSingle),
      isSingle,
    );
  }
  let total = -0;
  let index = 0;
  if (count >= PARTIALS) {
    index = count - (count % PARTIALS);
    for (let lane = 0; lane < PARTIALS; lane++) {
      let sum = values[start + lane];
      for (let at = lane + PARTIALS; at < index; at += PARTIALS)
        sum = plus(sum, values[start + at], isSingle);
      partials[lane] = sum;
    }
    for (let gap = 1; gap < PARTIALS; gap *= 2) {
      for (let at = 0; at < PARTIALS; at += 2 * gap)
        partials[at] = plus(partials[at], partials[at + gap], isSingle);
    }
    total = partials[0];
  }
  for (; index < count; index++) total = plus(total, values[start + index], isSingle);
  return total;
}

function plus(x: number, y: number, isSingle: boolean): number {
  return isSingle ? Math.fround(x + y) : x + y;
}

/** How many of a lane's elements are summed pairwise: those of the reduced axes that are innermost in memory. */
function pairwiseLength(array: NDArray, axes: readonly number[]): number {
  let length = 1;
  for (const axis of memoryOrder(array.shape, [array]).reverse()) {
    if (array.shape[axis] > 1 && !axes.includes(axis)) break;
    length *= array.shape[axis];
  }
  return length;
}

/** Sums and products of small integers are taken in 64 bits. */
function foldType(ufunc: Ufunc, dtype: DataType, requested: DataType | null | undefined): DataType {
  const widens = (ufunc === add || ufunc === multiply) && (dtype === bool || dtype.isInteger);
  return ufunc.loopType(requested ?? (widens ? (dtype.kind === "u" ? uint64 : int64) : dtype));
}

/** One step of a fold, which flags what goes wrong. */
function stepOf(ufunc: Ufunc, dtype: DataType): (total: Element, next: Element) => Element {
  const kernel = ufunc.kernel(dtype);
  return (total, next) => {
    const exact = kernel(total, next, dtype);
    const result = dtype === float64 ? exact : dtype.convert(exact);
    if (dtype.kind === "f" && !Number.isFinite(result))
      ufunc.diagnose(result as number, total as number, next as number);
    return result;
  };
}

const HOST_REDUCTIONS = new Map([
  [add, reductions.sum],
  [maximum, reductions.max],
  [minimum, reductions.min],
  [logicalOr, reductions.max],
  [logicalAnd, reductions.min],
]);

/** The same bytes. Hosts order integers, but not bools. */
function viewedAs(dtype: DataType, { storage, shape, strides, offset }: NDArray): NDArray {
  return new NDArray(dtype, dtype.storage(storage.bytes().buffer as ArrayBuffer), shape, strides, offset);
}

/** The reduction by a host, if that gives NumPy's result and there is no fault to report. */
function* reduceOnHost(
  ufunc: Ufunc,
  array: NDArray,
  axes: readonly number[],
  dtype: DataType,
): Task<NDArray | undefined> {
  const op = HOST_REDUCTIONS.get(ufunc);
  // A host sums a dense array of floats in NumPy's order, but a converted or strided one may differ.
  const isInOrder = ufunc !== add || dtype.kind !== "f" || (array.dtype === dtype && array.isContiguous);
  if (!op || !isInOrder || (dtype === bool && ufunc === add)) return undefined;
  const values = array.dtype === dtype ? array : yield* convert(array, dtype);
  if (dtype === bool) return viewedAs(bool, yield* onHost(op, { axes }, [viewedAs(uint8, values)]));
  const result = yield* onHost(op, { axes }, [values]);
  return isAllFinite(result) ? result : undefined;
}

export function* reduce(
  ufunc: Ufunc,
  array: NDArray,
  axes: readonly number[],
  requested?: DataType | null,
  initial?: Value,
): Task<NDArray> {
  const dtype = foldType(ufunc, array.dtype, requested);
  if (dtype.kind === "U") throw ufunc.mismatch();
  if (initial === undefined && isWorthHosting(array.shape, dtype)) {
    const hosted = yield* reduceOnHost(ufunc, array, axes, dtype);
    if (hosted) return hosted;
  }
  const values = cast(array, dtype);
  const given = initial === undefined ? undefined : toElement(initial, dtype);
  const start = given ?? ufunc.definition.identity;
  if (start === undefined && axes.some((axis) => array.shape[axis] === 0)) {
    throw valueError(`zero-size array to reduction operation ${ufunc.name} which has no identity`);
  }
  const step = stepOf(ufunc, dtype);
  const run = ufunc === add && dtype.kind === "f" ? pairwiseLength(array, axes) : 1;
  const stretch = values === array ? run : Math.min(run, CAST_BUFFER);
  let faults = 0;

  function foldPart(lane: Elements, from: number, to: number, first: Element): Element {
    let total = first;
    for (let at = from; at < to; ) {
      const count = Math.min(stretch, run - (at % run));
      total = step(total, run > 1 ? checkedSum(lane as Elements<number>, at, count, dtype) : lane[at]);
      at += count;
    }
    faults |= takeFaults();
    return total;
  }

  const result = yield* reduceLanes(values, axes, dtype, (lane) => {
    const skipsStart = start === undefined || (dtype.kind === "O" && given === undefined && lane.length > 0);
    const [from, first] = skipsStart ? [1, lane[0]] : [0, dtype.convert(start)];
    return run === 1 && lane.length > BATCH
      ? inBatches(foldPart, lane, from, first)
      : foldPart(lane, from, lane.length, first);
  });
  reportFaults(faults, "reduce");
  return result;
}

type PartFolder = (lane: Elements, from: number, to: number, first: Element) => Element;

function* inBatches(foldPart: PartFolder, lane: Elements, from: number, first: Element): Task<Element> {
  let total = first;
  for (let at = from; at < lane.length; at += BATCH) {
    total = foldPart(lane, at, Math.min(at + BATCH, lane.length), total);
    yield;
  }
  return total;
}

function checkedSum(lane: Elements<number>, start: number, count: number, dtype: DataType): number {
  const total = pairwiseSum(lane, start, count, dtype !== float64);
  if (!Number.isFinite(total)) {
    const terms = Array.from(lane.slice(start, start + count));
    add.diagnose(total, terms.find(Number.isNaN) ?? terms.find((term) => !Number.isFinite(term)) ?? 0, 0);
  }
  return total;
}

/** The running sums, if doubles hold them all: exactly for integers, and without a fault for floats. */
function* runningSums(lane: Float64Array, dtype: DataType): Task<Float64Array | undefined> {
  const limit = dtype.isInteger ? Number.MAX_SAFE_INTEGER : Number.MAX_VALUE;
  const sums = new Float64Array(lane.length);
  for (let start = 0; start < lane.length; start += BATCH) {
    if (!extendSums(sums, lane, start, limit)) return undefined;
    if (isPauseDue(Math.min(BATCH, lane.length))) yield;
  }
  return sums;
}

function extendSums(sums: Float64Array, lane: Float64Array, start: number, limit: number): boolean {
  let sum = start === 0 ? -0 : sums[start - 1];
  for (let at = start, end = Math.min(start + BATCH, lane.length); at < end; at++) {
    sum += lane[at];
    if (!(Math.abs(sum) <= limit)) return false;
    sums[at] = sum;
  }
  return true;
}

export function* accumulate(
  ufunc: Ufunc,
  array: NDArray,
  axis: number,
  requested?: DataType | null,
): Task<NDArray> {
  const dtype = foldType(ufunc, array.dtype, requested);
  const step = stepOf(ufunc, dtype);
  let faults = 0;
  const stepwise = (lane: Elements): Outcome<Elements> => {
    const totals = dtype.kind === "f" ? lane.slice() : Array.from(lane);
    const extend: PartFolder = (_lane, from, to) => {
      for (let at = from; at < to; at++) totals[at] = step(totals[at - 1], totals[at]);
      faults |= takeFaults();
      return null;
    };
    return andThen(
      lane.length > BATCH ? inBatches(extend, lane, 1, null) : extend(lane, 1, lane.length, null),
      () => totals,
    );
  };
  function* summed(lane: Float64Array): Task<Elements> {
    const outcome = (yield* runningSums(lane, dtype)) ?? stepwise(lane);
    return isTask(outcome) ? yield* outcome : outcome;
  }
  const result = yield* mapLanes(cast(array, dtype), axis, dtype, (lane) =>
    ufunc === add && lane.length > SHORT_RUN && lane instanceof Float64Array ? summed(lane) : stepwise(lane),
  );
  reportFaults(faults, "accumulate");
  return result;
}

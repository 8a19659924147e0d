/** Visiting the elements of strided arrays. */
import { axesOf, checkSize, type NDArray, type Shape } from "./ndarray.ts";

/** Elements that a task handles between pauses. */
export const BATCH = 2 ** 15;

let workSincePause = 0;

/** Counts work in elements, and says when a task should yield. */
export function isPauseDue(work: number): boolean {
  workSincePause += work + 1;
  if (workSincePause < BATCH) return false;
  workSincePause = 0;
  return true;
}

/** An array's stride along an axis of the `rank` axes that it is broadcast to. */
function strideAlong(array: NDArray, axis: number, rank: number): number {
  const own = axis - rank + array.shape.length;
  return own < 0 || array.shape[own] === 1 ? 0 : array.strides[own];
}

/**
 * The axes from outermost to innermost in memory, as far as the arrays agree: NumPy's order "K". It decides the
 * layout of results, and through that the order of later sums.
 */
export function memoryOrder(shape: Shape, arrays: readonly NDArray[]): number[] {
  const order = axesOf(shape);
  if (shape.length < 2 || arrays.every((array) => array.isContiguous)) return order;
  for (let place = shape.length - 2; place >= 0; place--) {
    const axis = order[place];
    let target = place;
    for (let inner = place + 1; inner < shape.length; inner++) {
      let verdict: boolean | undefined;
      for (const array of arrays) {
        const own = Math.abs(strideAlong(array, axis, shape.length));
        const other = Math.abs(strideAlong(array, order[inner], shape.length));
        if (own !== 0 && other !== 0) verdict = (verdict ?? true) && own < other;
      }
      if (verdict === false) break;
      if (verdict) target = inner;
    }
    for (let moved = place; moved < target; moved++) order[moved] = order[moved + 1];
    order[target] = axis;
  }
  return order;
}

/** Evenly spaced elements of several arrays: where they start in each storage, and how far apart they are. */
export interface Run {
  readonly offsets: readonly number[];
  readonly steps: readonly number[];
  readonly count: number;
}

/** Steps through arrays that broadcast to `shape`, one run at a time. */
export class Walk implements Run {
  readonly offsets: number[] = [];
  steps: number[];
  count = 0;
  /** Innermost first, with axes merged wherever every array allows it. */
  private readonly loops: { length: number; strides: number[]; index: number }[] = [];

  constructor(shape: Shape, arrays: readonly NDArray[], order?: readonly number[]) {
    const { loops } = this;
    for (const array of arrays) this.offsets.push(array.offset);
    for (let place = shape.length - 1; place >= 0; place--) {
      const axis = order ? order[place] : place;
      if (shape[axis] === 1) continue;
      const strides = arrays.map((array) => strideAlong(array, axis, shape.length));
      const inner = loops.at(-1);
      if (inner?.strides.every((stride, each) => stride * inner.length === strides[each])) {
        inner.length *= shape[axis];
      } else loops.push({ length: shape[axis], strides, index: 0 });
    }
    if (loops.length === 0) loops.push({ length: 1, strides: arrays.map(() => 0), index: 0 });
    if (shape.includes(0)) loops.splice(0, loops.length, { ...loops[0], length: 0 });
    this.steps = loops[0].strides;
  }

  /** Moves to the next run, if there is one. */
  next(): boolean {
    const { loops, offsets } = this;
    let advance = this.count;
    for (const loop of loops) {
      const wraps = loop.index + advance >= loop.length;
      const moved = wraps ? -loop.index : advance;
      loop.index += moved;
      for (let each = 0; each < offsets.length; each++) offsets[each] += moved * loop.strides[each];
      if (!wraps) {
        this.count = Math.min(BATCH, loops[0].length - loops[0].index);
        return true;
      }
      advance = 1;
    }
    return false;
  }
}

/** Where each element lies in the storage, in row-major order. */
export function offsetsOf(array: NDArray): Float64Array {
  checkSize(array.size);
  const offsets = new Float64Array(array.size);
  let position = 0;
  for (const walk = new Walk(array.shape, [array]); walk.next(); ) {
    for (let index = 0; index < walk.count; index++)
      offsets[position++] = walk.offsets[0] + index * walk.steps[0];
  }
  return offsets;
}

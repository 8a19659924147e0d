// Cutting a nest's points into boxes: slices, between which it can pause, and shares of those for threads.
import type { Access, Nest, Space } from "#ir/loops/nest.ts";
import type { TunedNest } from "./tuned/nest.ts";

/** A box of a nest's points. */
export interface Tile {
  readonly starts: readonly number[];
  readonly extents: readonly number[];
}

const CALL_COST = 50;

/** In the rough nanoseconds of a nest's cost. */
export function workOf(extents: readonly number[], { cost = 1 }: Space): number {
  return CALL_COST + extents.reduce((points, extent) => points * extent, cost);
}

export function wholeOf({ extents }: Space): Tile {
  return { starts: extents.map(() => 0), extents };
}

/** Nearly equal parts, or one for each position of the axis if those are fewer. */
function cut({ starts, extents }: Tile, axis: number, parts: number): Tile[] {
  const length = Math.min(parts, extents[axis]);
  const bound = (part: number): number => Math.floor((part * extents[axis]) / length);
  return Array.from({ length }, (_, part) => ({
    starts: starts.with(axis, starts[axis] + bound(part)),
    extents: extents.with(axis, bound(part + 1) - bound(part)),
  }));
}

/** Halves the outermost loop that can be halved, so the points keep their order. */
export function* slicesOf(tile: Tile, space: Space, mostWork: number): Generator<Tile> {
  const axis = tile.extents.findIndex((extent) => extent > 1);
  if (axis < 0 || workOf(tile.extents, space) <= mostWork) yield tile;
  else for (const half of cut(tile, axis, 2)) yield* slicesOf(half, space, mostWork);
}

/** Whether two points meet at an element only by differing in loops along which the access stands still. */
function isOneToOne({ strides }: Access, extents: readonly number[]): boolean {
  const loops = extents.map((extent, axis) => ({ extent, stride: Math.abs(strides[axis]) }));
  let reach = 0;
  for (const { extent, stride } of loops.sort((a, b) => a.stride - b.stride)) {
    if (stride > 0 && stride <= reach) return false;
    reach += (extent - 1) * stride;
  }
  return true;
}

/** The loops whose turns may run at the same time. No sum is ever split, so threads never change a result. */
export function independentAxes(nest: Nest | TunedNest): number[] {
  const axes = [...nest.extents.keys()];
  if (!("formula" in nest)) return nest.parallel ? axes : [];
  const output = nest.accesses[nest.accesses.length - 1];
  const feedsItself =
    nest.accumulates && nest.accesses.slice(0, -1).some(({ place }) => place === output.place);
  if (feedsItself || !isOneToOne(output, nest.extents)) return [];
  return axes.filter((axis) => output.strides[axis] !== 0);
}

/** Up to `count` tiles that can run at the same time, from the outermost loop that is long enough. */
export function sharesOf(tile: Tile, axes: readonly number[], count: number): Tile[] {
  const lengthOf = (axis: number): number => Math.min(tile.extents[axis], 4 * count);
  const axis = axes.reduce((best, other) => (lengthOf(other) > lengthOf(best) ? other : best));
  return cut(tile, axis, count);
}

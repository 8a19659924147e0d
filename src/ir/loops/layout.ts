import { elementCount } from "../shape.ts";

/** A position that is linear in some indices: `offset + i * strides[0] + j * strides[1] + ...`. */
export interface Affine {
  readonly offset: number;
  readonly strides: readonly number[];
}

/** Where the elements of a tensor lie in a flat buffer, counted in elements. */
export interface Layout extends Affine {
  readonly shape: readonly number[];
}

export function denseLayout(shape: readonly number[]): Layout {
  const strides = shape.slice();
  for (let axis = shape.length - 1, stride = 1; axis >= 0; stride *= shape[axis--]) strides[axis] = stride;
  return { offset: 0, shape, strides };
}

export function broadcastLayout(source: Layout, shape: readonly number[]): Layout {
  const added = shape.length - source.shape.length;
  const strides = shape.map((_, axis) =>
    axis < added || source.shape[axis - added] === 1 ? 0 : source.strides[axis - added],
  );
  return { offset: source.offset, shape, strides };
}

/** The same elements in row-major order in another shape, if strides can express that. */
export function reshapeLayout(source: Layout, shape: readonly number[]): Layout | undefined {
  if (elementCount(shape) === 0) return { ...denseLayout(shape), offset: source.offset };
  const runs = coalesce(source.shape, [source]);
  const strides = shape.slice();
  let run = runs.extents.length;
  let [left, stride] = [1, 1];
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    if (left === 1 && shape[axis] > 1) {
      run--;
      [left, stride] = [runs.extents[run], source.strides[runs.axes[run]]];
    }
    if (left % shape[axis] !== 0) return undefined;
    strides[axis] = stride;
    stride *= shape[axis];
    left /= shape[axis];
  }
  return { offset: source.offset, shape, strides };
}

/**
 * The fewest loops that visit the same positions in the same order. Each takes its strides from one of
 * the old `axes`.
 */
export function coalesce(
  lengths: readonly number[],
  maps: readonly Affine[],
): { extents: number[]; axes: number[] } {
  const extents: number[] = [];
  const axes: number[] = [];
  for (let axis = 0; axis < lengths.length; axis++) {
    let extent = lengths[axis];
    if (extent === 1) continue;
    const outer = axes.at(-1);
    if (outer !== undefined && maps.every(({ strides }) => strides[outer] === strides[axis] * extent)) {
      extent *= extents.pop() as number;
      axes.pop();
    }
    extents.push(extent);
    axes.push(axis);
  }
  return { extents, axes };
}

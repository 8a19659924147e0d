/** Other arrangements of an array's elements that share its memory. */
import { broadcastLayout } from "#ir/loops/layout.ts";
import { broadcastShapes } from "#ir/shape.ts";
import { defineException, exceptionTypes, pyError, valueError } from "#python/errors.ts";
import { axesOf, MAX_RANK, type NDArray, type Shape, shapeText, tooManyDimensions } from "./ndarray.ts";

export const axisErrorType = defineException(
  "numpy.exceptions.AxisError",
  exceptionTypes.ValueError,
  exceptionTypes.IndexError,
);

/** Counts a negative axis from the end. */
export function normaliseAxis(axis: number, rank: number): number {
  if (axis >= -rank && axis < rank) return axis < 0 ? axis + rank : axis;
  throw pyError(axisErrorType, `axis ${axis} is out of bounds for array of dimension ${rank}`);
}

export function transpose(array: NDArray, order: readonly number[] = axesOf(array.shape).reverse()): NDArray {
  return array.view(
    order.map((axis) => array.shape[axis]),
    order.map((axis) => array.strides[axis]),
  );
}

export function moveAxis(array: NDArray, from: number, to: number): NDArray {
  return transpose(array, axesOf(array.shape).toSpliced(from, 1).toSpliced(to, 0, from));
}

/** `count` positions along an axis, from `start`. */
export function sliceAxis(array: NDArray, axis: number, start: number, count: number, step = 1): NDArray {
  const stride = array.strides[axis];
  const offset = array.offset + (count > 0 ? start * stride : 0);
  return array.view(
    array.shape.with(axis, Math.max(0, count)),
    array.strides.with(axis, stride * step),
    offset,
  );
}

/** One position along an axis, without that axis. */
export function pickAxis(array: NDArray, axis: number, index: number): NDArray {
  const offset = array.offset + index * array.strides[axis];
  return array.view(array.shape.toSpliced(axis, 1), array.strides.toSpliced(axis, 1), offset);
}

export function flipAxis(array: NDArray, axis: number): NDArray {
  return sliceAxis(array, axis, array.shape[axis] - 1, array.shape[axis], -1);
}

export function insertAxis(array: NDArray, axis: number): NDArray {
  if (array.ndim === MAX_RANK) throw tooManyDimensions(MAX_RANK + 1);
  return array.view(array.shape.toSpliced(axis, 0, 1), array.strides.toSpliced(axis, 0, 0));
}

/** The array with leading axes of length 1, up to `rank`. */
export function withRank(array: NDArray, rank: number): NDArray {
  return array.ndim >= rank ? array : withRank(insertAxis(array, 0), rank);
}

/** The diagonal of two axes, as a last axis. */
export function diagonal(array: NDArray, shift = 0, rows = 0, columns = 1): NDArray {
  const { shape, strides } = array;
  const [top, left] = [Math.max(0, -shift), Math.max(0, shift)];
  const length = Math.max(0, Math.min(shape[rows] - top, shape[columns] - left));
  const others = axesOf(shape).filter((axis) => axis !== rows && axis !== columns);
  return array.view(
    [...others.map((axis) => shape[axis]), length],
    [...others.map((axis) => strides[axis]), strides[rows] + strides[columns]],
    array.offset + (length > 0 ? top * strides[rows] + left * strides[columns] : 0),
  );
}

export function sameLengths(first: Shape, second: Shape): boolean {
  if (first.length !== second.length) return false;
  for (let axis = 0; axis < first.length; axis++) if (first[axis] !== second[axis]) return false;
  return true;
}

export function stretchesTo(shape: Shape, target: Shape): boolean {
  const extra = target.length - shape.length;
  return extra >= 0 && shape.every((length, axis) => length === 1 || length === target[axis + extra]);
}

export function commonShape(shapes: readonly Shape[]): Shape {
  let common: Shape = [];
  for (const shape of shapes) {
    if (shape.length === 0 || sameLengths(shape, common)) continue;
    const joined = common.length === 0 ? shape : (broadcastShapes(common, shape) as Shape | undefined);
    if (!joined) {
      throw valueError(
        `operands could not be broadcast together with shapes ${shapes.map(shapeText).join(" ")} `,
      );
    }
    common = joined;
  }
  return common;
}

export function broadcastTo(array: NDArray, shape: Shape): NDArray {
  if (!stretchesTo(array.shape, shape) || shape.some((length) => length < 0)) {
    throw valueError(`cannot broadcast shape ${shapeText(array.shape)} to shape ${shapeText(shape)}`);
  }
  return array.view(shape, broadcastLayout(array, shape).strides);
}

export function broadcastAll(arrays: readonly NDArray[]): NDArray[] {
  const shape = commonShape(arrays.map((array) => array.shape));
  return arrays.map((array) => broadcastTo(array, shape));
}

/** From the array's lowest byte in its storage to just past its highest. */
export function byteSpan({ shape, strides, offset, dtype }: NDArray): [number, number] {
  const reach = (side: (...values: number[]) => number): number =>
    strides.reduce((sum, stride, axis) => sum + side(0, stride * (shape[axis] - 1)), offset);
  return [reach(Math.min) * dtype.itemsize, (reach(Math.max) + 1) * dtype.itemsize];
}

export function mayOverlap(first: NDArray, second: NDArray): boolean {
  if (first.storage.root !== second.storage.root || first.size === 0 || second.size === 0) return false;
  const [[low, high], [otherLow, otherHigh]] = [first, second].map(byteSpan);
  return low < otherHigh && otherLow < high;
}

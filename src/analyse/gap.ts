import { float64 } from "#ir/dtype.ts";
import { elementCount, sameShape } from "#ir/shape.ts";
import { elementAt, floatsOf, type Tensor } from "#ir/tensor.ts";

function sameBytes(left: Uint8Array, right: Uint8Array): boolean {
  for (let index = 0; index < left.length; index++) if (left[index] !== right[index]) return false;
  return true;
}

function numbersOf(tensor: Tensor): ArrayLike<number> {
  if (tensor.dtype === float64) return floatsOf(tensor);
  return Array.from({ length: elementCount(tensor.shape) }, (_, index) => Number(elementAt(tensor, index)));
}

/** The largest difference between two tensors of one dtype. NaN equals NaN, and is infinitely far from the rest. */
export function largestGap(left: Tensor, right: Tensor): number {
  if (!sameShape(left.shape, right.shape)) return Infinity;
  if (sameBytes(left.bytes, right.bytes)) return 0;
  const [xs, ys] = [numbersOf(left), numbersOf(right)];
  let gap = 0;
  for (let index = 0; index < xs.length; index++) {
    const [x, y] = [xs[index], ys[index]];
    if (x !== y && !Object.is(x, y)) gap = Math.max(gap, Math.abs(x - y) || Infinity);
  }
  return gap;
}

export function largestMagnitude(tensor: Tensor): number {
  const values = numbersOf(tensor);
  let largest = 0;
  for (let index = 0; index < values.length; index++)
    largest = Math.max(largest, Math.abs(values[index]) || 0);
  return largest;
}

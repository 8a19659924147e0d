import { float64 } from "#ir/dtype.ts";
import { elementCount, sameShape } from "#ir/shape.ts";
import { elementAt, floatsOf, type Tensor } from "#ir/tensor.ts";

/** Four bytes at a time, as far as that goes. */
export function sameBytes(left: Uint8Array, right: Uint8Array): boolean {
  const [xs, ys] = [left, right].map(
    ({ buffer, byteOffset, length }) => new Int32Array(buffer, byteOffset, length >>> 2),
  );
  for (let index = 0; index < xs.length; index++) if (xs[index] !== ys[index]) return false;
  return (
    left.length === right.length &&
    left.subarray(4 * xs.length).every((byte, at) => byte === right[4 * xs.length + at])
  );
}

function numbersOf(tensor: Tensor): ArrayLike<number> {
  if (tensor.dtype === float64) return floatsOf(tensor);
  return Array.from({ length: elementCount(tensor.shape) }, (_, index) => Number(elementAt(tensor, index)));
}

/** The largest difference between two tensors of one dtype. NaN equals NaN, and is infinitely far from the rest. */
export function largestGap(left: Tensor, right: Tensor): number {
  if (!sameShape(left.shape, right.shape)) return Infinity;
  if (left.dtype !== float64 && sameBytes(left.bytes, right.bytes)) return 0;
  const [xs, ys] = [numbersOf(left), numbersOf(right)];
  let gap = 0;
  for (let index = 0; index < xs.length; index++) {
    const [x, y] = [xs[index], ys[index]];
    const distance = Math.abs(x - y);
    if (!(distance <= gap) && !Object.is(x, y)) gap = distance || Infinity;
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

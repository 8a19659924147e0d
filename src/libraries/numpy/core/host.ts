/** Running large arrays through the ops of src/ir, as the hosts do. */
import * as ir from "#ir/dtype.ts";
import type { Attributes, Op } from "#ir/op.ts";
import { cast } from "#ir/ops/conversions.ts";
import type { Task } from "#ir/task.ts";
import type { Tensor } from "#ir/tensor.ts";
import { currentRuntime } from "../loaders.ts";
import { bytesOf, converter, copy } from "./casts.ts";
import { bool, type DataType, float32, float64, NUMERIC_DTYPES } from "./dtypes.ts";
import { NDArray, type Shape, sizeOf, stridesOf } from "./ndarray.ts";
import { transpose, withRank } from "./views.ts";
import { memoryOrder } from "./walk.ts";

export const TENSOR_DTYPES: ReadonlyMap<DataType, ir.DType> = new Map([
  [bool, ir.bool],
  [float32, ir.float32],
  [float64, ir.float64],
  ...NUMERIC_DTYPES.filter((dtype) => dtype.isInteger).map(
    (dtype) => [dtype, (dtype.kind === "i" ? ir.int : ir.uint)(8 * dtype.itemsize)] as const,
  ),
]);

export const ARRAY_DTYPES: ReadonlyMap<ir.DType, DataType> = new Map(
  [...TENSOR_DTYPES].map(([ours, theirs]) => [theirs, ours]),
);

/** Below this many elements, setting up a kernel costs more than looping in JavaScript. */
export const HOSTED_FROM = 512;
/** Above this many, the copies that a kernel works on might not fit in WebAssembly's memory. */
const HOSTED_UP_TO = 2 ** 25;

export function isWorthHosting(shape: Shape, dtype: DataType): boolean {
  const size = sizeOf(shape);
  return size >= HOSTED_FROM && size <= HOSTED_UP_TO && TENSOR_DTYPES.has(dtype);
}

export function* onHost<A extends Attributes>(
  op: Op<A>,
  attributes: A,
  operands: readonly NDArray[],
): Task<NDArray> {
  const tensors = operands.map(
    (array): Tensor => ({
      dtype: TENSOR_DTYPES.get(array.dtype) as ir.DType,
      shape: array.shape,
      bytes: bytesOf(array),
    }),
  );
  const result = yield* currentRuntime().evaluate(op, attributes, tensors);
  const dtype = ARRAY_DTYPES.get(result.dtype) as DataType;
  // The result's bytes are a buffer of their own, so the array can take them over.
  return new NDArray(dtype, dtype.storage(result.bytes.buffer as ArrayBuffer), result.shape);
}

/** Runs an elementwise op with the axes in `order`, so that the result is laid out like the operands. */
export function* elementwiseOnHost(
  op: Op,
  operands: readonly NDArray[],
  shape: Shape,
  order: readonly number[],
  attributes: Attributes = {},
): Task<NDArray> {
  const inOrder = operands.map((operand) => transpose(withRank(operand, shape.length), order));
  const { dtype, storage } = yield* onHost(op, attributes, inOrder);
  return new NDArray(dtype, storage, shape, stridesOf(shape, order));
}

/** For a result that has just come from a host. */
export function isAllFinite({ storage, size, dtype }: NDArray): boolean {
  if (dtype.kind !== "f") return true;
  // In words, as integer tests do not wait for one another. An exponent of all ones carries into the sign.
  const words = new Int32Array(storage.bytes().buffer);
  const step = dtype.itemsize / 4;
  const [exponent, unit] = step === 2 ? [0x7ff00000, 1 << 20] : [0x7f800000, 1 << 23];
  let carries = 0;
  for (let at = step - 1; at < step * size; at += step) carries |= (words[at] & exponent) + unit;
  return carries >= 0;
}

/** `copy` with a change of dtype. Casts that can fault stay in JavaScript, which reports them. */
export function* convert(array: NDArray, dtype: DataType): Task<NDArray> {
  const target = TENSOR_DTYPES.get(dtype);
  if (
    !target ||
    dtype === array.dtype ||
    !isWorthHosting(array.shape, array.dtype) ||
    converter(array.dtype, dtype)
  ) {
    return copy(array, dtype);
  }
  return yield* elementwiseOnHost(cast, [array], array.shape, memoryOrder(array.shape, [array]), {
    dtype: target,
  });
}

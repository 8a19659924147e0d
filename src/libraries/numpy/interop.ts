/** What other libraries need of NumPy: arrays to and from tensors. */
import type { DType } from "#ir/dtype.ts";
import type { Tensor } from "#ir/tensor.ts";
import { typeError } from "#python/errors.ts";
import type { Value } from "#python/values.ts";
import "./classes/array.ts";
import "./classes/dtype.ts";
import "./classes/scalars.ts";
import { bytesOf, fromBytes } from "./core/casts.ts";
import { asArray } from "./core/coerce.ts";
import { type DataType, dtypeOf } from "./core/dtypes.ts";
import { ARRAY_DTYPES, TENSOR_DTYPES } from "./core/host.ts";
import { NDArray } from "./core/ndarray.ts";
import { markFrom } from "./core/provenance.ts";
import { isScalar } from "./core/scalars.ts";

export { dataFileOf } from "./core/provenance.ts";
export { NDArray };

/** Whether it is an array or a NumPy number. */
export function isNumPyValue(value: Value): boolean {
  return value instanceof NDArray || isScalar(value);
}

/** The dtype that a value spells (`np.float64`, `np.dtype("int32")`, `"bool"`, `float`), if tensors have it. */
export function toDType(value: Value): DType | undefined {
  const dtype = dtypeOf(value);
  return dtype && TENSOR_DTYPES.get(dtype.native);
}

/** The `np.dtype`, whose `scalarType` is a class such as `np.float64`. */
export function fromDType(dtype: DType): DataType {
  const found = ARRAY_DTYPES.get(dtype);
  if (!found) throw typeError(`NumPy has no dtype for ${dtype.name}`);
  return found;
}

/** A snapshot of an array, a number or nested lists, converted to `dtype` as `np.asarray` would. */
export function toTensor(value: Value, dtype?: DType): Tensor {
  const array = asArray(value, dtype && fromDType(dtype));
  const tensorType = TENSOR_DTYPES.get(array.dtype.native);
  if (!tensorType) {
    const found = array.dtype.kind === "U" ? "text" : `values of dtype ${array.dtype.name}`;
    throw typeError(`a tensor holds bools, integers, float32 or float64, not ${found}`);
  }
  return {
    dtype: tensorType,
    shape: array.shape,
    bytes: bytesOf(asArray(array, array.dtype.native)).slice(),
  };
}

/** A new array with a copy of the tensor's elements. */
export function fromTensor({ dtype, shape, bytes }: Tensor, dataFile?: string): NDArray {
  return markFrom(dataFile, fromBytes(fromDType(dtype), shape, bytes));
}

import { unsupported, valueError } from "#python/errors.ts";
import { checkItems } from "#python/limits.ts";
import { PyBytes, PyTuple, type Value } from "#python/values.ts";
import { bytesOf, checkCast, copy, denseCopy, fromBytes, ravel } from "../core/casts.ts";
import { asOrder, asSpreadIntegers } from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import type { DataType } from "../core/dtypes.ts";
import { convert } from "../core/host.ts";
import { subarray } from "../core/indexing.ts";
import { NDArray, sizeOf } from "../core/ndarray.ts";
import { toList, toPython } from "../core/scalars.ts";
import { transpose } from "../core/views.ts";
import { joiningRoutines } from "../routines/joining.ts";
import { clip, numericRoutines } from "../routines/numerics.ts";
import { productRoutines } from "../routines/products.ts";
import { reductionRoutines } from "../routines/reductions.ts";
import { selectionRoutines } from "../routines/selection.ts";
import { permute, reshapeInOrder, shapeRoutines } from "../routines/shapes.ts";
import { sortingRoutines } from "../routines/sorting.ts";

const FROM_ROUTINES =
  `all any argmax argmin argpartition argsort choose cumprod cumsum diagonal dot max mean min nonzero
  prod put ravel repeat round searchsorted squeeze std sum swapaxes take trace var`.split(/\s+/);

const borrowed = Object.entries({
  ...joiningRoutines,
  ...numericRoutines,
  ...productRoutines,
  ...reductionRoutines,
  ...selectionRoutines,
  ...shapeRoutines,
  ...sortingRoutines,
})
  .filter(([signature]) => FROM_ROUTINES.includes(signature.split("(")[0]))
  .map(([signature, body]) => [signature.replace(/\(a: array(, )?/, "("), body]);

export function item(array: NDArray, indices: readonly Value[] = []): Value {
  if (indices.length === 0 && array.size !== 1)
    throw valueError("can only convert an array of size 1 to a Python scalar");
  const [only] = indices;
  const key = indices.length === 1 ? only : new PyTuple(indices);
  const picked = subarray(indices.length === 1 && !(only instanceof PyTuple) ? ravel(array) : array, key);
  if (picked.size !== 1) throw valueError("incorrect number of indices for array");
  return toPython(array.dtype, picked.first, array.storage.root.dataFile);
}

/** The same memory read as another dtype. */
function reinterpret(array: NDArray, dtype: DataType): NDArray {
  if (!array.dtype.isNumeric || !dtype.isNumeric)
    throw unsupported(`A view of dtype ${array.dtype.name} as ${dtype.name}`);
  const ratio = array.dtype.itemsize / dtype.itemsize;
  const last = array.ndim - 1;
  if (ratio !== 1 && last < 0)
    throw valueError("Changing the dtype of a 0d array is only supported if the itemsize is unchanged");
  if (ratio !== 1 && array.shape[last] > 1 && array.strides[last] !== 1) {
    throw valueError("To change to a dtype of a different size, the last axis must be contiguous");
  }
  const shape = array.shape.map((length, axis) => (axis === last ? length * ratio : length));
  const strides = array.strides.map((stride, axis) => (axis === last && ratio !== 1 ? 1 : stride * ratio));
  if (!shape.every(Number.isInteger)) {
    throw valueError(
      "When changing to a larger dtype, its size must be a divisor of the total size in bytes of the last axis of the array.",
    );
  }
  const { buffer } = array.storage.bytes();
  if (![...strides, array.offset * ratio, buffer.byteLength / dtype.itemsize].every(Number.isInteger)) {
    throw unsupported("A view whose elements are not aligned in memory");
  }
  const storage = dtype.storage(buffer as ArrayBuffer);
  storage.root = array.storage.root;
  const view = new NDArray(dtype, storage, shape, strides, array.offset * ratio, array.base ?? array);
  view.writeable = array.writeable;
  return view;
}

export const sharedMethods: Routines = {
  ...Object.fromEntries(borrowed),
  *"astype(dtype: dtype, order: str='K', casting: str='unsafe', subok=True, copy: bool=True)"(
    array: NDArray,
    dtype: DataType,
    order: string,
    casting: string,
    _,
    copies: boolean,
  ) {
    checkCast(array.dtype, dtype, casting);
    if (order !== "K") return copy(array, dtype, asOrder(order, array));
    return !copies && dtype === array.dtype ? array : yield* convert(array, dtype);
  },
  "byteswap()"(array: NDArray) {
    const { dtype, shape } = array;
    const bytes = bytesOf(array);
    return fromBytes(
      dtype,
      shape,
      bytes.map((_, at) => bytes[at ^ (dtype.itemsize - 1)]),
    );
  },
  "clip(min=None, max=None, out=None)": clip,
  "copy(order: str='C')": (array: NDArray, order: string) => copy(array, array.dtype, asOrder(order, array)),
  "__copy__()": (array: NDArray) => copy(array),
  "conj()": (array: NDArray) => array,
  "conjugate()": (array: NDArray) => array,
  "flatten(order: str=None)"(array: NDArray, order: string) {
    const { dtype, storage, size } = denseCopy(transpose(array, asOrder(order, array)));
    return new NDArray(dtype, storage, [size]);
  },
  "item(*args)": (array: NDArray, { items }: PyTuple) => item(array, items),
  "reshape(*shape, order: str='C')": (array: NDArray, shape: PyTuple, order: string) =>
    reshapeInOrder(array, asSpreadIntegers(shape), order),
  "tobytes(order: str='C')": (array: NDArray, order: string) =>
    new PyBytes(bytesOf(transpose(array, asOrder(order, array))).slice()),
  "tolist()"(array: NDArray) {
    checkItems(sizeOf(array.shape.map((length) => length || 1)));
    return toList(array);
  },
  "transpose(*axes)": (array: NDArray, axes: PyTuple) =>
    permute(array, axes.items.length > 1 ? axes : (axes.items[0] ?? null)),
  "view(dtype: dtype=None)": (array: NDArray, dtype: DataType | null) =>
    dtype && dtype !== array.dtype ? reinterpret(array, dtype) : array.view(array.shape, array.strides),
};

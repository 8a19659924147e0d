import { LimitError } from "#ir/diagnostic.ts";
import { valueError } from "#python/errors.ts";
import { checkItems } from "#python/limits.ts";
import { LONG_SEQUENCE, noteAllocation } from "#python/run.ts";
import { PyObject } from "#python/values.ts";
import { type DataType, numpyType, stringType } from "./dtypes.ts";
import type { Element, Storage } from "./storage.ts";

export type Shape = readonly number[];

export const arrayType = numpyType("ndarray");

const MAX_ARRAY_BYTES = 2 ** 31;
export const MAX_RANK = 64;

/** A strided view of a storage. Strides and the offset count elements, not bytes. */
export class NDArray extends PyObject {
  type = arrayType;
  readonly size: number;
  writeable: boolean;

  constructor(
    readonly dtype: DataType,
    readonly storage: Storage,
    public shape: Shape,
    public strides: readonly number[] = stridesOf(shape),
    readonly offset = 0,
    /** The array that owns the storage, unless this one does. */
    readonly base: NDArray | null = null,
  ) {
    super();
    this.size = sizeOf(shape);
    this.writeable = base?.writeable ?? true;
    if (!base && this.size > LONG_SEQUENCE)
      noteAllocation(
        dtype.isNumeric ? "buffers" : "objects",
        this.size * (dtype.isNumeric ? dtype.itemsize : 8),
      );
  }

  get ndim(): number {
    return this.shape.length;
  }

  /** The element whose indices are all zero. */
  get first(): Element {
    return this.storage.get(this.offset);
  }

  override contents(): unknown {
    return this.storage.contents();
  }

  view(shape: Shape, strides: readonly number[], offset = this.offset): NDArray {
    const view = new NDArray(this.dtype, this.storage, shape, strides, offset, this.base ?? this);
    view.writeable = this.writeable;
    return view;
  }

  /** Whether the elements lie side by side in row-major order. */
  get isContiguous(): boolean {
    let expected = 1;
    for (let axis = this.shape.length - 1; axis >= 0; axis--) {
      if (this.shape[axis] !== 1 && this.strides[axis] !== expected) return this.size === 0;
      expected *= this.shape[axis];
    }
    return true;
  }
}

export function sizeOf(shape: Shape): number {
  let size = 1;
  for (const length of shape) size *= length;
  return size;
}

export function axesOf({ length }: { readonly length: number }): number[] {
  const axes: number[] = [];
  while (axes.length < length) axes.push(axes.length);
  return axes;
}

/** The strides of a dense array. `order` lists its axes from the outermost in memory to the innermost. */
export function stridesOf(shape: Shape, order?: readonly number[]): number[] {
  const strides = shape.slice();
  let stride = 1;
  for (let place = shape.length - 1; place >= 0; place--) {
    const axis = order ? order[place] : place;
    strides[axis] = stride;
    stride *= shape[axis] || 1;
  }
  return strides;
}

/** Refuses an array, or working space, that is too large. */
export function checkSize(count: number, itemsize = 8): void {
  if (count * itemsize <= MAX_ARRAY_BYTES) return;
  const gibibytes = ((count * itemsize) / 2 ** 30).toLocaleString("en", { maximumFractionDigits: 1 });
  throw new LimitError(`This array would take ${gibibytes} GiB, which is past the limit of 2 GiB.`);
}

/** A new array of zeros. */
export function allocate(dtype: DataType, shape: Shape, order?: readonly number[]): NDArray {
  if (dtype.itemsize === 0) return allocate(stringType(1), shape, order);
  if (shape.length > MAX_RANK) throw tooManyDimensions(shape.length);
  for (const length of shape) if (!(length >= 0)) throw valueError("negative dimensions are not allowed");
  const size = sizeOf(shape);
  if (dtype.isNumeric) checkSize(size, dtype.itemsize);
  else checkItems(size);
  try {
    return new NDArray(dtype, dtype.storage(size), shape, stridesOf(shape, order));
  } catch (error) {
    throw error instanceof RangeError ? new LimitError("There is no memory left for this array.") : error;
  }
}

export function tooManyDimensions(found: number): unknown {
  return valueError(`maximum supported dimension for an ndarray is currently ${MAX_RANK}, found ${found}`);
}

/** A new array of the given elements, in row-major order. */
export function fromElements(
  dtype: DataType,
  elements: ArrayLike<Element>,
  shape: Shape = [elements.length],
): NDArray {
  const array = allocate(dtype, shape);
  const { storage, size } = array;
  for (let index = 0; index < size; index++) storage.set(index, elements[index]);
  return array;
}

/** A new array whose elements are computed from their row-major positions. */
export function tabulate(dtype: DataType, shape: Shape, element: (position: number) => Element): NDArray {
  const array = allocate(dtype, shape);
  const { storage, size } = array;
  for (let index = 0; index < size; index++) storage.set(index, element(index));
  return array;
}

/** A shape as NumPy's error messages give it, without spaces. */
export function shapeText(shape: Shape): string {
  return `(${shape.join(",")}${shape.length === 1 ? "," : ""})`;
}

/** NumPy's scalars, and the passage between elements and Python values. */
import {
  Boxed,
  floatFrom,
  type Int,
  PyFloat,
  PyList,
  PyObject,
  type PyType,
  type Value,
} from "#python/values.ts";
import { bool, type DataType, float64, stringScalarType } from "./dtypes.ts";
import type { NDArray } from "./ndarray.ts";
import type { Element } from "./storage.ts";

/** `np.float64`, which is also a Python `float`. */
export class Float64 extends PyFloat {
  override type = float64.scalarType;
  readonly dtype = float64;
  override dataFile: string | undefined = undefined;
}

/** A number of any other dtype. */
export class OtherScalar extends PyObject {
  type: PyType;
  override dataFile: string | undefined = undefined;

  constructor(
    readonly dtype: DataType,
    readonly value: Int,
  ) {
    super();
    this.type = dtype.scalarType;
  }
}

export type Scalar = Float64 | OtherScalar;

export const BOOLS = [new OtherScalar(bool, 0), new OtherScalar(bool, 1)] as const;

export function isScalar(value: unknown): value is Scalar {
  return value instanceof Float64 || value instanceof OtherScalar;
}

/** What indexing gives for an element. */
export function box({ native: dtype }: DataType, element: Element): Value {
  if (dtype === float64) return new Float64(element as number);
  if (dtype === bool) return BOOLS[element ? 1 : 0];
  if (dtype.isNumeric) return new OtherScalar(dtype, element as Int);
  return dtype.kind === "U" ? new Boxed(stringScalarType, element as string) : element;
}

/** Most routines give a scalar in place of an array with no axes. */
export function unwrap(array: NDArray): Value {
  return array.shape.length === 0 ? box(array.dtype, array.first) : array;
}

/** What `item()` gives for an element. */
export function toPython(dtype: DataType, element: Element, dataFile?: string): Value {
  if (dtype.kind === "f") return floatFrom(dataFile, element as number);
  return dtype === bool ? element !== 0 : element;
}

export function toList(array: NDArray, axis = 0, offset = array.offset): Value {
  if (axis === array.ndim)
    return toPython(array.dtype, array.storage.get(offset), array.storage.root.dataFile);
  const items: Value[] = [];
  for (let index = 0; index < array.shape[axis]; index++) {
    items.push(toList(array, axis + 1, offset + index * array.strides[axis]));
  }
  return new PyList(items);
}

/** From Python arguments to arrays, shapes and axes. */

import { formatShape } from "#ir/shape.ts";
import { invokeSpecial } from "#python/calls.ts";
import { asIndex, intOf, itemsOf, stringOf } from "#python/convert.ts";
import { PyDict } from "#python/dict.ts";
import { typeError, unsupported, valueError } from "#python/errors.ts";
import { toArray } from "#python/iteration.ts";
import { checkItems } from "#python/limits.ts";
import { immediately } from "#python/run.ts";
import { stringLength } from "#python/strings.ts";
import { floatType, PyBytes, PyComplex, PyFloat, PyObject, PyTuple, type Value } from "#python/values.ts";
import { assign, cast, elementsOf, ravel, toElement } from "./casts.ts";
import { bool, type DataType, float64, int64, object, promote, stringType, uint64 } from "./dtypes.ts";
import { allocate, axesOf, MAX_RANK, NDArray, type Shape, sizeOf, stridesOf } from "./ndarray.ts";
import { box, isScalar } from "./scalars.ts";
import { normaliseAxis, pickAxis, transpose } from "./views.ts";
import { memoryOrder } from "./walk.ts";

/** The dtype that `np.array` gives a value that is not a sequence. */
function leafType(value: Value): DataType {
  if (typeof value === "number") return int64;
  if (isScalar(value) || value instanceof NDArray) return value.dtype;
  if (value instanceof PyFloat) return float64;
  if (typeof value === "boolean") return bool;
  const whole = intOf(value);
  if (whole !== undefined)
    return [int64, uint64].find(({ min, max }) => whole >= min && whole <= max) ?? object;
  const text = stringOf(value);
  if (text !== undefined) return stringType(Math.max(1, stringLength(text)));
  if (value instanceof PyComplex) throw unsupported("An array of complex numbers");
  if (value instanceof PyBytes) throw unsupported("An array of bytes objects");
  return object;
}

/** A value's items if NumPy takes it for a sequence, or the array that it stands for. */
function partsOf(value: Value): readonly Value[] | NDArray | undefined {
  if (!(value instanceof PyObject) || value instanceof PyFloat || isScalar(value)) return undefined;
  if (value instanceof NDArray) return value;
  const items = itemsOf(value);
  if (items) return items;
  const converted = immediately(invokeSpecial("__array__", [value]));
  if (converted instanceof NDArray) return converted;
  const isSequence = value.type.lookup("__len__") && value.type.lookup("__getitem__");
  const isText = stringOf(value) !== undefined || (value instanceof PyBytes && value.type.name === "bytes");
  return isSequence && !isText && !(value instanceof PyDict) ? immediately(toArray(value)) : undefined;
}

/** The values at the bottom of nested sequences. Arrays among them stay whole if all their siblings are arrays. */
function unnest(root: Value, allowsRagged: boolean): { shape: number[]; leaves: readonly Value[] } {
  const shape: number[] = [];
  for (let leaves: readonly Value[] = [root]; ; ) {
    if (leaves.every((leaf) => typeof leaf === "number" || leaf instanceof PyFloat)) return { shape, leaves };
    const parts = leaves.map(partsOf);
    const [first] = parts;
    if (first instanceof NDArray) {
      const inner = String(first.shape);
      const agree = parts.every((part) => part instanceof NDArray && String(part.shape) === inner);
      if (agree) return { shape: [...shape, ...first.shape], leaves: parts as NDArray[] };
    }
    const lengths = parts.map((part) => (part instanceof NDArray ? part.shape[0] : part?.length));
    const [length] = lengths;
    const isRagged = lengths.some((each) => each !== length);
    if (isRagged && !allowsRagged) {
      throw valueError(
        `setting an array element with a sequence. The requested array has an inhomogeneous shape after ${shape.length} dimensions. The detected shape was ${formatShape(shape)} + inhomogeneous part.`,
      );
    }
    if (isRagged || length === undefined) return { shape, leaves };
    if (shape.push(length) > MAX_RANK) {
      throw valueError(
        `setting an array element with a sequence. The requested array would exceed the maximum number of dimension of ${MAX_RANK}.`,
      );
    }
    checkItems(sizeOf(shape));
    const rows = parts.map((part) => (part instanceof NDArray ? rowsOf(part) : (part as readonly Value[])));
    const below: Value[] = [];
    if (rows.length > 1) for (const row of rows) for (const item of row) below.push(item);
    leaves = rows.length > 1 ? below : rows[0];
  }
}

/** What iterating over an array gives. */
export function rowsOf(array: NDArray): Value[] {
  checkItems(array.shape[0]);
  if (array.ndim === 1) return Array.from(elementsOf(array), (element) => box(array.dtype, element));
  return Array.from({ length: array.shape[0] }, (_, index) => pickAxis(array, 0, index));
}

function fromNested(value: Value, wanted: DataType | null | undefined): NDArray {
  const { shape, leaves } = unnest(value, wanted === object);
  let dtype = wanted ?? (leaves.length > 0 ? leafType(leaves[0]) : float64);
  if (!wanted) for (const leaf of leaves) dtype = promote(dtype, leafType(leaf));
  const isBareString = dtype.itemsize === 0;
  const result = allocate(isBareString ? object : dtype, shape);
  const { storage, size } = result;
  const each = size / leaves.length;
  const [first] = leaves;
  const areBlocks =
    first instanceof NDArray &&
    (each !== 1 || first.size === 1) &&
    leaves.every((leaf) => leaf instanceof NDArray && leaf.size === each);
  for (let index = 0; index < leaves.length; index++) {
    const leaf = leaves[index];
    if (areBlocks) assign(result.view(first.shape, stridesOf(first.shape), index * each), leaf as NDArray);
    else storage.set(index, toElement(leaf, result.dtype));
  }
  return isBareString ? cast(result, dtype) : result;
}

/** `np.asarray`: the value itself if it is an array of the dtype. */
export function asArray(value: Value, dtype?: DataType | null): NDArray {
  if (value instanceof NDArray) return dtype ? cast(value, dtype) : value;
  if (!dtype && (typeof value === "number" || value instanceof PyFloat))
    return operandAs(value, leafType(value));
  if (!isScalar(value)) return fromNested(value, dtype);
  return asArray(scalarArray(value.dtype, value.value), dtype);
}

const NO_AXES: Shape = [];

export function scalarArray(dtype: DataType, element: Value): NDArray {
  const storage = dtype.storage(1);
  storage.set(0, element);
  return new NDArray(dtype, storage, NO_AXES, NO_AXES);
}

/** The arrays in a sequence, such as the first argument of `np.concatenate`. */
export function asArrays(sequence: Value): NDArray[] {
  const parts = partsOf(sequence);
  if (!parts) {
    throw typeError('arrays to stack must be passed as a "sequence" type such as list or tuple.');
  }
  return (parts instanceof NDArray ? rowsOf(parts) : parts).map((part) => asArray(part));
}

/**
 * Python's own numbers are weak: they take the dtype of the other operands where their kind allows (NEP 50).
 * In calls from TypeScript, a bare number with a fraction is a float.
 */
export function weakType(value: Value): DataType | undefined {
  if (typeof value === "number") return Number.isInteger(value) ? int64 : float64;
  if (typeof value === "boolean") return bool;
  if (typeof value === "bigint") return int64;
  return value instanceof PyFloat && value.type === floatType ? float64 : undefined;
}

export function promoteWeak(strong: DataType, weak: DataType): DataType {
  const absorbs = strong.kind === "f" || weak === bool || (strong.isInteger && weak === int64);
  return absorbs ? strong : promote(strong, weak);
}

/** A value that a ufunc takes: an array, or a weak number that is yet to get a dtype. */
export function asOperand(value: Value): Value {
  return value instanceof NDArray || weakType(value) ? value : asArray(value);
}

/** The dtype in which operands combine. */
export function commonType(operands: readonly Value[]): DataType {
  let strong: DataType | undefined;
  let weak: DataType | undefined;
  for (const operand of operands) {
    if (operand instanceof NDArray) strong = promote(strong ?? operand.dtype, operand.dtype);
    else weak = promote(weak ?? bool, weakType(operand) as DataType);
  }
  return strong && weak ? promoteWeak(strong, weak) : (strong ?? weak ?? float64);
}

export function operandAs(operand: Value, dtype: DataType): NDArray {
  return operand instanceof NDArray ? cast(operand, dtype) : scalarArray(dtype, toElement(operand, dtype));
}

/** The values as arrays of their common dtype. */
export function unify(values: readonly Value[]): NDArray[] {
  const operands = values.map(asOperand);
  const dtype = commonType(operands);
  return operands.map((operand) => operandAs(operand, dtype));
}

/** An integer or a sequence of them. */
export function asIntegers(value: Value): number[] {
  const parts = partsOf(value);
  if (parts instanceof NDArray) return parts.ndim === 0 ? [asIndex(parts)] : rowsOf(parts).map(asIndex);
  return parts ? parts.map(asIndex) : [asIndex(value)];
}

/** For methods that take `(2, 3)` or `2, 3`. */
export function asSpreadIntegers({ items }: PyTuple): number[] {
  return items.length === 1 ? asIntegers(items[0]) : items.map(asIndex);
}

/** `None` means every axis. */
export function asAxes(value: Value, rank: number): number[] {
  if (value === null) return axesOf({ length: rank });
  const axes = asIntegers(value).map((axis) => normaliseAxis(axis, rank));
  if (new Set(axes).size < axes.length) throw valueError("duplicate value in 'axis'");
  return axes;
}

/** The array and axis to work along; with no axis, the flattened array. */
export function alongAxis(array: NDArray, axis: number | null): [NDArray, number] {
  if (axis !== null && array.ndim > 0) return [array, normaliseAxis(axis, array.ndim)];
  return [ravel(array), normaliseAxis(axis ?? 0, 1)];
}

/** The axes of an array like `model`, from outermost to innermost in memory, under one of NumPy's order letters. */
export function asOrder(letter: string | null, model: NDArray): number[] {
  const order = letter?.toUpperCase() ?? "C";
  if (!/^[CFAK]$/.test(order))
    throw valueError(`order must be one of 'C', 'F', 'A', or 'K' (got '${letter}')`);
  if (order === "K") return memoryOrder(model.shape, [model]);
  const isFortran = order === "F" || (order === "A" && !model.isContiguous && transpose(model).isContiguous);
  return isFortran ? axesOf(model.shape).reverse() : axesOf(model.shape);
}

/** Checks a keyword that picks one of several behaviours. */
export function oneOf<Choice extends string>(
  name: string,
  given: string,
  choices: readonly Choice[],
): Choice {
  if (choices.includes(given as Choice)) return given as Choice;
  throw valueError(
    `${name} must be one of ${choices.map((choice) => `'${choice}'`).join(", ")} (got '${given}')`,
  );
}

export function tupleOf(arrays: readonly Value[]): Value {
  return arrays.length === 1 ? arrays[0] : new PyTuple(arrays);
}

/** An axis whose default is a number, but which may be given as `None`. */
export function optionalAxis(value: Value): number | null {
  return value === null ? null : asIndex(value);
}

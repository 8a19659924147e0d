/** Routines that make arrays from shapes, ranges and other values. */
import type { Task } from "#ir/task.ts";
import { call } from "#python/calls.ts";
import { asBytes, asFloat, asInt } from "#python/convert.ts";
import type { PyDict } from "#python/dict.ts";
import { log10 } from "#python/elementary.ts";
import { pyError, typeError, unsupported, valueError } from "#python/errors.ts";
import { forEach } from "#python/iteration.ts";
import { checkItems } from "#python/limits.ts";
import { intAdd, intFloorDivide, intMultiply, intSubtract } from "#python/numbers.ts";
import {
  bytearrayType,
  type Int,
  PyFloat,
  PyList,
  PyTuple,
  pair,
  typeOf,
  type Value,
} from "#python/values.ts";
import { fillEvenly } from "../core/bulk.ts";
import {
  assign,
  bytesOf,
  cast,
  copy,
  denseCopy,
  fromBytes,
  ravel,
  reshape,
  toElement,
} from "../core/casts.ts";
import { asArray, asIntegers, asOperand, asOrder, commonType, oneOf, rowsOf } from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import { bool, type DataType, float64, int64, promote, realType } from "../core/dtypes.ts";
import { convert } from "../core/host.ts";
import { allocate, axesOf, fromElements, NDArray, type Shape, tabulate } from "../core/ndarray.ts";
import { Float64, unwrap } from "../core/scalars.ts";
import {
  broadcastAll,
  diagonal,
  flipAxis,
  insertAxis,
  moveAxis,
  normaliseAxis,
  pickAxis,
  sliceAxis,
  transpose,
  withRank,
} from "../core/views.ts";
import { apply } from "../ufuncs/apply.ts";
import { choose, minus, over, plus, times } from "../ufuncs/arithmetic.ts";
import { accumulate } from "../ufuncs/fold.ts";
import { floor, multiply, power } from "../ufuncs/table.ts";

export function filled(array: NDArray, value: Value): NDArray {
  assign(array, asArray(value, array.dtype));
  return array;
}

function blank(shape: Value, dtype: DataType | null, order: string): NDArray {
  const lengths = asIntegers(shape);
  const isFortran = oneOf("order", order, ["C", "F"]) === "F";
  return allocate(dtype ?? float64, lengths, isFortran ? axesOf(lengths).reverse() : undefined);
}

function blankLike(
  model: NDArray,
  dtype: DataType | null,
  order: string,
  _subok: Value,
  shape: Value,
): NDArray {
  if (shape !== null) return blank(shape, dtype ?? model.dtype, "C");
  return allocate(dtype ?? model.dtype, model.shape, asOrder(order, model));
}

export function range(length: number): NDArray {
  return fillEvenly(allocate(int64, [length]), 0, 1);
}

export function arange(start: Value, stop: Value, step: Value, wanted: DataType | null): NDArray {
  const natural = promote(int64, commonType([start, stop, step].map(asOperand)));
  const isWhole = [start, stop, step].every((value) => asArray(value).dtype.kind !== "f");
  if (asFloat(step) === 0) throw pyError("ZeroDivisionError", `${isWhole ? "" : "float "}division by zero`);
  const dtype = wanted ?? natural;
  if (isWhole) {
    const [first, last, gap] = [start, stop, step].map(asInt);
    const length = Math.max(0, -Number(intFloorDivide(intSubtract(first, last), gap)));
    if (length > 0) toElement(first, dtype);
    const isSmall = [first, last].every((end) => Math.abs(Number(end)) < 2 ** 52) && typeof gap === "number";
    if (isSmall && dtype.isNumeric) return fillEvenly(allocate(dtype, [length]), first as number, gap);
    const element = (index: number): Int => intAdd(first, intMultiply(index, gap));
    return dtype.isNumeric
      ? tabulate(dtype, [length], element)
      : cast(tabulate(int64, [length], element), dtype);
  }
  const length = Math.max(0, Math.ceil((asFloat(stop) - asFloat(start)) / asFloat(step)));
  if (Number.isNaN(length)) throw valueError("arange: cannot compute length");
  // NumPy takes the step from its first two elements, after rounding them.
  const rounded = (value: number): number => Number(dtype.convert(value));
  const first = rounded(asFloat(start));
  const gap = rounded(rounded(asFloat(start) + asFloat(step)) - first);
  if (dtype === float64) return fillEvenly(allocate(dtype, [length]), first, gap);
  return tabulate(dtype, [length], (index) => first + rounded(index * gap));
}

export function* linspace(
  start: Value,
  stop: Value,
  count: number,
  endpoint = true,
): Task<[NDArray, NDArray]> {
  if (count < 0) throw valueError(`Number of samples, ${count}, must be non-negative.`);
  const dtype = realType(commonType([start, stop].map(asOperand)));
  const [first, last] = [asArray(start, dtype), asArray(stop, dtype)];
  const gaps = endpoint ? count - 1 : count;
  const span = yield* minus(last, first);
  const step = gaps > 0 ? yield* over(span, gaps) : span;
  const indices = fillEvenly(allocate(dtype, [count, ...span.shape.map(() => 1)]), 0, 1);
  const points = yield* plus(yield* times(indices, step), first);
  if (endpoint && count > 1) assign(pickAxis(points, 0, count - 1), last);
  return [points, gaps > 0 ? step : asArray(new Float64(NaN))];
}

function* logspace(start: Value, stop: Value, count: number, endpoint: boolean, base: Value): Task<NDArray> {
  const [exponents] = yield* linspace(start, stop, count, endpoint);
  return yield* apply(power, [base, exponents]);
}

export function eye(rows: number, columns = rows, shift = 0, dtype = float64): NDArray {
  const matrix = allocate(dtype, [rows, columns]);
  filled(diagonal(matrix, shift), 1);
  return matrix;
}

export function lowerMask(rows: number, columns: number, shift: number): NDArray {
  return tabulate(bool, [rows, columns], (at) => (at % columns) - shift <= Math.floor(at / columns));
}

function triangle(isLower: boolean) {
  return (matrix: NDArray, shift: number): Task<NDArray> => {
    if (matrix.ndim === 0) throw valueError("a triangle needs an array with at least one dimension");
    const [rows, columns = rows] = matrix.shape.slice(-2);
    const zero = allocate(matrix.dtype, []);
    const mask = lowerMask(rows, columns, isLower ? shift : shift - 1);
    return isLower ? choose(mask, matrix, zero) : choose(mask, zero, matrix);
  };
}

function diag(values: NDArray, shift: number): NDArray {
  if (values.ndim === 2) return readOnly(diagonal(values, shift));
  if (values.ndim !== 1) throw valueError("Input must be 1- or 2-d.");
  const length = values.size + Math.abs(shift);
  const matrix = allocate(values.dtype, [length, length]);
  assign(diagonal(matrix, shift), values);
  return matrix;
}

export function readOnly(view: NDArray): NDArray {
  view.writeable = false;
  return view;
}

/** Each vector along an axis of its own, so that together they broadcast to a grid. */
export function openGrid(vectors: readonly NDArray[], axisOf = (index: number): number => index): NDArray[] {
  const ones: Shape = vectors.map(() => 1);
  return vectors.map((vector, index) => reshape(vector, ones.with(axisOf(index), vector.size)));
}

export function closedGrid(vectors: readonly NDArray[], dtype: DataType): NDArray {
  const grid = allocate(dtype, [vectors.length, ...vectors.map((vector) => vector.size)]);
  for (const [index, vector] of openGrid(vectors).entries()) assign(pickAxis(grid, 0, index), vector);
  return grid;
}

export function* vander(x: NDArray, columns: number, increasing: boolean): Task<NDArray> {
  if (x.ndim !== 1) throw valueError("x must be a one-dimensional array or sequence.");
  const factors = filled(allocate(promote(x.dtype, int64), [x.size, columns]), 1);
  assign(sliceAxis(factors, 1, 1, columns - 1), insertAxis(x, 1));
  const powers = yield* accumulate(multiply, factors, 1);
  return increasing ? powers : denseCopy(flipAxis(powers, 1));
}

function makeArray(value: Value, dtype: DataType | null, order: string | null, copies: Value): NDArray {
  const array = asArray(value, dtype);
  const layout = asOrder(order ?? "K", array);
  const isReady = order === null || "KA".includes(order) || transpose(array, layout).isContiguous;
  const isFresh = array !== value && (value instanceof PyList || value instanceof NDArray);
  if (copies === false && !(isReady && array === value)) {
    throw valueError("Unable to avoid copy while creating an array as requested.");
  }
  return isReady && (isFresh || copies !== true) ? array : copy(array, array.dtype, layout);
}

const SHAPED = "dtype: dtype=None, order: str='C'";
const LIKE = "dtype: dtype=None, order: str='K', subok=True, shape=None";
const AS_ARRAY = "a, dtype: dtype=None, order: str=None, *, copy=None";

export const creationRoutines: Routines = {
  "array(object, dtype: dtype=None, *, copy=True, order: str='K', subok=False, ndmin: int=0)": (
    value,
    dtype: DataType | null,
    copies,
    order: string,
    _,
    rank: number,
  ) => withRank(makeArray(value, dtype, order, copies), rank),
  [`asarray(${AS_ARRAY})`]: makeArray,
  [`asanyarray(${AS_ARRAY})`]: makeArray,
  "ascontiguousarray(a, dtype: dtype=None)": (a, dtype: DataType | null) =>
    withRank(makeArray(a, dtype, "C", null), 1),
  "asfortranarray(a, dtype: dtype=None)": (a, dtype: DataType | null) =>
    withRank(makeArray(a, dtype, "F", null), 1),
  "astype(x: array, dtype: dtype, /)": convert,
  "copy(a, order: str='K')": (a, order: string) => makeArray(a, null, order, true),
  [`empty(shape, ${SHAPED})`]: (shape, dtype: DataType | null, order: string) =>
    emptied(blank(shape, dtype, order)),
  [`zeros(shape, ${SHAPED})`]: blank,
  [`ones(shape, ${SHAPED})`]: (...args: Parameters<typeof blank>) => filled(blank(...args), 1),
  [`full(shape, fill_value, ${SHAPED})`]: (shape, value, dtype: DataType | null, order: string) =>
    filled(blank(shape, dtype ?? asArray(value).dtype, order), value),
  [`empty_like(prototype: array, ${LIKE})`]: (...args: Parameters<typeof blankLike>) =>
    emptied(blankLike(...args)),
  [`zeros_like(a: array, ${LIKE})`]: blankLike,
  [`ones_like(a: array, ${LIKE})`]: (...args: Parameters<typeof blankLike>) => filled(blankLike(...args), 1),
  [`full_like(a: array, fill_value, ${LIKE})`]: (
    a: NDArray,
    value,
    dtype: DataType | null,
    order: string,
    subok,
    shape,
  ) => filled(blankLike(a, dtype, order, subok, shape), value),
  "arange(start=?, stop=None, step=None, dtype: dtype=None)"(
    start: Value | undefined,
    stop,
    step,
    dtype: DataType | null,
  ) {
    if (start === undefined && stop === null) throw typeError("arange() requires stop to be specified.");
    return stop === null
      ? arange(0, start as Value, step ?? 1, dtype)
      : arange(start ?? 0, stop, step ?? 1, dtype);
  },
  *"linspace(start, stop, num: int=50, endpoint: bool=True, retstep: bool=False, dtype: dtype=None, axis: int=0)"(
    start,
    stop,
    count: number,
    endpoint: boolean,
    givesStep: boolean,
    dtype: DataType | null,
    axis: number,
  ) {
    const [exact, step] = yield* linspace(start, stop, count, endpoint);
    const rounded = dtype?.isInteger ? yield* apply(floor, [exact]) : exact;
    const points = moveAxis(asArray(rounded, dtype), 0, normaliseAxis(axis, exact.ndim));
    return givesStep ? pair(points, unwrap(step)) : points;
  },
  *"logspace(start, stop, num: int=50, endpoint: bool=True, base=10.0, dtype: dtype=None)"(
    start,
    stop,
    count: number,
    endpoint: boolean,
    base,
    dtype: DataType | null,
  ) {
    return asArray(yield* logspace(start, stop, count, endpoint, base), dtype);
  },
  *"geomspace(start: float, stop: float, num: int=50, endpoint: bool=True, dtype: dtype=None)"(
    start: number,
    stop: number,
    count: number,
    endpoint: boolean,
    dtype: DataType | null,
  ) {
    if (start === 0 || stop === 0) throw valueError("Geometric sequence cannot include zero");
    const sign = Math.sign(start);
    const [low, high] = [start, stop].map((end) => new PyFloat(log10(end * sign)));
    const points = yield* times(yield* logspace(low, high, count, endpoint, 10), sign);
    if (count > 0) points.storage.set(0, start);
    if (count > 1 && endpoint) points.storage.set(count - 1, stop);
    return asArray(points, dtype);
  },
  "eye(N: int, M: int=None, k: int=0, dtype: dtype=None)": (
    rows: number,
    columns: number | null,
    shift: number,
    dtype: DataType | null,
  ) => eye(rows, columns ?? rows, shift, dtype ?? float64),
  "identity(n: int, dtype: dtype=None)": (n: number, dtype: DataType | null) =>
    eye(n, n, 0, dtype ?? float64),
  "tri(N: int, M: int=None, k: int=0, dtype: dtype=None)": (
    rows: number,
    columns: number | null,
    shift: number,
    dtype: DataType | null,
  ) => cast(lowerMask(rows, columns ?? rows, shift), dtype ?? float64),
  "tril(m: array, k: int=0)": triangle(true),
  "triu(m: array, k: int=0)": triangle(false),
  "diag(v: array, k: int=0)": diag,
  "diagflat(v: array, k: int=0)": (values: NDArray, shift: number) => diag(ravel(values), shift),
  "vander(x: array, N: int=None, increasing: bool=False)": (
    x: NDArray,
    columns: number | null,
    increasing: boolean,
  ) => vander(x, columns ?? x.size, increasing),
  "meshgrid(*xi, copy: bool=True, sparse: bool=False, indexing: str='xy')"(
    { items }: PyTuple,
    copies: boolean,
    sparse: boolean,
    indexing: string,
  ) {
    const swaps = oneOf("indexing", indexing, ["xy", "ij"]) === "xy" && items.length > 1;
    const open = openGrid(
      items.map((item) => asArray(item)),
      (index) => (swaps && index < 2 ? 1 - index : index),
    );
    return new PyTuple((sparse ? open : broadcastAll(open)).map((grid) => (copies ? denseCopy(grid) : grid)));
  },
  "indices(dimensions, dtype: dtype=None, sparse: bool=False)"(
    dimensions,
    dtype: DataType | null,
    sparse: boolean,
  ) {
    const vectors = asIntegers(dimensions).map((length) => asArray(range(length), dtype));
    return sparse ? new PyTuple(openGrid(vectors)) : closedGrid(vectors, dtype ?? int64);
  },
  "fromfunction(function, shape, *, dtype: dtype=None, **keywords)": (
    callee,
    shape,
    dtype: DataType | null,
    keywords: PyDict,
  ) =>
    call(callee, rowsOf(closedGrid(asIntegers(shape).map(range), dtype ?? float64)), keywords.asKeywords()),
  *"fromiter(iter, dtype: dtype, count: int=-1)"(iterable, dtype: DataType, count: number) {
    const items: Value[] = [];
    if (count !== 0) {
      yield* forEach(iterable, (item) => {
        checkItems(items.push(toElement(item, dtype)));
        return items.length === count;
      });
    }
    if (items.length < count)
      throw valueError(`iterator too short: Expected ${count} but iterator had only ${items.length} items.`);
    return fromElements(dtype, items);
  },
  "frombuffer(buffer, dtype: dtype=None, count: int=-1, offset: int=0)"(
    buffer,
    wanted: DataType | null,
    count: number,
    offset: number,
  ) {
    const dtype = wanted ?? float64;
    if (!dtype.isNumeric) throw unsupported(`numpy.frombuffer with dtype ${dtype.name}`);
    const whole = buffer instanceof NDArray ? bytesOf(buffer) : asBytes(buffer);
    if (offset < 0 || offset > whole.length) {
      throw valueError(`offset must be non-negative and no greater than buffer length (${whole.length})`);
    }
    const length = count < 0 ? (whole.length - offset) / dtype.itemsize : count;
    if (!Number.isInteger(length)) throw valueError("buffer size must be a multiple of element size");
    const end = offset + length * dtype.itemsize;
    if (end > whole.length) throw valueError("buffer is smaller than requested size");
    const start = (whole.byteOffset + offset) / dtype.itemsize;
    const isShared =
      typeOf(buffer) === bytearrayType &&
      Number.isInteger(start) &&
      whole.buffer.byteLength % dtype.itemsize === 0;
    if (isShared) return new NDArray(dtype, dtype.storage(whole.buffer as ArrayBuffer), [length], [1], start);
    return readOnly(fromBytes(dtype, [length], whole.subarray(offset, end)));
  },
  "fromstring(string: str, dtype: dtype=None, count=!, *, sep: str)": (
    text: string,
    dtype: DataType | null,
    _,
    separator: string,
  ) =>
    asArray(
      new PyList(
        text
          .trim()
          .split(separator.trim() || /\s+/)
          .filter((field) => field.trim()),
      ),
      dtype ?? float64,
    ),
};

function emptied(array: NDArray): NDArray {
  return array.dtype.kind === "O" ? filled(array, null) : array;
}

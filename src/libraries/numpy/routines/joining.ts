/** Joining arrays, splitting them, and repeating or removing their parts. */
import type { Task } from "#ir/task.ts";
import { asIndex, resolveSlice } from "#python/convert.ts";
import { typeError, unsupported, valueError } from "#python/errors.ts";
import { checkItems } from "#python/limits.ts";
import { PyList, PySlice, PyTuple, type Value } from "#python/values.ts";
import { assign, cast, contiguous, denseCopy, elementsOf, ravel, reshape } from "../core/casts.ts";
import { alongAxis, asArray, asArrays, asIntegers, rowsOf } from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import { bool, type DataType, int64, promote } from "../core/dtypes.ts";
import { checkedIndex, onAxis, setItem, subarray } from "../core/indexing.ts";
import { allocate, fromElements, MAX_RANK, type NDArray, tabulate } from "../core/ndarray.ts";
import {
  broadcastAll,
  broadcastTo,
  insertAxis,
  moveAxis,
  normaliseAxis,
  sameLengths,
  sliceAxis,
  withRank,
} from "../core/views.ts";
import { isPauseDue, memoryOrder } from "../core/walk.ts";
import { filled, range } from "./creation.ts";
import { atLeast3d } from "./shapes.ts";

/** Picks along an axis, into a row-major array. */
export function take(array: NDArray, axis: number, indices: NDArray): NDArray {
  return contiguous(subarray(array, onAxis(axis, indices.ndim === 0 ? Number(indices.first) : indices)));
}

function checkJoinable(parts: readonly NDArray[], axis: number): void {
  const [{ shape }] = parts;
  for (const [index, part] of parts.entries()) {
    if (part.ndim !== shape.length) {
      throw valueError(
        `all the input arrays must have same number of dimensions, but the array at index 0 has ${shape.length} dimension(s) and the array at index ${index} has ${part.ndim} dimension(s)`,
      );
    }
    const odd = shape.findIndex((length, each) => each !== axis && length !== part.shape[each]);
    if (odd >= 0) {
      throw valueError(
        `all the input array dimensions except for the concatenation axis must match exactly, but along dimension ${odd}, the array at index 0 has size ${shape[odd]} and the array at index ${index} has size ${part.shape[odd]}`,
      );
    }
  }
}

export function* concatenate(parts: readonly NDArray[], along = 0, wanted?: DataType | null): Task<NDArray> {
  if (parts.length === 0) throw valueError("need at least one array to concatenate");
  if (parts[0].ndim === 0) throw valueError("zero-dimensional arrays cannot be concatenated");
  const axis = normaliseAxis(along, parts[0].ndim);
  checkJoinable(parts, axis);
  const dtype = wanted ?? parts.map((part) => part.dtype).reduce(promote);
  const shape = parts[0].shape.with(
    axis,
    parts.reduce((total, part) => total + part.shape[axis], 0),
  );
  const result = allocate(dtype, shape, memoryOrder(shape, parts));
  let start = 0;
  for (const part of parts) {
    assign(sliceAxis(result, axis, start, part.shape[axis]), part);
    start += part.shape[axis];
    if (isPauseDue(part.size + 50)) yield;
  }
  return result;
}

export function stack(parts: readonly NDArray[], along = 0, dtype?: DataType | null): Task<NDArray> {
  if (parts.length === 0) throw valueError("need at least one array to stack");
  if (parts.some(({ shape }) => !sameLengths(shape, parts[0].shape)))
    throw valueError("all input arrays must have the same shape");
  const axis = normaliseAxis(along, parts[0].ndim + 1);
  return concatenate(
    parts.map((part) => insertAxis(part, axis)),
    axis,
    dtype,
  );
}

export function asColumns(array: NDArray): NDArray {
  return array.ndim < 2 ? reshape(array, [array.size, 1]) : array;
}

function stacker(lift: (array: NDArray) => NDArray, axisFor: (first?: NDArray) => number) {
  return (arrays: Value, dtype: DataType | null): Task<NDArray> => {
    const parts = asArrays(arrays).map(lift);
    return concatenate(parts, axisFor(parts[0]), dtype);
  };
}

function* block(value: Value, depth: number, rank: number): Task<NDArray> {
  if (value instanceof PyTuple) throw typeError("Only lists can be used to arrange blocks");
  if (value instanceof PyList !== depth > 0) throw valueError("List depths are mismatched.");
  if (!(value instanceof PyList)) return withRank(asArray(value), rank);
  const parts: NDArray[] = [];
  for (const item of value.items) parts.push(yield* block(item, depth - 1, rank));
  const most = parts.reduce((ndim, part) => Math.max(ndim, part.ndim), 0);
  return yield* concatenate(
    parts.map((part) => withRank(part, most)),
    -depth,
  );
}

function split(array: NDArray, sections: Value, along: number, isEven: boolean): PyList {
  const axis = normaliseAxis(along, array.ndim);
  const length = array.shape[axis];
  let cuts = asIntegers(sections);
  if (asArray(sections).ndim === 0) {
    const [count] = cuts;
    if (count <= 0) throw valueError("number sections must be larger than 0.");
    if (isEven && length % count !== 0) throw valueError("array split does not result in an equal division");
    checkItems(count);
    cuts = Array.from(
      { length: count - 1 },
      (_, at) => (at + 1) * Math.floor(length / count) + Math.min(at + 1, length % count),
    );
  }
  return new PyList(
    [0, ...cuts].map((from, index) => {
      const { start, count } = resolveSlice(new PySlice(from, cuts[index] ?? null, null), length);
      return sliceAxis(array, axis, start, count);
    }),
  );
}

function tile(array: NDArray, repeats: readonly number[]): NDArray {
  const { shape, strides } = withRank(array, repeats.length);
  const counts = shape.map((_, axis) => repeats[axis - shape.length + repeats.length] ?? 1);
  const spread = array.view(
    shape.flatMap((length, axis) => [counts[axis], length]),
    strides.flatMap((stride) => [0, stride]),
  );
  return reshape(
    denseCopy(spread),
    shape.map((length, axis) => length * counts[axis]),
  );
}

function repeat(whole: NDArray, repeats: Value, along: number | null): NDArray {
  const [array, axis] = alongAxis(whole, along);
  const given = asIntegers(repeats);
  const length = array.shape[axis];
  if (given.length !== 1 && given.length !== length) {
    throw valueError(`operands could not be broadcast together with shape (${length},) (${given.length},)`);
  }
  if (given.some((count) => count < 0)) throw valueError("repeats may not contain negative values.");
  const total = given.length === 1 ? given[0] * length : given.reduce((sum, count) => sum + count, 0);
  if (given.length === 1) {
    const spread = broadcastTo(insertAxis(array, axis + 1), array.shape.toSpliced(axis + 1, 0, given[0]));
    return reshape(denseCopy(spread), array.shape.with(axis, total));
  }
  let [source, left] = [-1, 0];
  const indices = tabulate(int64, [total], () => {
    while (left === 0) left = given[++source];
    left--;
    return source;
  });
  return take(array, axis, indices);
}

function* roll(array: NDArray, shifts: NDArray, axes: NDArray | null): Task<NDArray> {
  if (axes === null) return reshape(yield* roll(ravel(array), shifts, asArray(0)), array.shape);
  const [amounts, alongs] = broadcastAll([shifts, axes]).map((each) => asIntegers(ravel(each)));
  let rolled = array;
  for (const [index, along] of alongs.entries()) {
    const axis = normaliseAxis(along, array.ndim);
    const length = array.shape[axis];
    const moved = ((amounts[index] % length) + length) % length || 0;
    rolled = yield* concatenate(
      [sliceAxis(rolled, axis, length - moved, moved), sliceAxis(rolled, axis, 0, length - moved)],
      axis,
    );
  }
  return rolled;
}

function insert(whole: NDArray, where: Value, inserted: Value, along: number | null): NDArray {
  const [array, axis] = alongAxis(whole, along);
  const length = array.shape[axis];
  let values = asArray(inserted, array.dtype);
  const given = where instanceof PySlice ? subarray(range(length), where) : asArray(where);
  let places = asIntegers(given).map((index) =>
    index === length ? index : checkedIndex(index, length, axis),
  );
  if (given.size === 1) {
    values = withRank(values, array.ndim);
    if (given.ndim === 0) values = moveAxis(values, 0, axis);
    places = new Array(values.shape[axis]).fill(places[0]);
  }
  const order = [...places.keys()].sort((a, b) => places[a] - places[b]);
  for (const [earlier, index] of order.entries()) places[index] += earlier;
  const result = allocate(array.dtype, array.shape.with(axis, length + places.length));
  setItem(result, onAxis(axis, fromElements(int64, places)), values);
  setItem(result, onAxis(axis, allBut(length + places.length, fromElements(int64, places))), array);
  return result;
}

function allBut(length: number, key: Value): NDArray {
  const mask = filled(allocate(bool, [length]), true);
  setItem(mask, key instanceof PyTuple ? asArray(key) : key, false);
  return mask;
}

function join(arrays: Value, axis: Value, _out: Value, dtype: DataType | null): Task<NDArray> {
  const parts = asArrays(arrays);
  return axis === null ? concatenate(parts.map(ravel), 0, dtype) : concatenate(parts, asIndex(axis), dtype);
}

export const joiningRoutines: Routines = {
  "concatenate(arrays, axis=0, out=!, *, dtype: dtype=None)": join,
  "concat(arrays, axis=0, out=!, *, dtype: dtype=None)": join,
  "append(arr: array, values: array, axis=None)": (array, values, axis) =>
    join(new PyList([array, values]), axis, null, null),
  "stack(arrays, axis: int=0, out=!, *, dtype: dtype=None)": (
    arrays,
    axis: number,
    _,
    dtype: DataType | null,
  ) => stack(asArrays(arrays), axis, dtype),
  "vstack(tup, *, dtype: dtype=None)": stacker(
    (array) => withRank(array, 2),
    () => 0,
  ),
  "hstack(tup, *, dtype: dtype=None)": stacker(
    (array) => withRank(array, 1),
    (first) => (first?.ndim === 1 ? 0 : 1),
  ),
  "dstack(tup)": stacker(atLeast3d, () => 2),
  "column_stack(tup)": stacker(asColumns, () => 1),
  "block(arrays)"(arrays) {
    let depth = 0;
    for (let inner = arrays; inner instanceof PyList && depth <= MAX_RANK; inner = inner.items[0]) depth++;
    return block(arrays, depth, depth);
  },
  "unstack(x: array, *, axis: int=0)": (x: NDArray, axis: number) =>
    new PyTuple(rowsOf(moveAxis(x, normaliseAxis(axis, x.ndim), 0))),
  "split(ary: array, indices_or_sections, axis: int=0)": (array: NDArray, sections, axis: number) =>
    split(array, sections, axis, true),
  "array_split(ary: array, indices_or_sections, axis: int=0)": (array: NDArray, sections, axis: number) =>
    split(array, sections, axis, false),
  "vsplit(ary: array, indices_or_sections)": (array: NDArray, sections) => split(array, sections, 0, true),
  "hsplit(ary: array, indices_or_sections)": (array: NDArray, sections) =>
    split(array, sections, array.ndim > 1 ? 1 : 0, true),
  "dsplit(ary: array, indices_or_sections)": (array: NDArray, sections) => split(array, sections, 2, true),
  "tile(A: array, reps)": (array: NDArray, repeats) => tile(array, asIntegers(repeats)),
  "repeat(a: array, repeats, axis: int=None)": repeat,
  "roll(a: array, shift: array, axis: array=None)": roll,
  "resize(a: array, new_shape)"(a: NDArray, shape) {
    const elements = elementsOf(a.size > 0 ? a : allocate(a.dtype, [1]));
    return tabulate(a.dtype, asIntegers(shape), (at) => elements[at % elements.length]);
  },
  "insert(arr: array, obj, values, axis: int=None)": insert,
  "delete(arr: array, obj, axis: int=None)"(whole: NDArray, key, along: number | null) {
    const [array, axis] = alongAxis(whole, along);
    return take(array, axis, allBut(array.shape[axis], key));
  },
  "trim_zeros(filt: array, trim: str='fb')"(array: NDArray, ends: string) {
    if (array.ndim !== 1) throw unsupported("numpy.trim_zeros on other than one dimension");
    const kept = Array.from(elementsOf(cast(array, bool)));
    const start = /f/i.test(ends) ? kept.indexOf(1) : 0;
    const end = /b/i.test(ends) ? kept.lastIndexOf(1) + 1 : kept.length;
    return sliceAxis(array, 0, start, start < 0 ? 0 : end - start);
  },
};

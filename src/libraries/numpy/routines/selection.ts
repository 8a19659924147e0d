/** Finding elements, and reading or writing them by position or condition. */
import type { Task } from "#ir/task.ts";
import { pyError, typeError, valueError } from "#python/errors.ts";
import { toArray } from "#python/iteration.ts";
import { PyTuple, type Value } from "#python/values.ts";
import { storeNumbers } from "../core/bulk.ts";
import { assign, cast, checkCast, checkWriteable, copy, elementsOf, ravel } from "../core/casts.ts";
import {
  alongAxis,
  asArray,
  asArrays,
  asIntegers,
  asOperand,
  commonType,
  oneOf,
  optionalAxis,
} from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import { bool, int64 } from "../core/dtypes.ts";
import { checkedIndex, flaggedOffsets, getItem, setItem, subarray } from "../core/indexing.ts";
import {
  allocate,
  axesOf,
  MAX_RANK,
  NDArray,
  type Shape,
  sizeOf,
  stridesOf,
  tabulate,
} from "../core/ndarray.ts";
import { unwrap } from "../core/scalars.ts";
import { broadcastAll, mayOverlap } from "../core/views.ts";
import { offsetsOf } from "../core/walk.ts";
import { choose, mapElements } from "../ufuncs/arithmetic.ts";
import { lowerMask, openGrid, range } from "./creation.ts";
import { stack, take } from "./joining.ts";

export function flatNonzero(array: NDArray): NDArray {
  const places = flaggedOffsets(ravel(cast(array, bool)), [1]);
  const positions = allocate(int64, [places.length]);
  storeNumbers(positions, 0, places);
  return positions;
}

/** The index along each axis of row-major positions. */
export function unravel(positions: NDArray, shape: Shape): NDArray[] {
  const flat = elementsOf<number>(positions);
  return stridesOf(shape).map((stride, axis) =>
    tabulate(int64, positions.shape, (at) => Math.floor(flat[at] / stride) % shape[axis]),
  );
}

function nonzero(array: NDArray): NDArray[] {
  if (array.ndim === 0)
    throw valueError(
      "Calling nonzero on 0d arrays is not allowed. Use np.atleast_1d(scalar).nonzero() instead.",
    );
  const positions = flatNonzero(array);
  return array.ndim === 1 ? [positions] : unravel(positions, array.shape);
}

function asIndices(value: Value): NDArray {
  const array = asArray(value);
  if (array.size > 0) checkCast(array.dtype, int64, "same_kind");
  return cast(array, int64);
}

/** Brings indices within `length`, by wrapping or clipping if the mode allows it. */
function* confined(indices: Value, length: number, mode: string): Task<NDArray> {
  if (oneOf("mode", mode, ["raise", "wrap", "clip"]) === "raise") return asIndices(indices);
  return yield* mapElements(asIndices(indices), int64, (index: number) =>
    mode === "wrap" ? ((index % length) + length) % length : Math.max(0, Math.min(index, length - 1)),
  );
}

/** Writes to row-major positions, going round the values as often as needed. */
export function putFlat(array: NDArray, positions: NDArray, values: Value): void {
  checkWriteable(array);
  const places = elementsOf<number>(positions);
  const offsets = array.isContiguous ? undefined : offsetsOf(array);
  const elements = elementsOf(asArray(values, array.dtype)).slice();
  if (elements.length === 0) return;
  const checked = Array.from(places, (place) => checkedIndex(Number(place), array.size, 0));
  for (const [at, place] of checked.entries())
    array.storage.set(offsets?.[place] ?? array.offset + place, elements[at % elements.length]);
}

/** The key with which `indices` picks along one axis and every other axis stays in step. */
function keyAlong(array: NDArray, indices: NDArray, axis: number): PyTuple {
  if (!indices.dtype.isInteger) throw pyError("IndexError", "`indices` must be an integer array");
  if (indices.ndim !== array.ndim)
    throw valueError("`indices` and `arr` must have the same number of dimensions");
  return new PyTuple(openGrid(array.shape.map(range)).with(axis, indices));
}

function triangleIndices(isLower: boolean, rows: number, shift: number, columns?: number): PyTuple {
  if (columns === undefined) throw valueError("input array must be 2-d");
  const mask = elementsOf(lowerMask(rows, columns, isLower ? shift : shift - 1));
  return new PyTuple(nonzero(tabulate(bool, [rows, columns], (at) => (mask[at] === 1) === isLower)));
}

export const selectionRoutines: Routines = {
  "nonzero(a: array)": (a: NDArray) => new PyTuple(nonzero(a)),
  "flatnonzero(a: array)": flatNonzero,
  "argwhere(a: array)": (a: NDArray) => stack(nonzero(a), 1),
  "where(condition: array, x=?, y=?, /)"(condition: NDArray, x?: Value, y?: Value) {
    if (x === undefined) return new PyTuple(nonzero(condition));
    if (y === undefined) throw valueError("either both or neither of x and y should be given");
    return choose(condition, x, y);
  },
  *"select(condlist, choicelist, default=0)"(conditions, choices, otherwise) {
    const [masks, options] = [asArrays(conditions), yield* toArray(choices)];
    if (masks.length !== options.length)
      throw valueError("list of cases must be same length as list of conditions");
    if (masks.length === 0) throw valueError("select with an empty condition list is not possible");
    const odd = masks.findIndex(({ dtype }) => dtype !== bool);
    if (odd >= 0) throw typeError(`invalid entry ${odd} in condlist: should be boolean ndarray`);
    let result = asArray(otherwise, commonType([...options, otherwise].map(asOperand)));
    for (const index of axesOf(masks).reverse()) result = yield* choose(masks[index], options[index], result);
    return result;
  },
  *"choose(a: array, choices, out=!, mode: str='raise')"(a: NDArray, choices, _, mode: string) {
    const [selector, ...options] = broadcastAll([a, ...asArrays(choices)]);
    const picks = yield* confined(selector, options.length, mode);
    if (Array.from(elementsOf<number>(picks)).some((pick) => pick < 0 || pick >= options.length))
      throw valueError("invalid entry in choice array");
    return getItem(yield* stack(options), new PyTuple([picks, ...openGrid(picks.shape.map(range))]));
  },
  *"take(a: array, indices, axis: int=None, out=!, mode: str='raise')"(
    a: NDArray,
    indices,
    along: number | null,
    _,
    mode: string,
  ) {
    const [array, axis] = alongAxis(a, along);
    const taken = take(array, axis, yield* confined(indices, array.shape[axis], mode));
    return unwrap(mayOverlap(taken, a) ? copy(taken) : taken);
  },
  "take_along_axis(arr: array, indices: array, axis=-1)"(whole: NDArray, indices: NDArray, along) {
    const [array, axis] = alongAxis(whole, optionalAxis(along));
    return subarray(array, keyAlong(array, indices, axis));
  },
  "put_along_axis(arr: array, indices: array, values, axis)"(
    whole: NDArray,
    indices: NDArray,
    values,
    along,
  ) {
    if (along === null) return putFlat(whole, indices, values);
    return setItem(whole, keyAlong(whole, indices, alongAxis(whole, optionalAxis(along))[1]), values);
  },
  "compress(condition: array, a: array, axis: int=None)": (
    condition: NDArray,
    a: NDArray,
    axis: number | null,
  ) => take(...alongAxis(a, axis), flatNonzero(condition)),
  "extract(condition: array, arr: array)": (condition: NDArray, array: NDArray) =>
    take(ravel(array), 0, flatNonzero(condition)),
  *"put(a: array, ind, v, mode: str='raise')"(a: NDArray, indices, values, mode: string) {
    putFlat(a, yield* confined(indices, a.size, mode), values);
  },
  "place(arr: array, mask: array, vals)": (array: NDArray, mask: NDArray, values) =>
    putFlat(array, flatNonzero(mask), values),
  *"putmask(a: array, mask: array, values: array)"(a: NDArray, mask: NDArray, values: NDArray) {
    if (mask.size !== a.size) throw valueError("putmask: mask and data must be the same size");
    const positions = flatNonzero(mask);
    putFlat(a, positions, take(ravel(values), 0, yield* confined(positions, values.size, "wrap")));
  },
  *"copyto(dst: array, src, casting: str='same_kind', where: array=None)"(
    target: NDArray,
    source,
    casting: string,
    where: NDArray | null,
  ) {
    const operand = asOperand(source);
    const values = asArray(operand, operand instanceof NDArray ? null : commonType([target, operand]));
    checkCast(values.dtype, target.dtype, casting);
    assign(target, where ? yield* choose(where, cast(values, target.dtype), target) : values);
  },
  "fill_diagonal(a: array, val, wrap=!)"(a: NDArray, values) {
    if (a.ndim < 2) throw valueError("array must be at least 2-d");
    const line = a.view([Math.min(...a.shape)], [a.strides.reduce((sum, stride) => sum + stride)]);
    putFlat(line, range(line.size), values);
  },
  "unravel_index(indices, shape)"(indices, lengths) {
    const [positions, shape] = [asIndices(indices), asIntegers(lengths)];
    const beyond = Array.from(elementsOf<number>(positions)).find(
      (position) => position < 0 || position >= sizeOf(shape),
    );
    if (beyond !== undefined)
      throw valueError(`index ${beyond} is out of bounds for array with size ${sizeOf(shape)}`);
    return new PyTuple(unravel(positions, shape).map(unwrap));
  },
  "ravel_multi_index(multi_index, dims, mode=!)"(indices, lengths) {
    const [parts, shape] = [broadcastAll(asArrays(indices).map(asIndices)), asIntegers(lengths)];
    if (shape.length === 0) throw valueError("dims must have at least one value");
    if (parts.length !== shape.length)
      throw valueError(`parameter multi_index must be a sequence of length ${shape.length}`);
    const columns = parts.map((part) => elementsOf<number>(part));
    const position = (at: number): number =>
      columns.reduce((sum, column, axis) => {
        if (column[at] < 0 || column[at] >= shape[axis])
          throw valueError("invalid entry in coordinates array");
        return sum * shape[axis] + column[at];
      }, 0);
    return unwrap(tabulate(int64, parts[0].shape, position));
  },
  "ix_(*args)": ({ items }: PyTuple) =>
    new PyTuple(
      openGrid(
        items.map((item) => (asArray(item).dtype === bool ? flatNonzero(asArray(item)) : asIndices(item))),
      ),
    ),
  "diag_indices(n: int, ndim: int=2)": (n: number, rank: number) =>
    new PyTuple(Array.from({ length: Math.min(rank, MAX_RANK) }, () => range(n))),
  "diag_indices_from(arr: array)": ({ shape }: NDArray) => new PyTuple(shape.map(range)),
  "tril_indices(n: int, k: int=0, m: int=None)": (n: number, k: number, m: number | null) =>
    triangleIndices(true, n, k, m ?? n),
  "triu_indices(n: int, k: int=0, m: int=None)": (n: number, k: number, m: number | null) =>
    triangleIndices(false, n, k, m ?? n),
  "tril_indices_from(arr: array, k: int=0)": ({ shape }: NDArray, k: number) =>
    triangleIndices(true, shape[0], k, shape[1]),
  "triu_indices_from(arr: array, k: int=0)": ({ shape }: NDArray, k: number) =>
    triangleIndices(false, shape[0], k, shape[1]),
};

/** Routines that give an array another shape or reorder its axes. */
import { unsupported, valueError } from "#python/errors.ts";
import { PyList, PyTuple, type Value } from "#python/values.ts";
import { ravel, reshape } from "../core/casts.ts";
import { asArray, asAxes, asIntegers, asOrder, tupleOf } from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import { axesOf, type NDArray, type Shape } from "../core/ndarray.ts";
import {
  broadcastAll,
  broadcastTo,
  byteSpan,
  commonShape,
  diagonal,
  flipAxis,
  insertAxis,
  mayOverlap,
  normaliseAxis,
  pickAxis,
  transpose,
  withRank,
} from "../core/views.ts";
import { offsetsOf } from "../core/walk.ts";
import { keepAxes } from "../ufuncs/lanes.ts";
import { readOnly } from "./creation.ts";

export function reshapeInOrder(array: NDArray, shape: Shape, order: string): NDArray {
  if (order === "C" || (asOrder(order, array)[0] === 0 && order !== "F")) return reshape(array, shape);
  return transpose(reshape(transpose(array), shape.toReversed()));
}

function ravelInOrder(array: NDArray, order: string): NDArray {
  return ravel(order === "C" ? array : transpose(array, asOrder(order, array)));
}

export function permute(array: NDArray, axes: Value): NDArray {
  if (axes === null) return transpose(array);
  const order = asIntegers(axes).map((axis) => normaliseAxis(axis, array.ndim));
  if (order.length !== array.ndim) throw valueError("axes don't match array");
  if (new Set(order).size < order.length) throw valueError("repeated axis in transpose");
  return transpose(array, order);
}

export function swapAxes(array: NDArray, first: number, second: number): NDArray {
  const [one, other] = [first, second].map((axis) => normaliseAxis(axis, array.ndim));
  return transpose(array, axesOf(array.shape).with(one, other).with(other, one));
}

export function diagonalOf(array: NDArray, shift: number, rows: number, columns: number): NDArray {
  if (array.ndim < 2) throw valueError("diag requires an array of at least two dimensions");
  const [first, second] = [rows, columns].map((axis) => normaliseAxis(axis, array.ndim));
  if (first === second) throw valueError("axis1 and axis2 cannot be the same");
  return readOnly(diagonal(array, shift, first, second));
}

export function atLeast3d(array: NDArray): NDArray {
  return array.ndim >= 3 ? array : insertAxis(withRank(array, 2), 2);
}

function atLeast(lift: (array: NDArray) => NDArray) {
  return ({ items }: PyTuple): Value => tupleOf(items.map((item) => lift(asArray(item))));
}

function flipper(axis: number) {
  return (array: NDArray): NDArray => {
    if (array.ndim <= axis) throw valueError(`Input must be >= ${axis + 1}-d.`);
    return flipAxis(array, axis);
  };
}

function bytePlaces(array: NDArray): number[] {
  const { itemsize } = array.dtype;
  return Array.from(offsetsOf(array), (offset) => offset * itemsize);
}

export const shapeRoutines: Routines = {
  "shape(a: array)": (a: NDArray) => new PyTuple(a.shape),
  "ndim(a: array)": (a: NDArray) => a.ndim,
  "size(a: array, axis: int=None)": (a: NDArray, axis: number | null) =>
    axis === null ? a.size : a.shape[normaliseAxis(axis, a.ndim)],
  "reshape(a: array, shape, order: str='C')": (a: NDArray, shape, order: string) =>
    reshapeInOrder(a, asIntegers(shape), order),
  "ravel(a: array, order: str='C')": ravelInOrder,
  "transpose(a: array, axes=None)": permute,
  "permute_dims(a: array, axes=None)": permute,
  "matrix_transpose(x: array)": (x: NDArray) => swapAxes(x, -1, -2),
  "swapaxes(a: array, axis1: int, axis2: int)": swapAxes,
  "moveaxis(a: array, source, destination)"(a: NDArray, source, destination) {
    const [from, to] = [asAxes(source, a.ndim), asAxes(destination, a.ndim)];
    if (from.length !== to.length)
      throw valueError("`source` and `destination` arguments must have the same number of elements");
    const others = axesOf(a.shape).filter((axis) => !from.includes(axis));
    return transpose(
      a,
      axesOf(a.shape).map((place) => from[to.indexOf(place)] ?? others.shift()),
    );
  },
  "squeeze(a: array, axis=None)"(a: NDArray, axis) {
    const axes = asAxes(axis, a.ndim).filter((each) => axis !== null || a.shape[each] === 1);
    if (axes.some((each) => a.shape[each] !== 1))
      throw valueError("cannot select an axis to squeeze out which has size not equal to one");
    return axes.sort((x, y) => y - x).reduce((array, each) => pickAxis(array, each, 0), a);
  },
  "expand_dims(a: array, axis)": (a: NDArray, axis) =>
    keepAxes(a, asAxes(axis, a.ndim + asIntegers(axis).length)),
  "atleast_1d(*arys)": atLeast((array) => withRank(array, 1)),
  "atleast_2d(*arys)": atLeast((array) => withRank(array, 2)),
  "atleast_3d(*arys)": atLeast(atLeast3d),
  "broadcast_to(array: array, shape)": (array: NDArray, shape) =>
    readOnly(broadcastTo(array, asIntegers(shape))),
  "broadcast_arrays(*args)": ({ items }: PyTuple) =>
    new PyTuple(broadcastAll(items.map((item) => asArray(item)))),
  "broadcast_shapes(*args)": ({ items }: PyTuple) => new PyTuple(commonShape(items.map(asIntegers))),
  "diagonal(a: array, offset: int=0, axis1: int=0, axis2: int=1)": diagonalOf,
  "flip(m: array, axis=None)": (m: NDArray, axis) => asAxes(axis, m.ndim).reduce(flipAxis, m),
  "flipud(m: array)": flipper(0),
  "fliplr(m: array)": flipper(1),
  "rot90(m: array, k: int=1, axes=None)"(m: NDArray, turns: number, axes) {
    const [first, second] = asAxes(axes ?? new PyList([0, 1]), m.ndim);
    if (second === undefined) throw valueError("len(axes) must be 2.");
    let turned = m.view(m.shape, m.strides);
    for (let left = ((turns % 4) + 4) % 4; left > 0; left--)
      turned = swapAxes(flipAxis(turned, second), first, second);
    return turned;
  },
  "may_share_memory(a: array, b: array)": mayOverlap,
  "shares_memory(a: array, b: array)"(a: NDArray, b: NDArray) {
    if (!mayOverlap(a, b)) return false;
    const unit = Math.max(a.dtype.itemsize, b.dtype.itemsize);
    const taken = new Set(bytePlaces(a).map((place) => Math.floor(place / unit)));
    return bytePlaces(b).some((place) => taken.has(Math.floor(place / unit)));
  },
};

export const strideRoutines: Routines = {
  "as_strided(x: array, shape=None, strides=None, subok=False, writeable: bool=True)"(
    x: NDArray,
    lengths,
    bytes,
    _,
    writeable: boolean,
  ) {
    const shape = lengths === null ? x.shape : asIntegers(lengths);
    const strides = bytes === null ? x.strides : asIntegers(bytes).map((stride) => stride / x.dtype.itemsize);
    if (strides.length !== shape.length || shape.some((length) => length < 0))
      throw valueError("mismatch in length of strides and shape");
    if (!strides.every(Number.isInteger))
      throw unsupported("A stride that is not a whole number of elements");
    const view = x.view(shape, strides);
    const [[low, high], [, end]] = [view, x.base ?? x].map(byteSpan);
    if (view.size > 0 && (low < 0 || high > end))
      throw valueError("these strides reach outside the array's memory");
    return writeable ? view : readOnly(view);
  },
  "sliding_window_view(x: array, window_shape, axis=None, *, writeable: bool=False)"(
    x: NDArray,
    windows,
    axis,
    writeable: boolean,
  ) {
    const lengths = asIntegers(windows);
    const axes =
      axis === null ? axesOf(x.shape) : asIntegers(axis).map((each) => normaliseAxis(each, x.ndim));
    if (axes.length !== lengths.length) {
      throw valueError(
        `Must provide matching length window_shape and axis; got ${lengths.length} window_shape elements and ${axes.length} axes elements.`,
      );
    }
    if (lengths.some((length) => length < 0))
      throw valueError("`window_shape` cannot contain negative values");
    const shape = [...x.shape];
    for (const [index, along] of axes.entries()) {
      if (shape[along] < lengths[index])
        throw valueError("window shape cannot be larger than input array shape");
      shape[along] -= lengths[index] - 1;
    }
    const view = x.view([...shape, ...lengths], [...x.strides, ...axes.map((along) => x.strides[along])]);
    return writeable ? view : readOnly(view);
  },
};

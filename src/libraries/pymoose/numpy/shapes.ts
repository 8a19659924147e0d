// NumPy's routines that make or rearrange arrays, on traced values.
import { type DType, float64 } from "#ir/dtype.ts";
import { concatenate } from "#ir/ops/indexing.ts";
import { atLeast2d, broadcastTo, expandDims, identity, squeeze, transpose } from "#ir/ops/rearrange.ts";
import { fill, shapeOf } from "#ir/ops/sources.ts";
import { elementCount } from "#ir/shape.ts";
import { getAttribute } from "#python/attributes.ts";
import { itemsOf } from "#python/convert.ts";
import { typeError } from "#python/errors.ts";
import type { Functions } from "#python/native.ts";
import { PyTuple, typeName, type Value } from "#python/values.ts";
import { apply } from "../calls.ts";
import { asDType } from "../dtypes.ts";
import { alikeOperands, Expression, literal, record } from "../expression.ts";
import { placementFor } from "../placements.ts";
import {
  along,
  axesOf,
  converted,
  dimsOf,
  flat,
  integersOf,
  lengthsOf,
  on,
  reshaped,
  shapeOperand,
  traced,
} from "./tracing.ts";

function partsOf(arrays: Value): Expression[] {
  const items = itemsOf(arrays);
  if (!items) throw typeError(`expected a list of arrays, not ${typeName(arrays)}`);
  return alikeOperands(items, placementFor());
}

export function joined(parts: readonly Value[], axis: number): Expression {
  return apply(concatenate, { axis }, parts);
}

export function permuted(x: Value, axes: readonly number[] | null): Expression {
  return apply(transpose, { axes }, [x]);
}

export function withAxes(x: Value, axes: readonly number[]): Expression {
  return apply(expandDims, { axes }, [x]);
}

function stacked(arrays: Value, axis: number): Expression {
  return joined(
    partsOf(arrays).map((part) => withAxes(part, [axis])),
    axis,
  );
}

function asArray(value: Value, dtype: Value): Expression {
  const array = value instanceof Expression ? value : stacked(value, 0);
  return dtype === null ? array : converted(array, asDType(dtype));
}

/** A value of its own, so that a kernel's stores into one leave the other as it is. */
function copied(value: Value, dtype: Value = null): Expression {
  const array = asArray(value, dtype);
  return array === (value as Expression).latest || array === value ? on(identity, array) : array;
}

function like(a: Value, dtype: Value): { dtype: DType; shape: Expression } {
  return { dtype: dtype === null ? (traced(a).dtype ?? float64) : asDType(dtype), shape: on(shapeOf, a) };
}

function filledLike(value: bigint): (a: Value, dtype: Value) => Expression {
  return (a, given) => {
    const { dtype, shape } = like(a, given);
    return record(fill, { value, dtype }, [shape], placementFor());
  };
}

function oneOrMany({ items }: PyTuple): number[] {
  return integersOf(items.length === 1 ? items[0] : new PyTuple(items));
}

function moved(a: Value, source: Value, destination: Value): Expression {
  const [from, to] = [source, destination].map((axes) => axesOf(a, axes));
  const rest = [...dimsOf(a).keys()].filter((axis) => !from.includes(axis));
  return permuted(
    a,
    dimsOf(a).map((_, axis) => from[to.indexOf(axis)] ?? (rest.shift() as number)),
  );
}

function rolled(a: Value, shift: number, axis: number): Expression {
  const length = lengthsOf(a)[axis];
  const split = length === 0 ? 0 : (length - (shift % length)) % length;
  return split === 0 ? traced(a) : joined([along(a, axis, split, null), along(a, axis, 0, split)], axis);
}

export const SHAPES: Functions = {
  "array(object, dtype=None)": copied,
  "asarray(a, dtype=None)": asArray,
  "copy(a)": copied,
  "astype(x, dtype)": copied,
  "zeros_like(a, dtype=None)": filledLike(0n),
  "empty_like(a, dtype=None)": filledLike(0n),
  "ones_like(a, dtype=None)": filledLike(1n),
  "full_like(a, fill_value, dtype=None)"(a, value, given) {
    const { dtype, shape } = like(a, given);
    const item =
      value instanceof Expression ? converted(value, dtype) : literal(value, placementFor(), dtype);
    return on(identity, record(broadcastTo, {}, [item, shape], placementFor()));
  },
  "shape(a)": (a) => getAttribute(a, "shape"),
  "ndim(a)": (a) => dimsOf(a).length,
  "size(a, axis=None)": (a, axis) => elementCount(axesOf(a, axis).map((each) => lengthsOf(a)[each])),
  "reshape(a, *shape)": (a, shape: PyTuple) => reshaped(a, oneOrMany(shape)),
  "ravel(a)": flat,
  "flatten(a)": (a) => on(identity, flat(a)),
  "transpose(a, *order, axes=None)"(a, order: PyTuple, axes) {
    return permuted(a, axes !== null ? integersOf(axes) : order.items.length > 0 ? oneOrMany(order) : null);
  },
  "swapaxes(a, axis1, axis2)"(a, first, second) {
    const [[x], [y]] = [first, second].map((axis) => axesOf(a, axis));
    return permuted(a, [...dimsOf(a).keys()].with(x, y).with(y, x));
  },
  "moveaxis(a, source, destination)": moved,
  "squeeze(a, axis=None)": (a, axis) =>
    apply(squeeze, { axes: axis === null ? null : integersOf(axis) }, [a]),
  "expand_dims(a, axis)": (a, axis) => withAxes(a, integersOf(axis)),
  "atleast_2d(a)": (a) => apply(atLeast2d, { column: false }, [a]),
  "broadcast_to(array, shape)": (a, shape) =>
    record(broadcastTo, {}, [traced(a), shapeOperand(integersOf(shape))], placementFor()),
  "flip(m, axis=None)": (m, axis) =>
    axesOf(m, axis).reduce((x, each) => along(x, each, null, null, -1), traced(m)),
  "roll(a, shift: int, axis=None)": (a, shift: number, axis) =>
    axis === null
      ? reshaped(rolled(flat(a), shift, 0), dimsOf(a))
      : axesOf(a, axis).reduce((x, each) => rolled(x, shift, each), traced(a)),
  "concatenate(arrays, axis=0)": (arrays, axis) =>
    axis === null ? joined(partsOf(arrays).map(flat), 0) : joined(partsOf(arrays), integersOf(axis)[0]),
  "stack(arrays, axis: int=0)": stacked,
  "vstack(tup)": (arrays) =>
    joined(
      partsOf(arrays).map((part) => apply(atLeast2d, { column: false }, [part])),
      0,
    ),
  "column_stack(tup)": (arrays) =>
    joined(
      partsOf(arrays).map((part) => apply(atLeast2d, { column: true }, [part])),
      1,
    ),
  "hstack(tup)"(arrays) {
    const parts = partsOf(arrays);
    return dimsOf(parts[0]).length > 1 ? joined(parts, 1) : joined(parts.map(flat), 0);
  },
};

// What NumPy's routines on traced values are written with. Each records on the innermost placement.
import type { Dim } from "#ir/dim.ts";
import { bool, type DType } from "#ir/dtype.ts";
import type { Op } from "#ir/op.ts";
import { notEqual } from "#ir/ops/logic.ts";
import { reshape } from "#ir/ops/rearrange.ts";
import { shapeOf } from "#ir/ops/sources.ts";
import { resolveAxes } from "#ir/ops/typing.ts";
import type { Shape } from "#ir/shape.ts";
import { asIndex, itemsOf } from "#python/convert.ts";
import { pyError, typeError } from "#python/errors.ts";
import { PySlice, PyTuple, type Value } from "#python/values.ts";
import { apply } from "../calls.ts";
import { asExpression, castTo, type Expression, record } from "../expression.ts";
import { index, knownLength, unknownShape } from "../indexing.ts";
import { placementFor } from "../placements.ts";

export function traced(value: Value): Expression {
  return asExpression(value, placementFor());
}

export function on(op: Op, ...operands: readonly Value[]): Expression {
  return apply(op, {}, operands);
}

export function converted(x: Value, dtype: DType): Expression {
  return castTo(traced(x), dtype, placementFor());
}

export function truthOf(x: Value): Expression {
  return traced(x).dtype === bool ? traced(x) : on(notEqual, x, 0);
}

export function isSecret(): boolean {
  return placementFor().placement.kind === "replicated";
}

export function dimsOf(x: Value): Shape {
  const type = traced(x).valueType;
  if (type.kind !== "tensor") throw typeError(`a traced ${type.kind} is no array`);
  if (type.shape === null) throw unknownShape("this value's rank");
  return type.shape;
}

export function lengthsOf(x: Value): number[] {
  return dimsOf(x).map((dim: Dim) => knownLength(dim));
}

export function integersOf(value: Value): number[] {
  return (itemsOf(value) ?? [value]).map(asIndex);
}

/** Counted from the start. `None` is all of them. */
export function axesOf(x: Value, axis: Value, rank = dimsOf(x).length): number[] {
  const axes = axis === null ? null : integersOf(axis);
  const odd = axes?.find((each) => each < -rank || each >= rank);
  if (odd !== undefined)
    throw pyError("IndexError", `axis ${odd} is out of bounds for array of dimension ${rank}`);
  if (axes && new Set(axes.map((each) => (each + rank) % rank)).size < axes.length)
    throw pyError("ValueError", "duplicate value in 'axis'");
  return resolveAxes(axes, rank);
}

export function shapeOperand(shape: Shape): Expression {
  return record(shapeOf, { shape }, [], placementFor());
}

export function reshaped(x: Value, shape: Shape): Expression {
  return record(reshape, {}, [traced(x), shapeOperand(shape)], placementFor());
}

export function flat(x: Value): Expression {
  return dimsOf(x).length === 1 ? traced(x) : reshaped(x, [-1]);
}

export function along(
  x: Value,
  axis: number,
  start: number | null,
  stop: number | null,
  step: number | null = null,
): Expression {
  const whole = Array(axis).fill(new PySlice(null, null, null));
  return index(traced(x), new PyTuple([...whole, new PySlice(start, stop, step)])) as Expression;
}

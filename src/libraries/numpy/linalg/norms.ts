import type { Task } from "#ir/task.ts";
import { asFloat, stringOf } from "#python/convert.ts";
import { valueError } from "#python/errors.ts";
import { PyFloat, type Value } from "#python/values.ts";
import { cast } from "../core/casts.ts";
import { bool, float64, realType } from "../core/dtypes.ts";
import { axesOf, type NDArray } from "../core/ndarray.ts";
import { transpose } from "../core/views.ts";
import { apply } from "../ufuncs/apply.ts";
import { times } from "../ufuncs/arithmetic.ts";
import { reduce } from "../ufuncs/fold.ts";
import { absolute, add, maximum, minimum, power, sqrt } from "../ufuncs/table.ts";
import { singularValues } from "./stacks.ts";

function extreme(array: NDArray, axis: number, sign: number): Task<NDArray> {
  return sign > 0 ? reduce(maximum, array, [axis], null, 0) : reduce(minimum, array, [axis]);
}

function* vectorNorm(array: NDArray, order: number, axis: number): Task<NDArray> {
  if (order === 0) return yield* reduce(add, cast(array, bool), [axis], array.dtype);
  const sizes = yield* apply(absolute, [array]);
  if (!Number.isFinite(order)) return yield* extreme(sizes, axis, order);
  if (order === 1) return yield* reduce(add, sizes, [axis]);
  const total = yield* reduce(add, yield* apply(power, [sizes, new PyFloat(order)]), [axis]);
  return yield* apply(power, [total, new PyFloat(1 / order)]);
}

function* matrixNorm(array: NDArray, order: number | string, axes: readonly number[]): Task<NDArray> {
  const matrices = transpose(array, [...axesOf(array.shape).filter((axis) => !axes.includes(axis)), ...axes]);
  const last = array.ndim - 2;
  if (order === "nuc") return yield* reduce(add, yield* singularValues(matrices), [last]);
  const size = Math.abs(Number(order));
  if (size === 2) return yield* extreme(yield* singularValues(matrices), last, Number(order));
  if (size !== 1 && size !== Infinity) throw valueError("Invalid norm order for matrices.");
  return yield* extreme(yield* vectorNorm(matrices, 1, size === 1 ? last : last + 1), last, Number(order));
}

/** With no order, the axes may be any number. */
export function* norm(given: NDArray, ord: Value, axes: readonly number[]): Task<NDArray> {
  const array = cast(given, given.dtype.isNumeric ? realType(given.dtype) : float64);
  const order = ord === null ? null : (stringOf(ord) ?? asFloat(ord));
  if (order === null || order === (axes.length === 1 ? 2 : "fro")) {
    return yield* apply(sqrt, [yield* reduce(add, yield* times(array, array), axes)]);
  }
  if (axes.length === 2) return yield* matrixNorm(array, order, axes);
  if (axes.length !== 1) throw valueError("Improper number of dimensions to norm.");
  if (typeof order === "string") throw valueError(`Invalid norm order '${order}' for vectors`);
  return yield* vectorNorm(array, order, axes[0]);
}

/** Shorthand with which routines are written in terms of ufuncs. */

import { mux } from "#ir/ops/logic.ts";
import type { Task } from "#ir/task.ts";
import type { Value } from "#python/values.ts";
import { asArray, unify } from "../core/coerce.ts";
import { bool, type DataType } from "../core/dtypes.ts";
import { elementwiseOnHost, isWorthHosting } from "../core/host.ts";
import { allocate, axesOf, type NDArray } from "../core/ndarray.ts";
import type { Element } from "../core/storage.ts";
import { commonShape } from "../core/views.ts";
import { isPauseDue, memoryOrder, Walk } from "../core/walk.ts";
import { apply } from "./apply.ts";
import { reduce } from "./fold.ts";
import { add, divide, logicalAnd, logicalOr, multiply, subtract } from "./table.ts";

export const plus = (x: Value, y: Value): Task<NDArray> => apply(add, [x, y]);
export const minus = (x: Value, y: Value): Task<NDArray> => apply(subtract, [x, y]);
export const times = (x: Value, y: Value): Task<NDArray> => apply(multiply, [x, y]);
export const over = (x: Value, y: Value): Task<NDArray> => apply(divide, [x, y]);

export function* allTrue(array: NDArray): Task<boolean> {
  return (yield* reduce(logicalAnd, array, axesOf(array.shape))).first === 1;
}

export function* anyTrue(array: NDArray): Task<boolean> {
  return (yield* reduce(logicalOr, array, axesOf(array.shape))).first === 1;
}

/** `np.where(condition, chosen, otherwise)`. */
export function* choose(condition: Value, chosen: Value, otherwise: Value): Task<NDArray> {
  const operands = [asArray(condition, bool), ...unify([chosen, otherwise])];
  const shape = commonShape(operands.map((operand) => operand.shape));
  const { dtype } = operands[1];
  const order = memoryOrder(shape, operands);
  if (isWorthHosting(shape, dtype)) return yield* elementwiseOnHost(mux, operands, shape, order);
  const result = allocate(dtype, shape, order);
  for (const walk = new Walk(shape, [result, ...operands], order); walk.next(); ) {
    const { offsets, steps, count } = walk;
    for (let index = 0; index < count; index++) {
      const side = operands[0].storage.get(offsets[1] + index * steps[1]) ? 2 : 3;
      result.storage.set(
        offsets[0] + index * steps[0],
        operands[side - 1].storage.get(offsets[side] + index * steps[side]),
      );
    }
    if (isPauseDue(count)) yield;
  }
  return result;
}

/** Applies a plain function to each element. Unlike a ufunc, it reports no faults. */
export function* mapElements<Each extends Element>(
  array: NDArray,
  dtype: DataType,
  transform: (element: Each) => Element,
): Task<NDArray> {
  const order = memoryOrder(array.shape, [array]);
  const result = allocate(dtype, array.shape, order);
  for (const walk = new Walk(array.shape, [result, array], order); walk.next(); ) {
    const { offsets, steps, count } = walk;
    for (let index = 0; index < count; index++) {
      result.storage.set(
        offsets[0] + index * steps[0],
        transform(array.storage.get(offsets[1] + index * steps[1]) as Each),
      );
    }
    if (isPauseDue(count)) yield;
  }
  return result;
}

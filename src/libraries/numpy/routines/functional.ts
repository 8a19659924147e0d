/** Routines that call the program's own functions, and those that step through positions. */
import type { Task } from "#ir/task.ts";
import { call, isCallable } from "#python/calls.ts";
import type { PyDict } from "#python/dict.ts";
import { valueError } from "#python/errors.ts";
import { iteratorOver, toArray } from "#python/iteration.ts";
import { defineFunction } from "#python/native.ts";
import { currentRun } from "#python/run.ts";
import { PyTuple, pair, type Value } from "#python/values.ts";
import { cast, elementsOf, reshape } from "../core/casts.ts";
import { asArray, asArrays, asSpreadIntegers, tupleOf } from "../core/coerce.ts";
import { defineRoutine, type Routines } from "../core/define.ts";
import { asDataType, bool, type DataType, object, stringType } from "../core/dtypes.ts";
import { getItem, setItem, subarray } from "../core/indexing.ts";
import { allocate, axesOf, MAX_RANK, type NDArray, type Shape, sizeOf, stridesOf } from "../core/ndarray.ts";
import { box, toPython } from "../core/scalars.ts";
import { broadcastAll, normaliseAxis, pickAxis, transpose } from "../core/views.ts";
import { memoryOrder, offsetsOf } from "../core/walk.ts";
import { filled, readOnly } from "./creation.ts";
import { stack } from "./joining.ts";

function* positionsIn(shape: Shape): Generator<PyTuple> {
  const strides = stridesOf(shape);
  for (let at = 0; at < sizeOf(shape); at++)
    yield new PyTuple(strides.map((stride, axis) => Math.floor(at / stride) % shape[axis]));
}

function* callOnElements(
  callee: Value,
  args: readonly Value[],
  keywords: PyDict,
  types: readonly DataType[] | undefined,
): Task<Value> {
  const names = [...keywords.entries.keys()] as string[];
  const arrays = broadcastAll([...args, ...keywords.entries.values()].map((value) => asArray(value)));
  const columns = arrays.map((array) => elementsOf(array));
  const shape = arrays[0]?.shape ?? [];
  if (sizeOf(shape) === 0 && !types)
    throw valueError("cannot call `vectorize` on size 0 inputs unless `otypes` is set");
  function* callAt(at: number, wrap: typeof box): Task<readonly Value[]> {
    const values = columns.map((column, index) => wrap(arrays[index].dtype, column[at]));
    const named = new Map(names.map((name, index) => [name, values[args.length + index]]));
    const result = yield* call(callee, values.slice(0, args.length), named.size > 0 ? named : undefined);
    if (currentRun().machine.tick()) yield;
    return result instanceof PyTuple && types?.length !== 1 ? result.items : [result];
  }
  // Like NumPy, learn the dtypes from an extra call on the first elements.
  const dtypes = types ?? (yield* callAt(0, box)).map((result) => asArray(result).dtype);
  const results = dtypes.map(() => allocate(object, shape));
  for (let at = 0; at < sizeOf(shape); at++) {
    for (const [index, value] of (yield* callAt(at, toPython)).entries())
      results[index]?.storage.set(at, value);
  }
  return tupleOf(
    results.map((result, index) => cast(result, dtypes[index].kind === "U" ? stringType(0) : dtypes[index])),
  );
}

function vectorised(callee: Value, types: readonly DataType[] | undefined): Value {
  const body = ({ items }: PyTuple, keywords: PyDict): Task<Value> =>
    callOnElements(callee, items, keywords, types);
  return defineFunction(...defineRoutine("vectorized(*args, **keywords)", body));
}

export const functionalRoutines: Routines = {
  *"vectorize(pyfunc, otypes=None, doc=None, excluded=!, cache=False, signature=!)"(callee, given) {
    return vectorised(callee, given === null ? undefined : (yield* toArray(given)).map(asDataType));
  },
  "frompyfunc(func, nin: int, nout: int, /)": (callee, _, count: number) =>
    vectorised(
      callee,
      Array.from({ length: Math.min(count, MAX_RANK) }, () => object),
    ),
  *"apply_along_axis(func1d, axis: int, arr: array, *args, **keywords)"(
    callee,
    along: number,
    array: NDArray,
    { items }: PyTuple,
    keywords: PyDict,
  ) {
    const axis = normaliseAxis(along, array.ndim);
    const others = pickAxis(array, axis, 0);
    if (others.size === 0) throw valueError("Cannot apply_along_axis when any iteration dimensions are 0");
    const results: NDArray[] = [];
    for (const offset of offsetsOf(others)) {
      const lane = array.view([array.shape[axis]], [array.strides[axis]], offset);
      results.push(asArray(yield* call(callee, [lane, ...items], keywords.asKeywords())));
    }
    const [{ dtype, shape }] = results;
    const joined = reshape(yield* stack(results, 0, dtype), [...others.shape, ...shape]);
    const order = axesOf(joined.shape);
    return transpose(joined, order.slice(0, others.ndim).toSpliced(axis, 0, ...order.slice(others.ndim)));
  },
  *"piecewise(x: array, condlist, funclist)"(x: NDArray, conditions, functions) {
    const [masks, pieces] = [asArrays(conditions).map((mask) => cast(mask, bool)), yield* toArray(functions)];
    if (pieces.length === masks.length + 1) {
      const rest = filled(allocate(bool, x.shape), true);
      for (const mask of masks) setItem(rest, mask, false);
      masks.push(rest);
    }
    if (pieces.length !== masks.length) {
      throw valueError(
        `with ${masks.length} condition(s), either ${masks.length} or ${masks.length + 1} functions are expected`,
      );
    }
    const result = allocate(x.dtype, x.shape);
    for (const [index, mask] of masks.entries()) {
      const [piece, inside] = [pieces[index], subarray(x, mask)];
      if (inside.size > 0) setItem(result, mask, isCallable(piece) ? yield* call(piece, [inside]) : piece);
    }
    return result;
  },
  "ndindex(*shape)": (shape: PyTuple) => iteratorOver(positionsIn(asSpreadIntegers(shape))),
  "ndenumerate(arr: array)": (array: NDArray) =>
    iteratorOver(
      (function* () {
        for (const position of positionsIn(array.shape)) yield pair(position, getItem(array, position));
      })(),
    ),
  "nditer(op: array, flags=!, op_flags=!, order=!)": (array: NDArray) =>
    iteratorOver(
      Array.from(offsetsOf(transpose(array, memoryOrder(array.shape, [array]))), (offset) =>
        readOnly(array.view([], [], offset)),
      ),
    ),
};

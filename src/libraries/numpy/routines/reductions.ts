/** Sums, extremes, means and variances, each with the form that skips NaN. */
import type { Task } from "#ir/task.ts";
import { typeError, valueError } from "#python/errors.ts";
import { PyIterator } from "#python/iteration.ts";
import { holds } from "#python/operators.ts";
import { immediately } from "#python/run.ts";
import type { Value } from "#python/values.ts";
import { assign, cast, contiguous } from "../core/casts.ts";
import { alongAxis, asArray, asAxes, weakType } from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import { bool, type DataType, float16, float32, float64, int64, realType } from "../core/dtypes.ts";
import { runtimeWarning } from "../core/faults.ts";
import { NDArray, shapeText, sizeOf } from "../core/ndarray.ts";
import { unwrap } from "../core/scalars.ts";
import type { Elements } from "../core/storage.ts";
import { broadcastTo, sameLengths } from "../core/views.ts";
import { apply } from "../ufuncs/apply.ts";
import { anyTrue, choose, mapElements, minus, over, times } from "../ufuncs/arithmetic.ts";
import { accumulate, reduce } from "../ufuncs/fold.ts";
import { keepAxes, reduceLanes } from "../ufuncs/lanes.ts";
import {
  add,
  equal,
  fmax,
  fmin,
  isNan,
  lessEqual,
  logicalAnd,
  logicalOr,
  maximum,
  minimum,
  multiply,
  sqrt,
} from "../ufuncs/table.ts";
import type { Ufunc } from "../ufuncs/ufunc.ts";
import { concatenate } from "./joining.ts";
import { diagonalOf } from "./shapes.ts";

/** Hands back a result: in `out` if there is one, and as a scalar if it has no axes. */
export function deliver(result: NDArray, out: Value): Value {
  if (out === null) return unwrap(result);
  if (!(out instanceof NDArray)) throw typeError("output must be an array");
  if (!sameLengths(out.shape, result.shape)) {
    throw valueError(
      `output has shape ${shapeText(out.shape)}, but the result has shape ${shapeText(result.shape)}`,
    );
  }
  assign(out, result);
  return out;
}

/** Runs a reduction under the arguments that they all share. */
export function* reduced(
  array: NDArray,
  axis: Value,
  keepsAxes: boolean,
  out: Value,
  reduction: (axes: number[]) => Task<NDArray>,
): Task<Value> {
  const axes = array.ndim === 0 && (axis === 0 || axis === -1) ? [] : asAxes(axis, array.ndim);
  const result = yield* reduction(axes);
  return deliver(keepsAxes ? keepAxes(result, axes) : result, out);
}

/** Which elements count, if not all do. */
function* maskOf(array: NDArray, where: NDArray | null, skipsNan: boolean): Task<NDArray | null> {
  const given = where && broadcastTo(cast(where, bool), array.shape);
  if (!skipsNan || array.dtype.kind !== "f") return given;
  const present = yield* apply(equal, [array, array]);
  return given ? yield* apply(logicalAnd, [given, present]) : present;
}

function* masked(array: NDArray, mask: NDArray | null, filler: Value): Task<NDArray> {
  return mask ? yield* choose(mask, array, asArray(filler, array.dtype)) : array;
}

/** Summing a generator would give the generator, which nobody means. */
function refuseIterator({ ndim, first }: NDArray): void {
  if (ndim > 0 || !(first instanceof PyIterator)) return;
  throw typeError(
    "Calling np.sum(generator) is deprecated. Use np.sum(np.fromiter(generator)) or the python sum builtin instead.",
  );
}

export function* fold(
  ufunc: Ufunc,
  array: NDArray,
  axes: number[],
  dtype: DataType | null,
  initial: Value | undefined,
  where: NDArray | null,
  skipsNan = false,
): Task<NDArray> {
  if (ufunc === add) refuseIterator(array);
  const mask = yield* maskOf(array, where, skipsNan);
  const filler = ufunc.definition.identity ?? initial;
  if (mask && filler === undefined) {
    throw valueError(
      `reduction operation '${ufunc.name}' does not have an identity, so to use a where mask one has to specify 'initial'`,
    );
  }
  return yield* reduce(ufunc, yield* masked(array, mask, filler as Value), axes, dtype, initial ?? undefined);
}

function* countOf(array: NDArray, axes: readonly number[], mask: NDArray | null): Task<NDArray> {
  return mask ? yield* reduce(add, mask, axes) : asArray(sizeOf(axes.map((axis) => array.shape[axis])));
}

/** A total over a count, in the total's dtype. Where the count is not positive it warns, and gives NaN. */
function* share(total: NDArray, count: NDArray, warning: string): Task<NDArray> {
  const isEmpty =
    count.ndim === 0 ? (count.first as number) <= 0 : yield* anyTrue(yield* apply(lessEqual, [count, 0]));
  // One Python number over a count is a NumPy float, as the count is a NumPy integer.
  if (total.ndim === 0 && weakType(total.first) && total.dtype.kind === "O")
    return yield* share(cast(total, float64), count, warning);
  if (!isEmpty) return cast(yield* over(total, count), total.dtype);
  runtimeWarning(warning);
  const divisor = yield* mapElements(count, float64, (each: number) => (each > 0 ? each : NaN));
  return cast(yield* over(total, divisor), total.dtype);
}

export function* mean(
  array: NDArray,
  axes: readonly number[],
  dtype?: DataType | null,
  mask: NDArray | null = null,
): Task<NDArray> {
  const isHalf = !dtype && array.dtype === float16;
  const total = yield* reduce(
    add,
    yield* masked(array, mask, 0),
    axes,
    dtype ?? (isHalf ? float32 : realType(array.dtype)),
  );
  const result = yield* share(total, yield* countOf(array, axes, mask), "Mean of empty slice");
  return isHalf ? cast(result, float16) : result;
}

export function* variance(
  array: NDArray,
  axes: readonly number[],
  lost: Value = 0,
  dtype?: DataType | null,
  mask: NDArray | null = null,
): Task<NDArray> {
  const centre = keepAxes(yield* mean(array, axes, dtype, mask), axes);
  const deviations = yield* masked(yield* minus(array, centre), mask, 0);
  const total = yield* reduce(add, yield* times(deviations, deviations), axes, dtype);
  return yield* share(
    total,
    yield* minus(yield* countOf(array, axes, mask), lost),
    "Degrees of freedom <= 0 for slice",
  );
}

function extremeOfDoubles(lane: Float64Array, sign: number): number {
  let best = 0;
  for (let at = 0, most = -Infinity; at < lane.length; at++) {
    const value = sign * lane[at];
    if (value <= most) continue;
    if (Number.isNaN(value)) return at;
    best = at;
    most = value;
  }
  return best;
}

/** The first extreme's position. A NaN beats everything unless it is skipped. */
function extremePosition(lane: Elements, dtype: DataType, relation: "<" | ">", skipsNan: boolean): number {
  if (lane instanceof Float64Array && !skipsNan) return extremeOfDoubles(lane, relation === ">" ? 1 : -1);
  let best = -1;
  for (let at = 0; at < lane.length; at++) {
    const element = lane[at] as number;
    if (Number.isNaN(element)) {
      if (!skipsNan) return at;
    } else if (best < 0) best = at;
    else if (!dtype.isNumeric) best = immediately(holds(relation, element, lane[best])) ? at : best;
    else if (relation === ">" ? element > (lane[best] as number) : element < (lane[best] as number))
      best = at;
  }
  if (best < 0) throw valueError("All-NaN slice encountered");
  return best;
}

const SUMS = "a: array, axis=None, dtype: dtype=None, out=None, keepdims: bool=False";
const EXTREMES = "a: array, axis=None, out=None, keepdims: bool=False";
const SPREADS =
  "a: array, axis=None, dtype: dtype=None, out=None, ddof=0, keepdims: bool=False, *, where: array=None";

function extreme(ufunc: Ufunc) {
  return (
    a: NDArray,
    axis: Value,
    out: Value,
    keeps: boolean,
    initial: Value | undefined,
    where: NDArray | null,
  ): Task<Value> =>
    reduced(a, axis, keeps, out, function* (axes) {
      const result = yield* fold(ufunc, a, axes, null, initial, where);
      const skipsNan = (ufunc === fmax || ufunc === fmin) && a.dtype.kind === "f";
      if (skipsNan && (yield* anyTrue(yield* apply(isNan, [result]))))
        runtimeWarning("All-NaN slice encountered");
      return result;
    });
}

/** The reductions that have a form for skipping NaN, in one form or the other. */
function family(prefix: "" | "nan"): Routines {
  const skipsNan = prefix === "nan";
  const total =
    (ufunc: Ufunc) =>
    (
      a: NDArray,
      axis: Value,
      dtype: DataType | null,
      out: Value,
      keeps: boolean,
      initial: Value | undefined,
      where: NDArray | null,
    ) =>
      reduced(a, axis, keeps, out, (axes) => fold(ufunc, a, axes, dtype, initial, where, skipsNan));
  const spread =
    (isRoot: boolean) =>
    (
      a: NDArray,
      axis: Value,
      dtype: DataType | null,
      out: Value,
      lost: Value,
      keeps: boolean,
      where: NDArray | null,
    ) =>
      reduced(a, axis, keeps, out, function* (axes) {
        const result = yield* variance(a, axes, lost, dtype, yield* maskOf(a, where, skipsNan));
        return isRoot ? yield* apply(sqrt, [result]) : result;
      });
  const running = (ufunc: Ufunc) =>
    function* (a: NDArray, along: number | null, dtype: DataType | null, out: Value): Task<Value> {
      const values = yield* masked(a, yield* maskOf(a, null, skipsNan), ufunc.definition.identity as number);
      return deliver(yield* accumulate(ufunc, ...alongAxis(values, along), dtype), out);
    };
  const position =
    (name: string, relation: "<" | ">") => (a: NDArray, axis: number | null, out: Value, keeps: boolean) =>
      reduced(a, axis, keeps, out, (axes) => {
        if (axes.some((each) => a.shape[each] === 0))
          throw valueError(`attempt to get ${name} of an empty sequence`);
        const array = axis === null ? contiguous(a) : a;
        return reduceLanes(array, axes, int64, (lane) => extremePosition(lane, a.dtype, relation, skipsNan));
      });
  return {
    [`${prefix}sum(${SUMS}, initial=?, where: array=None)`]: total(add),
    [`${prefix}prod(${SUMS}, initial=?, where: array=None)`]: total(multiply),
    [`${prefix}max(${EXTREMES}, initial=?, where: array=None)`]: extreme(skipsNan ? fmax : maximum),
    [`${prefix}min(${EXTREMES}, initial=?, where: array=None)`]: extreme(skipsNan ? fmin : minimum),
    [`${prefix}mean(${SUMS}, *, where: array=None)`]: (
      a: NDArray,
      axis,
      dtype: DataType | null,
      out,
      keeps: boolean,
      where: NDArray | null,
    ) =>
      reduced(a, axis, keeps, out, function* (axes) {
        return yield* mean(a, axes, dtype, yield* maskOf(a, where, skipsNan));
      }),
    [`${prefix}var(${SPREADS})`]: spread(false),
    [`${prefix}std(${SPREADS})`]: spread(true),
    [`${prefix}cumsum(a: array, axis: int=None, dtype: dtype=None, out=None)`]: running(add),
    [`${prefix}cumprod(a: array, axis: int=None, dtype: dtype=None, out=None)`]: running(multiply),
    [`${prefix}argmax(a: array, axis: int=None, out=None, *, keepdims: bool=False)`]: position("argmax", ">"),
    [`${prefix}argmin(a: array, axis: int=None, out=None, *, keepdims: bool=False)`]: position("argmin", "<"),
  };
}

function cumulative(ufunc: Ufunc) {
  return function* (
    x: NDArray,
    along: number | null,
    dtype: DataType | null,
    includesStart: boolean,
  ): Task<NDArray> {
    if (along === null && x.ndim > 1)
      throw valueError("For arrays which have more than one dimension ``axis`` argument is required.");
    const [array, axis] = alongAxis(x, along);
    const totals = yield* accumulate(ufunc, array, axis, dtype);
    const start = broadcastTo(
      asArray(ufunc.definition.identity as number, totals.dtype),
      array.shape.with(axis, 1),
    );
    return includesStart ? yield* concatenate([start, totals], axis) : totals;
  };
}

const CUMULATIVE = "x: array, /, *, axis: int=None, dtype: dtype=None, include_initial: bool=False";

function logicalFold(ufunc: Ufunc) {
  return (a: NDArray, axis: Value, out: Value, keeps: boolean, where: NDArray | null): Task<Value> =>
    reduced(a, axis, keeps, out, (axes) => fold(ufunc, cast(a, bool), axes, null, undefined, where));
}

export const reductionRoutines: Routines = {
  ...family(""),
  ...family("nan"),
  [`cumulative_sum(${CUMULATIVE})`]: cumulative(add),
  [`cumulative_prod(${CUMULATIVE})`]: cumulative(multiply),
  [`amax(${EXTREMES}, initial=?, where: array=None)`]: extreme(maximum),
  [`amin(${EXTREMES}, initial=?, where: array=None)`]: extreme(minimum),
  [`all(${EXTREMES}, *, where: array=None)`]: logicalFold(logicalAnd),
  [`any(${EXTREMES}, *, where: array=None)`]: logicalFold(logicalOr),
  [`ptp(${EXTREMES})`]: (a: NDArray, axis, out, keeps: boolean) =>
    reduced(a, axis, keeps, out, function* (axes) {
      return yield* minus(yield* reduce(maximum, a, axes), yield* reduce(minimum, a, axes));
    }),
  "count_nonzero(a: array, axis=None, *, keepdims: bool=False)": (a: NDArray, axis, keeps: boolean) =>
    reduced(a, axis, keeps, null, (axes) => reduce(add, cast(a, bool), axes)),
  "trace(a: array, offset: int=0, axis1: int=0, axis2: int=1, dtype: dtype=None)"(
    a: NDArray,
    shift: number,
    rows: number,
    columns: number,
    dtype: DataType | null,
  ) {
    const line = diagonalOf(a, shift, rows, columns);
    return reduced(line, -1, false, null, (axes) => reduce(add, line, axes, dtype));
  },
};

/** Medians, quantiles, weighted averages and covariances. */
import type { Task } from "#ir/task.ts";
import { pyError, typeError, unsupported, valueError } from "#python/errors.ts";
import { PyFloat, pair, type Value } from "#python/values.ts";
import { cast, copy, floatsOf, reshape } from "../core/casts.ts";
import { asArray, asAxes, weakType } from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import { type DataType, float64, promote, realType } from "../core/dtypes.ts";
import { runtimeWarning } from "../core/faults.ts";
import { axesOf, type NDArray, sizeOf } from "../core/ndarray.ts";
import { unwrap } from "../core/scalars.ts";
import { type Elements, roundHalfEven } from "../core/storage.ts";
import { broadcastTo, diagonal, insertAxis, sameLengths, transpose, withRank } from "../core/views.ts";
import { apply } from "../ufuncs/apply.ts";
import { anyTrue, mapElements, minus, over, times } from "../ufuncs/arithmetic.ts";
import { reduce } from "../ufuncs/fold.ts";
import { keepAxes, mapLanes } from "../ufuncs/lanes.ts";
import { add, equal, sqrt } from "../ufuncs/table.ts";
import { concatenate } from "./joining.ts";
import { matmul } from "./products.ts";
import { deliver, mean } from "./reductions.ts";
import { sortLane } from "./sorting.ts";

type Estimator = (sorted: Elements<number>, fraction: number, dtype: DataType) => number;

function interpolate(sorted: Elements<number>, place: number, dtype: DataType): number {
  const [low, high] = [Math.floor(place), Math.ceil(place)].map((at) => Number(sorted[at]));
  const weight = place - Math.floor(place);
  const gap = dtype.convert(high - low) as number;
  return weight >= 0.5 ? high - gap * (1 - weight) : low + gap * weight;
}

const pick =
  (choose: (place: number) => number): Estimator =>
  (sorted, fraction) =>
    sorted[choose((sorted.length - 1) * fraction)];

export const linearQuantile: Estimator = (sorted, fraction, dtype) =>
  interpolate(sorted, (sorted.length - 1) * fraction, dtype);

/** These give one of the elements, and so keep its dtype. */
const PICKS = new Map<string, Estimator>([
  ["lower", pick(Math.floor)],
  ["higher", pick(Math.ceil)],
  ["nearest", pick(roundHalfEven)],
  ["inverted_cdf", (sorted, fraction) => sorted[Math.max(0, Math.ceil(sorted.length * fraction) - 1)]],
]);

const BLENDS = new Map<string, Estimator>([
  ["linear", linearQuantile],
  [
    "midpoint",
    (sorted, fraction, dtype) => {
      const place = (sorted.length - 1) * fraction;
      return interpolate(sorted, (Math.floor(place) + Math.ceil(place)) / 2, dtype);
    },
  ],
]);

const middle: Estimator = (sorted) =>
  (0 + Number(sorted[(sorted.length - 1) >> 1]) + Number(sorted[sorted.length >> 1])) / 2;

interface Quantiles {
  readonly fractions: NDArray;
  readonly estimate: Estimator;
  readonly dtype: DataType;
  readonly skipsNan: boolean;
}

function* quantiles(
  array: NDArray,
  axis: Value,
  keepsAxes: boolean,
  { fractions, estimate, dtype, skipsNan }: Quantiles,
): Task<NDArray> {
  if (!array.dtype.isNumeric)
    throw unsupported(`A median or quantile of an array of dtype ${array.dtype.name}`);
  const axes = asAxes(axis, array.ndim);
  const kept = axesOf(array.shape).filter((each) => !axes.includes(each));
  const shape = kept.map((each) => array.shape[each]);
  const lanes = reshape(transpose(array, [...axes, ...kept]), [
    sizeOf(axes.map((each) => array.shape[each])),
    sizeOf(shape),
  ]);
  const wanted = floatsOf(fractions);
  function* estimates(lane: Elements<number>): Task<ArrayLike<number>> {
    const sorted = yield* sortLane(lane, array.dtype);
    let count = sorted.length;
    while (Number.isNaN(sorted[count - 1])) count--;
    if (count === 0 && (skipsNan || lane.length === 0))
      runtimeWarning(lane.length > 0 ? "All-NaN slice encountered" : "Mean of empty slice");
    if (count === 0 || (count < sorted.length && !skipsNan)) return wanted.map(() => NaN);
    const present = count < sorted.length ? sorted.slice(0, count) : sorted;
    return Array.from(wanted, (fraction) => estimate(present, fraction, dtype));
  }
  const result = yield* mapLanes(lanes, 0, dtype, estimates, wanted.length);
  return reshape(result, [
    ...fractions.shape,
    ...(keepsAxes ? array.shape.map((length, each) => (axes.includes(each) ? 1 : length)) : shape),
  ]);
}

function orderStatistics(prefix: "" | "nan"): Routines {
  const skipsNan = prefix === "nan";
  const quantile = (scale: number) =>
    function* (
      a: NDArray,
      q: Value,
      axis: Value,
      out: Value,
      _overwrite: Value,
      given: string,
      keeps: boolean,
    ): Task<Value> {
      const fractions = yield* over(asArray(q, float64), scale);
      if (floatsOf(fractions).some((fraction) => !(fraction >= 0 && fraction <= 1))) {
        throw valueError(`${scale === 1 ? "Quantiles" : "Percentiles"} must be in the range [0, ${scale}]`);
      }
      // The only integer quantiles are the extremes, which keep the dtype.
      const method = given === "linear" && scale === 1 && asArray(q).dtype.isInteger ? "lower" : given;
      const estimate = PICKS.get(method) ?? BLENDS.get(method);
      if (!estimate) throw unsupported(`The quantile method '${method}'`);
      const blended = weakType(q)
        ? realType(a.dtype)
        : promote(realType(a.dtype), realType(asArray(q).dtype));
      return deliver(
        yield* quantiles(a, axis, keeps, {
          fractions,
          estimate,
          dtype: PICKS.has(method) ? a.dtype : blended,
          skipsNan,
        }),
        out,
      );
    };
  const parameters =
    "a: array, q, axis=None, out=None, overwrite_input=False, method: str='linear', keepdims: bool=False, *, weights=!";
  return {
    *[`${prefix}median(a: array, axis=None, out=None, overwrite_input=False, keepdims: bool=False)`](
      a: NDArray,
      axis,
      out,
      _,
      keeps: boolean,
    ) {
      return deliver(
        yield* quantiles(a, axis, keeps, {
          fractions: asArray(0),
          estimate: middle,
          dtype: realType(a.dtype),
          skipsNan,
        }),
        out,
      );
    },
    [`${prefix}percentile(${parameters})`]: quantile(100),
    [`${prefix}quantile(${parameters})`]: quantile(1),
  };
}

function* average(
  array: NDArray,
  axis: Value,
  given: NDArray | null,
  givesTotal: boolean,
  keepsAxes: boolean,
): Task<Value> {
  const axes = asAxes(axis, array.ndim);
  let [result, total] = [array, asArray(sizeOf(axes.map((each) => array.shape[each])), float64)];
  if (given) {
    let weights = given;
    if (!sameLengths(array.shape, given.shape)) {
      if (axis === null) throw typeError("Axis must be specified when shapes of a and weights differ.");
      if (
        !sameLengths(
          given.shape,
          axes.map((each) => array.shape[each]),
        )
      ) {
        throw valueError("Shape of weights must be consistent with shape of a along specified axis.");
      }
      const ordered = transpose(
        given,
        axesOf(axes).sort((x, y) => axes[x] - axes[y]),
      );
      weights = reshape(
        ordered,
        array.shape.map((length, each) => (axes.includes(each) ? length : 1)),
      );
    }
    const dtype = promote(realType(array.dtype), given.dtype);
    total = yield* reduce(add, weights, axes, dtype);
    if (yield* anyTrue(yield* apply(equal, [total, 0])))
      throw pyError("ZeroDivisionError", "Weights sum to zero, can't be normalized");
    result = yield* over(yield* reduce(add, yield* times(cast(array, dtype), weights), axes), total);
  } else result = yield* mean(array, axes);
  const [value, weight] = [result, copy(broadcastTo(total, result.shape))].map((each) =>
    unwrap(keepsAxes ? keepAxes(each, axes) : each),
  );
  return givesTotal ? pair(value, weight) : value;
}

/** Always a matrix, even for one variable. */
function* covariance(first: NDArray, second: NDArray | null, byRows: boolean, lost: number): Task<NDArray> {
  const parts = (second ? [first, second] : [first]).map((part, index) => {
    if (part.ndim > 2) throw valueError(`${index ? "y" : "m"} has more than 2 dimensions`);
    return byRows || part.ndim < 2 ? withRank(part, 2) : transpose(part);
  });
  const variables = yield* concatenate(parts, 0, float64);
  const freedom = variables.shape[1] - lost;
  if (freedom <= 0) runtimeWarning("Degrees of freedom <= 0 for slice");
  const centred = yield* minus(variables, insertAxis(yield* mean(variables, [1]), 1));
  return yield* times(yield* matmul(centred, transpose(centred)), new PyFloat(1 / Math.max(0, freedom)));
}

export const statisticRoutines: Routines = {
  ...orderStatistics(""),
  ...orderStatistics("nan"),
  "average(a: array, axis=None, weights: array=None, returned: bool=False, *, keepdims: bool=False)": average,
  *"cov(m: array, y: array=None, rowvar: bool=True, bias: bool=False, ddof: int=None, fweights=!, aweights=!)"(
    m: NDArray,
    y: NDArray | null,
    byRows: boolean,
    isBiased: boolean,
    lost: number | null,
  ) {
    const matrix = yield* covariance(m, y, byRows, lost ?? Number(!isBiased));
    return matrix.size === 1 ? reshape(matrix, []) : matrix;
  },
  *"corrcoef(x: array, y: array=None, rowvar: bool=True)"(x: NDArray, y: NDArray | null, byRows: boolean) {
    const matrix = yield* covariance(x, y, byRows, 1);
    if (matrix.size === 1) return unwrap(reshape(yield* over(matrix, matrix), []));
    const spreads = yield* apply(sqrt, [diagonal(matrix)]);
    const scaled = yield* over(yield* over(matrix, insertAxis(spreads, 1)), spreads);
    return yield* mapElements(scaled, float64, (value: number) => Math.max(-1, Math.min(value, 1)));
  },
};

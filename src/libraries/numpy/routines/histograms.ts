/** Counting elements into bins. */
import type { Task } from "#ir/task.ts";
import { asIndex, itemsOf, stringOf } from "#python/convert.ts";
import { unsupported, valueError } from "#python/errors.ts";
import { floatRepr } from "#python/text.ts";
import { PyFloat, PyTuple, pair, type Value } from "#python/values.ts";
import { cast, checkCast, floatsOf } from "../core/casts.ts";
import { asArray } from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import { type DataType, float64, int64, realType } from "../core/dtypes.ts";
import { allocate, fromElements, type NDArray } from "../core/ndarray.ts";
import { unwrap } from "../core/scalars.ts";
import { flipAxis, sameLengths } from "../core/views.ts";
import { isPauseDue } from "../core/walk.ts";
import { minus, over } from "../ufuncs/arithmetic.ts";
import { pairwiseSum } from "../ufuncs/fold.ts";
import { linspace, openGrid } from "./creation.ts";
import { variance } from "./reductions.ts";
import { differences } from "./sequences.ts";
import { bisect, searchSorted } from "./sorting.ts";
import { linearQuantile } from "./statistics.ts";

function extent(values: Float64Array): [number, number] {
  return [
    values.reduce((a, b) => Math.min(a, b), Infinity),
    values.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
}

/** The bin width that a named rule gives sorted values. */
function* ruleWidth(rule: string, sorted: Float64Array): Task<number> {
  const count = sorted.length;
  const span = sorted[count - 1] - sorted[0];
  const [sturges, sqrt] = [span / (Math.log2(count) + 1), span / Math.sqrt(count)];
  const fd =
    2 * (linearQuantile(sorted, 0.75, float64) - linearQuantile(sorted, 0.25, float64)) * count ** (-1 / 3);
  if (rule === "scott") {
    const spread = Math.sqrt((yield* variance(fromElements(float64, sorted), [0])).first as number);
    return ((24 * Math.sqrt(Math.PI)) / count) ** (1 / 3) * spread;
  }
  const widths = {
    sturges,
    sqrt,
    fd,
    rice: span / (2 * count ** (1 / 3)),
    auto: Math.min(Math.max(fd, sqrt / 2), sturges),
  };
  if (!Object.hasOwn(widths, rule)) throw unsupported(`The rule '${rule}' for bins`);
  return widths[rule as keyof typeof widths];
}

function* binEdges(array: NDArray, bins: Value, range: Value): Task<NDArray> {
  const rule = stringOf(bins);
  if (rule === undefined && asArray(bins).ndim > 0) {
    const edges = asArray(bins);
    if (edges.ndim > 1) throw valueError("`bins` must be 1d, when an array");
    if (floatsOf(edges).some((edge, at, all) => edge > all[at + 1]))
      throw valueError("`bins` must increase monotonically, when an array");
    return edges;
  }
  const values = floatsOf(array);
  let [low, high] = range !== null ? floatsOf(asArray(range)) : array.size > 0 ? extent(values) : [0, 1];
  if (low > high) throw valueError("max must be larger than min in range parameter.");
  if (!Number.isFinite(low) || !Number.isFinite(high)) {
    throw valueError(
      `${range === null ? "autodetected" : "supplied"} range of [${floatRepr(low)}, ${floatRepr(high)}] is not finite`,
    );
  }
  if (low === high) [low, high] = [low - 0.5, high + 0.5];
  let count = rule === undefined ? asIndex(bins) : 1;
  if (rule !== undefined) {
    const width = yield* ruleWidth(rule, values.filter((value) => value >= low && value <= high).sort());
    if (width > 0) count = Math.ceil((high - low) / (array.dtype.isInteger ? Math.max(width, 1) : width));
  }
  if (count < 1) throw valueError("`bins` must be positive, when an integer");
  const dtype = realType(array.dtype);
  const [edges] = yield* linspace(
    ...([low, high].map((end) => asArray(new PyFloat(end), range === null ? dtype : float64)) as [
      NDArray,
      NDArray,
    ]),
    count + 1,
  );
  return cast(edges, dtype);
}

/** Counts points, given by one array of coordinates for each array of edges. The last bin includes its right edge. */
function* countInBins(
  coordinates: readonly NDArray[],
  edges: readonly NDArray[],
  weights: NDArray | null,
  dtype: DataType,
  isDensity: boolean,
): Task<NDArray> {
  if (weights && !sameLengths(weights.shape, coordinates[0].shape))
    throw valueError("weights should have the same shape as a.");
  const shape = edges.map(({ size }) => Math.max(0, size - 1));
  let result = allocate(float64, shape);
  const counts = floatsOf(result);
  const [columns, bounds, amounts] = [
    coordinates.map(floatsOf),
    edges.map(floatsOf),
    weights && floatsOf(weights),
  ];
  for (let at = 0; at < columns[0].length; at++) {
    let bin = 0;
    for (let axis = 0; axis < shape.length; axis++) {
      const value = columns[axis][at];
      const index =
        value === bounds[axis].at(-1) ? shape[axis] - 1 : bisect(bounds[axis], value, "right") - 1;
      bin = index >= 0 && index < shape[axis] ? bin * shape[axis] + index : NaN;
    }
    if (bin >= 0) counts[bin] += amounts ? amounts[at] : 1;
    if (isPauseDue(4)) yield;
  }
  if (!isDensity) return cast(result, dtype);
  const widths: NDArray[] = [];
  for (const each of edges) widths.push(cast(yield* differences(each, 0), float64));
  for (const width of openGrid(widths)) result = yield* over(result, width);
  return yield* over(result, new PyFloat(pairwiseSum(counts)));
}

export const histogramRoutines: Routines = {
  *"histogram(a: array, bins=10, range=None, density: bool=None, weights: array=None)"(
    a: NDArray,
    bins,
    range,
    isDensity: boolean,
    weights: NDArray | null,
  ) {
    const edges = yield* binEdges(a, bins, range);
    return pair(yield* countInBins([a], [edges], weights, weights?.dtype ?? int64, isDensity), edges);
  },
  "histogram_bin_edges(a: array, bins=10, range=None)": binEdges,
  *"histogram2d(x: array, y: array, bins=10, range=None, density: bool=None, weights: array=None)"(
    x: NDArray,
    y: NDArray,
    bins,
    range,
    isDensity: boolean,
    weights: NDArray | null,
  ) {
    if (x.size !== y.size) throw valueError("x and y must have the same length.");
    const edges: NDArray[] = [];
    for (const [axis, values] of [x, y].entries()) {
      const own = itemsOf(bins)?.length === 2 ? (itemsOf(bins) as Value[])[axis] : bins;
      edges.push(yield* binEdges(values, own, itemsOf(range)?.[axis] ?? null));
    }
    return new PyTuple([yield* countInBins([x, y], edges, weights, float64, isDensity), ...edges]);
  },
  "bincount(x: array, /, weights: array=None, minlength: int=0)"(
    x: NDArray,
    weights: NDArray | null,
    least: number,
  ) {
    if (x.ndim !== 1)
      throw valueError(`object ${x.ndim > 1 ? "too deep" : "of too small depth"} for desired array`);
    if (x.size > 0 && !x.dtype.isInteger) checkCast(x.dtype, int64, "safe");
    if (weights && weights.size !== x.size)
      throw valueError("The weights and list don't have the same length.");
    const [bins, amounts] = [floatsOf(x), weights && floatsOf(weights)];
    const [lowest, highest] = extent(bins);
    if (lowest < 0) throw valueError("'list' argument must have no negative elements");
    const result = allocate(float64, [Math.max(highest + 1, least)]);
    const counts = floatsOf(result);
    for (let at = 0; at < bins.length; at++) counts[bins[at]] += amounts ? amounts[at] : 1;
    return weights ? result : cast(result, int64);
  },
  *"digitize(x: array, bins: array, right: bool=False)"(x: NDArray, bins: NDArray, isRight: boolean) {
    const edges = floatsOf(bins);
    const [falls, rises] = [-1, 1].map((sign) => edges.some((edge, at) => sign * (edges[at + 1] - edge) > 0));
    if (falls && rises) throw valueError("bins must be monotonically increasing or decreasing");
    const found = yield* searchSorted(falls ? flipAxis(bins, 0) : bins, x, isRight ? "left" : "right");
    return unwrap(falls ? yield* minus(bins.size, found) : found);
  },
};

/** Differences, integrals, interpolation and convolution along an axis. */
import type { Task } from "#ir/task.ts";
import { unsupported, valueError } from "#python/errors.ts";
import { floatModulo } from "#python/numbers.ts";
import type { PyTuple } from "#python/values.ts";
import { cast, elementsOf, floatsOf, ravel, reshape } from "../core/casts.ts";
import { asArray, asAxes, oneOf, tupleOf } from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import { bool, float64, promote, realType } from "../core/dtypes.ts";
import { allocate, type NDArray, tabulate } from "../core/ndarray.ts";
import { unwrap } from "../core/scalars.ts";
import type { Elements } from "../core/storage.ts";
import { broadcastTo, flipAxis, normaliseAxis, sliceAxis } from "../core/views.ts";
import { isPauseDue } from "../core/walk.ts";
import { apply } from "../ufuncs/apply.ts";
import { mapElements, over, plus, times } from "../ufuncs/arithmetic.ts";
import { reduce } from "../ufuncs/fold.ts";
import { mapLanes } from "../ufuncs/lanes.ts";
import { add, notEqual, subtract } from "../ufuncs/table.ts";
import { concatenate } from "./joining.ts";
import { innerProductOf } from "./products.ts";
import { bisect } from "./sorting.ts";

/** The array without its first element along an axis, and without its last. */
function neighbours(array: NDArray, axis: number): NDArray[] {
  return [1, 0].map((start) => sliceAxis(array, axis, start, array.shape[axis] - 1));
}

export function differences(array: NDArray, axis: number): Task<NDArray> {
  return apply(array.dtype === bool ? notEqual : subtract, neighbours(array, axis));
}

/** Central differences, and one-sided ones at the ends. `spacing` is one step, or a coordinate for each element. */
function slopes(values: Elements<number>, spacing: NDArray): Float64Array {
  const last = values.length - 1;
  const places = floatsOf(spacing);
  const gap = (at: number): number => (spacing.ndim === 0 ? places[0] : places[at + 1] - places[at]);
  const isEven = spacing.ndim === 0 || places.every((_, at) => at === last || gap(at) === gap(0));
  return new Float64Array(values.length).map((_, at) => {
    if (at === 0 || at === last)
      return (values[Math.max(at, 1)] - values[Math.max(at, 1) - 1]) / gap(Math.max(at, 1) - 1);
    const [before, after] = [gap(at - 1), gap(at)];
    if (isEven) return (values[at + 1] - values[at - 1]) / (2 * before);
    const span = before + after;
    return (
      (-after / (before * span)) * values[at - 1] +
      ((after - before) / (before * after)) * values[at] +
      (before / (after * span)) * values[at + 1]
    );
  });
}

/** Slides `kernel` along `signal`, which is at least as long, without reversing it. */
function* correlate(signal: NDArray, kernel: NDArray, mode: string): Task<NDArray> {
  const dtype = promote(signal.dtype, kernel.dtype);
  const [xs, ys] = [signal, kernel].map((array) => elementsOf(cast(array, dtype)));
  const overhangs = { full: ys.length - 1, same: ys.length >> 1, valid: 0 };
  const overhang = overhangs[oneOf("mode", mode, ["valid", "same", "full"])];
  const result = allocate(dtype, [mode === "same" ? xs.length : xs.length - ys.length + 1 + 2 * overhang]);
  const product = innerProductOf(dtype);
  for (let at = 0; at < result.size; at++) {
    const skipped = Math.max(0, overhang - at);
    const start = at - overhang + skipped;
    result.storage.set(
      at,
      product(xs, start, ys, skipped, 1, Math.min(ys.length - skipped, xs.length - start)),
    );
    if (isPauseDue(ys.length)) yield;
  }
  return result;
}

function checkSignals(first: NDArray, second: NDArray): void {
  if (first.size === 0 || second.size === 0)
    throw valueError(`${first.size === 0 ? "a" : "v"} cannot be empty`);
  if (first.ndim > 1 || second.ndim > 1) throw valueError("object too deep for desired array");
}

export function convolve(first: NDArray, second: NDArray, mode: string): Task<NDArray> {
  checkSignals(first, second);
  const [signal, kernel] = second.size > first.size ? [second, first] : [first, second];
  return correlate(signal, flipAxis(ravel(kernel), 0), mode);
}

function window(shape: (place: number) => number) {
  return (length: number): NDArray =>
    tabulate(float64, [Math.max(0, length)], (at) =>
      length === 1 ? 1 : shape((2 * at + 1 - length) / (length - 1)),
    );
}

export const sequenceRoutines: Routines = {
  *"diff(a: array, n: int=1, axis: int=-1, prepend: array=None, append: array=None)"(
    a: NDArray,
    order: number,
    along: number,
    head: NDArray | null,
    tail: NDArray | null,
  ) {
    if (order < 0) throw valueError(`order must be non-negative but got ${order}`);
    if (a.ndim === 0) throw valueError("diff requires input that is at least one dimensional");
    const axis = normaliseAxis(along, a.ndim);
    const parts = [head, a, tail].flatMap((part) =>
      part?.ndim === 0 ? broadcastTo(part, a.shape.with(axis, 1)) : (part ?? []),
    );
    let result = parts.length > 1 ? yield* concatenate(parts, axis) : a;
    for (let done = 0; done < order && result.shape[axis] > 0; done++)
      result = yield* differences(result, axis);
    return result;
  },
  "ediff1d(ary: array, to_end=!, to_begin=!)": (array: NDArray) => differences(ravel(array), 0),
  *"gradient(f: array, *varargs, axis=None, edge_order: int=1)"(
    f: NDArray,
    { items }: PyTuple,
    along,
    edgeOrder: number,
  ) {
    if (edgeOrder !== 1) throw unsupported("numpy.gradient with an edge_order other than 1");
    const results: NDArray[] = [];
    for (const [index, axis] of asAxes(along, f.ndim).entries()) {
      const spacing = asArray(items[index] ?? items[0] ?? 1, float64);
      if (f.shape[axis] < 2)
        throw valueError(
          "Shape of array too small to calculate a numerical gradient, at least (edge_order + 1) elements are required.",
        );
      if (spacing.ndim > 0 && spacing.size !== f.shape[axis])
        throw valueError("when 1d, distances must match the length of the corresponding dimension");
      results.push(
        yield* mapLanes(cast(f, float64), axis, realType(f.dtype), (lane: Elements<number>) =>
          slopes(lane, spacing),
        ),
      );
    }
    return tupleOf(results);
  },
  *"trapezoid(y: array, x: array=None, dx=1.0, axis: int=-1)"(
    y: NDArray,
    x: NDArray | null,
    step,
    along: number,
  ) {
    const axis = normaliseAxis(along, y.ndim);
    const places =
      x?.ndim === 1
        ? reshape(
            x,
            y.shape.map((_, each) => (each === axis ? -1 : 1)),
          )
        : x;
    const [later, earlier] = neighbours(y, axis);
    const areas = yield* times(
      places ? yield* differences(places, normaliseAxis(along, places.ndim)) : step,
      yield* plus(later, earlier),
    );
    return unwrap(yield* reduce(add, yield* over(areas, 2), [axis]));
  },
  *"interp(x: array, xp: array, fp: array, left: float=None, right: float=None, period=!)"(
    x: NDArray,
    knots: NDArray,
    values: NDArray,
    left: number | null,
    right: number | null,
  ) {
    if (knots.size !== values.size) throw valueError("fp and xp are not of the same length.");
    if (knots.size === 0) throw valueError("array of sample points is empty");
    const [xs, ys, last] = [floatsOf(knots), floatsOf(values), knots.size - 1];
    const interpolated = yield* mapElements(cast(x, float64), float64, (place: number) => {
      if (Number.isNaN(place)) return place;
      if (place < xs[0] || place > xs[last]) return place < xs[0] ? (left ?? ys[0]) : (right ?? ys[last]);
      const at = Math.max(0, bisect(xs, place, "right") - 1);
      return at === last || place === xs[at]
        ? ys[at]
        : ((ys[at + 1] - ys[at]) / (xs[at + 1] - xs[at])) * (place - xs[at]) + ys[at];
    });
    return unwrap(interpolated);
  },
  "unwrap(p: array, discont=!, axis: int=-1, *, period: float=6.283185307179586)": (
    p: NDArray,
    _,
    axis: number,
    period: number,
  ) =>
    mapLanes(cast(p, float64), normaliseAxis(axis, p.ndim), realType(p.dtype), (lane: Elements<number>) => {
      let correction = 0;
      return Array.from(lane, (value, at) => {
        const jump = at > 0 ? value - lane[at - 1] : 0;
        const wrapped = floatModulo(jump + period / 2, period) - period / 2;
        if (Math.abs(jump) >= period / 2)
          correction += (wrapped === -period / 2 && jump > 0 ? period / 2 : wrapped) - jump;
        return value + correction;
      });
    }),
  "convolve(a: array, v: array, mode: str='full')": convolve,
  *"correlate(a: array, v: array, mode: str='valid')"(a: NDArray, v: NDArray, mode: string) {
    checkSignals(a, v);
    return a.size >= v.size ? yield* correlate(a, v, mode) : flipAxis(yield* correlate(v, a, mode), 0);
  },
  "hanning(M: int)": window((place) => 0.5 + 0.5 * Math.cos(Math.PI * place)),
  "hamming(M: int)": window((place) => 0.54 + 0.46 * Math.cos(Math.PI * place)),
  "blackman(M: int)": window(
    (place) => 0.42 + 0.5 * Math.cos(Math.PI * place) + 0.08 * Math.cos(2 * Math.PI * place),
  ),
  "bartlett(M: int)": window((place) => 1 - Math.abs(place)),
};

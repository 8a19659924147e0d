import type { Task } from "#ir/task.ts";
import { typeError, unsupported, valueError } from "#python/errors.ts";
import { settle } from "#python/outcome.ts";
import { cast, elementsOf } from "../core/casts.ts";
import type { Routines } from "../core/define.ts";
import { int64 } from "../core/dtypes.ts";
import { type NDArray, tabulate } from "../core/ndarray.ts";
import { broadcastTo, insertAxis, pickAxis } from "../core/views.ts";
import { apply } from "../ufuncs/apply.ts";
import { reduce } from "../ufuncs/fold.ts";
import { maximum, minimum, rint } from "../ufuncs/table.ts";
import { concatenate, take } from "./joining.ts";
import { mean } from "./reductions.ts";

const modulo = (index: number, period: number): number => ((index % period) + period) % period || 0;

/** Which element a position stands for, when it may be beyond either end. */
const SOURCES = new Map<string, (index: number, length: number) => number>([
  ["edge", (index, length) => Math.max(0, Math.min(index, length - 1))],
  ["wrap", modulo],
  ["reflect", (index, length) => length - 1 - Math.abs(modulo(index, 2 * length - 2) - length + 1)],
  ["symmetric", (index, length) => length - 0.5 - Math.abs(modulo(index, 2 * length) - length + 0.5)],
]);

const STATISTICS = new Map<string, (array: NDArray, axes: number[]) => Task<NDArray>>([
  ["maximum", (array, axes) => reduce(maximum, array, axes)],
  ["minimum", (array, axes) => reduce(minimum, array, axes)],
  ["mean", mean],
]);

function* padAxis(
  array: NDArray,
  axis: number,
  widths: readonly number[],
  mode: string,
  constants: NDArray,
): Task<NDArray> {
  const length = array.shape[axis];
  const [before, after] = widths;
  if (length === 0 && mode !== "constant" && before + after > 0) {
    throw valueError(`can't extend empty axis ${axis} using modes other than 'constant' or 'empty'`);
  }
  const source = SOURCES.get(mode);
  if (source)
    return take(
      array,
      axis,
      tabulate(int64, [before + length + after], (at) => source(at - before, length)),
    );
  let statistic = yield* settle(STATISTICS.get(mode)?.(array, [axis]));
  if (statistic?.dtype.kind === "f" && array.dtype.isInteger) statistic = yield* apply(rint, [statistic]);
  const [head, tail] = widths.map((width, side) => {
    const values = statistic ? insertAxis(statistic, axis) : pickAxis(constants, 0, side);
    return broadcastTo(cast(values, array.dtype), array.shape.with(axis, width));
  });
  return yield* concatenate([head, array, tail], axis);
}

export const paddingRoutines: Routines = {
  *"pad(array: array, pad_width: array, mode='constant', *, constant_values: array=0, stat_length=!, end_values=!, reflect_type=!)"(
    array: NDArray,
    widths: NDArray,
    mode,
    constants: NDArray,
  ) {
    if (typeof mode !== "string" || !(mode === "constant" || SOURCES.has(mode) || STATISTICS.has(mode))) {
      throw unsupported(
        `numpy.pad with ${typeof mode === "string" ? `mode '${mode}'` : "a function as its mode"}`,
      );
    }
    if (!widths.dtype.isInteger) throw typeError("`pad_width` must be of integral type.");
    const [pairs, values] = [widths, constants].map((each) => broadcastTo(each, [array.ndim, 2]));
    if (Array.from(elementsOf<number>(pairs)).some((width) => width < 0))
      throw valueError("index can't contain negative values");
    let padded = array;
    for (let axis = 0; axis < array.ndim; axis++) {
      padded = yield* padAxis(
        padded,
        axis,
        Array.from(elementsOf<number>(pickAxis(pairs, 0, axis))),
        mode,
        pickAxis(values, 0, axis),
      );
    }
    return padded;
  },
};

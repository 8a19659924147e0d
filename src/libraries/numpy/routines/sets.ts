/** Arrays as sets. */
import type { Task } from "#ir/task.ts";
import type { Value } from "#python/values.ts";
import { cast, elementsOf, ravel } from "../core/casts.ts";
import { alongAxis, tupleOf } from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import { bool, int64, promote } from "../core/dtypes.ts";
import { subarray } from "../core/indexing.ts";
import { fromElements, type NDArray } from "../core/ndarray.ts";
import { namedResult } from "../core/results.ts";
import { moveAxis } from "../core/views.ts";
import { mapElements } from "../ufuncs/arithmetic.ts";
import { concatenate, take } from "./joining.ts";
import { argsortLane, bisect, orderingOf, sortedPositions, sortLane } from "./sorting.ts";

/** The distinct slices along an axis: their values, first positions, inverse and counts. */
function* unique(whole: NDArray, along: number | null = null): Task<NDArray[]> {
  const [array, axis] = alongAxis(whole, along);
  const length = array.shape[axis];
  const elements = elementsOf(moveAxis(array, axis, 0));
  const width = array.size / length;
  const elementPrecedes = orderingOf(array.dtype);
  const precedes = (x: number, y: number): boolean => {
    for (let at = 0; at < width; at++) {
      if (elementPrecedes(elements[x * width + at], elements[y * width + at])) return true;
      if (at < width - 1 && elementPrecedes(elements[y * width + at], elements[x * width + at])) return false;
    }
    return false;
  };
  const order = yield* width === 1 ? argsortLane(elements, array.dtype) : sortedPositions(length, precedes);
  const [firsts, counts, inverse] = [[] as number[], [] as number[], new Int32Array(length)];
  for (let at = 0; at < length; at++) {
    if (at === 0 || precedes(order[at - 1], order[at])) {
      firsts.push(order[at]);
      counts.push(0);
    }
    counts[counts.length - 1]++;
    inverse[order[at]] = firsts.length - 1;
  }
  const positions = fromElements(int64, firsts);
  return [
    take(array, axis, positions),
    positions,
    fromElements(int64, inverse, along === null ? whole.shape : [length]),
    fromElements(int64, counts),
  ];
}

function* distinct(array: NDArray): Task<NDArray> {
  return (yield* unique(array))[0];
}

function* isIn(array: NDArray, members: NDArray, inverts = false): Task<NDArray> {
  const dtype = promote(array.dtype, members.dtype);
  const sorted = yield* sortLane(elementsOf(cast(members, dtype)), dtype);
  const precedes = orderingOf(dtype);
  return yield* mapElements(cast(array, dtype), bool, (element) => {
    const at = bisect(sorted, element, "left", precedes);
    return (at < sorted.length && !Number.isNaN(element) && !precedes(element, sorted[at])) !== inverts;
  });
}

function* without(array: NDArray, members: NDArray, isUnique: boolean): Task<NDArray> {
  const values = isUnique ? ravel(array) : yield* distinct(array);
  return subarray(values, yield* isIn(values, members, true));
}

/** The forms of `unique` that the array API standard has. */
function uniqueWith(name: string, fields: readonly string[]): Routines {
  const result = namedResult(`Unique${name[0].toUpperCase()}${name.slice(1)}Result`, fields);
  return {
    *[`unique_${name}(x: array)`](x: NDArray) {
      return result((yield* unique(x)).filter((_, place) => fields.includes(UNIQUE_FIELDS[place])));
    },
  };
}

const UNIQUE_FIELDS = ["values", "indices", "inverse_indices", "counts"];

export const setRoutines: Routines = {
  ...uniqueWith("all", UNIQUE_FIELDS),
  ...uniqueWith("counts", ["values", "counts"]),
  ...uniqueWith("inverse", ["values", "inverse_indices"]),
  "unique_values(x: array)": distinct,
  *"unique(ar: array, return_index: bool=False, return_inverse: bool=False, return_counts: bool=False, axis: int=None, *, equal_nan=!, sorted=True)"(
    array: NDArray,
    index,
    inverse,
    counts,
    axis: number | null,
  ) {
    const wanted: Value[] = [true, index, inverse, counts];
    return tupleOf((yield* unique(array, axis)).filter((_, place) => wanted[place]));
  },
  "isin(element: array, test_elements: array, assume_unique=False, invert: bool=False)": (
    array: NDArray,
    members: NDArray,
    _,
    inverts: boolean,
  ) => isIn(array, members, inverts),
  *"union1d(ar1: array, ar2: array)"(first: NDArray, second: NDArray) {
    return yield* distinct(yield* concatenate([ravel(first), ravel(second)]));
  },
  *"intersect1d(ar1: array, ar2: array, assume_unique=False, return_indices: bool=False)"(
    first: NDArray,
    second: NDArray,
    _,
    givesIndices: boolean,
  ) {
    const dtype = promote(first.dtype, second.dtype);
    const [[values, positions], [others, otherPositions]] = [yield* unique(first), yield* unique(second)];
    const shared = yield* isIn(values, others);
    const common = cast(subarray(values, shared), dtype);
    if (!givesIndices) return common;
    return tupleOf([
      common,
      subarray(positions, shared),
      subarray(otherPositions, yield* isIn(others, values)),
    ]);
  },
  "setdiff1d(ar1: array, ar2: array, assume_unique: bool=False)": without,
  *"setxor1d(ar1: array, ar2: array, assume_unique=False)"(first: NDArray, second: NDArray) {
    return yield* distinct(
      yield* concatenate([yield* without(first, second, true), yield* without(second, first, true)]),
    );
  },
};

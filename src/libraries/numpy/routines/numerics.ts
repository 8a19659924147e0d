/** Rounding, clipping and comparing: element-by-element routines that are built from ufuncs. */

import { broadcastShapes } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import { unsupported } from "#python/errors.ts";
import { bitLength, decompose, scaleByPowerOfTwo } from "#python/numbers.ts";
import { type Int, pair, type Value } from "#python/values.ts";
import { cast, checkCast, copy } from "../core/casts.ts";
import { asArray, asOperand, weakType } from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import { bool, type DataType, float16, float64, int32, realType } from "../core/dtypes.ts";
import { allocate, NDArray } from "../core/ndarray.ts";
import { unwrap } from "../core/scalars.ts";
import { roundHalfEven } from "../core/storage.ts";
import { commonShape, sameLengths } from "../core/views.ts";
import { apply } from "../ufuncs/apply.ts";
import { allTrue, mapElements } from "../ufuncs/arithmetic.ts";
import {
  divide,
  equal,
  floorDivide,
  isNan,
  logicalAnd,
  logicalOr,
  maximum,
  minimum,
  remainder,
  rint,
  trunc,
} from "../ufuncs/table.ts";
import { Ufunc } from "../ufuncs/ufunc.ts";
import { filled } from "./creation.ts";
import { floatLimits } from "./limits.ts";
import { deliver } from "./reductions.ts";

/** NumPy scales, rounds and scales back, so unlike Python's `round` it can miss the nearest decimal. */
export function rounder(dtype: DataType, decimals: number): (element: Int) => Int {
  if (!dtype.isNumeric) throw unsupported(`Rounding an array of dtype ${dtype.name}`);
  if (dtype.kind !== "f" && decimals >= 0) return (element) => element;
  const inType = (value: number): number => realType(dtype).convert(value) as number;
  const scale = inType(Number(`1e${Math.abs(decimals)}`));
  if (decimals < 0) return (element) => roundHalfEven(inType(Number(element) / scale)) * scale;
  return (element) => roundHalfEven(inType(Number(element) * scale)) / scale;
}

function* round(array: NDArray, decimals: number, out: Value): Task<Value> {
  const dtype = array.dtype === bool ? float16 : array.dtype.native;
  return deliver(yield* mapElements(array, dtype, rounder(dtype, decimals)), out);
}

export function* clip(array: NDArray, low: Value, high: Value, out: Value): Task<Value> {
  const { isInteger, min, max } = array.dtype;
  const isWhole = (bound: Value): bound is Int =>
    isInteger && (typeof bound === "number" || typeof bound === "bigint");
  let result = array;
  // A Python integer beyond the dtype's range is no bound at all.
  if (low !== null && !(isWhole(low) && low <= min)) result = yield* apply(maximum, [result, low]);
  if (high !== null && !(isWhole(high) && high >= max)) result = yield* apply(minimum, [result, high]);
  if (out instanceof NDArray) checkCast(result.dtype, out.dtype, "same_kind", "ufunc 'clip' output");
  return deliver(result === array ? copy(array) : result, out);
}

export function* isClose(
  first: Value,
  second: Value,
  relative: number,
  absolute: number,
  matchesNan: boolean,
): Task<NDArray> {
  const closeness = new Ufunc("isclose", 2, {
    gives: bool,
    integersAs: float64,
    float(x, y, dtype) {
      if (!Number.isFinite(x) || !Number.isFinite(y))
        return x === y || (matchesNan && Number.isNaN(x) && Number.isNaN(y));
      return Math.abs(dtype.convert(x - y) as number) <= absolute + relative * Math.abs(y);
    },
  });
  const operands = [first, second].map(asOperand);
  return yield* apply(
    closeness,
    operands.map((operand) =>
      operand instanceof NDArray && operand.dtype.kind === "O" ? cast(operand, float64) : operand,
    ),
  );
}

/** `first == second`, which is false throughout for text against numbers. */
export function* equality(ufunc: Ufunc, first: Value, second: Value): Task<NDArray> {
  const operands = [first, second].map(asOperand);
  const kinds = operands.map((operand) => (operand instanceof NDArray ? operand.dtype.kind : "f"));
  if (kinds.includes("O") || (kinds[0] === "U") === (kinds[1] === "U")) return yield* apply(ufunc, operands);
  const result = allocate(bool, commonShape(operands.map((operand) => asArray(operand).shape)));
  return ufunc === equal ? result : filled(result, true);
}

export function* equalOrBothNan(first: NDArray, second: NDArray): Task<NDArray> {
  const same = yield* equality(equal, first, second);
  if (first.dtype.kind !== "f" || second.dtype.kind !== "f") return same;
  return yield* apply(logicalOr, [
    same,
    yield* apply(logicalAnd, [yield* apply(isNan, [first]), yield* apply(isNan, [second])]),
  ]);
}

export function* divmod(first: Value, second: Value): Task<Value> {
  return pair(
    unwrap(yield* apply(floorDivide, [first, second])),
    unwrap(yield* apply(remainder, [first, second])),
  );
}

function binaryExponent(value: number): number {
  if (value === 0 || !Number.isFinite(value)) return 0;
  const { mantissa, exponent } = decompose(value);
  return exponent + bitLength(Math.abs(mantissa));
}

const ROUND = "a: array, decimals: int=0, out=None";
const CLOSE = "a, b, rtol: float=1e-05, atol: float=1e-08, equal_nan: bool=False";

export const numericRoutines: Routines = {
  [`round(${ROUND})`]: round,
  [`around(${ROUND})`]: round,
  "clip(a: array, a_min=None, a_max=None, out=None, *, min=None, max=None)": (
    a: NDArray,
    low,
    high,
    out,
    min,
    max,
  ) => clip(a, low ?? min, high ?? max, out),
  *[`isclose(${CLOSE})`](...args: Parameters<typeof isClose>) {
    return unwrap(yield* isClose(...args));
  },
  *[`allclose(${CLOSE})`](...args: Parameters<typeof isClose>) {
    return yield* allTrue(yield* isClose(...args));
  },
  *"array_equal(a1: array, a2: array, equal_nan: bool=False)"(
    first: NDArray,
    second: NDArray,
    matchesNan: boolean,
  ) {
    if (!sameLengths(first.shape, second.shape)) return false;
    return yield* allTrue(yield* matchesNan ? equalOrBothNan(first, second) : equality(equal, first, second));
  },
  *"array_equiv(a1: array, a2: array)"(first: NDArray, second: NDArray) {
    return (
      broadcastShapes(first.shape, second.shape) !== undefined &&
      (yield* allTrue(yield* equality(equal, first, second)))
    );
  },
  *"nan_to_num(x: array, copy: bool=True, nan: float=0.0, posinf: float=None, neginf: float=None)"(
    x: NDArray,
    copies: boolean,
    nan: number,
    high: number | null,
    low: number | null,
  ) {
    const { max } = floatLimits(x.dtype.kind === "f" ? x.dtype : float64);
    const result = yield* mapElements(x, x.dtype, (element) => {
      return Number.isNaN(element)
        ? nan
        : element === Infinity
          ? (high ?? max)
          : element === -Infinity
            ? (low ?? -max)
            : element;
    });
    return deliver(result, copies ? null : x);
  },
  "divmod(x1, x2, /)": divmod,
  *"modf(x: array, /)"(x: NDArray) {
    const values = cast(x, rint.loopType(x.dtype));
    const fractions = yield* mapElements(values, values.dtype, (value: number) =>
      Math.abs(value) === Infinity ? 0 * Math.sign(value) : value % 1,
    );
    return pair(unwrap(fractions), unwrap(yield* apply(trunc, [values])));
  },
  *"frexp(x: array, /)"(x: NDArray) {
    const values = cast(x, rint.loopType(x.dtype));
    const mantissas = yield* mapElements(values, values.dtype, (value: number) =>
      scaleByPowerOfTwo(value, -binaryExponent(value)),
    );
    return pair(unwrap(mantissas), unwrap(yield* mapElements(values, int32, binaryExponent)));
  },
  *"sinc(x: array)"(x: NDArray) {
    const sinc = (value: Int): number =>
      value === 0 ? 1 : Math.sin(Math.PI * Number(value)) / (Math.PI * Number(value));
    return unwrap(yield* mapElements(cast(x, float64), divide.loopType(x.dtype), sinc));
  },
  "real(val)": (value) => (weakType(value) ? value : unwrap(asArray(value))),
  "imag(val: array)": ({ dtype, shape }: NDArray) => unwrap(allocate(dtype, shape)),
  "real_if_close(a: array, tol=100)": (a: NDArray) => a,
  "isreal(x: array)": ({ shape }: NDArray) => unwrap(filled(allocate(bool, shape), true)),
  "iscomplex(x: array)": ({ shape }: NDArray) => unwrap(allocate(bool, shape)),
  "iscomplexobj(x: array)": () => false,
  "isrealobj(x: array)": () => true,
};

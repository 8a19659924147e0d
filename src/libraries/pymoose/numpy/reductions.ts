// NumPy's reductions and products on traced values. None records an op for each element.
import { bool, int64 } from "#ir/dtype.ts";
import type { Op } from "#ir/op.ts";
import { abs, add, div, mul, neg, sub } from "#ir/ops/arithmetic.ts";
import { sqrt } from "#ir/ops/functions.ts";
import { equal, greater, not } from "#ir/ops/logic.ts";
import { dot, inverse } from "#ir/ops/matrices.ts";
import { squeeze } from "#ir/ops/rearrange.ts";
import { type Axes, argmax, max, mean, min, sum } from "#ir/ops/reductions.ts";
import { elementCount } from "#ir/shape.ts";
import { asFloat } from "#python/convert.ts";
import { unsupported, valueError } from "#python/errors.ts";
import type { Functions } from "#python/native.ts";
import type { Value } from "#python/values.ts";
import { apply, reversed } from "../calls.ts";
import { alikeOperands, type Expression } from "../expression.ts";
import { index } from "../indexing.ts";
import { placementFor } from "../placements.ts";
import { joined, permuted, withAxes } from "./shapes.ts";
import {
  along,
  axesOf,
  converted,
  dimsOf,
  flat,
  lengthsOf,
  on,
  reshaped,
  traced,
  truthOf,
} from "./tracing.ts";

type Reduce = (x: Value, axes: readonly number[] | null, option: Value) => Expression;

/** Adds `axis` and `keepdims`. All the axes of a value of unknown rank can still be reduced. */
function reduction(reduce: Reduce): (x: Value, axis: Value, keeps: boolean, option?: Value) => Expression {
  return (x, axis, keeps, option = null) => {
    const axes = axis === null && !keeps ? null : axesOf(x, axis);
    const result = reduce(x, axes, option);
    return axes && keeps ? withAxes(result, axes) : result;
  };
}

function by(op: Op<Axes>): (x: Value, axes: readonly number[] | null) => Expression {
  return (x, axes) => apply(op, { axes }, [x]);
}

const total = by(sum);

/** Sums and products of narrow integers and of bools are taken in 64 bits. */
function widened(x: Value): Expression {
  const kind = traced(x).dtype?.kind;
  return kind === "int" || kind === "bool" ? total(x, []) : traced(x);
}

/** Halves each axis until one element is left, so a product of n takes about log2(n) rounds. */
const product: Reduce = (x, given) => {
  const axes = given ?? axesOf(x, null);
  let result = widened(x);
  for (const axis of axes) {
    if (lengthsOf(x)[axis] === 0) return on(add, total(x, axes), 1);
    for (let length = lengthsOf(x)[axis]; length > 1; length = Math.ceil(length / 2)) {
      const half = Math.floor(length / 2);
      const pairs = on(mul, along(result, axis, 0, half), along(result, axis, half, 2 * half));
      result = length % 2 ? joined([pairs, along(result, axis, -1, null)], axis) : pairs;
    }
  }
  return apply(squeeze, { axes }, [result]);
};

const variance: Reduce = (x, given, freedom) => {
  const axes = given ?? axesOf(x, null);
  const centre = withAxes(by(mean)(x, axes), axes);
  const gaps = on(sub, converted(x, centre.dtype ?? bool), centre);
  const squares = on(mul, gaps, gaps);
  if (freedom === 0) return by(mean)(squares, axes);
  return on(
    div,
    total(squares, axes),
    elementCount(axes.map((axis) => lengthsOf(x)[axis])) - Math.trunc(asFloat(freedom)),
  );
};

function position(orient: (x: Value) => Value): Reduce {
  return (x, axes) => {
    const isWhole = axes === null || axes.length !== 1;
    return converted(apply(argmax, { axis: isWhole ? 0 : axes[0] }, [orient(isWhole ? flat(x) : x)]), int64);
  };
}

/** Each step doubles the run of elements that every place has taken in. */
function running(op: Op): (a: Value, axis: Value) => Expression {
  return (a, given) => {
    let result = widened(given === null ? flat(a) : a);
    const [axis] = given === null ? [0] : axesOf(a, given);
    for (let reach = 1; reach < lengthsOf(result)[axis]; reach *= 2) {
      const later = on(op, along(result, axis, reach, null), along(result, axis, 0, -reach));
      result = joined([along(result, axis, 0, reach), later], axis);
    }
    return result;
  };
}

/** Sums over the last axis of x and over one of y. */
function contracted(x: Value, y: Value, axisOfY: (rank: number) => number): Expression {
  const [left, right] = [dimsOf(x), dimsOf(y)];
  if (left.length === 0 || right.length === 0) return on(mul, x, y);
  const axis = axisOfY(right.length);
  const leading = axis === 0 ? y : permuted(y, [axis, ...[...right.keys()].toSpliced(axis, 1)]);
  if (right.length <= 2) return on(dot, x, leading);
  return reshaped(on(dot, x, reshaped(leading, [right[axis], -1])), [
    ...left.slice(0, -1),
    ...right.toSpliced(axis, 1),
  ]);
}

function matmul(x: Value, y: Value): Expression {
  if (dimsOf(y).length <= 2) return on(dot, x, y);
  return dimsOf(x).length === 1
    ? contracted(x, y, (rank) => rank - 2)
    : total(on(mul, withAxes(x, [-1]), withAxes(y, [-3])), [-2]);
}

function diagonalOf(a: Value): Expression {
  const [rows, columns, ...rest] = lengthsOf(a);
  if (columns === undefined || rest.length > 0)
    throw unsupported("The diagonal of a traced value that is no matrix");
  return along(flat(a), 0, 0, Math.min(rows, columns) * (columns + 1), columns + 1);
}

/** Berkowitz's method, which needs no division and no pivot, and so works on secrets. */
function determinant(a: Value): Value {
  const [size, columns, ...rest] = lengthsOf(a);
  if (size !== columns || rest.length > 0 || size === 0)
    throw valueError("det of a traced value needs a square matrix");
  const block = (rows: [number, number | null], range: [number, number | null]): Expression =>
    along(along(a, 0, ...rows), 1, ...range);
  // The characteristic polynomial of each leading block, without its first coefficient, which is 1.
  let coefficients = flat(on(neg, block([0, 1], [0, 1])));
  for (let k = 1; k < size; k++) {
    const terms = [block([k, k + 1], [k, k + 1])];
    for (
      let column = block([0, k], [k, k + 1]);
      terms.length <= k;
      column = on(dot, block([0, k], [0, k]), column)
    )
      terms.push(on(dot, block([k, k + 1], [0, k]), column));
    const factor = flat(on(neg, joined(terms, 0)));
    const zeros = on(mul, factor, 0);
    const shifted = Array.from({ length: k }, (_, shift) =>
      withAxes(joined([along(zeros, 0, 0, shift + 1), along(factor, 0, 0, k - shift)], 0), [1]),
    );
    const own = joined([coefficients, along(zeros, 0, 0, 1)], 0);
    coefficients = on(add, on(add, own, factor), on(dot, joined(shifted, 1), coefficients));
  }
  const last = index(coefficients, -1);
  return size % 2 ? on(neg, last) : last;
}

const norm: Reduce = (x, axes, order) => {
  if (order === null) return on(sqrt, total(on(mul, x, x), axes));
  const power = (axes ?? dimsOf(x)).length === 1 ? asFloat(order) : Number.NaN;
  if (power === 2) return norm(x, axes, null);
  if (power !== 1 && power !== Infinity) throw unsupported("This norm of a traced value");
  return by(power === 1 ? sum : max)(on(abs, x), axes);
};

const REDUCERS: Readonly<Record<string, Reduce>> = {
  sum: total,
  mean: by(mean),
  average: by(mean),
  max: by(max),
  amax: by(max),
  min: by(min),
  amin: by(min),
  prod: product,
  argmax: position((x) => x),
  argmin: position(reversed),
  count_nonzero: (x, axes) => total(truthOf(x), axes),
  any: (x, axes) => on(greater, total(truthOf(x), axes), 0),
  all: (x, axes) => on(equal, total(on(not, truthOf(x)), axes), 0),
};

const FOLDS = {
  add: "sum",
  multiply: "prod",
  maximum: "max",
  minimum: "min",
  logical_or: "any",
  logical_and: "all",
};

/** Numbers and arrays take the dtype of the traced operand before either is rearranged. */
function pair(body: (x: Expression, y: Expression) => Value): (x: Value, y: Value) => Value {
  return (x, y) => body(...(alikeOperands([x, y], placementFor()) as [Expression, Expression]));
}

export const REDUCTIONS: Functions = {
  ...Object.fromEntries([
    ...Object.entries(REDUCERS).map(([name, reduce]) => [
      `${name}(a, axis=None, *, keepdims: bool=False)`,
      reduction(reduce),
    ]),
    ...Object.entries(FOLDS).map(([ufunc, name]) => [
      `${ufunc}.reduce(array, axis=0, *, keepdims: bool=False)`,
      reduction(REDUCERS[name]),
    ]),
  ]),
  "var(a, axis=None, *, keepdims: bool=False, ddof=0)": reduction(variance),
  "std(a, axis=None, *, keepdims: bool=False, ddof=0)": reduction((...all) => on(sqrt, variance(...all))),
  "norm(x, ord=None, axis=None, keepdims: bool=False)": (x, order, axis, keeps: boolean) =>
    reduction(norm)(x, axis, keeps, order),
  "cumsum(a, axis=None)": running(add),
  "cumprod(a, axis=None)": running(mul),
  "diff(a, n: int=1, axis=-1)"(a, times: number, given) {
    const [axis] = axesOf(a, given);
    let result = traced(a);
    for (let left = Math.min(times, lengthsOf(a)[axis]); left > 0; left--)
      result = on(sub, along(result, axis, 1, null), along(result, axis, 0, -1));
    return result;
  },
  "dot(a, b)": pair((x, y) => contracted(x, y, (rank) => Math.max(rank - 2, 0))),
  "inner(a, b)": pair((x, y) => contracted(x, y, (rank) => rank - 1)),
  "matmul(x1, x2)": pair(matmul),
  "vdot(a, b)": pair((x, y) => on(dot, flat(x), flat(y))),
  "outer(a, b)": pair((x, y) => on(mul, withAxes(flat(x), [1]), flat(y))),
  "diagonal(a)": diagonalOf,
  "trace(a)": (a) => total(diagonalOf(a), null),
  "inv(a)": (a) => on(inverse, a),
  "solve(a, b)": pair((a, b) => on(dot, on(inverse, a), b)),
  "det(a)": determinant,
};

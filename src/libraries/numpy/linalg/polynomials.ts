/** Polynomials as arrays of coefficients, the highest power first. */
import type { Task } from "#ir/task.ts";
import { typeError, valueError } from "#python/errors.ts";
import { formatFloat } from "#python/format-spec.ts";
import { iterate } from "#python/iteration.ts";
import { PyObject, PyTuple, pair, type Value } from "#python/values.ts";
import { assign, cast, floatsOf, ravel } from "../core/casts.ts";
import { asArray } from "../core/coerce.ts";
import { implementClass, type Routines } from "../core/define.ts";
import { float64, numpyType, realType } from "../core/dtypes.ts";
import { runtimeWarning } from "../core/faults.ts";
import { getItem } from "../core/indexing.ts";
import { allocate, fromElements, type NDArray } from "../core/ndarray.ts";
import { Float64, unwrap } from "../core/scalars.ts";
import { flipAxis, insertAxis, pickAxis, sliceAxis, transpose, withRank } from "../core/views.ts";
import { eye, range, vander } from "../routines/creation.ts";
import { concatenate } from "../routines/joining.ts";
import { matmul, outer } from "../routines/products.ts";
import { convolve } from "../routines/sequences.ts";
import { arrayRepr } from "../text/arrays.ts";
import { apply } from "../ufuncs/apply.ts";
import { over, plus, times } from "../ufuncs/arithmetic.ts";
import { add, negative, subtract } from "../ufuncs/table.ts";
import type { Ufunc } from "../ufuncs/ufunc.ts";
import { upstreamNames } from "../upstream.ts";
import { addMultiple } from "./matrix.ts";
import { eigenAll, invert } from "./module.ts";
import { norm } from "./norms.ts";
import { generalEigen } from "./schur.ts";
import { leastSquares } from "./stacks.ts";

const polynomialType = numpyType("poly1d");

class Polynomial extends PyObject {
  type = polynomialType;
  readonly coefficients: NDArray;

  constructor(given: NDArray) {
    super();
    if (given.ndim > 1) throw valueError("Polynomial must be 1d only.");
    const first = floatsOf(given).findIndex((value) => value !== 0);
    this.coefficients =
      first < 0 ? allocate(given.dtype, [1]) : sliceAxis(withRank(given, 1), 0, first, given.size - first);
  }
}

function* evaluate(coefficients: NDArray, x: Value): Task<Value> {
  const points = asArray(x);
  let total = allocate(points.dtype, points.shape);
  for (let index = 0; index < coefficients.shape[0]; index++)
    total = yield* plus(yield* times(total, points), pickAxis(coefficients, 0, index));
  return unwrap(total);
}

function* derivative(coefficients: NDArray, order: number): Task<NDArray> {
  if (order < 0) throw valueError("Order of derivative must be positive (see polyint)");
  let result = coefficients;
  for (let done = 0; done < order && result.size > 0; done++) {
    result = yield* times(
      sliceAxis(result, 0, 0, result.size - 1),
      flipAxis(yield* plus(range(result.size - 1), 1), 0),
    );
  }
  return result;
}

function* integral(coefficients: NDArray, order: number): Task<NDArray> {
  let result = coefficients;
  for (let done = 0; done < order; done++) {
    result = yield* concatenate([
      yield* over(result, flipAxis(yield* plus(range(result.size), 1), 0)),
      allocate(float64, [1]),
    ]);
  }
  return result;
}

function* combine(ufunc: Ufunc, operands: readonly NDArray[]): Task<NDArray> {
  const length = Math.max(...operands.map(({ size }) => size));
  const padded: NDArray[] = [];
  for (const each of operands)
    padded.push(yield* concatenate([allocate(each.dtype, [length - each.size]), withRank(each, 1)]));
  return yield* apply(ufunc, padded);
}

function* roots(given: NDArray): Task<NDArray> {
  const coefficients = cast(new Polynomial(given).coefficients, realType(given.dtype));
  const degree = Math.max(
    0,
    floatsOf(coefficients).findLastIndex((value) => value !== 0),
  );
  const zeros = allocate(coefficients.dtype, [coefficients.size - 1 - degree]);
  if (degree === 0) return zeros;
  const companion = eye(degree, degree, -1, coefficients.dtype);
  assign(
    pickAxis(companion, 0, 0),
    yield* over(
      yield* apply(negative, [sliceAxis(coefficients, 0, 1, degree)]),
      pickAxis(coefficients, 0, 0),
    ),
  );
  return yield* concatenate([(yield* eigenAll(companion, generalEigen))[0], zeros]);
}

function* fit(
  x: NDArray,
  y: NDArray,
  degree: number,
  cutoff: number | null,
  isFull: boolean,
  weights: NDArray | null,
  covariance: Value,
): Task<Value> {
  if (degree < 0) throw valueError("expected deg >= 0");
  if (x.ndim !== 1 || x.size === 0)
    throw typeError(`expected ${x.ndim === 1 ? "non-empty" : "1D"} vector for x`);
  if (y.ndim < 1 || y.ndim > 2) throw typeError("expected 1D or 2D array for y");
  if (y.shape[0] !== x.size) throw typeError("expected x and y to have same length");
  const byRow = (vector: NDArray): NDArray => (y.ndim === 2 ? insertAxis(vector, 1) : vector);
  const powers = yield* times(
    yield* vander(cast(x, float64), degree + 1, false),
    weights ? insertAxis(weights, 1) : 1,
  );
  const scale = yield* norm(powers, null, [0]);
  const design = yield* over(powers, scale);
  const relative = cutoff ?? x.size * Number.EPSILON;
  const [scaled, residuals, rank, values] = yield* leastSquares(
    design,
    yield* times(y, weights ? byRow(weights) : 1),
    relative,
  );
  const coefficients = yield* over(scaled, byRow(scale));
  if (isFull) return new PyTuple([coefficients, residuals, unwrap(rank), values, new Float64(relative)]);
  if (rank.first !== degree + 1) runtimeWarning("Polyfit may be poorly conditioned");
  if (!covariance) return coefficients;
  const base = yield* over(
    yield* invert(yield* matmul(transpose(design), design)),
    yield* outer(scale, scale),
  );
  if (covariance !== "unscaled" && x.size <= degree + 1)
    throw valueError("the number of data points must exceed order to scale the covariance matrix");
  const factor = covariance === "unscaled" ? 1 : yield* over(residuals, x.size - degree - 1);
  return pair(coefficients, yield* times(y.ndim === 2 ? insertAxis(base, 2) : base, factor));
}

/** Two lines, the first of which holds the exponents. */
function polynomialText({ coefficients }: Polynomial): string {
  let [exponents, terms] = ["", ""];
  for (const [index, value] of floatsOf(coefficients).entries()) {
    const power = coefficients.size - 1 - index;
    if (value === 0 && coefficients.size > 1) continue;
    terms +=
      (terms ? (value < 0 ? " - " : " + ") : value < 0 ? "-" : "") +
      formatFloat(Math.abs(value), ".4g") +
      (power > 0 ? " x" : "");
    if (power < 2) continue;
    exponents = exponents.padEnd(terms.length) + power;
    terms = terms.padEnd(exponents.length - 1);
  }
  return `${exponents.padEnd(coefficients.size > 2 ? 0 : 1)}\n${terms}`;
}

type Algebra = (...operands: NDArray[]) => Task<NDArray>;

const ALGEBRA: Readonly<Record<string, Algebra>> = {
  add: (...operands) => combine(add, operands),
  sub: (...operands) => combine(subtract, operands),
  mul: (first, second) =>
    convolve(new Polynomial(first).coefficients, new Polynomial(second).coefficients, "full"),
};

function* asPolynomial(task: Task<NDArray>): Task<Value> {
  return new Polynomial(yield* task);
}

/** A routine gives a `poly1d` if it was given one. */
function likeOperands(task: Task<NDArray>, ...operands: Value[]): Task<Value> {
  return operands.some((operand) => operand instanceof Polynomial) ? asPolynomial(task) : task;
}

const coefficientsOf = (polynomial: Polynomial): NDArray => polynomial.coefficients;

implementClass<Polynomial>(polynomialType, {
  upstreamNames: upstreamNames("numpy.poly1d"),
  properties: {
    ...Object.fromEntries(["c", "coef", "coeffs", "coefficients"].map((name) => [name, coefficientsOf])),
    order: ({ coefficients }) => coefficients.size - 1,
    r: ({ coefficients }) => roots(coefficients),
    roots: ({ coefficients }) => roots(coefficients),
  },
  methods: {
    ...Object.fromEntries(
      Object.entries(ALGEBRA).flatMap(([stem, operate]) => [
        [
          `__${stem}__`,
          (own: Polynomial, other: Value) => asPolynomial(operate(own.coefficients, asArray(other))),
        ],
        [
          `__r${stem}__`,
          (own: Polynomial, other: Value) => asPolynomial(operate(asArray(other), own.coefficients)),
        ],
      ]),
    ),
    __call__: ({ coefficients }, x) => evaluate(coefficients, x),
    __array__: coefficientsOf,
    __iter__: ({ coefficients }) => iterate(coefficients),
    __len__: ({ coefficients }) => coefficients.size - 1,
    "__getitem__(power: int)": ({ coefficients }, power: number) =>
      power < 0 || power >= coefficients.size ? 0 : getItem(coefficients, -1 - power),
    __str__: polynomialText,
    *__repr__({ coefficients }) {
      return `poly1d${(yield* arrayRepr(coefficients)).slice("array".length)}`;
    },
    "deriv(m: int=1)": ({ coefficients }, order: number) => asPolynomial(derivative(coefficients, order)),
    "integ(m: int=1, k=!)": ({ coefficients }, order: number) => asPolynomial(integral(coefficients, order)),
  },
});

export const routines: Routines = {
  "polyfit(x: array, y: array, deg: int, rcond: float=None, full: bool=False, w: array=None, cov=False)": fit,
  "poly1d(c_or_r: array, r=!, variable=!)": (coefficients: NDArray) => new Polynomial(coefficients),
  "polyval(p: array, x)": evaluate,
  "roots(p: array)": roots,
  *"poly(seq_of_zeros: array)"(zeros: NDArray) {
    let product = fromElements(float64, [1]);
    const values = zeros.ndim === 2 ? (yield* eigenAll(zeros, generalEigen))[0] : zeros;
    for (const zero of floatsOf(values))
      product = yield* convolve(product, fromElements(float64, [1, -zero]), "full");
    return product;
  },
  "polydiv(u: array, v: array)"(dividend: NDArray, divisor: NDArray) {
    const [rest, by] = [floatsOf(dividend).slice(), floatsOf(divisor)];
    const quotient = new Float64Array(Math.max(rest.length - by.length + 1, 1));
    for (let at = 0; at + by.length <= rest.length; at++) {
      quotient[at] = (1 / by[0]) * rest[at];
      addMultiple(rest, -quotient[at], by, at);
    }
    const first = rest.findIndex((value, at) => Math.abs(value) > 1e-8 || at === rest.length - 1);
    return pair(fromElements(float64, quotient), fromElements(float64, rest.subarray(first)));
  },
  "polyder(p, m: int=1)": (p, order: number) => likeOperands(derivative(ravel(asArray(p)), order), p),
  "polyint(p, m: int=1, k=!)": (p, order: number) => likeOperands(integral(ravel(asArray(p)), order), p),
  ...Object.fromEntries(
    Object.entries(ALGEBRA).map(([stem, operate]) => [
      `poly${stem}(a1, a2)`,
      (first: Value, second: Value) => likeOperands(operate(asArray(first), asArray(second)), first, second),
    ]),
  ),
};

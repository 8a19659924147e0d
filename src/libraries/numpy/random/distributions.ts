/** The distributions that `RandomState` and `Generator` both have. */
import type { Task } from "#ir/task.ts";
import { asInt } from "#python/convert.ts";
import { exp, log, power } from "#python/elementary.ts";
import { pyError, unsupported, valueError } from "#python/errors.ts";
import type { NativeBody } from "#python/functions.ts";
import { floatToInt, intAdd, intSubtract } from "#python/numbers.ts";
import { type Int, PyBytes, type Value } from "#python/values.ts";
import { BLOCK } from "../core/bulk.ts";
import { bytesOf, cast, elementsOf, floatsOf } from "../core/casts.ts";
import { asArray, asIntegers, oneOf } from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import { bool, type DataType, float64, int64, object, uint32 } from "../core/dtypes.ts";
import { runtimeWarning } from "../core/faults.ts";
import { allocate, type NDArray, type Shape, tabulate } from "../core/ndarray.ts";
import { box, toPython } from "../core/scalars.ts";
import type { Element, Elements } from "../core/storage.ts";
import { broadcastTo, commonShape, insertAxis, transpose } from "../core/views.ts";
import { isPauseDue } from "../core/walk.ts";
import { choleskyAll, symmetricAll } from "../linalg/module.ts";
import { svd } from "../linalg/stacks.ts";
import { isClose } from "../routines/numerics.ts";
import { matmul } from "../routines/products.ts";
import { allTrue, mapElements, plus, times } from "../ufuncs/arithmetic.ts";
import { pairwiseSum } from "../ufuncs/fold.ts";
import { binomial, geometric, poisson, zipf } from "./counts.ts";
import type { Sampler } from "./sampler.ts";

export function asSize(size: Value): Shape {
  return size === null ? [] : asIntegers(size);
}

/** Draws in row-major order, with up to three parameters broadcast to `size`. One draw is a Python number. */
export function* sample<Each extends Element>(
  dtype: DataType,
  size: Value,
  parameters: readonly NDArray[],
  draw: (...values: Each[]) => Element,
): Task<Value> {
  const shape = size === null ? commonShape(parameters.map((each) => each.shape)) : asSize(size);
  const values = parameters.map((each) => each.first as Each);
  if (size === null && shape.length === 0) return toPython(dtype, dtype.convert(draw(...values)));
  const result = allocate(dtype, shape);
  const columns = parameters.map((each) =>
    each.ndim === 0 ? undefined : elementsOf<Each>(broadcastTo(each, shape)),
  );
  const varies = columns.some(Boolean);
  const drawVarying = (at: number): Element =>
    draw(...values.map((value, index) => columns[index]?.[at] ?? value));
  const [a, b, c] = values;
  const { storage, size: count } = result;
  // In a function of its own, as the engine optimises a generator's loops late.
  const fill = (start: number): void => {
    for (let at = start, end = Math.min(start + BLOCK, count); at < end; at++)
      storage.set(at, varies ? drawVarying(at) : draw(a, b, c));
  };
  for (let start = 0; start < count; start += BLOCK) {
    fill(start);
    if (isPauseDue(4 * Math.min(BLOCK, count))) yield;
  }
  return result;
}

/** Floats are truncated. Objects may be integers too large for any dtype. */
function wholeBound(bound: NDArray): NDArray {
  const elements = elementsOf(bound);
  const whole = (at: number): Int =>
    bound.dtype.kind === "f" ? floatToInt(elements[at] as number) : asInt(elements[at]);
  return tabulate(object, bound.shape, whole);
}

/** `low + draw`, for `low` up to `high`, which is excluded unless `includesHigh`. */
export function* integers(
  sampler: Sampler,
  low: Value,
  high: Value,
  size: Value,
  dtype: DataType | null,
  includesHigh: Value = false,
): Task<Value> {
  const type = dtype ?? int64;
  if (!type.isInteger && type !== bool)
    throw pyError("TypeError", `Unsupported dtype dtype('${type.name}') for integers`);
  const bounds = (high === null ? [0, low] : [low, high]).map((bound) => asArray(bound));
  const next = sampler.integers(type === bool ? 1 : 8 * type.itemsize);
  const whole = bounds.map((bound) => (bound.dtype.isInteger ? bound : wholeBound(bound)));
  const spanOf = (least: Int, limit: Int): Int => {
    const most = includesHigh ? limit : intSubtract(limit, 1);
    if (!type.holdsInteger(least) || (most > least && !type.holdsInteger(most)))
      throw valueError(`${least < type.min ? "low" : "high"} is out of bounds for ${type.name}`);
    if (most < least)
      throw valueError(
        least === 0 ? `high ${includesHigh ? "<" : "<="} 0` : `low ${includesHigh ? ">" : ">="} high`,
      );
    return intSubtract(most, least);
  };
  const varies = whole.some(({ size }) => size > 1);
  let span: Int | undefined;
  const drawn = yield* sample<Int>(type, size, whole, (least, limit) => {
    if (varies || span === undefined) span = spanOf(least, limit);
    return least === 0 ? next(span) : intAdd(least, next(span));
  });
  const isPlain = typeof drawn === "object" || (sampler.isLegacy && dtype === null);
  return isPlain ? drawn : box(type, drawn);
}

/** What each suffix of a parameter's name requires, and what NumPy says when it fails. */
const REQUIREMENTS: Readonly<Record<string, [fails: (value: number) => boolean, message: string]>> = {
  ">0": [(value) => value <= 0, "$ <= 0"],
  ">1": [(value) => !(value > 1), "$ <= 1 or $ is NaN"],
  ">=0": [(value) => value < 0, "$ < 0"],
  "[0,1]": [(value) => !(value >= 0 && value <= 1), "$ < 0, $ > 1 or $ is NaN"],
  "(0,1]": [(value) => !(value > 0 && value <= 1), "$ <= 0, $ > 1 or $ contains NaNs"],
  "<max": [(value) => !(value >= 0 && value < 2 ** 63), "$ < 0, $ is NaN or $ value too large"],
};

type Draw = (sampler: Sampler, ...parameters: number[]) => number;

const chiSquare: Draw = (s, df) => 2 * s.gamma(df / 2);

/** A requirement follows a parameter's name after a space. */
const CONTINUOUS: Readonly<Record<string, Draw>> = {
  "uniform(low=0.0; high=1.0)"(s, low, high) {
    if (!Number.isFinite(high - low))
      throw pyError(
        "OverflowError",
        s.isLegacy ? "Range exceeds valid bounds" : "high - low range exceeds valid bounds",
      );
    if (high < low && !s.isLegacy) throw valueError("high - low < 0");
    return low + (high - low) * s.uniform();
  },
  "normal(loc=0.0; scale=1.0 >=0)": (s, loc, scale) => loc + scale * s.normal(),
  "lognormal(mean=0.0; sigma=1.0 >=0)": (s, mean, sigma) => exp(mean + sigma * s.normal()),
  "standard_cauchy()": (s) => s.normal() / s.normal(),
  "standard_exponential()": (s) => s.exponential(),
  "exponential(scale=1.0 >=0)": (s, scale) => scale * s.exponential(),
  "standard_gamma(shape >=0)": (s, shape) => s.gamma(shape),
  "gamma(shape >=0; scale=1.0 >=0)": (s, shape, scale) => scale * s.gamma(shape),
  "beta(a >0; b >0)": (s, a, b) => s.beta(a, b),
  "chisquare(df >0)": chiSquare,
  "f(dfnum >0; dfden >0)": (s, top, bottom) => (chiSquare(s, top) * bottom) / (chiSquare(s, bottom) * top),
  "standard_t(df >0)": (s, df) => (Math.sqrt(df / 2) * s.normal()) / Math.sqrt(s.gamma(df / 2)),
  "pareto(a >0)": (s, a) => (s.isLegacy ? exp(s.exponential() / a) - 1 : Math.expm1(s.exponential() / a)),
  "weibull(a >=0)": (s, a) => (a === 0 ? 0 : power(s.exponential(), 1 / a)),
  "power(a >0)": (s, a) =>
    power(s.isLegacy ? 1 - exp(-s.exponential()) : -Math.expm1(-s.exponential()), 1 / a),
  "rayleigh(scale=1.0 >=0)": (s, scale) => scale * Math.sqrt(2 * s.exponential()),
  "gumbel(loc=0.0; scale=1.0 >=0)": (s, loc, scale) => loc - scale * log(-log(1 - s.positiveUniform())),
  "logistic(loc=0.0; scale=1.0 >=0)"(s, loc, scale) {
    const u = s.positiveUniform();
    return loc + scale * log(u / (1 - u));
  },
  "laplace(loc=0.0; scale=1.0 >=0)"(s, loc, scale) {
    const u = s.positiveUniform();
    return u >= 0.5 ? loc - scale * log(2 - u - u) : loc + scale * log(u + u);
  },
  "triangular(left; mode; right)"(s, left, mode, right) {
    if (left > mode || mode > right || left === right)
      throw valueError(left > mode ? "left > mode" : mode > right ? "mode > right" : "left == right");
    const [u, base] = [s.uniform(), right - left];
    return u <= (mode - left) / base
      ? left + Math.sqrt(u * ((mode - left) * base))
      : right - Math.sqrt((1 - u) * ((right - mode) * base));
  },
};

const DISCRETE: Readonly<Record<string, Draw>> = {
  "poisson(lam=1.0 <max)": poisson,
  "binomial(n <max; p [0,1])": (s, n, p) => binomial(s, Math.trunc(n), p),
  "geometric(p (0,1])": geometric,
  "zipf(a >1)": zipf,
  "negative_binomial(n >0; p (0,1])": (s, n, p) => poisson(s, Math.min(((1 - p) / p) * s.gamma(n), 2 ** 62)),
};

function methodsOf(table: Readonly<Record<string, Draw>>, dtype: DataType): [string, NativeBody][] {
  return Object.entries(table).map(([signature, draw]) => {
    const open = signature.indexOf("(");
    const declared = signature
      .slice(open + 1, -1)
      .split("; ")
      .filter(Boolean)
      .map((text) => text.split(" "));
    const body = (sampler: Sampler, ...args: Value[]): Task<Value> => {
      const parameters = declared.map(([parameter, requirement], index) => {
        const values = asArray(args[index], float64);
        const [fails, message] = REQUIREMENTS[requirement] ?? [];
        if (fails && floatsOf(values).some(fails))
          throw valueError(message.replaceAll("$", parameter.split("=")[0]));
        return values;
      });
      return sample<number>(dtype, args[declared.length], parameters, (a, b, c) => draw(sampler, a, b, c));
    };
    return [
      `${signature.slice(0, open)}(${[...declared.map(([parameter]) => parameter), "size=None"].join(", ")})`,
      body,
    ];
  });
}

/** Draws a vector at each position of `size`. */
function* sampleVectors(
  dtype: DataType,
  size: Value,
  length: number,
  draw: () => Elements<number>,
): Task<NDArray> {
  const result = allocate(dtype, [...asSize(size), length]);
  for (let at = 0; at < result.size; ) {
    for (const value of draw()) result.storage.set(at++, value);
    if (isPauseDue(4 * length)) yield;
  }
  return result;
}

function asVector(array: NDArray, name: string): Float64Array {
  if (array.ndim !== 1) throw unsupported(`'${name}' with other than one dimension`);
  return floatsOf(array);
}

export const distributionMethods: Routines = {
  ...Object.fromEntries([...methodsOf(CONTINUOUS, float64), ...methodsOf(DISCRETE, int64)]),
  "multinomial(n: int, pvals: array, size=None)"(sampler: Sampler, trials: number, given: NDArray, size) {
    const masses = asVector(given, "pvals");
    if (trials < 0) throw valueError("n < 0");
    if (masses.some(REQUIREMENTS["[0,1]"][0]))
      throw valueError("pvals < 0, pvals > 1 or pvals contains NaNs");
    if (pairwiseSum(masses, 0, masses.length - 1) > 1 + 1e-12) throw valueError("sum(pvals[:-1]) > 1.0");
    return sampleVectors(int64, size, masses.length, () => {
      let [left, rest] = [trials, 1];
      return masses.map((mass, index) => {
        const count =
          index === masses.length - 1 ? left : binomial(sampler, left, Math.min(1, mass / rest), false);
        [left, rest] = [left - count, rest - mass];
        return count;
      });
    });
  },
  "dirichlet(alpha: array, size=None)"(sampler: Sampler, given: NDArray, size) {
    const shapes = asVector(given, "alpha");
    if (shapes.some((shape) => shape < 0 || (shape === 0 && sampler.isLegacy)))
      throw valueError(sampler.isLegacy ? "alpha <= 0" : "alpha < 0");
    // Gamma variates of such small shapes underflow, so a `Generator` breaks a stick instead.
    const breaksStick = !sampler.isLegacy && shapes.every((shape) => shape < 0.1);
    return sampleVectors(float64, size, shapes.length, () => {
      if (breaksStick) {
        let stick = 1;
        return shapes.map((shape, index) => {
          const rest = shapes.subarray(index + 1).reduceRight((sum, each) => sum + each, 0);
          const share = index === shapes.length - 1 ? 1 : sampler.beta(shape, rest);
          const piece = stick * share;
          stick *= 1 - share;
          return piece;
        });
      }
      const gammas = shapes.map((shape) => sampler.gamma(shape));
      const scale = 1 / gammas.reduce((sum, gamma) => sum + gamma, 0);
      return gammas.map((gamma) => gamma * scale);
    });
  },
  *"multivariate_normal(mean: array, cov: array, size=None, check_valid: str='warn', tol: float=1e-8, *, method: str='svd')"(
    sampler: Sampler,
    mean: NDArray,
    given: NDArray,
    size,
    check: string,
    tolerance: number,
    method: string,
  ) {
    if (mean.ndim !== 1) throw valueError("mean must be 1 dimensional");
    if (given.ndim !== 2 || given.shape[0] !== given.shape[1])
      throw valueError("cov must be 2 dimensional and square");
    if (given.shape[0] !== mean.size) throw valueError("mean and cov must have same length");
    const normals = yield* sampleVectors(float64, size, mean.size, () =>
      new Float64Array(mean.size).map(() => sampler.normal()),
    );
    const covariance = cast(given, float64);
    const factor = yield* covarianceFactor(
      covariance,
      oneOf("method", method, ["svd", "eigh", "cholesky"]),
      sampler.isLegacy,
    );
    const rebuilt = yield* matmul(transpose(factor), factor);
    if (
      oneOf("check_valid", check, ["warn", "raise", "ignore"]) !== "ignore" &&
      !(yield* allTrue(yield* isClose(rebuilt, covariance, tolerance, tolerance, false)))
    ) {
      const message = "covariance is not symmetric positive-semidefinite.";
      if (check === "raise") throw valueError(message);
      runtimeWarning(message);
    }
    return yield* plus(yield* matmul(normals, factor), mean);
  },
  "bytes(length: int)"(sampler: Sampler, length: number) {
    const words = tabulate(uint32, [Math.ceil(length / 4)], () => sampler.stream.nextUint32());
    return new PyBytes(bytesOf(words).slice(0, length));
  },
};

/** A matrix whose transpose times itself is the covariance. */
function* covarianceFactor(covariance: NDArray, method: string, isLegacy: boolean): Task<NDArray> {
  if (method === "cholesky") return transpose(yield* choleskyAll(covariance));
  const [vectors, values, right] =
    method === "svd"
      ? yield* svd(covariance, "full")
      : (yield* symmetricAll(covariance, "L", true)).reverse();
  const lengths = yield* mapElements(values, float64, (value: number) => Math.sqrt(Math.abs(value)));
  return yield* times(insertAxis(lengths, 1), isLegacy ? right : transpose(vectors));
}

// Piecewise polynomials. Row J covers J ± 1 steps, in a variable that runs from -1 to 1 across it.
import { ringTensor, type Tensor } from "#ir/tensor.ts";
import { bitLength } from "../bounds.ts";
import { memoise } from "../memoise.ts";
import {
  divide,
  exponential,
  fromDouble,
  LN2,
  logarithm,
  magnitude,
  ONE,
  quantise,
  type Real,
  real,
  squareRoot,
  toDouble,
} from "./real.ts";

export const INDEX_BITS = 8;
/** How many more fractional bits than the result the shifted coefficients have. */
export const GUARD_BITS = 5;
/** And how many more again the table's have. */
export const TABLE_BITS = 4;

/** Enough that the series' tail is far below any precision asked of it. */
const TAYLOR_TERMS = 18;
/** A sum of that many doubles, times this, is no less than the true sum. */
const ROUNDING_MARGIN = 1 + 2 ** -48;

interface Curve {
  /** A step is 2^-stepBits. */
  readonly stepBits: number;
  /** The rows that valid operands reach, as inclusive ranges. The others hold zeros. */
  readonly rows: readonly (readonly [number, number])[];
  readonly value: (x: Real) => Real;
  /** Taylor coefficient n about x, from the last one and all those before. */
  readonly next: (x: number, n: number, last: number, series: readonly number[]) => number;
}

/** The magnitude of a normalised operand lies between 15/64 and 15/16. */
const NORMALISED = {
  stepBits: 7,
  rows: [
    [-120, -30],
    [30, 120],
  ],
} as const;

const RECIPROCAL: Pick<Curve, "value" | "next"> = {
  value: (x) => divide(ONE, x),
  next: (x, _, last) => -last / x,
};

function logarithmCurve(lnBase: Real): Curve {
  return {
    ...NORMALISED,
    value: (x) => divide(logarithm(magnitude(x)), lnBase),
    next: (x, n, last) => (n === 1 ? 1 / toDouble(lnBase) : (-last * (n - 1)) / n) / x,
  };
}

export const CURVES = {
  sigmoid: {
    stepBits: 2,
    rows: [[-128, 127]],
    value: (x) => divide(ONE, ONE + exponential(-x)),
    // The sigmoid s has s' = s - s^2.
    next: (_, n, last, series) => series.reduce((slope, a, i) => slope - a * series[n - 1 - i], last) / n,
  },
  reciprocal: { ...NORMALISED, ...RECIPROCAL },
  /** For the sum of a softmax, which lies between 1 and 15. */
  reciprocalOfSum: { stepBits: 4, rows: [[15, 242]], ...RECIPROCAL },
  sqrt: {
    ...NORMALISED,
    value: (x) => squareRoot(magnitude(x)),
    next: (x, n, last) => (last * (3 - 2 * n)) / (2 * n * x),
  },
  log: logarithmCurve(ONE),
  log2: logarithmCurve(LN2),
} satisfies Record<string, Curve>;

export type CurveName = keyof typeof CURVES;

export function binomial(n: number, k: number): number {
  let result = 1;
  for (let i = 1; i <= k; i++) result = (result * (n - k + i)) / i;
  return result;
}

/** The Chebyshev polynomials, by their coefficients from the constant up. */
const CHEBYSHEV = [[1], [0, 1]];
while (CHEBYSHEV.length < TAYLOR_TERMS) {
  const [older, old] = CHEBYSHEV.slice(-2);
  CHEBYSHEV.push([0, ...old].map((coefficient, i) => 2 * coefficient - (older[i] ?? 0)));
}

/** The curve's value at the middle of a row, plus a polynomial. That is small, so doubles are fine enough for it. */
interface Fit {
  readonly middle: Real;
  readonly coefficients: readonly number[];
  /** A bound on its distance from the curve. */
  readonly error: number;
}

function taylor(curve: Curve, row: number): Fit {
  const step = 2 ** -curve.stepBits;
  const middle = curve.value(real(row, -curve.stepBits));
  const series = [toDouble(middle)];
  for (let n = 1; n < TAYLOR_TERMS; n++) series.push(curve.next(row * step, n, series[n - 1], series));
  return { middle, coefficients: series.map((a, n) => (n === 0 ? 0 : a * step ** n)), error: 0 };
}

/** One degree lower. Taking away a Chebyshev polynomial costs the least error that is possible. */
function economise({ middle, coefficients, error }: Fit): Fit {
  const degree = coefficients.length - 1;
  const weight = coefficients[degree] / CHEBYSHEV[degree][degree];
  return {
    middle,
    coefficients: coefficients.slice(0, degree).map((a, i) => a - weight * CHEBYSHEV[degree][i]),
    error: error + Math.abs(weight),
  };
}

export interface SplineTable {
  /** By J modulo 256, then from the constant coefficient up. */
  readonly rows: Tensor;
  /** The bits that each coefficient needs once it has been shifted to a point of its row. */
  readonly widths: readonly number[];
}

/** The lowest degree at which every row is within 2^-(precision + 2) of the curve. */
export const splineTable = memoise((name: CurveName, precision: number): SplineTable => {
  const curve: Curve = CURVES[name];
  const indices = curve.rows.flatMap(([from, to]) =>
    Array.from({ length: to - from + 1 }, (_, i) => from + i),
  );
  let fits = indices.map((row) => taylor(curve, row));
  while (fits[0].coefficients.length > 2) {
    const lower = fits.map(economise);
    if (lower.some(({ error }) => error > 2 ** -(precision + 2))) break;
    fits = lower;
  }

  const size = fits[0].coefficients.length;
  const rows = Array<bigint[]>(1 << INDEX_BITS).fill(Array(size).fill(0n));
  fits.forEach(({ middle, coefficients }, position) => {
    rows[indices[position] & (rows.length - 1)] = coefficients.map((a, n) =>
      quantise(fromDouble(a) + (n === 0 ? middle : 0n), precision + GUARD_BITS + TABLE_BITS),
    );
  });
  const magnitudes = rows.map((row) => row.map((a) => Math.abs(Number(a))));
  const widths = Array.from({ length: size }, (_, j) => {
    const weights = Array.from({ length: size }, (_, n) => (n < j ? 0 : binomial(n, j) / 2 ** n));
    const reach = (row: number[]): number => row.reduce((sum, a, n) => sum + a * weights[n], 0);
    const bound = Math.floor((Math.max(...magnitudes.map(reach)) * ROUNDING_MARGIN) / 2 ** TABLE_BITS);
    return bitLength(BigInt(bound) + BigInt(size + 2)) + 2;
  });
  return { rows: ringTensor([rows.length, size], rows.flat()), widths };
});

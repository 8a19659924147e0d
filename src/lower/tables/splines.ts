// Piecewise polynomials. Row J covers J ± 1 steps, in a variable that runs from -1 to 1 across it.
import { ringTensor, type Tensor } from "#ir/tensor.ts";
import { bitLength, largestOf } from "../bounds.ts";
import { memoise } from "../memoise.ts";
import {
  divide,
  exponential,
  LN2,
  logarithm,
  magnitude,
  multiply,
  ONE,
  quantise,
  type Real,
  real,
  squareRoot,
} from "./real.ts";

export const INDEX_BITS = 8;
/** How many more fractional bits than the result the shifted coefficients have. */
export const GUARD_BITS = 5;
/** And how many more again the table's have. */
export const TABLE_BITS = 4;

/** Enough that the series' tail is far below any precision asked of it. */
const TAYLOR_TERMS = 18;

interface Curve {
  /** A step is 2^-stepBits. */
  readonly stepBits: number;
  /** The rows that valid operands reach, as inclusive ranges. The others hold zeros. */
  readonly rows: readonly (readonly [number, number])[];
  readonly value: (x: Real) => Real;
  /** Taylor coefficient n about x, from the last one and all those before. */
  readonly next: (x: Real, n: number, last: Real, series: readonly Real[]) => Real;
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
  next: (x, _, last) => -divide(last, x),
};

function logarithmCurve(lnBase: Real): Curve {
  return {
    ...NORMALISED,
    value: (x) => divide(logarithm(magnitude(x)), lnBase),
    next: (x, n, last) => divide(n === 1 ? divide(ONE, lnBase) : (-last * BigInt(n - 1)) / BigInt(n), x),
  };
}

export const CURVES = {
  sigmoid: {
    stepBits: 2,
    rows: [[-128, 127]],
    value: (x) => divide(ONE, ONE + exponential(-x)),
    // The sigmoid s has s' = s - s^2.
    next: (_, n, last, series) =>
      series.reduce((slope, a, i) => slope - multiply(a, series[n - 1 - i]), last) / BigInt(n),
  },
  reciprocal: { ...NORMALISED, ...RECIPROCAL },
  /** For the sum of a softmax, which lies between 1 and 15. */
  reciprocalOfSum: { stepBits: 4, rows: [[15, 242]], ...RECIPROCAL },
  sqrt: {
    ...NORMALISED,
    value: (x) => squareRoot(magnitude(x)),
    next: (x, n, last) => divide((last * BigInt(3 - 2 * n)) / BigInt(2 * n), x),
  },
  log: logarithmCurve(ONE),
  log2: logarithmCurve(LN2),
} satisfies Record<string, Curve>;

export type CurveName = keyof typeof CURVES;

export function binomial(n: number, k: number): bigint {
  let result = 1n;
  for (let i = 1; i <= k; i++) result = (result * BigInt(n - k + i)) / BigInt(i);
  return result;
}

/** The Chebyshev polynomials, by their coefficients from the constant up. */
const CHEBYSHEV: bigint[][] = [[1n], [0n, 1n]];
while (CHEBYSHEV.length < TAYLOR_TERMS) {
  const [older, old] = CHEBYSHEV.slice(-2);
  CHEBYSHEV.push([0n, ...old].map((coefficient, i) => 2n * coefficient - (older[i] ?? 0n)));
}

interface Fit {
  readonly coefficients: readonly Real[];
  /** A bound on its distance from the curve. */
  readonly error: Real;
}

function taylor(curve: Curve, row: number): Fit {
  const x = real(row, -curve.stepBits);
  const series = [curve.value(x)];
  for (let n = 1; n < TAYLOR_TERMS; n++) series.push(curve.next(x, n, series[n - 1], series));
  return { coefficients: series.map((a, n) => a >> BigInt(n * curve.stepBits)), error: 0n };
}

/** One degree lower. Taking away a Chebyshev polynomial costs the least error that is possible. */
function economise({ coefficients, error }: Fit): Fit {
  const degree = coefficients.length - 1;
  const weight = coefficients[degree] / CHEBYSHEV[degree][degree];
  return {
    coefficients: coefficients.slice(0, degree).map((a, i) => a - weight * CHEBYSHEV[degree][i]),
    error: error + magnitude(weight),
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
    if (lower.some(({ error }) => error > real(1, -precision - 2))) break;
    fits = lower;
  }

  const size = fits[0].coefficients.length;
  const rows = Array<bigint[]>(1 << INDEX_BITS).fill(Array(size).fill(0n));
  for (const [position, { coefficients }] of fits.entries()) {
    rows[indices[position] & (rows.length - 1)] = coefficients.map((a) =>
      quantise(a, precision + GUARD_BITS + TABLE_BITS),
    );
  }
  const widths = Array.from({ length: size }, (_, j) => {
    const weights = Array.from({ length: size }, (_, n) => (n < j ? 0n : binomial(n, j)));
    const reach = (row: bigint[]): bigint =>
      row.reduce((sum, a, n) => sum + ((magnitude(a) * weights[n]) >> BigInt(n)), 0n);
    const bound = largestOf(rows.map(reach)) >> BigInt(TABLE_BITS);
    return bitLength(bound + BigInt(size + 2)) + 2;
  });
  return { rows: ringTensor([rows.length, size], rows.flat()), widths };
});

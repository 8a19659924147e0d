/** Eigenvalues of any square matrix, by balancing and Francis's QR iteration. Complex ones are refused. */
import type { Task } from "#ir/task.ts";
import { unsupported } from "#python/errors.ts";
import { isPauseDue } from "../core/walk.ts";
import { toHessenberg } from "./factorise.ts";
import {
  addMultiple,
  columnOf,
  identity,
  innerProduct,
  lengthOf,
  linAlgError,
  type Matrix,
  reflectAll,
  reflectColumns,
  reflectionOf,
  reflectRows,
  rotate,
  swap,
  withSign,
} from "./matrix.ts";
import type { Eigen } from "./symmetric.ts";

const MAX_SWEEPS_PER_VALUE = 300;
/** After this many sweeps without progress, an arbitrary shift breaks the cycle. */
const STALLED_AFTER = 10;

/** Moves to the ends the rows and columns that hold an eigenvalue alone. Gives each place's origin, and the rest. */
function isolate(matrix: Matrix): { origins: number[]; low: number; high: number } {
  const origins = [...matrix.keys()];
  let [low, high] = [0, matrix.length - 1];
  const isAlone = (at: number, element: (other: number) => number): boolean =>
    origins.every((_, other) => other < low || other > high || other === at || element(other) === 0);
  const exchange = (first: number, second: number): void => {
    for (const items of [origins, matrix, ...matrix]) swap<unknown>(items, first, second);
  };
  for (let before = -1; before !== high; ) {
    before = high;
    for (let row = high; row >= 0 && high > 0; row--)
      if (isAlone(row, (other) => matrix[row][other])) exchange(row, high--);
  }
  for (let before = -1; before !== low; ) {
    before = low;
    for (let column = low; column <= high && low < high; column++)
      if (isAlone(column, (other) => matrix[other][column])) exchange(column, low++);
  }
  return { origins, low, high };
}

/** Scales by powers of two until each row is about as long as its column. */
function balance(matrix: Matrix, low: number, high: number): Float64Array {
  const scales = new Float64Array(matrix.length).fill(1);
  for (let hasChanged = true; hasChanged; ) {
    hasChanged = false;
    for (let at = low; at <= high; at++) {
      const [column, row] = [columnOf(matrix, at), matrix[at]].map((line) =>
        lengthOf(line.subarray(low, high + 1)),
      );
      if (column === 0 || row === 0) continue;
      let factor = 1;
      while (column * factor < row / factor / 2) factor *= 2;
      while ((column * factor) / 2 >= row / factor) factor /= 2;
      if (!(column * factor + row / factor < 0.95 * (column + row))) continue;
      hasChanged = true;
      scales[at] *= factor;
      matrix[at] = matrix[at].map((value) => value / factor);
      for (const each of matrix) each[at] *= factor;
    }
  }
  return scales;
}

function isNegligible(h: Matrix, row: number): boolean {
  const [below, above] = [Math.abs(h[row][row - 1]), Math.abs(h[row - 1][row])];
  const nearby =
    Math.abs(h[row - 1][row - 1]) + Math.abs(h[row][row]) ||
    Math.abs(h[row - 1][row - 2] ?? 0) + Math.abs(h[row + 1]?.[row] ?? 0);
  if (below < 1e-290) return true;
  // Ahues and Tisseur's test.
  const gap = Math.abs(h[row - 1][row - 1] - h[row][row]);
  return (
    below <= Number.EPSILON * nearby &&
    below * above <= Math.max(1e-290, Number.EPSILON * Math.abs(h[row][row]) * gap)
  );
}

/** The real and imaginary parts of the shifts: the corner's complex pair, or twice its nearer real eigenvalue. */
function shiftOf(h: Matrix, last: number, sweeps: number): [number, number] {
  if (sweeps % STALLED_AFTER === 0) {
    const size = Math.abs(h[last][last - 1]) + Math.abs(h[last - 1][last - 2]);
    return [0.75 * size + h[last][last], Math.sqrt(0.4375) * size];
  }
  const half = (h[last - 1][last - 1] - h[last][last]) / 2;
  const discriminant = half * half + h[last - 1][last] * h[last][last - 1];
  const root = Math.sqrt(Math.abs(discriminant));
  return discriminant <= 0
    ? [h[last][last] + half, root]
    : [h[last][last] + half + (half > 0 ? -root : root), 0];
}

function* sweep(
  h: Matrix,
  basis: Matrix,
  first: number,
  last: number,
  [real, imaginary]: [number, number],
): Task<void> {
  const [offset, below] = [h[first][first] - real, h[first + 1][first]];
  const lead = Float64Array.of(
    below * h[first][first + 1] + offset * offset + imaginary * imaginary,
    below * (offset + h[first + 1][first + 1] - real),
    below * h[first + 2][first + 1],
  );
  for (let at = first; at < last; at++) {
    const rows = h.slice(at, Math.min(at + 3, last + 1));
    const reflection = reflectionOf(at === first ? lead : columnOf(rows, at - 1), at);
    if (at > first)
      for (const [index, row] of rows.entries()) row[at - 1] = index === 0 ? reflection.image : 0;
    yield* reflectColumns(h, reflection, at);
    yield* reflectRows(h, reflection);
    yield* reflectColumns(basis, reflection);
  }
}

/** Makes a block of two rows triangular. An imaginary part up to `noise` is only rounding, and is dropped. */
function splitPair(h: Matrix, basis: Matrix, first: number, noise: number): void {
  const last = first + 1;
  const [a, b, c, d] = [h[first][first], h[first][last], h[last][first], h[last][last]];
  const half = (a - d) / 2;
  const discriminant = half * half + b * c;
  if (discriminant < -noise * noise) throw unsupported("A matrix with complex eigenvalues");
  const reach = half + withSign(Math.sqrt(Math.max(discriminant, 0)), half);
  let [cosine, sine, upper, lower] = [
    reach / Math.hypot(reach, c),
    c / Math.hypot(reach, c),
    d + reach,
    a - reach,
  ];
  if (b === 0) [cosine, sine, upper, lower] = [0, 1, d, a];
  else if (discriminant < 0 && Math.abs(c) <= noise) [cosine, sine, upper, lower] = [1, 0, a, d];
  else if (discriminant > 0) lower = d - (b / reach) * c;
  rotate(h[first], h[last], cosine, sine);
  rotate(basis[first], basis[last], cosine, sine);
  for (const row of h)
    [row[first], row[last]] = [
      cosine * row[first] + sine * row[last],
      cosine * row[last] - sine * row[first],
    ];
  [h[first][first], h[last][first], h[last][last]] = [upper, 0, lower];
}

function* toTriangle(h: Matrix, basis: Matrix): Task<void> {
  const noise = h.length * Number.EPSILON * lengthOf(Float64Array.from(h, lengthOf));
  for (let [last, sweeps] = [h.length - 1, 0]; last > 0; ) {
    let first = last;
    while (first > 0 && !isNegligible(h, first)) first--;
    if (first > 0) h[first][first - 1] = 0;
    if (first === last - 1) splitPair(h, basis, first, noise);
    if (first >= last - 1) [last, sweeps] = [first - 1, 0];
    else if (++sweeps > MAX_SWEEPS_PER_VALUE) throw linAlgError("Eigenvalues did not converge");
    else yield* sweep(h, basis, first, last, shiftOf(h, last, sweeps));
  }
}

/** Overwrites the matrix. */
export function* generalEigen(matrix: Matrix): Task<Eigen> {
  if (matrix.some((row) => !row.every(Number.isFinite)))
    throw linAlgError("Array must not contain infs or NaNs");
  const { origins, low, high } = isolate(matrix);
  const scales = balance(matrix, low, high);
  const basis = yield* reflectAll(identity(matrix.length), yield* toHessenberg(matrix));
  yield* toTriangle(matrix, basis);
  const values = Float64Array.from(matrix, (row, index) => row[index]);
  const vectors: Matrix = [];
  for (const [index, value] of values.entries()) {
    const weights = new Float64Array(index + 1).fill(1, index);
    const vector = basis[index].slice();
    const leastGap = Math.max(Number.EPSILON * Math.abs(value), 1e-290);
    for (let row = index - 1; row >= 0; row--) {
      const gap = Math.abs(values[row] - value) < leastGap ? leastGap : values[row] - value;
      weights[row] = -innerProduct(matrix[row], weights) / gap;
      addMultiple(vector, weights[row], basis[row]);
    }
    const restored = new Float64Array(vector.length);
    for (const [place, origin] of origins.entries()) restored[origin] = vector[place] * scales[place];
    const length = lengthOf(restored);
    vectors.push(restored.map((each) => each / length));
    if (isPauseDue(index * vector.length)) yield;
  }
  return { values, vectors };
}

/** Eigenvalues of a symmetric matrix, by the implicit QL iteration on its tridiagonal form. */
import type { Task } from "#ir/task.ts";
import { isPauseDue } from "../core/walk.ts";
import { toHessenberg } from "./factorise.ts";
import {
  identity,
  linAlgError,
  type Matrix,
  matrixOf,
  ROUNDOFF,
  reflectAll,
  reverse,
  rotate,
  rotationOf,
  swap,
  withSign,
} from "./matrix.ts";

/** Eigenvalues, and a row of `vectors` for each. */
export interface Eigen {
  readonly values: Float64Array;
  readonly vectors: Matrix;
}

interface Tridiagonal extends Eigen {
  readonly beside: Float64Array;
}

const MAX_SWEEPS_PER_VALUE = 30;

/** Diagonalises two neighbours, putting the eigenvalue of larger magnitude at `first`. */
function solvePair({ values, beside, vectors }: Tridiagonal, first: number, second: number): void {
  const [a, b, c] = [values[first], beside[Math.min(first, second)], values[second]];
  const spread = Math.hypot(a - c, 2 * b);
  const larger = (a + c + (a + c < 0 ? -spread : spread)) / 2;
  const [x, y] = [-2 * b, a - c + (a >= c ? spread : -spread)];
  const length = withSign(Math.hypot(x, y), Math.abs(y) > Math.abs(x) ? y : x);
  const [cosine, sine] = a + c < 0 === a < c ? [-y / length, x / length] : [x / length, y / length];
  rotate(vectors[first], vectors[second], cosine, sine);
  [values[first], values[second]] = [larger, (a / larger) * c - (b / larger) * b];
}

/** One QL step, with Wilkinson's shift. */
function sweep({ values: d, beside: e, vectors }: Tridiagonal, first: number, last: number): void {
  const ratio = (d[first + 1] - d[first]) / (2 * e[first]);
  let lead = d[last] - d[first] + e[first] / (ratio + withSign(Math.hypot(ratio, 1), ratio));
  let [cosine, sine, length, change] = [1, 1, 0, 0];
  for (let at = last - 1; at >= first; at--) {
    const kept = cosine * e[at];
    [cosine, sine, length] = rotationOf(lead, sine * e[at]);
    if (at < last - 1) e[at + 1] = length;
    const next = d[at + 1] - change;
    const mixed = (d[at] - next) * sine + 2 * cosine * kept;
    change = sine * mixed;
    [d[at + 1], lead] = [next + change, cosine * mixed - kept];
    rotate(vectors[at], vectors[at + 1], cosine, -sine);
  }
  [d[first], e[first]] = [d[first] - change, lead];
}

/** The end of the unbroken block that begins at `first`. */
function blockEnd({ values: d, beside: e }: Tridiagonal, first: number, limit: number): number {
  let last = first;
  while (
    last < limit &&
    !(
      Math.abs(e[last]) <=
      ROUNDOFF * Math.sqrt(Math.abs(d[last])) * Math.sqrt(Math.abs(d[last + 1])) + 1e-300
    )
  )
    last++;
  if (last < limit) e[last] = 0;
  return last;
}

function mirror({ values, beside, vectors }: Tridiagonal, first: number, last: number): void {
  reverse(values, first, last);
  reverse(vectors, first, last);
  reverse(beside, first, last - 1);
}

function* diagonalise(matrix: Tridiagonal): Task<void> {
  const { values, vectors } = matrix;
  let budget = MAX_SWEEPS_PER_VALUE * values.length;
  for (let start = 0; start < values.length; ) {
    const end = blockEnd(matrix, start, values.length - 1);
    // The iteration is most accurate when it works towards the smaller end.
    const isMirrored = Math.abs(values[end]) < Math.abs(values[start]);
    if (isMirrored) mirror(matrix, start, end);
    for (let first = start; first <= end; ) {
      const last = blockEnd(matrix, first, end);
      if (last === first + 1) solvePair(matrix, isMirrored ? last : first, isMirrored ? first : last);
      if (last <= first + 1) first = last + 1;
      else if (budget-- > 0) sweep(matrix, first, last);
      else throw linAlgError("Eigenvalues did not converge");
      if (isPauseDue(values.length * (vectors[0].length + 10))) yield;
    }
    if (isMirrored) mirror(matrix, start, end);
    start = end + 1;
  }
}

/** Reads one triangle of the matrix. The values ascend. */
export function* symmetricEigen(given: Matrix, readsUpper: boolean, wantsVectors: boolean): Task<Eigen> {
  const size = given.length;
  // The upper triangle is reduced from its far corner.
  const place = (index: number): number => (readsUpper ? size - 1 - index : index);
  const matrix = matrixOf(
    size,
    size,
    (row, column) => given[place(Math.max(row, column))][place(Math.min(row, column))],
  );
  const reflections = yield* toHessenberg(matrix);
  const values = Float64Array.from(matrix, (row, index) => row[index]);
  const beside = Float64Array.from(matrix.slice(1), (row, index) => row[index]);
  const vectors = wantsVectors ? yield* reflectAll(identity(size), reflections) : identity(size, 0);
  if (readsUpper) {
    mirror({ values, beside, vectors }, 0, size - 1);
    for (const vector of vectors) vector.reverse();
  }
  yield* diagonalise({ values, beside, vectors });
  for (let first = 0; first < size - 1; first++) {
    let least = first;
    for (let index = first + 1; index < size; index++) if (values[index] < values[least]) least = index;
    swap(values, first, least);
    swap(vectors, first, least);
  }
  return { values, vectors };
}

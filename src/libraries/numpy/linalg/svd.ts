/** The singular value decomposition: Golub and Kahan's reduction, then Demmel and Kahan's QR iteration. */
import type { Task } from "#ir/task.ts";
import { isPauseDue } from "../core/walk.ts";
import { clearColumn, triangularise } from "./factorise.ts";
import {
  identity,
  linAlgError,
  type Matrix,
  matrixOf,
  type Reflection,
  ROUNDOFF,
  reflectAll,
  reflectionOf,
  reflectRows,
  reverse,
  rotate,
  rotationOf,
  swap,
  transposed,
  withSign,
} from "./matrix.ts";

/** Singular values in descending order, and a row of `left` and of `right` for each. */
interface Singular {
  readonly values: Float64Array;
  readonly left: Matrix;
  readonly right: Matrix;
}

/** An upper bidiagonal matrix, whose diagonal is `values`. */
interface Bidiagonal extends Singular {
  readonly above: Float64Array;
}

const TOLERANCE = ROUNDOFF ** (7 / 8);
const MAX_SWEEPS_PER_VALUE = 60;

/** The singular values of `[[f, g], [0, h]]` with their signs, and its left and right rotations. */
function twoByTwo(f: number, g: number, h: number): { larger: number; smaller: number; turns: number[][] } {
  if (Math.abs(h) > Math.abs(f)) {
    const mirror = twoByTwo(h, g, f);
    return { ...mirror, turns: mirror.turns.toReversed().map((turn) => turn.toReversed()) };
  }
  if (Math.abs(f) < ROUNDOFF * Math.abs(g))
    return {
      larger: g,
      smaller: (f / g) * h,
      turns: [
        [1, h / g],
        [f / g, 1],
      ],
    };
  const [gap, slope] = [(Math.abs(f) - Math.abs(h)) / Math.abs(f), g / f];
  const [outer, inner] = [Math.hypot(2 - gap, slope), Math.hypot(gap, slope)];
  const growth = (outer + inner) / 2;
  const tangent = ((slope / (outer + 2 - gap) + slope / (inner + gap)) * (1 + growth)) / 2;
  const cosine = 1 / Math.hypot(tangent, 1);
  const sine = tangent * cosine;
  return {
    larger: f * growth,
    smaller: h / growth,
    turns: [
      [(cosine + sine * slope) / growth, ((h / f) * sine) / growth],
      [cosine, sine],
    ],
  };
}

/** One QR step down the block, with no shift, which keeps tiny values accurate. */
function sweepUnshifted({ values: d, above: e, left, right }: Bidiagonal, first: number, last: number): void {
  let [cosine, leftCosine, leftSine] = [1, 1, 0];
  for (let at = first; at < last; at++) {
    const [rightCosine, sine, length] = rotationOf(d[at] * cosine, e[at]);
    cosine = rightCosine;
    if (at > first) e[at - 1] = leftSine * length;
    [leftCosine, leftSine, d[at]] = rotationOf(leftCosine * length, d[at + 1] * sine);
    rotate(right[at], right[at + 1], cosine, sine);
    rotate(left[at], left[at + 1], leftCosine, leftSine);
  }
  [d[last], e[last - 1]] = [d[last] * cosine * leftCosine, d[last] * cosine * leftSine];
}

function sweepShifted(
  { values: d, above: e, left, right }: Bidiagonal,
  first: number,
  last: number,
  shift: number,
): void {
  let [lead, bulge] = [(Math.abs(d[first]) - shift) * (withSign(1, d[first]) + shift / d[first]), e[first]];
  for (let at = first; at < last; at++) {
    let [cosine, sine, length] = rotationOf(lead, bulge);
    if (at > first) e[at - 1] = length;
    [lead, e[at], bulge] = [cosine * d[at] + sine * e[at], cosine * e[at] - sine * d[at], sine * d[at + 1]];
    d[at + 1] *= cosine;
    rotate(right[at], right[at + 1], cosine, sine);
    [cosine, sine, d[at]] = rotationOf(lead, bulge);
    [lead, d[at + 1]] = [cosine * e[at] + sine * d[at + 1], cosine * d[at + 1] - sine * e[at]];
    if (at < last - 1) [bulge, e[at + 1]] = [sine * e[at + 1], cosine * e[at + 1]];
    rotate(left[at], left[at + 1], cosine, sine);
  }
  e[last - 1] = lead;
}

/** A lower bound on the block's singular values, or the place of an off-diagonal element that is negligible. */
function probe(
  { values: d, above: e }: Bidiagonal,
  first: number,
  last: number,
): { least: number; negligible: number } {
  let [least, running, negligible] = [Math.abs(d[first]), Math.abs(d[first]), -1];
  for (let at = first; at < last && least > 0; at++) {
    if (negligible < 0 && Math.abs(e[at]) <= TOLERANCE * running) negligible = at;
    running = Math.abs(d[at + 1]) * (running / (running + Math.abs(e[at])));
    least = Math.min(least, running);
  }
  return {
    least,
    negligible: Math.abs(e[last - 1]) <= TOLERANCE * Math.abs(d[last]) ? last - 1 : negligible,
  };
}

/** Splits the block if it can, and otherwise sweeps it. Says whether it swept. */
function improve(matrix: Bidiagonal, first: number, last: number): boolean {
  const { values: d, above: e } = matrix;
  const { least, negligible } = probe(matrix, first, last);
  if (negligible >= 0) {
    e[negligible] = 0;
    return false;
  }
  const largest = [...d.subarray(first, last + 1), ...e.subarray(first, last)].reduce(
    (most, value) => Math.max(most, Math.abs(value)),
    0,
  );
  const shift = Math.abs(twoByTwo(d[last - 1], e[last - 1], d[last]).smaller);
  if (d.length * TOLERANCE * (least / largest) <= ROUNDOFF || (shift / d[first]) ** 2 < ROUNDOFF)
    sweepUnshifted(matrix, first, last);
  else sweepShifted(matrix, first, last, shift);
  return true;
}

/** Reverses a block and exchanges its sides, so that a sweep down it is a sweep up the original. */
function mirrored({ values, above, left, right }: Bidiagonal, first: number, last: number): Bidiagonal {
  for (const items of [values, left, right]) reverse(items, first, last);
  reverse(above, first, last - 1);
  return { values, above, left: right, right: left };
}

function* diagonalise(matrix: Bidiagonal): Task<void> {
  const { values: d, above: e, left, right } = matrix;
  const threshold = Math.max(
    (TOLERANCE * probe(matrix, 0, d.length - 1).least) / Math.sqrt(d.length),
    1e-300,
  );
  let [isDownwards, sweptFrom, sweptTo] = [true, -1, -1];
  for (let [last, budget] = [d.length - 1, MAX_SWEEPS_PER_VALUE * d.length]; last > 0; budget--) {
    if (budget === 0) throw linAlgError("SVD did not converge");
    let first = last;
    while (first > 0 && !(Math.abs(e[first - 1]) <= threshold)) first--;
    if (first > 0) e[first - 1] = 0;
    if (first === last - 1) {
      const { larger, smaller, turns } = twoByTwo(d[first], e[first], d[last]);
      [d[first], d[last]] = [larger, smaller];
      for (const [side, rows] of [left, right].entries())
        rotate(rows[first], rows[last], turns[side][0], turns[side][1]);
    }
    if (first >= last - 1) {
      last = first - 1;
      continue;
    }
    if (first > sweptTo || last < sweptFrom) isDownwards = Math.abs(d[first]) >= Math.abs(d[last]);
    if (improve(isDownwards ? matrix : mirrored(matrix, first, last), first, last))
      [sweptFrom, sweptTo] = [first, last];
    if (!isDownwards) mirrored(matrix, first, last);
    if (isPauseDue((last - first) * (left[0].length + 10))) yield;
  }
}

function sortDescending({ values, left, right }: Singular): void {
  const signed = values.length === 1 ? left : right;
  for (const [index, value] of values.entries())
    if (value < 0) signed[index] = signed[index].map((each) => -each);
  values.set(values.map(Math.abs));
  for (let last = values.length - 1; last > 0; last--) {
    let least = 0;
    for (let index = 1; index <= last; index++) if (values[index] <= values[least]) least = index;
    for (const items of [values, left, right]) swap<unknown>(items, least, last);
  }
}

/** Rotates the transpose of a bidiagonal matrix, which is lower bidiagonal, back to upper. */
function raised({ values: d, above: e, left, right }: Bidiagonal): Bidiagonal {
  for (let at = 0; at < d.length - 1; at++) {
    const [cosine, sine, length] = rotationOf(d[at], e[at]);
    [d[at], e[at], d[at + 1]] = [length, sine * d[at + 1], cosine * d[at + 1]];
    rotate(right[at], right[at + 1], cosine, sine);
  }
  return { values: d, above: e, left: right, right: left };
}

/** Short vectors continued with zeros, then the rest of a basis up to `count`. */
function widened(vectors: Matrix, count: number, length: number): Matrix {
  return matrixOf(count, length, (row, column) => vectors[row]?.[column] ?? Number(row === column));
}

export type Vectors = "none" | "reduced" | "full";

/** For a matrix with at least as many rows as columns. `isTransposed` says that the caller's matrix is its transpose. */
function* decomposeTall(matrix: Matrix, wanted: Vectors, isTransposed: boolean): Task<Singular> {
  const [rows, columns] = [matrix.length, matrix[0].length];
  const lefts: Reflection[] = [];
  const rights: Reflection[] = [];
  let small: Singular;
  if (rows > columns && rows >= Math.floor((11 * columns) / 6)) {
    lefts.push(...(yield* triangularise(matrix)));
    const square = matrix.slice(0, columns);
    small = yield* decomposeTall(isTransposed ? transposed(square) : square, wanted, false);
    if (isTransposed) small = { ...small, left: small.right, right: small.left };
  } else {
    for (let step = 0; step < columns; step++) {
      lefts.push(yield* clearColumn(matrix, step, step));
      if (step === columns - 1) break;
      rights.push(reflectionOf(matrix[step].subarray(step + 1), step + 1));
      yield* reflectRows(matrix, rights[step], step + 1);
    }
    const [values, above] = [lefts, rights].map((side) => Float64Array.from(side, ({ image }) => image));
    const [left, right] = [0, 1].map(() => identity(columns, wanted === "none" ? 0 : columns));
    const upper = isTransposed ? raised({ values, above, left, right }) : { values, above, left, right };
    yield* diagonalise(upper);
    sortDescending(upper);
    small = { values, left, right };
  }
  if (wanted === "none") return small;
  const left = yield* reflectAll(widened(small.left, wanted === "full" ? rows : columns, rows), lefts);
  return { values: small.values, left, right: yield* reflectAll(small.right, rights) };
}

/** Overwrites the matrix, which has at least one element. */
export function* decompose(matrix: Matrix, wanted: Vectors): Task<Singular> {
  if (matrix.some((row) => !row.every(Number.isFinite))) throw linAlgError("SVD did not converge");
  if (matrix.length >= matrix[0].length) return yield* decomposeTall(matrix, wanted, false);
  const { values, left, right } = yield* decomposeTall(transposed(matrix), wanted, true);
  return { values, left: right, right: left };
}

/**
 * Dense matrices, with the reflections and rotations that the decompositions are made of. Their sign conventions
 * are LAPACK's, so that singular vectors and eigenvectors point the way that NumPy's do.
 */
import type { Task } from "#ir/task.ts";
import { defineException, exceptionTypes, type PyException, pyError } from "#python/errors.ts";
import { isNegative } from "#python/numbers.ts";
import { checkSize } from "../core/ndarray.ts";
import { isPauseDue } from "../core/walk.ts";

/** Its rows. */
export type Matrix = Float64Array[];

/** Half the gap between 1 and the next double. */
export const ROUNDOFF = Number.EPSILON / 2;

export const linAlgErrorType = defineException("numpy.linalg.LinAlgError", exceptionTypes.ValueError);

export function linAlgError(message: string): PyException {
  return pyError(linAlgErrorType, message);
}

export function matrixOf(
  rows: number,
  columns: number,
  element: (row: number, column: number) => number,
): Matrix {
  checkSize(rows * columns);
  return Array.from({ length: rows }, (_, row) =>
    new Float64Array(columns).map((_, column) => element(row, column)),
  );
}

export function identity(rows: number, columns = rows): Matrix {
  return matrixOf(rows, columns, (row, column) => Number(row === column));
}

export function transposed(matrix: Matrix, columns = matrix[0].length): Matrix {
  return matrixOf(columns, matrix.length, (row, column) => matrix[column][row]);
}

export function columnOf(matrix: Matrix, column: number, firstRow = 0): Float64Array {
  return Float64Array.from(matrix.slice(firstRow), (row) => row[column]);
}

export function swap<Item>(items: { [index: number]: Item }, first: number, second: number): void {
  [items[first], items[second]] = [items[second], items[first]];
}

/** Reverses the items from `first` to `last`, inclusive. */
export function reverse(items: { [index: number]: unknown }, first: number, last: number): void {
  for (let [low, high] = [first, last]; low < high; low++, high--) swap(items, low, high);
}

export function withSign(size: number, model: number): number {
  return isNegative(model) ? -Math.abs(size) : Math.abs(size);
}

/** The length of a vector, scaled so that its squares cannot overflow. */
export function lengthOf(vector: Float64Array): number {
  const scale =
    2 ** Math.floor(Math.log2(vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0)));
  return scale === 0 ? 0 : scale * Math.sqrt(vector.reduce((sum, value) => sum + (value / scale) ** 2, 0));
}

/** `target[start + i] += factor * source[i]`. */
export function addMultiple(target: Float64Array, factor: number, source: Float64Array, start = 0): void {
  for (let index = 0; index < source.length; index++) target[start + index] += factor * source[index];
}

export function innerProduct(first: Float64Array, second: Float64Array, start = 0): number {
  let sum = 0;
  for (let index = 0; index < second.length; index++) sum += first[start + index] * second[index];
  return sum;
}

/** The Householder reflection `I - weight * vector * vector'`, on the coordinates from `start`. */
export interface Reflection {
  readonly start: number;
  readonly vector: Float64Array;
  readonly weight: number;
  /** What is left of the vector that it was made from: its first coordinate. */
  readonly image: number;
}

export function reflectionOf(values: Float64Array, start: number): Reflection {
  const [head] = values;
  const rest = lengthOf(values.subarray(1));
  if (rest === 0) return { start, vector: values.slice(), weight: 0, image: head };
  const image = -withSign(Math.hypot(head, rest), head);
  return {
    start,
    vector: values.map((value, index) => (index === 0 ? 1 : value / (head - image))),
    weight: (image - head) / image,
    image,
  };
}

/** Multiplies the rows from `firstRow` by a reflection on their right. */
export function* reflectRows(
  matrix: Matrix,
  { start, vector, weight }: Reflection,
  firstRow = 0,
): Task<void> {
  for (let row = firstRow; row < matrix.length && weight !== 0; row++) {
    addMultiple(matrix[row], -weight * innerProduct(matrix[row], vector, start), vector, start);
    if (isPauseDue(vector.length)) yield;
  }
}

/** Multiplies the columns from `firstColumn` by a reflection on their left. */
export function* reflectColumns(
  matrix: Matrix,
  { start, vector, weight }: Reflection,
  firstColumn = 0,
): Task<void> {
  if (weight === 0) return;
  const sums = new Float64Array(matrix[0].length - firstColumn);
  for (let index = 0; index < vector.length; index++) {
    const row = matrix[start + index];
    for (let column = 0; column < sums.length; column++)
      sums[column] += vector[index] * row[firstColumn + column];
  }
  for (let index = 0; index < vector.length; index++)
    addMultiple(matrix[start + index], -weight * vector[index], sums, firstColumn);
  if (isPauseDue(vector.length * sums.length)) yield;
}

/** Applies the product of the reflections to each row, taken as a vector. */
export function* reflectAll(vectors: Matrix, reflections: readonly Reflection[]): Task<Matrix> {
  for (const reflection of reflections.toReversed()) yield* reflectRows(vectors, reflection);
  return vectors;
}

/** The cosine and sine of the rotation that turns `(x, y)` into `(length, 0)`. */
export function rotationOf(x: number, y: number): [cosine: number, sine: number, length: number] {
  if (y === 0) return [1, 0, x];
  const length = x === 0 ? Math.abs(y) : withSign(Math.hypot(x, y), x);
  return [x / length, y / length, length];
}

export function rotate(first: Float64Array, second: Float64Array, cosine: number, sine: number): void {
  for (let index = 0; index < first.length; index++) {
    const x = first[index];
    first[index] = cosine * x + sine * second[index];
    second[index] = cosine * second[index] - sine * x;
  }
}

/** The LU, Cholesky, QR and Hessenberg factorisations. Each overwrites the matrix that it is given. */
import type { Task } from "#ir/task.ts";
import { isPauseDue } from "../core/walk.ts";
import {
  addMultiple,
  columnOf,
  innerProduct,
  linAlgError,
  type Matrix,
  type Reflection,
  reflectColumns,
  reflectionOf,
  reflectRows,
  swap,
} from "./matrix.ts";

/** Makes the matrix upper triangular, does the same to the rows of `companion`, and gives the permutation's sign. */
export function* eliminate(matrix: Matrix, companion?: Matrix): Task<number> {
  let sign = 1;
  for (let step = 0; step < matrix.length; step++) {
    let best = step;
    for (let row = step + 1; row < matrix.length; row++)
      if (Math.abs(matrix[row][step]) > Math.abs(matrix[best][step])) best = row;
    if (matrix[best][step] === 0) return 0;
    if (best !== step) sign = -sign;
    for (const rows of companion ? [matrix, companion] : [matrix]) swap(rows, step, best);
    const [inverse, rest] = [1 / matrix[step][step], matrix[step].subarray(step + 1)];
    for (let row = step + 1; row < matrix.length; row++) {
      const factor = -matrix[row][step] * inverse;
      addMultiple(matrix[row], factor, rest, step + 1);
      if (companion) addMultiple(companion[row], factor, companion[step]);
      if (isPauseDue(rest.length + (companion?.[0].length ?? 0))) yield;
    }
  }
  return sign;
}

export function* solve(matrix: Matrix, sides: Matrix): Task<Matrix> {
  if ((yield* eliminate(matrix, sides)) === 0) throw linAlgError("Singular matrix");
  for (let step = matrix.length - 1; step >= 0; step--) {
    sides[step] = sides[step].map((value) => value / matrix[step][step]);
    for (let row = 0; row < step; row++) addMultiple(sides[row], -matrix[row][step], sides[step]);
    if (isPauseDue(step * sides[step].length)) yield;
  }
  return sides;
}

/** The lower factor, from the matrix's lower triangle. */
export function* cholesky(matrix: Matrix): Task<Matrix> {
  for (const [index, row] of matrix.entries()) {
    for (let column = 0; column <= index; column++) {
      const rest = row[column] - innerProduct(row, matrix[column].subarray(0, column));
      if (column === index && rest <= 0) throw linAlgError("Matrix is not positive definite");
      row[column] = column === index ? Math.sqrt(rest) : rest / matrix[column][column];
    }
    row.fill(0, index + 1);
    if (isPauseDue(index * index)) yield;
  }
  return matrix;
}

/** Zeroes a column below `row`, and gives the reflection that did it. */
export function* clearColumn(matrix: Matrix, column: number, row: number): Task<Reflection> {
  const reflection = reflectionOf(columnOf(matrix, column, row), row);
  yield* reflectColumns(matrix, reflection, column + 1);
  for (let below = row; below < matrix.length; below++)
    matrix[below][column] = below === row ? reflection.image : 0;
  return reflection;
}

/** Leaves R in the matrix, and gives Q as a product of reflections. */
export function* triangularise(matrix: Matrix): Task<Reflection[]> {
  const reflections: Reflection[] = [];
  for (let step = 0; step < matrix.length && step < matrix[0].length; step++)
    reflections.push(yield* clearColumn(matrix, step, step));
  return reflections;
}

/** Leaves a similar matrix with zeros below its first subdiagonal: tridiagonal, if it was symmetric. */
export function* toHessenberg(matrix: Matrix): Task<Reflection[]> {
  const reflections: Reflection[] = [];
  for (let step = 0; step < matrix.length - 2; step++) {
    reflections.push(yield* clearColumn(matrix, step, step + 1));
    yield* reflectRows(matrix, reflections[step]);
  }
  return reflections;
}

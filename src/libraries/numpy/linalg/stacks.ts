/** The decompositions, applied to arrays whose last two axes are matrices. */
import type { Task } from "#ir/task.ts";
import { typeError } from "#python/errors.ts";
import { PyFloat } from "#python/values.ts";
import { cast, floatsOf } from "../core/casts.ts";
import { type DataType, float16, float32, float64, int32 } from "../core/dtypes.ts";
import { allocate, type NDArray, type Shape, sizeOf } from "../core/ndarray.ts";
import { broadcastTo, commonShape, insertAxis, sliceAxis } from "../core/views.ts";
import { isPauseDue } from "../core/walk.ts";
import { asColumns } from "../routines/joining.ts";
import { matmul } from "../routines/products.ts";
import { swapAxes } from "../routines/shapes.ts";
import { apply } from "../ufuncs/apply.ts";
import { choose, minus, over, times } from "../ufuncs/arithmetic.ts";
import { reduce } from "../ufuncs/fold.ts";
import { add, greater } from "../ufuncs/table.ts";
import { identity, linAlgError, type Matrix, transposed } from "./matrix.ts";
import { decompose, type Vectors } from "./svd.ts";

/** The rows and columns of each matrix. */
export function matrixShape({ shape, ndim }: NDArray): [number, number] {
  if (ndim < 2) throw linAlgError(`${ndim}-dimensional array given. Array must be at least two-dimensional`);
  return [shape[ndim - 2], shape[ndim - 1]];
}

export function squareSize(array: NDArray): number {
  const [rows, columns] = matrixShape(array);
  if (rows !== columns) throw linAlgError("Last 2 dimensions of the array must be square");
  return rows;
}

/** Everything is computed in float64, and rounded if every operand was float32. */
export function resultType(arrays: readonly NDArray[]): DataType {
  const odd = arrays.find(({ dtype }) => !dtype.isNumeric || dtype === float16);
  if (odd) throw typeError(`array type ${odd.dtype.name} is unsupported in linalg`);
  return arrays.every(({ dtype }) => dtype === float32) ? float32 : float64;
}

/** `compute` gets copies of the matrices, and gives the rows of one result for each of `shapes`. */
export function* mapMatrices(
  arrays: readonly NDArray[],
  shapes: readonly Shape[],
  compute: (...matrices: Matrix[]) => Task<readonly (readonly ArrayLike<number>[])[]>,
): Task<NDArray[]> {
  const batch = commonShape(arrays.map(({ shape }) => shape.slice(0, -2)));
  const results = shapes.map((shape) => allocate(resultType(arrays), [...batch, ...shape]));
  const inputs = arrays.map((array) => floatsOf(broadcastTo(array, [...batch, ...matrixShape(array)])));
  if (results.every(({ size }) => size === 0)) return results;
  for (let index = 0; index < sizeOf(batch); index++) {
    const matrices = arrays
      .map(matrixShape)
      .map(([rows, columns], which) =>
        Array.from({ length: rows }, (_, row) =>
          inputs[which].slice((index * rows + row) * columns, (index * rows + row + 1) * columns),
        ),
      );
    for (const [which, rows] of (yield* compute(...matrices)).entries()) {
      let at = index * sizeOf(shapes[which]);
      for (const row of rows)
        for (let column = 0; column < row.length; column++) results[which].storage.set(at++, row[column]);
    }
    if (isPauseDue(100)) yield;
  }
  return results;
}

/** U, S and the transpose of V. */
export function svd(array: NDArray, wanted: Exclude<Vectors, "none">): Task<NDArray[]> {
  const [rows, columns] = matrixShape(array);
  const rank = Math.min(rows, columns);
  const shapes = [
    [rows, wanted === "full" ? rows : rank],
    [rank],
    [wanted === "full" ? columns : rank, columns],
  ];
  return mapMatrices([array], shapes, function* (matrix) {
    if (rank === 0) return [identity(rows), [], identity(columns)];
    const { left, values, right } = yield* decompose(matrix, wanted);
    return [transposed(left), [values], right];
  });
}

export function* singularValues(array: NDArray): Task<NDArray> {
  const [values] = yield* mapMatrices([array], [[Math.min(...matrixShape(array))]], function* (matrix) {
    return [[(yield* decompose(matrix, "none")).values]];
  });
  return values;
}

/** The pseudo-inverse as two factors, with the singular values and how many count. Those below `cutoff` times the largest do not. */
export function* pseudoInverse(
  array: NDArray,
  cutoff: number,
): Task<{ outer: NDArray; inner: NDArray; values: NDArray; rank: NDArray }> {
  const [left, values, right] = yield* svd(array, "reduced");
  const last = values.ndim - 1;
  const counts = yield* apply(greater, [
    values,
    yield* times(sliceAxis(values, last, 0, Math.min(1, values.shape[last])), new PyFloat(cutoff)),
  ]);
  const inverses = yield* over(counts, yield* choose(counts, values, 1));
  const inner = yield* times(insertAxis(inverses, last + 1), swapAxes(left, -1, -2));
  return { outer: swapAxes(right, -1, -2), inner, values, rank: yield* reduce(add, counts, [last]) };
}

/** The solution, the sums of squared residuals, the rank and the singular values. */
export function* leastSquares(matrix: NDArray, sides: NDArray, cutoff: number | null): Task<NDArray[]> {
  if (matrix.ndim !== 2 || sides.ndim < 1 || sides.ndim > 2) {
    throw linAlgError(
      `${(matrix.ndim === 2 ? sides : matrix).ndim}-dimensional array given. Array must be two-dimensional`,
    );
  }
  const [rows, columns] = matrix.shape;
  if (sides.shape[0] !== rows) throw linAlgError("Incompatible dimensions");
  const dtype = resultType([matrix, sides]);
  const relative =
    cutoff === null ? Number.EPSILON * Math.max(rows, columns) : cutoff < 0 ? Number.EPSILON : cutoff;
  const { outer, inner, values, rank } = yield* pseudoInverse(cast(matrix, float64), relative);
  const solution = yield* matmul(outer, yield* matmul(inner, sides));
  const errors = asColumns(yield* minus(sides, yield* matmul(matrix, solution)));
  const residuals =
    rank.first === columns && rows > columns
      ? yield* reduce(add, yield* times(errors, errors), [0])
      : allocate(dtype, [0]);
  return [cast(solution, dtype), cast(residuals, dtype), cast(rank, int32), cast(values, dtype)];
}

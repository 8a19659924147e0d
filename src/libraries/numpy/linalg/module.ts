/** `numpy.linalg`. */
import type { Task } from "#ir/task.ts";
import { exp, log } from "#python/elementary.ts";
import { PyException, unsupported, valueError } from "#python/errors.ts";
import type { ModuleDefinition } from "#python/native.ts";
import { type Int, PyFloat, PyTuple, type Value } from "#python/values.ts";
import { copy, ravel } from "../core/casts.ts";
import { asArray, asArrays, oneOf } from "../core/coerce.ts";
import { defineRoutines } from "../core/define.ts";
import { axesOf, type NDArray } from "../core/ndarray.ts";
import { namedResult } from "../core/results.ts";
import { unwrap } from "../core/scalars.ts";
import { broadcastTo, insertAxis, pickAxis, sliceAxis } from "../core/views.ts";
import { eye } from "../routines/creation.ts";
import { floatLimits } from "../routines/limits.ts";
import { dot, matmul, productRoutines } from "../routines/products.ts";
import { reduced } from "../routines/reductions.ts";
import { diagonalOf, swapAxes } from "../routines/shapes.ts";
import { apply } from "../ufuncs/apply.ts";
import { anyTrue, mapElements, times } from "../ufuncs/arithmetic.ts";
import { reduce } from "../ufuncs/fold.ts";
import { add, greater } from "../ufuncs/table.ts";
import { upstreamNames } from "../upstream.ts";
import { cholesky, eliminate, solve, triangularise } from "./factorise.ts";
import { identity, linAlgError, linAlgErrorType, type Matrix, reflectAll, transposed } from "./matrix.ts";
import { norm } from "./norms.ts";
import { generalEigen } from "./schur.ts";
import {
  leastSquares,
  mapMatrices,
  matrixShape,
  pseudoInverse,
  resultType,
  singularValues,
  squareSize,
  svd,
} from "./stacks.ts";
import { type Eigen, symmetricEigen } from "./symmetric.ts";

const eigResult = namedResult("EigResult", ["eigenvalues", "eigenvectors"]);
const eighResult = namedResult("EighResult", ["eigenvalues", "eigenvectors"]);
const qrResult = namedResult("QRResult", ["Q", "R"]);
const slogdetResult = namedResult("SlogdetResult", ["sign", "logabsdet"]);
const svdResult = namedResult("SVDResult", ["U", "S", "Vh"]);

function* solveAll(matrices: NDArray, sides: NDArray): Task<NDArray> {
  const size = squareSize(matrices);
  if (sides.ndim === 1)
    return pickAxis(yield* solveAll(matrices, insertAxis(sides, 1)), matrices.ndim - 1, 0);
  const [rows, columns] = matrixShape(sides);
  if (rows !== size) {
    throw valueError(
      `solve: Input operand 1 has a mismatch in its core dimension 0, with gufunc signature (m,m),(m,n)->(m,n) (size ${rows} is different from ${size})`,
    );
  }
  const [solutions] = yield* mapMatrices([matrices, sides], [[rows, columns]], function* (matrix, given) {
    return [yield* solve(matrix, given)];
  });
  return solutions;
}

export function invert(matrices: NDArray): Task<NDArray> {
  const size = squareSize(matrices);
  return solveAll(matrices, eye(size, size, 0, resultType([matrices])));
}

/** The sign, the logarithm of the magnitude and, as NumPy does, the determinant computed from those. */
function determinants(matrices: NDArray): Task<NDArray[]> {
  squareSize(matrices);
  return mapMatrices([matrices], [[], [], []], function* (matrix) {
    const parity = yield* eliminate(matrix);
    const sign = matrix.reduce((product, row, index) => product * Math.sign(row[index]), parity) + 0;
    const logarithm =
      sign === 0 ? -Infinity : matrix.reduce((sum, row, index) => sum + log(Math.abs(row[index])), 0);
    return [[[sign]], [[logarithm]], [[sign * exp(logarithm)]]];
  });
}

export function eigenAll(matrices: NDArray, method: (matrix: Matrix) => Task<Eigen>): Task<NDArray[]> {
  const size = squareSize(matrices);
  return mapMatrices([matrices], [[size], [size, size]], function* (matrix) {
    const { values, vectors } = yield* method(matrix);
    return [[values], transposed(vectors)];
  });
}

export function symmetricAll(matrices: NDArray, triangle: string, wantsVectors: boolean): Task<NDArray[]> {
  const readsUpper = oneOf("UPLO", triangle.toUpperCase(), ["L", "U"]) === "U";
  return eigenAll(matrices, (matrix) => symmetricEigen(matrix, readsUpper, wantsVectors));
}

export function* choleskyAll(matrices: NDArray): Task<NDArray> {
  const size = squareSize(matrices);
  const [factors] = yield* mapMatrices([matrices], [[size, size]], function* (matrix) {
    return [yield* cholesky(matrix)];
  });
  return factors;
}

function* condition(matrices: NDArray, order: Value): Task<NDArray> {
  const axes = axesOf(matrices.shape).slice(-2);
  if (order === null || order === 2 || order === -2) {
    const [rows, columns] = matrixShape(matrices);
    if (matrices.size === 0) throw linAlgError("cond is not defined on empty arrays");
    const values = yield* singularValues(matrices);
    const ends = [0, Math.min(rows, columns) - 1].map((index) => pickAxis(values, values.ndim - 1, index));
    const [top, bottom] = order === -2 ? ends.reverse() : ends;
    return yield* times(top, yield* mapElements(bottom, bottom.dtype, (value: number) => 1 / value));
  }
  squareSize(matrices);
  try {
    return yield* times(
      yield* norm(matrices, order, axes),
      yield* norm(yield* invert(matrices), order, axes),
    );
  } catch (error) {
    if (matrices.ndim === 2 && error instanceof PyException && error.type === linAlgErrorType)
      return asArray(new PyFloat(Infinity));
    throw error;
  }
}

const SHARED_PRODUCTS = /^(cross|matmul|outer|tensordot|vecdot)\(/;

export const linalg: ModuleDefinition = {
  upstreamNames: upstreamNames("numpy.linalg"),
  values: { LinAlgError: linAlgErrorType },
  functions: defineRoutines({
    ...Object.fromEntries(
      Object.entries(productRoutines).filter(([signature]) => SHARED_PRODUCTS.test(signature)),
    ),
    "solve(a: array, b: array)": solveAll,
    "inv(a: array)": invert,
    *"det(a: array)"(a: NDArray) {
      return unwrap((yield* determinants(a))[2]);
    },
    *"slogdet(a: array)"(a: NDArray) {
      return slogdetResult((yield* determinants(a)).slice(0, 2));
    },
    *"cholesky(a: array, /, *, upper: bool=False)"(a: NDArray, isUpper: boolean) {
      return isUpper ? swapAxes(yield* choleskyAll(swapAxes(a, -1, -2)), -1, -2) : yield* choleskyAll(a);
    },
    *"qr(a: array, mode: str='reduced')"(a: NDArray, mode: string) {
      if (mode === "raw") throw unsupported("numpy.linalg.qr with mode 'raw'");
      const [rows, columns] = matrixShape(a);
      const kept =
        oneOf("mode", mode, ["reduced", "complete", "r"]) === "complete" ? rows : Math.min(rows, columns);
      const factors = yield* mapMatrices(
        [a],
        [
          [rows, kept],
          [kept, columns],
        ],
        function* (matrix) {
          const basis = yield* reflectAll(identity(kept, rows), yield* triangularise(matrix));
          return [transposed(basis), matrix.slice(0, kept)];
        },
      );
      return mode === "r" ? factors[1] : qrResult(factors);
    },
    *"svd(a: array, full_matrices: bool=True, compute_uv: bool=True, hermitian=!)"(
      a: NDArray,
      isFull: boolean,
      wantsVectors: boolean,
    ) {
      return wantsVectors ? svdResult(yield* svd(a, isFull ? "full" : "reduced")) : yield* singularValues(a);
    },
    "svdvals(x: array, /)": singularValues,
    *"eigh(a: array, UPLO: str='L')"(a: NDArray, triangle: string) {
      return eighResult(yield* symmetricAll(a, triangle, true));
    },
    *"eigvalsh(a: array, UPLO: str='L')"(a: NDArray, triangle: string) {
      return (yield* symmetricAll(a, triangle, false))[0];
    },
    *"eig(a: array)"(a: NDArray) {
      return eigResult(yield* eigenAll(a, generalEigen));
    },
    *"eigvals(a: array)"(a: NDArray) {
      return (yield* eigenAll(a, generalEigen))[0];
    },
    *"lstsq(a: array, b: array, rcond: float=None)"(a: NDArray, b: NDArray, cutoff: number | null) {
      return new PyTuple((yield* leastSquares(a, b, cutoff)).map(unwrap));
    },
    *"pinv(a: array, rcond: float=None, hermitian=False, *, rtol: float=None)"(
      a: NDArray,
      cutoff: number | null,
      _,
      relative: number | null,
    ) {
      const { outer, inner } = yield* pseudoInverse(a, cutoff ?? relative ?? 1e-15);
      return yield* matmul(outer, inner);
    },
    *"matrix_rank(A: array, tol=None, hermitian=False)"(a: NDArray, tolerance) {
      if (a.ndim < 2) return Number(yield* anyTrue(a));
      const values = yield* singularValues(a);
      const last = values.ndim - 1;
      const relative = new PyFloat(Math.max(...matrixShape(a)) * floatLimits(values.dtype).eps);
      const least =
        tolerance ?? (yield* times(sliceAxis(values, last, 0, Math.min(1, values.shape[last])), relative));
      return unwrap(yield* reduce(add, yield* apply(greater, [values, least]), [last]));
    },
    *"matrix_power(a: array, n: Int)"(a: NDArray, exponent: Int) {
      const size = squareSize(a);
      if (exponent === 0) return copy(broadcastTo(eye(size, size, 0, a.dtype), a.shape));
      let square = exponent < 0 ? yield* invert(a) : a;
      let result: NDArray | undefined;
      for (const [place, bit] of [...exponent.toString(2).replace("-", "")].reverse().entries()) {
        if (place > 0) square = yield* matmul(square, square);
        if (bit === "1") result = result ? yield* matmul(result, square) : square;
      }
      return result;
    },
    *"multi_dot(arrays)"(arrays) {
      const [first, ...rest] = asArrays(arrays);
      if (rest.length === 0) throw valueError("Expecting at least two arrays.");
      let product = first;
      for (const next of rest) product = yield* dot(product, next);
      return unwrap(product);
    },
    "norm(x: array, ord=None, axis=None, keepdims: bool=False)": (x: NDArray, order, axis, keeps: boolean) =>
      reduced(x, axis, keeps, null, (axes) => norm(x, order, axes)),
    "vector_norm(x: array, /, *, axis: int=None, keepdims: bool=False, ord=2)": (
      x: NDArray,
      axis,
      keeps: boolean,
      order,
    ) =>
      reduced(x, axis, keeps, null, (axes) =>
        axis === null ? norm(ravel(x), order, [0]) : norm(x, order, axes),
      ),
    "matrix_norm(x: array, /, *, keepdims: bool=False, ord='fro')": (x: NDArray, keeps: boolean, order) =>
      reduced(x, new PyTuple([-2, -1]), keeps, null, (axes) => norm(x, order, axes)),
    "matrix_transpose(x: array, /)": (x: NDArray) => swapAxes(x, -1, -2),
    "diagonal(x: array, /, *, offset: int=0)": (x: NDArray, shift: number) => diagonalOf(x, shift, -2, -1),
    *"trace(x: array, /, *, offset: int=0)"(x: NDArray, shift: number) {
      return unwrap(yield* reduce(add, diagonalOf(x, shift, -2, -1), [x.ndim - 2]));
    },
    *"cond(x: array, p=None)"(x: NDArray, order) {
      return unwrap(yield* condition(x, order));
    },
  }),
};

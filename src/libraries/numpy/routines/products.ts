/** Matrix, inner and outer products. */
import { dot as dotOp } from "#ir/ops/matrices.ts";
import { formatShape } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import { asIndex, itemsOf } from "#python/convert.ts";
import { valueError } from "#python/errors.ts";
import type { Value } from "#python/values.ts";
import { assign, contiguous, elementsOf, ravel, reshape } from "../core/casts.ts";
import { asAxes } from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import { bool, type DataType, promote } from "../core/dtypes.ts";
import { HOSTED_FROM, isWorthHosting, onHost } from "../core/host.ts";
import { allocate, axesOf, NDArray, shapeText, sizeOf } from "../core/ndarray.ts";
import type { Element, Elements } from "../core/storage.ts";
import { broadcastTo, commonShape, insertAxis, pickAxis, transpose, withRank } from "../core/views.ts";
import { isPauseDue } from "../core/walk.ts";
import { minus, times } from "../ufuncs/arithmetic.ts";
import { add, multiply } from "../ufuncs/table.ts";
import { stack } from "./joining.ts";
import { deliver } from "./reductions.ts";

type InnerProduct = {
  run(x: Elements, xAt: number, y: Elements, yAt: number, yStep: number, count: number): Element;
}["run"];

function floatProduct(
  x: Elements<number>,
  xAt: number,
  y: Elements<number>,
  yAt: number,
  yStep: number,
  count: number,
): number {
  let total = 0;
  for (let index = 0; index < count; index++) total += x[xAt + index] * y[yAt + index * yStep];
  return total;
}

/** Sums the products of `count` neighbours in `x` and as many evenly spaced elements of `y`. */
export function innerProductOf(dtype: DataType): InnerProduct {
  if (dtype.kind === "f") return floatProduct;
  const [sum, product] = [add, multiply].map((ufunc) => ufunc.kernel(multiply.loopType(dtype)));
  return (x, xAt, y, yAt, yStep, count) => {
    let total: Element = 0;
    for (let index = 0; index < count; index++)
      total = sum(total, product(x[xAt + index], y[yAt + index * yStep], dtype), dtype);
    return total;
  };
}

/** What it costs to launch a kernel for one matrix of a stack. */
const LAUNCH_IN_PRODUCTS = 8192;

/** Multiplies two stacks of matrices, each of three axes. */
function* multiplyStacks(left: NDArray, right: NDArray): Task<NDArray> {
  const dtype = promote(left.dtype, right.dtype);
  const [count, rows, inner] = left.shape;
  const columns = right.shape[2];
  const largest = Math.max(rows * inner, inner * columns, rows * columns);
  const isHosted =
    dtype !== bool &&
    inner > 0 &&
    isWorthHosting([Math.max(largest, Math.min((rows * inner * columns) / 8, HOSTED_FROM))], dtype);
  const multiplied = (index: number): Task<NDArray> =>
    onHost(
      dotOp,
      {},
      [left, right].map((stacked) => contiguous(pickAxis(stacked, 0, index), dtype)),
    );
  if (isHosted && count === 1) return new NDArray(dtype, (yield* multiplied(0)).storage, [1, rows, columns]);
  const result = allocate(dtype, [count, rows, columns]);
  if (isHosted && (dtype.kind !== "f" || rows * inner * columns > LAUNCH_IN_PRODUCTS)) {
    for (let index = 0; index < count; index++) assign(pickAxis(result, 0, index), yield* multiplied(index));
    return result;
  }
  const [x, y] = [left, right].map((stacked) => elementsOf(contiguous(stacked, dtype)));
  const product = innerProductOf(dtype);
  for (let at = 0; at < result.size; at++) {
    const row = Math.floor(at / columns);
    const start = Math.floor(row / rows) * inner * columns + (at % columns);
    result.storage.set(at, product(x, row * inner, y, start, columns, inner));
    if (isPauseDue(inner)) yield;
  }
  return result;
}

/** Sums over the paired `summed` axes. The result has the paired `batch` axes, then the left's others, then the right's. */
export function* contract(
  operands: readonly [NDArray, NDArray],
  summed: readonly number[][],
  batch: readonly number[][] = [[], []],
): Task<NDArray> {
  const free = operands.map(({ shape }, side) =>
    axesOf(shape).filter((axis) => !summed[side].includes(axis) && !batch[side].includes(axis)),
  );
  const lengths = (side: number, axes: readonly number[]): number[] =>
    axes.map((axis) => operands[side].shape[axis]);
  const [left, right] = [
    [batch[0], free[0], summed[0]],
    [batch[1], summed[1], free[1]],
  ].map((groups, side) =>
    reshape(
      transpose(operands[side], groups.flat()),
      groups.map((axes) => sizeOf(lengths(side, axes))),
    ),
  );
  return reshape(yield* multiplyStacks(left, right), [
    ...lengths(0, batch[0]),
    ...lengths(0, free[0]),
    ...lengths(1, free[1]),
  ]);
}

const MATMUL_SIGNATURE = "signature (n?,k),(k,m?)->(n?,m?)";

export function* matmul(left: NDArray, right: NDArray): Task<NDArray> {
  const flat = [left, right].findIndex(({ ndim }) => ndim === 0);
  if (flat >= 0) {
    throw valueError(
      `matmul: Input operand ${flat} does not have enough dimensions (has 0, gufunc core with ${MATMUL_SIGNATURE} requires 1)`,
    );
  }
  const [x, y] = [withRank(left, 2), right.ndim === 1 ? insertAxis(right, 1) : right];
  const [[rows, inner], [depth, columns]] = [x.shape.slice(-2), y.shape.slice(-2)];
  if (inner !== depth) {
    throw valueError(
      `matmul: Input operand 1 has a mismatch in its core dimension 0, with gufunc ${MATMUL_SIGNATURE} (size ${depth} is different from ${inner})`,
      { hint: `The shapes are ${formatShape(left.shape)} and ${formatShape(right.shape)}.` },
    );
  }
  const batch = commonShape([x.shape.slice(0, -2), y.shape.slice(0, -2)]);
  const [first, second] = [x, y].map((each) => {
    if (batch.length === 0) return insertAxis(each, 0);
    return reshape(broadcastTo(each, [...batch, ...each.shape.slice(-2)]), [
      sizeOf(batch),
      ...each.shape.slice(-2),
    ]);
  });
  const shape = [...batch, ...(left.ndim > 1 ? [rows] : []), ...(right.ndim > 1 ? [columns] : [])];
  const { dtype, storage } = yield* multiplyStacks(first, second);
  return new NDArray(dtype, storage, shape);
}

function productAlong(left: NDArray, right: NDArray, rightAxis: number): Task<NDArray> {
  if (left.ndim === 0 || right.ndim === 0) return times(left, right);
  const leftAxis = left.ndim - 1;
  if (left.shape[leftAxis] !== right.shape[rightAxis]) {
    const lengths = `${left.shape[leftAxis]} (dim ${leftAxis}) != ${right.shape[rightAxis]} (dim ${rightAxis})`;
    throw valueError(`shapes ${shapeText(left.shape)} and ${shapeText(right.shape)} not aligned: ${lengths}`);
  }
  if (right.ndim === 1 || (right.ndim === 2 && rightAxis === 0)) return matmul(left, right);
  return contract([left, right], [[leftAxis], [rightAxis]]);
}

export function dot(left: NDArray, right: NDArray): Task<NDArray> {
  return productAlong(left, right, Math.max(0, right.ndim - 2));
}

export function outer(left: NDArray, right: NDArray): Task<NDArray> {
  return times(insertAxis(ravel(left), 1), ravel(right));
}

function tensordot(left: NDArray, right: NDArray, axes: Value): Task<NDArray> {
  const given = itemsOf(axes)?.map((each, side) => asAxes(each, [left, right][side].ndim));
  const count = given ? 0 : asIndex(axes);
  const [first, second] = given ?? [
    axesOf(left.shape).slice(left.ndim - count),
    axesOf(right.shape).slice(0, count),
  ];
  if (
    first.length !== second?.length ||
    first.length < count ||
    first.some((axis, at) => left.shape[axis] !== right.shape[second[at]])
  ) {
    throw valueError("shape-mismatch for sum");
  }
  return contract([left, right], [first, second]);
}

function* cross(left: NDArray, right: NDArray): Task<NDArray> {
  if (left.shape.at(-1) !== 3 || right.shape.at(-1) !== 3) {
    throw valueError(
      `Both input arrays must be (arrays of) 3-dimensional vectors, but they are ${left.shape.at(-1) ?? 0} and ${right.shape.at(-1) ?? 0} dimensional instead.`,
    );
  }
  const part = (array: NDArray, index: number): NDArray => pickAxis(array, array.ndim - 1, index % 3);
  const parts: NDArray[] = [];
  for (const index of [1, 2, 3]) {
    parts.push(
      yield* minus(
        yield* times(part(left, index), part(right, index + 1)),
        yield* times(part(left, index + 1), part(right, index)),
      ),
    );
  }
  return yield* stack(parts, -1);
}

function* kron(left: NDArray, right: NDArray): Task<NDArray> {
  const [x, y] = [withRank(left, right.ndim), withRank(right, left.ndim)];
  const product = yield* times(
    reshape(
      x,
      x.shape.flatMap((length) => [length, 1]),
    ),
    reshape(
      y,
      y.shape.flatMap((length) => [1, length]),
    ),
  );
  return reshape(
    product,
    x.shape.map((length, axis) => length * y.shape[axis]),
  );
}

/** A routine of two arrays that takes `out`. */
function binary(product: (left: NDArray, right: NDArray) => Task<NDArray>) {
  return function* (left: NDArray, right: NDArray, out: Value = null): Task<Value> {
    return deliver(yield* product(left, right), out);
  };
}

export const productRoutines: Routines = {
  "dot(a: array, b: array, out=None)": binary(dot),
  "matmul(x1: array, x2: array, /, out=None)": binary(matmul),
  "vdot(a: array, b: array, /)": binary((a, b) => dot(ravel(a), ravel(b))),
  "vecdot(x1: array, x2: array, /)": binary(function* (a, b) {
    const product = yield* matmul(insertAxis(a, a.ndim - 1), insertAxis(b, b.ndim));
    return reshape(product, product.shape.slice(0, -2));
  }),
  "inner(a: array, b: array, /)": binary((a, b) => productAlong(a, b, b.ndim - 1)),
  "outer(a: array, b: array, out=None)": binary(outer),
  "kron(a: array, b: array)": binary(kron),
  "cross(a: array, b: array, *, axis=!)": binary(cross),
  "tensordot(a: array, b: array, axes=2)": tensordot,
};

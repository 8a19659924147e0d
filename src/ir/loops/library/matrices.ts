import { float64 } from "../../dtype.ts";
import { elementCount } from "../../shape.ts";
import type { Builder } from "../builder.ts";
import * as e from "../expressions.ts";
import type { Expression, View } from "../kernel.ts";
import { access, type Nest, type Stored, scratch } from "../nest.ts";
import { fillWith } from "../structured.ts";

/** Any `dot` is the product of a matrix of `rows` by `depth` and one of `depth` by `columns`. */
export interface Product {
  readonly x: Stored;
  readonly y: Stored;
  readonly result: Stored;
  readonly rows: number;
  readonly depth: number;
  readonly columns: number;
}

export function productOf([x, y]: readonly Stored[], result: Stored): Product {
  return {
    x,
    y,
    result,
    rows: elementCount(x.shape.slice(0, -1)),
    depth: y.shape[0],
    columns: y.shape[1] ?? 1,
  };
}

/** Rows shorter than this are not worth a loop of their own, so the sum is the innermost loop. */
const SHORT_ROW = 4;

/** Adds the product into a block of the result. Each sum is taken in order, however the loops are nested. */
export function addProduct(
  { x, y, result, rows, depth, columns }: Product,
  [top, bottom] = [0, rows],
  [left, right] = [0, columns],
): Nest {
  const nested = (row: number, term: number, column: number): number[] =>
    right - left < SHORT_ROW ? [row, column, term] : [row, term, column];
  return {
    name: "dot",
    extents: nested(bottom - top, depth, right - left),
    accesses: [
      access(x, nested(depth, 1, 0), top * depth),
      access(y, nested(0, columns, 1), left),
      access(result, nested(columns, 0, 1), top * columns + left),
    ],
    accumulates: true,
    formula: ([a, b, total]) => e.add(total, e.mul(a, b)),
  };
}

/** One step of Gauss-Jordan elimination with partial pivoting, on a matrix with the identity beside it. */
function eliminate(b: Builder, [cells]: readonly View[], [k, size]: readonly Expression[]): void {
  const width = b.let("width", e.mul(size, 2));
  const matrix = e.strided(cells, width, 1);
  const magnitude = (row: Expression): Expression => e.unary("abs", e.load(matrix, row, k));
  const best = b.let("best", k);
  b.for("row", [e.add(k, 1), size], (row) => {
    b.if(e.compare(magnitude(row), "gt", magnitude(best)), () => b.assign(best, row));
  });
  const pivot = b.let("pivot", e.load(matrix, best, k));
  b.if(e.compare(pivot, "eq", 0), () => b.fail("This matrix is singular, so it has no inverse."));
  const alongRow = (write: (column: Expression) => void): void =>
    b.for("column", [k, width], write, { parallel: true });
  alongRow((column) => {
    const displaced = b.let("displaced", e.load(matrix, k, column));
    b.store(matrix, [k, column], e.load(matrix, best, column));
    b.store(matrix, [best, column], displaced);
  });
  b.for("row", size, (row) => {
    b.if(e.compare(row, "ne", k), () => {
      const factor = b.let("factor", e.div(e.load(matrix, row, k), pivot));
      alongRow((column) => {
        const part = e.mul(factor, e.load(matrix, k, column));
        b.store(matrix, [row, column], e.sub(e.load(matrix, row, column), part));
      });
    });
  });
}

/** As in NumPy, the work is in float64, and a matrix is singular when a pivot is exactly zero. */
export function invert(x: Stored, result: Stored): Nest[] {
  const [size] = x.shape;
  const work = scratch(float64, [size, 2 * size]);
  const [rows, diagonal] = [[2 * size, 1], 2 * size + 1];
  return [
    fillWith(work, 0),
    {
      name: "one",
      extents: [size],
      accesses: [access(work, [diagonal], size)],
      formula: () => e.literal(float64, 1),
    },
    {
      name: "widen",
      extents: x.shape,
      accesses: [access(x, [size, 1]), access(work, rows)],
      formula: ([value]) => e.cast(float64, value),
    },
    {
      name: "eliminate",
      extents: [size],
      accesses: [access(work, [0])],
      counters: [{ offset: 0, strides: [1] }],
      parameters: [e.index(size)],
      cost: size * size,
      body: eliminate,
    },
    {
      name: "unscale",
      extents: x.shape,
      accesses: [access(work, rows, size), access(work, [diagonal, 0]), access(result, [size, 1])],
      formula: ([value, pivot]) => e.cast(result.dtype, e.div(value, pivot)),
    },
  ];
}

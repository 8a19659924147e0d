import { formatDim, mayEqual } from "../dim.ts";
import { addProduct, invert, productOf } from "../loops/library/matrices.ts";
import { fillWith } from "../loops/structured.ts";
import { defineOp, TypeFault } from "../op.ts";
import { formatShape } from "../shape.ts";
import { tensorType } from "../type.ts";
import { alike, NUMERIC, REAL, reshaped } from "./typing.ts";

export const dot = defineOp({
  name: "dot",
  doc: "The matrix or inner product: sums over the last axis of x and the first of y, which has rank 1 or 2.",
  inputs: ["x", "y"],
  traits: ["modular"],
  infer: (operands) => {
    const [{ dtype, shape: left }, { shape: right }] = alike(operands, NUMERIC);
    if (left === null || right === null) return tensorType(dtype, null);
    const shapes = `shapes ${formatShape(left)} and ${formatShape(right)}`;
    if (left.length === 0 || right.length === 0) {
      throw new TypeFault(`cannot multiply ${shapes}: a scalar has no axis`, [0, 1], "Scale with * instead.");
    }
    if (right.length > 2) throw new TypeFault(`cannot multiply ${shapes}: the second has too many axes`, [1]);
    const [columns, rows] = [left[left.length - 1], right[0]];
    if (!mayEqual(columns, rows)) {
      const fitsTransposed = right.length === 2 && mayEqual(columns, right[1]);
      throw new TypeFault(
        `cannot multiply ${shapes}: the inner lengths ${formatDim(columns)} and ${formatDim(rows)} differ`,
        [0, 1],
        fitsTransposed ? "The second operand would fit if it were transposed." : undefined,
      );
    }
    return tensorType(dtype, [...left.slice(0, -1), ...right.slice(1)]);
  },
  loops: (operands, result) => [fillWith(result, 0), addProduct(productOf(operands, result))],
});

export const inverse = defineOp({
  name: "inverse",
  doc: "The inverse of a square matrix. It needs the matrix in the clear.",
  inputs: ["x"],
  infer: (operands) =>
    reshaped(operands, REAL, (shape) => {
      if (shape.length === 2 && mayEqual(shape[0], shape[1])) return shape;
      throw new TypeFault(`needs a square matrix, not shape ${formatShape(shape)}`, [0]);
    }),
  loops: ([x], result) => invert(x, result),
});

import { mayEqual } from "../dim.ts";
import * as e from "../loops/expressions.ts";
import { indexType } from "../loops/kernel.ts";
import { access, type Stored } from "../loops/nest.ts";
import { defineOp, TypeFault } from "../op.ts";
import { formatShape } from "../shape.ts";
import { type Constant, constantOf } from "../tensor.ts";
import { tensorType } from "../type.ts";
import { NUMERIC, tensorAt } from "./typing.ts";

export function columnList(positions: ArrayLike<number>): Constant {
  const bytes = new Uint8Array(Int32Array.from(positions).buffer);
  return constantOf({ dtype: indexType, shape: [positions.length], bytes });
}

/** `columns` is a `columnList` of positions below `width`, which is how many columns the operand must have. */
export const takeColumns = defineOp<{ columns: Constant; width: number }>({
  name: "take_columns",
  doc: "Columns of a matrix, in an order that the program fixes. A column may be taken many times.",
  inputs: ["x"],
  traits: ["moves", "modular"],
  infer: (operands, { columns, width }) => {
    const { dtype, shape } = tensorAt(operands, 0, [...NUMERIC, "bool"]);
    if (shape && (shape.length !== 2 || !mayEqual(shape[1], width)))
      throw new TypeFault(`needs a matrix of ${width} columns, not shape ${formatShape(shape)}`, [0]);
    return tensorType(dtype, [shape?.[0] ?? null, columns.shape[0]]);
  },
  loops: ([x], result, { columns, width }) => {
    const list: Stored = { ...columns, place: { bytes: columns.bytes.length, contents: columns.bytes } };
    return [
      {
        name: "take_columns",
        extents: result.shape,
        accesses: [access(x, [width, 0]), access(list, [0, 1]), access(result, [result.shape[1], 1])],
        parallel: true,
        body: (b, [row, column, output]) => b.store(output, [0], e.load(row, e.load(column, 0))),
      },
    ];
  },
});

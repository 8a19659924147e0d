// Host ops on ring elements that only protocols use.
import { type DType, ring128 } from "../dtype.ts";
import { defineOp, TypeFault } from "../op.ts";
import { tensorType } from "../type.ts";
import { alike, broadcast, tensorAt } from "./typing.ts";

/** `offset + bits` is at most the operand's width. The result may be in either ring. */
export const field = defineOp<{ offset: number; bits: number; signed?: boolean; dtype?: DType }>({
  name: "field",
  doc: "A run of bits of each word, moved to the bottom. A signed field repeats its top bit above it.",
  inputs: ["x"],
  traits: ["elementwise"],
  infer: (operands, { dtype = ring128 }) => tensorType(dtype, tensorAt(operands, 0, ["ring"]).shape),
});

/** The result is a ring128 whichever ring the parts are in. */
export const reconstruct = defineOp<{ bits: number }>({
  name: "reconstruct",
  doc: "A secret from its parts: the first less the others, modulo 2^bits, read as signed.",
  inputs: ["...parts"],
  traits: ["elementwise"],
  infer: (operands) => tensorType(ring128, broadcast(alike(operands, ["ring"]))),
});

function tableShape(shape: readonly unknown[] | null): [rows: number, lanes: number] {
  if (shape?.length !== 2) throw new TypeFault("needs a table of rank 2", [0]);
  return shape as [number, number];
}

/** The table has a power of two of rows, and the index is taken modulo that. It may be in either ring. */
export const table = defineOp({
  name: "table",
  doc: "A row of a public table for each index. The row's entries make a new leading axis.",
  inputs: ["rows", "index"],
  infer: (operands) => {
    const rows = tensorAt(operands, 0, ["ring"]);
    const { shape } = tensorAt(operands, 1, ["ring"]);
    return tensorType(rows.dtype, shape && [tableShape(rows.shape)[1], ...shape]);
  },
});

/**
 * Flag j of an element is bit j % 64 of `flags[j / 64, ...]`; only as many flags as there are rows count.
 * Rows are chosen as in `table`. The three operands may each be in either ring.
 */
export const scan = defineOp<{ combine: "sub" | "xor" }>({
  name: "scan",
  doc: "The sum of rows[index - j], or of rows[index xor j], over every j whose flag is set.",
  inputs: ["rows", "flags", "index"],
  infer: (operands) => table.infer([operands[0], operands[2]], {}),
});

// Host ops on ring elements that only protocols use.

import { type DType, ring128 } from "../dtype.ts";
import * as e from "../loops/expressions.ts";
import { bitsOf, type Expression, type Literal, type Scalar } from "../loops/kernel.ts";
import { lookUp, sumFlaggedRows } from "../loops/library/lookups.ts";
import { type Formula, scalarOf } from "../loops/nest.ts";
import { fillWith, map } from "../loops/structured.ts";
import { defineOp, TypeFault } from "../op.ts";
import { tensorType } from "../type.ts";
import { alike, broadcast, tensorAt } from "./typing.ts";

/** Widths are parameters and not code, so that one kernel serves them all. */
function maskAndSign(type: Scalar, bits: number): Literal[] {
  return [e.lowBits(type, bits), e.literal(type, 1n << BigInt(bits - 1))];
}

function signedField(x: Expression, mask: Expression, sign: Expression): Expression {
  return e.sub(e.xor(e.and(x, mask), sign), sign);
}

/** `offset + bits` is at most the operand's width. The result may be in either ring. */
export const field = defineOp<{ offset: number; bits: number; signed?: boolean; dtype?: DType }>({
  name: "field",
  doc: "A run of bits of each word, moved to the bottom. A signed field repeats its top bit above it.",
  inputs: ["x"],
  traits: ["elementwise"],
  infer: (operands, { dtype = ring128 }) => tensorType(dtype, tensorAt(operands, 0, ["ring"]).shape),
  loops: (operands, result, { offset, bits, signed = false }) => {
    const formula: Formula = ([x, amount, mask, sign]) => {
      const low = e.cast(mask.type, offset === 0 ? e.unsigned(x) : e.shr(e.unsigned(x), amount));
      return signed ? signedField(low, mask, sign) : e.and(low, mask);
    };
    const name = `field${offset === 0 ? "" : " shifted"}${signed ? " signed" : ""}`;
    const parameters = [e.index(offset), ...maskAndSign(scalarOf(result.dtype), bits)];
    return [map(name, operands, result, formula, { parameters })];
  },
});

/** An amount from the ring's width up gives zero. The result may be in a wider ring than the operand. */
export const shiftLeft = defineOp<{ amount: number; dtype?: DType }>({
  name: "shift_left",
  doc: "Each word times a power of two.",
  inputs: ["x"],
  traits: ["elementwise", "modular"],
  infer: (operands, { dtype }) => {
    const operand = tensorAt(operands, 0, ["ring"]);
    return tensorType(dtype ?? operand.dtype, operand.shape);
  },
  loops: (operands, result, { amount }) => {
    const formula: Formula = ([x, by]) => e.shl(e.cast(scalarOf(result.dtype), x), by);
    return [
      amount < bitsOf(result.dtype)
        ? map("shift_left", operands, result, formula, { parameters: [e.index(amount)] })
        : fillWith(result, 0),
    ];
  },
});

/** The result is a ring128 whichever ring the parts are in. */
export const reconstruct = defineOp<{ bits: number }>({
  name: "reconstruct",
  doc: "A secret from its parts: the first less the others, modulo 2^bits, read as signed.",
  inputs: ["...parts"],
  traits: ["elementwise"],
  infer: (operands) => tensorType(ring128, broadcast(alike(operands, ["ring"]))),
  loops: (parts, result, { bits }) => {
    const formula: Formula = (values) => {
      const [mask, sign] = values.slice(-2);
      const widened = values.slice(0, -2).map((part) => e.cast(mask.type, e.unsigned(part)));
      return signedField(widened.reduce(e.sub), mask, sign);
    };
    return [map("reconstruct", parts, result, formula, { parameters: maskAndSign(scalarOf(ring128), bits) })];
  },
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
  loops: ([rows, index], result) => [lookUp(rows, index, result)],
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
  loops: (operands, result, { combine }) => [sumFlaggedRows(operands, result, combine)],
});

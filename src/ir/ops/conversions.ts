import { type DType, float64, ring128 } from "../dtype.ts";
import { defineOp } from "../op.ts";
import { tensorType } from "../type.ts";
import { NUMERIC, tensorAt } from "./typing.ts";

/**
 * On hosts, as NumPy's `astype`. Into a ring, signed integers extend their sign and the rest extend with
 * zeros; out of one, the low bits are kept. Floats reach rings only through `encode`.
 */
export const cast = defineOp<{ dtype: DType }>({
  name: "cast",
  doc: "The same values in another dtype. A float must become fixed point before it can be secret.",
  inputs: ["x"],
  traits: ["elementwise"],
  infer: (operands, { dtype }) => tensorType(dtype, tensorAt(operands, 0, [...NUMERIC, "bool"]).shape),
});

/** Ties go to even. What does not fit the ring gives any value. */
export const encode = defineOp<{ fractional: number }>({
  name: "encode",
  doc: "A float as a ring element: scaled by a power of two and rounded to the nearest integer.",
  inputs: ["x"],
  traits: ["elementwise"],
  infer: (operands) => tensorType(ring128, tensorAt(operands, 0, ["float"]).shape),
});

export const decode = defineOp<{ fractional: number }>({
  name: "decode",
  doc: "A ring element as a float: read as signed and divided by a power of two.",
  inputs: ["x"],
  traits: ["elementwise"],
  infer: (operands) => tensorType(float64, tensorAt(operands, 0, ["ring"]).shape),
});

import { type DType, float64, int, int64, ring128, uint64 } from "../dtype.ts";
import type { Builder } from "../loops/builder.ts";
import * as e from "../loops/expressions.ts";
import { bitsOf, type Expression, type Scalar } from "../loops/kernel.ts";
import { type Formula, type Space, scalarOf } from "../loops/nest.ts";
import { map } from "../loops/structured.ts";
import { defineOp } from "../op.ts";
import { tensorType } from "../type.ts";
import { NUMERIC, tensorAt } from "./typing.ts";

/** C leaves a float that does not fit undefined. NumPy gives what x86 does, and so does this. */
function truncated(x: Expression, type: Scalar): Expression {
  if (bitsOf(type) > 64) return e.cast(type, x);
  const through = (register: Scalar): Expression => {
    const limit = 2 ** (bitsOf(register) - 1);
    const fits = e.compare(e.unary("abs", x), "lt", limit);
    return e.cast(type, e.select(fits, e.cast(register, x), -limit));
  };
  if (bitsOf(type) < 32 || type === int(32)) return through(int(32));
  if (type !== uint64) return through(int64);
  const high = e.select(e.compare(x, "lt", 2 ** 64), e.cast(type, x), 0);
  return e.select(e.compare(x, "ge", 2 ** 63), high, through(int64));
}

function converted(x: Expression, from: DType, to: DType): Expression {
  const type = scalarOf(to);
  if (from.kind === "float" && type.kind === "int") return truncated(x, type);
  if (from.kind !== "ring" || to.kind === "float") return e.cast(type, x);
  return e.cast(type, to.kind === "bool" ? e.and(x, 1) : e.unsigned(x));
}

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
  loops: ([x], result) => [
    map(`cast ${x.dtype.name} to ${result.dtype.name}`, [x], result, ([value]) =>
      converted(value, x.dtype, result.dtype),
    ),
  ],
});

/** Goes through int64 where the value fits, as nearly all do: wider conversions take several times as long. */
function castQuickly(b: Builder, type: Scalar, x: Expression, fits: Expression): Expression {
  const result = b.let("result", e.cast(type, e.cast(int64, x)));
  b.if(e.unary("not", fits), () => b.assign(result, e.cast(type, x)));
  return result;
}

const encoded: Formula = ([x, scale], b) => {
  const whole = b.let("whole", e.unary("rint", e.mul(e.cast(float64, x), scale)));
  return castQuickly(b, scalarOf(ring128), whole, e.compare(e.unary("abs", whole), "lt", 2 ** 63));
};

const decoded: Formula = ([x, scale], b) => {
  const fits = e.compare(e.cast(x.type, e.cast(int64, x)), "eq", x);
  return e.mul(castQuickly(b, float64, x, fits), scale);
};

function scaling(exponent: number): Pick<Space, "parameters" | "cost"> {
  return { parameters: [e.literal(float64, 2 ** exponent)], cost: 4 };
}

/** Ties go to even. What does not fit the ring gives any value. */
export const encode = defineOp<{ fractional: number }>({
  name: "encode",
  doc: "A float as a ring element: scaled by a power of two and rounded to the nearest integer.",
  inputs: ["x"],
  traits: ["elementwise"],
  infer: (operands) => tensorType(ring128, tensorAt(operands, 0, ["float"]).shape),
  loops: (operands, result, { fractional }) => [
    map("encode", operands, result, encoded, scaling(fractional)),
  ],
});

export const decode = defineOp<{ fractional: number }>({
  name: "decode",
  doc: "A ring element as a float: read as signed and divided by a power of two.",
  inputs: ["x"],
  traits: ["elementwise"],
  infer: (operands) => tensorType(float64, tensorAt(operands, 0, ["ring"]).shape),
  loops: (operands, result, { fractional }) => [
    map("decode", operands, result, decoded, scaling(-fractional)),
  ],
});

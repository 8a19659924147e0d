/** Ops for the common ufuncs that no host runs, so that large arrays get WebAssembly for them too. */
import { bool, float64 } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import {
  type BinaryOperator,
  type Expression,
  indexType,
  type MathFunction,
  type UnaryOperator,
} from "#ir/loops/kernel.ts";
import type { Formula } from "#ir/loops/nest.ts";
import { mapping } from "#ir/loops/structured.ts";
import { defineOp, type Op } from "#ir/op.ts";
import { elementwise, NUMERIC } from "#ir/ops/typing.ts";

/** What a call to imported mathematics costs, in additions. */
const CALL_COST = 10;

function formulaOp(name: string, formula: Formula, cost?: number, infer = elementwise(NUMERIC)): Op {
  return defineOp({
    name,
    doc: `NumPy's ${name}.`,
    inputs: ["...operands"],
    infer,
    loops: mapping(`numpy ${name}`, formula, cost),
  });
}

export function unaryOp(operator: UnaryOperator): Op {
  return formulaOp(operator, ([x]) => e.unary(operator, x));
}

export function binaryOp(operator: BinaryOperator): Op {
  return formulaOp(operator, ([x, y]) => e.binary(operator, x, y));
}

export function shiftOp(operator: "shl" | "shr"): Op {
  return formulaOp(operator, ([x, y]) => (operator === "shl" ? e.shl : e.shr)(x, e.cast(indexType, y)));
}

export function mathOp(name: MathFunction): Op {
  return formulaOp(name, ([x]) => e.cast(x.type, e.call(name, e.cast(float64, x))), CALL_COST);
}

export const squareOp = formulaOp("square", ([x]) => e.mul(x, x));
export const reciprocalOp = formulaOp("reciprocal", ([x]) => e.div(e.literal(x.type, 1), x));
export const signOp = formulaOp("sign", ([x]) => {
  const unlessPositive = e.select(e.compare(x, "lt", 0), e.literal(x.type, -1), e.add(x, 0));
  return e.select(e.compare(x, "gt", 0), e.literal(x.type, 1), unlessPositive);
});

function testOp(name: string, test: (x: Expression) => Expression): Op {
  return formulaOp(name, ([x]) => test(x), 1, elementwise(NUMERIC, bool));
}

export const isNanOp = testOp("isnan", e.isNotANumber);
export const isFiniteOp = testOp("isfinite", (x) => e.compare(e.unary("abs", x), "lt", Infinity));
export const isInfiniteOp = testOp("isinf", (x) => e.compare(e.unary("abs", x), "eq", Infinity));

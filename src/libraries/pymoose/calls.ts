// The ways in which ops take their operands, shared by the functions and the operators.
import { bool, float64, int64, uint64 } from "#ir/dtype.ts";
import type { Attributes, Op } from "#ir/op.ts";
import { div, neg, sub } from "#ir/ops/arithmetic.ts";
import { exp, log, log2, sigmoid, softmax, sqrt } from "#ir/ops/functions.ts";
import { inverse } from "#ir/ops/matrices.ts";
import { mean, sum } from "#ir/ops/reductions.ts";
import type { Value } from "#python/values.ts";
import { alikeOperands, castTo, type Expression, record } from "./expression.ts";
import { type MoosePlacement, placementFor } from "./placements.ts";

const GIVES_FRACTIONS = new Set<Op>([div, mean, inverse, sqrt, exp, log, log2, sigmoid, softmax]);

/** NumPy computes these ops on integers in a wider dtype. A secret has no floats, and is left to its type error. */
function promoted(op: Op, x: Expression, placement: MoosePlacement): Expression {
  const { dtype } = x;
  if (dtype?.kind !== "int" && dtype !== bool) return x;
  if (op === sum) return castTo(x, dtype.kind === "int" && !dtype.signed ? uint64 : int64, placement);
  return GIVES_FRACTIONS.has(op) && placement.placement.kind !== "replicated"
    ? castTo(x, float64, placement)
    : x;
}

/** Records an op whose operands all have one dtype. */
export function apply<A extends Attributes>(
  op: Op<A>,
  attributes: A,
  values: readonly Value[],
  where: Value = null,
): Expression {
  const placement = placementFor(where);
  const operands = alikeOperands(values, placement).map((operand) => promoted(op, operand, placement));
  return record(op, attributes, operands, placement);
}

/** Values in the reverse order of size. Negating would not do for the least integer, nor for unsigned ones. */
export function reversed(x: Value, where: Value = null): Expression {
  const negated = apply(neg, {}, [x], where);
  return negated.dtype?.kind === "int" ? apply(sub, {}, [negated, 1], where) : negated;
}

import { type DType, fractionalBits } from "#ir/dtype.ts";
import type { NodeId } from "#ir/graph.ts";
import type { Attributes, Op } from "#ir/op.ts";
import type { Shape } from "#ir/shape.ts";
import type { TensorType } from "#ir/type.ts";
import type { Bound } from "../../bounds.ts";
import type { Plan } from "../../plan.ts";
import type { Masked } from "../masked.ts";
import type { Secret, Unopened } from "../secret.ts";
import type { Trio } from "../trio.ts";

/** A secret op as width analysis sees it. Its operands are the tensors among them. */
export interface Site<A = Attributes> {
  readonly plan: Plan;
  readonly attributes: A;
  readonly dtype: DType;
  readonly fraction: number;
  readonly shape: Shape;
  readonly bound: Bound;
  /** The width that would spare every consumer a round of widening. */
  readonly wanted: number;
  readonly inputs: readonly Input[];
}

export interface Input {
  readonly node: NodeId;
  readonly dtype: DType;
  readonly shape: Shape;
  readonly bound: Bound;
}

export interface Call<A = Attributes> extends Site<A> {
  readonly trio: Trio;
  readonly operands: readonly Secret[];
}

export interface Rule<A = Attributes> {
  /** The width at which it would like an operand. By default any will do. */
  asks?(site: Site<A>, position: number): number;
  /** Its part in a sum of products that is rounded only once. */
  role?(site: Site<A>): "product" | "sum" | "reduction";
  /** The result has at least the bits of its bound. */
  lower(call: Call<A>): Masked | Unopened;
}

/** Spelt out, since spreading the site takes longer than lowering a sum does. */
export function callOf(site: Site, trio: Trio, operands: readonly Secret[]): Call {
  const { plan, attributes, dtype, fraction, shape, bound, wanted, inputs } = site;
  return { plan, attributes, dtype, fraction, shape, bound, wanted, inputs, trio, operands };
}

export type RuleEntry = readonly [Op, Rule];

export function rule<A extends Attributes>(op: Op<A>, definition: Rule<NoInfer<A>>): RuleEntry {
  return [op, definition as Rule];
}

export function siteOf(plan: Plan, node: NodeId, wanted: number): Site {
  const { graph, bounds } = plan;
  const inputs: Input[] = [];
  for (const operand of graph.operands(node)) {
    const type = graph.type(operand);
    if (type.kind !== "tensor") continue;
    inputs.push({ node: operand, dtype: type.dtype, shape: type.shape as Shape, bound: bounds[operand] });
  }
  const { attributes, type } = graph.signature(node);
  const { dtype, shape } = type as TensorType;
  const fraction = fractionalBits(dtype);
  return { plan, attributes, dtype, fraction, shape: shape as Shape, bound: bounds[node], wanted, inputs };
}

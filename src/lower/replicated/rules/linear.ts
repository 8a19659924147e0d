// Ops that each host applies to the parts that it holds. They send nothing.
import { WORD_BITS } from "#ir/dtype.ts";
import type { Attributes, Op } from "#ir/op.ts";
import { add, addN, neg, sub } from "#ir/ops/arithmetic.ts";
import { takeColumns } from "#ir/ops/columns.ts";
import { concatenate, indexAxis, select, slice } from "#ir/ops/indexing.ts";
import { xor } from "#ir/ops/logic.ts";
import {
  atLeast2d,
  broadcastTo,
  expandDims,
  identity,
  reshape,
  squeeze,
  transpose,
} from "#ir/ops/rearrange.ts";
import { sum } from "#ir/ops/reductions.ts";
import type { Value } from "../../symbolic/value.ts";
import { Masked } from "../masked.ts";
import type { Secret, Unopened } from "../secret.ts";
import { Shares } from "../shares.ts";
import { type Call, type Rule, type RuleEntry, rule, type Site } from "./rule.ts";

type Linear = (parts: Value[]) => Value;

/** What `applyLinear` needs to know of its result. */
export interface Target {
  readonly bits: number;
  readonly wanted: number;
}

/** Adds into products that are still unopened, unless that would keep them waiting or not fit the ring. */
function accumulate(
  operands: readonly Secret[],
  { bits, wanted }: Target,
  linear: Linear,
): Unopened | undefined {
  const products = operands.flatMap(({ unopened }) => (unopened && unopened.width >= bits ? [unopened] : []));
  if (products.length === 0) return undefined;
  const drop = products.reduce((most, product) => Math.max(most, product.drop), 0);
  const ready = products.reduce(
    (latest, { shares }) => Math.max(latest, shares.first.round, shares.second.round),
    0,
  );
  const addends: Unopened[] = [];
  for (const operand of operands) {
    if (operand.unopened && operand.unopened.width >= bits) {
      addends.push(operand.unopened);
    } else {
      const plain = operand.atLeast(bits, wanted);
      if (plain.m.round > ready) return undefined;
      addends.push({ shares: plain.shares(), width: plain.width, drop: 0 });
    }
  }
  const width = addends.reduce(
    (least, addend) => Math.min(least, addend.width),
    Math.min(wanted, WORD_BITS - drop),
  );
  if (width < bits) return undefined;
  const aligned = addends.map((addend) => addend.shares.map((share) => share.shiftLeft(drop - addend.drop)));
  return { shares: Shares.combine(aligned, linear), width, drop };
}

export function applyLinear(operands: readonly Secret[], target: Target, linear: Linear): Masked | Unopened {
  const opened = (): Masked[] => operands.map((operand) => operand.atLeast(target.bits, target.wanted));
  return accumulate(operands, target, linear) ?? Masked.combine(opened(), linear);
}

export function targetOf({ bound, wanted }: Site<unknown>): Target {
  return { bits: bound.bits, wanted };
}

function linearRule<A extends Attributes>(
  op: Op<A>,
  role?: "sum" | "reduction",
  linear = (parts: Value[], { trio, attributes }: Call<A>): Value =>
    trio.program.apply(op, attributes, parts),
): RuleEntry {
  const definition: Rule<A> = {
    asks: ({ wanted }) => wanted,
    role: role && (() => role),
    lower: (call) => applyLinear(call.operands, targetOf(call), (parts) => linear(parts, call)),
  };
  return rule(op, definition);
}

const total: Linear = (parts) => parts.reduce((x, y) => x.add(y));

export const LINEAR_RULES: readonly RuleEntry[] = [
  linearRule(add, "sum", total),
  linearRule(addN, "sum", total),
  // A secret bool is an integer modulo 2.
  linearRule(xor, "sum", total),
  linearRule(sub, "sum", ([x, y]) => x.sub(y)),
  linearRule(neg, "sum", ([x]) => x.neg()),
  linearRule(sum, "reduction"),
  linearRule(takeColumns),
  linearRule(identity, undefined, ([x]) => x),
  linearRule(reshape, undefined, ([x], { shape }) => x.apply(reshape, { shape })),
  linearRule(broadcastTo, undefined, ([x], { shape }) => x.broadcast(shape)),
  ...[transpose, squeeze, expandDims, atLeast2d, slice, indexAxis, concatenate].map((op: Op) =>
    linearRule(op),
  ),
  rule(select, {
    asks: ({ wanted }) => wanted,
    lower: (call) => {
      const [x, mask] = call.operands;
      return applyLinear([x], targetOf(call), ([part]) =>
        part.apply(select, call.attributes, mask.clear as Value),
      );
    },
  }),
];

// Ops on secret ring elements, which files imported from Moose have.
import { valueBits } from "#ir/dtype.ts";
import { diagonal, topBit, truncate } from "#ir/ops/foreign.ts";
import { isNegative } from "../compare.ts";
import { applyLinear, targetOf } from "./linear.ts";
import { type RuleEntry, rule, type Site } from "./rule.ts";

function ringBits({ inputs }: Site<unknown>): number {
  return valueBits(inputs[0].dtype);
}

export const WORD_RULES: readonly RuleEntry[] = [
  rule(topBit, {
    asks: ringBits,
    lower: (call) => isNegative(call.operands[0].atLeast(ringBits(call)), ringBits(call)),
  }),
  rule(truncate, {
    asks: ringBits,
    lower: (call) => {
      const [bits, { amount }] = [ringBits(call), call.attributes];
      const shares = call.operands[0].atLeast(bits).shares();
      return call.trio.open(shares, bits - amount, amount).widened(Math.max(bits, call.bound.bits));
    },
  }),
  rule(diagonal, {
    asks: ({ wanted }) => wanted,
    lower: (call) => applyLinear(call.operands, targetOf(call), ([part]) => part.apply(diagonal, {})),
  }),
];

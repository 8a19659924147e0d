// Comparisons, and the ops that choose by them.
import type { Op } from "#ir/op.ts";
import { abs, maximum, minimum, relu } from "#ir/ops/arithmetic.ts";
import { equal, greater, greaterEqual, less, lessEqual, mux, not, notEqual, or } from "#ir/ops/logic.ts";
import { reshape, transpose } from "#ir/ops/rearrange.ts";
import { type Axes, argmax, max, min } from "#ir/ops/reductions.ts";
import { resolveAxes, resolveAxis } from "#ir/ops/typing.ts";
import { ringTensor } from "#ir/tensor.ts";
import { type Bound, bitLength } from "../../bounds.ts";
import { toWord } from "../../clear/fixed.ts";
import { reducedCount } from "../../ranges.ts";
import type { Value } from "../../symbolic/value.ts";
import { type Contest, choose, duel, isNegative, isZero, negated, tournament } from "../compare.ts";
import { Form } from "../form.ts";
import { Masked } from "../masked.ts";
import { applyLinear, targetOf } from "./linear.ts";
import { type Call, type RuleEntry, rule, type Site } from "./rule.ts";

/** The bits that hold any of these values, or their sum or difference, with its sign. */
export function signedBits(...bounds: readonly Bound[]): number {
  return Math.max(bitLength(bounds.reduce((total, { magnitude }) => total + magnitude, 0n)) + 1, 2);
}

function differenceBits({ inputs }: Site<unknown>): number {
  return signedBits(...inputs.map(({ bound }) => bound));
}

function difference(call: Call<unknown>, swapped: boolean): Masked {
  const [x, y] = call.operands.map((operand) => operand.exact(differenceBits(call)));
  return swapped ? y.minus(x) : x.minus(y);
}

function orderRule(op: Op, swapped: boolean, inverted: boolean): RuleEntry {
  return rule(op, {
    asks: differenceBits,
    lower: (call) => {
      const isLess = isNegative(difference(call, swapped), differenceBits(call));
      return inverted ? negated(isLess) : isLess;
    },
  });
}

/** Integers that wrap are equal if they are so modulo their dtype, which needs no unwrapping. */
function equalityBits(site: Site<unknown>): number {
  return site.inputs.find(({ bound }) => bound.wraps)?.bound.bits ?? differenceBits(site);
}

function equalityRule(op: Op, inverted: boolean): RuleEntry {
  return rule(op, {
    asks: equalityBits,
    lower: (call) => {
      const bits = equalityBits(call);
      const [x, y] = call.operands.map((operand) => operand.atLeast(bits));
      const same = bits === 1 ? negated(x.minus(y)) : isZero(x.minus(y), bits);
      return inverted ? negated(same) : same;
    },
  });
}

/** x times a factor that depends on its sign: 1 - weight where it is negative, and 1 elsewhere. */
function signRule(op: Op, weight: bigint): RuleEntry {
  return rule(op, {
    asks: ({ inputs }) => signedBits(inputs[0].bound),
    lower: ({ trio, operands: [operand], wanted }) => {
      const x = operand.exact(0, wanted);
      const constant = (value: bigint): Form => Form.common(trio.program.uniform(value));
      const factor = constant(1n).minus(
        isNegative(x, signedBits(operand.bound)).bit().times(constant(weight)),
      );
      return trio.program.step("choose", () => trio.openForm(factor.times(x.form(wanted)), wanted));
    },
  });
}

export function contestOf({ inputs }: Site<unknown>, seeks: Contest["seeks"]): Contest {
  const { bound } = inputs.reduce((x, y) => (y.bound.magnitude > x.bound.magnitude ? y : x));
  return { seeks, bits: signedBits(bound, bound) };
}

function entrantWidth(site: Site<unknown>): number {
  return Math.max(contestOf(site, "largest").bits, site.wanted);
}

function entrants(call: Call<unknown>, width: number): Masked[] {
  const { bits } = contestOf(call, "largest");
  return call.operands.map((operand) => operand.exact(bits, width).narrowed(width));
}

function extremeRule(op: Op, seeks: Contest["seeks"]): RuleEntry {
  return rule(op, {
    asks: entrantWidth,
    lower: (call) => {
      let field = entrants(call, entrantWidth(call));
      while (field.length > 1) {
        field = field.flatMap((left, position, all) => {
          if (position % 2 === 1) return [];
          return position + 1 < all.length
            ? duel([left], [all[position + 1]], contestOf(call, seeks))
            : [left];
        });
      }
      return field[0];
    },
  });
}

function reductionRule(op: Op<Axes>, seeks: Contest["seeks"]): RuleEntry {
  return rule(op, {
    asks: entrantWidth,
    lower: (call) => {
      const [{ shape }] = call.inputs;
      const reduced = resolveAxes(call.attributes.axes, shape.length);
      const axes = [...reduced, ...[...shape.keys()].filter((axis) => !reduced.includes(axis))];
      const lined = [reducedCount(shape, call.attributes), ...call.shape];
      const [x] = entrants(call, entrantWidth(call));
      const field = x.map((part) => part.apply(transpose, { axes }).apply(reshape, { shape: lined }));
      return tournament([field], 0, contestOf(call, seeks))[0];
    },
  });
}

export const CHOICE_RULES: readonly RuleEntry[] = [
  orderRule(less, false, false),
  orderRule(greater, true, false),
  orderRule(greaterEqual, false, true),
  orderRule(lessEqual, true, true),
  equalityRule(equal, false),
  equalityRule(notEqual, true),
  signRule(relu, 1n),
  signRule(abs, 2n),
  extremeRule(maximum, "largest"),
  extremeRule(minimum, "smallest"),
  reductionRule(max, "largest"),
  reductionRule(min, "smallest"),
  rule(not, { lower: ({ operands: [x] }) => negated(x.masked()) }),
  rule(or, {
    lower: ({ trio, operands }) => {
      const [x, y] = operands.map((operand) => negated(operand.masked()));
      const factor = operands.findIndex(({ clear }) => clear);
      if (factor < 0) return negated(trio.multiply(x, y, 1, 0));
      const keeps = (operands[factor].clear as Value).apply(not, {});
      return negated((factor === 0 ? y : x).map((part) => part.mul(toWord(keeps))));
    },
  }),
  rule(mux, {
    asks: ({ wanted }, position) => (position === 0 ? 0 : wanted),
    lower: (call) => {
      const [selector, ...choices] = call.operands;
      const { clear } = selector;
      if (clear) return applyLinear(choices, targetOf(call), ([x, y]) => clear.apply(mux, {}, x, y));
      const [x, y] = choices.map((choice) => choice.atLeast(call.bound.bits, call.wanted));
      return choose(selector.masked(), x, y, call.wanted);
    },
  }),
  rule(argmax, {
    asks: (site) => contestOf(site, "largest").bits,
    lower: (call) => {
      const { trio, inputs, wanted } = call;
      const [{ shape }] = inputs;
      const axis = resolveAxis(call.attributes.axis, shape.length);
      const positions = Array.from({ length: shape[axis] as number }, (_, position) => BigInt(position));
      const along = shape.map((_, other) => (other === axis ? positions.length : 1));
      const indices = Masked.public(
        trio,
        trio.program.constant(ringTensor(along, positions)).broadcast(shape),
      );
      const contest = contestOf(call, "largest");
      return tournament([entrants(call, contest.bits)[0], indices.narrowed(wanted)], axis, contest)[1];
    },
  }),
];

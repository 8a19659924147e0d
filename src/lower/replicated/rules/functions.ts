// Ops whose protocols approximate, and conversions.
import { type FixedDType, fractionalBits, WORD_BITS } from "#ir/dtype.ts";
import type { Op } from "#ir/op.ts";
import { div } from "#ir/ops/arithmetic.ts";
import { decrypt } from "#ir/ops/ciphers.ts";
import { cast } from "#ir/ops/conversions.ts";
import { exp, log, log2, sigmoid, softmax, sqrt } from "#ir/ops/functions.ts";
import { resolveAxis } from "#ir/ops/typing.ts";
import { bitsFor } from "../../bounds.ts";
import { exponentialBits, normalisedBits } from "../../ranges.ts";
import { isZero, negated } from "../compare.ts";
import { decryptSecret } from "../decrypt.ts";
import { exponential, logistic, normalisedExponential, TESTED_BITS } from "../exponential.ts";
import { truncate } from "../integers.ts";
import type { Masked } from "../masked.ts";
import { logarithm, quotient, type Scaled, squareRoot } from "../normalise.ts";
import { widthAfter } from "../trio.ts";
import { contestOf, signedBits } from "./choices.ts";
import { divideByPublic } from "./products.ts";
import { type Call, type RuleEntry, rule, type Site } from "./rule.ts";

/** The splines cut a normalised operand into an index and an offset, so it cannot be tiny. */
const FEWEST_NORMALISED_BITS = 8;

function scaledOf({ plan, dtype, fraction }: Site<unknown>): Scaled {
  return {
    bits: Math.max(normalisedBits(dtype as FixedDType, plan.width) + fraction, FEWEST_NORMALISED_BITS),
    fraction,
  };
}

function normalisedWidth(site: Site<unknown>): number {
  return scaledOf(site).bits + 2;
}

function normalisingRule(op: Op, protocol: (x: Masked, scaled: Scaled, wanted: number) => Masked): RuleEntry {
  return rule(op, {
    asks: normalisedWidth,
    lower: (call) => protocol(call.operands[0].atLeast(normalisedWidth(call)), scaledOf(call), call.wanted),
  });
}

function testedWidth({ inputs, fraction }: Site<unknown>): number {
  return Math.max(inputs[0].bound.bits, fraction + TESTED_BITS);
}

function softmaxWidth(site: Site<unknown>): number {
  return Math.min(
    Math.max(bitsFor(2n * site.inputs[0].bound.magnitude), site.fraction + TESTED_BITS),
    WORD_BITS,
  );
}

/** Range tests cost by the bit, so an operand that happens to be wider is cut down. */
function operandAt({ operands: [x] }: Call<unknown>, width: number): Masked {
  return x.atLeast(width).narrowed(width);
}

function dividesByPublic({ plan, inputs }: Site<unknown>): boolean {
  return plan.visibility[inputs[1].node] === "public";
}

function gainedFraction({ inputs, fraction }: Site<unknown>): number {
  return fraction - fractionalBits(inputs[0].dtype);
}

function convert(call: Call<unknown>): Masked {
  const { trio, operands, dtype, bound, wanted } = call;
  const [x] = operands;
  const gained = gainedFraction(call);
  if (dtype.kind === "bool") {
    const bits = Math.min(signedBits(x.bound), x.bound.bits);
    return negated(isZero(x.masked(), bits));
  }
  // The low bits of an integer that wraps are right as they are.
  if (gained === 0 && bound.wraps && bound.bits <= x.bound.bits) return x.masked();
  if (gained >= 0) return x.exact(bound.bits - gained, wanted - gained).shiftLeft(gained);
  if (dtype.kind !== "fixed") {
    return truncate(x.atLeast(Math.min(bound.bits - gained, WORD_BITS)), -gained, signedBits(x.bound));
  }
  const width = widthAfter(-gained, wanted);
  return trio.openForm(x.masked().form(width - gained), width, -gained);
}

export const FUNCTION_RULES: readonly RuleEntry[] = [
  normalisingRule(sqrt, squareRoot),
  normalisingRule(log, (...parameters) => logarithm("log", ...parameters)),
  normalisingRule(log2, (...parameters) => logarithm("log2", ...parameters)),
  rule(div, {
    asks: (site, position) => (position === 1 ? normalisedWidth(site) : 0),
    lower: (call) => {
      if (dividesByPublic(call)) return divideByPublic(call);
      const [x, y] = call.operands;
      return quotient(x.masked(), y.atLeast(normalisedWidth(call)), scaledOf(call), call.wanted);
    },
  }),
  rule(exp, {
    asks: testedWidth,
    lower: (call) => {
      const integral = exponentialBits(call.dtype as FixedDType, call.plan.width);
      return exponential(operandAt(call, testedWidth(call)), integral, call.fraction, call.wanted);
    },
  }),
  rule(sigmoid, {
    asks: testedWidth,
    lower: (call) => logistic(operandAt(call, testedWidth(call)), call.fraction, call.wanted),
  }),
  rule(softmax, {
    asks: softmaxWidth,
    lower: (call) => {
      const axis = resolveAxis(call.attributes.axis, call.shape.length);
      const x = operandAt(call, softmaxWidth(call));
      return normalisedExponential(x, axis, contestOf(call, "largest"), call.fraction, call.wanted);
    },
  }),
  rule(cast, {
    asks: (site) =>
      site.dtype.kind === "bool" ? 0 : Math.min(site.wanted - gainedFraction(site), WORD_BITS),
    lower: convert,
  }),
  // Each bit of the result is dealt in all the bits above it, so widening afterwards is cheaper.
  rule(decrypt, {
    lower: ({ operands: [key, ciphertext], shape, bound }) =>
      decryptSecret(key.masked(), ciphertext.masked(), shape, bound.bits),
  }),
];

// Fixed point in the clear: a ring128 that holds the value times 2^fractional.
import { type DType, type FixedDType, float64, fractionalBits, int64, ring64, ring128 } from "#ir/dtype.ts";
import type { Attributes, Op } from "#ir/op.ts";
import { div, mul } from "#ir/ops/arithmetic.ts";
import { cast, decode, encode } from "#ir/ops/conversions.ts";
import { exp, log, log2, sigmoid, softmax, sqrt } from "#ir/ops/functions.ts";
import { less, mux, notEqual } from "#ir/ops/logic.ts";
import { dot, inverse } from "#ir/ops/matrices.ts";
import { mean } from "#ir/ops/reductions.ts";
import { field } from "#ir/ops/words.ts";
import { powerOfTwo } from "../bounds.ts";
import type { Value } from "../symbolic/value.ts";

const THROUGH_FLOATS = new Set<Op>([div, mean, inverse, sqrt, exp, log, log2, sigmoid, softmax]);

function castTo(value: Value, dtype: DType): Value {
  return value.dtype === dtype ? value : value.apply(cast, { dtype });
}

/** A clear integer, bool or fixed-point value as the ring128 that stands for the same number. */
export function toWord(value: Value): Value {
  if (value.dtype !== ring64) return castTo(value, ring128);
  return value.apply(field, { offset: 0, bits: 64, signed: true });
}

/** Drops low bits, rounding to nearest. */
function roundOff(value: Value, bits: number): Value {
  return bits === 0 ? value : value.add(powerOfTwo(bits - 1)).shiftRight(bits);
}

/** Applies an op whose operands, bar a selector or a mask, are of this dtype. */
export function applyFixed(op: Op, attributes: Attributes, operands: Value[], dtype: FixedDType): Value {
  const { fractional } = dtype;
  const { program } = operands[0];
  if (THROUGH_FLOATS.has(op)) {
    const floats = operands.map((operand) => operand.apply(decode, { fractional }));
    return program.apply(op, attributes, floats).apply(encode, { fractional });
  }
  const result = program.apply(op, attributes, operands);
  return op === mul || op === dot ? roundOff(result, fractional) : result;
}

/** A cast, where either dtype may be fixed point. */
export function convert(value: Value, from: DType, to: DType): Value {
  const gained = fractionalBits(to) - fractionalBits(from);
  if (to.kind === "fixed") {
    if (from.kind === "float") return castTo(value, float64).apply(encode, { fractional: gained });
    const word = toWord(value);
    return gained < 0 ? roundOff(word, -gained) : word.shiftLeft(gained);
  }
  if (from.kind === "float" && to.kind === "ring") return castTo(castTo(value, int64), to);
  const isWord = from.kind === "fixed" || from.kind === "ring";
  if (isWord && to.kind === "float") return castTo(value.apply(decode, { fractional: -gained }), to);
  const zero = value.program.uniform(0n, [], value.dtype);
  if (isWord && to.kind === "bool") return value.apply(notEqual, {}, zero);
  if (from.kind !== "fixed") return castTo(value, to);
  const towardsZero = value.apply(less, {}, zero).apply(mux, {}, value.add(powerOfTwo(-gained) - 1n), value);
  return castTo(towardsZero.shiftRight(-gained), to);
}

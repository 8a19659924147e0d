// Between floats and integers of any width.
import { type Code, F64, f32, f64, I32, I64, i32, i64, select } from "./instructions.ts";
import type { Integers, Limbs } from "./integers.ts";
import type { Routine } from "./routine.ts";

const MANTISSA_BITS = 52;
const EXPONENT_BIAS = 1023;

/** Rounds once, to nearest. */
export function integerToFloat(
  routine: Routine,
  from: Integers,
  value: Limbs,
  to: typeof f32 | typeof f64,
): Code {
  if (from.length === 1)
    return to[`convert_${from.word === i32 ? "i32" : "i64"}_${from.isSigned ? "s" : "u"}`](value[0]);
  const x = from.share(value);
  const isNegative = routine.let(I32, from.isNegative(x));
  const magnitude = from.share(from.negateIf(isNegative, x));

  // Find the highest limb that is not zero, the limb below it, and whether any bit below those is set.
  const state = [magnitude[0], i64.const(0), i64.const(0), i64.const(0)].map((start) =>
    routine.let(I64, start),
  );
  const [high, next, rest, exponent] = state;
  for (let limb = 1; limb < magnitude.length; limb++) {
    const lower = magnitude.slice(0, limb - 1).reduce((any, word) => i64.or(any, word), i64.const(0));
    const found = [magnitude[limb], magnitude[limb - 1], lower, i64.const(64 * limb)];
    routine.setAll(state, from.choose(i64.eqz(magnitude[limb]), state, found));
  }

  // The top 62 bits, and one that tells whether more follow, round as the whole does.
  const zeros = routine.let(I64, i64.and(i64.clz(high), i64.const(63)));
  const carried = i64.shr_u(i64.shr_u(next, i64.const(1)), i64.xor(zeros, i64.const(63)));
  const top = routine.let(I64, i64.or(i64.shl(high, zeros), carried));
  const dropped = i64.or(i64.or(rest, i64.shl(next, zeros)), i64.and(top, i64.const(1)));
  const rounded = to.convert_i64_s(
    i64.or(i64.shr_u(top, i64.const(1)), i64.extend_u(i64.ne(dropped, i64.const(0)))),
  );

  const power = i64.add(i64.sub(exponent, zeros), i64.const(EXPONENT_BIAS + 1));
  const sign = select(isNegative, i64.const(1n << 63n), i64.const(0));
  const scale = f64.reinterpret(i64.or(i64.shl(power, i64.const(MANTISSA_BITS)), sign));
  return to === f64 ? f64.mul(rounded, scale) : f32.demote(f64.mul(f64.promote(rounded), scale));
}

/** Truncates an f64. */
export function floatToInteger(routine: Routine, value: Code, to: Integers): Limbs {
  if (to.word === i32) return to.wrap([i32.wrap(i64.trunc_sat_s(value))]);
  if (to.length === 1) return to.wrap([(to.isSigned ? i64.trunc_sat_s : i64.trunc_sat_u)(value)]);
  // The mantissa, at the top of the lowest limb, is shifted up or down to its place.
  const bits = routine.let(I64, i64.reinterpret(routine.share(F64, value)));
  const mantissa = routine.let(
    I64,
    i64.or(i64.shl(bits, i64.const(63 - MANTISSA_BITS)), i64.const(1n << 63n)),
  );
  const biased = i32.and(i32.wrap(i64.shr_u(bits, i64.const(MANTISSA_BITS))), i32.const(0x7ff));
  const amount = routine.let(I32, i32.sub(biased, i32.const(EXPONENT_BIAS + 63)));
  const zeros = to.constant(0n);
  const down = i64.shr_u(mantissa, i64.extend_u(i32.sub(i32.const(0), amount)));
  const small = zeros.with(0, select(i32.gt_s(amount, i32.const(-64)), down, zeros[0]));
  const large = to.shift("shl", zeros.with(0, mantissa), { code: amount });
  const magnitude = to.choose(i32.lt_s(amount, i32.const(0)), small, large);
  return to.wrap(to.negateIf(i64.lt_s(bits, i64.const(0)), magnitude));
}

import { bitsOf, isSigned, type Relation, type Scalar } from "#ir/loops/kernel.ts";
import { type Code, I32, I64, i32, i64, select } from "./instructions.ts";
import type { Routine } from "./routine.ts";

/**
 * An integer as code for each of its words, lowest first: one i32 up to 32 bits, and else i64s. The spare
 * bits of the top word repeat the sign, or are zero in an unsigned type.
 */
export type Limbs = readonly Code[];

export type Rounding = "truncate" | "floor";

export interface Division {
  readonly quotient: Limbs;
  readonly remainder: Limbs;
}

const HALF = i64.const(32);
const LOW_HALF = i64.const(0xffff_ffff);
const ZERO = i64.const(0);

/** Writes the arithmetic of one integer type. Results may have dirty spare bits until `wrap` is applied. */
export class Integers {
  readonly word: typeof i32 | typeof i64;
  readonly wordBits: number;
  readonly length: number;
  readonly isSigned: boolean;
  private readonly spareBits: number;

  constructor(
    private readonly routine: Routine,
    type: Scalar,
  ) {
    const bits = bitsOf(type);
    this.word = bits <= 32 ? i32 : i64;
    this.wordBits = bits <= 32 ? 32 : 64;
    this.length = Math.ceil(bits / this.wordBits);
    this.isSigned = isSigned(type);
    this.spareBits = this.length * this.wordBits - bits;
  }

  constant(value: bigint): Limbs {
    return Array.from({ length: this.length }, (_, limb) => this.word.const(value >> BigInt(64 * limb)));
  }

  share(x: Limbs): Limbs {
    return x.map((limb) => this.routine.share(this.word.type, limb));
  }

  wrap(x: Limbs): Limbs {
    if (this.spareBits === 0) return x;
    const { word } = this;
    const spare = word.const(this.spareBits);
    return x.with(-1, (this.isSigned ? word.shr_s : word.shr_u)(word.shl(x[x.length - 1], spare), spare));
  }

  /** The word that continues a shared value upwards. */
  extension(x: Limbs): Code {
    const { word } = this;
    return this.isSigned ? word.shr_s(x[x.length - 1], word.const(this.wordBits - 1)) : word.const(0);
  }

  /** The low bits of a value of another type, which is extended as that type says. */
  from(source: Integers, value: Limbs): Limbs {
    if (this.word === i32) return this.wrap([source.word === i32 ? value[0] : i32.wrap(value[0])]);
    const words = source.word === i64 ? value : [(source.isSigned ? i64.extend_s : i64.extend_u)(value[0])];
    if (words.length >= this.length) return this.wrap(words.slice(0, this.length));
    const low = this.share(words);
    const above = source.isSigned ? i64.shr_s(low[low.length - 1], i64.const(63)) : ZERO;
    return this.wrap(Array.from({ length: this.length }, (_, limb) => low[limb] ?? above));
  }

  bitwise(operator: "and" | "or" | "xor", x: Limbs, y: Limbs): Limbs {
    return x.map((limb, position) => this.word[operator](limb, y[position]));
  }

  choose(condition: Code, x: Limbs, y: Limbs): Limbs {
    const shared = x.length > 1 ? this.routine.share(I32, condition) : condition;
    return x.map((limb, position) => select(shared, limb, y[position]));
  }

  /** Over as many limbs as x has. */
  ripple(operator: "add" | "sub", x: Limbs, y: Limbs): Limbs {
    const { routine } = this;
    const combine = this.word[operator];
    const wrapped = operator === "add" ? i64.lt_u : i64.gt_u;
    let carry: Code | undefined;
    return x.map((limb, position) => {
      const terms = carry === undefined ? [y[position]] : [y[position], i64.extend_u(carry)];
      if (position === x.length - 1) return terms.reduce((total, term) => combine(total, term), limb);
      let total = routine.share(I64, limb);
      const carries = terms.map((term) => {
        const before = total;
        total = routine.let(I64, combine(before, term));
        return wrapped(total, before);
      });
      carry = carries.reduce((either, other) => i32.or(either, other));
      return total;
    });
  }

  negate(x: Limbs): Limbs {
    return this.ripple("sub", this.constant(0n), x);
  }

  /** Negates the value where the condition holds. */
  negateIf(condition: Code, value: Limbs): Limbs {
    const x = this.share(value);
    return this.choose(condition, this.negate(x), x);
  }

  isNegative(x: Limbs): Code {
    return this.isSigned ? this.word.lt_s(x[x.length - 1], this.word.const(0)) : i32.const(0);
  }

  isZero(x: Limbs): Code {
    return this.word.eqz(x.reduce((any, limb) => this.word.or(any, limb)));
  }

  multiply(left: Limbs, right: Limbs): Limbs {
    if (this.length === 1) return [this.word.mul(left[0], right[0])];
    const [x, y] = [this.share(left), this.share(right)];
    const top = this.length - 1;
    // Products that start in the top limb need no high half.
    const crossed = x.map((limb, i) => i64.mul(limb, y[top - i])).reduce((sum, term) => i64.add(sum, term));
    let total: Limbs | undefined;
    for (let i = 0; i < top; i++) {
      for (let j = 0; i + j < top; j++) {
        const term = [
          i64.mul(x[i], y[j]),
          this.highProduct(x[i], y[j]),
          ...Array(top - i - j - 1).fill(ZERO),
        ];
        total = total ? [...total.slice(0, i + j), ...this.ripple("add", total.slice(i + j), term)] : term;
      }
    }
    return (total as Limbs).with(top, i64.add((total as Limbs)[top], crossed));
  }

  compare(left: Limbs, relation: Relation, right: Limbs, signed = this.isSigned): Code {
    const { word } = this;
    if (relation === "eq" || relation === "ne") {
      const either = relation === "eq" ? i32.and : i32.or;
      return left.map((limb, k) => word[relation](limb, right[k])).reduce((all, test) => either(all, test));
    }
    const [x, y] = this.length > 1 ? [this.share(left), this.share(right)] : [left, right];
    const tests = x.map((limb, k) =>
      word[`${relation}_${signed && k === x.length - 1 ? "s" : "u"}`](limb, y[k]),
    );
    return tests.reduce((lower, test, k) => select(word.eq(x[k], y[k]), lower, test));
  }

  /** The amount is a constant, or code for an i32. */
  shift(operator: "shl" | "shr", value: Limbs, amount: number | { readonly code: Code }): Limbs {
    const { word, routine } = this;
    if (this.length === 1) {
      const by =
        typeof amount === "number"
          ? word.const(amount)
          : word === i32
            ? amount.code
            : i64.extend_u(amount.code);
      return [word[operator === "shl" ? "shl" : this.isSigned ? "shr_s" : "shr_u"](value[0], by)];
    }
    let x = this.share(value);
    const fill = operator === "shl" ? ZERO : routine.let(I64, this.extension(x));
    const [towards, away, side] = operator === "shl" ? [i64.shl, i64.shr_u, -1] : [i64.shr_u, i64.shl, 1];
    const moved = (words: number): Limbs => x.map((_, limb) => x[limb + side * words] ?? fill);
    if (typeof amount === "number") {
      const [near, far] = [moved(amount >> 6), moved((amount >> 6) + 1)];
      if (amount % 64 === 0) return near;
      return near.map((limb, k) =>
        i64.or(towards(limb, i64.const(amount)), away(far[k], i64.const(-amount))),
      );
    }
    const count = routine.share(I32, amount.code);
    for (let words = 1; words < this.length; words *= 2) {
      x = this.share(this.choose(i32.and(count, i32.const(64 * words)), moved(words), x));
    }
    // Shift amounts are taken modulo 64, so the neighbour moves in two steps, which may add up to 64.
    const bits = routine.let(I64, i64.extend_u(count));
    const far = moved(1);
    return x.map((limb, k) =>
      i64.or(towards(limb, bits), away(away(far[k], i64.const(1)), i64.xor(bits, i64.const(63)))),
    );
  }

  /** A zero divisor gives zeros. */
  divide(left: Limbs, right: Limbs, rounding: Rounding): Division {
    const [x, y] = [this.share(left), this.share(right)];
    if (!this.isSigned) return this.divideUnsigned(x, y);
    const [dividend, divisor] = [x, y].map((value) =>
      this.share(this.negateIf(this.isNegative(value), value)),
    );
    const magnitudes = this.divideUnsigned(dividend, divisor);
    const signsDiffer = this.routine.let(I32, i32.xor(this.isNegative(x), this.isNegative(y)));
    const quotient = this.share(this.negateIf(signsDiffer, magnitudes.quotient));
    const remainder = this.share(this.negateIf(this.isNegative(x), magnitudes.remainder));
    if (rounding === "truncate") return { quotient, remainder };
    const roundedUp = this.routine.let(I32, i32.and(signsDiffer, i32.eqz(this.isZero(remainder))));
    return {
      quotient: this.choose(roundedUp, this.ripple("sub", quotient, this.constant(1n)), quotient),
      remainder: this.choose(roundedUp, this.ripple("add", remainder, y), remainder),
    };
  }

  /** For one limb and a divisor that cannot trap, so that the engine can turn a constant one into a product. */
  divideByPositive(left: Limbs, [y]: Limbs, rounding: Rounding): Division {
    const { word, routine } = this;
    const [x] = this.share(left);
    const quotient = routine.let(word.type, (this.isSigned ? word.div_s : word.div_u)(x, y));
    const remainder = routine.let(word.type, word.sub(x, word.mul(quotient, y)));
    if (rounding === "truncate") return { quotient: [quotient], remainder: [remainder] };
    const borrow = this.extension([remainder]);
    return { quotient: [word.add(quotient, borrow)], remainder: [word.add(remainder, word.and(y, borrow))] };
  }

  private divideUnsigned(x: Limbs, y: Limbs): Division {
    const { routine, word } = this;
    const [quotient, remainder] = [x, x].map((like) => like.map(() => routine.let(word.type, word.const(0))));

    const byWord = (): void => {
      routine.set(quotient[0], word.div_u(x[0], y[0]));
      routine.set(remainder[0], word.sub(x[0], word.mul(quotient[0], y[0])));
    };
    const byHalfWords = (): void => {
      for (let limb = x.length - 1; limb >= 0; limb--) {
        for (const half of [i64.shr_u(x[limb], HALF), i64.and(x[limb], LOW_HALF)]) {
          const part = routine.let(I64, i64.or(i64.shl(remainder[0], HALF), half));
          const digit = routine.let(I64, i64.div_u(part, y[0]));
          routine.set(remainder[0], i64.sub(part, i64.mul(digit, y[0])));
          routine.set(quotient[limb], i64.or(i64.shl(quotient[limb], HALF), digit));
        }
      }
    };
    // The dividend shifts out of the quotient's place into the remainder, which never exceeds it.
    const byBits = (): void => {
      const both = [...quotient, ...remainder];
      routine.setAll(quotient, x);
      routine.repeat(i32.const(64 * x.length), () => {
        routine.setAll(both, this.shift("shl", both, 1));
        const fits = routine.let(I32, this.compare(remainder, "ge", y, false));
        routine.setAll(remainder, this.choose(fits, this.ripple("sub", remainder, y), remainder));
        routine.set(quotient[0], i64.or(quotient[0], i64.extend_u(fits)));
      });
    };

    routine.if(i32.eqz(this.isZero(y)), () => {
      if (this.length === 1) byWord();
      else routine.if(this.isZero(y.with(0, i64.shr_u(y[0], HALF))), byHalfWords, byBits);
    });
    return { quotient, remainder };
  }

  private highProduct(x: Code, y: Code): Code {
    const halves = (word: Code): Limbs => this.share([i64.and(word, LOW_HALF), i64.shr_u(word, HALF)]);
    const [[xLow, xHigh], [yLow, yHigh]] = [halves(x), halves(y)];
    const middle = this.routine.let(I64, i64.add(i64.shr_u(i64.mul(xLow, yLow), HALF), i64.mul(xHigh, yLow)));
    const other = i64.add(i64.and(middle, LOW_HALF), i64.mul(xLow, yHigh));
    return i64.add(i64.add(i64.mul(xHigh, yHigh), i64.shr_u(middle, HALF)), i64.shr_u(other, HALF));
  }
}

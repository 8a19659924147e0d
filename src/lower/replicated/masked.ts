import { WORD_BITS } from "#ir/dtype.ts";
import type { Shape } from "#ir/shape.ts";
import { powerOfTwo } from "../bounds.ts";
import type { Value, Word } from "../symbolic/value.ts";
import { Form } from "./form.ts";
import { Shares } from "./shares.ts";
import type { Trio } from "./trio.ts";

/** Over the integers, a secret is centred - mask + 2^width · mayWrap · topBit. */
interface Unwrapped {
  readonly centred: Value;
  readonly mayWrap: Value;
  /** The top bit of the mask. */
  readonly topBit: Value;
}

/**
 * The secret m - a - b modulo 2^width; higher bits of the three are junk. Both evaluators hold m, the first
 * also a and the second b. The dealer holds a and b, and never sees m.
 */
export class Masked {
  readonly m: Value;
  readonly a: Value;
  readonly b: Value;
  private knownMask?: Value;
  private knownUnwrapped?: Unwrapped;
  private narrower?: Map<number, Masked>;

  constructor(
    readonly trio: Trio,
    [m, a, b]: readonly [m: Value, a: Value, b: Value],
    readonly width: number,
  ) {
    this.m = m.keptOn(trio.evaluators);
    this.a = a.keptOn(trio.maskHolders[0]);
    this.b = b.keptOn(trio.maskHolders[1]);
  }

  /** A value that both evaluators know needs no masks. */
  static public(trio: Trio, value: Value): Masked {
    const zero = trio.program.uniform(0n, value.shape);
    return new Masked(trio, [value, zero, zero], WORD_BITS);
  }

  /** Applies a linear function of several secrets to each of their parts in turn. No message is needed. */
  static combine(all: readonly Masked[], linear: (parts: Value[]) => Value, width?: number): Masked {
    const parts = [
      linear(all.map(({ m }) => m)),
      linear(all.map(({ a }) => a)),
      linear(all.map(({ b }) => b)),
    ] as const;
    const narrowest = all.reduce((least, masked) => Math.min(least, masked.width), WORD_BITS);
    return new Masked(all[0].trio, parts, width ?? narrowest);
  }

  get shape(): Shape {
    return this.m.shape;
  }

  /** a + b modulo 2^width, on the dealer. It need not be dealt: a and b already share it. */
  get mask(): Value {
    if (!this.knownMask) {
      this.knownMask = this.a.add(this.b).keptOn([this.trio.dealer]).low(this.width);
      this.trio.recordDealt(this.knownMask, this.a, this.b, this.width);
    }
    return this.knownMask;
  }

  /** Holds if the secret is at most 2^(width - 2) in magnitude, which width analysis sees to. */
  get unwrapped(): Unwrapped {
    this.knownUnwrapped ??= this.trio.program.step("lift", () => {
      const quarter = powerOfTwo(this.width - 2);
      const moved = this.m.add(quarter).low(this.width);
      return {
        centred: moved.sub(quarter),
        mayWrap: moved.add(2n * quarter).field(this.width - 1, 1),
        topBit: this.mask.field(this.width - 1, 1),
      };
    });
    return this.knownUnwrapped;
  }

  map(linear: (part: Value) => Value, width = this.width): Masked {
    return Masked.combine([this], ([part]) => linear(part), width);
  }

  plus(other: Masked): Masked {
    return Masked.combine([this, other], ([x, y]) => x.add(y));
  }

  minus(other: Masked): Masked {
    return Masked.combine([this, other], ([x, y]) => x.sub(y));
  }

  plusPublic(word: Word): Masked {
    return new Masked(this.trio, [this.m.add(word), this.a, this.b], this.width);
  }

  /** The low bits that it gains are as good as any others. */
  shiftLeft(amount: number): Masked {
    return this.map((part) => part.shiftLeft(amount), Math.min(this.width + amount, WORD_BITS));
  }

  /** The secret modulo a smaller power of two. It is free. */
  narrowed(width: number): Masked {
    if (width >= this.width) return this;
    this.narrower ??= new Map();
    const narrowed = this.narrower.get(width) ?? new Masked(this.trio, [this.m, this.a, this.b], width);
    this.narrower.set(width, narrowed);
    return narrowed;
  }

  /** The secret modulo 2^ring, lifted to the integers if that ring is wider than its own. */
  form(ring: number): Form {
    if (ring <= this.width) return Form.common(this.m).minus(Form.dealt(this.mask));
    const { centred, mayWrap, topBit } = this.unwrapped;
    return Form.common(centred)
      .minus(Form.dealt(this.mask))
      .plus(Form.term(mayWrap, topBit, this.width));
  }

  /** Its lowest bit, m xor mask, as a number in any ring. */
  bit(): Form {
    const m = this.m.low(1);
    return Form.common(m).plus(Form.term(m.mul(-2n).add(1n), this.narrowed(1).mask));
  }

  /** Modulo 2^width. */
  shares(): Shares {
    return Shares.between(this.m.sub(this.a), this.b.neg());
  }

  /** The same secret in more bits: one round. */
  widened(width: number): Masked {
    return this.trio.program.step("widen", () => {
      const { centred, mayWrap, topBit } = this.unwrapped;
      const gained = width - this.width;
      const carry = this.a.add(this.b).sub(this.mask).field(this.width, gained);
      const high = this.trio.openForm(Form.dealt(carry).plus(Form.term(mayWrap, topBit)), gained);
      return new Masked(this.trio, [centred, this.a, this.b], width).plus(high.shiftLeft(this.width));
    });
  }
}

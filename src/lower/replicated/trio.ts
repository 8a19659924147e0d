import { WORD_BITS } from "#ir/dtype.ts";
import type { Widths } from "#ir/ops/messages.ts";
import { broadcastShapes, type Shape } from "#ir/shape.ts";
import { type Program, widest } from "../symbolic/program.ts";
import type { Value } from "../symbolic/value.ts";
import type { Form } from "./form.ts";
import { Masked } from "./masked.ts";
import { Shares } from "./shares.ts";

/** Two addends of a dealer's value, each known to the dealer and one evaluator. */
interface Dealt {
  readonly first: Value;
  readonly second: Value;
  /** They add up to it modulo 2^bits. */
  readonly bits: number;
}

/** The keys for the masks a and b. */
export type MaskKeys = readonly [a: Value, b: Value];

/** The wanted width, or as much of it as the ring has room for above the bits that an opening drops. */
export function widthAfter(drop: number, wanted: number): number {
  return Math.min(wanted, WORD_BITS - drop);
}

/** The three hosts of a replicated placement in their roles, with the two steps that every protocol shares. */
export class Trio {
  readonly evaluators: readonly string[];
  /** Who knows the mask a, and who b. */
  readonly maskHolders: readonly [a: readonly string[], b: readonly string[]];
  readonly keys: MaskKeys;
  /** Known to the evaluators alone. Were the dealer to know how they round, it could learn from the result. */
  private readonly roundingKey: Value;
  private readonly dealt = new WeakMap<Value, Dealt>();
  private readonly guestKeys = new Map<string, MaskKeys>();

  constructor(
    readonly program: Program,
    readonly dealer: string,
    readonly first: string,
    readonly second: string,
  ) {
    this.evaluators = [first, second];
    this.maskHolders = [
      [dealer, first],
      [dealer, second],
    ];
    [this.keys, this.roundingKey] = program.step("keys", () => [
      [program.key(dealer, [first]), program.key(dealer, [second])] as const,
      program.key(first, [second]),
    ]);
  }

  /** The keys under which a host masks its inputs. One from outside brings its own. */
  keysOf(owner: string): MaskKeys {
    if (owner === this.dealer || this.evaluators.includes(owner)) return this.keys;
    const share = (evaluator: string): Value => this.program.key(owner, [this.dealer, evaluator]);
    const keys =
      this.guestKeys.get(owner) ?? this.program.step("keys", () => [share(this.first), share(this.second)]);
    this.guestKeys.set(owner, keys);
    return keys;
  }

  recordDealt(value: Value, first: Value, second: Value, bits: number): void {
    this.dealt.set(value, { first, second, bits });
  }

  /** Shares a dealer's value out for the first time: one addend is drawn, so only the other travels. */
  dealAfresh(value: Value, bits: Widths): [first: Value, second: Value] {
    const pad = this.program.draw(this.keys[0], value.shape, widest(bits));
    return [pad, this.program.send(value.sub(pad), this.dealer, [this.second], bits, "dealt")];
  }

  /** Addends of a dealer's value modulo 2^bits. Only bits that were never dealt travel, under a new pad. */
  private deal(value: Value, bits: number): Dealt {
    const zero = this.program.uniform(0n, value.shape);
    if (value.isPublic) return { first: value, second: zero, bits };
    const had = this.dealt.get(value) ?? { first: zero, second: zero, bits: 0 };
    if (had.bits >= bits) return had;
    return this.program.step("deal", () => {
      const missing = bits - had.bits;
      const high = had.bits === 0 ? value : value.sub(had.first).sub(had.second).field(had.bits, missing);
      const [first, second] = this.dealAfresh(high, missing).map((addend) => addend.shiftLeft(had.bits));
      const dealt = { first: had.first.add(first), second: had.second.add(second), bits };
      this.dealt.set(value, dealt);
      return dealt;
    });
  }

  /** The evaluators' shares of a form modulo 2^ring. It takes no online round. */
  share(form: Form, ring: number): Shares {
    const shapes = form.terms.flatMap(({ common, dealt }) => [common.shape, dealt.shape]);
    const shape = shapes.reduce((all, next) => broadcastShapes(all, next) as Shape);
    const terms = form.terms.filter(
      ({ common, dealt, shift }) => shift < ring && !common.isZero && !dealt.isZero,
    );
    // The dealer can sum the terms whose coefficients it knows and deal them as one, unless all are dealt.
    const known = terms.filter(({ common, dealt }) => common.isPublic && !dealt.isPublic);
    const summed = known.every(({ dealt }) => this.dealt.has(dealt)) ? [] : known;

    let [first, second, undealt] = Array<Value>(3).fill(this.program.uniform(0n));
    for (const term of terms) {
      const withTerm = (total: Value, dealt: Value): Value => {
        const scaled = term.common.mul(dealt).shiftLeft(term.shift);
        return term.sign > 0 ? total.add(scaled) : total.sub(scaled);
      };
      if (summed.includes(term)) {
        undealt = withTerm(undealt, term.dealt);
      } else {
        const addends = this.deal(term.dealt, ring - term.shift);
        first = withTerm(first, addends.first);
        second = withTerm(second, addends.second);
      }
    }
    return new Shares(first, second, undealt).map((addend) => addend.broadcast(shape));
  }

  /**
   * Turns shares modulo 2^(width + drop) into a masked value, without its `drop` lowest bits: one round.
   * It rounds up or down, without bias. It cannot fail by wrapping, as the ring shrinks with the shift.
   */
  open(shares: Shares, width: Widths, drop = 0): Masked {
    const { program, first, second } = this;
    const [bits, { shape }] = [widest(width), shares];
    if (bits + drop > WORD_BITS) throw new Error(`Opening ${bits} + ${drop} bits does not fit the ring.`);
    const dealt = this.deal(shares.undealt, bits + drop);
    return program.step("open", () => {
      let mine = shares.first.add(dealt.first).on([first]);
      let yours = shares.second.add(dealt.second).on([second]);
      if (drop > 0) {
        const dither = program.draw(this.roundingKey, shape, drop);
        mine = mine.add(dither).field(drop, bits);
        yours = dither.sub(yours).field(drop, bits).neg();
      }
      const [a, b] = this.keys.map((key) => program.draw(key, shape, bits));
      const fromFirst = program.send(mine.add(a), first, [second], width, "masked");
      const fromSecond = program.send(yours.add(b), second, [first], width, "masked");
      return new Masked(this, [fromFirst.add(fromSecond), a, b], bits);
    });
  }

  openForm(form: Form, width: number, drop = 0): Masked {
    return this.open(this.share(form, width + drop), width, drop);
  }

  /** x · y / 2^drop, in one round. */
  multiply(x: Masked, y: Masked, width: number, drop: number): Masked {
    return this.openForm(x.form(width + drop).times(y.form(width + drop)), width, drop);
  }
}

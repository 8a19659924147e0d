// What a kernel does to secrets, element by element: a graph of scalars, kept in columns as it can be large.
import { LimitError, type Span } from "#ir/diagnostic.ts";
import { bool, type DType } from "#ir/dtype.ts";
import type { Op } from "#ir/op.ts";
import { add, maximum, minimum, mul } from "#ir/ops/arithmetic.ts";
import { and, mux, not, or, xor } from "#ir/ops/logic.ts";
import { constant } from "#ir/ops/sources.ts";
import { input } from "#ir/ops/storage.ts";
import type { Known } from "./numbers.ts";

/** Operands come before the terms that use them. */
export type Term = number;

/** What terms must share to be computed as one tensor. */
export interface Kind {
  readonly id: number;
  readonly op: Op;
  readonly dtype: DType;
  readonly at: Span;
}

export const MAX_TERMS = 5_000_000;
const NONE = -1;
/** Regrouping choices costs more of them, which so few would not repay. */
const SHORT_RUN = 2;
const ASSOCIATIVE = new Set<Op>([add, mul, maximum, minimum, and, or, xor]);

export class Terms {
  private readonly kinds: Kind[] = [];
  private readonly firsts: Term[] = [];
  private readonly seconds: Term[] = [];
  private readonly thirds = new Map<Term, Term>();
  /** For the running total of an associative op, how many values it has taken in. */
  private readonly lengths: number[] = [];
  private readonly values = new Map<Term, Known>();
  private readonly constants = new Map<DType, Map<Known, Term>>();
  private readonly kindsAt = new Map<Span, Kind[]>();
  private kindCount = 0;

  /** `at` is the statement that is being run. */
  constructor(public at: Span) {}

  get size(): number {
    return this.kinds.length;
  }

  kind(term: Term): Kind {
    return this.kinds[term];
  }

  operands(term: Term): Term[] {
    const [first, second] = [this.firsts[term], this.seconds[term]];
    if (second === NONE) return first === NONE ? [] : [first];
    return this.thirds.has(term) ? [first, second, this.thirds.get(term) as Term] : [first, second];
  }

  /** Of a constant. */
  value(term: Term): Known | undefined {
    return this.kinds[term].op === constant ? this.values.get(term) : undefined;
  }

  /** The first of `count` consecutive terms. */
  inputs(dtype: DType, count: number): Term {
    for (let made = 0; made < count; made++) this.append(input, dtype);
    return this.size - count;
  }

  constant(dtype: DType, value: Known): Term {
    const byValue = this.constants.get(dtype) ?? new Map<Known, Term>();
    const term = byValue.get(value) ?? this.append(constant, dtype);
    this.constants.set(dtype, byValue.set(value, term));
    this.values.set(term, value);
    return term;
  }

  apply(op: Op, dtype: DType, ...operands: readonly Term[]): Term {
    if (!ASSOCIATIVE.has(op)) return this.append(op, dtype, ...operands);
    const [x, y] = operands;
    const lengthOf = (term: Term): number => (this.kinds[term].op === op ? this.lengths[term] : 1);
    const isSwapped = lengthOf(y) > lengthOf(x) || this.value(x) !== undefined;
    return isSwapped ? this.extend(op, dtype, y, lengthOf(y), x) : this.extend(op, dtype, x, lengthOf(x), y);
  }

  /** A long run of choices, of which the last that holds wins, is regrouped as a running total is. */
  choice(dtype: DType, selector: Term, chosen: Term, otherwise: Term): Term {
    const lengthOf = (term: Term): number => (this.kinds[term].op === mux ? this.lengths[term] : 0);
    if (lengthOf(chosen) > Math.max(lengthOf(otherwise), SHORT_RUN))
      return this.choice(dtype, this.append(not, bool, selector), otherwise, chosen);
    const length = lengthOf(otherwise);
    let [holds, value, rest] = [selector, chosen, otherwise];
    for (let size = 1; Math.max(length - SHORT_RUN - 1, 0) & size; size *= 2) {
      const [earlierHolds, earlier, before] = this.operands(rest);
      value = this.append(mux, dtype, holds, value, earlier);
      holds = this.append(or, bool, earlierHolds, holds);
      rest = before;
    }
    const term = this.append(mux, dtype, holds, value, rest);
    this.lengths[term] = length + 1;
    return term;
  }

  /**
   * A running total is kept as balanced trees of the sizes of its length's binary digits, which merge as
   * digits carry. So it is shallow, and so is every partial total on the way.
   */
  private extend(op: Op, dtype: DType, total: Term, length: number, next: Term): Term {
    let [rest, tree] = [total, next];
    for (let size = 1; length & size; size *= 2) {
      const isLast = length < 2 * size;
      tree = this.append(op, dtype, isLast ? rest : this.seconds[rest], tree);
      rest = isLast ? NONE : this.firsts[rest];
    }
    const term = rest === NONE ? tree : this.append(op, dtype, rest, tree);
    this.lengths[term] = length + 1;
    return term;
  }

  private append(op: Op, dtype: DType, first = NONE, second = NONE, third = NONE): Term {
    if (this.size === MAX_TERMS) {
      const limit = MAX_TERMS.toLocaleString("en");
      throw new LimitError(`On secrets, a kernel may read and compute at most ${limit} elements in all.`);
    }
    const { at } = this;
    const here = this.kindsAt.get(at) ?? [];
    let kind = here.find((each) => each.op === op && each.dtype === dtype);
    if (!kind) {
      kind = { id: this.kindCount++, op, dtype, at };
      this.kindsAt.set(at, [...here, kind]);
    }
    if (third !== NONE) this.thirds.set(this.size, third);
    this.firsts.push(first);
    this.seconds.push(second);
    this.lengths.push(1);
    return this.kinds.push(kind) - 1;
  }
}

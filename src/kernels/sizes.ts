/**
 * Lengths, strides and indices are polynomials in symbols. An *input* symbol (`x0`, `x1`...) has a known
 * value in the call that is being compiled. A *local* one, such as a loop's counter, has only bounds.
 *
 * To prove that a size is at least zero, each local symbol gives way to its worst bound. What is left is
 * tried on the inputs' values, and becomes a condition that later calls must meet to share the code.
 */
import {
  addDims,
  divideDims,
  multiplyDims,
  type Symbolic,
  sameDim,
  substituteDim,
  subtractDims,
  variable,
  variablesOf,
} from "#ir/dim.ts";
import * as e from "#ir/loops/expressions.ts";
import type { Expression, Variable } from "#ir/loops/kernel.ts";

export type Size = number | Symbolic;

export const MAX_INDEX = 2 ** 31 - 1;

export const plus = (x: Size, y: Size): Size => (y === 0 ? x : x === 0 ? y : (addDims(x, y) as Size));
export const minus = (x: Size, y: Size): Size => (y === 0 ? x : (subtractDims(x, y) as Size));
export const times = (x: Size, y: Size): Size => (y === 1 ? x : x === 1 ? y : (multiplyDims(x, y) as Size));
export const product = (sizes: readonly Size[]): Size => sizes.reduce(times, 1);
/** Rounds down. Only for sizes without local symbols. */
export const quotient = (x: Size, y: Size): Size => divideDims(x, y) as Size;

/** Any of the lows, and any of the highs, may be used. */
export interface Bounds {
  readonly lows?: readonly Size[];
  readonly highs?: readonly Size[];
}

interface Local extends Required<Bounds> {
  readonly serial: number;
  readonly code: Expression;
}

/** How many substitutions one proof may try. */
const EFFORT = 200;

export class Sizes {
  readonly bindings = new Map<string, number>();
  private readonly inputs = new Map<string, Expression>();
  private readonly locals = new Map<string, Local>();
  private readonly assumed = new Map<string, Size>();
  private effort = 0;

  get conditions(): Size[] {
    return [...this.assumed.values()];
  }

  /** Symbols made from now on are younger than this. */
  get age(): number {
    return this.locals.size;
  }

  input(name: string, value: number, code: Expression): Symbolic {
    this.bindings.set(name, value);
    this.inputs.set(name, code);
    return variable(name);
  }

  /** `code` is an index that stays the same while the symbol is in scope. */
  local(code: Expression | Variable, { lows = [], highs = [] }: Bounds = {}): Symbolic {
    const serial = this.locals.size;
    const name = `t${serial}`;
    this.locals.set(name, { serial, code, lows: [...lows, -MAX_INDEX - 1], highs: [...highs, MAX_INDEX] });
    return variable(name);
  }

  /** Whether it has no local symbol of that age or younger. By default, whether it has none at all. */
  predates(size: Size, age = 0): boolean {
    return variablesOf(size).every((name) => (this.locals.get(name)?.serial ?? -1) < age);
  }

  /** Its value in this call, if it has no local symbols. Nothing is assumed. */
  peek(size: Size): number | undefined {
    const value = substituteDim(size, this.bindings);
    return typeof value === "number" ? value : undefined;
  }

  /** Its value in this call, to which the code is from now on specialised. */
  pin(size: Size): number | undefined {
    const value = this.peek(size);
    return value !== undefined && this.equal(size, value, []) ? value : undefined;
  }

  /** `facts` are sizes that are known to be at least zero. */
  atMost(x: Size, y: Size, facts: readonly Size[]): boolean {
    return this.assume(this.prove(minus(y, x), facts));
  }

  equal(x: Size, y: Size, facts: readonly Size[]): boolean {
    if (sameDim(x, y)) return true;
    const up = this.prove(minus(y, x), facts);
    const down = up && this.prove(minus(x, y), facts);
    return this.assume(up && down && [...up, ...down]);
  }

  code(size: Size): Expression {
    if (typeof size === "number") return e.index(size);
    const terms = size.terms.toSorted((a, b) => Number(b.coefficient > 0) - Number(a.coefficient > 0));
    return terms.reduce<Expression>((sum, { coefficient, factors }) => {
      const codes = factors.map(({ text, applies }) =>
        applies
          ? e.binary("floorDiv", this.code(applies.left), this.code(applies.right))
          : ((this.locals.get(text)?.code ?? this.inputs.get(text)) as Expression),
      );
      const term = [...codes, e.index(Math.abs(coefficient))].reduce((x, y) => e.mul(x, y));
      return coefficient > 0 ? e.add(sum, term) : e.sub(sum, term);
    }, e.index(0));
  }

  /** Bounds without local symbols, found by taking each one's first. */
  extreme(size: Size, side: keyof Bounds): Size | undefined {
    const split = this.split(size);
    if (!split) return this.predates(size) ? size : undefined;
    const { local, slope, rest } = split;
    if (typeof slope !== "number") return undefined;
    const [bound] = slope > 0 === (side === "highs") ? local.highs : local.lows;
    return this.extreme(plus(rest, times(slope, bound)), side);
  }

  private assume(conditions: readonly Size[] | undefined): boolean {
    for (const condition of conditions ?? []) this.assumed.set((condition as Symbolic).text, condition);
    return conditions !== undefined;
  }

  private prove(size: Size, facts: readonly Size[]): Size[] | undefined {
    this.effort = EFFORT;
    if (typeof size === "number") return this.derive(size);
    let conditions = this.derive(size);
    for (let index = facts.length - 1; !conditions && index >= 0; index--)
      conditions = this.derive(minus(size, facts[index]));
    return conditions;
  }

  /** Conditions on the inputs that make the size at least zero, if this call meets them. */
  private derive(size: Size): Size[] | undefined {
    if (typeof size === "number") return size >= 0 ? [] : undefined;
    if (this.effort-- <= 0) return undefined;
    const split = this.split(size);
    if (!split) return (this.peek(size) ?? -1) >= 0 ? [size] : undefined;
    const { local, slope, rest } = split;
    const rises = this.derive(slope);
    const direction = rises ?? this.derive(times(slope, -1));
    if (!direction) return undefined;
    for (const bound of rises ? local.lows : local.highs) {
      const conditions = this.derive(plus(rest, times(slope, bound)));
      if (conditions) return [...direction, ...conditions];
    }
    return undefined;
  }

  /** The size as `rest + slope * local` for its youngest local symbol, if it has one and is linear in it. */
  private split(size: Size): { local: Local; slope: Size; rest: Size } | undefined {
    if (typeof size === "number") return undefined;
    let [name, local]: [string, Local | undefined] = ["", undefined];
    for (const each of variablesOf(size)) {
      const found = this.locals.get(each);
      if (found && found.serial > (local?.serial ?? -1)) [name, local] = [each, found];
    }
    const isLinear = size.terms.every(
      ({ factors }) => factors.filter(({ text }) => text === name).length < 2,
    );
    if (!local || !isLinear) return undefined;
    const [rest, next] = [0, 1].map((value) => substituteDim(size, new Map([[name, value]])) as Size);
    return { local, slope: minus(next, rest), rest };
  }
}

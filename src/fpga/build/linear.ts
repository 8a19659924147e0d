// Indices as sums of multiples of simpler values. Banks, bursts and dependences are all read off these.
import type { Operation } from "../design.ts";
import { floorQuotient, isCheap, modulo, multiply } from "./arithmetic.ts";
import { type Circuit, constantOf } from "./circuit.ts";
import type { Width } from "./ranges.ts";

export interface Term {
  readonly atom: Operation;
  readonly factor: number;
}

/** Equal to an index modulo 2^32, and so equal outright if both are in bounds. */
export interface Linear {
  /** In the order of their atoms, which puts those of outer loops first. */
  readonly terms: readonly Term[];
  readonly offset: number;
}

const INDEX_BITS = 32;
const INDEX_LIMIT = 2 ** (INDEX_BITS - 1);
/** How far back an index is traced. */
const MAX_DEPTH = 64;

export const fixed = (offset: number): Linear => ({ terms: [], offset });
const single = (atom: Operation): Linear => ({ terms: [{ atom, factor: 1 }], offset: 0 });

/** `x + y * scale` */
export function combine(x: Linear, y: Linear, scale = 1): Linear {
  const offset = x.offset + y.offset * scale;
  if (y.terms.length === 0) return { terms: x.terms, offset };
  const factors = new Map(x.terms.map(({ atom, factor }) => [atom, factor]));
  for (const { atom, factor } of y.terms) factors.set(atom, (factors.get(atom) ?? 0) + factor * scale);
  const terms = Array.from(factors, ([atom, factor]) => ({ atom, factor })).filter(({ factor }) => factor);
  return { terms: terms.sort((a, b) => a.atom.id - b.atom.id), offset };
}

export function boundsOf({ terms, offset }: Linear): [low: number, high: number] {
  let [low, high] = [offset, offset];
  for (const { atom, factor } of terms) {
    low += factor * Number(factor > 0 ? atom.low : atom.high);
    high += factor * Number(factor > 0 ? atom.high : atom.low);
  }
  return [low, high];
}

/** Equal for two indices that differ by a constant. */
export function signatureOf({ terms }: Linear): string {
  return terms.map(({ atom, factor }) => `${factor}*${atom.id}`).join("+");
}

function gcd(x: number, y: number): number {
  return y === 0 ? Math.abs(x) : gcd(y, x % y);
}

/** Its values are all the offset plus a multiple of this. */
export function strideOf(terms: readonly Term[]): number {
  return terms.reduce((stride, { factor }) => gcd(stride, factor), 0);
}

/** The values below `count` that it might take. */
export function candidatesOf(index: Linear, count: number): number[] {
  const [low, high] = boundsOf(index);
  const mayWrap = low < -INDEX_LIMIT || high >= INDEX_LIMIT;
  const stride = mayWrap ? 1 : strideOf(index.terms) || 1;
  const [from, to] = mayWrap ? [0, count - 1] : [Math.max(0, low), Math.min(count - 1, high)];
  const values: number[] = [];
  for (let value = from; value <= to; value++) if ((value - index.offset) % stride === 0) values.push(value);
  return values;
}

export class Indices {
  private readonly known = new Map<Operation, Linear>();

  constructor(
    private readonly circuit: Circuit,
    private readonly shiftAddDigits: number,
  ) {}

  /** Keeps the analysis from looking inside a value. */
  seal(atom: Operation): void {
    this.known.set(atom, single(atom));
  }

  /** Lets the analysis see that a running sum is a multiple of a counter. */
  equate(sum: Operation, atom: Operation, factor: number): void {
    if (Math.abs(factor) < INDEX_LIMIT) this.known.set(sum, { terms: [{ atom, factor }], offset: 0 });
  }

  of(operation: Operation, depth = 0): Linear {
    const known = this.known.get(operation);
    if (known) return known;
    const found = depth < MAX_DEPTH ? this.analyse(operation, depth + 1) : undefined;
    const isSmall = (value: number): boolean => Math.abs(value) < INDEX_LIMIT;
    const isGood = found && isSmall(found.offset) && found.terms.every(({ factor }) => isSmall(factor));
    const linear = isGood ? found : single(operation);
    this.known.set(operation, linear);
    return linear;
  }

  build({ terms, offset }: Linear, type?: Width): Operation {
    const c = this.circuit;
    const sum = this.nested(terms, type).reduce((total, { atom, factor }) => {
      const term = multiply(c, atom, c.constant(Math.abs(factor)), this.shiftAddDigits, type);
      const next = c.integer(factor > 0 ? "add" : "sub", [total, term], type);
      if (next.opcode === "join") next.detail = "address";
      return next;
    }, c.constant(0));
    return c.integer("add", [sum, c.constant(offset)], type);
  }

  /** The floored quotient and the remainder. It adds hardware only where they cannot be told apart by sight. */
  divide(index: Linear, divisor: number): [quotient: Linear, remainder: Linear] {
    if (divisor === 1) return [index, fixed(0)];
    const [low, high] = boundsOf(index);
    const mayWrap = (low < -INDEX_LIMIT || high >= INDEX_LIMIT) && !Number.isInteger(Math.log2(divisor));
    const whole = mayWrap ? single(this.build(index, { width: INDEX_BITS, signed: true })) : index;
    const others = whole.terms.filter(({ factor }) => factor % divisor !== 0);
    const [first, last] = boundsOf({ terms: others, offset: whole.offset });
    const carry = Math.floor(first / divisor);
    const multiples = whole.terms.filter(({ factor }) => factor % divisor === 0);
    const terms = multiples.map(({ atom, factor }) => ({ atom, factor: factor / divisor }));
    const isPlain = Math.floor(last / divisor) === carry;
    const taken = isPlain ? carry : Math.floor(whole.offset / divisor);
    const [quotient, rest] = [
      { terms, offset: taken },
      { terms: others, offset: whole.offset - taken * divisor },
    ];
    if (isPlain) return [quotient, rest];
    // What the rest is always a multiple of stays in sight, so that the banks it cannot reach are left alone.
    const step = gcd(strideOf(others), divisor);
    const steps = {
      terms: others.map(({ atom, factor }) => ({ atom, factor: factor / step })),
      offset: Math.floor(rest.offset / step),
    };
    const [x, y] = [this.build(steps), this.circuit.constant(divisor / step)];
    return [
      combine(quotient, this.of(floorQuotient(this.circuit, x, y))),
      combine(fixed(rest.offset % step), this.of(modulo(this.circuit, x, y)), step),
    ];
  }

  /** Writes `400 i + 20 j` as `20 (20 i + j)`, where that spares a multiplier. */
  private nested(terms: readonly Term[], type?: Width): readonly Term[] {
    const [outer, inner, ...rest] = terms;
    const isCostly = (factor: number): boolean => !isCheap(BigInt(factor), this.shiftAddDigits);
    if (!inner || inner.factor < 2 || outer.factor % inner.factor !== 0 || !isCostly(outer.factor))
      return terms;
    const row = [
      { atom: outer.atom, factor: outer.factor / inner.factor },
      { atom: inner.atom, factor: 1 },
    ];
    if (isCostly(row[0].factor) && !isCostly(inner.factor)) return terms;
    return this.nested(
      [{ atom: this.build({ terms: row, offset: 0 }, type), factor: inner.factor }, ...rest],
      type,
    );
  }

  private analyse(operation: Operation, depth: number): Linear | undefined {
    const { opcode, operands, width } = operation;
    if (opcode === "constant") return fixed(Number(operation.value));
    if (width < INDEX_BITS && this.circuit.wrapping.has(operation)) return undefined;
    const [x, y] = operands;
    if (opcode === "resize") return this.of(x, depth);
    if (opcode === "add" || opcode === "join" || opcode === "sub")
      return combine(this.of(x, depth), this.of(y, depth), opcode === "sub" ? -1 : 1);
    const right = opcode === "mul" || opcode === "shl" ? constantOf(y) : undefined;
    if (right === undefined) return undefined;
    return combine(fixed(0), this.of(x, depth), opcode === "mul" ? Number(right) : 2 ** Number(right));
  }
}

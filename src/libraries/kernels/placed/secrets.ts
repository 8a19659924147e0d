// The loop IR's operations where an operand is secret, as terms of the ops that have protocols.
import { bool, type DType, elementBytes } from "#ir/dtype.ts";
import { bitsOf, type Scalar } from "#ir/loops/kernel.ts";
import type { Op } from "#ir/op.ts";
import { abs, add, div, maximum, minimum, mul, neg, sub } from "#ir/ops/arithmetic.ts";
import { cast } from "#ir/ops/conversions.ts";
import { exp, log, log2, sigmoid, sqrt } from "#ir/ops/functions.ts";
import { and, equal, greater, greaterEqual, less, lessEqual, not, notEqual, or, xor } from "#ir/ops/logic.ts";
import { holds, type Known, known, type Operation } from "./numbers.ts";
import type { Term, Terms } from "./terms.ts";

export class Secret {
  constructor(readonly term: Term) {}
}

export type Item = Known | Secret;

/** Its message names what has no protocol. */
export class NoProtocol extends Error {}

const COMPARISONS: Readonly<Record<string, Op>> = {
  eq: equal,
  ne: notEqual,
  lt: less,
  le: lessEqual,
  gt: greater,
  ge: greaterEqual,
};
const SEEKS = new Map<Op, readonly [Op, Op]>([
  [less, [minimum, maximum]],
  [lessEqual, [minimum, maximum]],
  [greater, [maximum, minimum]],
  [greaterEqual, [maximum, minimum]],
]);
const ON_NUMBERS: Readonly<Record<string, Op>> = { add, sub, mul, neg };
const ON_REALS: Readonly<Record<string, Op>> = { ...ON_NUMBERS, div, abs, sqrt, exp, log, log2 };
const ON_BOOLS: Readonly<Record<string, Op>> = { and, or, xor, not };
const SPELT: Readonly<Record<string, string>> = {
  div: "integer division",
  floorDiv: "integer division",
  rem: "%",
  mod: "%",
  fmod: "% or //",
  shl: "<<",
  shr: ">>",
  and: "bitwise &",
  or: "bitwise |",
  xor: "bitwise ^",
  not: "bitwise ~",
  pow: "**",
  rint: "round",
  bitcast: "reading the bits",
};

export class Secrets {
  /** Floats become `real`, which is fixed point. */
  constructor(
    private readonly terms: Terms,
    private readonly real: DType,
  ) {}

  dtypeOf(type: Scalar): DType {
    if (type.kind === "float") return this.real;
    if (type === bool || (bitsOf(type) <= 64 && bitsOf(type) === 8 * elementBytes(type))) return type;
    throw new NoProtocol(`${bitsOf(type)}-bit arithmetic`);
  }

  termOf(item: Item, type: Scalar): Term {
    return item instanceof Secret ? item.term : this.terms.constant(this.dtypeOf(type), item);
  }

  operate(x: Operation, items: readonly Item[]): Item {
    const { kind, operator, type } = x;
    const [first, second] = items;
    if (kind === "select") return this.choose(type, items);
    if (kind === "compare") return this.compare(x, items);
    if (operator === "cast") return this.convert(first, x.operands[0].type, type);
    if (operator === "shl" && !(second instanceof Secret))
      return this.apply(mul, type, first, known(type, 1n << BigInt(second)));
    const op = (type === bool ? ON_BOOLS : type.kind === "float" ? ON_REALS : ON_NUMBERS)[operator];
    return op ? (this.shortcut(op, type, items) ?? this.apply(op, type, ...items)) : this.derive(x, first);
  }

  private apply(op: Op, type: Scalar, ...items: readonly Item[]): Secret {
    const operands = items.map((item) => this.termOf(item, type));
    return new Secret(this.terms.apply(op, this.dtypeOf(type), ...operands));
  }

  private shortcut(op: Op, type: Scalar, [x, y]: readonly Item[]): Item | undefined {
    const [secret, other] = x instanceof Secret ? [x, y] : [y, x];
    const plain = other instanceof Secret ? Number.NaN : Number(other);
    if (plain === 0 && (op === add || op === or || op === xor || (op === sub && secret === x))) return secret;
    if (op === and && plain >= 0) return plain ? secret : 0;
    if (op === or && plain === 1) return 1;
    // A running difference is a running sum, which can be regrouped.
    const goesOn =
      op === sub && x instanceof Secret && [add, sub].includes(this.terms.kind(x.term).op as typeof add);
    if (!goesOn) return undefined;
    return this.apply(add, type, x, y instanceof Secret ? this.apply(neg, type, y) : known(type, -y));
  }

  private derive({ operator, type }: Operation, x: Item): Item {
    const apply = (op: Op, ...items: Item[]): Item => this.apply(op, type, ...items);
    if (operator === "tanh") return apply(sub, apply(mul, apply(sigmoid, apply(mul, x, 2)), 2), 1);
    if (operator === "log10") return apply(mul, apply(log, x), Math.LOG10E);
    if (operator === "log1p") return apply(log, apply(add, x, 1));
    if (operator === "expm1") return apply(sub, apply(exp, x), 1);
    throw new NoProtocol(SPELT[operator] ?? operator);
  }

  private convert(x: Item, from: Scalar, to: Scalar): Item {
    if (this.dtypeOf(from) === this.dtypeOf(to)) return x;
    const [term, zero] = [x, known(from, 0)].map((item) => this.termOf(item, from));
    return new Secret(
      to === bool
        ? this.terms.apply(notEqual, bool, term, zero)
        : this.terms.apply(cast, this.dtypeOf(to), term),
    );
  }

  /** A secret is never NaN or infinite, which settles some comparisons. */
  private compare({ operator, operands: [{ type }] }: Operation, items: readonly Item[]): Item {
    const [x, y] = items.map((item) => (item instanceof Secret ? 0 : item));
    const [left, right] = items.map((item) => this.termOf(item, type));
    if (left === right || !Number.isFinite(Number(x) + Number(y))) return holds(operator, x, y);
    return new Secret(this.terms.apply(COMPARISONS[operator], bool, left, right));
  }

  choose(type: Scalar, [condition, ...choices]: readonly Item[]): Item {
    if (!(condition instanceof Secret)) return choices[condition ? 0 : 1];
    const { terms } = this;
    const [x, y] = choices.map((item) => this.termOf(item, type));
    if (x === y) return choices[0];
    const [left, right] = terms.operands(condition.term);
    const seeks = type === bool ? undefined : SEEKS.get(terms.kind(condition.term).op);
    const extreme =
      left === x && right === y ? seeks?.[0] : left === y && right === x ? seeks?.[1] : undefined;
    if (extreme) return this.apply(extreme, type, ...choices);
    return new Secret(terms.choice(this.dtypeOf(type), condition.term, x, y));
  }
}

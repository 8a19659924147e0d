// The loop IR's expressions as operations.
import * as e from "#ir/loops/expressions.ts";
import {
  type BinaryOperator,
  type Element,
  type Expression,
  isSigned,
  type Memory,
  type Scalar,
  type Variable,
} from "#ir/loops/kernel.ts";
import { denseLayout } from "#ir/loops/layout.ts";
import type { Habits } from "../costs/table.ts";
import type { Operation, Storage } from "../design.ts";
import { addressBits } from "../storage.ts";
import { Accesses, type Place } from "./accesses.ts";
import { floorQuotient, isCheap, modulo, multiply, quotient, remainder } from "./arithmetic.ts";
import { Circuit, type Kind } from "./circuit.ts";
import { fixedBehind, floatBehind, singleOperands } from "./conversions.ts";
import { Indices } from "./linear.ts";
import { BIT } from "./ranges.ts";
import { Slots } from "./slots.ts";

type Computed = Extract<Expression, { operands: unknown }>;

const DIVISIONS = { div: quotient, rem: remainder, floorDiv: floorQuotient, mod: modulo };
const FLOAT_OPCODES = { add: "fadd", sub: "fsub", mul: "fmul", div: "fdiv" } as const;

export function kindOf(type: Scalar): Kind {
  return { width: "bits" in type ? type.bits : 0, signed: isSigned(type), isFloat: type.kind === "float" };
}

function isOneOf<Table extends object>(table: Table, key: string): key is keyof Table & string {
  return key in table;
}

/** The bits of a float in fixed point, before it is wrapped or saturated. */
const RAW = { width: 64, signed: true };

export class Values {
  readonly circuit = new Circuit();
  readonly slots = new Slots(this.circuit);
  readonly indices: Indices;
  readonly accesses: Accesses;
  /** Variables that stand for elements, and are for now to be loaded from them. */
  demoted: ReadonlyMap<Variable, Element> = new Map();

  constructor(
    private readonly storages: ReadonlyMap<Memory, Storage>,
    private readonly habits: Habits,
  ) {
    this.indices = new Indices(this.circuit, habits.shiftAddDigits);
    this.accesses = new Accesses(this.circuit, this.indices, this.slots, habits.leavesLoads);
  }

  of(x: Expression): Operation {
    if (x.kind === "literal") return this.circuit.literal(kindOf(x.type), x.value);
    const element = x.kind === "variable" && this.demoted.get(x);
    if (element) return this.accesses.load(this.place(element));
    if (x.kind === "variable") return this.slots.get(this.slots.variable(x));
    if (x.kind === "load") return this.accesses.load(this.place(x));
    const operands = x.operands.map((operand) => this.of(operand));
    if (x.kind === "select") return this.circuit.select(operands[0], operands[1], operands[2]);
    return x.type.kind === "float" || operands[0].isFloat
      ? this.float(x, operands)
      : this.integer(x, operands);
  }

  place(element: Element): Place {
    const { view, indices } = element;
    const storage = this.storages.get(view.memory) as Storage;
    const written = this.of(e.position(element));
    const position = this.indices.of(written);
    // Where no running sum stands for a row's start, a vendor multiplies out each row as it is written.
    const isSummed = position.terms.some(({ atom }) => this.circuit.multipliers.has(atom));
    const isCostly = position.terms.some(
      ({ factor }) => !isCheap(BigInt(factor), this.habits.shiftAddDigits),
    );
    if (
      this.habits.reducesStrength &&
      indices.length === 2 &&
      storage.banks.length === 1 &&
      isCostly &&
      !isSummed
    )
      return { storage, position, address: written };
    if (storage.banks.length < 2 || indices.length !== storage.cuts.length) return { storage, position };
    const { strides } = denseLayout(storage.cuts.map(({ length }) => length));
    const isWhole = [view.offset, ...view.strides].every(
      (x, at) => x.kind === "literal" && Number(x.value) === (at === 0 ? 0 : strides[at - 1]),
    );
    const isInside = isWhole && indices.length > 1;
    return {
      storage,
      position,
      indices: isInside ? indices.map((x) => this.indices.of(this.of(x))) : undefined,
    };
  }

  private integer(x: Computed, [a, b]: Operation[]): Operation {
    const c = this.circuit;
    const type = kindOf(x.type);
    switch (x.kind) {
      case "binary":
        return this.binary(x.operator, a, b, type);
      case "shift": {
        const amount = c.wrap(b, { width: addressBits({ depth: type.width }), signed: false });
        return c.integer(x.operator, [a, amount], type);
      }
      case "compare":
        if (x.operator === "gt" || x.operator === "ge")
          return c.integer(x.operator === "gt" ? "lt" : "le", [b, a]);
        return c.integer(x.operator, [a, b]);
      case "unary":
        if (x.operator === "neg") return c.integer("sub", [c.constant(0), a], type);
        return x.type.kind === "bool" ? c.not(a) : c.integer("xor", [a, c.constant(-1)], type);
      default:
        return x.type.kind === "bool" ? c.integer("ne", [a, c.constant(0)]) : c.wrap(a, type);
    }
  }

  private binary(operator: BinaryOperator, a: Operation, b: Operation, type: Kind): Operation {
    const c = this.circuit;
    if (isOneOf(DIVISIONS, operator)) return c.wrap(DIVISIONS[operator](c, a, b), type);
    if (operator !== "mul") return c.integer(operator, [a, b], type);
    return multiply(c, a, b, this.habits.shiftAddDigits, type);
  }

  private float(x: Computed, operands: Operation[]): Operation {
    const { kind, operator, type } = x;
    const c = this.circuit;
    const [a] = operands;
    const result = kindOf(type);
    const source = result.isFloat ? undefined : floatBehind(a);
    if (source && (operator === "cast" || Number.isFinite(operands[1].value))) {
      const raw = c.pure("fconvert", [source], RAW, { detail: "to fixed" });
      const others = operands.slice(1).map(({ value }) => c.constant(Math.round(Number(value))));
      return this.integer(x, [raw, ...others]);
    }
    if (kind === "compare") return c.pure("fcmp", operands, BIT, { detail: operator });
    if (operator === "cast") {
      if (type.kind === "bool") return c.pure("fcmp", [a, c.literal(a, 0)], BIT, { detail: "ne" });
      if (a.value !== undefined && result.isFloat) return c.literal(result, a.value);
      const singles = result.isFloat && result.width === 32 ? singleOperands(a) : undefined;
      if (singles) return c.pure("fcall", singles, result, { detail: a.detail });
      return c.pure("fconvert", operands, result);
    }
    const unit = operator === "mul" ? operands.findIndex(({ value }) => value === 1) : -1;
    if (unit >= 0) return operands[1 - unit];
    const raw = operator === "mul" ? fixedBehind(operands) : undefined;
    if (raw) return c.pure("fconvert", [raw], result, { detail: "from fixed" });
    if (isOneOf(FLOAT_OPCODES, operator)) return c.pure(FLOAT_OPCODES[operator], operands, result);
    const isWiring = operator === "bitcast" || operator === "neg" || operator === "abs";
    return c.pure(isWiring ? "fbits" : "fcall", operands, result, { detail: operator });
  }
}

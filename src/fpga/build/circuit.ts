// Makes operations: folds constants, narrows widths, merges repeats, and lifts out of loops what does not vary.
import type { Memory, Origin, Variable } from "#ir/loops/kernel.ts";
import type { Core } from "../costs/table.ts";
import type { Block, IntegerOpcode, Opcode, Operation, Region } from "../design.ts";
import { NO_AREA } from "../devices.ts";
import { NotHardware } from "../refusal.ts";
import {
  bitLength,
  exactRange,
  fits,
  lowZeros,
  type Range,
  rangeOf,
  trailingZeros,
  type Width,
  widthOf,
  wrapTo,
} from "./ranges.ts";

export const MAX_OPERATIONS = 100_000;

export const WIRE: Core = { name: "wire", latency: 0, delayIn: 0, delayOut: 0, area: NO_AREA };

/** A type, as far as hardware cares. */
export interface Kind extends Width {
  readonly isFloat?: boolean;
}

export type Changes = ReadonlySet<Variable | Memory>;

/** The body of the function, of a loop, or of one side of a branch. */
export interface Scope {
  readonly regions: Region[];
  /** The last of its regions, to which operations are added. */
  block: Block;
  readonly isLoop: boolean;
  readonly changes: Changes;
  readonly known: Map<string, Operation>;
}

type Fields = Partial<
  Pick<Operation, "low" | "high" | "zeros" | "value" | "detail" | "variable" | "register" | "bank" | "guard">
>;

const COMMUTATIVE: ReadonlySet<Opcode> = new Set(["add", "mul", "and", "or", "xor", "eq", "ne"]);
const NO_VALUES: Range = { low: 0n, high: 0n };

export function constantOf(operation: Operation): bigint | undefined {
  return typeof operation.value === "bigint" ? operation.value : undefined;
}

function isDisjoint(upper: Operation, lower: Operation): boolean {
  return lower.low >= 0n && lower.width <= upper.zeros;
}

export class Circuit {
  readonly scopes: Scope[] = [];
  /** Operations whose exact result may not fit them. */
  readonly wrapping = new Set<Operation>();
  /** For some counters, a cheaper way to multiply them, where there is one. */
  readonly multipliers = new Map<Operation, (factor: Operation, type?: Width) => Operation | undefined>();
  /** Where new operations come from. */
  origin: Origin = {};
  count = 0;
  private readonly levels: number[] = [];
  private readonly constants = new Map<bigint | string, Operation>();

  /** The index of the innermost scope. */
  get level(): number {
    return this.scopes.length - 1;
  }

  get scope(): Scope {
    return this.scopes[this.level];
  }

  open(isLoop: boolean, changes: Changes): void {
    const block: Block = { kind: "block", operations: [], length: 0 };
    this.scopes.push({ regions: [block], block, isLoop, changes, known: new Map() });
  }

  close(): Region[] {
    return (this.scopes.pop() as Scope).regions;
  }

  /** Ends the current block, and starts another after these regions. */
  append(...regions: Region[]): void {
    this.scope.block = { kind: "block", operations: [], length: 0 };
    this.scope.regions.push(...regions, this.scope.block);
  }

  /** The innermost scope in which it is assigned or stored to. */
  levelChanging(owner: Variable | Memory): number {
    return Math.max(
      0,
      this.scopes.findLastIndex(({ changes }) => changes.has(owner)),
    );
  }

  /** The outermost scope, from `floor` on, that has all these operands. Nothing leaves a branch but for a loop. */
  levelFor(operands: readonly Operation[], floor = 0): number {
    let level = operands.reduce((deepest, { id }) => Math.max(deepest, this.levels[id]), floor);
    while (level < this.level && !this.scopes[level + 1].isLoop) level++;
    return level;
  }

  /** Adds an operation as it is. With a `level` of -1 it is in no block. */
  emit(
    opcode: Opcode,
    operands: Operation[],
    kind: Kind,
    fields: Fields = {},
    level = this.level,
  ): Operation {
    if (this.count >= MAX_OPERATIONS) {
      const limit = MAX_OPERATIONS.toLocaleString("en");
      throw new NotHardware(`Unrolled, this is more than ${limit} operations.`, this.origin.at);
    }
    const block = this.scopes[level]?.block;
    const range = fields.low !== undefined || kind.isFloat ? NO_VALUES : rangeOf(kind);
    const operation: Operation = {
      id: this.count++,
      opcode,
      operands,
      width: kind.width,
      signed: kind.signed,
      isFloat: kind.isFloat ?? false,
      low: fields.low ?? range.low,
      high: fields.high ?? range.high,
      zeros: fields.zeros ?? 0,
      value: fields.value,
      detail: fields.detail,
      variable: fields.variable,
      register: fields.register,
      bank: fields.bank,
      guard: fields.guard,
      name: undefined,
      at: this.origin.at,
      within: this.origin.within,
      block,
      cycle: 0,
      core: WIRE,
      unit: undefined,
      port: undefined,
      holds: 0,
      borrowsHold: false,
    };
    this.levels.push(Math.max(0, level));
    block?.operations.push(operation);
    return operation;
  }

  /** An operation without effects. */
  pure(opcode: Opcode, operands: Operation[], kind: Kind, fields: Fields = {}): Operation {
    let key = `${opcode}${fields.detail ?? ""} ${kind.isFloat ? "f" : kind.signed ? "s" : "u"}${kind.width}`;
    for (const { id } of operands) key += ` ${id}`;
    for (const { known } of this.scopes) {
      const found = known.get(key);
      if (found) return found;
    }
    const level = this.levelFor(operands);
    const operation = this.emit(opcode, operands, kind, fields, level);
    this.scopes[level].known.set(key, operation);
    return operation;
  }

  constant(number: bigint | number): Operation {
    const value = BigInt(number);
    let found = this.constants.get(value);
    if (!found) {
      const fields = { low: value, high: value, value, zeros: trailingZeros(value) };
      found = this.emit("constant", [], widthOf(fields), fields, -1);
      this.constants.set(value, found);
    }
    return found;
  }

  /** Of any kind. */
  literal(kind: Kind, value: bigint | number): Operation {
    if (!kind.isFloat) return this.constant(value);
    const key = `${kind.width} ${value}`;
    const found = this.constants.get(key) ?? this.emit("constant", [], kind, { value: Number(value) }, -1);
    this.constants.set(key, found);
    return found;
  }

  /** Wrapped to `type`, or else exact. */
  integer(opcode: IntegerOpcode, given: Operation[], type?: Width): Operation {
    const isSwapped = COMMUTATIVE.has(opcode) && given[0].opcode === "constant";
    const operands = isSwapped ? [given[1], given[0]] : given;
    const exact = exactRange(opcode, operands);
    if (exact.low === exact.high) return this.constant(type ? wrapTo(type, exact.low) : exact.low);
    const own = widthOf(exact);
    const wraps = type !== undefined && !fits(own, type);
    if (opcode === "resize" && !wraps) return operands[0];
    const simpler = this.simplify(opcode, operands, type);
    if (simpler) return simpler;
    const { low, high } = wraps ? rangeOf(type) : exact;
    const kind = wraps ? type : own;
    const zeros = lowZeros(opcode, operands);
    if (zeros >= kind.width) return this.constant(0);
    const operation = this.pure(opcode, operands, kind, { low, high, zeros });
    if (wraps) this.wrapping.add(operation);
    return operation;
  }

  /** With a multiplier, unless a running sum will do. */
  product(x: Operation, y: Operation, type?: Width): Operation {
    return (
      this.multipliers.get(x)?.(y, type) ??
      this.multipliers.get(y)?.(x, type) ??
      this.integer("mul", [x, y], type)
    );
  }

  wrap(x: Operation, type?: Width): Operation {
    return type ? this.integer("resize", [x], type) : x;
  }

  not(x: Operation): Operation {
    if (x.opcode === "xor" && constantOf(x.operands[1]) === 1n && !this.wrapping.has(x)) return x.operands[0];
    return this.integer("xor", [x, this.constant(1)]);
  }

  /** Of two conditions, of which a missing one is true. */
  both(x: Operation | undefined, y: Operation): Operation {
    return x ? this.integer("and", [x, y]) : y;
  }

  select(condition: Operation, x: Operation, y: Operation): Operation {
    if (condition.opcode === "constant") return condition.value ? x : y;
    if (x === y) return x;
    if (x.isFloat) return this.pure("select", [condition, x, y], x);
    if (constantOf(x) === 1n && constantOf(y) === 0n) return condition;
    const [first, second] = [x, y].map((z) =>
      z.opcode === "resize" && z.operands[0].width >= z.width ? z.operands[0] : z,
    );
    const isAlike =
      first.opcode === "add" && second.opcode === "add" && x.width === y.width && x.signed === y.signed;
    if (isAlike && first.operands[0] === second.operands[0] && first.operands[0].opcode === "read") {
      const term = this.select(condition, first.operands[1], second.operands[1]);
      return this.integer("add", [first.operands[0], term], x);
    }
    return this.integer("select", [condition, x, y]);
  }

  mux(index: Operation, choices: Operation[]): Operation {
    if (choices.every((choice) => choice === choices[0])) return choices[0];
    if (choices.length === 2)
      return this.select(this.wrap(index, { width: 1, signed: false }), choices[1], choices[0]);
    const operands = [index, ...choices];
    return choices[0].isFloat ? this.pure("mux", operands, choices[0]) : this.integer("mux", operands);
  }

  private simplify(opcode: IntegerOpcode, [x, y]: Operation[], type?: Width): Operation | undefined {
    if (opcode === "resize" || opcode === "select" || opcode === "mux") return undefined;
    const right = constantOf(y);
    if (right === 0n && ["add", "sub", "or", "xor", "shl", "shr"].includes(opcode)) return this.wrap(x, type);
    if (x === y && (opcode === "and" || opcode === "or")) return this.wrap(x, type);
    if (x === y && (opcode === "sub" || opcode === "xor")) return this.constant(0);
    if (opcode === "and" && right !== undefined && right > 0n && (right & (right + 1n)) === 0n)
      return this.wrap(this.wrap(x, { width: bitLength(right), signed: false }), type);
    if (opcode === "ne" && right === 0n && x.low === 0n && x.high === 1n) return x;
    if (["add", "or", "xor"].includes(opcode) && (isDisjoint(x, y) || isDisjoint(y, x)))
      return this.integer("join", [x, y], type);
    return undefined;
  }
}

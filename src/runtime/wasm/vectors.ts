// Runs several iterations of a parallel loop, or of an integer reduction, at once, in SIMD lanes, where that gives the same results.
import { bool, elementBytes } from "#ir/dtype.ts";
import { position, variable } from "#ir/loops/expressions.ts";
import {
  bitsOf,
  type Element,
  type Expression,
  type ForLoop,
  isSigned,
  type Scalar,
  type Statement,
  type Variable,
} from "#ir/loops/kernel.ts";
import type { Expansion } from "#ir/loops/library/elementary.ts";
import { contains, type Part } from "#ir/loops/walk.ts";
import {
  type Code,
  f32x4,
  f64x2,
  type Instruction,
  i8x16,
  i16x8,
  i32x4,
  i64x2,
  type Local,
  V128,
  v128,
} from "./instructions.ts";
import { ownVersionOf } from "./mathematics.ts";
import type { Scalars } from "./scalars.ts";

type Lanes = Readonly<Record<string, unknown>>;

interface Reduction {
  readonly total: Variable;
  readonly item: Expression;
  /** Whether every lane may start from the total so far, as for a minimum. Otherwise each starts from zero. */
  readonly isIdempotent: boolean;
}

const BITWISE: Lanes = { and: v128.and, or: v128.or, xor: v128.xor };

/** A 128-bit integer is a single lane, with nothing but bitwise operations. */
function lanesOf(type: Scalar): Lanes | undefined {
  if (type === bool) return { ...BITWISE, splat: i8x16.splat };
  if (type.kind === "float") return type.bits === 32 ? f32x4 : f64x2;
  const arithmetic = { 8: i8x16, 16: i16x8, 32: i32x4, 64: i64x2, 128: {} }[bitsOf(type)];
  return arithmetic && { ...arithmetic, ...BITWISE, not: v128.not };
}

/** How a statement folds a value into a variable, if that is an integer and the order cannot matter. */
function reductionOf(s: Statement | undefined): Reduction | undefined {
  if (s?.kind !== "assign" || s.variable.type.kind !== "int" || ![32, 64].includes(s.variable.type.bits))
    return undefined;
  const { variable: total, value } = s;
  if (
    value.kind === "binary" &&
    ["add", "and", "or", "xor"].includes(value.operator) &&
    value.operands[0] === total
  ) {
    const isIdempotent = value.operator === "and" || value.operator === "or";
    return { total, item: value.operands[1], isIdempotent };
  }
  if (value.kind !== "select") return undefined;
  const [test, item, kept] = value.operands;
  const isOrder = test.kind === "compare" && (test.operator === "lt" || test.operator === "gt");
  return isOrder && kept === total && test.operands[0] === item && test.operands[1] === total
    ? { total, item, isIdempotent: true }
    : undefined;
}

function withOperand(x: Expression, old: Expression, fresh: Expression): Expression {
  if (x === old) return fresh;
  return "operands" in x
    ? { ...x, operands: x.operands.map((operand) => withOperand(operand, old, fresh)) }
    : x;
}

/** The vector form of a loop whose values all have one width, apart from the bools that choose among them. */
export class VectorLoop {
  readonly width: number;
  private readonly vectors = new Map<Variable, Local>();
  private readonly inner: Set<Part>;

  private constructor(
    private readonly scalars: Scalars,
    private readonly loop: ForLoop,
    private readonly type: Scalar,
    private readonly lanes: Lanes,
    private readonly reduction?: Reduction,
  ) {
    this.width = 16 / elementBytes(type);
    this.inner = new Set([loop.variable]);
    this.noteVariables(loop.body);
  }

  static of(loop: ForLoop, scalars: Scalars): VectorLoop | undefined {
    const last = loop.body.at(-1);
    const reduction = reductionOf(last);
    const type =
      reduction?.total.type ?? (loop.hints.parallel && last?.kind === "store" ? last.value.type : undefined);
    const lanes = loop.step === 1 && type && lanesOf(type);
    if (!lanes) return undefined;
    const vector = new VectorLoop(scalars, loop, type, lanes, reduction);
    return vector.isPossible() ? vector : undefined;
  }

  /** `repeat` makes a loop of one pass over the body, which does `width` iterations. */
  write(repeat: (pass: () => void) => void): void {
    const { scalars, reduction, lanes } = this;
    if (!reduction) {
      repeat(() => this.writeBlock(this.loop.body));
      return;
    }
    const { routine } = scalars;
    const { total, item, isIdempotent } = reduction;
    const totals = routine.let(
      V128,
      isIdempotent ? (lanes.splat as Instruction)(scalars.word(total)) : v128.const(0n),
    );
    this.vectors.set(total, totals);
    repeat(() => this.writeBlock(this.loop.body));
    const lane = variable("lane", total.type);
    const { value } = this.loop.body.at(-1) as Statement & { kind: "assign" };
    const folded = withOperand(value, item, lane);
    for (let position = 0; position < this.width; position++) {
      scalars.declare(lane, [(lanes.extract_lane as Instruction)(totals, position)]);
      routine.setAll(scalars.localsOf(total), scalars.evaluate(folded));
    }
  }

  private noteVariables(block: readonly Statement[]): void {
    for (const statement of block) if ("variable" in statement) this.inner.add(statement.variable);
  }

  private writeBlock(block: readonly Statement[]): void {
    const { scalars } = this;
    const { routine } = scalars;
    for (const statement of block) {
      if (statement.kind === "let") {
        this.vectors.set(statement.variable, routine.let(V128, this.evaluate(statement.value)));
      } else if (statement.kind === "assign") {
        routine.set(this.vectors.get(statement.variable) as Local, this.evaluate(statement.value));
      } else if (statement.kind === "store") {
        const [base, offset] = scalars.address(statement);
        routine.emit(v128.store(base, this.evaluate(statement.value), offset));
      }
    }
  }

  private isPossible(): boolean {
    const { loop, reduction } = this;
    const readsTotal = (x: Expression): boolean => contains(x, (part) => part === reduction?.total);
    return loop.body.every((s) => {
      if (s.kind === "let") return !readsTotal(s.value) && this.canEvaluate(s.value);
      if (reduction)
        return (
          s.kind === "assign" &&
          s === loop.body.at(-1) &&
          !readsTotal(reduction.item) &&
          this.canEvaluate(s.value)
        );
      return s.kind === "store" && this.isContiguous(s) && this.canEvaluate(s.value);
    });
  }

  private varies(x: Expression): boolean {
    return contains(x, (part) => this.inner.has(part));
  }

  private fillsLane(type: Scalar): boolean {
    if (type === bool || this.type === bool) return type === this.type;
    return bitsOf(type) === bitsOf(this.type);
  }

  private isContiguous(element: Element): boolean {
    const stepsByOne = (x: Expression): boolean => {
      if (x.kind === "binary" && x.operator === "sub")
        return !this.varies(x.operands[1]) && stepsByOne(x.operands[0]);
      if (x.kind !== "binary" || x.operator !== "add") return x === this.loop.variable;
      const moving = x.operands.filter((operand) => this.varies(operand));
      return moving.length === 1 && stepsByOne(moving[0]);
    };
    return this.fillsLane(element.view.memory.type) && stepsByOne(position(element));
  }

  /** Whether it is the same in every lane, and is a leaf or has no vector form. */
  private isUniform(x: Expression): boolean {
    return (!("operands" in x) || x.kind === "convert") && !this.varies(x);
  }

  private instruction(x: Expression): Instruction | undefined {
    if (!("operands" in x)) return undefined;
    if (x.kind === "call") {
      const own = ownVersionOf(this.scalars.module, x.operator);
      return own && ((argument) => this.writeInline(own, argument));
    }
    if (x.kind === "convert") return x.operator === "bitcast" ? (bits) => bits : undefined;
    const { type } = x.operands[x.kind === "select" ? 1 : 0];
    // A comparison fills its lanes with ones, so a condition is a mask that is not like a bool in memory.
    if (!this.fillsLane(type)) return type === bool ? (BITWISE[x.operator] as Instruction) : undefined;
    if (x.kind === "select")
      return type === bool ? undefined : (mask, left, right) => v128.bitselect(left, right, mask);
    const lanes = lanesOf(type) as Lanes;
    return (lanes[x.operator] ?? lanes[`${x.operator}_${isSigned(type) ? "s" : "u"}`]) as
      | Instruction
      | undefined;
  }

  private writeInline({ x, body }: Expansion, argument: Code): Code {
    const value = this.scalars.routine.let(V128, argument);
    this.vectors.set(x, value);
    this.noteVariables(body);
    this.writeBlock(body);
    return value;
  }

  private canEvaluate(x: Expression): boolean {
    if (this.isUniform(x)) return this.fillsLane(x.type);
    if (x.kind === "load") return this.isContiguous(x);
    if (!("operands" in x)) return x !== this.loop.variable;
    if (!this.instruction(x)) return false;
    if (x.kind === "shift") return !this.varies(x.operands[1]) && this.canEvaluate(x.operands[0]);
    return x.operands.every((operand) => this.canEvaluate(operand));
  }

  private evaluate(x: Expression): Code {
    const { scalars } = this;
    if (this.isUniform(x)) {
      const limbs = scalars.evaluate(x);
      return this.width > 1
        ? ((lanesOf(x.type) as Lanes).splat as Instruction)(limbs)
        : i64x2.replace_lane(i64x2.splat(limbs[0]), 1, limbs[1]);
    }
    if (x.kind === "load") return v128.load(...scalars.address(x));
    if (!("operands" in x)) return this.vectors.get(x as Variable) as Local;
    const operands = x.operands.map((operand, place) =>
      x.kind === "shift" && place === 1 ? scalars.word(operand) : this.evaluate(operand),
    );
    return (this.instruction(x) as Instruction)(...operands);
  }
}

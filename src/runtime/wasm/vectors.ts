// Runs several iterations of a parallel loop at once, in SIMD lanes, where that gives the same results.
import { bool, elementBytes } from "#ir/dtype.ts";
import { position } from "#ir/loops/expressions.ts";
import {
  bitsOf,
  type Element,
  type Expression,
  type ForLoop,
  isSigned,
  type Scalar,
  type Variable,
} from "#ir/loops/kernel.ts";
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
import type { Scalars } from "./scalars.ts";

type Lanes = Readonly<Record<string, unknown>>;

const BITWISE: Lanes = { and: v128.and, or: v128.or, xor: v128.xor };

/** A 128-bit integer is a single lane, with nothing but bitwise operations. */
function lanesOf(type: Scalar): Lanes | undefined {
  if (type === bool) return { ...BITWISE, splat: i8x16.splat };
  if (type.kind === "float") return type.bits === 32 ? f32x4 : f64x2;
  const arithmetic = { 8: i8x16, 16: i16x8, 32: i32x4, 64: i64x2, 128: {} }[bitsOf(type)];
  return arithmetic && { ...arithmetic, ...BITWISE, not: v128.not };
}

/** The vector form of a loop whose values all have one type, apart from the bools that choose among them. */
export class VectorLoop {
  readonly width: number;
  private readonly vectors = new Map<Variable, Local>();
  private readonly inner: ReadonlySet<Part>;

  private constructor(
    private readonly loop: ForLoop,
    private readonly type: Scalar,
    private readonly lanes: Lanes,
  ) {
    this.width = 16 / elementBytes(type);
    this.inner = new Set([loop.variable, ...loop.body.flatMap((s) => (s.kind === "let" ? s.variable : []))]);
  }

  static of(loop: ForLoop): VectorLoop | undefined {
    const last = loop.body.at(-1);
    const lanes =
      loop.hints.parallel && loop.step === 1 && last?.kind === "store" && lanesOf(last.value.type);
    if (!lanes) return undefined;
    const vector = new VectorLoop(loop, last.value.type, lanes);
    return vector.isPossible() ? vector : undefined;
  }

  /** One pass over the body, for `width` iterations from the loop variable's value. */
  write(scalars: Scalars): void {
    const { routine } = scalars;
    for (const statement of this.loop.body) {
      if (statement.kind === "let") {
        this.vectors.set(statement.variable, routine.let(V128, this.evaluate(statement.value, scalars)));
      } else if (statement.kind === "store") {
        const [base, offset] = scalars.address(statement);
        routine.emit(v128.store(base, this.evaluate(statement.value, scalars), offset));
      }
    }
  }

  private isPossible(): boolean {
    return this.loop.body.every(
      (s) => (s.kind === "let" || (s.kind === "store" && this.isContiguous(s))) && this.canEvaluate(s.value),
    );
  }

  private varies(x: Expression): boolean {
    return contains(x, (part) => this.inner.has(part));
  }

  private isContiguous(element: Element): boolean {
    const stepsByOne = (x: Expression): boolean => {
      if (x.kind !== "binary" || x.operator !== "add") return x === this.loop.variable;
      const moving = x.operands.filter((operand) => this.varies(operand));
      return moving.length === 1 && stepsByOne(moving[0]);
    };
    return element.view.memory.type === this.type && stepsByOne(position(element));
  }

  /** Whether it is a leaf that is the same in every lane. */
  private isUniform(x: Expression): boolean {
    return !("operands" in x) && !this.varies(x);
  }

  private instruction(x: Expression): Instruction | undefined {
    if (!("operands" in x) || x.kind === "convert" || x.kind === "call") return undefined;
    const { lanes, type } = this;
    const operandType = x.operands[x.kind === "select" ? 1 : 0].type;
    // A comparison fills its lanes with ones, so a condition is a mask that is not like a bool in memory.
    if (operandType !== type) return operandType === bool ? (BITWISE[x.operator] as Instruction) : undefined;
    if (x.kind === "select")
      return type === bool ? undefined : (mask, left, right) => v128.bitselect(left, right, mask);
    return (lanes[x.operator] ?? lanes[`${x.operator}_${isSigned(type) ? "s" : "u"}`]) as
      | Instruction
      | undefined;
  }

  private canEvaluate(x: Expression): boolean {
    if (this.isUniform(x)) return x.type === this.type;
    if (x.kind === "load") return this.isContiguous(x);
    if (!("operands" in x)) return x !== this.loop.variable;
    if (!this.instruction(x)) return false;
    if (x.kind === "shift") return !this.varies(x.operands[1]) && this.canEvaluate(x.operands[0]);
    return x.operands.every((operand) => this.canEvaluate(operand));
  }

  private evaluate(x: Expression, scalars: Scalars): Code {
    if (this.isUniform(x)) {
      const limbs = scalars.evaluate(x);
      return this.width > 1
        ? (this.lanes.splat as Instruction)(limbs)
        : i64x2.replace_lane(i64x2.splat(limbs[0]), 1, limbs[1]);
    }
    if (x.kind === "load") return v128.load(...scalars.address(x));
    if (!("operands" in x)) return this.vectors.get(x as Variable) as Local;
    const operands = x.operands.map((operand, place) =>
      x.kind === "shift" && place === 1 ? scalars.word(operand) : this.evaluate(operand, scalars),
    );
    return (this.instruction(x) as Instruction)(...operands);
  }
}

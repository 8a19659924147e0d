import { elementBytes, float64 } from "#ir/dtype.ts";
import { position } from "#ir/loops/expressions.ts";
import {
  bitsOf,
  type Element,
  type Expression,
  isSigned,
  type Memory,
  type Scalar,
  type Variable,
} from "#ir/loops/kernel.ts";
import { floatToInteger, integerToFloat } from "./conversions.ts";
import { type Code, call, f32, f64, I32, i32, i64, type Local, select } from "./instructions.ts";
import { type Division, Integers, type Limbs, type Rounding } from "./integers.ts";
import { mathematicsOf } from "./mathematics.ts";
import type { ModuleWriter } from "./module.ts";
import type { Routine } from "./routine.ts";

type Of<Kind> = Extract<Expression, { kind: Kind }>;

/** An address in two parts, as loads and stores take it. */
type Address = readonly [base: Code, offset: number];

/** No array starts below this address, so the rest of an address cannot wrap when so much is taken out. */
const LARGEST_OFFSET = 1 << 16;

function floats(type: Scalar): typeof f32 | typeof f64 {
  return type === float64 ? f64 : f32;
}

/** Writes the expressions of the loop IR into one function. A float counts as a single limb. */
export class Scalars {
  /** The limbs of each variable, and the address of each memory. */
  readonly locals = new Map<Variable | Memory, readonly Local[]>();
  private readonly arithmetic = new Map<Scalar, Integers>();

  constructor(
    readonly module: ModuleWriter,
    readonly routine: Routine,
  ) {}

  localsOf(named: Variable | Memory): readonly Local[] {
    const locals = this.locals.get(named);
    if (!locals) throw new Error(`The kernel uses ${named.name} without declaring it.`);
    return locals;
  }

  declare(variable: Variable, value: Limbs): void {
    this.locals.set(variable, this.keep(variable.type, value));
  }

  /** New locals that hold the value. */
  keep(type: Scalar, value: Limbs): Local[] {
    const word = type.kind === "float" ? floats(type) : this.integers(type).word;
    return value.map((limb) => this.routine.let(word.type, limb));
  }

  /** Code that must be used once, before any statement that follows. It may emit statements of its own. */
  evaluate(x: Expression): Limbs {
    switch (x.kind) {
      case "literal":
        return typeof x.value === "number"
          ? [floats(x.type).const(x.value)]
          : this.integers(x.type).constant(x.value);
      case "variable":
        return this.localsOf(x);
      case "load":
        return this.load(x.type, this.address(x));
      case "unary":
        return this.unary(x, this.evaluate(x.operands[0]));
      case "binary":
        return this.binary(x, this.evaluate(x.operands[0]), this.evaluate(x.operands[1]));
      case "shift": {
        const [integers, [value, by]] = [this.integers(x.type), x.operands];
        const amount = by.kind === "literal" ? Number(by.value) : { code: this.word(by) };
        return integers.wrap(integers.shift(x.operator, this.evaluate(value), amount));
      }
      case "compare": {
        const [{ type }] = x.operands;
        const [left, right] = x.operands.map((operand) => this.evaluate(operand));
        return type.kind === "float"
          ? [floats(type)[x.operator](left, right)]
          : [this.integers(type).compare(left, x.operator, right)];
      }
      case "select": {
        const [condition, left, right] = x.operands.map((operand) => this.evaluate(operand));
        return left.length === 1
          ? [select(condition, left, right)]
          : this.integers(x.type).choose(condition, left, right);
      }
      case "convert":
        return this.convert(x, x.operands[0].type, this.evaluate(x.operands[0]));
      case "call": {
        const callee = mathematicsOf(this.module, x.operator, x.operands.length);
        return [call(callee, ...x.operands.map((operand) => this.word(operand)))];
      }
    }
  }

  /** For a value of one limb. */
  word(x: Expression): Code {
    return this.evaluate(x)[0];
  }

  address(element: Element): Address {
    const { memory } = element.view;
    const size = elementBytes(memory.type);
    const [base] = this.localsOf(memory);
    const fits = (x: Expression): x is Of<"literal"> =>
      x.kind === "literal" && x.value >= 0 && Number(x.value) * size < LARGEST_OFFSET;
    const at = (x: Expression): Code => i32.add(base, i32.shl(this.word(x), i32.const(Math.log2(size))));
    const whole = position(element);
    if (fits(whole)) return [base, Number(whole.value) * size];
    if (whole.kind === "binary" && whole.operator === "add" && fits(whole.operands[1])) {
      return [at(whole.operands[0]), Number(whole.operands[1].value) * size];
    }
    return [at(whole), 0];
  }

  load(type: Scalar, [base, offset]: Address): Limbs {
    if (type.kind === "float") return [floats(type).load(base, offset)];
    const size = elementBytes(type);
    if (size < 4) return [i32[`load${size === 1 ? 8 : 16}_${isSigned(type) ? "s" : "u"}`](base, offset)];
    const { word, length } = this.integers(type);
    const shared = length > 1 ? this.routine.share(I32, base) : base;
    return Array.from({ length }, (_, limb) => word.load(shared, offset + 8 * limb));
  }

  store(type: Scalar, [base, offset]: Address, value: Limbs): void {
    const { routine } = this;
    const size = elementBytes(type);
    if (size <= 8) {
      const whole = type.kind === "float" ? floats(type) : this.integers(type).word;
      routine.emit((size === 1 ? i32.store8 : size === 2 ? i32.store16 : whole.store)(base, value, offset));
      return;
    }
    // The upper limbs may read what the lower ones overwrite, so all are computed first.
    const integers = this.integers(type);
    const [shared, limbs] = [routine.share(I32, base), integers.share(value)];
    for (let limb = 0; limb < size / 8; limb++) {
      routine.emit(i64.store(shared, limbs[limb] ?? integers.extension(limbs), offset + 8 * limb));
    }
  }

  private integers(type: Scalar): Integers {
    let integers = this.arithmetic.get(type);
    if (!integers) {
      integers = new Integers(this.routine, type);
      this.arithmetic.set(type, integers);
    }
    return integers;
  }

  private unary({ type, operator }: Of<"unary">, x: Limbs): Limbs {
    if (type.kind === "float" && operator !== "not") return [floats(type)[operator](x)];
    if (type.kind === "bool" && operator === "not") return [i32.eqz(x)];
    const integers = this.integers(type);
    if (type.kind !== "float" && operator === "not")
      return integers.wrap(integers.bitwise("xor", x, integers.constant(-1n)));
    if (operator === "neg") return integers.wrap(integers.negate(x));
    throw new Error(`The loop IR has no ${operator} on ${type.name}.`);
  }

  private binary({ type, operator, operands }: Of<"binary">, x: Limbs, y: Limbs): Limbs {
    if (type.kind === "float") {
      if (operator in f64) return [floats(type)[operator as "add" | "sub" | "mul" | "div"](x, y)];
      throw new Error(`The loop IR has no ${operator} on ${type.name}.`);
    }
    const integers = this.integers(type);
    const isPositive = operands[1].kind === "literal" && operands[1].value > 0;
    const divide = (rounding: Rounding): Division =>
      isPositive && x.length === 1
        ? integers.divideByPositive(x, y, rounding)
        : integers.divide(x, y, rounding);
    switch (operator) {
      case "add":
      case "sub":
        return integers.wrap(integers.ripple(operator, x, y));
      case "mul":
        return integers.wrap(integers.multiply(x, y));
      case "div":
      case "floorDiv":
        return integers.wrap(divide(operator === "div" ? "truncate" : "floor").quotient);
      case "rem":
      case "mod":
        return divide(operator === "rem" ? "truncate" : "floor").remainder;
      default:
        return integers.bitwise(operator, x, y);
    }
  }

  private convert({ type: to, operator }: Of<"convert">, from: Scalar, x: Limbs): Limbs {
    if (operator === "bitcast")
      return [(to.kind === "float" ? floats(to) : bitsOf(to) === 32 ? i32 : i64).reinterpret(x)];
    if (from.kind !== "float") {
      const source = this.integers(from);
      if (to.kind === "float") return [integerToFloat(this.routine, source, x, floats(to))];
      return to.kind === "bool" ? [i32.eqz(source.isZero(x))] : this.integers(to).from(source, x);
    }
    const double = from === float64 ? x[0] : f64.promote(x);
    if (to.kind === "float") return [to === float64 ? double : f32.demote(double)];
    return to.kind === "bool"
      ? [f64.ne(double, f64.const(0))]
      : floatToInteger(this.routine, double, this.integers(to));
  }
}

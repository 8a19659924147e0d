// OpDSL's functions, in the loop IR. As in MLIR, it is the function and not the type that says what is signed.
import { bool, float64, int, uint } from "#ir/dtype.ts";
import type { Builder } from "#ir/loops/builder.ts";
import * as e from "#ir/loops/expressions.ts";
import { bitsOf, type Expression, type MathFunction, type Scalar } from "#ir/loops/kernel.ts";
import { TypeFault } from "#ir/op.ts";
import type { Family } from "./definition.ts";

type Body = (operands: readonly Expression[], b: Builder) => Expression;

function withSign(x: Expression, signed: boolean): Expression {
  if (x.type === bool && signed) return e.unary("neg", e.cast(int(8), x));
  return x.type.kind === "int" ? e.cast((signed ? int : uint)(bitsOf(x.type)), x) : x;
}

function reading(signed: boolean, combine: (x: Expression, y: Expression) => Expression): Body {
  return ([x, y]) => e.cast(x.type, combine(withSign(x, signed), withSign(y, signed)));
}

function onFloats(name: string, body: Body): Body {
  return (operands, b) => {
    const [{ type }] = operands;
    if (type.kind === "float") return body(operands, b);
    throw new TypeFault(
      `applies ${name} to ${type.name}, but that takes floats`,
      [],
      "Convert with TypeFn.cast_signed(F64, x).",
    );
  };
}

function called(name: MathFunction): Body {
  return (operands) => e.cast(operands[0].type, e.call(name, ...operands.map((x) => e.cast(float64, x))));
}

/** Beyond this, erf is 1 to the last bit. The series needs so many terms there. */
const [ERF_REACH, ERF_TERMS] = [6, 110];

/** erf(x) = 2 / sqrt(pi) * exp(-x^2) * (x + 2x^3 / 3 + 4x^5 / 15 + ...), whose terms all have one sign. */
const erf: Body = ([given], b) => {
  const x = b.let("x", e.max(b.let("x", e.min(e.cast(float64, given), ERF_REACH)), -ERF_REACH));
  const [square, series] = [b.let("square", e.mul(x, x)), b.let("series", e.literal(float64, 1))];
  b.for("odd", [2 * ERF_TERMS + 1, 1, -2], (odd) =>
    b.assign(series, e.add(e.div(e.mul(e.mul(series, square), 2), e.cast(float64, odd)), 1)),
  );
  const scale = e.mul(e.mul(x, 2 / Math.sqrt(Math.PI)), e.call("exp", e.unary("neg", square)));
  return e.cast(given.type, e.mul(scale, series));
};

/** Ties go away from zero. */
const round: Body = ([x], b) => {
  const whole = b.let("whole", e.unary("trunc", x));
  const away = e.add(whole, e.select(e.compare(x, "lt", 0), e.literal(x.type, -1), 1));
  return e.select(e.compare(e.unary("abs", e.sub(x, whole)), "ge", 0.5), away, whole);
};

const UNARY: Readonly<Record<string, Body>> = {
  exp: called("exp"),
  log: called("log"),
  tanh: called("tanh"),
  abs: ([x]) => e.unary("abs", x),
  ceil: ([x]) => e.unary("ceil", x),
  floor: ([x]) => e.unary("floor", x),
  negf: ([x]) => e.unary("neg", x),
  sqrt: ([x]) => e.unary("sqrt", x),
  reciprocal: ([x]) => e.div(e.literal(x.type, 1), x),
  rsqrt: ([x]) => e.div(e.literal(x.type, 1), e.unary("sqrt", x)),
  square: ([x]) => e.mul(x, x),
  round,
  erf,
};

const BINARY: Readonly<Record<string, Body>> = {
  add: ([x, y]) => (x.type === bool ? e.or(x, y) : e.add(x, y)),
  mul: ([x, y]) => (x.type === bool ? e.and(x, y) : e.mul(x, y)),
  sub: ([x, y]) => (x.type === bool ? e.xor(x, y) : e.sub(x, y)),
  div: reading(true, e.div),
  div_unsigned: reading(false, e.div),
  max_signed: reading(true, e.max),
  min_signed: reading(true, e.min),
  max_unsigned: reading(false, e.max),
  min_unsigned: reading(false, e.min),
  powf: onFloats("powf", called("pow")),
};

const BODIES: Readonly<Record<string, Body>> = {
  ...Object.fromEntries(Object.entries(UNARY).map(([name, body]) => [name, onFloats(name, body)])),
  ...BINARY,
  select: ([condition, x, y]) => e.select(e.cast(bool, condition), x, y),
};

export const FAMILIES: Readonly<Record<Family, readonly string[]>> = {
  UnaryFn: Object.keys(UNARY),
  BinaryFn: Object.keys(BINARY),
  TernaryFn: ["select"],
  TypeFn: ["cast_signed", "cast_unsigned"],
};

export const REDUCTIONS = ["add", "mul", "max_signed", "min_signed", "max_unsigned", "min_unsigned"];

/** What a reduction starts from when its caller gives no output. */
export function identityOf(name: string, type: Scalar): number | bigint {
  if (!/^(max|min)_/.test(name)) return e.literal(type, Number(name === "mul")).value;
  const isMax = name.startsWith("max");
  if (type.kind === "float") return isMax ? -Infinity : Infinity;
  const least = name.endsWith("_signed") ? 1n << BigInt(bitsOf(type) - 1) : 0n;
  return e.literal(type, isMax ? least : ~least).value;
}

export function applyCast(name: string, type: Scalar, x: Expression): Expression {
  if (x.type === type) return x;
  const signed = name === "cast_signed";
  const viaInteger = x.type.kind === "float" && type.kind !== "float";
  const whole = viaInteger
    ? e.cast((signed ? int : uint)(Math.max(8, bitsOf(type))), x)
    : withSign(x, signed);
  return e.cast(type, type === bool ? e.and(whole, 1) : whole);
}

export function applyFunction(name: string, operands: readonly Expression[], b: Builder): Expression {
  const [x, y = x] = operands.slice(-2);
  if (x.type === y.type) return BODIES[name](operands, b);
  throw new TypeFault(
    `applies ${name} to ${x.type.name} and ${y.type.name}, which must be one type`,
    [],
    "Convert one of them, as in TypeFn.cast_signed(U, x).",
  );
}

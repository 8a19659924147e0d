// Constructors of expressions, meant to be imported as a namespace. They check types, and never convert.
import { bool, float64, uint } from "../dtype.ts";
import {
  type BinaryOperator,
  bitsOf,
  type Element,
  type Expression,
  indexType,
  isSigned,
  type Literal,
  type MathFunction,
  type Memory,
  type Relation,
  type Scalar,
  type ShiftOperator,
  type UnaryOperator,
  type Variable,
  type View,
} from "./kernel.ts";

/** A bare number takes the type that its place calls for. */
export type Operand = Expression | number | bigint;

/** Rounds or wraps the value to the type. */
export function literal(type: Scalar, value: number | bigint): Literal {
  if (type.kind === "float") {
    return { kind: "literal", type, value: type === float64 ? Number(value) : Math.fround(Number(value)) };
  }
  const wrap = isSigned(type) ? BigInt.asIntN : BigInt.asUintN;
  return { kind: "literal", type, value: wrap(bitsOf(type), BigInt(value)) };
}

export const TRUE: Literal = literal(bool, 1);

export function index(value: number): Literal {
  return literal(indexType, value);
}

/** The lowest `count` bits set. */
export function lowBits(type: Scalar, count: number): Literal {
  return literal(type, (1n << BigInt(count)) - 1n);
}

export function variable(name: string, type: Scalar): Variable {
  return { kind: "variable", type, name };
}

export function memory(name: string, type: Scalar): Memory {
  return { kind: "memory", type, name };
}

export function typed(type: Scalar, operand: Operand): Expression {
  if (typeof operand !== "object") return literal(type, operand);
  if (operand.type !== type)
    throw new Error(`The loop IR needs ${type.name} here, not ${operand.type.name}.`);
  return operand;
}

export function view(source: Memory, offset: Operand = 0, strides: readonly Operand[] = [1]): View {
  return {
    memory: source,
    offset: typed(indexType, offset),
    strides: strides.map((stride) => typed(indexType, stride)),
  };
}

/** A view that starts at the same element, with other strides. */
export function strided(source: View, ...strides: Operand[]): View {
  return view(source.memory, source.offset, strides);
}

export function element(source: View, indices: readonly Operand[]): Element {
  if (indices.length !== source.strides.length) throw new Error("A view needs one index for each axis.");
  return { view: source, indices: indices.map((operand) => typed(indexType, operand)) };
}

export function load(source: View, ...indices: Operand[]): Expression {
  return { kind: "load", type: source.memory.type, ...element(source, indices) };
}

/** Where an element lies in its memory. */
export function position({ view: { offset, strides }, indices }: Element): Expression {
  return indices.reduce((sum, at, axis) => add(sum, mul(at, strides[axis])), offset);
}

export function unary(operator: UnaryOperator, x: Expression): Expression {
  return { kind: "unary", type: x.type, operator, operands: [x] };
}

export function binary(operator: BinaryOperator, x: Expression, y: Operand): Expression {
  return { kind: "binary", type: x.type, operator, operands: [x, typed(x.type, y)] };
}

function isInteger(x: Expression, value: bigint): boolean {
  return x.kind === "literal" && x.value === value;
}

// Sums and products drop integer zeros and ones, of which index arithmetic is full.
export function add(x: Expression, operand: Operand): Expression {
  const y = typed(x.type, operand);
  return isInteger(x, 0n) ? y : isInteger(y, 0n) ? x : binary("add", x, y);
}

export function mul(x: Expression, operand: Operand): Expression {
  const y = typed(x.type, operand);
  if (isInteger(x, 0n) || isInteger(y, 1n)) return x;
  return isInteger(x, 1n) || isInteger(y, 0n) ? y : binary("mul", x, y);
}

export const sub = (x: Expression, y: Operand): Expression => binary("sub", x, y);
export const div = (x: Expression, y: Operand): Expression => binary("div", x, y);
export const and = (x: Expression, y: Operand): Expression => binary("and", x, y);
export const or = (x: Expression, y: Operand): Expression => binary("or", x, y);
export const xor = (x: Expression, y: Operand): Expression => binary("xor", x, y);

function shift(operator: ShiftOperator, x: Expression, operand: Operand): Expression {
  const amount = typed(indexType, operand);
  return isInteger(amount, 0n) ? x : { kind: "shift", type: x.type, operator, operands: [x, amount] };
}

export const shl = (x: Expression, amount: Operand): Expression => shift("shl", x, amount);
export const shr = (x: Expression, amount: Operand): Expression => shift("shr", x, amount);

export function compare(x: Expression, operator: Relation, y: Operand): Expression {
  return { kind: "compare", type: bool, operator, operands: [x, typed(x.type, y)] };
}

export function select(condition: Expression, x: Expression, y: Operand): Expression {
  const operands = [typed(bool, condition), x, typed(x.type, y)];
  return { kind: "select", type: x.type, operator: "select", operands };
}

export function cast(type: Scalar, x: Expression): Expression {
  return x.type === type ? x : { kind: "convert", type, operator: "cast", operands: [x] };
}

/** The same bits, read as an unsigned integer. */
export function unsigned(x: Expression): Expression {
  const type = uint(bitsOf(x.type));
  return x.type.kind === "float" ? bitcast(type, x) : cast(type, x);
}

export function bitcast(type: Scalar, x: Expression): Expression {
  if (bitsOf(type) !== bitsOf(x.type) || (type.kind === "float") === (x.type.kind === "float")) {
    throw new Error(`The loop IR cannot read ${x.type.name} as ${type.name}.`);
  }
  return { kind: "convert", type, operator: "bitcast", operands: [x] };
}

export function call(operator: MathFunction, ...operands: Operand[]): Expression {
  return { kind: "call", type: float64, operator, operands: operands.map((x) => typed(float64, x)) };
}

export function isNotANumber(x: Expression): Expression {
  return compare(x, "ne", x);
}

function choose(x: Expression, relation: Relation, y: Operand): Expression {
  const wins = compare(x, relation, y);
  return select(x.type.kind === "float" ? or(wins, isNotANumber(x)) : wins, x, y);
}

/** As in NumPy, a NaN on either side wins. */
export const max = (x: Expression, y: Operand): Expression => choose(x, "gt", y);
export const min = (x: Expression, y: Operand): Expression => choose(x, "lt", y);

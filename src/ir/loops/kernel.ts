// The loop IR. It is plain data, in which variables and memories are told apart by identity, not by name.
import type { Span } from "../diagnostic.ts";
import { type DType, int } from "../dtype.ts";
import type { Shape } from "../shape.ts";
import type { Format } from "./formats.ts";
import type { Pragma } from "./pragmas.ts";

/** `bool`, a float, or a signed or unsigned integer of any width. */
export type Scalar = DType;

/** The type of positions, lengths, strides and shift amounts. */
export const indexType: Scalar = int(32);

export interface Kernel {
  readonly name: string;
  readonly parameters: readonly (Memory | Variable)[];
  readonly arrays: readonly LocalArray[];
  /** Memories that are nowhere until an `allocate` or a `point` places them. */
  readonly pointers?: readonly Memory[];
  /** What to tell the user, by the code of a `fail` or a `warn`. `{0}` stands for its first value. */
  readonly faults: readonly string[];
  readonly body: readonly Statement[];
}

/** A flat run of elements. */
export interface Memory {
  readonly kind: "memory";
  readonly name: string;
  readonly type: Scalar;
  /** The array that it is in a kernel's source, whose elements are in row-major order. */
  readonly array?: { readonly format: Format; readonly shape: Shape };
}

/** A memory of the kernel's own. With `contents` it is a constant table; without, it starts undefined. */
export interface LocalArray {
  readonly memory: Memory;
  readonly length: number;
  readonly contents?: readonly Literal[];
}

/** Element (i, j) of a view is element `offset + i * strides[0] + j * strides[1]` of its memory. */
export interface View {
  readonly memory: Memory;
  readonly offset: Expression;
  readonly strides: readonly Expression[];
}

/** Indices are neither checked nor wrapped. */
export interface Element {
  readonly view: View;
  readonly indices: readonly Expression[];
}

/** A number for a float, and otherwise a bigint within the type's range. */
export interface Literal {
  readonly kind: "literal";
  readonly type: Scalar;
  readonly value: number | bigint;
}

export interface Variable {
  readonly kind: "variable";
  readonly type: Scalar;
  readonly name: string;
  /** What its bits mean in a kernel's source. */
  readonly format?: Format;
}

/** `neg` takes any number, `not` an integer or a bool, and the rest floats. `rint` rounds ties to even. */
export type UnaryOperator = "neg" | "not" | "abs" | "sqrt" | "floor" | "ceil" | "trunc" | "rint";

/**
 * Integers wrap. `div` is true division on floats; on integers `div` and `rem` truncate, `floorDiv` and
 * `mod` floor, and a zero divisor gives zero.
 */
export type BinaryOperator =
  "add" | "sub" | "mul" | "div" | "rem" | "floorDiv" | "mod" | "and" | "or" | "xor";

/** The amount is an index below the type's width. `shr` repeats the sign of a signed type. */
export type ShiftOperator = "shl" | "shr";

export type Relation = "eq" | "ne" | "lt" | "le" | "gt" | "ge";

/** From float64 to float64, as in C. */
export type MathFunction =
  | `${"" | "a"}${"sin" | "cos" | "tan"}${"" | "h"}`
  | "exp"
  | "expm1"
  | "log"
  | "log1p"
  | "log2"
  | "log10"
  | "cbrt"
  | "atan2"
  | "hypot"
  | "pow"
  | "fmod";

interface Operation<Kind, Operator> {
  readonly kind: Kind;
  readonly type: Scalar;
  readonly operator: Operator;
  readonly operands: readonly Expression[];
}

/**
 * Expressions have no effects, and all their operands are evaluated, both choices of a `select` included.
 * A `cast` wraps between integers, rounds to the nearest float, truncates a float (one that does not fit
 * gives any value) and tests for non-zero to make a bool. A `bitcast` is between a float and an integer.
 */
export type Expression =
  | Literal
  | Variable
  | ({ readonly kind: "load"; readonly type: Scalar } & Element)
  | Operation<"unary", UnaryOperator>
  | Operation<"binary", BinaryOperator>
  | Operation<"shift", ShiftOperator>
  | Operation<"compare", Relation>
  | Operation<"select", "select">
  | Operation<"convert", "cast" | "bitcast">
  | Operation<"call", MathFunction>;

/** Facts and wishes about a loop. Dropping them never changes a value. */
export interface LoopHints {
  /** No iteration touches an element or a variable that another writes. */
  readonly parallel?: boolean;
  /** The wished-for number of cycles between the starts of iterations. */
  readonly pipeline?: number;
  readonly unroll?: number | "full";
}

/** One call of a function, whose statements stand in its caller's. Calls are told apart by identity. */
export interface Inlined {
  readonly name: string;
  /** The call. */
  readonly at: Span;
  readonly caller?: Inlined;
  /** Those in its body, outside any loop. */
  readonly pragmas: readonly Pragma[];
}

/** Where a statement came from, if it was compiled from a user's source. */
export interface Origin {
  readonly at?: Span;
  readonly within?: Inlined;
}

interface Loop extends Origin {
  readonly hints: LoopHints;
  /** Those on its range and directly in its body. PIPELINE and UNROLL are in `hints` too. */
  readonly pragmas?: readonly Pragma[];
  readonly body: readonly Statement[];
}

/** Counts from `start` up or down to just before `end`, both of which are evaluated once. */
export interface ForLoop extends Loop {
  readonly kind: "for";
  readonly variable: Variable;
  readonly start: Expression;
  readonly end: Expression;
  readonly step: number;
}

export interface WhileLoop extends Loop {
  readonly kind: "while";
  readonly condition: Expression;
}

/**
 * Gives a pointer room for `length` undefined elements. The room that this statement gave earlier is taken
 * back, unless one of `keeps` still points to it.
 */
export interface Allocation {
  readonly kind: "allocate";
  readonly memory: Memory;
  readonly length: Expression;
  readonly keeps: readonly Memory[];
}

/** A `let` declares its variable for the rest of its block. A `break` leaves the innermost loop. */
export type Statement = Origin & Action;

type Action =
  | { readonly kind: "let" | "assign"; readonly variable: Variable; readonly value: Expression }
  | ({ readonly kind: "store"; readonly value: Expression } & Element)
  | ForLoop
  | WhileLoop
  | {
      readonly kind: "if";
      readonly condition: Expression;
      readonly body: readonly Statement[];
      readonly otherwise: readonly Statement[];
      /** Its body runs only on the way to a `fail` or a `warn`. */
      readonly isCheck?: boolean;
      /** It is a conditional expression, or an `and` or an `or`, whose arms give one value. */
      readonly isChoice?: boolean;
    }
  | { readonly kind: "break" }
  /** After a `warn` the kernel carries on. The values are float64. */
  | { readonly kind: "fail" | "warn"; readonly code: number; readonly values?: readonly Expression[] }
  | Allocation
  | { readonly kind: "point"; readonly memory: Memory; readonly target: Memory };

export function isSigned(type: Scalar): boolean {
  return type.kind === "int" && type.signed;
}

export function bitsOf(type: Scalar): number {
  if (type.kind === "fixed") throw new Error("Fixed point must be lowered to integers before the loop IR.");
  return type.bits;
}

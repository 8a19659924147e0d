import type { ASTNodeUnion } from "py-ast";
import type { Span } from "#ir/diagnostic.ts";
import type { Frame } from "../machine/frame.ts";
import type { Outcome } from "../outcome.ts";
import type { Signature } from "../signature.ts";
import type { Source } from "../syntax/parse.ts";
import type { Value } from "../values.ts";

/**
 * The machine works on registers, which hold a frame's variables, constants and temporaries. An instruction reads
 * `b`, `c` and `operands`, and writes `a`. Only what loops spend their time on has an opcode; the rest is `Helper`.
 */
export const Op = {
  Move: 0,
  CheckBound: 1,
  LoadGlobal: 2,
  StoreGlobal: 3,
  LoadCell: 4,
  StoreCell: 5,
  Jump: 6,
  /** A backward jump, where the machine may pause. */
  Loop: 7,
  JumpIfFalse: 8,
  JumpIfTrue: 9,
  JumpIfUnbound: 10,
  /** Takes the next item of the iterator in `b`, or jumps. */
  ForNext: 11,
  Add: 12,
  Subtract: 13,
  Multiply: 14,
  Divide: 15,
  FloorDivide: 16,
  Modulo: 17,
  /** Any other binary operator. */
  Operate: 18,
  Less: 19,
  Greater: 20,
  Equal: 21,
  /** Any other comparison. */
  Compare: 22,
  Is: 23,
  GetItem: 24,
  /** `b[c] = a`. */
  SetItem: 25,
  GetAttribute: 26,
  SetAttribute: 27,
  /** Like `GetAttribute`, but leaves a method unbound, with its receiver in `c`. */
  GetMethod: 28,
  /** Calls `b`, with the receiver in `c` if there is one. The last operands go with `keywords`. */
  Call: 29,
  Tuple: 30,
  /** Spreads `b` over the operands. */
  Unpack: 31,
  Append: 32,
  Helper: 33,
  Return: 34,
  Yield: 35,
  /** Raises `b` again, leaving its traceback as it is. */
  Reraise: 36,
} as const;

export type Register = number;

/** An operand that is absent, or a result that nobody reads. */
export const NO_REGISTER: Register = -1;

/** A function that an instruction calls with its operands. Giving `undefined` leaves the result unbound. */
export type Helper = { run(...operands: Value[]): Outcome<Value | undefined> | Frame }["run"];

export interface Label {
  position: number;
}

/** Where control goes when an instruction raises, and the register that gets the exception. */
export interface Handler {
  readonly label: Label;
  readonly register: Register;
}

/** Instructions are kept decoded, all with one shape, which the engine reads faster than packed words. */
export interface Instruction {
  readonly op: number;
  readonly a: Register;
  readonly b: Register;
  readonly c: Register;
  /** A variable's or attribute's name, or an operator's symbol. */
  readonly name: string;
  readonly inPlace: boolean;
  readonly operands: readonly Register[];
  readonly keywords: readonly string[] | undefined;
  readonly target: Label;
  readonly helper: Helper | undefined;
  readonly at: Span;
  readonly handler: Handler | undefined;
  /** The register of the exception that an enclosing `except` or `finally` is dealing with. */
  readonly handling: Register;
}

/** A compiled module, class body or function. It is immutable, and shared between runs. */
export interface Code {
  readonly name: string;
  readonly qualifiedName: string;
  readonly node: ASTNodeUnion;
  readonly source: Source;
  /** Part of the implementation, and so left out of diagnostics. */
  readonly isLibrary: boolean;
  readonly isGenerator: boolean;
  /** A comprehension, which has a frame here but none in CPython. */
  readonly isInline: boolean;
  readonly postponesAnnotations: boolean;
  readonly doc: string | null;
  /** Its parameters take the first registers. */
  readonly signature: Signature;
  readonly parameterSpans: readonly Span[];
  readonly instructions: readonly Instruction[];
  /** A new frame's registers: the constants, and `undefined` elsewhere. */
  readonly template: readonly (Value | undefined)[];
  readonly variables: ReadonlyMap<string, Register>;
  readonly cellRegisters: readonly Register[];
  readonly freeNames: readonly string[];
  readonly freeRegisters: readonly Register[];
}

// What running the body of a `@linalg_structured_op` leaves: plain data, whose digest names the op.
import type { DType } from "#ir/dtype.ts";
import { namesIn, type Subscript } from "./subscripts.ts";

/** A dtype, or the name of a type variable. */
export type ElementType = DType | string;

export interface Operand {
  readonly name: string;
  readonly role: "input" | "scalar" | "output";
  readonly type: ElementType;
  readonly sizes: readonly Subscript[];
  /** The dimensions whose extents its shape gives. */
  readonly indexDimensions?: readonly Subscript[];
}

export type Family = "UnaryFn" | "BinaryFn" | "TernaryFn" | "TypeFn";

/** A function by its name, or by the attribute with which the caller picks it. */
export type Callee = { readonly name: string } | { readonly attribute: string };

/** `subscripts` is `null` for `[None]`, which stands for all of the output's dimensions. */
export interface Use {
  readonly kind: "element";
  readonly operand: string;
  readonly subscripts: readonly Subscript[] | null;
}

export type Step<Argument = number> =
  | Use
  /** A `weak` one is a bare Python number, which takes the type of what it is combined with. */
  | { readonly kind: "constant"; readonly value: number | bigint; readonly isWeak: boolean }
  | { readonly kind: "index"; readonly dimension: string }
  | {
      readonly kind: "call";
      readonly callee: Callee;
      readonly operands: readonly Argument[];
      readonly type?: ElementType;
    };

export interface Assignment {
  readonly target: Use;
  /** In order. A call names earlier steps by position, and the last step is the value. */
  readonly steps: readonly Step[];
  readonly reduction?: { readonly callee: Callee; readonly over: readonly string[] };
}

export interface Definition {
  readonly name: string;
  readonly doc: string;
  /** The inputs and scalars, and then the outputs. */
  readonly operands: readonly Operand[];
  /** One for each output. */
  readonly assignments: readonly Assignment[];
  /** The order of the loops, as far as it is given. */
  readonly domain: readonly string[];
}

/** What a call chooses: the symbols that attributes give, and the function that each attribute stands for. */
export interface Settings {
  readonly symbols: ReadonlyMap<string, number>;
  readonly functions: ReadonlyMap<string, string>;
}

export function usesOf({ target, steps }: Assignment): Use[] {
  return [target, ...steps.filter((step) => step.kind === "element")];
}

export function dimensionsIn(steps: readonly Step<unknown>[]): string[] {
  const named = steps.flatMap((step) => {
    if (step.kind === "index") return step.dimension;
    return step.kind === "element" ? (step.subscripts ?? []).flatMap((x) => namesIn(x, "dimension")) : [];
  });
  return [...new Set(named)];
}

export function nameOf(callee: Callee, { functions }: Settings): string {
  return "name" in callee ? callee.name : (functions.get(callee.attribute) as string);
}

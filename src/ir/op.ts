import type { DType } from "./dtype.ts";
import type { Layout } from "./loops/layout.ts";
import type { Nest, Stored } from "./loops/nest.ts";
import type { Type } from "./type.ts";

/** An object stands for itself by its text, which therefore must determine it. */
export type Attribute =
  null | boolean | number | bigint | string | DType | { readonly text: string } | readonly Attribute[];

export type Attributes = Readonly<Record<string, Attribute | undefined>>;

export type NoAttributes = Record<string, never>;

/** Everything that is known about an op. Inference, lowering, simulation and help all read this record. */
export interface Op<A extends Attributes = Attributes> {
  readonly name: string;
  readonly doc: string;
  /** Names of the operands. A last name that starts with `...` stands for one or more. */
  readonly inputs: readonly string[];
  readonly traits?: readonly Trait[];
  /** Gives the result's type, or throws a `TypeFault`. */
  infer(operands: readonly Type[], attributes: A): Type;
  /** How a host computes it, for concrete types and a result that is not empty: nests to run in order. */
  loops?(operands: readonly Stored[], result: Stored, attributes: A): readonly Nest[];
  /**
   * For an op that only moves the elements of one tensor: where those of a result of this shape lie in the
   * operand's buffer. Only a reshape can find no such layout, and never for a dense operand.
   */
  view?(source: Layout, shape: readonly number[], attributes: A): Layout | undefined;
}

export type Trait =
  /** Matters even if nothing uses its result. */
  | "effect"
  /** Two nodes that look alike still differ, as their serial numbers do. */
  | "unique"
  /** Works element by element, on operands that broadcast. */
  | "elementwise"
  /** Only moves, drops or repeats elements. */
  | "moves"
  /** Moves every element to exactly one place. */
  | "permutes"
  /** On a ring, the low bits of the result depend only on the low bits of the operands. */
  | "modular"
  /** With the other operands fixed, any one operand can be recovered from the result. */
  | "invertible";

/** Every op gets the same fields in the same order, so that loops over a graph read them at full speed. */
export function defineOp<A extends Attributes = NoAttributes>(op: Op<A>): Op<A> {
  const { name, doc, inputs, traits = [], infer, loops, view } = op;
  return { name, doc, inputs, traits, infer, loops, view };
}

export function has(op: Op, trait: Trait): boolean {
  return op.traits?.includes(trait) ?? false;
}

/** Operands that an op cannot take. `blamed` lists the positions of those that the message speaks of. */
export class TypeFault extends Error {
  constructor(
    message: string,
    readonly blamed: readonly number[] = [],
    readonly hint?: string,
  ) {
    super(message);
  }
}

/**
 * The type of a node. Sizes that depend on data may follow an op's own operands; they tell its host the
 * values of the variables in its shapes, and the op does not see them.
 */
export function inferType(op: Op, operands: readonly Type[], attributes: Attributes): Type {
  return op.infer(operands.slice(0, ownOperandCount(op, operands)), attributes);
}

export function ownOperandCount(op: Op, operands: readonly Type[]): number {
  if (!op.inputs.at(-1)?.startsWith("...")) return Math.min(op.inputs.length, operands.length);
  return operands.findLastIndex((type) => type.kind !== "size") + 1;
}

function formatAttribute(value: Attribute): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return String(value);
  if ("text" in value) return value.text;
  return "name" in value ? value.name : `[${value.map(formatAttribute).join(", ")}]`;
}

/** As in `axis = 0, shape = [2, n]`. */
export function formatAttributes(attributes: Attributes): string {
  let text = "";
  for (const name in attributes) {
    const value = attributes[name];
    if (value !== undefined) text += `${text && ", "}${name} = ${formatAttribute(value)}`;
  }
  return text;
}

// What the compiler knows of a Python value: all of its structure, and code for the numbers in it.

import type { Format } from "#ir/loops/formats.ts";
import type { Expression, Memory } from "#ir/loops/kernel.ts";
import { type PyException, typeError } from "#python/errors.ts";
import type { PyFunction } from "#python/functions.ts";
import { typeName, type Value } from "#python/values.ts";
import type { Place } from "./compilation.ts";
import type { Dialect } from "./dialects.ts";
import type { nest } from "./flow/loops.ts";
import type { Size } from "./sizes.ts";
import type { Frame } from "./syntax/frame.ts";
import type { FunctionNode } from "./syntax/nodes.ts";

export interface NumberType {
  readonly format: Format;
  /** Whether it is a Python number, which takes the format of whatever it meets. */
  readonly weak: boolean;
}

export interface Numeric extends NumberType {
  readonly kind: "number";
  /** It reads no memory, so it means the same wherever it is placed. */
  readonly code: Expression;
  /** An integer as a polynomial, where that is known. */
  readonly size?: Size;
  /** For a condition: sizes that are at least zero if it fails, and if it holds. */
  readonly implies?: readonly [readonly Size[], readonly Size[]];
}

/** A view of memory. Its rank is at least one. */
export interface Strided {
  readonly kind: "array";
  readonly format: Format;
  readonly shape: readonly Size[];
  readonly memory: Memory;
  readonly offset: Size;
  readonly strides: readonly Size[];
}

/** Emits the code for one element. */
export type Reader = (indices: readonly Size[]) => Numeric;

/** An array that has not been computed. It is fused into its user if it can be, and else filled at `place`. */
export interface Deferred {
  readonly kind: "deferred";
  readonly format: Format;
  readonly shape: readonly Size[];
  readonly read: Reader;
  readonly place: Place;
  /** How many stores had been emitted when it was made. */
  readonly stores: number;
  /** Roughly the operations in an element. */
  readonly cost: number;
  /** Writes its loops, where they are not to be in row-major order. */
  readonly nest?: typeof nest;
  name?: string;
  isUsed?: boolean;
  filled?: Strided;
}

export type ArrayValue = Strided | Deferred;

export interface Tuple {
  readonly kind: "tuple";
  readonly items: readonly Staged[];
  /** A list becomes an array once it is given a name. */
  readonly isList?: boolean;
  /** Of a named tuple. */
  readonly fields?: readonly string[];
}

export interface Slice {
  readonly kind: "slice";
  readonly parts: readonly [start: Staged, stop: Staged, step: Staged];
}

/** What `range`, `zip` and their kin give: items that can be looped over, in any order. */
export interface Sequence {
  readonly kind: "sequence";
  readonly length: () => Size;
  readonly item: (index: Size) => Staged;
  /** A range that a loop of the IR can count through as it stands. */
  readonly range?: { readonly start: Size; readonly end: Size; readonly step: number };
  /** What `.pipeline()` and `.unroll()` have added, as the texts of pragmas. */
  readonly directives?: readonly { readonly text: string; readonly at: Place["at"] }[];
}

export interface Closure {
  readonly kind: "closure";
  readonly name: string;
  readonly node: FunctionNode;
  /** Where its free names are looked up: in the function around it, in the program, or else in the library. */
  readonly outer?: Frame | PyFunction;
  readonly defaults: ReadonlyMap<string, Staged>;
  readonly dialect?: Dialect;
}

/** The element that a `plmap` stands at, whose subscripts are offsets in the array around it. */
export interface Cursor extends Numeric {
  readonly around: (offsets: readonly Staged[]) => Staged;
}

/** A function of the library, by its name there, unless it brings a `body` of its own. */
interface Builtin {
  readonly kind: "builtin";
  readonly name: string;
  readonly receiver?: Staged;
  readonly body?: (...args: Staged[]) => Staged;
}

export type Staged =
  | Numeric
  | ArrayValue
  | Tuple
  | Slice
  | Sequence
  | Closure
  | Builtin
  | { readonly kind: "format"; readonly format: Format; readonly weak?: boolean }
  | { readonly kind: "module"; readonly name: string }
  /** `None`, `...`, a string, or an object of the program's, of which only attributes can be read. */
  | { readonly kind: "constant"; readonly value: Value };

export const NONE: Staged = { kind: "constant", value: null };

export function tuple(items: readonly Staged[]): Tuple {
  return { kind: "tuple", items };
}

export function isArray(value: Staged): value is ArrayValue {
  return value.kind === "array" || value.kind === "deferred";
}

/** Whether an optional argument was left out, or given as `None`. */
export function isNone(value: Staged | undefined): value is undefined {
  return value === undefined || (value.kind === "constant" && value.value === null);
}

/** For values that have no numbers in them. */
export function isSame(x: Staged, y: Staged): boolean {
  if (x.kind === "format" && y.kind === "format") return x.format === y.format;
  return x.kind === y.kind && Object.entries(x).every(([field, value]) => Reflect.get(y, field) === value);
}

export function textOf(value: Staged, what: string): string {
  if (value.kind === "constant" && typeof value.value === "string") return value.value;
  throw mismatch(what, "a string", value);
}

export function asNumber(value: Staged, what: string): Numeric {
  if (value.kind === "number") return value;
  throw mismatch(what, "a number", value);
}

export function mismatch(what: string, wanted: string, found: Staged): PyException {
  return typeError(`${what} must be ${wanted}, not ${phrase(found)}`);
}

/** For messages. */
export function phrase(value: Staged): string {
  switch (value.kind) {
    case "number":
      return `a number of type ${value.weak ? value.format.family : value.format.name}`;
    case "array":
    case "deferred":
      return `a ${value.shape.length}-dimensional array of ${value.format.name}`;
    case "tuple":
      return `a ${value.isList ? "list" : "tuple"} of ${value.items.length}`;
    case "closure":
    case "builtin":
      return `the function ${value.name}`;
    case "format":
      return `the type ${value.format.name}`;
    case "constant":
      return value.value === null ? "None" : `a '${typeName(value.value)}' object`;
    default:
      return `a ${value.kind}`;
  }
}

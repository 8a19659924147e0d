// A call's arguments, as far as the compiler cares about them.
import type { Format } from "#ir/loops/formats.ts";
import { intOf } from "#python/convert.ts";
import type { PyFunction } from "#python/functions.ts";
import { identityOf } from "#python/run.ts";
import { PyFloat, PySlice, PyTuple, typeOf, type Value } from "#python/values.ts";
import type { Dialect } from "./dialects.ts";
import { BOOL, FLOAT64, fitting, holds, INT64, UINT64 } from "./numbers/types.ts";
import { MAX_INDEX } from "./sizes.ts";

export interface ArrayInput {
  readonly kind: "array";
  readonly format: Format;
  readonly shape: readonly number[];
  /** In elements. They matter only where inputs overlap. */
  readonly strides: readonly number[];
  readonly source: Value;
}

export interface NumberInput {
  readonly kind: "number";
  readonly format: Format;
  readonly weak: boolean;
  /** Raw bits, for fixed point. Missing where only the type is known. */
  readonly value?: number | bigint;
  readonly source: Value;
}

export type Input = ArrayInput | NumberInput;

/** What the libraries know of a value that plain Python does not have. */
export type Recogniser = (
  value: Value,
  isDType?: boolean,
) =>
  | Input
  | { readonly kind: "format"; readonly format: Format }
  | { readonly kind: "kernel"; readonly function: PyFunction; readonly dialect: Dialect }
  | undefined;

export type Argument =
  | Input
  | { readonly kind: "tuple" | "slice"; readonly items: readonly Argument[]; readonly source: Value }
  /** The code is specialised to it. */
  | { readonly kind: "constant"; readonly source: Value };

/** A number of Python's own. */
export function plainNumber(source: Value, dialect: Dialect): NumberInput | undefined {
  const number = { kind: "number", weak: true, source } as const;
  if (source instanceof PyFloat) return { ...number, format: FLOAT64, value: source.value };
  const whole = intOf(source);
  if (whole === undefined) return undefined;
  const value = BigInt(whole);
  const format = [dialect.integer, INT64, UINT64].find((each) => holds(each, value)) ?? fitting(value);
  return { ...number, format: typeof source === "boolean" ? BOOL : format, value };
}

export function argumentOf(source: Value, dialect: Dialect, recognise: Recogniser): Argument {
  const found = recognise(source) ?? plainNumber(source, dialect);
  if (found?.kind === "array" || found?.kind === "number") return found;
  const parts = (values: readonly Value[]): Argument[] =>
    values.map((value) => argumentOf(value, dialect, recognise));
  if (source instanceof PyTuple) return { kind: "tuple", items: parts(source.items), source };
  if (source instanceof PySlice)
    return { kind: "slice", items: parts([source.start, source.stop, source.step]), source };
  return { kind: "constant", source };
}

/** From left to right, depth first. */
export function inputsOf(args: readonly Argument[]): Input[] {
  return args.flatMap((each) =>
    "items" in each ? inputsOf(each.items) : each.kind === "constant" ? [] : [each],
  );
}

/** Whether shapes may be written in terms of it. */
export function isSizeLike({ format, value }: NumberInput): boolean {
  return format.family === "int" && value !== undefined && Math.abs(Number(value)) <= MAX_INDEX;
}

export interface Specialisation {
  readonly staticSizes: boolean;
  /** Whether inputs may share elements, and so are laid out as they are in the program. */
  readonly overlapping: boolean;
}

/** Calls with equal keys can share code, if they meet its conditions. */
export function keyOf(args: readonly Argument[], options: Specialisation): string {
  const keys = args.map((each) => {
    if (each.kind === "number")
      return `${each.format.name}${each.weak ? "?" : ""}${isSizeLike(each) ? "#" : ""}`;
    if (each.kind === "constant") return `@${identityOf(each.source)}`;
    if (each.kind !== "array") return `${identityOf(typeOf(each.source))}(${keyOf(each.items, options)})`;
    return `${each.format.name}[${options.staticSizes ? each.shape : each.shape.length}${options.overlapping ? `;${each.strides}` : ""}]`;
  });
  return keys.join();
}

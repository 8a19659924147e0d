/** Lets another library take over the routines that are given its values, as `__array_function__` does. */
import { itemsOf } from "#python/convert.ts";
import type { PyDict } from "#python/dict.ts";
import type { NativeResult } from "#python/functions.ts";
import { type Namespace, PyFloat, type PyTuple, type Value } from "#python/values.ts";
import type { Ufunc } from "../ufuncs/ufunc.ts";

export interface Override {
  owns(value: Value): boolean;
  /** `name` is a routine's, or as in `add` and `add.reduce`. Only arguments that differ from their defaults come. */
  call(name: string, positional: Value[], keywords: Namespace): NativeResult;
}

let override: Override | undefined;

export function overrideRoutines(given: Override): void {
  override = given;
}

/** The override, if it owns an argument or an item of one. */
export function overrideFor(args: readonly (Value | undefined)[]): Override | undefined {
  if (!override) return undefined;
  const { owns } = override;
  for (const value of args) {
    if (typeof value === "object" && value !== null && (owns(value) || itemsOf(value)?.some(owns)))
      return override;
  }
  return undefined;
}

function isDefault(value: Value | undefined, written: string): boolean {
  if (typeof value === "string") return written === `'${value}'`;
  if (typeof value === "boolean") return written === (value ? "True" : "False");
  if (typeof value === "number" || value instanceof PyFloat)
    return Number(written) === (value instanceof PyFloat ? value.value : value);
  return value === undefined || (value === null && written === "None");
}

/** Undoes the binding of a call's arguments to these parameters, the first `skipped` of which have no text. */
export function handOver(
  to: Override,
  routine: string,
  parameters: readonly string[],
  args: readonly Value[],
  skipped: number,
): NativeResult {
  const ufunc = skipped > 0 && "arity" in Object(args[0]) ? (args[0] as Ufunc) : undefined;
  const positional = ufunc ? [] : args.slice(0, skipped);
  const keywords: Namespace = new Map();
  for (const [place, text] of parameters.entries()) {
    const [, stars, name, written] = /^(\**)(\w+)[^=]*(?:=(.*))?$/s.exec(text) as string[];
    const value = args[place + skipped];
    if (stars === "*") positional.push(...(value as PyTuple).items);
    else if (stars === "**") for (const entry of (value as PyDict).asKeywords() ?? []) keywords.set(...entry);
    else if (written === undefined) positional.push(value);
    else if (!isDefault(value, written)) keywords.set(name, value);
  }
  return to.call(
    ufunc ? `${ufunc.name}${routine === "__call__" ? "" : `.${routine}`}` : routine,
    positional,
    keywords,
  );
}

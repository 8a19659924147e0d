/**
 * Every NumPy routine is defined through here, which adds to the signatures of python/native.ts:
 * - the annotations `array` and `dtype`, which convert as `np.asarray` and `np.dtype` do;
 * - the default `!`, for a parameter that NumPy has and we refuse. NumPy's keywords that a signature leaves out
 *   are refused in the same way.
 * It is also the one place where a result inherits the data file of the arguments, and where a call on another
 * library's values is handed over to it.
 */
import { unsupported } from "#python/errors.ts";
import type { NativeBody, NativeResult } from "#python/functions.ts";
import { type ClassDefinition, implement } from "#python/native.ts";
import { andThen } from "#python/outcome.ts";
import type { PyType, Value } from "#python/values.ts";
import { upstreamKeywords } from "../upstream.ts";
import { asArray } from "./coerce.ts";
import { asDataType } from "./dtypes.ts";
import { handOver, overrideFor } from "./overrides.ts";
import { areMarksAbout, firstDataFile, markFrom } from "./provenance.ts";

export type Routines = Readonly<Record<string, NativeBody>>;

interface Conversion {
  readonly index: number;
  readonly convert: (value: Value) => Value;
  readonly skipsNone: boolean;
}

function partsOf(signature: string): [name: string, parameters: string[]] {
  const [, name, list = ""] = /^(\w*)(?:\((.*)\))?$/s.exec(signature) as string[];
  return [name, list.split(/, (?=[\w*/])/).filter((text) => !["", "/", "*"].includes(text))];
}

function conversionsOf(signature: string, skipped: number): Conversion[] {
  const [name, parameters] = partsOf(signature);
  return parameters.flatMap((text, place) => {
    const refuse = (): never => {
      throw unsupported(`The argument '${text.slice(0, -2)}' of ${name}()`);
    };
    const convert = text.includes(": array")
      ? asArray
      : text.includes(": dtype")
        ? asDataType
        : text.endsWith("=!") && refuse;
    return convert ? { index: place + skipped, convert, skipsNone: /=(None|!)$/.test(text) } : [];
  });
}

function withRefusedKeywords(signature: string): string {
  const open = signature.indexOf("(");
  if (open < 0 || signature.includes("**")) return signature;
  const list = signature.slice(open + 1, -1);
  const own = list.split(/\W+/);
  const missing = upstreamKeywords(signature.slice(0, open)).filter((keyword) => !own.includes(keyword));
  if (missing.length === 0) return signature;
  const parts = [list, list.includes("*") ? "" : "*", ...missing.map((keyword) => `${keyword}=!`)];
  return `${signature.slice(0, open)}(${parts.filter(Boolean).join(", ")})`;
}

/** A routine that returns nothing has written to its first argument, which then takes the mark. */
function inheriting(file: string, written: Value, outcome: NativeResult): NativeResult {
  return andThen<unknown, Value>(outcome, (result) => {
    markFrom(file, (result ?? written) as Value);
    return (result ?? null) as Value;
  });
}

/** `skipped` is 1 for a method, whose signature leaves out `self`. */
export function defineRoutine(written: string, body: NativeBody, skipped = 0): [string, NativeBody] {
  const signature = withRefusedKeywords(written);
  let conversions: Conversion[] | undefined;
  // An operator defers to the other operand by itself.
  const canDefer = !signature.startsWith("__") || signature.startsWith("__call__");
  const wrapped = (...args: Value[]): NativeResult => {
    const override = canDefer ? overrideFor(args) : undefined;
    if (override) return handOver(override, ...partsOf(signature), args, skipped);
    const file = areMarksAbout ? firstDataFile(args) : undefined;
    conversions ??= conversionsOf(signature, skipped);
    for (const { index, convert, skipsNone } of conversions) {
      if (args[index] !== undefined && !(skipsNone && args[index] === null))
        args[index] = convert(args[index]);
    }
    return file === undefined ? body(...args) : inheriting(file, args[0], body(...args));
  };
  const plain = signature.replace(/: (array|dtype)\b/g, "").replaceAll("=!", "=?");
  return [plain, Object.defineProperty(wrapped, "length", { value: body.length })];
}

export function defineRoutines(routines: Routines, skipped = 0): Routines {
  return Object.fromEntries(
    Object.entries(routines).map(([signature, body]) => defineRoutine(signature, body, skipped)),
  );
}

/** `implement`, with methods defined as routines. */
export function implementClass<Self extends Value>(type: PyType, definition: ClassDefinition<Self>): PyType {
  return implement(type, {
    ...definition,
    methods: defineRoutines((definition.methods ?? {}) as Routines, 1),
  });
}

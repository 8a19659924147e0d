/**
 * The functions that a kernel can call. Each is keyed by its names and then its parameters, as in
 * `"np.max np.amax .max(a, axis=?)"`. A name that starts with a dot is a method of arrays, and a parameter
 * with `=?` is `undefined` when it is left out. Those that are easier said in Python are in prelude.py.
 */
import type { FunctionDef } from "py-ast";
import { pyError } from "#python/errors.ts";
import { currentRun } from "#python/run.ts";
import { type ParameterKind, Signature } from "#python/signature.ts";
import { parseSource } from "#python/syntax/parse.ts";
import { PyModule, type Value } from "#python/values.ts";
import type { Compilation } from "../compilation.ts";
import type { Staged } from "../staged.ts";
import { bindArguments, call, closureOf, type Keywords } from "../syntax/calls.ts";
import { ADVERBS } from "./adverbs.ts";
import { ARRAY_ROUTINES } from "./arrays.ts";
import { BUILTINS } from "./builtins.ts";
import { HARDWARE } from "./hardware.ts";
import { MATHEMATICS } from "./mathematics.ts";
import prelude from "./prelude.py?raw";
import { REDUCTIONS } from "./reductions.ts";

export type Routine = { body(c: Compilation, ...args: Staged[]): Staged }["body"];
export type Routines = Readonly<Record<string, Routine>>;

type Entry = (c: Compilation, name: string, args: readonly Staged[], keywords: Keywords) => Staged;

let table: Map<string, Entry> | undefined;

function nativeEntry(list: string, routine: Routine): Entry {
  const defaults = new Map<string, undefined>();
  let kind: ParameterKind = "positional-or-keyword";
  const parameters = (list ? list.split(", ") : []).map((text) => {
    const name = text.replace(/^\*|=\?$/, "");
    if (text.endsWith("=?")) defaults.set(name, undefined);
    if (!text.startsWith("*")) return { name, kind };
    kind = "keyword-only";
    return { name, kind: "var-positional" as const };
  });
  const signature = new Signature(parameters);
  return (c, name, args, keywords) =>
    routine(c, ...bindArguments(name.replace(/^\./, ""), signature, defaults, args, keywords));
}

/** A function of the prelude is parsed when it is first called. Its docstring lists its names. */
function preludeEntry(text: string): Entry {
  let node: FunctionDef | undefined;
  return (c, name, args, keywords) => {
    node ??= parseSource({ id: "prelude", text }).body[0] as FunctionDef;
    const definition = node;
    const closure = c.with({ frame: undefined }, () => closureOf(c, definition));
    return call(c, { ...closure, name: name.replace(/^\./, "") }, args, keywords);
  };
}

function entries(): Map<string, Entry> {
  if (table) return table;
  table = new Map();
  for (const [key, routine] of Object.entries({
    ...BUILTINS,
    ...MATHEMATICS,
    ...ARRAY_ROUTINES,
    ...REDUCTIONS,
    ...ADVERBS,
    ...HARDWARE,
  })) {
    const [names, list] = key.slice(0, -1).split("(");
    const entry = nativeEntry(list, routine);
    for (const name of names.split(" ")) table.set(name, entry);
  }
  for (const text of prelude.split(/^(?=def )/m).slice(1)) {
    const [, own, names = ""] = /^def (\w+).*\n(?: +"""(.*)""")?/.exec(text) as string[];
    const entry = preludeEntry(text);
    for (const name of (names || own).split(" ")) table.set(name, entry);
  }
  return table;
}

export function isInLibrary(name: string): boolean {
  return entries().has(name);
}

/** As the table abbreviates it. */
export function prefixOf(module: string): string {
  return module.replace(/^numpy\b/, "np");
}

export function callLibrary(
  c: Compilation,
  name: string,
  args: readonly Staged[],
  keywords: Keywords = new Map(),
): Staged {
  return (entries().get(name) as Entry)(c, name, args, keywords);
}

/** The name of the function, if it is one that the table stands in for. */
export function identify(value: Value): string | undefined {
  const { builtins, modules } = currentRun();
  for (const name of entries().keys()) {
    const dot = name.lastIndexOf(".");
    const module = dot > 0 ? modules.get(name.slice(0, dot).replace(/^np\b/, "numpy")) : undefined;
    const owner = dot < 0 ? builtins : module instanceof PyModule ? module.attributes : undefined;
    if (owner?.get(name.slice(dot + 1)) === value) return name;
  }
  return undefined;
}

/** What a free name means in the prelude. */
export function libraryGlobal(name: string): Staged {
  if (["np", "math", "parakeet", "internal"].includes(name))
    return { kind: "module", name: name === "np" ? "numpy" : name };
  if (isInLibrary(name)) return { kind: "builtin", name };
  throw pyError("NameError", `name '${name}' is not defined`);
}

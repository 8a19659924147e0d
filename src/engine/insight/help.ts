// The editor's help for library names, read from the tables that define the libraries.
import { NativeFunction } from "#python/functions.ts";
import { STANDARD_MODULES } from "#python/modules/registry.ts";
import { defineFunctions, type ModuleLoaders } from "#python/native.ts";
import { PyType, type Value } from "#python/values.ts";
import { Runtime } from "#runtime/runtime.ts";
import { libraryLoaders } from "../libraries.ts";

export interface HelpEntry {
  readonly name: string;
  readonly kind: "module" | "function" | "class" | "value";
  /** As Python would write them, for something that can be called. */
  readonly parameters?: readonly string[];
  readonly doc?: string;
}

const LIBRARIES: ModuleLoaders = { ...STANDARD_MODULES, ...libraryLoaders(new Runtime()) };

/** In a native signature, `=?` is a default that cannot be written. */
function parametersOf({ parameters }: NativeFunction): string[] | undefined {
  const written = parameters?.split(/,\s*(?![^(]*\))/).filter((parameter) => parameter !== "");
  return written?.map((parameter) => parameter.replace(/=\?$/, "=…").replace(/: Int\b/, ": int"));
}

function entryOf(name: string, value: Value): HelpEntry {
  if (value instanceof NativeFunction)
    return { name, kind: "function", parameters: parametersOf(value), doc: value.doc };
  if (!(value instanceof PyType)) return { name, kind: "value" };
  const doc = value.members.get("__doc__");
  const parameters = value.construct && parametersOf(value.construct);
  return { name, kind: "class", parameters, doc: typeof doc === "string" ? doc : undefined };
}

async function valuesOf(path: string): Promise<[string, Value][]> {
  if (Object.hasOwn(LIBRARIES, path)) {
    const { functions, values = {} } = await LIBRARIES[path]();
    return [
      ...defineFunctions(functions).map((each): [string, Value] => [each.name, each]),
      ...Object.entries(values),
    ];
  }
  const dot = path.lastIndexOf(".");
  const owner = dot < 0 ? undefined : new Map(await valuesOf(path.slice(0, dot))).get(path.slice(dot + 1));
  return owner instanceof PyType ? owner.mro.toReversed().flatMap((type) => [...type.members]) : [];
}

/** The public members of a module or a class, by its full dotted name. */
export async function membersOf(path: string): Promise<HelpEntry[]> {
  const submodules = Object.keys(LIBRARIES)
    .filter((name) => name.startsWith(`${path}.`) && !name.includes(".", path.length + 1))
    .map((name): HelpEntry => ({ name: name.slice(path.length + 1), kind: "module" }));
  const members = [...new Map(await valuesOf(path))].map(([name, value]) => entryOf(name, value));
  return [...submodules, ...members].filter(({ name }) => !name.startsWith("_"));
}

import { NotebookError } from "#formats/notebook.ts";
import { decode } from "#formats/notebook-file.ts";
import { type Task, wait } from "#ir/task.ts";
import { attributeNames, findAttribute, getAttribute } from "../attributes.ts";
import { callMethod } from "../calls.ts";
import { type CompileOptions, compileSource } from "../compile/definitions.ts";
import { asPath, asString, itemsOf, stringOf } from "../convert.ts";
import { type PyException, pyError, unsupported } from "../errors.ts";
import { normalisePath } from "../files.ts";
import { toArray } from "../iteration.ts";
import { STANDARD_MODULES } from "../modules/registry.ts";
import { defineFunctions, type ModuleDefinition, type ModuleLoaders } from "../native.ts";
import { settle } from "../outcome.ts";
import { currentRun, perRun } from "../run.ts";
import type { Source } from "../syntax/parse.ts";
import { hasUpstream } from "../upstream.ts";
import { PyList, PyModule, type Value } from "../values.ts";
import { Frame } from "./frame.ts";
import { runningFrame } from "./variables.ts";

/** `sys.path`. */
export const searchPath = perRun((run) => new PyList([run.files.directory]));

/** Runs a source in a module, and gives the value of its last expression. */
export function* runSource(source: Source, module: PyModule, options: CompileOptions = {}): Task<Value> {
  const run = currentRun();
  if (!options.isLibrary) run.sources.set(source.id, source.text);
  const code = compileSource(source, options);
  if (code.doc !== null && module.attributes.get("__doc__") === null)
    module.attributes.set("__doc__", code.doc);
  return yield* settle(run.machine.enter(new Frame(code, module.attributes)));
}

function loaderIn(loaders: ModuleLoaders, name: string): ModuleLoaders[string] | undefined {
  return Object.hasOwn(loaders, name) ? loaders[name] : undefined;
}

export function isNativeModule(name: string): boolean {
  return Boolean(loaderIn(currentRun().loaders, name) ?? loaderIn(STANDARD_MODULES, name));
}

/** Imports a module by its dotted name, and gives that module, not its top package. */
export function* importModule(name: string): Task<Value> {
  const module = yield* findModule(name);
  if (module === undefined) throw missingModule(name);
  return module;
}

function* findModule(name: string): Task<Value | undefined> {
  const { modules } = currentRun();
  if (modules.has(name)) return modules.get(name);
  const dot = name.lastIndexOf(".");
  const parent = dot < 0 ? undefined : yield* importModule(name.slice(0, dot));
  if (modules.has(name)) return modules.get(name);

  const folders = parent instanceof PyModule ? parent.attributes.get("__path__") : searchPath();
  const paths = (itemsOf(folders ?? null) ?? []).map(
    (folder) => `${asPath(folder) || "."}/${name.slice(dot + 1)}`,
  );
  const fill = locate(name, paths);
  if (!fill) return undefined;
  const module = new PyModule(name);
  module.attributes.set("__package__", name.slice(0, Math.max(dot, 0)));
  modules.set(name, module);
  try {
    yield* fill(module);
  } catch (error) {
    modules.delete(name);
    throw error;
  }
  // A native package's own attribute outranks its submodule of the same name.
  const isKept =
    parent instanceof PyModule && isNativeModule(parent.name) && parent.attributes.has(name.slice(dot + 1));
  if (parent instanceof PyModule && !isKept) parent.attributes.set(name.slice(dot + 1), module);
  return modules.get(name);
}

/** Looks among the embedder's libraries, the user's files, the standard modules and bare folders, in that order. */
function locate(name: string, paths: readonly string[]): ((module: PyModule) => Task<unknown>) | undefined {
  const { loaders, files } = currentRun();
  const library = loaderIn(loaders, name);
  if (library) return (module) => fillNative(module, library);
  for (const path of paths) {
    for (const [file, folder] of [[`${path}/__init__.py`, path], [`${path}.py`]]) {
      const data = files.read(file);
      if (data) return (module) => fillFromFile(module, normalisePath(file), data, folder);
    }
  }
  const standard = loaderIn(STANDARD_MODULES, name);
  if (standard) return (module) => fillNative(module, standard);
  const folder = paths.find((path) => files.list(path));
  return folder === undefined ? undefined : (module) => settle(markPackage(module, folder));
}

function markPackage({ attributes, name }: PyModule, folder: string): void {
  attributes.set("__path__", new PyList([folder]));
  attributes.set("__package__", name);
}

function fillFromFile(
  module: PyModule,
  path: string,
  data: Uint8Array,
  folder: string | undefined,
): Task<Value> {
  module.attributes.set("__file__", path);
  if (folder !== undefined) markPackage(module, folder);
  const id = currentRun().files.key(path);
  try {
    return runSource({ id, text: decode(data) }, module);
  } catch (error) {
    if (error instanceof NotebookError) throw pyError("SyntaxError", `Cannot import ${id}. ${error.message}`);
    throw error;
  }
}

/** Definitions that have been fetched, so that later runs import them without waiting. */
const fetched = new WeakMap<
  ModuleLoaders[string],
  { definition: ModuleDefinition; members: [string, Value][] }
>();

function* fillNative(module: PyModule, loader: ModuleLoaders[string]): Task<void> {
  let known = fetched.get(loader);
  if (!known) {
    const definition = yield* wait(loader());
    const functions = defineFunctions(definition.functions).map((each): [string, Value] => [each.name, each]);
    known = { definition, members: [...functions, ...Object.entries(definition.values ?? {})] };
    fetched.set(loader, known);
  }
  const { doc = null, source, setUp, upstreamNames } = known.definition;
  module.upstreamNames = upstreamNames;
  module.attributes.set("__doc__", doc);
  for (const [name, member] of known.members) module.attributes.set(name, member);
  if (source !== undefined)
    yield* runSource({ id: `<${module.name}>`, text: source }, module, { isLibrary: true });
  yield* settle(setUp?.(module));
}

/** Packages that programs often expect to be installed. */
const WELL_KNOWN =
  "pandas scipy sklearn torch tensorflow jax numba sympy seaborn onnx onnxmltools skl2onnx PIL cv2 requests tqdm yaml IPython";

function missingModule(name: string): PyException {
  const { loaders, files, modules } = currentRun();
  const dot = name.lastIndexOf(".");
  const [parentName, last] = [name.slice(0, Math.max(dot, 0)), name.slice(dot + 1)];
  const parent = modules.get(parentName);
  const isReal =
    hasUpstream("", name) ||
    hasUpstream("", name, WELL_KNOWN) ||
    (parent instanceof PyModule && hasUpstream(parentName, last, parent.upstreamNames));
  const candidates = (): string[] =>
    [
      ...Object.keys(loaders),
      ...Object.keys(STANDARD_MODULES),
      ...(files.list("") ?? []).map((file) => file.replace(/\.py$/, "")),
    ]
      .filter((other) => other.startsWith(name.slice(0, dot + 1)))
      .map((other) => other.slice(dot + 1));
  const error = isReal
    ? unsupported(`The module ${name}`, "ModuleNotFoundError")
    : pyError("ModuleNotFoundError", `No module named '${name}'`, { misspelt: { name: last, candidates } });
  error.attributes.set("name", name);
  return error;
}

/** The module of a `from` statement with `level` leading dots. */
export function importRelative(name: string, level: number): Task<Value> {
  if (level === 0) return importModule(name);
  const here = stringOf(runningFrame().globals.get("__package__") ?? null);
  if (!here) throw pyError("ImportError", "attempted relative import with no known parent package");
  const parts = here.split(".");
  if (level > parts.length)
    throw pyError("ImportError", "attempted relative import beyond top-level package");
  return importModule([...parts.slice(0, parts.length - level + 1), name].filter(Boolean).join("."));
}

export function* importFrom(module: Value, name: string): Task<Value> {
  if (!(module instanceof PyModule)) return yield* getAttribute(module, name);
  let found = yield* findAttribute(module, name);
  if (found === undefined) found = yield* findModule(`${module.name}.${name}`);
  if (found !== undefined) return found;
  if (hasUpstream(module.name, name, module.upstreamNames))
    throw unsupported(`${module.name}.${name}`, "ImportError");
  throw pyError("ImportError", `cannot import name '${name}' from '${module.name}'`, {
    misspelt: { name, candidates: () => attributeNames(module) },
  });
}

export function importAll(module: Value): Task<null> {
  return copyPublicNames(module, runningFrame());
}

function* copyPublicNames(module: Value, { globals }: Frame): Task<null> {
  const listed = yield* findAttribute(module, "__all__");
  const standard =
    module instanceof PyModule && !module.attributes.has("__file__") && hasUpstream("", module.name);
  const isPublic = (name: string): boolean =>
    !name.startsWith("_") && (!standard || hasUpstream(module.name, name));
  const names = listed ? yield* toArray(listed) : [...attributeNames(module)].filter(isPublic);
  for (const name of names) globals.set(asString(name), yield* importFrom(module, asString(name)));
  return null;
}

/** Calls into `typing`, which gives the syntax for generics its meaning. */
export function* callTyping(name: string, args: readonly Value[]): Task<Value> {
  return yield* callMethod(yield* importModule("typing"), name, args);
}

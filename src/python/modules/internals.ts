/** What the modules written in Python need from the interpreter. */
import type { Span } from "#ir/diagnostic.ts";
import type { Task } from "#ir/task.ts";
import { missingAttribute } from "../attributes.ts";
import { genericAliasType, typeRepr, unionType } from "../builtins/generics.ts";
import { asPath } from "../convert.ts";
import { PyDict } from "../dict.ts";
import { PyException, unsupported } from "../errors.ts";
import { fileError, normalisePath } from "../files.ts";
import { PyFunction } from "../functions.ts";
import { declaredSlots } from "../machine/classes.ts";
import { summarise } from "../machine/report.ts";
import type { ModuleDefinition } from "../native.ts";
import { currentRun, currentSpan } from "../run.ts";
import { PyList, PyObject, PyTuple, PyType, typeName, type Value } from "../values.ts";

function lineOf({ source, start }: Span): { number: number; text: string } {
  const text = currentRun().sources.get(source) ?? "";
  const before = text.slice(0, start).split("\n");
  return { number: before.length, text: (before.at(-1) + text.slice(start).split("\n", 1)[0]).trim() };
}

function* formatException(exception: Value): Task<string> {
  if (!(exception instanceof PyException)) return "NoneType: None\n";
  let text = exception.traceback ? "Traceback (most recent call last):\n" : "";
  for (let frame = exception.traceback; frame; frame = frame.inner) {
    const line = lineOf(frame.at);
    if (frame.functionName)
      text += `  File "${frame.at.source}", line ${line.number}, in ${frame.functionName}\n    ${line.text}\n`;
  }
  return `${text}${yield* summarise(exception)}\n`;
}

function entries(path: Value): string[] {
  const { files } = currentRun();
  const names = files.list(asPath(path));
  if (!names)
    throw fileError(files.read(asPath(path)) ? "NotADirectoryError" : "FileNotFoundError", asPath(path));
  return names;
}

export const internals: ModuleDefinition = {
  values: { GenericAlias: genericAliasType, UnionType: unionType },
  functions: {
    "unsupported(what: str)": (what: string) => unsupported(what),
    type_repr: typeRepr,
    "missing_attribute(module: str, name: str)"(module: string, name: string) {
      throw missingAttribute(currentRun().modules.get(module) ?? null, name);
    },
    /** Like `vars`, but also for an object with `__slots__`; `None` if there are none. */
    own_attributes: (owner) =>
      owner instanceof PyObject && owner.attributes ? new PyDict(owner.attributes) : null,
    *apply_slots(type) {
      if (type instanceof PyType && type.isMutable) type.slots = yield* declaredSlots(type);
    },
    format_exception: formatException,
    /** The file, line and function of the user's code that is running. */
    location() {
      const [frame] = currentRun().machine.userFrames();
      return new PyTuple([
        currentSpan().source,
        lineOf(currentSpan()).number,
        frame?.code.name ?? "<module>",
      ]);
    },
    calling_module() {
      const [frame] = currentRun().machine.userFrames();
      return frame?.globals.get("__name__") ?? "__main__";
    },
    /** The name and kind of each parameter. */
    parameters(callable) {
      if (!(callable instanceof PyFunction))
        throw unsupported(`The signature of a ${typeName(callable)}`, "ValueError");
      return new PyList(
        callable.code.signature.parameters.map(({ name, kind }) => new PyTuple([name, kind])),
      );
    },
    is_generator_function: (callable) => callable instanceof PyFunction && callable.code.isGenerator,

    fspath: asPath,
    getcwd: () => currentRun().files.directory,
    normpath: (path) => normalisePath(asPath(path)) || ".",
    isfile: (path) => currentRun().files.read(asPath(path)) !== undefined,
    isdir: (path) => currentRun().files.list(asPath(path)) !== undefined,
    getsize: (path) => currentRun().files.require(asPath(path)).length,
    "listdir(path='.')": (path) => new PyList(entries(path)),
    "mkdir(path, mode=511)"(path) {
      const { files } = currentRun();
      const folder = asPath(path);
      if (files.list(folder) ?? files.read(folder)) throw fileError("FileExistsError", folder);
      if (!files.list(`${folder}/..`)) throw fileError("FileNotFoundError", folder);
      files.makeFolder(folder);
    },
    rmdir(path) {
      if (entries(path).length > 0) throw fileError("OSError", asPath(path));
      currentRun().files.remove(asPath(path));
    },
    remove(path) {
      const { files } = currentRun();
      files.require(asPath(path));
      files.remove(asPath(path));
    },
    rename(from, to) {
      const { files } = currentRun();
      const data = files.require(asPath(from));
      files.remove(asPath(from));
      files.write(asPath(to), data);
    },
  },
};

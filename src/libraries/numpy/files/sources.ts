/** What NumPy's readers and writers take for a file: a path, or an object such as an open file. */
import { FormatError } from "#formats/format-error.ts";
import type { Task } from "#ir/task.ts";
import { findAttribute } from "#python/attributes.ts";
import { callMethod } from "#python/calls.ts";
import { asPath, stringOf } from "#python/convert.ts";
import { valueError } from "#python/errors.ts";
import { currentRun } from "#python/run.ts";
import { PyBytes, typeOf, type Value } from "#python/values.ts";

export function pathOf(file: Value): string | undefined {
  return stringOf(file) !== undefined || typeOf(file).lookup("__fspath__") ? asPath(file) : undefined;
}

/** The name that results are marked with. Text that is already in the program has none. */
export function* nameOf(file: Value): Task<string | undefined> {
  return pathOf(file) ?? stringOf((yield* findAttribute(file, "name")) ?? null);
}

/** Turns a `FormatError` into a `ValueError` that names the file. */
export function reading<Result>(name: string | undefined, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof FormatError
      ? valueError(name ? `${name}: ${error.message}` : error.message)
      : error;
  }
}

/** A path gets the `extension` if it lacks it. */
export function* writeBytes(file: Value, bytes: Uint8Array, extension = ""): Task<void> {
  const path = pathOf(file);
  if (path === undefined) yield* callMethod(file, "write", [new PyBytes(bytes)]);
  else currentRun().files.write(path.endsWith(extension) ? path : path + extension, bytes);
}

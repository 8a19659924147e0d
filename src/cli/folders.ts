import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { LimitError } from "#ir/diagnostic.ts";
import { type FileSystem, fileError } from "#python/files.ts";
import { printable } from "./diagnostics.ts";
import { attempt, UsageError } from "./usage.ts";

const MAX_FILE_BYTES = 2 ** 30;

function isInside(root: string, path: string): boolean {
  const way = relative(root, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** What exists and still cannot be read is the program's to deal with, as in Python. */
function permitted<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw (error as NodeJS.ErrnoException).errno ? fileError("PermissionError", path) : error;
  }
}

/** The files under these folders and no others: a link that leads out of them is as good as absent. */
export function folders(given: readonly string[]): FileSystem {
  const roots = given.map((folder) =>
    attempt(`use the folder ${folder}`, () => realpathSync(`${folder}${sep}.`)),
  );
  const find = (path: string): { real: string; stats: Stats }[] =>
    roots.flatMap((root) => {
      try {
        const real = realpathSync(resolve(root, path));
        return roots.some((allowed) => isInside(allowed, real)) ? [{ real, stats: statSync(real) }] : [];
      } catch {
        return [];
      }
    });
  const contents = new Map<string, Uint8Array>();
  return {
    read(path) {
      const file = find(path).find(({ stats }) => stats.isFile());
      if (!file) return undefined;
      if (file.stats.size > MAX_FILE_BYTES)
        throw new LimitError(`${path} is larger than the 1 GiB that a file may be.`);
      // The same bytes each time, so that what is parsed from them is remembered.
      const bytes = contents.get(file.real) ?? new Uint8Array(permitted(path, () => readFileSync(file.real)));
      contents.set(file.real, bytes);
      return bytes;
    },
    list(path) {
      const found = find(path).filter(({ stats }) => stats.isDirectory());
      return found.length > 0
        ? [...new Set(found.flatMap(({ real }) => permitted(path, () => readdirSync(real))))]
        : undefined;
    },
  };
}

/** The name that each file was written under. */
const written = new Map<string, string>();

/** A name that would lead out of the folder is cut down until it does not, and a symbolic link that would is refused. */
export function writeInto(folder: string, name: string, content: Uint8Array | string): void {
  const parts = printable(name)
    .split(/[\\/:]/)
    .filter((part) => part !== "" && part !== "..");
  const path = resolve(folder, ...parts);
  const rival = written.get(path) ?? name;
  if (rival !== name)
    throw new UsageError(printable(`Cannot write ${path}: both "${rival}" and "${name}" would go there.`));
  written.set(path, name);
  attempt(`write ${path}`, () => {
    mkdirSync(folder, { recursive: true });
    const root = realpathSync(folder);
    let reached = root;
    for (const part of parts) {
      reached = resolve(reached, part);
      const isLink = lstatSync(reached, { throwIfNoEntry: false })?.isSymbolicLink();
      if (isLink && !(existsSync(reached) && isInside(root, realpathSync(reached))))
        throw new UsageError(`Cannot write ${path}: the symbolic link ${part} leads out of ${folder}.`);
    }
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  });
}

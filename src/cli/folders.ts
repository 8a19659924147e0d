import {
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
import type { FileSystem } from "#python/files.ts";
import { attempt } from "./usage.ts";

export const MAX_FILE_BYTES = 2 ** 30;

function isInside(root: string, path: string): boolean {
  const way = relative(root, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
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
      const bytes =
        contents.get(file.real) ?? new Uint8Array(attempt(`read ${path}`, () => readFileSync(file.real)));
      contents.set(file.real, bytes);
      return bytes;
    },
    list(path) {
      const found = find(path).filter(({ stats }) => stats.isDirectory());
      return found.length > 0
        ? [...new Set(found.flatMap(({ real }) => attempt(`list ${path}`, () => readdirSync(real))))]
        : undefined;
    },
  };
}

/** A name that would lead out of the folder is cut down until it does not. */
export function writeInto(folder: string, name: string, content: Uint8Array | string): void {
  const parts = name.split(/[\\/:]/).filter((part) => part !== "" && part !== "..");
  const path = resolve(folder, ...parts);
  attempt(`write ${path}`, () => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  });
}

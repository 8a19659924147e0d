import { type ExceptionName, exceptionTypes, PyException } from "./errors.ts";

/**
 * The files that a program may read. Paths are normalised and use `/`. Those inside the program's folder are
 * relative to it (the folder itself is ""); others begin with `/` or `../`, and may simply be reported absent.
 */
export interface FileSystem {
  /** A file's bytes, or `undefined` if there is no such file. */
  read(path: string): Uint8Array | undefined;
  /** The names in a folder, or `undefined` if there is no such folder. */
  list(path: string): readonly string[] | undefined;
}

const OS_ERRORS = {
  FileNotFoundError: [2, "No such file or directory"],
  PermissionError: [13, "Permission denied"],
  FileExistsError: [17, "File exists"],
  NotADirectoryError: [20, "Not a directory"],
  IsADirectoryError: [21, "Is a directory"],
  OSError: [39, "Directory not empty"],
} as const satisfies Partial<Record<ExceptionName, [number, string]>>;

export function fileError(type: keyof typeof OS_ERRORS, path: string): PyException {
  const error = new PyException(exceptionTypes[type], OS_ERRORS[type]);
  error.attributes.set("filename", path);
  return error;
}

export function normalisePath(path: string): string {
  const isAbsolute = path.startsWith("/");
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "" && part !== "." && !(part === ".." && isAbsolute)) parts.push(part);
  }
  return (isAbsolute ? "/" : "") + parts.join("/");
}

/** The embedder's files under an overlay that takes every write, so a program changes nothing outside its run. */
export class Files {
  /** What the program has written, by path. */
  readonly written = new Map<string, Uint8Array>();
  /** Whether the program has opened a file that it did not write. Any number of its may since have come from there. */
  hasOpenedData = false;
  private readonly folders = new Set([""]);
  private readonly removed = new Set<string>();

  constructor(
    private readonly base: FileSystem | undefined,
    /** The absolute path that the program sees as its working directory. */
    readonly directory: string,
  ) {}

  read(path: string): Uint8Array | undefined {
    const key = this.key(path);
    return this.written.get(key) ?? (this.removed.has(key) ? undefined : this.base?.read(key));
  }

  /** Like `read`, but raises what `open` would. */
  require(path: string): Uint8Array {
    const data = this.read(path);
    if (!data) throw fileError(this.list(path) ? "IsADirectoryError" : "FileNotFoundError", path);
    this.hasOpenedData ||= !this.written.has(this.key(path));
    return data;
  }

  list(path: string): string[] | undefined {
    const key = this.key(path);
    const below = this.removed.has(key) ? undefined : this.base?.list(key);
    if (!below && !this.folders.has(key)) return undefined;
    const prefix = key === "" ? "" : `${key}/`;
    const added = [...this.written.keys(), ...this.folders]
      .filter((other) => other.startsWith(prefix))
      .map((other) => other.slice(prefix.length))
      .filter((name) => name !== "" && !name.includes("/"));
    const kept = (below ?? []).filter((name) => !this.removed.has(prefix + name));
    return [...new Set([...kept, ...added])].sort();
  }

  write(path: string, data: Uint8Array): void {
    this.written.set(this.key(path), data);
  }

  makeFolder(path: string): void {
    this.folders.add(this.key(path));
  }

  remove(path: string): void {
    const key = this.key(path);
    this.written.delete(key);
    this.folders.delete(key);
    this.removed.add(key);
  }

  /** A path as the embedder knows it. */
  key(path: string): string {
    const absolute = normalisePath(path.startsWith("/") ? path : `${this.directory}/${path}`);
    const inside = this.directory.replace(/\/?$/, "/");
    if (`${absolute}/`.startsWith(inside)) return absolute.slice(inside.length);
    return normalisePath(path);
  }
}

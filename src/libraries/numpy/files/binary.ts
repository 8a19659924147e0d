/** `np.load`, `np.save` and `np.savez`. */
import { isNpz, readNpy, readNpz, writeNpy, writeNpz } from "#formats/npy.ts";
import type { Task } from "#ir/task.ts";
import { callMethod } from "#python/calls.ts";
import { asBytes, asString } from "#python/convert.ts";
import type { PyDict } from "#python/dict.ts";
import { pyError, unsupported } from "#python/errors.ts";
import { iteratorOver } from "#python/iteration.ts";
import { defineClass } from "#python/native.ts";
import { currentRun } from "#python/run.ts";
import { quote } from "#python/strings.ts";
import { PyList, PyObject, type PyTuple, type PyType, pair, type Value } from "#python/values.ts";
import { bytesOf, elementsOf, fromBytes } from "../core/casts.ts";
import { asArray } from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import { asDataType, textWidth } from "../core/dtypes.ts";
import { checkSize, type NDArray, tabulate } from "../core/ndarray.ts";
import { markFrom } from "../core/provenance.ts";
import { nameOf, pathOf, reading, writeBytes } from "./sources.ts";

function decode(file: Uint8Array, name: string | undefined): NDArray {
  const { code, shape, bytes } = reading(name, () => readNpy(file));
  const dtype = asDataType(code);
  if (dtype.isNumeric) return markFrom(name, fromBytes(dtype, shape, bytes));
  const [points, width] = [new Uint32Array(new Uint8Array(bytes).buffer), textWidth(dtype)];
  const character = (point: number): string => (point <= 0x10ffff ? String.fromCodePoint(point) : "\ufffd");
  const text = (at: number): string => {
    const own = points.subarray(at * width, (at + 1) * width);
    return Array.from(own.subarray(0, own.findLastIndex(Boolean) + 1), character).join("");
  };
  return markFrom(name, tabulate(dtype, shape, text));
}

function encode(array: NDArray): Uint8Array {
  const { dtype, shape, size } = array;
  if (dtype.kind === "O") throw unsupported("Saving an array of objects");
  const code = dtype.descriptor.slice(1);
  if (dtype.isNumeric) return writeNpy({ code, shape, bytes: bytesOf(asArray(array, dtype.native)) });
  checkSize(size, dtype.itemsize);
  const points = new Uint32Array(size * textWidth(dtype));
  for (const [at, text] of Array.from(elementsOf<string>(array)).entries()) {
    points.set(
      Array.from(text, (character) => character.codePointAt(0) as number),
      at * textWidth(dtype),
    );
  }
  return writeNpy({ code, shape, bytes: new Uint8Array(points.buffer) });
}

class Archive extends PyObject {
  type = archiveType;
  constructor(
    readonly members: ReadonlyMap<string, Uint8Array>,
    readonly name: string | undefined,
  ) {
    super();
  }

  get names(): string[] {
    return [...this.members.keys()];
  }

  read(key: string): NDArray {
    const member = this.members.get(key.replace(/\.npy$/, ""));
    if (!member)
      throw pyError("KeyError", `${key} is not a file in the archive`, {
        hint: `It has ${this.names.map(quote).join(", ")}.`,
      });
    return decode(member, this.name);
  }
}

const archiveType: PyType = defineClass<Archive>("numpy.lib.npyio.NpzFile", {
  properties: { files: ({ names }) => new PyList(names) },
  methods: {
    __getitem__: (archive, key) => archive.read(asString(key)),
    __contains__: ({ members }, key) => members.has(key as string),
    __iter__: ({ names }) => iteratorOver(names),
    __len__: ({ members }) => members.size,
    __repr__: ({ name, names }) =>
      `NpzFile ${quote(name ?? "object")} with keys: ${names.slice(0, 5).join(", ")}${names.length > 5 ? "..." : ""}`,
    __enter__: (archive) => archive,
    "__exit__(*exception)": () => null,
    "close()": () => null,
    "get(key: str, default=None)": (archive, key: string, otherwise) =>
      archive.members.has(key) ? archive.read(key) : otherwise,
    "keys()": ({ names }) => new PyList(names),
    "values()": (archive) => new PyList(archive.names.map((key) => archive.read(key))),
    "items()": (archive) => new PyList(archive.names.map((key) => pair(key, archive.read(key)))),
  },
});

function archiver(isCompressed: boolean) {
  return (file: Value, { items }: PyTuple, _allowsPickle: Value, named: PyDict): Task<void> => {
    const entries = [...named.entries, ...items.map((item, index) => [`arr_${index}`, item])];
    const members = new Map(entries.map(([key, value]) => [key as string, encode(asArray(value))]));
    return writeBytes(file, writeNpz(members, isCompressed), ".npz");
  };
}

export const routines: Routines = {
  *"load(file, mmap_mode=None, allow_pickle=False)"(file, mode) {
    if (mode !== null && mode !== "r" && mode !== "c")
      throw unsupported("numpy.load with an mmap_mode that writes");
    const [path, name] = [pathOf(file), yield* nameOf(file)];
    const bytes =
      path === undefined ? asBytes(yield* callMethod(file, "read")) : currentRun().files.require(path);
    return isNpz(bytes)
      ? new Archive(
          reading(name, () => readNpz(bytes)),
          name,
        )
      : decode(bytes, name);
  },
  "save(file, arr: array, allow_pickle=True)": (file, array: NDArray) =>
    writeBytes(file, encode(array), ".npy"),
  "savez(file, *args, allow_pickle=True, **kwds)": archiver(false),
  "savez_compressed(file, *args, allow_pickle=True, **kwds)": archiver(true),
};

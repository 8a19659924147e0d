import type { ModuleLoaders } from "../native.ts";

/** Each file in library/ is the module of that dotted name. */
const WRITTEN_IN_PYTHON = import.meta.glob<string>("./library/*.py", { query: "?raw", import: "default" });

/** Those that begin with an underscore are the native halves of modules in library/. */
export const STANDARD_MODULES: ModuleLoaders = {
  ...Object.fromEntries(
    Object.entries(WRITTEN_IN_PYTHON).map(([path, load]) => [
      path.slice("./library/".length, -".py".length),
      async () => ({ source: await load() }),
    ]),
  ),
  _collections: async () => (await import("./collections.ts")).collections,
  _csv: async () => (await import("./csv.ts")).csv,
  _heapq: async () => (await import("./heapq.ts")).heapq,
  _json: async () => (await import("./json.ts")).json,
  _placemat: async () => (await import("./internals.ts")).internals,
  _random: async () => (await import("./random.ts")).random,
  _re: async () => (await import("./re.ts")).re,
  hashlib: async () => (await import("./hashlib.ts")).hashlib,
  io: async () => (await import("./io.ts")).io,
  itertools: async () => (await import("./itertools.ts")).itertools,
  math: async () => (await import("./math.ts")).math,
  operator: async () => (await import("./operator.ts")).operator,
  sys: async () => (await import("./sys.ts")).sys,
  time: async () => (await import("./time.ts")).time,
  warnings: async () => (await import("./warnings.ts")).warnings,
};

/** The modules of `numpy`. Each loads when a program first uses it. */
import type { ModuleLoaders } from "#python/native.ts";
import { currentRun } from "#python/run.ts";
import type { Runtime } from "#runtime/runtime.ts";

const SUBMODULES: ModuleLoaders = {
  "numpy.exceptions": async () => (await import("./numpy.ts")).exceptions,
  "numpy.lib": async () => (await import("./numpy.ts")).lib,
  "numpy.lib.stride_tricks": async () => (await import("./numpy.ts")).strideTricks,
  "numpy.linalg": async () => (await import("./linalg/module.ts")).linalg,
  "numpy.random": async () => (await import("./random/module.ts")).random,
  "numpy.testing": async () => (await import("./assertions.ts")).assertions,
  "numpy.typing": async () => (await import("./numpy.ts")).typing,
};

/** A run finds its runtime through its loader, so arrays work even where the program never imports `numpy`. */
const runtimes = new WeakMap<object, Runtime>();

/** Keep the result: modules are prepared once for each set of loaders. */
export function numpyLoaders(runtime: Runtime): ModuleLoaders {
  const numpy: ModuleLoaders[string] = async () => (await import("./numpy.ts")).numpy;
  runtimes.set(numpy, runtime);
  return { numpy, ...SUBMODULES };
}

export function currentRuntime(): Runtime {
  return runtimes.get(currentRun().loaders.numpy) as Runtime;
}

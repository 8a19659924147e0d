import { KERNEL_LOADERS } from "#libraries/kernels/session.ts";
import { MATPLOTLIB_LOADERS } from "#libraries/matplotlib/state.ts";
import { numpyLoaders } from "#libraries/numpy/loaders.ts";
import { OPDSL_LOADERS } from "#libraries/opdsl/loaders.ts";
import { PYMOOSE_LOADERS } from "#libraries/pymoose/loaders.ts";
import type { ModuleLoaders } from "#python/native.ts";
import type { Runtime } from "#runtime/runtime.ts";

/** What a program can import besides the standard library. */
export function libraryLoaders(runtime: Runtime): ModuleLoaders {
  return {
    ...numpyLoaders(runtime),
    ...PYMOOSE_LOADERS,
    ...MATPLOTLIB_LOADERS,
    ...KERNEL_LOADERS,
    ...OPDSL_LOADERS,
  };
}

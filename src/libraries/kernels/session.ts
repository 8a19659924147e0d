import type { Diagnostic } from "#ir/diagnostic.ts";
import type { KernelRecord } from "#ir/loops/compiled.ts";
import type { ModuleLoaders } from "#python/native.ts";
import { currentRun, type Run } from "#python/run.ts";

/** What the kernel libraries tell whoever runs the program. */
export interface KernelSession {
  /**
   * A kernel has had its first call, whether or not that ended well. `warnings` gives those of all its
   * calls so far.
   */
  add(record: KernelRecord, warnings: () => Diagnostic[]): void;
}

/** A record keeps the contents of arrays up to this size. */
export const MAX_RECORDED_BYTES = 1 << 20;

const sessions = new WeakMap<Run, KernelSession>();

export function attachKernelSession(run: Run, session: KernelSession): void {
  sessions.set(run, session);
}

export function currentKernelSession(): KernelSession {
  return sessions.get(currentRun()) as KernelSession;
}

export const KERNEL_LOADERS: ModuleLoaders = {
  pylog: async () => (await import("../pylog/module.ts")).pylog,
  parakeet: async () => (await import("../parakeet/module.ts")).parakeet,
  "parakeet.testing_helpers": async () => (await import("../parakeet/module.ts")).testingHelpers,
};

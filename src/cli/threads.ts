import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Threads } from "#runtime/runtime.ts";

/** They run `kernel-thread.ts`, which the build puts beside the command, and never keep the process alive. */
export const threads: Threads = {
  cores: availableParallelism(),
  start() {
    const worker = new Worker(new URL(/* @vite-ignore */ "./kernel-thread.js", import.meta.url), { env: {} });
    worker.unref();
    return worker;
  },
};

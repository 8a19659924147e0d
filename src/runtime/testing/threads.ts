// Real helper threads for tests. Node cannot load TypeScript in a worker, so their entry is bundled first.
import { Worker } from "node:worker_threads";
import { build } from "vite";
import { afterAll } from "vitest";

const { output } = await build({
  configFile: false,
  logLevel: "silent",
  build: { ssr: "src/cli/kernel-thread.ts", write: false },
});
const source = new URL(`data:text/javascript,${encodeURIComponent(output[0].code)}`);

const started: Worker[] = [];
afterAll(() => Promise.all(started.map((worker) => worker.terminate())));

export function threadsOf(cores: number) {
  const workers: Worker[] = [];
  function start() {
    const worker = new Worker(source);
    workers.push(worker);
    started.push(worker);
    return worker;
  }
  return { cores, start, workers };
}

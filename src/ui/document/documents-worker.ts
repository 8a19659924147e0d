import { type Remote, wrap } from "comlink";
import type { DocumentsWorker } from "../../../workers/documents.ts";

type Method = (...args: unknown[]) => Promise<unknown>;

/** How to fail each call that has no answer yet. */
const unanswered = new Set<(reason: Error) => void>();
let api: Record<string, Method> | undefined = connect();

function connect(): Record<string, Method> {
  const worker = new Worker(new URL("../../../workers/documents.ts", import.meta.url), { type: "module" });
  worker.onerror = () => {
    worker.terminate();
    api = undefined;
    for (const fail of unanswered)
      fail(
        new Error("The worker that reads and writes notebooks failed. Try again, and a new one will do it."),
      );
    unanswered.clear();
  };
  return wrap<Record<string, Method>>(worker);
}

function ask(method: string, args: unknown[]): Promise<unknown> {
  return new Promise((resolve, reject) => {
    api ??= connect();
    unanswered.add(reject);
    api[method](...args)
      .then(resolve, reject)
      .finally(() => unanswered.delete(reject));
  });
}

/** If the worker dies, its calls fail rather than hang, and the next starts another. */
export const documents = new Proxy({} as Remote<DocumentsWorker>, {
  get:
    (_, method: string) =>
    (...args: unknown[]) =>
      ask(method, args),
});

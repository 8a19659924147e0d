import { LRUCache } from "lru-cache";
import type { Task } from "#ir/task.ts";

const MAX_BYTES = 512 * 2 ** 20;
/** What any entry is taken to cost, however small its result. */
const ENTRY_BYTES = 16 * 2 ** 10;
/** Results that the latest runs did not ask for, in case an edit is undone. An edit leaves about five. */
const MAX_SPARE = 50;
/** Jobs that superseded runs left half done hold their memory, so only the latest few are kept. */
const MAX_UNFINISHED = 3;

/** The results of tasks, by content. A task outlives the run that began it, so the next can carry it on. */
export class Memo {
  private readonly results = new LRUCache<string, object>({ maxSize: MAX_BYTES });
  private readonly unfinished = new LRUCache<string, Task<object>>({
    max: MAX_UNFINISHED,
    dispose: (task) => task.return(undefined as never),
  });

  /** The keys that this run has asked for, and those of the last run that reached its end. */
  private asked = new Set<string>();
  private settled = this.asked;

  /** The task may pause, but not wait. `bytesOf` estimates what its result keeps alive. */
  *get<Result extends object>(
    key: string,
    start: () => Task<Result>,
    bytesOf: (result: Result) => number,
  ): Task<Result> {
    this.asked.add(key);
    for (;;) {
      const known = this.results.get(key);
      if (known) return known as Result;
      const task = this.unfinished.get(key) ?? start();
      this.unfinished.set(key, task);
      let step: ReturnType<typeof task.next> | undefined;
      try {
        step = task.next();
      } finally {
        if (step?.done !== false) this.unfinished.delete(key);
      }
      if (step.done) {
        this.results.set(key, step.value, {
          size: Math.min(ENTRY_BYTES + Math.ceil(bytesOf(step.value as Result)), MAX_BYTES),
        });
        return step.value as Result;
      }
      yield;
    }
  }

  /** Forgets what old versions of the program left, so that a long session of edits holds no more than a short one. */
  beginRun(): void {
    const spare = [...this.results.keys()].filter((key) => !this.asked.has(key) && !this.settled.has(key));
    for (const key of spare.slice(MAX_SPARE)) this.results.delete(key);
    this.asked = new Set();
  }

  /** The run has asked for all that it needs. */
  settle(): void {
    this.settled = this.asked;
    this.unfinished.clear();
  }
}

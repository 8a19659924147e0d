/**
 * Work that can be paused. A bare `yield` marks a point where it may pause, and should come about every
 * millisecond; the driver decides whether to. Yielding a promise waits for it (see `wait`).
 */
export type Task<Result> = Generator<Promise<unknown> | undefined, Result, unknown>;

/** How long a task runs before the thread gets to answer messages. */
const SLICE_MS = 10;

export function* wait<Result>(promise: Promise<Result>): Task<Result> {
  return (yield promise) as Result;
}

/** Runs a task that never waits, without pausing. */
export function finish<Result>(task: Task<Result>): Result {
  for (;;) {
    const step = task.next();
    if (step.done) return step.value;
    if (step.value) throw new Error("This task waits for a promise, so it must be run with drive().");
  }
}

export interface Driver {
  /** Resolves once the thread has had a turn at its other work. Without it the task never pauses. */
  readonly pause?: () => Promise<void>;
  /** Abandons the task at its next pause: its `finally` blocks run, and `drive` rejects with the reason. */
  readonly signal?: AbortSignal;
}

export async function drive<Result>(task: Task<Result>, { pause, signal }: Driver = {}): Promise<Result> {
  let deadline = performance.now() + SLICE_MS;
  let step = task.next();
  while (!step.done) {
    let resume = (): typeof step => task.next();
    if (step.value) {
      resume = await step.value.then(
        (value) => () => task.next(value),
        (error: unknown) => () => task.throw(error),
      );
    } else if (pause && performance.now() > deadline) {
      await pause();
      deadline = performance.now() + SLICE_MS;
    }
    if (signal?.aborted) {
      task.return(undefined as never);
      throw signal.reason;
    }
    step = resume();
  }
  return step.value;
}

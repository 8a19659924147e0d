import type { Diagnostic, Span } from "#ir/diagnostic.ts";
import type { Task } from "#ir/task.ts";
import type { Files } from "./files.ts";
import type { Machine } from "./machine/machine.ts";
import type { Allocation } from "./memory.ts";
import type { ModuleLoaders } from "./native.ts";
import { isTask, type Outcome } from "./outcome.ts";
import type { Namespace, Value } from "./values.ts";

/** One run of a program, as natives see it. */
export interface Run {
  readonly machine: Machine;
  readonly builtins: Namespace;
  /** `sys.modules`. */
  readonly modules: Namespace;
  readonly loaders: ModuleLoaders;
  readonly files: Files;
  /** The text of each cell and file that has run, by source id. */
  readonly sources: Map<string, string>;
  readonly argv: readonly string[];
  readonly seed: number;
  write(stream: "stdout" | "stderr", text: string): void;
  warn(diagnostic: Diagnostic): void;
}

let active: Run | undefined;

/** Makes a run the current one, and returns the one it displaces. Runs may interleave at any pause. */
export function activate(run: Run | undefined): Run | undefined {
  const previous = active;
  active = run;
  return previous;
}

export function currentRun(): Run {
  if (!active) throw new Error("No Python program is running: use Interpreter.perform().");
  return active;
}

/** The call or operator being evaluated in the innermost frame of the user's code. */
export function currentSpan(): Span {
  return currentRun().machine.span();
}

/** The memory meter is told when a string or a sequence is made that is longer than this. */
export const LONG_STRING = 64;
export const LONG_SEQUENCE = 1024;

/** Tells the memory meter of something large, of which one slice of steps could make enough to fill the heap. */
export function noteAllocation(kind: Allocation, bytes: number): void {
  active?.machine.noteAllocation(kind, bytes);
}

/** Declares state of which each run has its own: `const state = perRun(() => new Map())`, then `state()`. */
export function perRun<State>(create: (run: Run) => State): () => State {
  const states = new WeakMap<Run, State>();
  return () => {
    const run = currentRun();
    if (!states.has(run)) states.set(run, create(run));
    return states.get(run) as State;
  };
}

/** Runs a task on the machine's stack instead of JavaScript's. Use it to recurse into nested data. */
export function* nested<Result>(task: Task<Result>): Task<Result> {
  return yield* currentRun().machine.nest(task);
}

/** Gets a result without pausing. Only for hooks that are brief by nature, such as `__hash__` and `__index__`. */
export function immediately<Result>(outcome: Outcome<Result>): Result {
  return isTask(outcome) ? currentRun().machine.complete(outcome) : outcome;
}

const identities = perRun(() => ({ next: 0x7f00_0000_0000, objects: new WeakMap<object, number>() }));
const primitiveIdentities = perRun(() => new Map<Value, object>());

/** `id(value)`, which is the same on every run. */
export function identityOf(value: Value): number {
  const state = identities();
  let key = typeof value === "object" && value !== null ? value : primitiveIdentities().get(value);
  if (!key) {
    key = {};
    primitiveIdentities().set(value, key);
  }
  if (!state.objects.has(key)) {
    state.next += 16;
    state.objects.set(key, state.next);
  }
  return state.objects.get(key) as number;
}

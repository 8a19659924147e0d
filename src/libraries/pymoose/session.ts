import type { Span } from "#ir/diagnostic.ts";
import type { NodeId } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";
import type { Tensor } from "#ir/tensor.ts";
import type { Evaluation, Storage, Traced } from "#pipeline/evaluation.ts";
import { currentRun, type Run } from "#python/run.ts";
import type { Runtime } from "#runtime/runtime.ts";

/** The code of the error for Python that needs a length that only a call would give. */
export const UNKNOWN_SHAPE = "unknown-shape";

/** The data file that each constant derives from. */
export const constantFiles = new WeakMap<Tensor, string>();

export interface Request {
  readonly traced: Traced;
  readonly at: Span;
  readonly traceMs: number;
  /** The function that defines it. */
  readonly func: unknown;
  /** Whether it is compiled only for the program's own use, and so is not listed. */
  readonly isQuiet?: boolean;
  /** Missing where it is only to be compiled. */
  readonly call?: { readonly inputs: ReadonlyMap<NodeId, Tensor>; readonly storage: Storage };
}

/** What the library needs of whoever runs the program. */
export interface Session {
  readonly runtime: Runtime;
  evaluate(request: Request): Task<Evaluation>;
  /** For each computation that has not been run, by what defines it: a task that shows it anyway. */
  readonly unevaluated: Map<unknown, () => Task<unknown>>;
}

const sessions = new WeakMap<Run, Session>();

export function attachSession(run: Run, session: Session): void {
  sessions.set(run, session);
}

export function currentSession(): Session {
  return sessions.get(currentRun()) as Session;
}

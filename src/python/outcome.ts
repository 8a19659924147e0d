import type { Task } from "#ir/task.ts";
import type { Value } from "./values.ts";

/** A result that is either ready or, when it needs Python code or time, a task. The ready form is the fast path. */
export type Outcome<Result = Value> = Result | Task<Result>;

const taskPrototype: object = Object.getPrototypeOf(settle).prototype;

export function isTask<Result>(outcome: Outcome<Result>): outcome is Task<Result> {
  return typeof outcome === "object" && Object.prototype.isPrototypeOf.call(taskPrototype, outcome as object);
}

/** `yield* settle(outcome)` gives the result in either case. */
export function* settle<Result>(outcome: Outcome<Result>): Task<Result> {
  return isTask(outcome) ? yield* outcome : outcome;
}

/** Continues with the result, at once if it is ready. */
export function andThen<First, Second>(
  outcome: Outcome<First>,
  next: (result: First) => Outcome<Second>,
): Outcome<Second> {
  return isTask(outcome) ? chain(outcome, next) : next(outcome);
}

function* chain<First, Second>(task: Task<First>, next: (result: First) => Outcome<Second>): Task<Second> {
  const outcome = next(yield* task);
  return isTask(outcome) ? yield* outcome : outcome;
}

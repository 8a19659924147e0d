import { getSystemErrorMap } from "node:util";

export const DEFAULT_PORT = 4173;

/** A wrong call of the command, as against a fault in the user's program. */
export class UsageError extends Error {}

/** Does something with a path that the user gave, and says in plain words why the system refused. */
export function attempt<Result>(what: string, act: () => Result): Result {
  try {
    return act();
  } catch (error) {
    throw refusal(what, error);
  }
}

export function refusal(what: string, error: unknown): unknown {
  const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return reason ? new UsageError(`Cannot ${what}: ${reason}.`) : error;
}

import type { PyException } from "./errors.ts";
import { type ExceptionName, exceptionTypes, pyError } from "./errors.ts";
import { currentRun, currentSpan, perRun } from "./run.ts";
import type { PyType } from "./values.ts";

interface Filter {
  readonly action: string;
  readonly matches: (message: string) => boolean;
  readonly category: PyType;
}

interface WarningState {
  /** The first that matches decides. */
  filters: readonly Filter[];
  /** Takes warnings instead of the user, inside `catch_warnings(record=True)`. */
  record: ((warning: PyException) => void) | undefined;
  shown: Set<string>;
}

export const warningState = perRun(
  (): WarningState => ({ filters: [], record: undefined, shown: new Set() }),
);

/** Issues a Python warning at the current line, subject to the program's filters. By default each shows once. */
export function warn(category: PyType | ExceptionName, message: string): void {
  const type = typeof category === "string" ? exceptionTypes[category] : category;
  const { filters, record, shown } = warningState();
  const action = filters.find((filter) => type.extends(filter.category) && filter.matches(message))?.action;
  if (action === "ignore") return;
  if (action === "error") throw pyError(type, message);
  const at = currentSpan();
  const key = JSON.stringify([at.source, at.start, type.name, message]);
  if (shown.has(key) && !(action === "always" && record)) return;
  shown.add(key);
  if (record) record(pyError(type, message));
  else
    currentRun().warn({
      severity: "warning",
      code: "python-warning",
      message: `${type.name}: ${message}`,
      at,
    });
}

import { type Diagnostic, DiagnosticError, type Span } from "#ir/diagnostic.ts";
import { type Finding, GraphError } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";

export function locate(finding: Finding, spans: readonly Span[]): Diagnostic {
  return {
    ...finding,
    at: spans[finding.at],
    notes: finding.notes?.map(({ message, at }) => ({ message, at: spans[at] })),
  };
}

/** Runs work on a graph, turning what it says of nodes into what it says of the source. */
export function* locating<Result>(spans: readonly Span[], task: Task<Result>): Task<Result> {
  try {
    return yield* task;
  } catch (error) {
    throw error instanceof GraphError ? new DiagnosticError(locate(error.finding, spans)) : error;
  }
}

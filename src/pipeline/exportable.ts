import { DiagnosticError, type Span } from "#ir/diagnostic.ts";
import type { Traced } from "./evaluation.ts";

export function notExportable(at: Span, message: string, hint?: string): DiagnosticError {
  return new DiagnosticError({ severity: "error", code: "not-exportable", message, hint, at });
}

/** Constants are written into every export, so one that comes from a data file needs the user's word. */
export function checkHoldsNoData({ spans, fromFiles = new Map() }: Traced): void {
  for (const [node, file] of fromFiles) {
    const message = `This constant comes from ${file}, and an export holds data only when it is asked to.`;
    const { diagnostic } = notExportable(
      spans[node],
      message,
      "Pass it as an Argument, or export with data.",
    );
    throw new DiagnosticError({ ...diagnostic, code: "data-in-export" });
  }
}

// The graphs' spans are of the text that they came from, which differs from the cells' while they are out of date.
import type { Span } from "#ir/diagnostic.ts";
import { select, selectSource, shownEvaluation, shownKernel } from "../inspector/view-store.ts";
import { sourcesOf } from "../run-state.ts";
import { carrySpan, pickedSpan } from "./text.ts";

function evaluatedText(cell: string): string | undefined {
  const shown = shownKernel() ?? shownEvaluation();
  return shown && sourcesOf.get(shown)?.get(cell);
}

/** Selects the ops of what the user has picked in a cell's text. */
export function selectText(cell: string, text: string, start: number, end: number): void {
  const span = carrySpan(pickedSpan(cell, text, start, end), text, evaluatedText(cell) ?? text);
  if (span) selectSource(span);
  else select(null);
}

/** Where a span of the shown graph is in its cell's text now. */
export function spanInText(span: Span, text: string): Span | undefined {
  return carrySpan(span, evaluatedText(span.source) ?? text, text);
}

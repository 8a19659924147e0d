import type { Span } from "#ir/diagnostic.ts";

/** Counted from 1. */
export function lineNumberAt(source: string, offset: number): number {
  return source.slice(0, offset).split("\n").length;
}

/** The whole lines that a stretch of text touches. */
export function linesAround(source: string, start: number, end: number): { start: number; end: number } {
  const lineEnd = source.indexOf("\n", Math.max(start, end - 1));
  return { start: source.slice(0, start).lastIndexOf("\n") + 1, end: lineEnd < 0 ? source.length : lineEnd };
}

/** What the user has picked in a cell: their selection, or else the caret's line. */
export function pickedSpan(cell: string, source: string, start: number, end: number): Span {
  return { source: cell, ...(start < end ? { start, end } : linesAround(source, start, end)) };
}

/** The smallest single edit that turns one text into another. */
export function difference(from: string, to: string): { start: number; end: number; text: string } {
  const shorter = Math.min(from.length, to.length);
  let start = 0;
  while (start < shorter && from[start] === to[start]) start += 1;
  let tail = 0;
  while (tail < shorter - start && from.at(-1 - tail) === to.at(-1 - tail)) tail += 1;
  // An editor will not cut between the halves of a surrogate pair.
  if (/[\ud800-\udbff]/.test(from[start - 1] ?? "")) start -= 1;
  if (tail > 0 && /[\udc00-\udfff]/.test(from[from.length - tail])) tail -= 1;
  return { start, end: from.length - tail, text: to.slice(start, to.length - tail) };
}

/** The same span in an edited text; `undefined` if one of its ends was in the part that changed. */
export function carrySpan(span: Span, from: string, to: string): Span | undefined {
  if (from === to) return span;
  const edit = difference(from, to);
  const growth = to.length - from.length;
  if ([span.start, span.end].some((offset) => offset > edit.start && offset < edit.end)) return undefined;
  return {
    ...span,
    start: span.start < edit.end ? span.start : span.start + growth,
    end: span.end <= edit.start ? span.end : span.end + growth,
  };
}

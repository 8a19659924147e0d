/** A stretch of a cell or file, in UTF-16 code units from its start. `end` is exclusive. */
export interface Span {
  readonly source: string;
  readonly start: number;
  readonly end: number;
}

export interface Note<Place = Span> {
  readonly message: string;
  readonly at: Place;
}

/** An edit that would cure a diagnostic. */
export interface Fix {
  readonly title: string;
  readonly at: Span;
  readonly replacement: string;
}

/**
 * Something to tell the user. `Place` is a span once it reaches them; passes, whose results are cached
 * across edits that only move text, point at graph nodes instead.
 */
export interface Diagnostic<Place = Span> {
  readonly severity: "error" | "warning" | "hint";
  /** Stable and in kebab case, for tests and tools. */
  readonly code: string;
  readonly message: string;
  readonly at: Place;
  readonly notes?: readonly Note<Place>[];
  readonly hint?: string;
  readonly fix?: Fix;
}

/** A fault in the user's program that ends its run. No Python `except` can catch it. */
export class DiagnosticError extends Error {
  constructor(readonly diagnostic: Diagnostic) {
    super(diagnostic.message);
  }
}

/** A job past one of the limits in docs/limits.md. Whoever knows the line turns it into a diagnostic. */
export class LimitError extends Error {}

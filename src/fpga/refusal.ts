import type { Span } from "#ir/diagnostic.ts";

/** A kernel that cannot become hardware, or not within the estimator's limits. */
export class NotHardware extends Error {
  constructor(
    message: string,
    readonly at?: Span,
  ) {
    super(message);
  }
}

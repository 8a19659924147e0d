/** One line of the benchmark's table. */
export interface Row {
  readonly name: string;
  readonly ms: number;
  /** A peer or a plainer way to do the same work, timed in the same run. */
  readonly baseline?: { readonly name: string; readonly ms: number };
  /** What the project aims for, or why there is no baseline. */
  readonly target?: string;
}

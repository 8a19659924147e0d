/** A time to stay within, or a least ratio of the baseline's time to ours. */
export type Goal = { readonly ms: number } | { readonly speedUp: number };

/** One timed piece of work. */
export interface Row {
  readonly name: string;
  readonly ms: number;
  /** A peer or a plainer way to do the same work, timed in the same run. */
  readonly baseline?: { readonly name: string; readonly ms: number };
  readonly goal?: Goal;
  readonly note?: string;
}

/** For figures that rows do not fit, such as sizes or several peers. The first column names the others. */
export interface Table {
  readonly caption?: string;
  readonly head: readonly string[];
  readonly body: readonly (readonly string[])[];
}

/** What a group measured. Its rows make one table, and its tables follow. */
export type Figures = readonly (Row | Table)[];

export function figure(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

export function duration(ms: number): string {
  return ms < 999.5 ? `${figure(ms)} ms` : `${figure(ms / 1000)} s`;
}

/** A loss is worded as one, not left as a ratio below 1. */
export function comparison(speedUp: number): string {
  const ratio = (value: number): string =>
    value.toLocaleString("en", { maximumSignificantDigits: value < 100 ? 2 : 3 });
  if (ratio(Math.max(speedUp, 1 / speedUp)) === "1") return "level";
  return speedUp > 1 ? `${ratio(speedUp)}x faster` : `${ratio(1 / speedUp)}x slower`;
}

export function verdict(goal: string, isMet: boolean): string {
  return `${goal}: ${isMet ? "met" : "**missed**"}`;
}

export function judge({ ms, baseline, goal }: Omit<Row, "name">): string {
  if (!goal) return "";
  if ("ms" in goal) return verdict(duration(goal.ms), ms <= goal.ms);
  const wanted = goal.speedUp < 1 ? `at most ${comparison(goal.speedUp)}` : comparison(goal.speedUp);
  return baseline ? verdict(wanted, baseline.ms / ms >= goal.speedUp) : wanted;
}

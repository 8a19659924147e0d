import { format } from "d3";

const withPrefix = format(".3~s");
export const formatCount = format(",");

/** As in `1.41 kB`. NaN stands for a size that is not known yet. */
export function formatBytes(bytes: number): string {
  return Number.isNaN(bytes) ? "? B" : withPrefix(bytes).replace(/[a-zA-Z]?$/, " $&B");
}

export function plural(count: number, noun: string): string {
  return count === 1 ? noun : `${noun}s`;
}

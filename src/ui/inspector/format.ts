import { format } from "d3";

import { formatSize } from "#ui/shell/format.ts";

export const formatCount = format(",");

/** As in `1.41 kB`. NaN stands for a size that is not known yet. */
export function formatBytes(bytes: number): string {
  return Number.isNaN(bytes) ? "? B" : formatSize(bytes);
}

export function plural(count: number, noun: string): string {
  return count === 1 ? noun : `${noun}s`;
}

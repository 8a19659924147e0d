import { format } from "d3";

const withPrefix = format(".3~s");

export function formatSize(bytes: number): string {
  return `${withPrefix(bytes).replace(/[a-z]?$/i, " $&")}B`;
}

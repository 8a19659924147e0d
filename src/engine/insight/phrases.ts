// Amounts and parts of a protocol in words, the same on the page and in the report.
import type { Traffic } from "#analyse/cost.ts";
import type { Graph, NodeId } from "#ir/graph.ts";
import { formatBytes } from "#layout/words.ts";

const LIST = new Intl.ListFormat("en-GB");
const THREE_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const TIME_UNITS = [
  ["h", 3_600_000],
  ["min", 60_000],
  ["s", 1000],
  ["ms", 1],
] as const;

export function listOf(names: readonly string[]): string {
  return LIST.format(names);
}

export function dependence(sizes: readonly string[]): string {
  return `depends on ${sizes.length > 0 ? listOf(sizes) : "the data"}`;
}

/** As in `1.41 kB` or `depends on n`. */
export function formatPayload({ bytes, dependsOn }: Pick<Traffic, "bytes" | "dependsOn">): string {
  return Number.isNaN(bytes) ? dependence(dependsOn) : formatBytes(bytes);
}

export function formatDuration(ms: number): string {
  const [unit, size] = TIME_UNITS.find(([, least]) => ms >= least) ?? (ms === 0 ? ["ms", 1] : ["µs", 0.001]);
  return `${THREE_DIGITS.format(ms / size)} ${unit}`;
}

/** The logical op that a physical node serves, and its innermost step, as in `sigmoid › open`. */
export function roleOf(logical: Graph, physical: Graph, node: NodeId): string {
  const { name } = logical.op(physical.origin(node));
  const step = physical.step(node).name;
  return step ? `${name} › ${step}` : name;
}

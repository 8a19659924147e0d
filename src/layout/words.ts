// The short texts by which nodes, groups and messages go.
import { formatDim } from "#ir/dim.ts";
import type { Graph, NodeId } from "#ir/graph.ts";
import { string } from "#ir/ops/sources.ts";
import { formatType, type Type } from "#ir/type.ts";
import type { Chart } from "./chart.ts";
import type { Group, Iterations, Part } from "./outline.ts";
import type { Messages } from "./traffic.ts";

export interface Label {
  readonly title: string;
  readonly detail: string;
}

const THREE_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const WHOLE = new Intl.NumberFormat("en");
const BYTE_UNITS = ["B", "kB", "MB", "GB", "TB"];
/** The attributes by which users know an op. */
const NAMING_ATTRIBUTES = ["name", "tag", "key"];
/** How much of an iteration is read to say what it does. */
const OPS_SAMPLED = 40;

export function formatBytes(bytes: number): string {
  if (Number.isNaN(bytes)) return "? B";
  if (Number.isInteger(bytes) && bytes < 1000) return `${bytes} B`;
  let unit = 0;
  while (bytes / 1000 ** unit >= 999.5 && unit < BYTE_UNITS.length - 1) unit++;
  return `${THREE_DIGITS.format(bytes / 1000 ** unit)} ${BYTE_UNITS[unit]}`;
}

/** Most counts are small, and a table of thousands would wait for `Intl`. */
export function formatCount(count: number): string {
  return Number.isInteger(count) && Math.abs(count) < 1000 ? String(count) : WHOLE.format(count);
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatRange(first: number, last: number): string {
  return first === last ? `${first}` : `${first}–${last}`;
}

export function formatRounds({ firstRound, lastRound }: Messages): string {
  return `round${firstRound === lastRound ? "" : "s"} ${formatRange(firstRound, lastRound)}`;
}

export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${[...text].slice(0, Math.max(0, length - 1)).join("")}…`;
}

/** As in `ring128 2×3`, or `ring128 [4]` where a lone number would puzzle. */
function shortType(type: Type): string {
  if (type.kind === "unit") return "";
  if (type.kind === "key") return "128 bits";
  if (type.kind !== "tensor") return formatType(type);
  const dims = type.shape?.map((dim) =>
    formatDim(dim)
      .replace(/^.* .*$/, "($&)")
      .replaceAll(" ", ""),
  );
  const shape = dims?.length === 1 ? `[${dims[0]}]` : (dims?.join("×") ?? "[…]");
  return `${type.dtype.name.replace(" ", "")} ${shape}`.trimEnd();
}

export function nodeLabel(graph: Graph, node: NodeId): Label {
  const { op, attributes, type } = graph.signature(node);
  if (type.kind === "string" && op === string) return { title: JSON.stringify(type.text), detail: op.name };
  const name = NAMING_ATTRIBUTES.map((key) => attributes[key]).find((value) => typeof value === "string");
  return { title: name ? `${op.name} ${name}` : op.name, detail: shortType(type) };
}

function iterationsLabel(graph: Graph, { first, period, count, skipped, total, noun }: Iterations): Label {
  const sampled = Array.from({ length: Math.min(period, OPS_SAMPLED) }, (_, index) =>
    graph.op(first + index),
  );
  const body = [...new Set(sampled)].map(({ name }) => name).join(", ");
  if (count === 1) return { title: `${noun} ${skipped + 1} of ${total}`, detail: body };
  const detail = noun === "op" ? counted(count, noun) : `${WHOLE.format(count)} × ${body}`;
  return { title: `${noun}s ${skipped + 1}–${skipped + count}`, detail };
}

export function groupLabel({ subject }: Chart, { iterations, step, selection }: Group): Label {
  if (iterations) return iterationsLabel(subject.graph, iterations);
  return step?.parent ? { title: step.name, detail: "" } : nodeLabel(subject.graph, selection.first);
}

export function partLabel(chart: Chart, part: Part): Label {
  return typeof part === "number" ? nodeLabel(chart.graph, part) : groupLabel(chart, part);
}

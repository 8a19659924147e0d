// From a selection to the nodes that it means. One that outlived its graph, or came in a link, may mean none.
import type { Span } from "#ir/diagnostic.ts";
import { isPausePoint, type NodeId } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";
import type { Chart } from "./chart.ts";
import { type Group, type Outline, type Part, stepKey } from "./outline.ts";
import type { OpsSelection, Selection } from "./selection.ts";
import type { Subject } from "./subject.ts";

/** In rising order. */
export function* selectedOrigins(subject: Subject, selection: Selection): Task<NodeId[]> {
  if (selection.kind === "source") return yield* originsAt(subject.spans, selection.at);
  if (selection.kind === "ops") {
    const length = Math.min(selection.end, subject.graph.size) - selection.first;
    return Array.from({ length }, (_, index) => selection.first + index);
  }
  const physical = subject.priced?.physical;
  return physical && selection.node < physical.size ? [physical.origin(selection.node)] : [];
}

export function* selectedNodes(chart: Chart, selection: Selection): Task<Int32Array> {
  if (chart.priced && selection.kind === "ops") return nodesOfOps(chart, selection);
  if (chart.priced && selection.kind === "node") {
    return selection.node < chart.graph.size ? Int32Array.of(selection.node) : new Int32Array();
  }
  const nodes: NodeId[] = [];
  for (const [index, origin] of (yield* selectedOrigins(chart.subject, selection)).entries()) {
    if (isPausePoint(index)) yield;
    for (const node of chart.nodesOf(origin, origin + 1)) nodes.push(node);
  }
  return Int32Array.from(nodes);
}

function nodesOfOps(chart: Chart, { first, end, steps, link }: OpsSelection): Int32Array {
  let nodes = chart.nodesOf(first, end);
  if (link) {
    const [from, to] = [link.from, link.to].map((host) => chart.subject.hosts.indexOf(host));
    const { lane, arrival } = chart;
    nodes = nodes.filter((node) => arrival[node] && lane[node] === from && lane[arrival[node]] === to);
  }
  if (!steps) return nodes;
  return nodes.filter((node) => {
    const chain = chart.graph.step(chart.home(node)).chain();
    return chain.length >= steps.length && steps.every((key, depth) => stepKey(chain[depth]) === key);
  });
}

/** The ops that a stretch of text holds or, if it holds none, the innermost around it. */
function* originsAt(spans: readonly Span[], at: Span): Task<NodeId[]> {
  const inside: NodeId[] = [];
  let around: NodeId[] = [];
  let shortest = Number.POSITIVE_INFINITY;
  for (let node = 0; node < spans.length; node++) {
    if (isPausePoint(node)) yield;
    const { source, start, end } = spans[node];
    if (source !== at.source || end < at.start || start > at.end) continue;
    if (start >= at.start && end <= at.end) inside.push(node);
    if (end - start < shortest) [around, shortest] = [[], end - start];
    if (end - start === shortest) around.push(node);
  }
  return inside.length > 0 ? inside : around;
}

export function selectionOf(chart: Chart, part: Part): Selection {
  if (typeof part !== "number") return part.selection;
  return chart.priced ? { kind: "node", node: part } : { kind: "ops", first: part, end: part + 1 };
}

/** The keys of the groups that must be open for the selection to be drawn, outermost first. */
export function* groupsAround(outline: Outline, selection: Selection): Task<string[]> {
  const [node] = yield* selectedNodes(outline.chart, selection);
  const depth =
    selection.kind === "node"
      ? Number.POSITIVE_INFINITY
      : (selection.kind === "ops" && selection.steps?.length) || 0;
  const keys: string[] = [];
  for (let group = outline.root; ; ) {
    const { parts } = yield* outline.open(group);
    const inner = parts.find((part): part is Group => typeof part !== "number" && part.nodes.includes(node));
    if (!inner || (inner.step && inner.step.chain().length >= depth)) return keys;
    keys.push(inner.key);
    group = inner;
  }
}

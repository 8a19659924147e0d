import { isPausePoint, type NodeId } from "#ir/graph.ts";

import type { Placement } from "#ir/placement.ts";
import type { Task } from "#ir/task.ts";
import { Chart } from "#layout/chart.ts";
import { hostColour, token } from "#layout/marks.ts";
import { resolveTokens } from "#layout/palette.ts";
import { SECRECIES, type Secrecy } from "#layout/secrecy.ts";
import type { Level, Subject } from "#layout/subject.ts";
import { messagesOf } from "#layout/traffic.ts";
import { formatBytes, formatRounds, nodeLabel } from "#layout/words.ts";

const EDGE_STYLES: Readonly<Record<Secrecy, string>> = {
  key: " [style=dotted]",
  public: " [style=dashed]",
  clear: "",
  secret: ' [color="black:invis:black"]',
};

/** Every node, unfolded, for Graphviz to lay out: a cluster for each placement, and a label on each message. */
export function* toDot(subject: Subject, level: Level): Task<string> {
  const chart = yield* Chart.of(subject, level);
  const { graph } = chart;
  const clusters = new Map<Placement, string[]>(graph.placements().map((placement) => [placement, []]));
  const edges: string[] = [];
  for (let node = 0; node < graph.size; node++) {
    if (isPausePoint(node)) yield;
    const { title, detail } = nodeLabel(graph, node);
    clusters.get(graph.placement(node))?.push(`    n${node} [label=${quote(title, detail)}];`);
    for (const operand of graph.operands(node))
      edges.push(`  n${operand} -> n${node}${edgeStyle(chart, operand, node)};`);
  }

  const subgraphs = [...clusters].flatMap(([placement, nodes], index) => [
    `  subgraph cluster_${index} {`,
    `    label=${quote(placementLabel(placement))}; color="${colourOf(chart, placement)}"; style=rounded;`,
    nodes.join("\n"),
    "  }",
  ]);
  const defaults = '  node [shape=box, style=rounded, fontname="monospace", fontsize=11];';
  return [`digraph ${quote(subject.name)} {`, defaults, ...subgraphs, ...edges, "}", ""].join("\n");
}

function edgeStyle(chart: Chart, operand: NodeId, node: NodeId): string {
  if (chart.arrival[operand] !== node) {
    return EDGE_STYLES[SECRECIES[chart.secrecy[operand]]];
  }
  const message = messagesOf(chart, [operand]);
  const colour = colourOf(chart, chart.graph.placement(operand));
  return ` [label=${quote(formatBytes(message.bytes), formatRounds(message))}, color="${colour}", penwidth=2]`;
}

function placementLabel({ kind, name, hosts }: Placement): string {
  return kind === "host" ? name : `${name}: ${kind} on ${hosts.join(", ")}`;
}

function colourOf(chart: Chart, placement: Placement): string {
  const shared = token(placement.kind === "replicated" ? "secret" : "text-faint");
  return resolveTokens(placement.kind === "host" ? hostColour(chart.lanesOf(placement)[0]) : shared);
}

/** Graphviz reads backslash codes and HTML entities even in a quoted label. */
function quote(...lines: string[]): string {
  const escaped = lines.filter(Boolean).map((line) =>
    line
      .replace(/["\\]/g, "\\$&")
      .replaceAll("&", "&amp;")
      .replace(/\p{Cc}/gu, "\uFFFD"),
  );
  return `"${escaped.join("\\n")}"`;
}

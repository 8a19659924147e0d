import type { Graph, NodeId } from "./graph.ts";
import { formatAttributes, has } from "./op.ts";
import { formatType } from "./type.ts";

/** As in `%7 = sum{axes = [0]}(%4): float64[3] @alice`. */
export function formatNode(graph: Graph, node: NodeId, nameOf = (id: NodeId): string => `%${id}`): string {
  const { op, attributes, type } = graph.signature(node);
  const settings = formatAttributes(attributes);
  const serial = has(op, "unique") && graph.serial(node) > 0 ? ` #${graph.serial(node)}` : "";
  const call = `${op.name}${settings && `{${settings}}`}(${graph
    .operands(node)
    .map((id) => nameOf(id))
    .join(", ")})`;
  return `${nameOf(node)} = ${call}${serial}: ${formatType(type)} @${graph.placement(node).name}`;
}

export function formatGraph(graph: Graph): string {
  return Array.from({ length: graph.size }, (_, node) => `${formatNode(graph, node)}\n`).join("");
}

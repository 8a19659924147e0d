import { type Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";

/** Gives the node of `into` that stands for `node`, or `DROPPED`. `operands` are nodes of `into` already. */
export type Rewriter = (node: NodeId, operands: NodeId[], into: Graph) => NodeId;

/** Builds a graph from another, node by node, in the given order or the graph's own. */
export function* rewrite(graph: Graph, rewriter: Rewriter, order?: Int32Array): Task<Graph> {
  const into = graph.derive();
  const images = new Int32Array(graph.size);
  for (let position = 0; position < graph.size; position++) {
    if (isPausePoint(position)) yield;
    const node = order ? order[position] : position;
    const operands = graph.operands(node);
    for (let index = 0; index < operands.length; index++) operands[index] = images[operands[index]];
    images[node] = rewriter(node, operands, into);
  }
  into.holdings = graph.holdings.moved(images);
  return into;
}

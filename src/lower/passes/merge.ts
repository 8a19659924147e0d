import type { Graph, NodeId } from "#ir/graph.ts";
import { has } from "#ir/op.ts";
import type { Task } from "#ir/task.ts";
import { rewrite } from "./rewrite.ts";

/** Computes each repeated expression once. It runs before lowering, where it cannot merge two masks. */
export function merge(graph: Graph): Task<Graph> {
  const seen = new Map<string, NodeId>();
  return rewrite(graph, (node, operands, into) => {
    const { id, op } = graph.signature(node);
    if (has(op, "unique") || has(op, "effect")) return into.copy(graph, node, operands);
    const key = `${id} ${operands} ${graph.placement(node).name}`;
    const image = seen.get(key) ?? into.copy(graph, node, operands);
    seen.set(key, image);
    return image;
  });
}

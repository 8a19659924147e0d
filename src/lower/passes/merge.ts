import { hashOf, isAlike } from "#ir/alike.ts";
import type { Graph, NodeId } from "#ir/graph.ts";
import { has } from "#ir/op.ts";
import type { Task } from "#ir/task.ts";
import { rewrite } from "./rewrite.ts";

const EMPTY = -1;

/** Computes each repeated expression once. It runs before lowering, where it cannot merge two masks. */
export function merge(graph: Graph): Task<Graph> {
  // The distinct expressions so far, in a hash table that is never more than half full.
  const spareBits = Math.clz32(graph.size) - 1;
  const table = new Int32Array(2 ** (32 - spareBits)).fill(EMPTY);
  return rewrite(graph, (node, operands, into) => {
    const signature = graph.signature(node);
    if (has(signature.op, "unique") || has(signature.op, "effect")) return into.copy(graph, node, operands);
    const isSame = (other: NodeId): boolean =>
      isAlike(into, other, signature, operands) && into.placement(other) === graph.placement(node);

    let slot = hashOf(signature, operands) >>> spareBits;
    while (table[slot] !== EMPTY && !isSame(table[slot])) slot = (slot + 1) % table.length;
    if (table[slot] === EMPTY) table[slot] = into.copy(graph, node, operands);
    return table[slot];
  });
}

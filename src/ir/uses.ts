import { type Graph, isPausePoint } from "./graph.ts";
import type { Task } from "./task.ts";

/** The last node that reads each value, or else the node that makes it. */
export function* findLastUses(graph: Graph): Task<Int32Array> {
  const lastUses = new Int32Array(graph.size);
  for (let node = 0; node < graph.size; node++) {
    if (isPausePoint(node)) yield;
    lastUses[node] = node;
    for (let position = graph.operandCount(node) - 1; position >= 0; position--)
      lastUses[graph.operand(node, position)] = node;
  }
  return lastUses;
}

import { type Graph, isPausePoint } from "#ir/graph.ts";
import { DROPPED } from "#ir/holdings.ts";
import { has } from "#ir/op.ts";
import type { Task } from "#ir/task.ts";
import { rewrite } from "./rewrite.ts";

/** Drops every node that no output or save depends on. */
export function* prune(graph: Graph): Task<Graph> {
  const isLive = new Uint8Array(graph.size);
  for (let node = graph.size - 1; node >= 0; node--) {
    if (isPausePoint(node)) yield;
    if (has(graph.op(node), "effect")) isLive[node] = 1;
    if (!isLive[node]) continue;
    for (let position = graph.operandCount(node) - 1; position >= 0; position--)
      isLive[graph.operand(node, position)] = 1;
  }
  return yield* rewrite(graph, (node, operands, into) =>
    isLive[node] ? into.copy(graph, node, operands) : DROPPED,
  );
}

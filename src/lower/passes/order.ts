import type { Graph } from "#ir/graph.ts";
import { scheduleRounds } from "#ir/rounds.ts";
import type { Task } from "#ir/task.ts";
import { rewrite } from "./rewrite.ts";

/** Puts the nodes in the order in which they run: round by round, and within a round as they were made. */
export function* order(graph: Graph): Task<Graph> {
  const { total, after } = yield* scheduleRounds(graph);
  const next = new Int32Array(total + 2);
  for (const round of after) next[round + 1]++;
  for (let round = 0; round <= total; round++) next[round + 1] += next[round];
  const sorted = new Int32Array(graph.size);
  for (let node = 0; node < graph.size; node++) sorted[next[after[node]]++] = node;
  return yield* rewrite(graph, (node, operands, into) => into.copy(graph, node, operands), sorted);
}

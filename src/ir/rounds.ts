import { type Graph, isPausePoint, type NodeId } from "./graph.ts";
import { receive, send } from "./ops/messages.ts";
import { input, load } from "./ops/storage.ts";
import type { Task } from "./task.ts";

/** When each node of a physical graph runs. */
export interface Rounds {
  /** The most messages on one dependency path. */
  readonly total: number;
  /** How many rounds are over when the node runs: a message sent at r travels in round r + 1. */
  readonly after: Int32Array;
  /** 1 for set-up work, which needs only keys and masks, and so could be done before the inputs exist. */
  readonly isSetup: Uint8Array;
}

/**
 * Work on data runs as early as it can. Set-up runs just ahead of its first use, which takes no longer and
 * keeps a long computation from holding all its masks at once.
 */
export function* scheduleRounds(graph: Graph): Task<Rounds> {
  const after = new Int32Array(graph.size);
  const isSetup = new Uint8Array(graph.size);
  let total = 0;
  for (let node = 0; node < graph.size; node++) {
    let ready = 0;
    let setup = bringsData(graph, node) ? 0 : 1;
    for (let position = graph.operandCount(node) - 1; position >= 0; position--) {
      const operand = graph.operand(node, position);
      ready = Math.max(ready, after[operand]);
      setup &= isSetup[operand];
    }
    after[node] = graph.op(node) === receive ? ready + 1 : ready;
    isSetup[node] = setup;
    total = Math.max(total, after[node]);
    if (isPausePoint(node)) yield;
  }

  const needed = new Int32Array(graph.size).fill(total + 1);
  for (let node = graph.size - 1; node >= 0; node--) {
    if (isSetup[node] && needed[node] <= total && !carriesKey(graph, node)) after[node] = needed[node];
    const deadline = graph.op(node) === receive ? after[node] - 1 : after[node];
    for (let position = graph.operandCount(node) - 1; position >= 0; position--) {
      const operand = graph.operand(node, position);
      needed[operand] = Math.min(needed[operand], deadline);
    }
    if (isPausePoint(node)) yield;
  }
  return { total, after, isSetup };
}

function carriesKey(graph: Graph, node: NodeId): boolean {
  return graph.type(node).kind === "key" || graph.match(node, send)?.purpose === "key";
}

/** Programs often write their data as constants, so what is sent for any reason but set-up counts too. */
function bringsData(graph: Graph, node: NodeId): boolean {
  const op = graph.op(node);
  if (op !== send) return op === input || op === load;
  const purpose = graph.match(node, send)?.purpose;
  return purpose !== "key" && purpose !== "dealt";
}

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
  /** 1 for set-up: keys, masks, and what the dealer deals. It waits for no online message. */
  readonly isSetup: Uint8Array;
}

/** The latest kind of thing that a node waits for. */
const MASKS = 0;
const OWN_INPUTS = 1;
const MESSAGES = 2;

/**
 * Online messages go as early as they can. What waits for none of them runs just ahead of its first use,
 * which takes no longer and keeps a long computation from holding all its masks at once.
 */
export function* scheduleRounds(graph: Graph): Task<Rounds> {
  const after = new Int32Array(graph.size);
  const waitsFor = new Uint8Array(graph.size);
  let total = 0;
  for (let node = 0; node < graph.size; node++) {
    const op = graph.op(node);
    let ready = 0;
    let waits = op === input || op === load ? OWN_INPUTS : MASKS;
    for (let position = graph.operandCount(node) - 1; position >= 0; position--) {
      const operand = graph.operand(node, position);
      ready = Math.max(ready, after[operand]);
      waits = Math.max(waits, waitsFor[operand]);
    }
    after[node] = op === receive ? ready + 1 : ready;
    waitsFor[node] = op === send ? messageKind(graph, node, waits) : waits;
    total = Math.max(total, after[node]);
    if (isPausePoint(node)) yield;
  }

  const needed = new Int32Array(graph.size).fill(total + 1);
  for (let node = graph.size - 1; node >= 0; node--) {
    if (waitsFor[node] !== MESSAGES && needed[node] <= total && !carriesKey(graph, node))
      after[node] = needed[node];
    const deadline = graph.op(node) === receive ? after[node] - 1 : after[node];
    for (let position = graph.operandCount(node) - 1; position >= 0; position--) {
      const operand = graph.operand(node, position);
      needed[operand] = Math.min(needed[operand], deadline);
    }
    if (isPausePoint(node)) yield;
  }
  return { total, after, isSetup: waitsFor.map((waits) => (waits === MASKS ? 1 : 0)) };
}

function carriesKey(graph: Graph, node: NodeId): boolean {
  return graph.type(node).kind === "key" || graph.match(node, send)?.purpose === "key";
}

/**
 * A dealer hides its own inputs inside masks, so what it deals is set-up even where it depends on them. So is
 * a mask that it sends ahead for a reveal.
 */
function messageKind(graph: Graph, node: NodeId, waits: number): number {
  const purpose = graph.match(node, send)?.purpose;
  if (purpose === "reveal" && waits === MASKS) return MASKS;
  return (purpose === "key" || purpose === "dealt") && waits !== MESSAGES ? MASKS : MESSAGES;
}

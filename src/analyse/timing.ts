// How long a physical graph would take on a network. It needs only shapes.
import { isPausePoint, type NodeId } from "#ir/graph.ts";
import { receive, send } from "#ir/ops/messages.ts";
import type { Task } from "#ir/task.ts";
import { messageBytes, type Priced } from "./cost.ts";

/** Each ordered pair of hosts has a link of its own like this. */
export interface Network {
  /** One way, in milliseconds. */
  readonly latency: number;
  /** In megabits a second. */
  readonly bandwidth: number;
}

export const NETWORKS = {
  LAN: { latency: 0.5, bandwidth: 1000 },
  WAN: { latency: 40, bandwidth: 100 },
} as const satisfies Record<string, Network>;

/** All in milliseconds. A message whose size is not known counts as empty, so the time is then a lower bound. */
export interface Timing {
  readonly ms: number;
  /** What the critical path spends its time on. They add up to `ms`. */
  readonly latencyMs: number;
  readonly transferMs: number;
  readonly computeMs: number;
  /** The sends on the chain of waits that ends last, in order. */
  readonly criticalPath: readonly NodeId[];
  /** When each node is over. A send is over once its last bit has left. */
  readonly ends: Float64Array;
}

const NOTHING = -1;
const BYTES_PER_MS_AT_ONE_MBIT = 125;

/**
 * An op starts once it has its operands. A link carries one message at a time, and a host computes one op at a
 * time, both in the graph's order. `computeMs` gives the time of each op that is neither a send nor a receive.
 */
export function* predictTime(
  priced: Priced,
  { latency, bandwidth }: Network,
  computeMs: (node: NodeId) => number = () => 0,
): Task<Timing> {
  const { physical } = priced;
  const durationOf = (node: NodeId): number => {
    const op = physical.op(node);
    if (op === send) return (messageBytes(priced, node) || 0) / (bandwidth * BYTES_PER_MS_AT_ONE_MBIT);
    return op === receive ? latency : computeMs(node);
  };

  const ends = new Float64Array(physical.size);
  const causes = new Int32Array(physical.size);
  /** The last node to take each resource: by host, and then by receiver or, for its processor, by itself. */
  const users = new Map<string, Map<string, NodeId>>();
  let last = NOTHING;
  for (let node = 0; node < physical.size; node++) {
    if (isPausePoint(node)) yield;
    const duration = durationOf(node);
    let cause = NOTHING;
    for (let position = physical.operandCount(node) - 1; position >= 0; position--) {
      const operand = physical.operand(node, position);
      if (cause === NOTHING || ends[operand] > ends[cause]) cause = operand;
    }
    let start = cause === NOTHING ? 0 : ends[cause];
    if (duration > 0 && physical.op(node) !== receive) {
      const { name } = physical.placement(node);
      const resources = users.get(name) ?? new Map<string, NodeId>();
      const resource = physical.match(node, send)?.to ?? name;
      const before = resources.get(resource);
      if (before !== undefined && ends[before] > start) [cause, start] = [before, ends[before]];
      users.set(name, resources.set(resource, node));
    }
    causes[node] = cause;
    ends[node] = start + duration;
    if (last === NOTHING || ends[node] >= ends[last]) last = node;
  }

  const spent = { latencyMs: 0, transferMs: 0, computeMs: 0 };
  const criticalPath: NodeId[] = [];
  for (let node = last; node !== NOTHING; node = causes[node]) {
    const op = physical.op(node);
    spent[op === send ? "transferMs" : op === receive ? "latencyMs" : "computeMs"] += durationOf(node);
    if (op === send) criticalPath.push(node);
  }
  return { ms: last === NOTHING ? 0 : ends[last], ...spent, criticalPath: criticalPath.reverse(), ends };
}

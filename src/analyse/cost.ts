import { type Bindings, type Dim, substituteDim, variablesOf } from "#ir/dim.ts";
import { type Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import { receive, send } from "#ir/ops/messages.ts";
import type { Rounds } from "#ir/rounds.ts";
import type { Task } from "#ir/task.ts";

export interface Traffic {
  messages: number;
  /** Payload, set-up included. NaN while it depends on a size that is not known. */
  bytes: number;
  /** The part of `bytes` that could travel before the inputs exist. */
  setupBytes: number;
  /** The sizes that would have to be known for `bytes` to be. */
  dependsOn: readonly string[];
}

export interface Link extends Traffic {
  readonly from: string;
  readonly to: string;
}

export interface HostCost {
  readonly name: string;
  ops: number;
  sentBytes: number;
  receivedBytes: number;
}

export interface Cost extends Traffic {
  /** The most messages on one dependency path, set-up included. */
  readonly rounds: number;
  readonly hosts: readonly HostCost[];
  readonly links: readonly Link[];
}

/** The cost of some of a graph's nodes. */
export interface GroupCost extends Traffic {
  ops: number;
  /** The most online messages of this group on one dependency path that stays inside it. */
  rounds: number;
}

/** A physical graph, with the sizes that a run found for its variables. */
export interface Priced {
  readonly physical: Graph;
  readonly rounds: Rounds;
  readonly sizes?: Bindings;
}

const NO_SIZES: Bindings = new Map();

const NO_NAMES: readonly string[] = [];

function payloadOf({ physical, sizes = NO_SIZES }: Priced, node: NodeId): Dim {
  const type = physical.type(node);
  return type.kind === "tensor" && type.shape ? substituteDim(type.shape[0], sizes) : null;
}

/** The payload of a send node; NaN while it depends on a size that is not known. */
export function messageBytes(priced: Priced, node: NodeId): number {
  const bytes = payloadOf(priced, node);
  return typeof bytes === "number" ? bytes : Number.NaN;
}

/** The traffic of one send node. */
export function messageTraffic(priced: Priced, node: NodeId): Traffic {
  const traffic = noTraffic();
  charge(traffic, priced, node);
  return traffic;
}

function noTraffic(): Traffic {
  return { messages: 0, bytes: 0, setupBytes: 0, dependsOn: NO_NAMES };
}

function charge(traffic: Traffic, priced: Priced, node: NodeId): void {
  const bytes = messageBytes(priced, node);
  traffic.messages += 1;
  traffic.bytes += bytes;
  if (priced.rounds.isSetup[node]) traffic.setupBytes += bytes;
  if (Number.isNaN(bytes))
    traffic.dependsOn = [...new Set([...traffic.dependsOn, ...variablesOf(payloadOf(priced, node))])];
}

/** `hostNames` gives the order of the hosts, and must include all that the graph uses. */
export function* totalCost(priced: Priced, hostNames: readonly string[]): Task<Cost> {
  const { physical } = priced;
  const total = noTraffic();
  const hosts = hostNames.map((name): HostCost => ({ name, ops: 0, sentBytes: 0, receivedBytes: 0 }));
  const positions = new Map(hostNames.map((name, position) => [name, position]));
  const links = new Map<number, Link>();
  for (let node = 0; node < physical.size; node++) {
    if (isPausePoint(node)) yield;
    const from = positions.get(physical.placement(node).name) as number;
    hosts[from].ops += 1;
    const message = physical.match(node, send);
    if (!message) continue;
    const to = positions.get(message.to) as number;
    const key = from * hosts.length + to;
    const link = links.get(key) ?? { from: hostNames[from], to: message.to, ...noTraffic() };
    links.set(key, link);
    charge(link, priced, node);
    charge(total, priced, node);
    hosts[from].sentBytes += messageBytes(priced, node);
    hosts[to].receivedBytes += messageBytes(priced, node);
  }
  const ordered = [...links].sort(([a], [b]) => a - b).map(([, link]) => link);
  return { ...total, rounds: priced.rounds.total, hosts, links: ordered };
}

/** Costs by any grouping of the nodes: by origin, by source line, by protocol step. */
export function* costBy<Group>(
  priced: Priced,
  groupOf: (node: NodeId) => Group,
): Task<Map<Group, GroupCost>> {
  const { physical, rounds } = priced;
  const costs = new Map<Group, GroupCost>();
  const owners: GroupCost[] = [];
  const depths = new Int32Array(physical.size);
  for (let node = 0; node < physical.size; node++) {
    if (isPausePoint(node)) yield;
    const group = groupOf(node);
    let cost = costs.get(group);
    if (!cost) {
      cost = { ...noTraffic(), ops: 0, rounds: 0 };
      costs.set(group, cost);
    }
    owners.push(cost);
    cost.ops += 1;
    for (let position = physical.operandCount(node) - 1; position >= 0; position--) {
      const operand = physical.operand(node, position);
      if (owners[operand] === cost) depths[node] = Math.max(depths[node], depths[operand]);
    }
    if (physical.op(node) === send) charge(cost, priced, node);
    if (physical.op(node) === receive && !rounds.isSetup[node]) depths[node] += 1;
    cost.rounds = Math.max(cost.rounds, depths[node]);
  }
  return costs;
}

/** The payload that each group of sends carries. It is far quicker than `costBy`, as few nodes are sends. */
export function* bytesBy<Group>(priced: Priced, groupOf: (send: NodeId) => Group): Task<Map<Group, number>> {
  const { physical } = priced;
  const bytes = new Map<Group, number>();
  for (let node = 0; node < physical.size; node++) {
    if (isPausePoint(node)) yield;
    if (physical.op(node) !== send) continue;
    const group = groupOf(node);
    bytes.set(group, (bytes.get(group) ?? 0) + messageBytes(priced, node));
  }
  return bytes;
}

/** What travels in each round, from the first. */
export function* trafficByRound(priced: Priced): Task<Traffic[]> {
  const { physical, rounds } = priced;
  const traffic = Array.from({ length: rounds.total }, noTraffic);
  for (let node = 0; node < physical.size; node++) {
    if (isPausePoint(node)) yield;
    if (physical.op(node) === send) charge(traffic[rounds.after[node]], priced, node);
  }
  return traffic;
}

/** In how many rounds each group of sends has an online message. A host or a link has no paths of its own to count. */
export function* busyRoundsBy<Group>(
  { physical, rounds }: Priced,
  groupOf: (send: NodeId) => Group,
): Task<Map<Group, number>> {
  const counts = new Map<Group, number>();
  const latest = new Map<Group, number>();
  for (let node = 0; node < physical.size; node++) {
    if (isPausePoint(node)) yield;
    if (physical.op(node) !== send || rounds.isSetup[node]) continue;
    const group = groupOf(node);
    if (latest.get(group) !== rounds.after[node]) counts.set(group, (counts.get(group) ?? 0) + 1);
    latest.set(group, rounds.after[node]);
  }
  return counts;
}

/**
 * As `costBy`, but a group's rounds are its online messages on any one path, even one that leaves it and comes
 * back, as in a loop. That takes a pass for each such group, so there should be few: lines, and not nodes.
 */
export function* costThroughout<Group>(
  priced: Priced,
  groupOf: (node: NodeId) => Group,
): Task<Map<Group, GroupCost>> {
  const { physical, rounds } = priced;
  const costs = yield* costBy(priced, groupOf);
  const bounds = yield* busyRoundsBy(priced, groupOf);
  const arrivals = new Map<Group, NodeId[]>();
  for (let node = 0; node < physical.size; node++) {
    if (isPausePoint(node)) yield;
    if (physical.op(node) !== receive || rounds.isSetup[node]) continue;
    if (!arrivals.get(groupOf(node))?.push(node)) arrivals.set(groupOf(node), [node]);
  }

  const depths = new Int32Array(physical.size);
  for (const [group, receives] of arrivals) {
    const cost = costs.get(group) as GroupCost;
    if (cost.rounds === bounds.get(group)) continue;
    for (let node = receives[0], next = 0; next < receives.length; node++) {
      if (isPausePoint(node)) yield;
      let depth = 0;
      for (let position = physical.operandCount(node) - 1; position >= 0; position--) {
        const operand = physical.operand(node, position);
        if (operand >= receives[0]) depth = Math.max(depth, depths[operand]);
      }
      if (node === receives[next]) [depth, next] = [depth + 1, next + 1];
      depths[node] = depth;
      cost.rounds = Math.max(cost.rounds, depth);
    }
  }
  return costs;
}

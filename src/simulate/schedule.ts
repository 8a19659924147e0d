// The state of a run between any two of its ops. It follows from the graph alone, so no value is computed here.
import { bisectLeft } from "d3-array";
import { type Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import { receive, send } from "#ir/ops/messages.ts";
import type { Rounds } from "#ir/rounds.ts";
import type { Task } from "#ir/task.ts";
import { findLastUses } from "#ir/uses.ts";

/** What goes wrong in a run. */
export interface Faults {
  /** Sends whose message is lost. */
  readonly dropped: readonly NodeId[];
  /** Hosts, by position, that run no node from `at` on. */
  readonly stopped: readonly { readonly host: number; readonly at: number }[];
}

const NO_FAULTS: Faults = { dropped: [], stopped: [] };

/** A host that waits or is stuck names the send whose message it lacks. */
export type Activity =
  | { readonly kind: "working" | "done" | "stopped" }
  | { readonly kind: "waiting" | "stuck"; readonly on: NodeId };

/**
 * A position is a number of nodes: those before it have had their turn. A host runs whatever has its operands,
 * so a fault holds up only what depends on it.
 */
export class Schedule {
  /** The position of each node's host. */
  readonly hostOf: Int32Array;
  /** 1 for each node that the faults keep from running. */
  readonly isBlocked: Uint8Array;
  /** Every send, blocked or not, and the receive of each. */
  readonly sends: NodeId[] = [];
  readonly receives = new Map<NodeId, NodeId>();
  /** By host, the nodes that run, and the receives among them. */
  private readonly runs: NodeId[][];
  private readonly arrivals: NodeId[][];
  /** By host, the first of its nodes that is blocked. */
  private readonly firstBlocked: (NodeId | undefined)[] = [];

  private constructor(
    readonly graph: Graph,
    readonly rounds: Rounds,
    hosts: number,
    readonly faults: Faults,
    private readonly lastUses: Int32Array,
  ) {
    this.hostOf = new Int32Array(graph.size);
    this.isBlocked = new Uint8Array(graph.size);
    this.runs = Array.from({ length: hosts }, () => []);
    this.arrivals = Array.from({ length: hosts }, () => []);
  }

  static *of(graph: Graph, rounds: Rounds, hosts: readonly string[], faults = NO_FAULTS): Task<Schedule> {
    const schedule = new Schedule(graph, rounds, hosts.length, faults, yield* findLastUses(graph));
    const { hostOf, isBlocked, lastUses } = schedule;
    const positions = new Map(hosts.map((name, host) => [name, host]));
    const stops = hosts.map((_, host) => schedule.stopOf(host));
    const dropped = new Set(faults.dropped);
    for (let node = 0; node < graph.size; node++) {
      if (isPausePoint(node)) yield;
      const host = positions.get(graph.placement(node).name) as number;
      const op = graph.op(node);
      hostOf[node] = host;
      let blocked = Number(node >= stops[host] || (op === receive && dropped.has(graph.operand(node, 0))));
      for (let position = graph.operandCount(node) - 1; position >= 0; position--)
        blocked |= isBlocked[graph.operand(node, position)];
      isBlocked[node] = blocked;
      if (op === send) schedule.sends.push(node);
      if (op === receive) schedule.receives.set(graph.operand(node, 0), node);
      if (blocked) {
        schedule.firstBlocked[host] ??= node;
        for (const operand of graph.operands(node)) lastUses[operand] = graph.size;
      } else {
        schedule.runs[host].push(node);
        if (op === receive) schedule.arrivals[host].push(node);
      }
    }
    return schedule;
  }

  hasRun(node: NodeId, position: number): boolean {
    return node < position && !this.isBlocked[node];
  }

  /** The op that brought the run to this position. */
  latest(position: number): NodeId | undefined {
    const node = position === 0 ? -1 : this.isBlocked.lastIndexOf(0, position - 1);
    return node < 0 ? undefined : node;
  }

  /** The position at which this many rounds are over and nothing that follows them has run. */
  roundStart(roundsOver: number): number {
    return bisectLeft(this.rounds.after, roundsOver);
  }

  /** How many nodes of a host run between two positions. */
  countRun(host: number, from: number, to: number): number {
    return bisectLeft(this.runs[host], to) - bisectLeft(this.runs[host], from);
  }

  receiverOf(sent: NodeId): number {
    return this.hostOf[this.receives.get(sent) as NodeId];
  }

  /** The values that a host has made or received and still needs, the latest first. */
  heldBy(host: number, position: number): NodeId[] {
    const runs = this.runs[host];
    const held: NodeId[] = [];
    for (let index = bisectLeft(runs, position) - 1; index >= 0; index--) {
      const node = runs[index];
      if (this.lastUses[node] >= position && this.graph.op(node) !== send) held.push(node);
    }
    return held;
  }

  /** The sends whose messages are on their way. */
  inFlight(position: number): NodeId[] {
    const { sends, receives, rounds } = this;
    // A message travels for one round, and the receives of a round are spread through the work that follows it.
    const since = this.roundStart(rounds.after[Math.max(position - 1, 0)] - 1);
    return sends.slice(bisectLeft(sends, since), bisectLeft(sends, position)).filter((sent) => {
      const received = receives.get(sent) as NodeId;
      return received >= position && !this.isBlocked[sent] && !this.faults.dropped.includes(sent);
    });
  }

  activity(host: number, position: number): Activity {
    const { graph, rounds } = this;
    if (position >= this.stopOf(host)) return { kind: "stopped" };
    const upcoming = (nodes: readonly NodeId[]): NodeId | undefined => nodes[bisectLeft(nodes, position)];
    const [next, arrival] = [upcoming(this.runs[host]), upcoming(this.arrivals[host])];
    if (next === undefined) {
      const blocked = this.firstBlocked[host];
      if (blocked === undefined) return { kind: "done" };
      return graph.op(blocked) === receive
        ? { kind: "stuck", on: graph.operand(blocked, 0) }
        : { kind: "working" };
    }
    const isDue = rounds.after[next] <= rounds.after[Math.max(position - 1, 0)];
    if (arrival === undefined || (isDue && next !== arrival)) return { kind: "working" };
    return { kind: "waiting", on: graph.operand(arrival, 0) };
  }

  /** The nearest position, either way, that is just after a node that runs and passes the test; else an end. */
  *find(position: number, direction: 1 | -1, stopsAfter: (node: NodeId) => boolean): Task<number> {
    const { size } = this.graph;
    for (let node = position - 1 + direction; node >= 0 && node < size; node += direction) {
      if (isPausePoint(node)) yield;
      if (!this.isBlocked[node] && stopsAfter(node)) return node + 1;
    }
    return direction > 0 ? size : 0;
  }

  private stopOf(host: number): number {
    return this.faults.stopped.find((stop) => stop.host === host)?.at ?? Number.POSITIVE_INFINITY;
  }
}

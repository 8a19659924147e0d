import { messageBytes, type Priced } from "#analyse/cost.ts";
import { type Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import { receive } from "#ir/ops/messages.ts";
import type { Placement } from "#ir/placement.ts";
import type { Task } from "#ir/task.ts";
import { findSecrecy, KEY } from "./secrecy.ts";
import type { Level, Subject } from "./subject.ts";

/** One level of a computation, with what layout needs to know of every node. */
export class Chart {
  readonly graph: Graph;
  /** Present on the physical level only. */
  readonly priced?: Priced;
  /** Positions in `SECRECIES`. */
  secrecy: Uint8Array = new Uint8Array();
  /** The leftmost lane of each node's placement. */
  readonly lane: Int32Array;
  /** On the physical level, the receive of each send, and 0 for any other node. */
  readonly arrival: Int32Array;
  /** The payload of each send. */
  readonly bytes: Float64Array;
  /** The edges between two logical ops that carry no key, as a node and then its operand, in the nodes' order. */
  readonly crossings: NodeId[] = [];
  private readonly lanes = new Map<Placement, number[]>();
  private readonly byOrigin: Int32Array;
  private readonly originStarts: Int32Array;

  private constructor(
    readonly subject: Subject,
    readonly level: Level,
  ) {
    if (level === "physical" && !subject.priced) throw new Error(`${subject.name} has no physical graph.`);
    this.priced = level === "physical" ? subject.priced : undefined;
    this.graph = this.priced?.physical ?? subject.graph;
    this.lane = new Int32Array(this.graph.size);
    this.arrival = new Int32Array(this.graph.size);
    this.bytes = new Float64Array(this.graph.size);
    this.byOrigin = new Int32Array(this.graph.size);
    this.originStarts = new Int32Array(subject.graph.size + 1);
  }

  static *of(subject: Subject, level: Level): Task<Chart> {
    const chart = new Chart(subject, level);
    const { graph, originStarts } = chart;
    const origins = new Int32Array(graph.size);
    chart.secrecy = yield* findSecrecy(subject.graph, chart.priced?.physical);
    for (let node = 0; node < graph.size; node++) {
      if (isPausePoint(node)) yield;
      chart.lane[node] = chart.lanesOf(graph.placement(node))[0];
      const home = chart.home(node);
      if (home !== node) {
        chart.arrival[home] = node;
        chart.bytes[home] = messageBytes(chart.priced as Priced, home);
      }
      origins[node] = chart.origin(node);
      originStarts[origins[node] + 1]++;
      for (let position = 0, count = graph.operandCount(node); position < count; position++) {
        const operand = graph.operand(node, position);
        if (origins[operand] !== origins[node] && chart.secrecy[operand] !== KEY)
          chart.crossings.push(node, operand);
      }
    }
    for (let origin = 1; origin < originStarts.length; origin++)
      originStarts[origin] += originStarts[origin - 1];
    const next = originStarts.slice();
    for (let node = 0; node < graph.size; node++) {
      if (isPausePoint(node)) yield;
      chart.byOrigin[next[origins[node]]++] = node;
    }
    return chart;
  }

  /** In rising order. */
  lanesOf(placement: Placement): number[] {
    let lanes = this.lanes.get(placement);
    if (!lanes) {
      lanes = placement.hosts.map((host) => this.subject.hosts.indexOf(host)).sort((a, b) => a - b);
      this.lanes.set(placement, lanes);
    }
    return lanes;
  }

  /** A message is drawn as one thing, so a receive goes wherever its send does. */
  home(node: NodeId): NodeId {
    return this.priced && this.graph.op(node) === receive ? this.graph.operand(node, 0) : node;
  }

  origin(node: NodeId): NodeId {
    return this.priced ? this.graph.origin(this.home(node)) : node;
  }

  sendsAmong(nodes: Int32Array): NodeId[] {
    const sends: NodeId[] = [];
    for (let index = 0; index < nodes.length; index++)
      if (this.arrival[nodes[index]]) sends.push(nodes[index]);
    return sends;
  }

  /** The nodes that come from the logical ops in a range. What lies outside the logical graph is ignored. */
  nodesOf(first: NodeId, end: NodeId): Int32Array {
    const last = this.originStarts.length - 1;
    return this.byOrigin.subarray(
      this.originStarts[Math.min(first, last)],
      this.originStarts[Math.min(end, last)],
    );
  }
}

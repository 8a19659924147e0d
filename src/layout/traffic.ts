import type { Priced } from "#analyse/cost.ts";
import type { NodeId } from "#ir/graph.ts";
import type { Placement } from "#ir/placement.ts";

import type { Chart } from "./chart.ts";

/** Some messages, and when they travel. Rounds count from 1. */
export interface Messages {
  readonly sends: readonly NodeId[];
  readonly bytes: number;
  readonly firstRound: number;
  readonly lastRound: number;
}

/** What some nodes do, seen from outside. */
export interface Summary extends Messages {
  readonly lanes: readonly number[];
  /** Set if they all have the same. */
  readonly placement?: Placement;
  /** What to draw as arrows: each message if there are few, and otherwise those of each link together. */
  readonly arrows: readonly Messages[];
}

const MAX_SINGLE_ARROWS = 12;

export function messagesOf(chart: Chart, sends: readonly NodeId[]): Messages {
  let bytes = 0;
  let firstRound = Number.POSITIVE_INFINITY;
  let lastRound = 0;
  for (const send of sends) {
    const round = (chart.priced as Priced).rounds.after[send] + 1;
    bytes += chart.bytes[send];
    firstRound = Math.min(firstRound, round);
    lastRound = Math.max(lastRound, round);
  }
  return { sends, bytes, firstRound, lastRound };
}

export function summarise(chart: Chart, nodes: Int32Array): Summary {
  const placements = new Set<Placement>();
  const laneCount = chart.subject.hosts.length;
  const isUsed = new Uint8Array(laneCount);
  for (let index = 0; index < nodes.length; index++) {
    const lane = chart.lane[nodes[index]];
    // On the physical level a lane has one placement, so most nodes need no look-up.
    if (!isUsed[lane] || !chart.priced) placements.add(chart.graph.placement(nodes[index]));
    isUsed[lane] = 1;
    if (chart.priced && placements.size === laneCount) break;
  }

  const sends = chart.sendsAmong(nodes);
  const bundles = new Map<number, NodeId[]>();
  for (const send of sends) {
    const link = chart.lane[send] * laneCount + chart.lane[chart.arrival[send]];
    const key = sends.length > MAX_SINGLE_ARROWS ? link : send;
    if (!bundles.get(key)?.push(send)) bundles.set(key, [send]);
  }
  const arrows = [...bundles.values()].map((bundle) => messagesOf(chart, bundle));
  const lanes = new Set([...placements].flatMap((placement) => chart.lanesOf(placement)));
  return {
    ...messagesOf(chart, sends),
    lanes: [...lanes].sort((a, b) => a - b),
    placement: placements.size === 1 ? [...placements][0] : undefined,
    arrows: arrows.sort((a, b) => a.firstRound - b.firstRound || a.lastRound - b.lastRound),
  };
}

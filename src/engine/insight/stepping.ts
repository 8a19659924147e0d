// Where a run stands, in words, and how to move through it.

import { messageTraffic } from "#analyse/cost.ts";
import { isPausePoint, type NodeId } from "#ir/graph.ts";
import { has } from "#ir/op.ts";
import { type Purpose, receive, send } from "#ir/ops/messages.ts";
import type { Task } from "#ir/task.ts";
import { stepCaption } from "#layout/glossary.ts";
import type { Selection } from "#layout/selection.ts";
import { counted, nodeLabel } from "#layout/words.ts";
import { type Activity, type Faults, Schedule } from "#simulate/schedule.ts";
import { type Dossier, isAmong } from "./dossier.ts";
import type { Line } from "./lines.ts";
import { formatPayload, roleOf } from "./phrases.ts";
import { rowCountOf, rowOf } from "./timeline.ts";

/** A moment of a run. */
export interface Moment {
  /** How many nodes have had their turn; `null` is the end. */
  readonly step: number | null;
  readonly faults: Faults;
}

export type Unit = "op" | "message" | "round" | "line";

export interface Move {
  /** Without a unit it goes all the way. Any move ends early at a breakpoint. */
  readonly unit?: Unit;
  readonly direction: 1 | -1;
  readonly breakpoints: readonly Pick<Line, "source" | "number">[];
}

export interface Stop {
  readonly position: number;
  /** The op that has just run. */
  readonly node?: NodeId;
  readonly isBreakpoint: boolean;
}

export interface HostStatus {
  readonly name: string;
  readonly kind: Activity["kind"];
  /** As in "waits for bob". */
  readonly text: string;
  /** Why it is stuck, and the send that it lacks. */
  readonly cause?: { readonly text: string; readonly node: NodeId };
}

export interface Standing {
  readonly position: number;
  readonly size: number;
  readonly round: number;
  readonly rounds: number;
  /** Where the rounds start, if they are few enough to mark. */
  readonly marks: readonly number[];
  /** What has just happened, why, and at which line. */
  readonly event: string;
  readonly purpose?: string;
  readonly line?: Line;
  readonly hosts: readonly HostStatus[];
  /** What the faults do to the results. */
  readonly damage?: string;
  /** The timeline's length, its current row, and the first that shows some of the selection. */
  readonly rows: number;
  readonly row: number;
  readonly selectedRow?: number;
  /** The selected send, if one is. */
  readonly message?: NodeId;
}

const MAX_MARKS = 60;

const CONTENTS: Readonly<Record<Purpose, string>> = {
  key: "a key",
  masked: "a masked value",
  dealt: "a dealt share",
  reveal: "the missing part of a secret",
  clear: "a value in the clear",
  size: "a size",
};

export function scheduleOf(dossier: Dossier, faults: Faults): Task<Schedule> {
  const { physical, rounds } = dossier.priced;
  return dossier.remember("schedule", [JSON.stringify(faults)], () =>
    Schedule.of(physical, rounds, dossier.traced.hosts, faults),
  );
}

/** A step from a link, or from before an edit, may lie past the end. */
export function positionOf({ graph }: Schedule, { step }: Moment): number {
  return Math.min(step ?? graph.size, graph.size);
}

export function* move(dossier: Dossier, moment: Moment, { unit, direction, breakpoints }: Move): Task<Stop> {
  const schedule = yield* scheduleOf(dossier, moment.faults);
  const lines = yield* dossier.lines();
  const { graph, rounds, isBlocked } = schedule;
  const lineOf = (node: NodeId): Line | undefined =>
    node >= 0 && node < graph.size ? lines.at(graph.origin(node)) : undefined;
  const entersBreakpoint = (node: NodeId): boolean => {
    const line = lineOf(node);
    if (line === lineOf(node - 1)) return false;
    return breakpoints.some(({ source, number }) => number === line?.number && source === line.source);
  };
  const endsUnit = {
    op: () => true,
    message: (node: NodeId) => graph.op(node) === send,
    round: (node: NodeId) => rounds.after[node] !== rounds.after[isBlocked.indexOf(0, node + 1)],
    line: (node: NodeId) => lineOf(node) !== lineOf(isBlocked.indexOf(0, node + 1)),
    all: () => false,
  }[unit ?? "all"];
  const stopsAfter = (node: NodeId): boolean => endsUnit(node) || entersBreakpoint(node);
  const position = yield* schedule.find(positionOf(schedule, moment), direction, stopsAfter);
  const node = schedule.latest(position);
  return { position, node, isBreakpoint: node === position - 1 && entersBreakpoint(node) };
}

function contentOf(dossier: Dossier, sent: NodeId): string {
  return CONTENTS[dossier.purposeOf(sent)];
}

function describeEvent(dossier: Dossier, { graph }: Schedule, node: NodeId): string {
  const host = graph.placement(node).name;
  const message = graph.match(node, send);
  if (message) {
    const size = formatPayload(messageTraffic(dossier.priced, node));
    return `${host} sends ${message.to} ${contentOf(dossier, node)} (${size})`;
  }
  if (graph.op(node) !== receive) return `${host} runs ${nodeLabel(graph, node).title}`;
  const sent = graph.operand(node, 0);
  return `${host} receives ${contentOf(dossier, sent)} from ${graph.placement(sent).name}`;
}

function statusOf(dossier: Dossier, schedule: Schedule, host: number, position: number): HostStatus {
  const { traced } = dossier;
  const { graph, faults, hostOf, rounds } = schedule;
  const name = traced.hosts[host];
  const activity = schedule.activity(host, position);
  const { kind } = activity;
  if (!("on" in activity)) return { name, kind, text: kind };
  const node = activity.on;
  const sender = graph.placement(node).name;
  if (kind === "waiting") return { name, kind, text: `waits for ${sender}` };
  const hasStopped = faults.stopped.some((stop) => stop.host === hostOf[node] && stop.at <= node);
  const why = !schedule.isBlocked[node]
    ? "it was dropped"
    : `${sender} ${hasStopped ? "has stopped" : "is stuck too"}`;
  const need = `${contentOf(dossier, node)} from ${sender} in round ${rounds.after[node] + 1}`;
  const text = `${name} needs ${need} (${roleOf(traced.graph, graph, node)}), but ${why}.`;
  return { name, kind, text: `stuck on ${sender}`, cause: { text, node } };
}

function* damageOf(dossier: Dossier, schedule: Schedule): Task<string | undefined> {
  const { graph, faults, isBlocked } = schedule;
  if (faults.dropped.length + faults.stopped.length === 0) return undefined;
  return yield* dossier.remember("damage", [schedule], function* () {
    const results = [0, 0];
    for (let node = 0; node < graph.size; node++) {
      if (isPausePoint(node)) yield;
      if (has(graph.op(node), "effect")) results[isBlocked[node]]++;
    }
    const [kept, lost] = results;
    if (lost === 0) return "Every result still arrives.";
    return kept === 0
      ? "No result arrives."
      : `${lost} of ${counted(kept + lost, "result")} will never arrive.`;
  });
}

export function* standingAt(dossier: Dossier, moment: Moment, selection: Selection | null): Task<Standing> {
  const schedule = yield* scheduleOf(dossier, moment.faults);
  const lines = yield* dossier.lines();
  const { graph, rounds, sends } = schedule;
  const position = positionOf(schedule, moment);
  const node = schedule.latest(position);
  const selected = yield* dossier.selectedNodes(selection);
  const firstSend = selected.find((each) => isAmong(sends, each));
  const caption = node === undefined ? "" : stepCaption(graph.step(node).name);
  return {
    position,
    size: graph.size,
    round: Math.min((node === undefined ? 0 : rounds.after[node]) + 1, rounds.total),
    rounds: rounds.total,
    marks: Array.from({ length: rounds.total > MAX_MARKS ? 0 : rounds.total }, (_, over) =>
      schedule.roundStart(over + 1),
    ),
    event: node === undefined ? "Nothing has run yet" : describeEvent(dossier, schedule, node),
    purpose: caption ? `to ${caption}` : undefined,
    line: node === undefined ? undefined : lines.at(graph.origin(node)),
    hosts: dossier.traced.hosts.map((_, host) => statusOf(dossier, schedule, host, position)),
    damage: yield* damageOf(dossier, schedule),
    rows: rowCountOf(schedule),
    row: node === undefined ? 0 : rowOf(schedule, node),
    selectedRow: selected.length > 0 ? rowOf(schedule, firstSend ?? selected[0]) : undefined,
    message: selection?.kind === "node" ? firstSend : undefined,
  };
}

// The message-sequence chart: for each round a row of local work, and then a row for each message that it sends.
import { bisectLeft, bisector, range } from "d3-array";
import { messageBytes } from "#analyse/cost.ts";
import type { Timing } from "#analyse/timing.ts";
import type { NodeId } from "#ir/graph.ts";
import { send } from "#ir/ops/messages.ts";
import type { Task } from "#ir/task.ts";
import { formatBytes } from "#layout/words.ts";
import type { Schedule } from "#simulate/schedule.ts";
import { type Attention, type Dossier, isAmong } from "./dossier.ts";
import type { Line } from "./lines.ts";
import { formatDuration, roleOf } from "./phrases.ts";

/** The rows from `from` up to but not including `to`. */
export interface Stretch {
  readonly from: number;
  readonly to: number;
}

export interface WorkRow {
  readonly kind: "work";
  readonly index: number;
  /** Missing for the work that follows the last round. */
  readonly round?: number;
  /** The position at which this work starts. */
  readonly start: number;
  /** By host. */
  readonly work: readonly { readonly ops: number; readonly done: number; readonly isSelected: boolean }[];
}

export interface MessageRow {
  readonly kind: "message";
  readonly index: number;
  readonly node: NodeId;
  /** Hosts, by position. */
  readonly from: number;
  readonly to: number;
  readonly purpose: string;
  /** Missing while it depends on a size that is not known. */
  readonly size?: string;
  readonly role: string;
  readonly line: Line;
  readonly state: "unsent" | "in flight" | "delivered" | "dropped" | "never sent";
  readonly isSetup: boolean;
  readonly isSelected: boolean;
  /** When it is predicted to arrive. */
  readonly arrival: string;
  readonly isCritical: boolean;
}

export type TimelineRow = WorkRow | MessageRow;

export function rowCountOf({ rounds, sends }: Schedule): number {
  return rounds.total + 1 + sends.length;
}

function workRowOf(schedule: Schedule, roundsOver: number): number {
  return roundsOver + bisectLeft(schedule.sends, schedule.roundStart(roundsOver));
}

export function rowOf(schedule: Schedule, node: NodeId): number {
  const roundsOver = schedule.rounds.after[node];
  if (schedule.graph.op(node) !== send) return workRowOf(schedule, roundsOver);
  return roundsOver + 1 + bisectLeft(schedule.sends, node);
}

function stateOf(schedule: Schedule, sent: NodeId, position: number): MessageRow["state"] {
  if (schedule.isBlocked[sent]) return "never sent";
  if (schedule.faults.dropped.includes(sent)) return "dropped";
  if (sent >= position) return "unsent";
  return schedule.hasRun(schedule.receives.get(sent) as NodeId, position) ? "delivered" : "in flight";
}

export function* timelineRows(
  dossier: Dossier,
  schedule: Schedule,
  timing: Timing,
  position: number,
  { selection, ...stretch }: Stretch & Pick<Attention, "selection">,
): Task<TimelineRow[]> {
  const { graph, rounds, sends, hostOf } = schedule;
  const { traced, priced } = dossier;
  const lines = yield* dossier.lines();
  const selected = yield* dossier.selectedNodes(selection);

  function workRow(index: number, roundsOver: number): WorkRow {
    const [start, end] = [schedule.roundStart(roundsOver), schedule.roundStart(roundsOver + 1)];
    const chosen = selected.subarray(bisectLeft(selected, start), bisectLeft(selected, end));
    const work = traced.hosts.map((_, host) => ({
      ops: schedule.countRun(host, start, end),
      done: schedule.countRun(host, start, Math.max(start, Math.min(position, end))),
      isSelected: chosen.some((node) => hostOf[node] === host && graph.op(node) !== send),
    }));
    return {
      kind: "work",
      index,
      round: roundsOver < rounds.total ? roundsOver + 1 : undefined,
      start,
      work,
    };
  }

  function messageRow(index: number, node: NodeId): MessageRow {
    const received = schedule.receives.get(node) as NodeId;
    const bytes = messageBytes(priced, node);
    return {
      kind: "message",
      index,
      node,
      from: hostOf[node],
      to: hostOf[received],
      purpose: dossier.purposeOf(node),
      size: Number.isNaN(bytes) ? undefined : formatBytes(bytes),
      role: roleOf(traced.graph, graph, node),
      line: lines.at(graph.origin(node)),
      state: stateOf(schedule, node, position),
      isSetup: rounds.isSetup[node] === 1,
      isSelected: isAmong(selected, node) || isAmong(selected, received),
      arrival: formatDuration(timing.ends[received]),
      isCritical: isAmong(timing.criticalPath, node),
    };
  }

  const { right: roundAfter } = bisector((roundsOver: number) => workRowOf(schedule, roundsOver));
  const allRounds = range(rounds.total + 1);
  return range(stretch.from, Math.min(stretch.to, rowCountOf(schedule))).map((index) => {
    const roundsOver = roundAfter(allRounds, index) - 1;
    return workRowOf(schedule, roundsOver) === index
      ? workRow(index, roundsOver)
      : messageRow(index, sends[index - roundsOver - 1]);
  });
}

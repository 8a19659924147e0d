// What the Cost tab shows beside its tables.
import { range } from "d3-array";
import { trafficByRound } from "#analyse/cost.ts";
import type { Task } from "#ir/task.ts";
import { formatRange } from "#layout/words.ts";
import { type CostRow, costSheet, type Figures, figuresOf } from "./cost-sheet.ts";
import type { Attention, Dossier } from "./dossier.ts";

/** One round or, where there are too many to draw, several. */
export interface RoundBar extends Figures {
  readonly label: string;
  readonly rounds: number;
}

/** Rows, by their keys. */
export interface CostMarks {
  readonly selected: ReadonlySet<string>;
  readonly dimmed: ReadonlySet<string>;
}

const MAX_BARS = 96;

export function* roundBars(dossier: Dossier): Task<RoundBar[]> {
  const traffic = yield* trafficByRound(dossier.priced);
  const stride = Math.ceil(traffic.length / MAX_BARS);
  return range(0, traffic.length, stride).map((first) => {
    const rounds = traffic.slice(first, first + stride);
    const total = (amount: "messages" | "bytes" | "setupBytes"): number =>
      rounds.reduce((all, round) => all + round[amount], 0);
    const dependsOn = [...new Set(rounds.flatMap((round) => round.dependsOn))];
    return {
      label: formatRange(first + 1, first + rounds.length),
      rounds: rounds.length,
      ...figuresOf({
        messages: total("messages"),
        bytes: total("bytes"),
        setupBytes: total("setupBytes"),
        dependsOn,
      }),
    };
  });
}

export function* costMarks(dossier: Dossier, { selection, viewer }: Attention): Task<CostMarks> {
  const { tables } = yield* costSheet(dossier);
  const [lines, sites] = [yield* dossier.lines(), yield* dossier.sites()];
  const link = selection?.kind === "ops" ? selection.link : undefined;
  const isWholeLink =
    link !== undefined && selection?.kind === "ops" && selection.end - selection.first === sites.length;
  const origins = isWholeLink ? [] : yield* dossier.selectedOrigins(selection);
  const seen = yield* dossier.seenBy(viewer);

  /** The lines and the first ops of the sites that have these ops. */
  const placesOf = (ops: readonly number[]): Set<unknown> =>
    new Set(ops.flatMap((origin) => [lines.at(origin), sites[origin].origins[0]]));
  const chosen = placesOf(origins);
  const isViewed = dossier.laneOf(viewer) >= 0;
  const visible = placesOf(isViewed ? range(seen.length).filter((origin) => seen[origin]) : []);

  const ends = link ? [link.from, link.to] : yield* hostsOfNode(dossier, selection);
  const isSelected = ({ origin, line, hosts }: CostRow): boolean =>
    hosts ? hosts.every((host, position) => host === ends[position]) : chosen.has(origin ?? line);
  const isDimmed = ({ origin, line, hosts }: CostRow): boolean =>
    isViewed && !(hosts ? hosts.includes(viewer as string) : visible.has(origin ?? line));
  const rows = tables.flatMap((table) => table.rows);
  const keysOf = (test: (row: CostRow) => boolean): Set<string> =>
    new Set(rows.filter(test).map(({ key }) => key));
  return { selected: keysOf(isSelected), dimmed: keysOf(isDimmed) };
}

/** The host of a selected host op, and then the receiver if it is a send. */
function* hostsOfNode(dossier: Dossier, selection: Attention["selection"]): Task<string[]> {
  const [node] = selection?.kind === "node" ? yield* dossier.selectedNodes(selection) : [];
  if (node === undefined) return [];
  const { graph, arrival } = yield* dossier.chart("physical");
  return (arrival[node] ? [node, arrival[node]] : [node]).map((end) => graph.placement(end).name);
}

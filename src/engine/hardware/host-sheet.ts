// One host, as the FPGA tab shows it.
import { NETWORKS, type Network } from "#analyse/timing.ts";
import type { Area } from "#fpga/devices.ts";
import type { EngineUse, HostEstimate } from "#fpga/hosts/estimate.ts";
import type { EngineKind } from "#fpga/hosts/kinds.ts";
import { isPausePoint } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";
import type { Selection } from "#layout/selection.ts";
import { counted, formatBytes } from "#layout/words.ts";
import type { Dossier } from "../insight/dossier.ts";
import type { Line } from "../insight/lines.ts";
import { formatDuration } from "../insight/phrases.ts";
import { presetOf } from "../insight/prediction.ts";
import { hostEstimate, millisecondsOf, type Verdict, verdictOf } from "./hosts.ts";
import type { HardwareSettings } from "./settings.ts";
import { boardName } from "./targets.ts";

const MAX_LINES = 200;

export interface EngineRow extends Pick<EngineUse, "lanes" | "area" | "cycles" | "ops"> {
  readonly name: string;
  readonly title: string;
  readonly kind: EngineKind;
  /** The names of the ops that run on it. */
  readonly serves: readonly string[];
  /** The cycles of it that the selection takes. */
  readonly selectedCycles: number;
}

export interface LineRow {
  readonly line: Line;
  readonly ops: number;
  readonly cycles: number;
  readonly time: string;
  /** What it spends its cycles on. */
  readonly byKind: Partial<Record<EngineKind, number>>;
  readonly isSelected: boolean;
}

export interface HostSheet
  extends Pick<HostEstimate, "area" | "cycles" | "mostParallelism" | "guesses">,
    Verdict {
  readonly host: string;
  readonly board: string;
  readonly freq: number;
  readonly predicts: string;
  readonly meaning: string;
  readonly capacity?: Area;
  /** The preset that the network is, if it is one, and all of them. */
  readonly network?: string;
  readonly networks: Readonly<Record<string, Network>>;
  readonly engines: readonly EngineRow[];
  readonly buffers: { readonly detail: string; readonly area: Area };
  /** The slowest first. */
  readonly lines: readonly LineRow[];
  /** What the selection takes on this host, if it has ops there. */
  readonly selected?: string;
}

export interface HostQuestion {
  readonly host: string;
  readonly settings: HardwareSettings;
  readonly network: Network | null;
  readonly selection: Selection | null;
}

export function* hostSheet(dossier: Dossier, question: HostQuestion): Task<HostSheet> {
  const { host, settings, selection } = question;
  const network = question.network ?? NETWORKS.LAN;
  const estimate = yield* hostEstimate(dossier, host, settings);
  const { plan, target, opCycles, jobCycles, buffers, area, cycles, mostParallelism, guesses } = estimate;
  const { physical } = dossier.priced;
  const lines = yield* dossier.lines();
  const chosen = new Set(yield* dossier.selectedNodes(selection));

  const byLine = new Map<
    Line,
    { ops: number; cycles: number; byKind: LineRow["byKind"]; isSelected: boolean }
  >();
  const selectedCycles = new Map<string, number>();
  const selected = { ops: 0, cycles: 0 };
  for (let node = 0; node < physical.size; node++) {
    if (isPausePoint(node)) yield;
    const { id } = physical.signature(node);
    const taken = opCycles.get(id);
    if (!taken || physical.placement(node).name !== host) continue;
    const line = lines.at(physical.origin(node));
    const row = byLine.get(line) ?? { ops: 0, cycles: 0, byKind: {}, isSelected: false };
    byLine.set(line, row);
    const isSelected = chosen.has(node);
    row.isSelected ||= isSelected;
    for (const tally of isSelected ? [row, selected] : [row]) {
      tally.ops++;
      tally.cycles += taken;
    }
    for (const job of plan.work.get(id)?.jobs ?? []) {
      const [{ about, name }, spent] = [job.engine, jobCycles.get(job) as number];
      row.byKind[about.kind] = (row.byKind[about.kind] ?? 0) + spent;
      if (isSelected) selectedCycles.set(name, (selectedCycles.get(name) ?? 0) + spent);
    }
  }

  const timeOf = (taken: number): string => formatDuration(millisecondsOf(taken, target));
  const work = [...plan.work.values()];
  const sizes = `${formatBytes(plan.bufferBytes)} of values and ${formatBytes(plan.tableBytes)} of tables`;
  return {
    ...(yield* verdictOf(estimate, dossier, network)),
    host,
    area,
    cycles,
    mostParallelism,
    guesses,
    board: boardName(target),
    freq: target.freq,
    predicts: target.costs.predicts,
    meaning: target.costs.meaning,
    capacity: target.device.capacity,
    network: presetOf(network),
    networks: NETWORKS,
    engines: estimate.engines.map(({ engine, lanes, area, cycles, ops }) => ({
      ...{ lanes, area, cycles, ops, name: engine.name, title: engine.about.title, kind: engine.about.kind },
      serves: [
        ...new Set(
          work.flatMap(({ call, jobs }) => (jobs.some((job) => job.engine === engine) ? call.op.name : [])),
        ),
      ],
      selectedCycles: selectedCycles.get(engine.name) ?? 0,
    })),
    buffers: { detail: `${sizes}, in ${buffers.home}`, area: buffers.area },
    lines: [...byLine]
      .sort(([, one], [, other]) => other.cycles - one.cycles)
      .slice(0, MAX_LINES)
      .map(([line, row]) => ({ ...row, line, time: timeOf(row.cycles) })),
    selected:
      selected.ops > 0
        ? `${counted(selected.ops, "host op")}, ${counted(selected.cycles, "cycle")}, ${timeOf(selected.cycles)}`
        : undefined,
  };
}

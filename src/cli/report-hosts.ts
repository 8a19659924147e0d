// What `report` says of a computation's hosts as FPGAs.
import type { Network } from "#analyse/timing.ts";
import { hostEstimate, type Verdict, verdictOf } from "#engine/hardware/hosts.ts";
import type { HardwareSettings } from "#engine/hardware/settings.ts";
import type { Dossier } from "#engine/insight/dossier.ts";
import type { Lines } from "#engine/insight/lines.ts";
import type { HostEstimate } from "#fpga/hosts/estimate.ts";
import { NotHardware } from "#fpga/refusal.ts";
import type { Task } from "#ir/task.ts";

export interface HostFindings {
  readonly estimate: HostEstimate;
  /** One for each network. */
  readonly verdicts: readonly Verdict[];
  readonly lines: Lines;
}

/** A host is left out if it runs a kernel that cannot be hardware. */
export function* examineHosts(
  dossier: Dossier,
  settings: HardwareSettings,
  networks: readonly Network[],
): Task<HostFindings[]> {
  const all: HostFindings[] = [];
  for (const host of dossier.traced.hosts) {
    try {
      const estimate = yield* hostEstimate(dossier, host, settings);
      const verdicts: Verdict[] = [];
      for (const network of networks) verdicts.push(yield* verdictOf(estimate, dossier, network));
      all.push({ estimate, verdicts, lines: yield* dossier.lines() });
    } catch (error) {
      if (!(error instanceof NotHardware)) throw error;
    }
  }
  return all;
}

/** Each engine gives one of the loops, with the line and the trips of the op that keeps it busiest. */
export function hostEntry({ estimate, verdicts, lines }: HostFindings): object {
  const {
    plan,
    target,
    area,
    cycles,
    engines,
    buffers,
    parallelism,
    mostParallelism = null,
    guesses,
  } = estimate;
  const [{ fits, computeMs }] = verdicts;
  const isKnown = plan.assumed.length === 0;
  return {
    part: target.device.part,
    predicts: target.costs.predicts,
    ...area,
    cycles: isKnown ? cycles : null,
    loops: engines.map(({ engine, estimate: { loops }, heaviest }) => {
      const slowest = loops.reduce((most, loop) => ((loop.ii ?? 0) > (most.ii ?? 0) ? loop : most));
      return {
        line: lines.at(heaviest.origin).number,
        trips: heaviest.points,
        ii: slowest.ii,
        limitedBy: slowest.limitedBy,
        engine: engine.name,
      };
    }),
    freq: target.freq,
    parallelism,
    mostParallelism,
    fits,
    computeMs: isKnown ? computeMs : null,
    waitsOn: verdicts.map(({ waitsOn }) => (isKnown ? waitsOn : null)),
    engines: engines.map(({ engine, lanes, area, ops, cycles }) => ({
      name: engine.name,
      kind: engine.about.kind,
      lanes,
      ...area,
      ops,
      cycles: isKnown ? cycles : null,
    })),
    buffers: { bytes: plan.bufferBytes, tableBytes: plan.tableBytes, in: buffers.home, ...buffers.area },
    guesses,
  };
}

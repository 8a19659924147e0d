// A computation's hosts on FPGAs: their estimates, the time of the run, and what each would wait for.
import { type Network, predictTime } from "#analyse/timing.ts";
import { RESOURCES, shareOf } from "#fpga/devices.ts";
import { estimateHost, type HostEstimate } from "#fpga/hosts/estimate.ts";
import { type HostPlan, planHost, STAND_IN_LENGTH } from "#fpga/hosts/plan.ts";
import { resolveTarget, type Target } from "#fpga/target.ts";
import type { NodeId } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";
import type { Dossier } from "../insight/dossier.ts";
import { formatDuration, listOf } from "../insight/phrases.ts";
import type { HardwareSettings } from "./settings.ts";
import { boardName } from "./targets.ts";

const RESOURCE_NAMES = { lut: "LUTs", ff: "flip-flops", dsp: "DSPs", bram18k: "block RAM", uram: "URAM" };

/** Whether a host fits, and what it would then wait for. */
export interface Verdict {
  /** Null if the part's size is not known. */
  readonly fits: boolean | null;
  readonly waitsOn: "network" | "arithmetic" | "memory";
  /** What its own ops take, and what the run would if computing took no time. */
  readonly computeMs: number;
  readonly networkMs: number;
  /** A sentence that follows the host's name. */
  readonly fit: string;
  /** The two times in words, the longer first. */
  readonly detail: string;
}

export function planOf(dossier: Dossier, host: string): Task<HostPlan> {
  return dossier.remember(`plan of ${host}`, [], () => planHost(dossier.priced, host));
}

/** No HLS report covers what hosts run, so by default it predicts what synthesis can check. */
export function hostEstimate(
  dossier: Dossier,
  host: string,
  { board, tool = "yosys", parallelism = 1 }: HardwareSettings,
): Task<HostEstimate> {
  return dossier.remember(`estimate of ${host}`, [board, tool, parallelism], function* () {
    return yield* estimateHost(yield* planOf(dossier, host), resolveTarget({ board, tool }), parallelism);
  });
}

export function millisecondsOf(cycles: number, { freq }: Pick<Target, "freq">): number {
  return cycles / (1000 * freq);
}

/** The time of each op, with every host on a board of its own. */
export function* computeTimes(dossier: Dossier, settings: HardwareSettings): Task<(node: NodeId) => number> {
  const estimates = new Map<string, HostEstimate>();
  for (const host of dossier.traced.hosts) estimates.set(host, yield* hostEstimate(dossier, host, settings));
  const { physical } = dossier.priced;
  return (node) => {
    const { opCycles, target } = estimates.get(physical.placement(node).name) as HostEstimate;
    return millisecondsOf(opCycles.get(physical.signature(node).id) as number, target);
  };
}

function describeFit({ area, target }: HostEstimate): Pick<Verdict, "fits" | "fit"> {
  const { capacity } = target.device;
  if (!capacity)
    return { fits: null, fit: `may or may not fit the ${boardName(target)}, whose size is not known.` };
  const share = shareOf(area, capacity);
  const fullest = RESOURCES.find((resource) => area[resource] / capacity[resource] === share) ?? "lut";
  const use = `${(share > 1 ? Math.ceil : Math.round)(100 * share).toLocaleString("en")}% of its ${RESOURCE_NAMES[fullest]}`;
  return share <= 1
    ? { fits: true, fit: `fits on the ${boardName(target)}, in ${use}.` }
    : { fits: false, fit: `does not fit on the ${boardName(target)}: it needs ${use}.` };
}

export function* verdictOf(estimate: HostEstimate, dossier: Dossier, network: Network): Task<Verdict> {
  const { cycles, stalls, target } = estimate;
  const computeMs = millisecondsOf(cycles, target);
  const unknown = dossier.evaluation.cost?.dependsOn ?? [];
  const networkMs = yield* dossier.remember(`time on ${network.latency}`, [network.bandwidth], function* () {
    const { priced } = dossier;
    const sizes = new Map([
      ...unknown.map((name) => [name, STAND_IN_LENGTH] as const),
      ...(priced.sizes ?? []),
    ]);
    return (yield* predictTime({ ...priced, sizes }, network)).ms;
  });
  const waitsOn = networkMs >= computeMs ? "network" : 2 * stalls > cycles ? "memory" : "arithmetic";
  const [work, messages] = [
    `${formatDuration(computeMs)} for its own ops`,
    `${formatDuration(networkMs)} for the messages`,
  ];
  const detail = waitsOn === "network" ? `${messages}, against ${work}` : `${work}, against ${messages}`;
  const { assumed } = estimate.plan;
  const proviso =
    assumed.length > 0 ? `, taking ${listOf(assumed)} as ${STAND_IN_LENGTH.toLocaleString("en")}` : "";
  return { ...describeFit(estimate), waitsOn, computeMs, networkMs, detail: `${detail}${proviso}` };
}

// A host on an FPGA: its engines as scheduled, how many lanes each gets, and the cycles of each of its ops.

import { LRUCache } from "lru-cache";
import type { NodeId } from "#ir/graph.ts";
import { elementCount } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import { storageBytes } from "#runtime/arena.ts";
import type { Design } from "../design.ts";
import { type Area, NO_AREA, plus, shareOf } from "../devices.ts";
import { estimateWithDesign } from "../estimate.ts";
import type { Estimate } from "../estimate-types.ts";
import { unmeasured } from "../guesses.ts";
import type { Target } from "../target.ts";
import { type Buffers, placeBuffers } from "./buffers.ts";
import type { Engine } from "./engine.ts";
import { modeKey } from "./kinds.ts";
import { Pace } from "./pace.ts";
import { type HostPlan, type Job, STAND_IN_LENGTH } from "./plan.ts";
import { independentAxes } from "./rows.ts";

const MAX_PARALLELISM = 256;

/** One lane of an engine. */
export interface Built {
  readonly estimate: Estimate;
  readonly design: Design;
  readonly pace: Pace;
}

interface Tally {
  /** Over the whole computation. */
  cycles: number;
  ops: number;
  /** The ops, all alike, that take most of its cycles. */
  heaviest: { readonly origin: NodeId; readonly points: number; readonly cycles: number };
}

export interface EngineUse extends Built, Readonly<Tally> {
  readonly engine: Engine;
  readonly lanes: number;
  /** Of all its lanes. */
  readonly area: Area;
}

export interface HostEstimate {
  readonly plan: HostPlan;
  readonly target: Target;
  readonly parallelism: number;
  /** The busiest first. */
  readonly engines: readonly EngineUse[];
  readonly buffers: Buffers;
  readonly area: Area;
  /** Of each op, by the id of its signature. */
  readonly opCycles: ReadonlyMap<number, number>;
  readonly jobCycles: ReadonlyMap<Job, number>;
  /** Of all its ops, one after another, and the part of that for which the engines wait for DRAM. */
  readonly cycles: number;
  readonly stalls: number;
  /** The most parallelism that fits the part: 0 if none does, and missing if the part's size is not known. */
  readonly mostParallelism?: number;
  /** A sentence for each figure that rests on no measurement. */
  readonly guesses: readonly string[];
}

/** Hosts, and the versions of a program as it is edited, have nearly all their engines in common. */
const builds = new LRUCache<string, Built>({ max: 256 });

function* build(engine: Engine, target: Target): Task<Built> {
  const key = JSON.stringify([
    target.device.part,
    target.board,
    target.freq,
    target.costs.predicts,
    engine.name,
    engine.modes.map(modeKey),
  ]);
  let built = builds.get(key);
  if (!built) {
    const { estimate, design } = yield* estimateWithDesign(engine.subject, target);
    // Its trip counts are each op's own, so the scheduler's doubts about them do not apply.
    const guesses = estimate.guesses.filter((guess) => !guess.includes("LOOP_TRIPCOUNT"));
    built = { estimate: { ...estimate, guesses }, design, pace: new Pace(engine, design) };
    builds.set(key, built);
  }
  return built;
}

/** The busiest engine gets `parallelism` lanes, and each other the power of two that it takes to keep up. */
function lanesFor(share: number, parallelism: number): number {
  return Math.min(parallelism, 2 ** Math.max(0, Math.ceil(Math.log2(share * parallelism))));
}

export function* estimateHost(plan: HostPlan, target: Target, parallelism: number): Task<HostEstimate> {
  const built = new Map<Engine, Built>();
  for (const engine of plan.engines) built.set(engine, yield* build(engine, target));
  const builtOf = (engine: Engine): Built => built.get(engine) as Built;
  const cyclesOf = ({ engine, nest }: Job, lanes: number): number => builtOf(engine).pace.cycles(nest, lanes);

  const loads = new Map<Engine, number>();
  /** The most independent points that any of its nests has: more lanes than that would stand idle. */
  const widths = new Map<Engine, number>();
  const rough = new Set<string>();
  for (const { jobs, count } of plan.work.values()) {
    for (const job of jobs) {
      loads.set(job.engine, (loads.get(job.engine) ?? 0) + count * cyclesOf(job, 1));
      const independent = independentAxes(job.nest);
      const width = elementCount(job.nest.extents.filter((_, axis) => independent[axis]));
      widths.set(job.engine, Math.max(widths.get(job.engine) ?? 1, 2 ** Math.ceil(Math.log2(width))));
      if (builtOf(job.engine).pace.isRough(job.nest)) rough.add(job.engine.about.title);
    }
    yield;
  }
  const heaviest = Math.max(...loads.values());
  const lanesOf = (engine: Engine, most: number): number =>
    Math.min(widths.get(engine) as number, lanesFor((loads.get(engine) as number) / heaviest, most));
  const sizeAt = (most: number): { buffers: Buffers; area: Area } => {
    const logic = plan.engines.reduce(
      (sum, each) => plus(sum, builtOf(each).estimate.area, lanesOf(each, most)),
      NO_AREA,
    );
    const lanes = Math.max(1, ...plan.engines.map((each) => lanesOf(each, most)));
    const buffers = placeBuffers(
      plan.bufferBytes + plan.tableBytes,
      lanes,
      plan.engines.length,
      logic,
      target,
    );
    return { buffers, area: plus(logic, buffers.area) };
  };

  const { buffers, area } = sizeAt(parallelism);
  const tallies = new Map(
    plan.engines.map((engine) => [
      engine,
      { cycles: 0, ops: 0, heaviest: { origin: 0, points: 0, cycles: 0 } },
    ]),
  );
  const opCycles = new Map<number, number>();
  const jobCycles = new Map<Job, number>();
  let [cycles, stalls] = [0, 0];
  for (const [id, { call, jobs, count, origin }] of plan.work) {
    let busy = 0;
    for (const [position, job] of jobs.entries()) {
      const tally = tallies.get(job.engine) as Tally;
      const taken = cyclesOf(job, lanesOf(job.engine, parallelism));
      jobCycles.set(job, taken);
      busy += taken;
      tally.cycles += count * taken;
      if (count * taken > tally.heaviest.cycles)
        tally.heaviest = { origin, points: elementCount(job.nest.extents), cycles: count * taken };
      if (jobs.findIndex(({ engine }) => engine === job.engine) === position) tally.ops += count;
    }
    const moved = [...call.operandTypes, call.type].reduce((sum, type) => sum + storageBytes(type), 0);
    const total = jobs.length === 0 ? 0 : Math.max(busy, Math.ceil(moved / buffers.bytesPerCycle));
    opCycles.set(id, total);
    cycles += count * total;
    stalls += count * (total - busy);
    yield;
  }

  const { capacity } = target.device;
  let mostParallelism = capacity && MAX_PARALLELISM;
  while (capacity && mostParallelism && shareOf(sizeAt(mostParallelism).area, capacity) > 1)
    mostParallelism >>= 1;

  const engines = [...tallies].map(([engine, tally]): EngineUse => {
    const lanes = lanesOf(engine, parallelism);
    return {
      ...builtOf(engine),
      ...tally,
      engine,
      lanes,
      area: plus(NO_AREA, builtOf(engine).estimate.area, lanes),
    };
  });
  engines.sort((one, other) => (loads.get(other.engine) as number) - (loads.get(one.engine) as number));
  const guesses = new Set([
    ...plan.assumed.map((name) => `It takes ${name} to be ${STAND_IN_LENGTH.toLocaleString("en")}.`),
    "No report of a whole host was seen. The buffers are taken to give every lane its operands in each cycle, and the sequencer and the network interface are not counted.",
    ...(buffers.home === "DRAM"
      ? [`DRAM is taken to move ${buffers.bytesPerCycle} bytes a cycle, and each operand once.`]
      : []),
    ...unmeasured([buffers]),
    ...[...rough].map(
      (title) => `The cycles of "${title}" come from a rough count of its work, not from its schedule.`,
    ),
    ...engines.flatMap((use) => use.estimate.guesses),
  ]);
  return {
    plan,
    target,
    parallelism,
    engines,
    buffers,
    area,
    opCycles,
    jobCycles,
    cycles,
    stalls,
    mostParallelism,
    guesses: [...guesses],
  };
}

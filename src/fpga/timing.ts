// Counts the cycles of a scheduled design.
import type { Habits } from "./costs/table.ts";
import type { Block, Design, Loop, Process, Region } from "./design.ts";
import { readyAt } from "./regions.ts";

/** The states that a block adds, once what it shares with the loop before it is taken off. */
export function statesOf(block: Block, before: Region | undefined, habits: Habits): number {
  const overlaps = habits.overlapsExit && before?.kind === "loop" && !before.pipeline;
  return Math.max(0, block.length - Number(overlaps));
}

export function iterationCycles(loop: Loop, habits: Habits): number {
  return cyclesOf(loop.body, habits);
}

/** From entering the loop to leaving it, the failing test included. */
export function loopCycles(loop: Loop, habits: Habits): number {
  const { trips, pipeline, test } = loop;
  const [iteration, leaving] = [iterationCycles(loop, habits), readyAt(test) + 1];
  if (!pipeline) return trips * iteration + leaving;
  const drained = trips > 0 ? (trips - 1) * pipeline.ii + iteration : 0;
  return Math.max(drained, trips * pipeline.ii + leaving);
}

export function cyclesOf(regions: readonly Region[], habits: Habits): number {
  // When the last loop started, and how long the last block took.
  let [total, started, setUp] = [0, 0, 0];
  for (const [place, region] of regions.entries()) {
    if (region.kind === "block") {
      setUp = statesOf(region, regions[place - 1], habits);
      total += setUp;
    } else if (region.kind === "loop") {
      const own = loopCycles(region, habits) + (region.pipeline ? habits.pipelineCall : 0);
      if (!region.startsWithPrevious) started = total;
      total = region.startsWithPrevious ? Math.max(total - setUp, started + own) : total + own;
    } else total += Math.max(cyclesOf(region.body, habits), cyclesOf(region.otherwise, habits));
  }
  return total;
}

export function callCycles({ body, processes, target }: Design): number {
  const { habits } = target.costs;
  const ends = new Map<Process, number>();
  for (const process of processes ?? []) {
    const start = Math.max(0, ...process.after.map((earlier) => ends.get(earlier) as number));
    ends.set(process, start + cyclesOf(process.regions, habits));
  }
  return Math.round(processes ? Math.max(...ends.values()) : cyclesOf(body, habits)) + habits.callCycles;
}

/** From the start of one call to the start of the next. */
export function callInterval(design: Design): number {
  const { pipeline, processes, target } = design;
  if (pipeline) return pipeline.ii;
  if (!processes) return callCycles(design) - Math.min(0, target.costs.habits.callCycles);
  return Math.round(Math.max(...processes.map(({ regions }) => cyclesOf(regions, target.costs.habits))));
}

// The partitions that a vendor makes unasked, along axes whose indices are constants once loops are unrolled.
import type { Element, Memory, Statement } from "#ir/loops/kernel.ts";
import { contains, type Part, walk } from "#ir/loops/walk.ts";
import type { Habits } from "../costs/table.ts";
import type { Plan } from "./plan.ts";
import { loopsIn } from "./source.ts";

type Axes = (readonly [Memory, axis: number])[];

/** The axes that a block indexes only by constants, and for each whether that is by several. */
function constantAxes(block: readonly Statement[], plan: Plan): [Memory, axis: number, isBusy: boolean][] {
  const counters = new Set<Part>();
  const accesses = new Map<Memory, Element[]>();
  for (const statement of block) {
    walk(statement, (part) => {
      if (part.kind === "for" && !Number.isFinite(plan.loops.get(part)?.unroll)) counters.add(part.variable);
      if (part.kind !== "load" && part.kind !== "store") return;
      if (!accesses.get(part.view.memory)?.push(part)) accesses.set(part.view.memory, [part]);
    });
  }
  const varies = (part: Part): boolean =>
    part.kind === "load" || (part.kind === "variable" && !counters.has(part));
  return [...accesses].flatMap(([memory, elements]) => {
    const rank = memory.array?.shape.length ?? 1;
    if (elements.some(({ indices, view }) => indices.length !== rank || contains(view.offset, varies)))
      return [];
    return Array.from({ length: rank }, (_, axis) => axis).flatMap((axis): [Memory, number, boolean][] => {
      const indices = elements.map((element) => element.indices[axis]);
      const isBusy =
        indices.length > 2 || indices.some((index) => contains(index, (part) => counters.has(part)));
      return indices.some((index) => contains(index, varies)) ? [] : [[memory, axis, isBusy]];
    });
  });
}

function pipelinedBodies(block: readonly Statement[], plan: Plan, all: boolean): (readonly Statement[])[] {
  return loopsIn(block).flatMap((loop) => {
    const pipeline = plan.loops.get(loop)?.pipeline;
    if (!pipeline) return pipelinedBodies(loop.body, plan, all);
    return all || !pipeline.isAutomatic ? [loop.body] : [];
  });
}

/** Each may be named more than once. */
export function axesToSplit(body: readonly Statement[], plan: Plan, { splitsAxes }: Habits): Axes {
  if (!splitsAxes) return [];
  const pipelines =
    splitsAxes === "constant" ? [] : pipelinedBodies(body, plan, splitsAxes === "in any pipeline");
  return [body, ...pipelines]
    .flatMap((block) => constantAxes(block, plan))
    .flatMap(([memory, axis, isBusy]): Axes => (isBusy ? [[memory, axis]] : []));
}

// The partitions that a vendor makes unasked, where unrolled loops would otherwise queue for an array.
import type { Element, Expression, Memory, Statement } from "#ir/loops/kernel.ts";
import { contains, type Part, walk } from "#ir/loops/walk.ts";
import type { Habits } from "../costs/table.ts";
import type { Plan } from "./plan.ts";
import { loopsIn, staticTrips } from "./source.ts";

/** An axis to cut into this many interleaved parts, or with no `factor` completely. */
export interface Split {
  readonly memory: Memory;
  readonly axis: number;
  readonly factor?: number;
}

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

/** The axes along which a block stores to more than two neighbours at once, which no copy of a memory can serve. */
function crowdedAxes(block: readonly Statement[]): Split[] {
  return loopsIn(block).flatMap((loop) => {
    const factor = staticTrips(loop);
    if (loop.kind !== "for" || loop.step !== 1 || !(factor > 2)) return [];
    const steps = (x: Expression): boolean =>
      x === loop.variable ||
      ((x.kind === "convert" || (x.kind === "binary" && x.operator === "add")) && x.operands.some(steps));
    return loop.body.flatMap((s) =>
      s.kind === "store"
        ? s.indices.flatMap((index, axis) => (steps(index) ? { memory: s.view.memory, axis, factor } : []))
        : [],
    );
  });
}

/** Later ones outrank earlier ones. */
export function axesToSplit(body: readonly Statement[], plan: Plan, { splitsAxes }: Habits): Split[] {
  if (!splitsAxes) return [];
  const pipelines =
    splitsAxes === "constant" ? [] : pipelinedBodies(body, plan, splitsAxes === "in any pipeline");
  const constant = [body, ...pipelines]
    .flatMap((block) => constantAxes(block, plan))
    .flatMap(([memory, axis, isBusy]) => (isBusy ? { memory, axis } : []));
  return [...pipelines.flatMap(crowdedAxes), ...constant];
}

// The partitions that Vitis makes unasked, so that a pipeline's unrolled accesses need not queue.
import type { Element, Memory, Statement } from "#ir/loops/kernel.ts";
import { contains, type Part, walk } from "#ir/loops/walk.ts";
import type { Plan } from "./plan.ts";
import { loopsIn } from "./source.ts";

function pipelinedBodies(block: readonly Statement[], plan: Plan): (readonly Statement[])[] {
  return loopsIn(block).flatMap((loop) =>
    plan.loops.get(loop)?.pipeline ? [loop.body] : pipelinedBodies(loop.body, plan),
  );
}

/** For each array, the axes that some pipeline indexes only by constants, once its loops are unrolled. */
export function constantAxes(body: readonly Statement[], plan: Plan): Map<Memory, Set<number>> {
  const axes = new Map<Memory, Set<number>>();
  for (const block of plan.pipeline ? [body] : pipelinedBodies(body, plan)) {
    const counters = new Set<Part>();
    const accesses = new Map<Memory, Element[]>();
    for (const statement of block) {
      walk(statement, (part) => {
        if (part.kind === "for") counters.add(part.variable);
        if (part.kind !== "load" && part.kind !== "store") return;
        if (!accesses.get(part.view.memory)?.push(part)) accesses.set(part.view.memory, [part]);
      });
    }
    const varies = (part: Part): boolean =>
      part.kind === "load" || (part.kind === "variable" && !counters.has(part));
    for (const [memory, elements] of accesses) {
      const rank = memory.array?.shape.length ?? 1;
      if (elements.some(({ indices, view }) => indices.length !== rank || contains(view.offset, varies)))
        continue;
      for (let axis = 0; axis < rank; axis++) {
        const indices = elements.map((element) => element.indices[axis]);
        const isBusy =
          indices.length > 2 || indices.some((index) => contains(index, (part) => counters.has(part)));
        if (isBusy && !indices.some((index) => contains(index, varies)))
          axes.set(memory, (axes.get(memory) ?? new Set()).add(axis));
      }
    }
  }
  return axes;
}

// Area, cycles and the reasons for them.
import type { Diagnostic, Span } from "#ir/diagnostic.ts";
import type { Task } from "#ir/task.ts";
import { areaTree } from "./area.ts";
import { prepare } from "./build/prepare.ts";
import type { Design } from "./design.ts";
import { type Area, RESOURCE_NAMES, RESOURCES } from "./devices.ts";
import { PragmaWriter, type Sources } from "./edits.ts";
import type { Estimate, LoopEstimate } from "./estimate-types.ts";
import { explainLoops } from "./explain.ts";
import { fixesFor } from "./fixes.ts";
import { guessesOf } from "./guesses.ts";
import type { Subject } from "./subject.ts";
import { synthesiseWith } from "./synthesise.ts";
import type { Target } from "./target.ts";
import { callCycles, callInterval } from "./timing.ts";

function overflows(used: Area, { device: { capacity, part } }: Target, at?: Span): Diagnostic[] {
  const short = RESOURCES.filter((resource) => capacity && used[resource] > capacity[resource]);
  if (!at || !capacity || short.length === 0) return [];
  const needs = short.map(
    (resource) =>
      `${used[resource].toLocaleString("en")} ${RESOURCE_NAMES[resource]} of ${capacity[resource].toLocaleString("en")}`,
  );
  return [
    {
      severity: "warning",
      code: "does-not-fit",
      message: `This does not fit the ${part}: it needs ${needs.join(", ")}.`,
      at,
    },
  ];
}

/** With `sources`, loops come with fixes. */
export function* estimateWithDesign(
  subject: Subject,
  target: Target,
  sources?: Sources,
): Task<{ estimate: Estimate; design: Design }> {
  const prepared = prepare(subject, target);
  const synthesis = yield* synthesiseWith(prepared, []);
  const { design, warnings } = synthesis;
  const cycles = callCycles(design);
  const tree = yield* areaTree(design, subject.at);
  const writer = sources && new PragmaWriter(subject, sources);
  const loops: LoopEstimate[] = [];
  for (const { loop, estimate: own } of explainLoops(prepared.body, synthesis)) {
    const isOwn = writer && loop && own.form !== "flattened";
    loops.push({ ...own, fixes: isOwn ? yield* fixesFor(loop, cycles, prepared, writer) : [] });
  }
  const { board, freq, device, costs } = target;
  const estimate: Estimate = {
    ...{
      name: design.name,
      part: device.part,
      board,
      freq,
      predicts: costs.predicts,
      meaning: costs.meaning,
    },
    ...{ area: tree.area, capacity: device.capacity, cycles, interval: callInterval(design), loops, tree },
    guesses: guessesOf(design),
    warnings: [...warnings, ...overflows(tree.area, target, subject.at)],
  };
  return { estimate, design };
}

export function* estimate(subject: Subject, target: Target, sources?: Sources): Task<Estimate> {
  return (yield* estimateWithDesign(subject, target, sources)).estimate;
}

// A file that is host ops already runs as it is written: nothing is merged, pruned or narrowed.
import { checkForeignPrivacy } from "#analyse/foreign.ts";
import type { Graph, NodeId } from "#ir/graph.ts";
import { scheduleRounds } from "#ir/rounds.ts";
import type { Task } from "#ir/task.ts";
import { type Pass, type PassOptions, PHYSICAL_PASSES, runPasses } from "#lower/passes/passes.ts";
import { specialise } from "#lower/passes/specialise.ts";
import { transcribe } from "#lower/passes/transcribe.ts";
import type { Compiled } from "./evaluation.ts";

export const TRANSCRIBING_PASSES: readonly Pass[] = [
  {
    name: "lower",
    doc: "Takes each host op as it is written, and adds a transfer wherever a value crosses hosts.",
    run: transcribe,
  },
  ...PHYSICAL_PASSES.filter(({ name }) => ["network", "order", "check"].includes(name)),
];

export function* compileLowered(
  logical: Graph,
  revealed: readonly NodeId[],
  options: PassOptions,
): Task<Compiled> {
  const written = yield* runPasses(logical, TRANSCRIBING_PASSES, options);
  const privacy = yield* checkForeignPrivacy(logical, written, revealed);
  const reveals = privacy.reveals.map(
    (node) => [node, { ...written.signature(node).attributes, purpose: "reveal" }] as const,
  );
  const physical = yield* specialise(written, new Map(reveals));
  return { physical, privacy, width: "declared", rounds: yield* scheduleRounds(written) };
}

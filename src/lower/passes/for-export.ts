// The lowering that goes to a Moose cluster, and what its messages weigh there.
import { WORD_BITS } from "#ir/dtype.ts";
import { type Graph, GraphError, type NodeId } from "#ir/graph.ts";
import type { Attributes } from "#ir/op.ts";
import { send } from "#ir/ops/messages.ts";
import type { Task } from "#ir/task.ts";
import type { Runtime } from "#runtime/runtime.ts";
import { checkPlacements } from "../placements.ts";
import { widest } from "../symbolic/program.ts";
import { LOGICAL_PASSES, PHYSICAL_PASSES, runPasses } from "./passes.ts";
import { specialise } from "./specialise.ts";

export const NEEDS_SHAPES = "Call the computation, or give each Argument a shape of whole numbers.";

/** Moose has no kernel that widens a 64-bit word, so nothing is narrowed. */
const PASSES = [...LOGICAL_PASSES, ...PHYSICAL_PASSES.filter(({ name }) => name !== "narrow")];

/** At full width, so that no width depends on anyone's data. Faults are `GraphError`s. */
export function* lowerForExport(traced: Graph, runtime: Runtime): Task<Graph> {
  if (yield* checkPlacements(traced)) return yield* runPasses(traced, PASSES, { runtime, width: "full" });
  const message = "This computation cannot be lowered until the shapes of its inputs are known.";
  throw new GraphError({ severity: "error", code: "not-exportable", message, hint: NEEDS_SHAPES, at: 0 });
}

/** The same graph, for pricing only. Moose packs bits, and sends every other integer as a whole word. */
export function asExported(physical: Graph): Task<Graph> {
  const widened = new Map<NodeId, Attributes>();
  for (let node = 0; node < physical.size; node++) {
    const message = physical.match(node, send);
    const sent = message && physical.type(physical.operand(node, 0));
    if (message && sent?.kind === "tensor" && sent.dtype.kind !== "float")
      widened.set(node, { ...message, bits: widest(message.bits) === 1 ? 1 : WORD_BITS });
  }
  return specialise(physical, widened);
}

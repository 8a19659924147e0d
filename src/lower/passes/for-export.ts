// The lowering that goes to a Moose cluster, and what its messages weigh there.
import { WORD_BITS } from "#ir/dtype.ts";
import { type Graph, GraphError } from "#ir/graph.ts";
import { transfer } from "#ir/ops/messages.ts";
import type { Task } from "#ir/task.ts";
import type { Runtime } from "#runtime/runtime.ts";
import { lower } from "../lower.ts";
import { checkPlacements } from "../placements.ts";
import { widest } from "../symbolic/program.ts";
import { insertMessages } from "./network.ts";
import { LOGICAL_PASSES, PHYSICAL_PASSES, runPasses } from "./passes.ts";
import { prune } from "./prune.ts";
import { rewrite } from "./rewrite.ts";

export const NEEDS_SHAPES = "Call the computation, or give each Argument a shape of whole numbers.";

/** Moose has no kernel that widens a 64-bit word, so nothing is narrowed. */
const PASSES = [...LOGICAL_PASSES, ...PHYSICAL_PASSES.filter(({ name }) => name !== "narrow")];

/** At full width, so that no width depends on anyone's data. Faults are `GraphError`s. */
export function* lowerForExport(traced: Graph, runtime: Runtime): Task<Graph> {
  if (yield* checkPlacements(traced)) return yield* runPasses(traced, PASSES, { runtime, width: "full" });
  const message = "This computation cannot be lowered until the shapes of its inputs are known.";
  throw new GraphError({ severity: "error", code: "not-exportable", message, hint: NEEDS_SHAPES, at: 0 });
}

/** Moose packs bits, and sends every other integer as a whole word. */
function widenTransfers(graph: Graph): Task<Graph> {
  return rewrite(graph, (node, operands, into) => {
    const [message, type] = [graph.match(node, transfer), graph.type(node)];
    if (!message || type.kind !== "tensor" || type.dtype.kind === "float")
      return into.copy(graph, node, operands);
    const bits = widest(message.bits) === 1 ? 1 : WORD_BITS;
    return into.add(transfer, { ...message, bits }, operands, graph.site(node));
  });
}

/** The messages of that lowering as they travel in Moose, from a graph that the logical passes have been over. */
export function* lowerForPricing(logical: Graph): Task<Graph> {
  return yield* insertMessages(yield* widenTransfers(yield* prune(yield* lower(logical, "full"))));
}

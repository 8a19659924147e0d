import { type Graph, GraphError, type NodeId } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";
import { Inexpressible } from "./script.ts";

const NODES_PER_PAUSE = 32;

/** Visits each node in order, and reports what Moose cannot do at the op that it came from. */
export function* walk(graph: Graph, visit: (node: NodeId) => void): Task<void> {
  for (let node = 0; node < graph.size; node++) {
    if (node % NODES_PER_PAUSE === 0) yield;
    try {
      visit(node);
    } catch (error) {
      if (!(error instanceof Inexpressible)) throw error;
      const { message, hint } = error;
      throw new GraphError({
        severity: "error",
        code: "not-exportable",
        message,
        hint,
        at: graph.origin(node),
      });
    }
  }
}

import { type Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import { singleton } from "#ir/ops/sources.ts";
import type { Task } from "#ir/task.ts";
import type { Bound } from "./bounds.ts";
import type { Width } from "./ranges.ts";

/** What is known of a whole logical graph before any of it is lowered. */
export interface Plan {
  readonly graph: Graph;
  readonly width: Width;
  readonly bounds: readonly Bound[];
  readonly visibility: readonly Visibility[];
}

/** `private` is in the clear on one host. `public` is in the clear on every host that computes with it. */
export type Visibility = "private" | "public" | "secret";

/** An op on a replicated placement runs in the clear if it has nothing to hide. */
export function* findVisibility(graph: Graph): Task<Visibility[]> {
  const visibility: Visibility[] = [];
  const isPublic = (node: NodeId): boolean => visibility[node] === "public";
  for (let node = 0; node < graph.size; node++) {
    if (isPausePoint(node)) yield;
    const { kind } = graph.placement(node);
    if (kind === "mirrored" || isStatic(graph, node)) visibility.push("public");
    else if (kind === "host") visibility.push("private");
    else visibility.push(graph.operands(node).every(isPublic) ? "public" : "secret");
  }
  return visibility;
}

/** Shapes, storage keys and singletons are settled by types alone, and lower to nothing. */
export function isStatic(graph: Graph, node: NodeId): boolean {
  const { kind } = graph.type(node);
  return kind === "shape" || kind === "string" || graph.op(node) === singleton;
}

import type { Graph } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";
import type { Runtime } from "#runtime/runtime.ts";
import { lower } from "../lower.ts";
import type { Width } from "../ranges.ts";
import { checkWellFormed } from "./check.ts";
import { foldConstants } from "./fold.ts";
import { merge } from "./merge.ts";
import { narrow } from "./narrow.ts";
import { insertMessages } from "./network.ts";
import { order } from "./order.ts";
import { prune } from "./prune.ts";

export interface PassOptions {
  readonly runtime: Runtime;
  readonly width: Width;
}

/** A named function from graph to graph. */
export interface Pass {
  readonly name: string;
  readonly doc: string;
  run(graph: Graph, options: PassOptions): Task<Graph>;
}

/** They do not depend on the width. */
export const LOGICAL_PASSES: readonly Pass[] = [
  {
    name: "fold",
    doc: "Works out public ops on constants.",
    run: (graph, { runtime }) => foldConstants(graph, runtime),
  },
  { name: "merge", doc: "Computes each repeated expression once.", run: merge },
  { name: "tidy", doc: "Drops the constants that folding used up.", run: prune },
];

export const PHYSICAL_PASSES: readonly Pass[] = [
  {
    name: "lower",
    doc: "Replaces each op by its protocol, on every host that could run it.",
    run: (graph, { width }) => lower(graph, width),
  },
  { name: "prune", doc: "Drops what no output depends on.", run: prune },
  { name: "network", doc: "Splits each transfer into a send and a receive.", run: insertMessages },
  { name: "narrow", doc: "Computes in 64 bits wherever no more matter.", run: narrow },
  { name: "order", doc: "Sorts the ops by the round in which they run.", run: order },
  { name: "check", doc: "Checks that every value crosses hosts as a message.", run: checkWellFormed },
];

export function* runPasses(graph: Graph, passes: readonly Pass[], options: PassOptions): Task<Graph> {
  let result = graph;
  for (const pass of passes) result = yield* pass.run(result, options);
  return result;
}

import type { Priced } from "#analyse/cost.ts";
import type { Span } from "#ir/diagnostic.ts";
import type { Graph } from "#ir/graph.ts";

/** A computation to be drawn. */
export interface Subject {
  readonly name: string;
  /** The logical graph, with the span of each of its nodes. */
  readonly graph: Graph;
  readonly spans: readonly Span[];
  /** In the order of their lanes and colours. */
  readonly hosts: readonly string[];
  /** Only a computation that has been lowered has a physical level. */
  readonly priced?: Priced;
}

export type Level = "logical" | "physical";

import type { Graph, NodeId } from "#ir/graph.ts";
import type { Holding } from "#ir/holdings.ts";
import type { Plan } from "./plan.ts";
import type { Program } from "./symbolic/program.ts";
import type { Value } from "./symbolic/value.ts";

/** A logical value as some kind of placement holds it. */
export interface Held {
  /** The value in the clear on these hosts, sent or revealed to those that lack it. Fixed point is ring128. */
  clearOn(hosts: readonly string[]): Value;
  /** Where its parts are, for the stepper and the error analysis. */
  holding(): Holding | undefined;
}

/** What the rules of every placement kind share while one graph is lowered. */
export interface Lowering {
  readonly program: Program;
  readonly plan: Plan;
  readonly graph: Graph;
  /** By logical node, from its own lowering to that of its last use. */
  readonly held: readonly (Held | undefined)[];
}

/** Lowers one node of a kind of placement. */
export type Lowerer = (node: NodeId) => Held | undefined;

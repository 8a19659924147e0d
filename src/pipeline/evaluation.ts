import type { Cost } from "#analyse/cost.ts";
import type { Span } from "#ir/diagnostic.ts";
import type { Bindings } from "#ir/dim.ts";
import type { Graph } from "#ir/graph.ts";
import type { Rounds } from "#ir/rounds.ts";
import type { Tensor } from "#ir/tensor.ts";

/** A logical graph as the program made it. Every node of every later graph has its origin here. */
export interface Traced {
  readonly name: string;
  readonly graph: Graph;
  /** By node. They stay outside the graph, so that moving text invalidates nothing. */
  readonly spans: readonly Span[];
  /** Every host, in the order in which the program declared them: the order of lanes and colours. */
  readonly hosts: readonly string[];
}

export interface Compiled {
  readonly physical: Graph;
  readonly rounds: Rounds;
}

export interface Outcome {
  readonly outputs: ReadonlyMap<string, Tensor>;
  /** The sizes that depended on the data. */
  readonly sizes: Bindings;
  /** The largest gap between an output and the clear computation. */
  readonly maxError: number;
}

/** One computation of a program, as far as it got. */
export interface Evaluation {
  readonly traced: Traced;
  /** Where it was run or, if it never was, defined. */
  readonly at: Span;
  /** Missing where ranks are unknown, or after an error. */
  compiled?: Compiled;
  cost?: Cost;
  outcome?: Outcome;
  readonly ms: { trace: number; lower: number; run: number };
}

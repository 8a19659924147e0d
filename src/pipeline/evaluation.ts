import type { Cost, Priced } from "#analyse/cost.ts";
import type { Privacy } from "#analyse/privacy.ts";
import type { Span } from "#ir/diagnostic.ts";
import type { Graph, NodeId } from "#ir/graph.ts";
import type { Rounds } from "#ir/rounds.ts";
import type { Task } from "#ir/task.ts";
import type { Tensor } from "#ir/tensor.ts";
import type { Width } from "#lower/ranges.ts";
import type { Results, Simulation } from "#simulate/simulation.ts";

/** A logical graph as the program made it. Every node of every later graph has its origin here. */
export interface Traced {
  readonly name: string;
  readonly graph: Graph;
  /** By node. They stay outside the graph, so that moving text invalidates nothing. */
  readonly spans: readonly Span[];
  /** Every host, in the order in which the program declared them: the order of lanes and colours. */
  readonly hosts: readonly string[];
  /** Set for a file that is host ops already, with the nodes that it declares their hosts may learn. */
  readonly lowered?: { readonly revealed: readonly NodeId[] };
  /** The constants that derive from a data file, with its name. */
  readonly fromFiles?: ReadonlyMap<NodeId, string>;
}

/** The graph as one pass leaves it. It is not kept, but made again on demand. */
export interface Stage {
  readonly name: string;
  readonly doc: string;
  graph(): Task<Graph>;
}

export interface Compiled {
  readonly physical: Graph;
  readonly rounds: Rounds;
  readonly width: Width;
  readonly privacy: Privacy;
}

export interface Outcome extends Results {
  /** The largest gap between a result and the clear computation. Missing if the hosts were not simulated. */
  readonly maxError?: number;
  /** The same for each op, by origin; NaN where it is not measured. Unless the job measured them, the first call runs everything again. */
  errors?(): Task<Float64Array>;
}

/** What each host has stored, by key. */
export type Storage = ReadonlyMap<string, ReadonlyMap<string, Tensor>>;

/** One computation of a program, as far as it got. */
export interface Evaluation {
  readonly traced: Traced;
  /** Where it was run or, if it never was, defined. */
  readonly at: Span;
  /** The texts that its spans point into, by source. */
  readonly sources: ReadonlyMap<string, string>;
  /** From the traced graph to the last that could be made. */
  stages?: readonly Stage[];
  /** Missing where ranks are unknown, or after an error. */
  compiled?: Compiled;
  cost?: Cost;
  /** The messages of the physical export to Moose. It lowers the graph again. */
  exported?(): Task<Priced>;
  outcome?: Outcome;
  /** The value of each input and load of its call, by origin. */
  readonly inputs?: ReadonlyMap<NodeId, Tensor>;
  /** As the run found it. */
  readonly storage?: Storage;
  /** The hosts at the start of the very run that gave the outcome. */
  replay?(): Task<Simulation>;
  /** `shadow` is the part of `run` that went on the clear computation. */
  readonly ms: { trace: number; lower: number; run: number; shadow: number };
}

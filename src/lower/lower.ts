import { LimitError } from "#ir/diagnostic.ts";
import { type Graph, GraphError } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";
import { findLastUses } from "#ir/uses.ts";
import { findBounds } from "./bounds.ts";
import { clearLowerer } from "./clear/rules.ts";
import type { Held, Lowerer, Lowering } from "./held.ts";
import { findVisibility, type Visibility } from "./plan.ts";
import type { Width } from "./ranges.ts";
import { replicatedLowerer } from "./replicated/lowerer.ts";
import { Program } from "./symbolic/program.ts";

/** Lowering offers a pause whenever it has recorded this many more nodes. */
const NODES_PER_PAUSE = 1000;

/** Executes a logical graph symbolically, and returns the host ops and transfers that it recorded. */
export function* lower(graph: Graph, width: Width): Task<Graph> {
  const plan = {
    graph,
    width,
    bounds: yield* findBounds(graph, width),
    visibility: yield* findVisibility(graph),
  };
  const program = new Program(graph.originCount);
  const held: (Held | undefined)[] = [];
  const lowering: Lowering = { program, plan, graph, held };
  const inClear = clearLowerer(lowering);
  const lowerers: Record<Visibility, Lowerer> = {
    private: inClear,
    public: inClear,
    secret: yield* replicatedLowerer(lowering),
  };

  const lastUses = yield* findLastUses(graph);
  let pauseAt = NODES_PER_PAUSE;
  for (let node = 0; node < graph.size; node++) {
    const origin = graph.origin(node);
    try {
      held.push(program.within(program.scopeOf(origin), () => lowerers[plan.visibility[node]](node)));
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      throw new GraphError({ severity: "error", code: "limit", message: error.message, at: origin });
    }
    const holding = held[node]?.holding();
    if (holding) program.graph.holdings.set(origin, holding);
    // A long program would otherwise keep every form of every value alive.
    for (const operand of graph.operands(node)) if (lastUses[operand] === node) held[operand] = undefined;
    if (program.graph.size > pauseAt) {
      pauseAt = program.graph.size + NODES_PER_PAUSE;
      yield;
    }
  }
  return program.graph;
}

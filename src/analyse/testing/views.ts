// What one host sees in a run. Each element of the tensors is a trial of its own, with its own randomness.
import type { Graph } from "#ir/graph.ts";
import { receive, send } from "#ir/ops/messages.ts";
import { draw } from "#ir/ops/random.ts";
import { finish } from "#ir/task.ts";
import { elementsOf, runtime } from "#pipeline/testing/sketch.ts";
import { Simulation } from "#simulate/simulation.ts";
import { rootKey } from "../pads.ts";
import { nodesOf } from "./faults.ts";

/** One small value of a view, in every trial. */
export interface Column {
  readonly bits: number;
  readonly values: number[];
  /** A masked value that the host works out from the rest. */
  readonly isDerived: boolean;
}

/** The draws of a graph, one node for each. */
function drawsOf(graph: Graph): number[] {
  return [
    ...new Map(
      nodesOf(graph)
        .filter((node) => graph.op(node) === draw)
        .map((node) => [graph.serial(node), node]),
    ).values(),
  ];
}

/**
 * Every draw under a key that the host holds, whoever makes it, and every message that it gets. With
 * `enumerates`, trial t draws the bits of t, so that the trials go through all the randomness there is.
 */
export function viewOf(
  graph: Graph,
  inputs,
  host: string,
  trials: number,
  { enumerates = false, seed = "0" } = {},
): Column[] {
  const keys = nodesOf(graph).filter(
    (node) => graph.type(node).kind === "key" && graph.placement(node).name === host,
  );
  const held = new Set(keys.map((node) => rootKey(graph, node)));
  const visible = new Set(drawsOf(graph).filter((node) => held.has(rootKey(graph, node))));
  const offsets = new Map<number, number>();
  let offset = 0;
  for (const node of drawsOf(graph)) {
    offsets.set(graph.serial(node), offset);
    offset += graph.match(node, draw).bits;
  }

  const masked = new Set(
    [...graph.holdings].flatMap(([, { width, parts }]) => (width && !enumerates ? parts[0].nodes : [])),
  );
  const columns: Column[] = [];
  const simulation = finish(Simulation.start(runtime, graph, { inputs, seed }));
  const observe = (node) => {
    const { op, attributes, type } = graph.signature(node);
    if (enumerates && op === draw) {
      const { bytes } = simulation.view(node);
      const size = bytes.length / trials;
      bytes.fill(0);
      for (let trial = 0; trial < trials; trial++)
        bytes[trial * size] = (trial >> offsets.get(graph.serial(node))) % 2 ** attributes.bits;
    }
    const isReceived =
      op === receive && type.kind === "tensor" && graph.match(graph.operand(node, 0), send).to === host;
    const isDerived = !isReceived && masked.has(node) && graph.placement(node).name === host;
    if (!isReceived && !isDerived && !visible.has(node)) return;
    const values = elementsOf(simulation.view(node)).map((word) => Number(BigInt.asUintN(30, word)));
    for (let start = 0; start < values.length; start += trials)
      columns.push({ isDerived, bits: attributes.bits, values: values.slice(start, start + trials) });
  };
  finish(simulation.run(undefined, observe));
  simulation.dispose();
  return columns;
}

export function randomBits(graph: Graph): number {
  return drawsOf(graph).reduce((total, node) => total + graph.match(node, draw).bits, 0);
}

/** How often each whole view occurs. */
export function distribution(columns: readonly Column[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const trial of columns[0].values.keys()) {
    const view = columns.map(({ values }) => values[trial]).join();
    counts.set(view, (counts.get(view) ?? 0) + 1);
  }
  return counts;
}

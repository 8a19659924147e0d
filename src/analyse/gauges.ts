import type { DType } from "#ir/dtype.ts";
import { type Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import type { Holding } from "#ir/holdings.ts";
import { output } from "#ir/ops/storage.ts";
import { finish, type Task } from "#ir/task.ts";
import type { TensorType } from "#ir/type.ts";
import { rewrite } from "#lower/passes/rewrite.ts";
import { assemble, type Calculator, nodesOfWhole } from "#simulate/holdings.ts";

interface Gauge {
  readonly origin: NodeId;
  readonly dtype: DType;
  readonly holding: Holding;
  readonly parts: readonly NodeId[];
}

interface Operand {
  readonly node: NodeId;
  readonly dtype: DType;
}

/** By the last of their parts. */
function* findGauges(logical: Graph, physical: Graph): Task<Map<NodeId, Gauge[]>> {
  const gauges = new Map<NodeId, Gauge[]>();
  for (let node = 0; node < logical.size; node++) {
    if (isPausePoint(node)) yield;
    const [origin, type] = [logical.origin(node), logical.type(node)];
    if (type.kind !== "tensor" || type.dtype.kind !== "fixed") continue;
    const holding = physical.holdings.get(origin);
    const parts = holding && nodesOfWhole(holding);
    if (!parts) continue;
    const [last, gauge] = [Math.max(...parts), { origin, dtype: type.dtype, holding, parts }];
    if (!gauges.get(last)?.push(gauge)) gauges.set(last, [gauge]);
  }
  return gauges;
}

function addGauge(graph: Graph, { origin, dtype, holding }: Gauge, parts: readonly NodeId[]): void {
  const site = { placement: graph.placement(parts[0]), origin };
  const operandOf = (node: NodeId): Operand => ({ node, dtype: (graph.type(node) as TensorType).dtype });
  const recorder: Calculator<Operand> = {
    *evaluate(op, attributes, operands) {
      yield;
      return operandOf(
        graph.add(
          op,
          attributes,
          operands.map(({ node }) => node),
          site,
        ),
      );
    },
  };
  const value = finish(assemble(recorder, holding, parts.map(operandOf), dtype));
  graph.add(output, { tag: "gauge" }, [value.node], site);
}

/**
 * The physical graph with one more result for each fixed-point op: its value, put together as soon as the last
 * of its parts exists. That reads across hosts, so the graph is fit only for the simulator.
 */
export function* withGauges(logical: Graph, physical: Graph): Task<Graph> {
  const gauges = yield* findGauges(logical, physical);
  const images = new Int32Array(physical.size);
  return yield* rewrite(physical, (node, operands, into) => {
    images[node] = into.copy(physical, node, operands);
    for (const gauge of gauges.get(node) ?? [])
      addGauge(
        into,
        gauge,
        gauge.parts.map((part) => images[part]),
      );
    return images[node];
  });
}

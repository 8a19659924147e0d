import { type Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import type { Op } from "#ir/op.ts";
import { receive, send } from "#ir/ops/messages.ts";
import { key } from "#ir/ops/random.ts";
import { constant } from "#ir/ops/sources.ts";
import { input, load, output, save } from "#ir/ops/storage.ts";
import type { Task } from "#ir/task.ts";
import { formatType } from "#ir/type.ts";

/** The host ops that have no loops, because the simulator carries them out itself. */
const BUILT_IN = new Set<Op>([constant, key, input, load, save, output]);

function faultOf(graph: Graph, node: NodeId, receipts: Uint8Array): string | undefined {
  const { op, operandTypes, type } = graph.signature(node);
  const placement = graph.placement(node);
  if (placement.kind !== "host") return `it stands on the ${placement.kind} placement "${placement.name}"`;
  if (!op.loops && !BUILT_IN.has(op)) return "no host can run it";
  if (type.kind === "tensor" && type.dtype.kind === "fixed") return "its result is still fixed point";
  for (let position = 0; position < operandTypes.length; position++) {
    const operand = graph.operand(node, position);
    if (operand < 0 || operand >= node) return "an operand does not come before it";
    if (graph.type(operand) !== operandTypes[position])
      return `an operand is not ${formatType(operandTypes[position])}`;
    const message = graph.match(operand, send);
    if (op === receive && position === 0) {
      if (message?.to !== placement.name || graph.placement(operand) === placement)
        return "it has no matching send";
      if (receipts[operand]++ > 0) return "its message is received twice";
    } else if (message || graph.placement(operand) !== placement) {
      return "an operand crosses hosts without a message";
    }
  }
  return undefined;
}

/** States what a physical graph is. A failure is a fault of a pass, never of the user's program. */
export function* checkWellFormed(graph: Graph): Task<Graph> {
  const receipts = new Uint8Array(graph.size);
  const fail = (node: NodeId, fault: string): never => {
    throw new Error(`The physical graph is ill-formed at node ${node} (${graph.op(node).name}): ${fault}.`);
  };
  for (let node = 0; node < graph.size; node++) {
    if (isPausePoint(node)) yield;
    const fault = faultOf(graph, node, receipts);
    if (fault) fail(node, fault);
  }
  for (let node = 0; node < graph.size; node++) {
    if (graph.op(node) === send && !receipts[node]) fail(node, "its message is never received");
  }
  return graph;
}

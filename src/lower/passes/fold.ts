import { float64 } from "#ir/dtype.ts";
import type { Graph, NodeId } from "#ir/graph.ts";
import { has } from "#ir/op.ts";
import { cast } from "#ir/ops/conversions.ts";
import { constant, fill } from "#ir/ops/sources.ts";
import { elementCount, isConcrete } from "#ir/shape.ts";
import { finish, type Task } from "#ir/task.ts";
import { type Constant, constantOf } from "#ir/tensor.ts";
import { KernelFault } from "#runtime/fault.ts";
import type { Runtime } from "#runtime/runtime.ts";
import { rewrite } from "./rewrite.ts";

/** Larger results are left to the hosts, so that an edit never waits for them. */
const MAX_ELEMENTS = 1 << 16;

/**
 * Works out public ops on constants, so that lowering knows their values: a whole factor needs no round, and
 * a small one few bits. What the user placed on one host stays there. Fixed point is folded in float64.
 */
export function foldConstants(graph: Graph, runtime: Runtime): Task<Graph> {
  function folded(node: NodeId, operands: NodeId[], into: Graph): NodeId | undefined {
    const { op, attributes, type } = graph.signature(node);
    if (graph.placement(node).kind === "host" || !op.loops || has(op, "unique")) return undefined;
    if (type.kind !== "tensor" || !isConcrete(type.shape) || elementCount(type.shape) > MAX_ELEMENTS)
      return undefined;
    const values: Constant[] = [];
    for (const operand of operands.filter((operand) => into.type(operand).kind !== "shape")) {
      const value = into.match(operand, constant)?.value;
      if (!value || into.placement(operand).kind === "host" || elementCount(value.shape) > MAX_ELEMENTS)
        return undefined;
      values.push(value);
    }
    const dtype = type.dtype.kind === "fixed" ? type.dtype : undefined;
    const inFloats = dtype && (op === cast || op === fill) ? { dtype: float64 } : {};
    const shape = op.inputs.includes("shape") ? { shape: type.shape } : {};
    try {
      const value = constantOf(
        finish(runtime.evaluate(op, { ...attributes, ...inFloats, ...shape }, values)),
      );
      return into.add(constant, { value, dtype }, [], graph.site(node));
    } catch (error) {
      // The run will meet the same fault, and report it at its line.
      if (error instanceof KernelFault) return undefined;
      throw error;
    }
  }
  return rewrite(
    graph,
    (node, operands, into) => folded(node, operands, into) ?? into.copy(graph, node, operands),
  );
}

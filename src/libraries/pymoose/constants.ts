// The Python constants that are neither numbers nor arrays, into a graph and back out of it.
import { uint8 } from "#ir/dtype.ts";
import type { Graph, NodeId } from "#ir/graph.ts";
import { constant, singleton } from "#ir/ops/sources.ts";
import { output } from "#ir/ops/storage.ts";
import { type Constant, constantOf, elementAt } from "#ir/tensor.ts";
import { normaliseInt } from "#python/numbers.ts";
import { Ellipsis, PyBytes, type Value } from "#python/values.ts";
import { Expression, record } from "./expression.ts";
import type { MoosePlacement } from "./placements.ts";

const SINGLETONS = { None: null, Ellipsis };

/** Bytes become a vector of uint8. */
export function codeConstant(value: Value, placement: MoosePlacement): Expression | undefined {
  if (value === null || value === Ellipsis)
    return record(singleton, { name: value === null ? "None" : "Ellipsis" }, [], placement);
  if (!(value instanceof PyBytes)) return undefined;
  const bytes = Uint8Array.from(value.data);
  return record(
    constant,
    { value: constantOf({ dtype: uint8, shape: [bytes.length], bytes }) },
    [],
    placement,
  );
}

/** A part of a subscript may be a constant that has been coded already. */
export function decodeIndex(part: Value): Value {
  if (!(part instanceof Expression)) return part;
  const { op, settings } = part.latest;
  if (op === singleton) return SINGLETONS[settings.name as keyof typeof SINGLETONS];
  const value = op === constant ? (settings.value as Constant) : undefined;
  return value?.dtype.kind === "int" && value.shape.length === 0
    ? normaliseInt(BigInt(elementAt(value, 0)))
    : part;
}

/** The outputs that the graph itself spells out, and so no host computes. */
export function speltOutputs(graph: Graph): Map<NodeId, Value> {
  const outputs = new Map<NodeId, Value>();
  for (let node = 0; node < graph.size; node++) {
    if (graph.op(node) !== output) continue;
    const type = graph.type(node);
    if (type.kind === "string") outputs.set(node, type.text);
    if (type.kind !== "unit") continue;
    let source = node;
    while (graph.operandCount(source) === 1) source = graph.operand(source, 0);
    const name = graph.match(source, singleton)?.name;
    if (name) outputs.set(node, SINGLETONS[name]);
  }
  return outputs;
}

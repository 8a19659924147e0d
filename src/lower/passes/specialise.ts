import type { Diagnostic } from "#ir/diagnostic.ts";
import { type Graph, GraphError, type NodeId } from "#ir/graph.ts";
import { type Attributes, type Op, TypeFault } from "#ir/op.ts";
import type { Task } from "#ir/task.ts";
import { formatType, type Type } from "#ir/type.ts";
import { rewrite } from "./rewrite.ts";

/** An operand that a type fault may point at. */
export interface Suspect<Place> {
  readonly type: Type;
  readonly at: Place;
}

/** The fault as a diagnostic, with a note on where each operand that it blames came from. */
export function describeTypeFault<Place>(
  op: Op,
  fault: TypeFault,
  operands: readonly Suspect<Place>[],
  at: Place,
): Diagnostic<Place> {
  const notes = fault.blamed.map((position) => {
    const name = op.inputs.at(-1)?.startsWith("...")
      ? `Operand ${position + 1}`
      : `Its ${op.inputs[position]}`;
    return {
      message: `${name} is ${formatType(operands[position].type)}, from here.`,
      at: operands[position].at,
    };
  });
  return {
    severity: "error",
    code: "type-mismatch",
    message: `${op.name} ${fault.message}.`,
    hint: fault.hint,
    at,
    notes,
  };
}

/** Infers every type afresh, with new attributes that give the inputs a call's shapes. Nodes keep their numbers. */
export function specialise(graph: Graph, refined: ReadonlyMap<NodeId, Attributes>): Task<Graph> {
  return rewrite(graph, (node, operands, into) => {
    const { op, attributes } = graph.signature(node);
    try {
      return into.add(op, refined.get(node) ?? attributes, operands, graph.site(node));
    } catch (error) {
      if (!(error instanceof TypeFault)) throw error;
      const suspects = operands.map((operand) => ({ type: into.type(operand), at: into.origin(operand) }));
      throw new GraphError(describeTypeFault(op, error, suspects, graph.origin(node)));
    }
  });
}

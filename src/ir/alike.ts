// Finding a node that applies the same signature to the same operands, in a hash table of nodes.
import type { Graph, NodeId } from "./graph.ts";
import type { Signature } from "./signatures.ts";

/** 2^32 over the golden ratio. The top bits of a product with it are well spread. */
const SPREAD = 0x9e3779b1;

/** Index a table by its top bits. */
export function hashOf({ id }: Signature, operands: readonly NodeId[], serial = 0): number {
  let hash = Math.imul(Math.imul(id, SPREAD) + serial, SPREAD);
  for (const operand of operands) hash = Math.imul(hash + operand, SPREAD);
  return hash;
}

export function isAlike(
  graph: Graph,
  node: NodeId,
  signature: Signature,
  operands: readonly NodeId[],
): boolean {
  return (
    graph.signature(node) === signature &&
    operands.every((operand, position) => graph.operand(node, position) === operand)
  );
}

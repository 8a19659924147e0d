import { type Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import { random } from "#ir/ops/random.ts";
import { constant } from "#ir/ops/sources.ts";
import { input, load } from "#ir/ops/storage.ts";
import type { Task } from "#ir/task.ts";

/** What a logical value is computed from. */
export interface Sources {
  /** The hosts whose data it depends on. */
  readonly owners: readonly string[];
  /** Whether it depends on a host's own random draw. */
  readonly isRandomised: boolean;
}

const NOTHING: Sources = { owners: [], isRandomised: false };
const RANDOMNESS: Sources = { owners: [], isRandomised: true };

/** An array that a host is given as a constant stands for its data; a lone number does not. */
export function isData(graph: Graph, node: NodeId): boolean {
  const { op, type } = graph.signature(node);
  if (type.kind !== "tensor" || graph.placement(node).kind !== "host") return false;
  return op === input || op === load || (op === constant && type.shape?.length !== 0);
}

function join(left: Sources, right: Sources): Sources {
  if (left === NOTHING || left === right) return right;
  const added = right.owners.filter((owner) => !left.owners.includes(owner));
  if (added.length === 0 && (left.isRandomised || !right.isRandomised)) return left;
  return { owners: [...left.owners, ...added], isRandomised: left.isRandomised || right.isRandomised };
}

/** By origin. */
export function* findSources(logical: Graph): Task<Sources[]> {
  const sources = new Array<Sources>(logical.originCount).fill(NOTHING);
  for (let node = 0; node < logical.size; node++) {
    if (isPausePoint(node)) yield;
    if (logical.type(node).kind === "shape") continue;
    let found = logical.op(node) === random ? RANDOMNESS : NOTHING;
    for (const operand of logical.operands(node)) found = join(found, sources[logical.origin(operand)]);
    if (isData(logical, node))
      found = join(found, { owners: logical.placement(node).hosts, isRandomised: false });
    sources[logical.origin(node)] = found;
  }
  return sources;
}

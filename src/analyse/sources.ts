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

/** An array that a host is given as a constant stands for its data; a lone number does not. */
export function isData(graph: Graph, node: NodeId): boolean {
  const { op, type } = graph.signature(node);
  if (type.kind !== "tensor" || graph.placement(node).kind !== "host") return false;
  return op === input || op === load || (op === constant && type.shape?.length !== 0);
}

function join(left: Sources, right: Sources): Sources {
  const added = right.owners.filter((owner) => !left.owners.includes(owner));
  if (added.length === 0 && (left.isRandomised || !right.isRandomised)) return left;
  return { owners: [...left.owners, ...added], isRandomised: left.isRandomised || right.isRandomised };
}

/** By origin. */
export function* findSources(logical: Graph): Task<Map<NodeId, Sources>> {
  const sources = new Map<NodeId, Sources>();
  for (let node = 0; node < logical.size; node++) {
    if (isPausePoint(node)) yield;
    const own: Sources = isData(logical, node)
      ? { owners: logical.placement(node).hosts, isRandomised: false }
      : { ...NOTHING, isRandomised: logical.op(node) === random };
    const inherited = logical
      .operands(node)
      .map((operand) => sources.get(logical.origin(operand)) as Sources);
    sources.set(
      logical.origin(node),
      logical.type(node).kind === "shape" ? NOTHING : [...inherited, own].reduce(join),
    );
  }
  return sources;
}

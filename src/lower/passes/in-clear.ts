import { type DType, float64 } from "#ir/dtype.ts";
import type { Graph } from "#ir/graph.ts";
import { decrypt } from "#ir/ops/ciphers.ts";
import { cast } from "#ir/ops/conversions.ts";
import { random } from "#ir/ops/random.ts";
import { constant, fill } from "#ir/ops/sources.ts";
import { hostPlacement } from "#ir/placement.ts";
import type { Task } from "#ir/task.ts";
import { rewrite } from "./rewrite.ts";

const TRUSTED = hostPlacement("");

/** The same logical graph on one host that everyone trusts, with float64 for fixed point. */
export function inClear(graph: Graph): Task<Graph> {
  return rewrite(graph, (node, operands, into) => {
    const { op, attributes } = graph.signature(node);
    const site = { placement: TRUSTED, origin: graph.origin(node) };
    if ((attributes.dtype as DType | undefined)?.kind !== "fixed")
      return into.add(op, attributes, operands, site);
    // A mask fills the ring, which no float can follow. Masks that cancel may as well be zero.
    if (op === random) return into.add(fill, { value: 0n, dtype: float64 }, operands, site);
    if (op === decrypt)
      return into.add(cast, { dtype: float64 }, [into.add(op, attributes, operands, site)], site);
    return into.add(op, { ...attributes, dtype: op === constant ? undefined : float64 }, operands, site);
  });
}

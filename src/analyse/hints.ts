import { type Finding, type Graph, isPausePoint } from "#ir/graph.ts";
import { has } from "#ir/op.ts";
import { mul } from "#ir/ops/arithmetic.ts";
import { cast } from "#ir/ops/conversions.ts";
import { select } from "#ir/ops/indexing.ts";
import { dot } from "#ir/ops/matrices.ts";
import type { Task } from "#ir/task.ts";
import { findVisibility } from "#lower/plan.ts";

/** Points out secret ops that take rounds although one host knows all their operands. They stay where they are. */
export function* findFreeOps(logical: Graph): Task<Finding[]> {
  const visibility = yield* findVisibility(logical);
  const hints: Finding[] = [];
  for (let node = 0; node < logical.size; node++) {
    if (isPausePoint(node)) yield;
    const op = logical.op(node);
    if (visibility[node] !== "secret") continue;
    const hidden = logical.operands(node).filter((operand) => visibility[operand] !== "public");
    const isProduct = (op === mul || op === dot) && hidden.length > 1;
    if (op === cast || op === select || (has(op, "modular") && !isProduct)) continue;
    const owner = logical.placement(hidden[0]);
    if (owner.kind !== "host" || hidden.some((operand) => logical.placement(operand) !== owner)) continue;
    const message = `${owner.name} knows every operand of this ${op.name}, and could compute it alone with no message.`;
    hints.push({ severity: "hint", code: "free-on-host", message, at: logical.origin(node) });
  }
  return hints;
}

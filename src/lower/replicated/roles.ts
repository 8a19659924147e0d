import type { Placement } from "#ir/placement.ts";
import type { Plan } from "../plan.ts";

export type Roles = readonly [dealer: string, first: string, second: string];

/** A reveal to the dealer takes a round, and one to an evaluator none. So a reveal outweighs any inputs. */
const REVEAL_WEIGHT = 2 ** 24;

/** Gives each replicated placement's dealing to the host that receives, then supplies, the least. */
export function assignRoles({ graph, visibility }: Plan): (placement: Placement) => Roles {
  const involvement = new Map<Placement, number[]>();
  const involve = (placement: Placement, hosts: readonly string[], weight: number): void => {
    const scores = involvement.get(placement) ?? [0, 0, 0];
    involvement.set(
      placement,
      scores.map((score, i) => score + (hosts.includes(placement.hosts[i]) ? weight : 0)),
    );
  };
  for (let node = 0; node < graph.size; node++) {
    if (graph.type(node).kind === "shape") continue;
    const to = graph.placement(node);
    for (const operand of graph.operands(node)) {
      const from = graph.placement(operand);
      if (visibility[operand] === "secret" && visibility[node] !== "secret")
        involve(from, to.hosts, REVEAL_WEIGHT);
      if (visibility[operand] === "private" && visibility[node] === "secret") involve(to, from.hosts, 1);
    }
  }
  return (placement) => {
    const scores = involvement.get(placement) ?? [0, 0, 0];
    const dealer = scores.lastIndexOf(Math.min(...scores));
    const [first, second] = placement.hosts.toSpliced(dealer, 1);
    return [placement.hosts[dealer], first, second];
  };
}

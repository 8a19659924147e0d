import type { NodeId } from "#ir/graph.ts";
import { type Holding, sharingOf } from "#ir/holdings.ts";
import type { Placement } from "#ir/placement.ts";
import type { Task } from "#ir/task.ts";
import { bitsFor } from "../bounds.ts";
import { convert, toWord } from "../clear/fixed.ts";
import type { Held, Lowerer, Lowering } from "../held.ts";
import { Masked } from "./masked.ts";
import { adopt, input } from "./moves.ts";
import { assignRoles } from "./roles.ts";
import { callOf, type Input, type Rule, siteOf } from "./rules/rule.ts";
import { SECRET_RULES } from "./rules/table.ts";
import { Secret } from "./secret.ts";
import { Trio } from "./trio.ts";
import { findDemands } from "./widths.ts";

/** A placement's hosts, and the values that they have taken in from elsewhere. */
interface Members {
  readonly trio: Trio;
  readonly taken: Map<NodeId, Secret>;
}

/** Lowers the ops that have a secret or private operand and stand on a replicated placement. */
export function* replicatedLowerer({ program, plan, graph, held }: Lowering): Task<Lowerer> {
  const { wanted, staysUnopened } = yield* findDemands(plan);
  const rolesOf = assignRoles(plan);
  const placements = new Map<Placement, Members>();

  function convene(placement: Placement): Members {
    const members = { trio: new Trio(program, ...rolesOf(placement)), taken: new Map() };
    placements.set(placement, members);
    return members;
  }

  function bring({ node, dtype, bound }: Input, trio: Trio): Secret {
    const source = held[node] as Held;
    if (source instanceof Secret) {
      // Parts above a wrapped integer's bits are junk, and must not pass for more of it.
      return new Secret(trio, adopt(trio, source.masked().narrowed(wanted[node])), dtype, bound);
    }
    if (plan.visibility[node] === "public") {
      const clear = source.clearOn([trio.dealer, ...trio.evaluators]);
      return new Secret(trio, Masked.public(trio, toWord(clear)), dtype, bound, clear);
    }
    const { name: owner } = graph.placement(node);
    // A host's integer is within its dtype however it was computed, so enough bits make it exact.
    const width = wanted[node] > bound.bits ? Math.max(wanted[node], bitsFor(bound.magnitude)) : bound.bits;
    const shared = new Secret(trio, input(trio, toWord(source.clearOn([owner])), owner, width), dtype, bound);
    program.graph.holdings.set(sharingOf(graph.origin(node)), shared.holding() as Holding);
    return shared;
  }

  return (node) => {
    const placement = graph.placement(node);
    const { trio, taken } = placements.get(placement) ?? convene(placement);
    const site = siteOf(plan, node, wanted[node]);
    const { dtype, bound, inputs } = site;

    // Only a cast may have a float operand. Its owner encodes it, as part of sharing it.
    if (inputs[0].dtype.kind === "float") {
      const { name: owner } = graph.placement(inputs[0].node);
      const converted = convert((held[inputs[0].node] as Held).clearOn([owner]), inputs[0].dtype, dtype);
      return new Secret(trio, input(trio, toWord(converted), owner, site.wanted), dtype, bound);
    }

    const operands = inputs.map((operand): Secret => {
      const own = held[operand.node];
      if (own instanceof Secret && own.trio === trio) return own;
      if (!taken.has(operand.node)) taken.set(operand.node, bring(operand, trio));
      return taken.get(operand.node) as Secret;
    });
    const result = (SECRET_RULES.get(graph.op(node)) as Rule).lower(callOf(site, trio, operands));
    const secret = new Secret(
      trio,
      result instanceof Masked && bound.wraps ? result.narrowed(bound.bits) : result,
      dtype,
      bound,
    );
    if (!staysUnopened[node]) secret.masked();
    return secret;
  };
}

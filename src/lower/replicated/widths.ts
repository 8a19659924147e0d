// The backward half of width analysis: what each secret's consumers would like of it.
import { isPausePoint, type NodeId } from "#ir/graph.ts";
import { sameShape } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import type { Plan } from "../plan.ts";
import { type Rule, type Site, siteOf } from "./rules/rule.ts";
import { SECRET_RULES } from "./rules/table.ts";

export interface Demands {
  /** The width at which to make or share each value. */
  readonly wanted: Uint8Array;
  /** 1 for a product that should stay unopened, since its only consumer adds it to more of them. */
  readonly staysUnopened: Uint8Array;
}

export function* findDemands(plan: Plan): Task<Demands> {
  const { graph, bounds, visibility } = plan;
  const ruleOf = (node: NodeId): Rule | undefined =>
    visibility[node] === "secret" ? SECRET_RULES.get(graph.op(node)) : undefined;

  const uses = new Int32Array(graph.size);
  for (let node = 0; node < graph.size; node++) for (const operand of graph.operands(node)) uses[operand]++;

  const holdsProducts = new Uint8Array(graph.size);
  /** The operands of a sum that could reach it unopened. Broadcasting one would make its opening larger. */
  const productsIn = (node: NodeId, site: Site, role: string | undefined): NodeId[] =>
    site.inputs
      .filter((input) => role === "reduction" || (role === "sum" && sameShape(input.shape, site.shape)))
      .map((input) => input.node)
      .filter(
        (input) =>
          holdsProducts[input] && uses[input] === 1 && graph.placement(input) === graph.placement(node),
      );
  for (let node = 0; node < graph.size; node++) {
    if (isPausePoint(node)) yield;
    const rule = ruleOf(node);
    if (!rule?.role) continue;
    const site = siteOf(plan, node, bounds[node].bits);
    const role = rule.role(site);
    holdsProducts[node] = role === "product" || productsIn(node, site, role).length > 0 ? 1 : 0;
  }

  const wanted = Uint8Array.from(bounds, ({ bits }) => bits);
  const staysUnopened = new Uint8Array(graph.size);
  for (let node = graph.size - 1; node >= 0; node--) {
    if (isPausePoint(node)) yield;
    const rule = ruleOf(node);
    if (!rule) continue;
    if (bounds[node].wraps) wanted[node] = bounds[node].bits;
    const site = siteOf(plan, node, wanted[node]);
    for (const [position, input] of site.inputs.entries()) {
      wanted[input.node] = Math.max(wanted[input.node], rule.asks?.(site, position) ?? 0);
    }
    const role = rule.role?.(site);
    const products = productsIn(node, site, role);
    if (role === "reduction" || products.length > 1 || staysUnopened[node]) {
      for (const product of products) staysUnopened[product] = 1;
    }
  }
  return { wanted, staysUnopened };
}

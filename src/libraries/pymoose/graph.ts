// From the expressions that a computation returns to its logical graph.

import type { Span } from "#ir/diagnostic.ts";
import { Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import { has } from "#ir/op.ts";
import { constant } from "#ir/ops/sources.ts";
import { output } from "#ir/ops/storage.ts";
import { hostPlacement, type Placement } from "#ir/placement.ts";
import type { Task } from "#ir/task.ts";
import type { Traced } from "#pipeline/evaluation.ts";
import { itemsOf, stringOf } from "#python/convert.ts";
import { PyDict } from "#python/dict.ts";
import { typeError, valueError } from "#python/errors.ts";
import { typeName, type Value } from "#python/values.ts";
import { Expression, record } from "./expression.ts";
import { placementState, samePlacement } from "./placements.ts";
import { constantFiles } from "./session.ts";

/** Gives each returned value an output on its own placement, tagged by its key or else by its position. */
function effectsOf(returned: Value, at: Span): Expression[] {
  const entries =
    returned instanceof PyDict
      ? [...returned.entries]
      : (itemsOf(returned) ?? [returned]).map((value) => [null, value]);
  const tagged = new Map<unknown, Expression>();
  return entries.map(([key, value], position) => {
    if (!(value instanceof Expression)) {
      const hint = value === null ? "Return its results, and each pm.save that should happen." : undefined;
      throw typeError(`a computation must return traced values, not ${typeName(value)}`, { at, hint });
    }
    const tag = stringOf(key) ?? `output_${position}`;
    const effect = has(value.op, "effect")
      ? value
      : record(output, { tag }, [value], value.latest.placement, value.latest.at);
    const earlier = effect.op === output ? tagged.get(effect.settings.tag) : undefined;
    if (earlier && earlier !== effect) {
      throw valueError(`two outputs have the tag "${effect.settings.tag}"`, {
        at: effect.at,
        notes: [{ message: "The other is here.", at: earlier.at }],
      });
    }
    tagged.set(effect.settings.tag, effect);
    return effect;
  });
}

function* reachable(roots: readonly Expression[]): Task<Expression[]> {
  // A set visits what is added to it on the way, so this needs no stack.
  const found = new Set(roots);
  let visited = 0;
  for (const expression of found) {
    if (isPausePoint(visited++)) yield;
    for (const operand of expression.operands) found.add(operand);
  }
  return [...found].sort((a, b) => a.serial - b.serial);
}

/** Renames placements by the role map, and sees to it that a name means only one. */
function placementNamer(roleMap: ReadonlyMap<string, string>): (expression: Expression) => Placement {
  const byName = new Map<string, { original: Placement; renamed: Placement }>();
  const rename = (original: Placement, at: Span): Placement => {
    const name = roleMap.get(original.name) ?? original.name;
    const known = byName.get(name);
    if (known && !samePlacement(known.original, original))
      throw valueError(`two different placements are both named "${name}"`, { at });
    if (known) return known.renamed;
    const hosts =
      original.kind === "host" ? [name] : original.hosts.map((host) => rename(hostPlacement(host), at).name);
    const renamed = { kind: original.kind, name, hosts };
    byName.set(name, { original, renamed });
    return renamed;
  };
  return ({ placement, at }) => rename(placement.placement, at);
}

export function* buildGraph(
  name: string,
  returned: Value,
  roleMap: ReadonlyMap<string, string>,
  at: Span,
): Task<Traced> {
  const expressions = yield* reachable(effectsOf(returned, at));
  const placementOf = placementNamer(roleMap);
  const graph = new Graph();
  const firstSerial = expressions[0]?.serial ?? 0;
  const nodes: NodeId[] = [];
  for (const expression of expressions) {
    if (isPausePoint(graph.size)) yield;
    const { op, settings, serial } = expression;
    const operands = expression.operands.map((operand) => nodes[operand.serial - firstSerial]);
    nodes[serial - firstSerial] = graph.add(op, settings, operands, { placement: placementOf(expression) });
  }
  const fromFiles = new Map<NodeId, string>();
  for (let node = 0; node < graph.size; node++) {
    const value = graph.match(node, constant)?.value;
    if (value && constantFiles.has(value)) fromFiles.set(node, constantFiles.get(value) as string);
  }
  const used = new Set(graph.placements().flatMap(({ hosts }) => hosts));
  const declared = new Set([...placementState().hosts].map((host) => roleMap.get(host) ?? host));
  return {
    name,
    graph,
    fromFiles,
    spans: expressions.map((expression) => expression.at),
    hosts: [...declared].filter((host) => used.has(host)),
  };
}

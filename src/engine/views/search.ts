import { type Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import type { Step } from "#ir/step.ts";
import type { Task } from "#ir/task.ts";
import { stepKey } from "#layout/outline.ts";
import type { Selection } from "#layout/selection.ts";
import type { Level, Subject } from "#layout/subject.ts";
import { nodeLabel } from "#layout/words.ts";

export interface Hit {
  readonly selection: Selection;
  readonly title: string;
  /** Its type, and where it is. */
  readonly detail: string;
}

export interface Hits {
  readonly first: readonly Hit[];
  readonly total: number;
}

const MAX_HITS = 50;

/** What has every word of the query in its name, type or placement: logical ops, then steps, then host ops. */
export function* search({ graph, priced }: Subject, level: Level, query: string): Task<Hits> {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const first: Hit[] = [];
  let total = 0;
  const add = (hit: () => Hit): void => {
    if (total++ < MAX_HITS) first.push(hit());
  };

  yield* matchNodes(graph, matches, (node) =>
    add(() => nodeHit(graph, node, { kind: "ops", first: node, end: node + 1 }, "")),
  );
  if (level === "logical" || !priced) return { first, total };

  const { physical } = priced;
  const within = (node: NodeId, steps: readonly Step[]): string =>
    `in ${[nodeLabel(graph, physical.origin(node)).title, ...steps.map(({ name }) => name)].join(" › ")}`;
  const matching = new Map<Step, Step[]>();
  const seen = new Map<Step, Set<NodeId>>();
  for (let node = 0; node < physical.size; node++) {
    if (isPausePoint(node)) yield;
    const innermost = physical.step(node);
    const steps = matching.get(innermost) ?? innermost.chain().filter(({ name }) => matches(name));
    matching.set(innermost, steps);
    for (const step of steps) {
      const origin = physical.origin(node);
      if (seen.get(step)?.has(origin)) continue;
      seen.set(step, (seen.get(step) ?? new Set()).add(origin));
      add(() => ({
        selection: { kind: "ops", first: origin, end: origin + 1, steps: step.chain().map(stepKey) },
        title: step.name,
        detail: `step ${within(node, step.chain().slice(0, -1))}`,
      }));
    }
  }
  yield* matchNodes(physical, matches, (node) => {
    const isItsOwnOrigin =
      physical.op(node) === graph.op(physical.origin(node)) &&
      graph.placement(physical.origin(node)).kind === "host";
    if (!isItsOwnOrigin)
      add(() => nodeHit(physical, node, { kind: "node", node }, within(node, physical.step(node).chain())));
  });
  return { first, total };
}

function* matchNodes(
  graph: Graph,
  matches: (text: string) => boolean,
  found: (node: NodeId) => void,
): Task<void> {
  const verdicts: Map<unknown, boolean>[] = [];
  for (let node = 0; node < graph.size; node++) {
    if (isPausePoint(node)) yield;
    const placement = graph.placement(node);
    const { id } = graph.signature(node);
    verdicts[id] ??= new Map();
    if (!verdicts[id].has(placement)) {
      const { title, detail } = nodeLabel(graph, node);
      verdicts[id].set(
        placement,
        matches(`${title} ${detail} ${detail.replaceAll("×", "x")} ${placement.name}`),
      );
    }
    if (verdicts[id].get(placement)) found(node);
  }
}

function nodeHit(graph: Graph, node: NodeId, selection: Selection, where: string): Hit {
  const { title, detail } = nodeLabel(graph, node);
  return { selection, title, detail: `${detail} on ${graph.placement(node).name} ${where}`.trim() };
}

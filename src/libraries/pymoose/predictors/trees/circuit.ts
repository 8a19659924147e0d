// A forest as a shallow circuit: one batch of comparisons, then a few layers of gates that find the leaves.
import type { Branch, Forest, Test } from "#formats/onnx/forest.ts";
import type { Task } from "#ir/task.ts";

/** Whether a feature is below a threshold or, if `inclusive`, at most that. */
export interface Comparison {
  readonly feature: number;
  readonly threshold: number;
  readonly inclusive: boolean;
}

export interface Layer {
  readonly gate: "and" | "xor";
  readonly left: number[];
  readonly right: number[];
}

/** Wires are numbered in order: the comparisons, their opposites, and then the gates of each layer. */
export interface Circuit {
  readonly comparisons: readonly Comparison[];
  readonly layers: readonly Layer[];
  /** For each leaf, the wire that says whether it is reached. */
  readonly leaves: readonly number[];
}

const BRANCHES_PER_PAUSE = 2000;

/** The comparisons that each test is made of. An equality is two, of which exactly one holds. */
function* compare(
  branches: readonly Branch[],
  sharesRepeats: boolean,
): Task<{ comparisons: Comparison[]; parts: Map<Test, number[]> }> {
  const comparisons: Comparison[] = [];
  const parts = new Map<Test, number[]>();
  const positions = new Map<string, number>();
  for (const [index, { test }] of branches.entries()) {
    if (index % BRANCHES_PER_PAUSE === 0) yield;
    if (parts.has(test)) continue;
    const { feature, relation, threshold } = test;
    const place = (inclusive: boolean): number => {
      const key = `${feature} ${threshold} ${inclusive}`;
      const position = positions.get(key) ?? comparisons.push({ feature, threshold, inclusive }) - 1;
      if (sharesRepeats) positions.set(key, position);
      return position;
    };
    parts.set(test, (relation === "eq" ? [true, false] : [relation === "le"]).map(place));
  }
  return { comparisons, parts };
}

/**
 * A leaf is reached if every branch above it is taken: a prefix product down each path, by Sklansky's scheme.
 * Before round k a branch stands for those above it in its block of 2^k levels. In that round, each branch in
 * the lower half of a doubled block is joined to the last of the upper half. This lists those that a leaf needs.
 */
function* joins({ branches, leaves }: Forest): Task<[branch: number, partner: number][][]> {
  const deepest = branches.reduce((most, { level }) => Math.max(most, level), 0);
  const isLower = (branch: number, round: number): boolean => ((branches[branch].level >> round) & 1) === 1;
  const partners = [Int32Array.from(branches, ({ above }) => above)];
  for (let round = 0; 2 << round <= deepest; round++) {
    const before = partners[round];
    partners.push(before.map((partner, branch) => (isLower(branch, round) ? before[partner] : partner)));
    yield;
  }
  const needed = new Set(leaves);
  const rounds: [number, number][][] = [];
  for (let round = partners.length - 1; round >= 0; round--) {
    const joined = [...needed].filter((branch) => isLower(branch, round));
    for (const branch of joined) needed.add(partners[round][branch]);
    rounds.unshift(joined.map((branch) => [branch, partners[round][branch]]));
    yield;
  }
  return rounds;
}

/** Making a repeated comparison only once would show which thresholds are equal, so it is optional. */
export function* circuitOf(forest: Forest, sharesRepeats: boolean): Task<Circuit> {
  const { comparisons, parts } = yield* compare(forest.branches, sharesRepeats);
  let nextWire = 2 * comparisons.length;
  const addGate = (layer: Layer, left: number, right: number): number => {
    layer.left.push(left);
    layer.right.push(right);
    return nextWire++;
  };

  const equalities: Layer = { gate: "xor", left: [], right: [] };
  const wires = forest.branches.map(({ test, holds }) => {
    const [first, second] = parts.get(test) as number[];
    const wire = holds ? first : first + comparisons.length;
    return second === undefined ? wire : addGate(equalities, wire, second);
  });
  const layers = [equalities];
  for (const round of yield* joins(forest)) {
    const layer: Layer = { gate: "and", left: [], right: [] };
    for (const [branch, partner] of round) wires[branch] = addGate(layer, wires[branch], wires[partner]);
    layers.push(layer);
  }
  return {
    comparisons,
    layers: layers.filter(({ left }) => left.length > 0),
    leaves: forest.leaves.map((branch) => wires[branch]),
  };
}

// Reads the parallel lists of a TreeEnsembleRegressor or TreeEnsembleClassifier node as trees.
import type { Task } from "#ir/task.ts";
import { FormatError } from "../format-error.ts";
import { quoted } from "./model.ts";
import { type OnnxNode, Unsupported } from "./node.ts";

export interface Test {
  readonly feature: number;
  readonly relation: "lt" | "le" | "eq";
  readonly threshold: number;
}

/** A way down from a test. */
export interface Branch {
  readonly test: Test;
  /** Whether it is taken when the test holds, or when it fails. */
  readonly holds: boolean;
  /** The position of the branch that leads to its test; -1 at a root. */
  readonly above: number;
  /** How many branches are above it. */
  readonly level: number;
}

export interface Forest {
  readonly trees: number;
  readonly branches: readonly Branch[];
  /** The position of the branch that ends in each leaf. */
  readonly leaves: readonly number[];
  /** A row for each leaf, and a column for each target or class. */
  readonly votes: Float64Array;
}

const MAX_BRANCHES = 2_000_000;
const MAX_VOTES = 1 << 25;
const NODES_PER_PAUSE = 5000;
/** No fixed-point number is as large as this. */
const OUT_OF_REACH = 2 ** 126;

/** Each mode as a relation, and whether the node's true branch is taken when that holds. */
const MODES = new Map<string, readonly [Test["relation"], boolean]>([
  ["BRANCH_LT", ["lt", true]],
  ["BRANCH_LEQ", ["le", true]],
  ["BRANCH_GTE", ["lt", false]],
  ["BRANCH_GT", ["le", false]],
  ["BRANCH_EQ", ["eq", true]],
  ["BRANCH_NEQ", ["eq", false]],
]);

/** A tree that is one leaf gets a test whose branches both lead to it, so that every leaf ends a branch. */
const ANY_TEST: Test = { feature: 0, relation: "lt", threshold: 0 };

function checkLengths(prefix: string, lists: readonly ArrayLike<unknown>[]): void {
  if (lists.some(({ length }) => length !== lists[0].length))
    throw new FormatError(`its ${prefix}_* attributes differ in length`);
}

/** The nodes as the file lists them, by position. */
class Listing {
  readonly roots: number[] = [];
  readonly size: number;
  private readonly positions = new Map<number, Map<number, number>>();
  private readonly trees: readonly number[];
  private readonly features: readonly number[];
  private readonly children: readonly (readonly number[])[];
  private readonly thresholds: Float64Array;
  private readonly modes: readonly string[];

  constructor(
    node: OnnxNode,
    private readonly width: number,
  ) {
    const ids = node.ints("nodes_nodeids");
    this.size = ids.length;
    this.trees = node.ints("nodes_treeids");
    this.features = node.ints("nodes_featureids");
    this.children = [node.ints("nodes_falsenodeids"), node.ints("nodes_truenodeids")];
    this.thresholds = node.floats("nodes_values");
    this.modes = node.strings("nodes_modes");
    checkLengths("nodes", [ids, this.trees, this.features, ...this.children, this.thresholds, this.modes]);
    // Fixed point has no NaN, so no value is ever missing.
    node.ignore("nodes_hitrates", "nodes_hitrates_as_tensor", "nodes_missing_value_tracks_true");
    for (const [position, tree] of this.trees.entries()) {
      const members = this.positions.get(tree) ?? new Map<number, number>();
      if (members.size === 0) this.roots.push(position);
      if (members.has(ids[position])) throw new FormatError(`tree ${tree} has node ${ids[position]} twice`);
      this.positions.set(tree, members.set(ids[position], position));
    }
    if (this.size === 0) throw new FormatError("it has no trees");
  }

  find(tree: number, id: number): number {
    const position = this.positions.get(tree)?.get(id);
    if (position === undefined) throw new FormatError(`tree ${tree} refers to node ${id}, which it lacks`);
    return position;
  }

  /** A node's test, with where to go if it fails and if it holds. A leaf has none. */
  split(position: number): { test: Test; next: number[] } | undefined {
    const [name, tree, feature] = [this.modes[position], this.trees[position], this.features[position]];
    if (name === "LEAF") return undefined;
    const mode = MODES.get(name);
    if (!mode) throw new Unsupported(`the mode ${quoted(name)}`);
    if (feature < 0 || feature >= this.width)
      throw new FormatError(
        `tree ${tree} tests feature ${feature}, but the input has ${this.width} features`,
      );
    const threshold = this.thresholds[position];
    if (Number.isNaN(threshold)) throw new FormatError(`tree ${tree} has a threshold that is NaN`);
    const next = this.children.map((ids) => this.find(tree, ids[position]));
    return { test: { feature, relation: mode[0], threshold }, next: mode[1] ? next : next.reverse() };
  }
}

/** Unfolds each tree from its root, so a node that several branches share is repeated. */
function* unfold(listing: Listing): Task<{ branches: Branch[]; leaves: number[]; listed: number[] }> {
  const branches: Branch[] = [];
  const leaves: number[] = [];
  const listed: number[] = [];
  const waiting = listing.roots.map((position) => ({ position, above: -1, steps: 0 })).reverse();
  for (let visit = waiting.pop(), visits = 1; visit; visit = waiting.pop(), visits++) {
    if (visits % NODES_PER_PAUSE === 0) yield;
    const { position, above, steps } = visit;
    if (steps > listing.size) throw new FormatError("one of its trees leads back into itself");
    if (visits > MAX_BRANCHES)
      throw new FormatError(`its trees are over the limit of ${MAX_BRANCHES.toLocaleString("en")} nodes`);
    const split = listing.split(position) ?? (above < 0 && { test: ANY_TEST, next: [position, position] });
    if (!split) {
      leaves.push(above);
      listed.push(position);
    } else if (Math.abs(split.test.threshold) >= OUT_OF_REACH) {
      // Exporters test against infinity to set missing values apart. Every number goes the same way.
      const holds = split.test.relation !== "eq" && split.test.threshold > 0;
      waiting.push({ position: split.next[Number(holds)], above, steps: steps + 1 });
    } else {
      const level = above < 0 ? 0 : branches[above].level + 1;
      for (const [side, next] of split.next.entries()) {
        waiting.push({ position: next, above: branches.length, steps: steps + 1 });
        branches.push({ test: split.test, holds: side === 1, above, level });
      }
    }
  }
  return { branches, leaves, listed };
}

/** `prefix` begins the names of the attributes that list the votes; `width` is the number of features. */
export function* readForest(
  node: OnnxNode,
  prefix: "target" | "class",
  width: number,
  columns: number,
): Task<Forest> {
  const listing = new Listing(node, width);
  const { branches, leaves, listed } = yield* unfold(listing);
  if (columns < 1) throw new FormatError(`it has no ${prefix} to predict`);
  if (leaves.length * columns > MAX_VOTES)
    throw new FormatError(`its leaves are over the limit of ${MAX_VOTES.toLocaleString("en")} scores`);

  const [trees, ids, targets] = ["treeids", "nodeids", "ids"].map((name) => node.ints(`${prefix}_${name}`));
  const weights = node.floats(`${prefix}_weights`);
  checkLengths(prefix, [trees, ids, targets, weights]);
  const rows = new Int32Array(listing.size).fill(-1);
  for (const [row, position] of listed.entries()) rows[position] = row;
  const votes = new Float64Array(leaves.length * columns);
  for (const [entry, target] of targets.entries()) {
    if (entry % NODES_PER_PAUSE === 0) yield;
    if (target < 0 || target >= columns)
      throw new FormatError(`a leaf votes for ${prefix} ${target}, but there are only ${columns}`);
    const row = rows[listing.find(trees[entry], ids[entry])];
    if (row >= 0) votes[row * columns + target] += weights[entry];
  }
  for (const [row, position] of listed.entries())
    votes.copyWithin(row * columns, rows[position] * columns, (rows[position] + 1) * columns);
  return { trees: listing.roots.length, branches, leaves, votes };
}

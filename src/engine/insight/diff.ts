// Compares a graph with the one that a pass made of it. Passes renumber nodes, so nodes are matched by what they are.
import { bisectLeft } from "d3-array";
import { type Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import { formatAttributes } from "#ir/op.ts";
import { receive, transfer } from "#ir/ops/messages.ts";
import type { Placement } from "#ir/placement.ts";
import type { Signature } from "#ir/signatures.ts";
import type { Step } from "#ir/step.ts";
import type { Task } from "#ir/task.ts";
import { formatType } from "#ir/type.ts";

export const CHANGES = ["same", "moved", "added", "removed"] as const;

export type Change = (typeof CHANGES)[number];

const [SAME, MOVED, ADDED, REMOVED] = CHANGES.keys();

export const NONE = -1;

/** The new graph's lines in order, with the old one's that are gone among them. A changed line is removed and added. */
export interface Diff {
  /** By row: a node of the old graph if it is removed, and otherwise of the new. */
  readonly nodes: Int32Array;
  /** By row, positions in `CHANGES`. */
  readonly changes: Uint8Array;
  /** By old node, the new one that stands for it, or `NONE`. */
  readonly images: Int32Array;
  readonly counts: Readonly<Record<Change, number>>;
}

/** Numbers things by their text, as two graphs need not share their objects. */
function numbering<Thing>(textOf: (thing: Thing) => string): (thing: Thing) => number {
  const byThing = new Map<Thing, number>();
  const byText = new Map<string, number>();
  return (thing) => {
    let id = byThing.get(thing);
    if (id === undefined) {
      const text = textOf(thing);
      id = byText.get(text) ?? byText.size;
      byText.set(text, id);
      byThing.set(thing, id);
    }
    return id;
  };
}

function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

/** Nodes in chains by hash, each chain in rising order. */
class Chains {
  private readonly heads: Int32Array;
  private readonly links: Int32Array;

  private constructor(size: number) {
    this.heads = new Int32Array(2 ** Math.ceil(Math.log2(size + 1))).fill(NONE);
    this.links = new Int32Array(size);
  }

  static *of(hashes: Int32Array): Task<Chains> {
    const chains = new Chains(hashes.length);
    const { heads, links } = chains;
    for (let node = hashes.length - 1; node >= 0; node--) {
      if (isPausePoint(node)) yield;
      const slot = hashes[node] & (heads.length - 1);
      links[node] = heads[slot];
      heads[slot] = node;
    }
    return chains;
  }

  /** The first that has no image yet and fits. */
  find(hash: number, images: Int32Array, fits: (node: NodeId) => boolean): NodeId {
    const { heads, links } = this;
    const slot = hash & (heads.length - 1);
    while (heads[slot] !== NONE && images[heads[slot]] !== NONE) heads[slot] = links[heads[slot]];
    let node = heads[slot];
    while (node !== NONE && (images[node] !== NONE || !fits(node))) node = links[node];
    return node;
  }
}

interface Matching {
  readonly images: Int32Array;
  /** By new node, the old one, and whether their lines read the same once that is renumbered. */
  readonly sources: Int32Array;
  readonly isSame: Uint8Array;
}

/** A node is the old one of the same site with the same call or, failing that, with the same op. */
function* match(before: Graph, after: Graph): Task<Matching> {
  const callOf = numbering(
    ({ op, attributes, type }: Signature) => `${op.name} ${formatAttributes(attributes)} ${formatType(type)}`,
  );
  // A receive takes its transfer's place, so that the ops that use it do not count as changed.
  const kindOf = numbering(({ op }: Signature) => (op === receive ? transfer : op).name);
  const placeOf = numbering(({ name }: Placement) => name);
  const stepOf = numbering((step: Step) =>
    step
      .chain()
      .map(({ name, ordinal }) => `${name} ${ordinal}`)
      .join(),
  );
  const siteHash = (graph: Graph, node: NodeId): number =>
    mix(
      mix(
        mix(mix(mix(1, graph.origin(node)), graph.serial(node)), placeOf(graph.placement(node))),
        stepOf(graph.step(node)),
      ),
      kindOf(graph.signature(node)),
    );
  const callHash = (graph: Graph, node: NodeId, site: number, hashes: Int32Array): number => {
    let hash = mix(site, callOf(graph.signature(node)));
    for (let position = graph.operandCount(node) - 1; position >= 0; position--)
      hash = mix(hash, hashes[graph.operand(node, position)]);
    return hash;
  };

  // Operands count by their hashes, so that twins, such as two like constants, can stand in for each other.
  const siteHashes = new Int32Array(before.size);
  const callHashes = new Int32Array(before.size);
  for (let node = 0; node < before.size; node++) {
    if (isPausePoint(node)) yield;
    siteHashes[node] = siteHash(before, node);
    callHashes[node] = callHash(before, node, siteHashes[node], callHashes);
  }
  const [bySite, byCall] = [yield* Chains.of(siteHashes), yield* Chains.of(callHashes)];

  const images = new Int32Array(before.size).fill(NONE);
  const sources = new Int32Array(after.size);
  const isSame = new Uint8Array(after.size);
  /** A changed node passes on its old hash, so that the change stops at it. */
  const inherited = new Int32Array(after.size);
  for (let node = 0; node < after.size; node++) {
    if (isPausePoint(node)) yield;
    const site = siteHash(after, node);
    const call = callHash(after, node, site, inherited);
    const hasSite = (old: NodeId): boolean =>
      siteHashes[old] === site && before.origin(old) === after.origin(node);
    const hasCall = (old: NodeId): boolean => callHashes[old] === call && hasSite(old);
    // Of twins, the one that keeps the order is the likelier.
    let old = byCall.find(call, images, (each) => each > (sources[node - 1] ?? NONE) && hasCall(each));
    if (old === NONE) old = byCall.find(call, images, hasCall);
    isSame[node] = Number(old !== NONE);
    if (old === NONE) old = bySite.find(site, images, hasSite);
    sources[node] = old;
    inherited[node] = old === NONE ? call : callHashes[old];
    if (old !== NONE) images[old] = node;
  }
  return { images, sources, isSame };
}

/** 1 for each unchanged node of a longest run that kept its order. The others are the ones that moved. */
function* findStill({ sources, isSame }: Matching): Task<Uint8Array> {
  const tails: NodeId[] = [];
  const tailSources: NodeId[] = [];
  const previous = new Int32Array(sources.length);
  for (let node = 0; node < sources.length; node++) {
    if (isPausePoint(node)) yield;
    if (!isSame[node]) continue;
    const length = bisectLeft(tailSources, sources[node]);
    tails[length] = node;
    tailSources[length] = sources[node];
    previous[node] = length > 0 ? tails[length - 1] : NONE;
  }
  const isStill = new Uint8Array(sources.length);
  for (let node = tails.at(-1) ?? NONE; node !== NONE; node = previous[node]) isStill[node] = 1;
  return isStill;
}

export function* diffGraphs(before: Graph, after: Graph): Task<Diff> {
  const matching = yield* match(before, after);
  const { images, sources, isSame } = matching;
  const isStill = yield* findStill(matching);
  const firstAdded = new Map<NodeId, NodeId>();
  for (let node = after.size - 1; node >= 0; node--) {
    if (isPausePoint(node)) yield;
    if (sources[node] === NONE) firstAdded.set(after.origin(node), node);
  }

  // A removed line stands before what it became, or else before the next line that was kept.
  const removedBefore = new Int32Array(after.size + 1).fill(NONE);
  const nextRemoved = new Int32Array(before.size);
  let kept = after.size;
  let removed = 0;
  for (let old = before.size - 1; old >= 0; old--) {
    if (isPausePoint(old)) yield;
    const image = images[old];
    if (image !== NONE) kept = image;
    if (image !== NONE && isSame[image]) continue;
    const isLowered = image === NONE && before.step(old) === before.rootStep;
    let anchor = (isLowered ? firstAdded.get(before.origin(old)) : undefined) ?? kept;
    while (image !== NONE && sources[anchor - 1] === NONE && after.origin(anchor - 1) === before.origin(old))
      anchor--;
    nextRemoved[old] = removedBefore[anchor];
    removedBefore[anchor] = old;
    removed++;
  }

  const nodes = new Int32Array(after.size + removed);
  const changes = new Uint8Array(nodes.length);
  const tally = [0, 0, 0, 0];
  let row = 0;
  const append = (node: NodeId, change: number): void => {
    nodes[row] = node;
    changes[row++] = change;
    tally[change]++;
  };
  for (let node = 0; node <= after.size; node++) {
    if (isPausePoint(node)) yield;
    for (let old = removedBefore[node]; old !== NONE; old = nextRemoved[old]) append(old, REMOVED);
    if (node < after.size) append(node, isStill[node] ? SAME : isSame[node] ? MOVED : ADDED);
  }
  const counts = { same: tally[SAME], moved: tally[MOVED], added: tally[ADDED], removed: tally[REMOVED] };
  return { nodes, changes, images, counts };
}

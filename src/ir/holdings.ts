import type { NodeId } from "./graph.ts";
import { Trie } from "./trie.ts";

/** The image of a node that a pass has left out. */
export const DROPPED = -1;

/** The physical nodes that hold one logical value. */
export interface Holding {
  /** The value is the first part less the others, modulo 2^width. A clear value has one part, and no width. */
  readonly width?: number;
  readonly parts: readonly HeldPart[];
}

/** The key among a graph's holdings of the secret shares that were made of a host's clear value. */
export function sharingOf(origin: NodeId): NodeId {
  return ~origin;
}

export interface HeldPart {
  readonly name: string;
  /** One for each host that has the part. None, if nothing needed it and it was pruned. */
  readonly nodes: readonly NodeId[];
  /** Zero by construction, so that no host needs to hold it. */
  readonly isZero: boolean;
}

/** A holding whose nodes stand end to end in a list, from `start` to `end`. */
interface Packed {
  readonly origin: NodeId;
  /** The first holding that was like it in all but its nodes. */
  readonly pattern: Holding;
  readonly start: number;
  readonly end: number;
}

/** An origin's own holding and that of its sharing are neighbours. */
function slotOf(origin: NodeId): number {
  return origin >= 0 ? 2 * origin : 2 * sharingOf(origin) + 1;
}

/** Holdings by origin. There is one for each op, so they are kept packed, and a pass moves all their nodes at once. */
export class Holdings {
  private readonly patterns = new Trie<Holding>();

  constructor(
    private readonly packed: Packed[] = [],
    private readonly nodes: NodeId[] = [],
  ) {}

  set(origin: NodeId, holding: Holding): void {
    const start = this.nodes.length;
    let entry = this.patterns.at(holding.width);
    for (const { name, nodes, isZero } of holding.parts) {
      entry = entry.at(name).at(nodes.length).at(isZero);
      this.nodes.push(...nodes);
    }
    entry.value ??= holding;
    this.packed[slotOf(origin)] = { origin, pattern: entry.value, start, end: this.nodes.length };
  }

  /** The first node of the first part, which for a clear value on one host is all there is. */
  firstNode(origin: NodeId): NodeId | undefined {
    return this.nodes[this.packed[slotOf(origin)]?.start];
  }

  has(origin: NodeId): boolean {
    return slotOf(origin) in this.packed;
  }

  get(origin: NodeId): Holding | undefined {
    const packed = this.packed[slotOf(origin)];
    if (!packed) return undefined;
    let next = packed.start;
    const parts = packed.pattern.parts.map(({ name, nodes, isZero }) => ({
      name,
      nodes: nodes.map(() => this.nodes[next++]).filter((node) => node !== DROPPED),
      isZero,
    }));
    return { width: packed.pattern.width, parts };
  }

  /** Visits each node of each holding, with that holding's width. */
  forEachNode(visit: (node: NodeId, width: number | undefined) => void): void {
    this.packed.forEach(({ pattern, start, end }) => {
      for (let at = start; at < end; at++)
        if (this.nodes[at] !== DROPPED) visit(this.nodes[at], pattern.width);
    });
  }

  /** The same holdings, after a pass has sent each node to its image. Nothing may be added to them. */
  moved(images: Int32Array): Holdings {
    if (this.packed.length === 0) return new Holdings();
    return new Holdings(
      this.packed,
      this.nodes.map((node) => (node === DROPPED ? DROPPED : images[node])),
    );
  }

  *[Symbol.iterator](): Generator<[NodeId, Holding]> {
    for (const { origin } of Object.values(this.packed)) yield [origin, this.get(origin) as Holding];
  }
}

import type { NodeId } from "./graph.ts";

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

/** Holdings by origin. A pass records only where the nodes went, so it costs nothing for each holding. */
export class Holdings {
  constructor(
    private readonly recorded = new Map<NodeId, Holding>(),
    /** Where each recorded node is now. */
    private readonly images?: Int32Array,
  ) {}

  set(origin: NodeId, holding: Holding): void {
    if (this.images) throw new Error("Holdings are recorded before any pass has moved them.");
    this.recorded.set(origin, holding);
  }

  has(origin: NodeId): boolean {
    return this.recorded.has(origin);
  }

  get(origin: NodeId): Holding | undefined {
    const { images } = this;
    const holding = this.recorded.get(origin);
    if (!holding || !images) return holding;
    const parts = holding.parts.map(({ name, nodes, isZero }) => ({
      name,
      nodes: nodes.map((node) => images[node]).filter((node) => node !== DROPPED),
      isZero,
    }));
    return { width: holding.width, parts };
  }

  /** The same holdings, after a pass has sent each node to its image. */
  moved(images: Int32Array): Holdings {
    if (this.recorded.size === 0) return new Holdings();
    const composed = this.images?.map((node) => (node === DROPPED ? DROPPED : images[node]));
    return new Holdings(this.recorded, composed ?? images);
  }

  *[Symbol.iterator](): Generator<[NodeId, Holding]> {
    for (const origin of this.recorded.keys()) yield [origin, this.get(origin) as Holding];
  }
}

import { int64, ring128 } from "#ir/dtype.ts";
import type { NodeId } from "#ir/graph.ts";
import type { Tensor } from "#ir/tensor.ts";
import type { Type } from "#ir/type.ts";
import type { Address, Arena } from "#runtime/arena.ts";

const ABSENT = -1;

/** Live values, copied out of the arena end to end. */
export interface Contents {
  readonly nodes: Int32Array;
  readonly lengths: Float64Array;
  readonly bytes: Uint8Array;
}

/**
 * The live values of all hosts, by node. A value belongs to its node's host: the well-formedness check has
 * seen to it that no op reads another host's, so the hosts can share one arena.
 */
export class Memory {
  private readonly addresses: Float64Array;
  private readonly lengths: Float64Array;

  /** The bytes of all live values. */
  usedBytes = 0;

  constructor(
    private readonly arena: Arena,
    nodes: number,
  ) {
    this.addresses = new Float64Array(nodes).fill(ABSENT);
    this.lengths = new Float64Array(nodes);
  }

  has(node: NodeId): boolean {
    return this.addresses[node] !== ABSENT;
  }

  address(node: NodeId): Address {
    return this.addresses[node];
  }

  allocate(node: NodeId, length: number): Address {
    this.addresses[node] = this.arena.allocate(length);
    this.lengths[node] = length;
    this.usedBytes += length;
    return this.addresses[node];
  }

  store(node: NodeId, bytes: Uint8Array): void {
    this.allocate(node, bytes.length);
    this.bytes(node).set(bytes);
  }

  /** Valid until the next allocation. */
  bytes(node: NodeId): Uint8Array {
    return this.arena.view(this.addresses[node], this.lengths[node]);
  }

  /** The value in place, as `bytes` is. A key reads as one ring element, and a size as one integer. */
  view(node: NodeId, type: Type): Tensor {
    const bytes = this.bytes(node);
    if (type.kind === "tensor") return { dtype: type.dtype, shape: type.shape as number[], bytes };
    return { dtype: type.kind === "key" ? ring128 : int64, shape: [], bytes };
  }

  free(node: NodeId): void {
    if (!this.has(node)) return;
    this.arena.free(this.addresses[node], this.lengths[node]);
    this.addresses[node] = ABSENT;
    this.usedBytes -= this.lengths[node];
  }

  /** The values of the nodes before `end`. */
  copy(end: NodeId): Contents {
    const live: NodeId[] = [];
    for (let node = 0; node < end; node++) if (this.has(node)) live.push(node);
    const bytes = new Uint8Array(this.usedBytes);
    let offset = 0;
    for (const node of live) {
      bytes.set(this.bytes(node), offset);
      offset += this.lengths[node];
    }
    const nodes = Int32Array.from(live);
    return { nodes, lengths: Float64Array.from(nodes, (node) => this.lengths[node]), bytes };
  }

  replace({ nodes, lengths, bytes }: Contents): void {
    this.clear();
    let offset = 0;
    for (let index = 0; index < nodes.length; index++) {
      this.store(nodes[index], bytes.subarray(offset, offset + lengths[index]));
      offset += lengths[index];
    }
  }

  clear(): void {
    for (let node = 0; node < this.addresses.length; node++) this.free(node);
  }
}

import { Graph, type NodeId, type Site } from "#ir/graph.ts";
import { transfer } from "#ir/ops/messages.ts";
import type { Signature } from "#ir/signatures.ts";

/** A place on the tape. */
export interface Mark {
  readonly node: NodeId;
  readonly serial: number;
}

/** The ops between two marks. Of earlier nodes they read only keys and `inputs`. */
export interface Stretch {
  readonly from: Mark;
  readonly to: Mark;
  readonly inputs: readonly NodeId[];
}

/** The physical graph as it grows, with the round of each node and the next serial number. */
export class Tape {
  readonly graph = new Graph();
  /** By node, how many messages it waits for, one after another. */
  private readonly rounds: number[] = [];

  constructor(private nextSerial: number) {}

  /** A number that no other key, draw or message has. */
  newSerial(): number {
    return this.nextSerial++;
  }

  mark(): Mark {
    return { node: this.graph.size, serial: this.nextSerial };
  }

  record(signature: Signature, operands: readonly NodeId[], site: Site): NodeId {
    this.noteRound(signature, operands);
    return this.graph.place(signature, operands, site);
  }

  /**
   * Records a stretch again, on other inputs. Every draw and message gets a new serial number, and so no mask
   * is used twice. Returns what now stands for each node of the stretch, or each input.
   */
  replay(stretch: Stretch, inputs: readonly NodeId[], origin: NodeId): (node: NodeId) => NodeId {
    const { graph } = this;
    const { from, to } = stretch;
    const here = this.mark();
    const imageOf = (node: NodeId): NodeId => {
      if (node >= from.node) return node - from.node + here.node;
      if (graph.type(node).kind === "key") return node;
      const position = stretch.inputs.indexOf(node);
      if (position < 0)
        throw new Error(`A repeated step reads a ${graph.op(node).name} that is not its input.`);
      return inputs[position];
    };
    for (let node = from.node; node < to.node; node++) {
      const operands = graph.operands(node);
      for (let position = 0; position < operands.length; position++)
        operands[position] = imageOf(operands[position]);
      const serial = graph.serial(node);
      this.noteRound(graph.signature(node), operands);
      graph.copy(graph, node, operands, origin, serial && serial - from.serial + here.serial);
    }
    this.nextSerial += to.serial - from.serial;
    return imageOf;
  }

  /** The most messages that any of these nodes waits for, one after another. */
  roundAfter(nodes: readonly NodeId[]): number {
    let latest = 0;
    for (let index = 0; index < nodes.length; index++) latest = Math.max(latest, this.rounds[nodes[index]]);
    return latest;
  }

  private noteRound({ op }: Signature, operands: readonly NodeId[]): void {
    this.rounds.push(this.roundAfter(operands) + (op === transfer ? 1 : 0));
  }
}

// Finds the one-time pad that hides each message from its receiver.
import { sameDim } from "#ir/dim.ts";
import { valueBits } from "#ir/dtype.ts";
import { type Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import { has } from "#ir/op.ts";
import { cast } from "#ir/ops/conversions.ts";
import { receive, send, type Widths } from "#ir/ops/messages.ts";
import { draw } from "#ir/ops/random.ts";
import { field } from "#ir/ops/words.ts";
import { elementCount } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import { widest } from "#lower/symbolic/program.ts";

/** Why a draw inside a message does not hide it. */
export type Flaw = "known" | "reused" | "narrow";

export interface Cover {
  /** The draw that hides the message, if one does. */
  readonly pad?: NodeId;
  /** Otherwise, a draw that might have. */
  readonly failed?: { readonly draw: NodeId; readonly flaw: Flaw };
}

/** Whether, with the other operands fixed, a node's low bits map one to one onto those of this operand. */
export function isOneToOne(graph: Graph, node: NodeId, position: number, bits: number): boolean {
  const { op, attributes, operandTypes, type } = graph.signature(node);
  if (op === send || op === receive) {
    const carried = attributes.bits as Widths;
    return position === 0 && (typeof carried === "number" ? carried : Math.min(...carried)) >= bits;
  }
  const from = operandTypes[position];
  if (from.kind !== "tensor" || type.kind !== "tensor" || !from.shape || !type.shape) return false;
  const keepsBits = [from, type].every(({ dtype }) => dtype.kind !== "float" && valueBits(dtype) >= bits);
  if (!keepsBits || !sameDim(elementCount(from.shape), elementCount(type.shape))) return false;
  if (op === cast) return type.dtype.kind !== "bool" || from.dtype.kind === "ring";
  if (op === field) return attributes.offset === 0 && (attributes.bits as number) >= bits;
  return has(op, "invertible") || has(op, "permutes");
}

/** The `key` node that a key on any host started from. */
export function rootKey(graph: Graph, node: NodeId): NodeId {
  let root = node;
  while (graph.operandCount(root) > 0) root = graph.operand(root, 0);
  return root;
}

/**
 * Walks what one host receives, in the order in which it was lowered. A draw hides a message if the host
 * lacks its key, and it reaches the message along one path, one to one, and no earlier message at all. Each
 * hidden message is then uniform given all that came before it.
 */
export class PadFinder {
  /** Each node itself, but for a draw the first of its twins: the hosts that share a key each make it for themselves. */
  private readonly canonical: Int32Array;
  /** The message that first depended on each node, numbered across all receivers. */
  private readonly firstSeen: Int32Array;
  /** How many edges lead to each node within that message's ancestry. */
  private readonly paths: Int32Array;
  private message = 0;
  private visits = 0;

  constructor(
    private readonly graph: Graph,
    private readonly holdsKey: (host: string, key: NodeId) => boolean,
  ) {
    this.firstSeen = new Int32Array(graph.size);
    this.paths = new Int32Array(graph.size);
    this.canonical = new Int32Array(graph.size);
    const draws = new Map<number, NodeId>();
    for (let node = 0; node < graph.size; node++) {
      const isDraw = graph.op(node) === draw;
      if (isDraw && !draws.has(graph.serial(node))) draws.set(graph.serial(node), node);
      this.canonical[node] = isDraw ? (draws.get(graph.serial(node)) as NodeId) : node;
    }
  }

  *cover(receiver: string, sends: readonly NodeId[]): Task<Cover[]> {
    const earliest = this.message + 1;
    const covers: Cover[] = [];
    for (const node of sends) {
      this.message++;
      const pending = [node];
      while (!this.markAncestors(pending, earliest)) yield;
      covers.push(this.findPad(node, receiver));
    }
    return covers;
  }

  /**
   * It traces through everything, even values that the receiver knows: a reveal has draws inside it.
   * Returns whether it has finished, or is only due a pause.
   */
  private markAncestors(pending: NodeId[], earliest: number): boolean {
    const { graph, firstSeen, paths, canonical } = this;
    while (pending.length > 0) {
      if (isPausePoint(this.visits++)) return false;
      const node = pending.pop() as NodeId;
      for (let position = graph.operandCount(node) - 1; position >= 0; position--) {
        const operand = canonical[graph.operand(node, position)];
        if (firstSeen[operand] < earliest) {
          firstSeen[operand] = this.message;
          paths[operand] = 0;
          pending.push(operand);
        }
        paths[operand]++;
      }
    }
    return true;
  }

  private findPad(message: NodeId, receiver: string): Cover {
    const { graph } = this;
    const bits = widest(graph.match(message, send)?.bits ?? 0);
    const pending = [graph.operand(message, 0)];
    let failed: Cover["failed"];
    for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
      const same = this.canonical[node];
      const isFresh = this.firstSeen[same] === this.message && this.paths[same] === 1;
      const drawn = graph.match(node, draw);
      if (drawn) {
        const isKnown = this.holdsKey(receiver, rootKey(graph, node));
        if (isFresh && !isKnown && drawn.bits >= bits) return { pad: node };
        failed ??= { draw: node, flaw: isKnown ? "known" : isFresh ? "narrow" : "reused" };
      } else if (isFresh) {
        for (let position = 0; position < graph.operandCount(node); position++) {
          if (isOneToOne(graph, node, position, bits)) pending.push(graph.operand(node, position));
        }
      } else {
        while (graph.operandCount(node) === 1 && isOneToOne(graph, node, 0, bits))
          node = graph.operand(node, 0);
        if (graph.op(node) === draw) failed ??= { draw: node, flaw: "reused" };
      }
    }
    return { failed };
  }
}

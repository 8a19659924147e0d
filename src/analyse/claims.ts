// A message with no pad must be something that the logical graph asks for.
import type { Graph, NodeId } from "#ir/graph.ts";
import { has } from "#ir/op.ts";
import { add } from "#ir/ops/arithmetic.ts";
import { cast, decode } from "#ir/ops/conversions.ts";
import { receive, send } from "#ir/ops/messages.ts";
import { draw } from "#ir/ops/random.ts";
import { fill } from "#ir/ops/sources.ts";
import { reconstruct } from "#ir/ops/words.ts";
import { widest } from "#lower/symbolic/program.ts";
import { isOneToOne } from "./pads.ts";

const NONE = -1;
const SEVERAL = -2;

/** Checks messages against the edges of the logical graph that they claim to carry out. */
export class Claims {
  /** By origin. */
  private readonly logicalNodes: Int32Array;
  /** The sends whose message goes into a `reconstruct` of exactly its width, and no other reveal does. */
  private readonly completing = new Set<NodeId>();

  constructor(
    private readonly logical: Graph,
    private readonly physical: Graph,
  ) {
    this.logicalNodes = new Int32Array(logical.originCount).fill(NONE);
    for (let node = 0; node < logical.size; node++) this.logicalNodes[logical.origin(node)] = node;
    for (let node = 0; node < physical.size; node++) {
      const bits = physical.match(node, reconstruct)?.bits;
      if (bits === undefined) continue;
      const sends = physical
        .operands(node)
        .flatMap((part) => (physical.op(part) === receive ? [physical.operand(part, 0)] : []));
      const reveals = sends.filter(
        (sent) =>
          physical.match(sent, send)?.purpose === "reveal" && physical.origin(sent) === physical.origin(node),
      );
      if (reveals.length === 1 && physical.match(reveals[0], send)?.bits === bits)
        this.completing.add(reveals[0]);
    }
  }

  /** The operand, as an origin, that the program moves to the receiver and that this message is in the clear. */
  moved(message: NodeId, receiver: string): NodeId | undefined {
    const sent = this.physical.operand(message, 0);
    return this.operandsAt(message, receiver).find((origin) => {
      const holding = this.physical.holdings.get(origin);
      return holding?.width === undefined && holding?.parts[0].nodes.includes(sent);
    });
  }

  /** Whether this message is the one part that the receiver lacks of a secret that the program reveals to it. */
  isReveal(message: NodeId, receiver: string): boolean {
    const { physical, logical } = this;
    const consumer = this.logicalNodes[physical.origin(message)];
    if (!this.completing.has(message) || logical.placement(consumer).kind === "replicated") return false;
    return this.operandsAt(message, receiver).some((origin) => {
      const { width, parts = [] } = physical.holdings.get(origin) ?? {};
      const isPart = (node: NodeId): boolean => {
        if (parts.some(({ nodes }) => nodes.includes(node))) return true;
        const op = physical.op(node);
        if (op === cast) return isPart(physical.operand(node, 0));
        // An outsider gets the sum of two parts and a pad.
        if (physical.origin(node) !== physical.origin(message)) return false;
        return op === draw || op === fill || (op === add && physical.operands(node).every(isPart));
      };
      const bits = widest(physical.match(message, send)?.bits ?? 0);
      return width !== undefined && bits <= width && isPart(physical.operand(message, 0));
    });
  }

  private operandsAt(message: NodeId, receiver: string): NodeId[] {
    const { logical } = this;
    const consumer = this.logicalNodes[this.physical.origin(message)];
    if (consumer === NONE || !logical.placement(consumer).hosts.includes(receiver)) return [];
    return logical.operands(consumer).map((operand) => logical.origin(operand));
  }
}

/**
 * Those of the exposed sends that their receiver could work out from one of its own results and the rest of
 * its view, as it can the last share of a sum. Each maps to that result's origin.
 */
export function impliedByResults(physical: Graph, exposed: ReadonlySet<NodeId>): Map<NodeId, NodeId> {
  const implied = new Map<NodeId, NodeId>();
  const recoverable = new Int32Array(physical.size).fill(NONE);
  for (let node = 0; node < physical.size; node++) {
    const operands = physical.operands(node);
    if (physical.op(node) === receive) {
      if (exposed.has(operands[0])) recoverable[node] = operands[0];
      continue;
    }
    const positions = [...operands.keys()].filter((position) => recoverable[operands[position]] !== NONE);
    if (positions.length === 0) continue;
    const message = positions.length === 1 ? recoverable[operands[positions[0]]] : SEVERAL;
    const bits = message < 0 ? 0 : widest(physical.match(message, send)?.bits ?? 0);
    if (message >= 0 && has(physical.op(node), "effect")) implied.set(message, physical.origin(node));
    // Fixed point leaves a computation as a float, which stands for the same number.
    const keeps = physical.op(node) === decode || isOneToOne(physical, node, positions[0], bits);
    recoverable[node] = message >= 0 && keeps ? message : SEVERAL;
  }
  return implied;
}

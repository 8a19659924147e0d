// The privacy check for a file that is host ops already, and so has no logical graph to say what it may reveal.
import { type Finding, type Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import { has } from "#ir/op.ts";
import { decode } from "#ir/ops/conversions.ts";
import { and } from "#ir/ops/logic.ts";
import { receive, send } from "#ir/ops/messages.ts";
import { draw, key } from "#ir/ops/random.ts";
import { broadcastTo, identity, reshape } from "#ir/ops/rearrange.ts";
import { constant, extents, fill } from "#ir/ops/sources.ts";
import { field } from "#ir/ops/words.ts";
import { isConcrete, type Shape } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import type { TensorType } from "#ir/type.ts";
import { rewrite } from "#lower/passes/rewrite.ts";
import { maskWidth } from "#lower/passes/transcribe.ts";
import { isOneToOne, PadFinder, rootKey } from "./pads.ts";
import type { Disclosure, Privacy } from "./privacy.ts";
import { findSources, isData } from "./sources.ts";

export interface ForeignPrivacy extends Privacy {
  /** The sends that complete a result, or a value that the file declares. */
  readonly reveals: readonly NodeId[];
}

const NONE = -1;
const SEVERAL = -2;

function push<Key, Value>(lists: Map<Key, Value[]>, at: Key, value: Value): void {
  if (!lists.get(at)?.push(value)) lists.set(at, [value]);
}

/** Moose sends whole words, so a message is as wide as the mask that it was last cut with. */
function cutBefore(graph: Graph, message: NodeId): { value: NodeId; bits: number } | undefined {
  const sent = graph.operand(message, 0);
  const cut = graph.match(sent, field);
  if (cut?.offset === 0) return { value: graph.operand(sent, 0), bits: cut.bits };
  if (graph.op(sent) !== and || graph.type(graph.operand(sent, 0)) !== graph.type(sent)) return undefined;
  let mask = graph.operand(sent, 1);
  while (graph.op(mask) === reshape) mask = graph.operand(mask, 0);
  const bits = maskWidth(graph, mask);
  return bits ? { value: graph.operand(sent, 0), bits } : undefined;
}

/** The same nodes, with each message at its true width, and without the edges that carry only a fixed shape. */
function dataflow(physical: Graph): Task<Graph> {
  return rewrite(physical, (node, operands, into) => {
    const { op, attributes } = physical.signature(node);
    const site = physical.site(node);
    const cut = op === send && cutBefore(physical, node);
    if (cut) return into.add(op, { ...attributes, bits: cut.bits }, [cut.value], site);
    const bits = op === receive ? into.match(operands[0], send)?.bits : undefined;
    if (bits) return into.add(op, { ...attributes, bits }, operands, site);
    const { shape } = attributes as { shape?: Shape };
    if (!(shape && isConcrete(shape))) return into.copy(physical, node, operands);
    if (op === extents || op === fill) return into.add(op, attributes, [], site);
    if (op === draw || op === reshape || op === broadcastTo)
      return into.add(op, attributes, [operands[0]], site);
    return into.copy(physical, node, operands);
  });
}

/** Maps each exposed send that its receiver could work out from a value that it may learn to that value's origin. */
function* findImplied(
  graph: Graph,
  exposed: ReadonlySet<NodeId>,
  declared: ReadonlySet<NodeId>,
): Task<Map<NodeId, NodeId>> {
  const implied = new Map<NodeId, NodeId>();
  const recoverable = new Int32Array(graph.size).fill(NONE);
  for (let node = 0; node < graph.size; node++) {
    if (isPausePoint(node)) yield;
    const [op, operands] = [graph.op(node), graph.operands(node)];
    const positions = [...operands.keys()].filter((position) => recoverable[operands[position]] !== NONE);
    let message = op === receive && exposed.has(operands[0]) ? operands[0] : NONE;
    if (op !== receive && positions.length > 0) {
      const only = positions.length === 1 ? recoverable[operands[positions[0]]] : SEVERAL;
      const bits = only < 0 ? 0 : (graph.match(only, send)?.bits as number);
      const keeps = op === decode || has(op, "effect") || isOneToOne(graph, node, positions[0], bits);
      message = keeps ? only : SEVERAL;
    }
    const isLearnt = op !== send && (has(op, "effect") || declared.has(node));
    if (isLearnt && message >= 0 && !implied.has(message)) implied.set(message, graph.origin(node));
    recoverable[node] = isLearnt ? NONE : message;
  }
  return implied;
}

/** Whether a message's length, or the shape that it spells, depends on data. */
function tellsSize(graph: Graph, message: NodeId): boolean {
  let sent = graph.operand(message, 0);
  while (graph.op(sent) === receive || graph.op(sent) === send || graph.op(sent) === identity)
    sent = graph.operand(sent, 0);
  const type = graph.type(sent);
  const shape = graph.match(sent, extents)?.shape ?? (type.kind === "tensor" ? type.shape : []);
  return type.kind === "size" || !isConcrete(shape);
}

function notProved(physical: Graph, doubtful: readonly NodeId[], total: number): Finding {
  const [first] = doubtful;
  const route = `from ${physical.placement(first).name} to ${physical.match(first, send)?.to}`;
  return {
    severity: "hint",
    code: "not-proved",
    message: `Privacy is not proved: for ${doubtful.length.toLocaleString("en")} of ${total.toLocaleString("en")} messages, the first ${route}, the check found no fresh mask. That does not mean that they leak.`,
    at: physical.origin(first),
  };
}

/** `revealed` lists the logical nodes whose hosts the file allows to learn them. */
export function* checkForeignPrivacy(
  logical: Graph,
  physical: Graph,
  revealed: readonly NodeId[],
): Task<ForeignPrivacy> {
  const graph = yield* dataflow(physical);
  const sources = yield* findSources(logical);
  const disclosures = new Map<string, Disclosure[]>();
  const disclose = (host: string, how: Disclosure["how"], value: NodeId): void =>
    push(disclosures, host, { how, value, by: value, dependsOn: sources[value].owners });

  // A host that gets any seed of a key is taken to have the key itself.
  const keyHolders = new Set<string>();
  const inboxes = new Map<string, NodeId[]>();
  let total = 0;
  for (let node = 0; node < graph.size; node++) {
    if (isPausePoint(node)) yield;
    const message = graph.match(node, send);
    if (!message) continue;
    total++;
    const sent = graph.operand(node, 0);
    if (message.purpose === "key") keyHolders.add(`${rootKey(graph, sent)} ${message.to}`);
    else if (message.purpose === "masked") push(inboxes, message.to, node);
    if (tellsSize(graph, node)) disclose(message.to, "size", graph.origin(node));
  }
  const finder = new PadFinder(
    graph,
    (host, root) =>
      graph.op(root) !== key || graph.placement(root).name === host || keyHolders.has(`${root} ${host}`),
  );

  const pads = new Map<NodeId, NodeId>();
  const exposed = new Set<NodeId>();
  for (const [receiver, inbox] of inboxes) {
    inbox.sort((a, b) => graph.serial(a) - graph.serial(b));
    for (const [position, { pad }] of (yield* finder.cover(receiver, inbox)).entries()) {
      if (pad === undefined) exposed.add(inbox[position]);
      else pads.set(inbox[position], pad);
    }
  }
  const declared = new Set(revealed.flatMap((origin) => graph.holdings.get(origin)?.parts[0].nodes ?? []));
  const implied = yield* findImplied(graph, exposed, declared);
  for (const [message, value] of implied) disclose(graph.match(message, send)?.to as string, "reveal", value);
  const doubtful = [...exposed].filter((message) => !implied.has(message)).sort((a, b) => a - b);

  const inputs = new Map<string, NodeId[]>();
  const constants: NodeId[] = [];
  for (let node = 0; node < logical.size; node++) {
    // Words that are written in a lowered file are its tables.
    const isTable = logical.op(node) === constant && (logical.type(node) as TensorType).dtype.kind === "ring";
    if (logical.op(node) === constant && !isTable) constants.push(node);
    if (isData(logical, node) && !isTable) push(inputs, logical.placement(node).name, node);
  }
  const findings = doubtful.length > 0 ? [notProved(graph, doubtful, total)] : [];
  return {
    proved: doubtful.length === 0,
    findings,
    pads,
    inputs,
    disclosures,
    constants,
    reveals: [...implied.keys()],
  };
}

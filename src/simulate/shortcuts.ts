// A graph with the same results as a physical one and less work, for a run that nobody watches.
import { hashOf, isAlike } from "#ir/alike.ts";
import { valueBits } from "#ir/dtype.ts";
import { type Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import { has } from "#ir/op.ts";
import { receive, send } from "#ir/ops/messages.ts";
import { constant, fill } from "#ir/ops/sources.ts";
import { field } from "#ir/ops/words.ts";
import { elementCount, isConcrete } from "#ir/shape.ts";
import type { Signature } from "#ir/signatures.ts";
import type { Task } from "#ir/task.ts";
import type { TensorType, Type } from "#ir/type.ts";
import { asOp, type Fusion, fused, fusionOf, inline, isInlinable } from "#runtime/fusion.ts";

/** A fused kernel is compiled for its one use, which pays from about this many elements. */
const FUSED_ELEMENTS = 1 << 18;
/** Twins are near each other, so a small table that forgets finds them, and keeps no value alive for long. */
const RECENT_BITS = 16;

/** What the receiver of a message gets: the sender's value, its low bits, or something that takes unpacking. */
function deliveryOf({ attributes: { bits }, operandTypes: [type] }: Signature): "whole" | "cut" | "packed" {
  if (type.kind === "key") return "whole";
  if (type.kind !== "tensor" || !isConcrete(type.shape) || typeof bits !== "number" || bits === 0)
    return "packed";
  if (type.dtype.kind === "ring") return bits <= type.dtype.bits ? "cut" : "packed";
  return bits === valueBits(type.dtype) ? "whole" : "packed";
}

/** Keeps one of the nodes that must have the same value, as the draws of two hosts from one key do. */
class Twins {
  private readonly recent = new Int32Array(1 << RECENT_BITS).fill(-1);

  constructor(private readonly into: Graph) {}

  copy(graph: Graph, node: NodeId, operands: readonly NodeId[]): NodeId {
    const { into, recent } = this;
    const signature = graph.signature(node);
    if (!signature.op.loops && signature.op !== constant) return into.copy(graph, node, operands);
    const serial = graph.serial(node);
    const slot = hashOf(signature, operands, serial) >>> (32 - RECENT_BITS);
    const twin = recent[slot];
    const isTwin = twin >= 0 && into.serial(twin) === serial && isAlike(into, twin, signature, operands);
    if (!isTwin) recent[slot] = into.copy(graph, node, operands);
    return recent[slot];
  }
}

/** Does once what several hosts do alike, and hands a message over without packing it. */
function* asOneHost(graph: Graph): Task<Graph> {
  const into = graph.derive();
  const twins = new Twins(into);
  const images = new Int32Array(graph.size);
  for (let node = 0; node < graph.size; node++) {
    if (isPausePoint(node)) yield;
    const { op, attributes, type } = graph.signature(node);
    const operands = graph.operands(node).map((operand) => images[operand]);
    const sent = op === send ? node : op === receive ? graph.operand(node, 0) : undefined;
    const delivery = sent === undefined ? "packed" : deliveryOf(graph.signature(sent));
    if (delivery === "packed") images[node] = twins.copy(graph, node, operands);
    else if (op === send || delivery === "whole") images[node] = operands[0];
    else {
      const cut = { offset: 0, bits: attributes.bits as number, dtype: (type as TensorType).dtype };
      images[node] = into.add(field, cut, operands, graph.site(node));
    }
  }
  return into;
}

function sizeOf(type: Type): number {
  return type.kind === "tensor" && isConcrete(type.shape) ? elementCount(type.shape) : 0;
}

/** Large elementwise ops that have one reader run inside that reader's loops. So do fills and views, for all readers. */
function* fuse(graph: Graph, fewestElements: number): Task<Graph> {
  const readers = new Int32Array(graph.size);
  const isLarge: boolean[] = [];
  for (let node = 0; node < graph.size; node++) {
    if (isPausePoint(node)) yield;
    const { id, type, operandTypes } = graph.signature(node);
    const sizes = isLarge[id] === undefined && [type, ...operandTypes].map(sizeOf);
    if (sizes) isLarge[id] = !sizes.includes(0) && sizes.some((size) => size >= fewestElements);
    for (let position = operandTypes.length - 1; position >= 0; position--)
      readers[graph.operand(node, position)]++;
  }
  if (!isLarge.includes(true)) return graph;

  const into = graph.derive();
  const images = new Int32Array(graph.size).fill(-1);
  /** Not yet in the new graph, in case their readers can compute them. Their own operands all are. */
  const deferred = new Map<NodeId, Fusion>();

  function store(node: NodeId, fusion = deferred.get(node)): NodeId {
    if (images[node] >= 0) return images[node];
    if (fusion && isLarge[graph.signature(node).id]) {
      const { attributes, places } = asOp(fusion, graph.type(node));
      images[node] = into.add(
        fused,
        attributes,
        places.map((place) => images[place]),
        graph.site(node),
      );
    } else {
      images[node] = into.copy(
        graph,
        node,
        graph.operands(node).map((operand) => store(operand)),
      );
    }
    return images[node];
  }

  for (let node = 0; node < graph.size; node++) {
    if (isPausePoint(node)) yield;
    const signature = graph.signature(node);
    const { id, op, type } = signature;
    const operands = graph.operands(node);
    const own = isLarge[id] || (op === fill && sizeOf(type) > 0) ? fusionOf(signature, operands) : undefined;
    if (!own) {
      store(node);
      continue;
    }
    let fusion = own;
    let isFree = op === fill || has(op, "moves");
    for (const operand of new Set(operands)) {
      const producer = deferred.get(operand);
      const inlined = producer && inline(fusion, operand, producer);
      if (!inlined) store(operand);
      fusion = inlined ?? fusion;
      isFree &&= !inlined;
    }
    if (isInlinable(fusion) && (isFree || readers[node] === 1)) deferred.set(node, fusion);
    else store(node, fusion);
    yield;
  }
  return into;
}

/** Its hosts and messages mean nothing. Stepping uses the physical graph itself. */
export function* withShortcuts(physical: Graph, fusedElements = FUSED_ELEMENTS): Task<Graph> {
  return yield* fuse(yield* asOneHost(physical), fusedElements);
}

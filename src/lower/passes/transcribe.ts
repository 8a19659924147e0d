// The lowering of a file that is host ops already: one node for each, and a message wherever an edge crosses hosts.
import { uint8, valueBits } from "#ir/dtype.ts";
import { type Graph, isPausePoint, type NodeId, type Site } from "#ir/graph.ts";
import { has } from "#ir/op.ts";
import { add, sub } from "#ir/ops/arithmetic.ts";
import { deriveSeed, receipt, sample } from "#ir/ops/foreign.ts";
import { and, xor } from "#ir/ops/logic.ts";
import { type Purpose, transfer } from "#ir/ops/messages.ts";
import { draw, key } from "#ir/ops/random.ts";
import { broadcastTo, identity, reshape } from "#ir/ops/rearrange.ts";
import { constant, extents, fill } from "#ir/ops/sources.ts";
import { load, save } from "#ir/ops/storage.ts";
import { field, shiftLeft } from "#ir/ops/words.ts";
import type { Shape } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import { constantOf, elementAt } from "#ir/tensor.ts";
import type { TensorType, Type } from "#ir/type.ts";
import { bitLength } from "../bounds.ts";

const PURPOSES: Partial<Record<Type["kind"], Purpose>> = {
  key: "key",
  shape: "size",
  size: "size",
  string: "clear",
};

/** How many low bits a constant keeps, if each of its elements is such a mask: the most of any. */
export function maskWidth(graph: Graph, node: NodeId): number | undefined {
  const value = graph.match(node, constant)?.value;
  const filled = graph.match(node, fill)?.value;
  const length = value ? value.bytes.length / (valueBits(value.dtype) / 8) : 0;
  if (filled === undefined && value?.dtype.kind !== "ring") return undefined;
  let width = 0;
  for (let index = 0; index < Math.max(length, value ? 0 : 1); index++) {
    const mask = value ? (elementAt(value, index) as bigint) : (filled as bigint);
    if (mask < 0n || (mask & (mask + 1n)) !== 0n) return undefined;
    width = Math.max(width, bitLength(mask));
  }
  return width;
}

/** Moose has no XOR on words, so it is written a + b - 2(a & b). This gives a and b. */
function xorOperands(graph: Graph, node: NodeId): NodeId[] | undefined {
  if (graph.op(node) !== sub) return undefined;
  const [total, doubled] = graph.operands(node);
  if (graph.op(total) !== add || graph.match(doubled, shiftLeft)?.amount !== 1) return undefined;
  const [common, operands] = [graph.operand(doubled, 0), graph.operands(total)];
  const isLocal = [total, doubled, common].every((part) => graph.placement(part) === graph.placement(node));
  const isSame = graph.op(common) === and && `${graph.operands(common)}` === `${operands}`;
  return isLocal && isSame ? operands : undefined;
}

/** The width that an `and` with one mask for all elements cuts its first operand to. */
function cutWidth(graph: Graph, node: NodeId): number | undefined {
  if (graph.op(node) !== and || (graph.type(node) as TensorType).dtype.kind !== "ring") return undefined;
  const mask = graph.operand(node, 1);
  return ((graph.type(mask) as TensorType).shape?.length === 0 && maskWidth(graph, mask)) || undefined;
}

/** Each node's number, but with those of the messages dealt out again in the order that the file gives them. */
function serialsOf(graph: Graph): Int32Array {
  const serials = Int32Array.from({ length: graph.size }, (_, node) => node);
  const receipts = Array.from(serials).filter((node) => graph.op(node) === receipt);
  const orderOf = (node: NodeId): string => graph.match(node, receipt)?.order ?? "";
  const ranked = receipts.toSorted(
    (a, b) => Number(orderOf(a) > orderOf(b)) - Number(orderOf(a) < orderOf(b)),
  );
  for (const [rank, node] of ranked.entries()) serials[node] = receipts[rank];
  return serials;
}

/** Shapes and strings become tensors, so that they travel and are waited for as they are in Moose. */
export function* transcribe(graph: Graph): Task<Graph> {
  const into = graph.derive();
  const images = new Int32Array(graph.size);
  const serials = serialsOf(graph);
  const [copies, ownKeys] = [new Map<string, NodeId>(), new Map<string, NodeId>()];
  let nextSerial = 2 * graph.size;

  function sent(node: NodeId, site: Site): NodeId {
    const type = into.type(images[node]);
    const bits = type.kind === "tensor" ? valueBits(type.dtype) : type.kind === "key" ? 128 : 64;
    return into.add(
      transfer,
      { bits, purpose: PURPOSES[graph.type(node).kind] ?? "masked" },
      [images[node]],
      site,
    );
  }

  function once(known: Map<string, NodeId>, name: string, make: () => NodeId): NodeId {
    if (!known.has(name)) known.set(name, make());
    return known.get(name) as NodeId;
  }

  function image(node: NodeId): NodeId {
    const { op, attributes, operandTypes, type } = graph.signature(node);
    const placement = graph.placement(node);
    const site = { placement, origin: node, serial: op === key ? node : 0 };
    const isHere = (operand: NodeId): boolean => graph.placement(operand) === placement;
    const local = (operand: NodeId): NodeId =>
      isHere(operand)
        ? images[operand]
        : once(copies, `${operand} ${placement.name}`, () =>
            sent(operand, { ...site, serial: nextSerial++ }),
          );
    if (op === receipt && !isHere(graph.operand(node, 0)))
      return sent(graph.operand(node, 0), { ...site, serial: serials[node] });

    const operands = graph.operands(node).map(local);
    const { shape, dtype } = type as TensorType & { shape: Shape };
    const stream = { ...site, serial: graph.size + (attributes.stream as number) };
    if (op === receipt || op === identity) return into.add(identity, {}, operands, site);
    if (op === deriveSeed) return into.add(deriveSeed, {}, operands, stream);
    if (op === sample) {
      const ownKey = (): NodeId => into.add(key, { holders: placement.hosts }, [], { ...site, serial: node });
      const seed = operands[1] ?? once(ownKeys, placement.name, ownKey);
      return into.add(draw, { dtype, shape, bits: attributes.bits as number }, [seed, operands[0]], stream);
    }
    if (type.kind === "string" && operands.length === 0) {
      const bytes = new TextEncoder().encode(type.text ?? "");
      return into.add(
        constant,
        { value: constantOf({ dtype: uint8, shape: [bytes.length], bytes }) },
        [],
        site,
      );
    }
    if (op === load || op === save) {
      const name = (operandTypes.at(-1) as { text: string | null }).text ?? "";
      return into.add(op, { ...attributes, key: name }, operands, site);
    }
    if (type.kind === "shape" && !has(op, "effect"))
      return into.add(extents, { shape: type.dims as Shape }, operands, site);
    if (op === fill || op === reshape || op === broadcastTo)
      return into.add(op, { ...attributes, shape }, operands, site);

    const [bits, pair] = [cutWidth(graph, node), xorOperands(graph, node)];
    if (bits) return into.add(field, { offset: 0, bits, dtype }, operands, site);
    return pair ? into.add(xor, {}, pair.map(local), site) : into.add(op, attributes, operands, site);
  }

  for (let node = 0; node < graph.size; node++) {
    if (isPausePoint(node)) yield;
    images[node] = image(node);
    if (graph.type(node).kind === "tensor" && !has(graph.op(node), "effect"))
      into.holdings.set(node, { parts: [{ name: "value", nodes: [images[node]], isZero: false }] });
  }
  return into;
}

import { ring64, ring128, WORD_BITS } from "#ir/dtype.ts";
import { type Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import { type Attributes, has, type Op } from "#ir/op.ts";
import { cast } from "#ir/ops/conversions.ts";
import { receive, send, type Widths } from "#ir/ops/messages.ts";
import { lanesToPlanes, pack, toPlanes } from "#ir/ops/planes.ts";
import { draw } from "#ir/ops/random.ts";
import { constant, fill } from "#ir/ops/sources.ts";
import { field, reconstruct, scan, shiftLeft, table } from "#ir/ops/words.ts";
import type { Signature } from "#ir/signatures.ts";
import type { Task } from "#ir/task.ts";
import type { Constant } from "#ir/tensor.ts";
import type { TensorType, Type } from "#ir/type.ts";
import { widest } from "../symbolic/program.ts";
import { lowHalves, sumsFitHalf } from "./half-constants.ts";
import { rewrite } from "./rewrite.ts";

const HALF = 64;

/** Ops that take an operand in either ring. Only that of a table decides the result's. */
const TAKES_EITHER = new Set<Op>([toPlanes, lanesToPlanes, send, table, scan]);

function isWide(type: Type): boolean {
  return type.kind === "tensor" && type.dtype === ring128;
}

/** Whether it is a scan whose result is a signed number of 64 bits, however many more of them matter. */
function scansInHalf(graph: Graph, node: NodeId): boolean {
  const rows = graph.op(node) === scan && graph.match(graph.operand(node, 0), constant)?.value;
  return rows ? rows.dtype === ring128 && sumsFitHalf(rows) : false;
}

/** How many low bits of an operand matter, if `bits` of the node's result do. */
function demandOn(graph: Graph, node: NodeId, position: number, bits: number): number {
  const { op, attributes } = graph.signature(node);
  const numbers = attributes as Record<string, number>;
  if (op === field) return numbers.offset + Math.min(numbers.bits, bits);
  if (op === shiftLeft) return Math.max(bits - numbers.amount, 1);
  if (op === toPlanes) return numbers.offset + numbers.count;
  if (op === send || op === reconstruct) return widest(attributes.bits as Widths);
  if (op === table || op === scan) return position > 0 || scansInHalf(graph, node) ? HALF : bits;
  if (op === lanesToPlanes) return 1;
  return has(op, "modular") ? bits : WORD_BITS;
}

function* findDemands(graph: Graph): Task<Uint8Array> {
  const demands = new Uint8Array(graph.size);
  // The views read whole secrets from their parts.
  graph.holdings.forEachNode((node, width = WORD_BITS) => {
    demands[node] = Math.max(demands[node], width);
  });
  for (let node = graph.size - 1; node >= 0; node--) {
    if (isPausePoint(node)) yield;
    for (let position = graph.operandCount(node) - 1; position >= 0; position--) {
      const operand = graph.operand(node, position);
      demands[operand] = Math.max(demands[operand], demandOn(graph, node, position, demands[node]));
    }
  }
  return demands;
}

/** The attributes with which an op gives its result in the 64-bit ring, if it can choose. */
function inHalfRing({ op, attributes, operandTypes }: Signature): Attributes | undefined {
  if (op === constant) return { ...attributes, value: lowHalves(attributes.value as Constant) };
  if (op === fill)
    return { ...attributes, dtype: ring64, value: BigInt.asIntN(HALF, attributes.value as bigint) };
  const fits =
    op === draw ||
    op === cast ||
    (op === receive && widest(attributes.bits as Widths) <= HALF) ||
    (op === pack && ((operandTypes[0] as TensorType).shape?.[0] as number) <= HALF);
  return fits ? { ...attributes, dtype: ring64 } : undefined;
}

/**
 * Protocols are written in the 128-bit ring. This finds the words of which no more than 64 bits matter and
 * computes them in the 64-bit ring, and drops each cut to a width that nothing looks beyond.
 */
export function* narrow(graph: Graph): Task<Graph> {
  const demands = yield* findDemands(graph);
  const halves = new Map<NodeId, NodeId>();
  return yield* rewrite(graph, (node, operands, into) => {
    const signature = graph.signature(node);
    const { op, attributes, operandTypes, type } = signature;
    const cut = graph.match(node, field);
    if (cut?.offset === 0 && cut.bits >= demands[node] && operandTypes[0] === type) return operands[0];

    const wantsHalf = isWide(type) && demands[node] <= HALF;
    const halved = operands.some((operand, position) => into.type(operand) !== operandTypes[position]);
    if (!wantsHalf && !halved) return into.copy(graph, node, operands);
    const site = graph.site(node);
    if (cut) {
      const bits = Math.min(cut.bits, demands[node]);
      return into.add(field, { ...cut, bits, dtype: wantsHalf ? ring64 : cut.dtype }, operands, site);
    }
    const narrower = wantsHalf && inHalfRing(signature);
    if (narrower) return into.add(op, narrower, operands, site);
    if (op === shiftLeft && !wantsHalf)
      return into.add(op, { ...attributes, dtype: ring128 }, operands, site);
    if (TAKES_EITHER.has(op)) {
      const result = into.add(op, attributes, operands, site);
      const isTooNarrow = !wantsHalf && into.type(result) !== type;
      return isTooNarrow ? into.add(field, { offset: 0, bits: HALF, signed: true }, [result], site) : result;
    }
    if (!has(op, "modular") && !(op === reconstruct && halved)) return into.copy(graph, node, operands);
    const inOneRing = operands.map((operand) => {
      if (!isWide(into.type(operand))) return operand;
      if (!halves.has(operand)) halves.set(operand, into.add(cast, { dtype: ring64 }, [operand], site));
      return halves.get(operand) as NodeId;
    });
    return into.add(op, attributes, inOneRing, site);
  });
}

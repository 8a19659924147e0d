// An op's operands and result, each as its parts beside the value that they make.
import { fractionalBits } from "#ir/dtype.ts";
import { isPausePoint, type NodeId } from "#ir/graph.ts";
import { type Holding, sharingOf } from "#ir/holdings.ts";
import { has } from "#ir/op.ts";
import { receive, send } from "#ir/ops/messages.ts";
import { reconstruct } from "#ir/ops/words.ts";
import { elementCount } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import { formatType, type TensorType } from "#ir/type.ts";
import { SECRET } from "#layout/secrecy.ts";
import type { Selection } from "#layout/selection.ts";
import { nodeLabel } from "#layout/words.ts";
import { nodesOfWhole } from "#simulate/holdings.ts";
import type { Schedule } from "#simulate/schedule.ts";
import type { Dossier } from "./dossier.ts";
import type { Line } from "./lines.ts";
import type { Reader, ValueReference } from "./reader.ts";
import { type HeatMap, indicesOf, type Shown, textAt, thumbnailOf, valueAt } from "./tensors.ts";

export interface Piece {
  readonly name: string;
  /** Hosts by position, and whether each has it yet. */
  readonly holders: readonly { readonly host: number; readonly has: boolean }[];
  /** Present once it exists. */
  readonly content?: { readonly reference: ValueReference; readonly text: string; readonly heat: HeatMap };
  /** Otherwise, why not. */
  readonly absence?: "zero" | "not needed" | "not yet" | "never";
  /** The position from which it exists. */
  readonly readyAt?: number;
}

export interface Equation {
  readonly origin: NodeId;
  readonly name: string;
  /** The element that is spelt out, as in `[0, 2]`. */
  readonly index: string;
  readonly type: string;
  /** m, a and b. A value in the clear has none. */
  readonly parts: readonly Piece[];
  readonly value: Piece;
  /** The sum, worked for that element. */
  readonly working?: { readonly width: number; readonly fractional: number; readonly integer: string };
}

export interface Shares {
  readonly line?: Line;
  readonly operands: readonly Equation[];
  /** Operands that there is no room for. */
  readonly moreOperands: number;
  readonly result?: Equation;
  /** The selected host op's own value, after its operands or, for a masked message, before its mask. */
  readonly hostOp: readonly Piece[];
}

const MAX_OPERANDS = 3;
const NOTHING: Shares = { operands: [], moreOperands: 0, hostOp: [] };

/** The element of a tensor that broadcasts to these indices. */
function elementOf({ tensor: { shape } }: Shown, indices: readonly number[]): number {
  return shape.reduce(
    (element, length, axis) => element * length + ((indices.at(axis - shape.length) ?? 0) % length),
    0,
  );
}

function indicesIn({ tensor: { shape } }: Shown, element: number): number[] {
  return indicesOf(shape, element < elementCount(shape) ? element : 0);
}

/** The host that sent a part has it too, even where it keeps no copy for later. */
function withSenders({ graph, hostOf }: Schedule, nodes: readonly NodeId[]): NodeId[] {
  const sent = nodes
    .filter((node) => graph.op(node) === receive)
    .map((node) => graph.operand(graph.operand(node, 0), 0));
  return [...new Map([...sent, ...nodes].map((node) => [hostOf[node], node])).values()];
}

class Composer {
  constructor(
    private readonly dossier: Dossier,
    private readonly schedule: Schedule,
    private readonly reader: Reader,
    private readonly position: number,
    private readonly element: number,
  ) {}

  /** `shared` is the form in which a clear value enters secret ops. */
  *equation(origin: NodeId, shared?: Holding): Task<Equation | undefined> {
    const { dossier, schedule, reader } = this;
    const own = schedule.graph.holdings.get(origin);
    const type = dossier.traced.graph.type(origin);
    if (!own || type.kind !== "tensor") return undefined;
    const secret = own.width === undefined ? shared : own;
    const whole = nodesOfWhole(own);
    const holders = own.width === undefined ? [...own.parts[0].nodes] : [];
    for (const told of yield* this.arrivalsOf(origin))
      if (!holders.some((node) => schedule.hostOf[node] === schedule.hostOf[told])) holders.push(told);
    const value = yield* this.piece("value", holders, whole, { kind: "whole", origin });

    const parts: Piece[] = [];
    for (const { name, nodes: kept, isZero } of secret?.parts ?? []) {
      const nodes = withSenders(schedule, kept);
      const node = Math.min(...nodes);
      const reference = { kind: "node", node, bits: secret?.width } as const;
      if (isZero) parts.push({ name, holders: [], absence: "zero" });
      else parts.push(yield* this.piece(name, nodes, nodes.length > 0 ? [node] : undefined, reference));
    }

    // A part may be smaller than the value, and broadcast to it, so all are read at the indices of the largest.
    const pieces = [...parts, value];
    const shown: (Shown | undefined)[] = [];
    for (const { content } of pieces) shown.push(content && (yield* reader.read(content.reference)));
    const largest = shown.findLast((each) => each !== undefined);
    const indices = largest ? indicesIn(largest, this.element) : [];
    const isEmpty = largest !== undefined && elementCount(largest.tensor.shape) === 0;
    const spelt = pieces.map((piece, at): Piece => {
      const tensor = shown[at];
      if (!piece.content || !tensor || isEmpty) return piece;
      return { ...piece, content: { ...piece.content, text: textAt(tensor, elementOf(tensor, indices)) } };
    });
    const isComplete = !isEmpty && pieces.every(({ content, absence }) => content || absence === "zero");
    return {
      origin,
      name: (yield* dossier.lines()).nameOf(origin),
      index: indices.length > 0 && !isEmpty ? `[${indices.join(", ")}]` : "",
      type: formatType(type),
      parts: spelt.slice(0, -1),
      value: spelt[parts.length],
      working: secret && isComplete ? work(secret, type, shown, indices) : undefined,
    };
  }

  *hostOp(node: NodeId): Task<Piece[]> {
    const { graph } = this.schedule;
    const pad = this.dossier.evaluation.compiled?.privacy.pads.get(node);
    const isSend = graph.op(node) === send;
    const receiver = this.schedule.receives.get(node);
    const named: [string, NodeId[]][] = isSend
      ? [["message", [node, receiver as NodeId]]]
      : [...new Set(graph.operands(node))]
          .slice(0, MAX_OPERANDS)
          .filter((operand) => graph.op(operand) !== send)
          .map((operand) => [`from ${nodeLabel(graph, operand).title} %${operand}`, [operand]]);
    if (pad !== undefined) {
      const origin = graph.origin(pad);
      const siblings = (yield* this.dossier.chart("physical")).nodesOf(origin, origin + 1);
      const isTwin = (other: NodeId): boolean =>
        other !== pad && graph.op(other) === graph.op(pad) && graph.serial(other) === graph.serial(pad);
      named.push(["its mask", [pad, ...siblings.filter(isTwin)]]);
    }
    if (!isSend && !has(graph.op(node), "effect")) named.push([`${graph.op(node).name} gives`, [node]]);
    const pieces: Piece[] = [];
    for (const [name, nodes] of named)
      pieces.push(yield* this.piece(name, nodes, [nodes[0]], { kind: "node", node: nodes[0] }));
    return pieces;
  }

  /** For each host that the program tells a value, the node by which it has it. */
  private *arrivalsOf(origin: NodeId): Task<NodeId[]> {
    const { graph } = this.schedule;
    const chart = yield* this.dossier.chart("physical");
    return [...(this.dossier.evaluation.compiled?.privacy.disclosures ?? [])].flatMap(
      ([host, disclosures]) => {
        const told = disclosures.find(({ value }) => value === origin);
        const isArrival = (node: NodeId): boolean =>
          graph.placement(node).name === host &&
          (graph.op(node) === reconstruct || graph.op(node) === receive);
        return (told && chart.nodesOf(told.by, told.by + 1).findLast(isArrival)) ?? [];
      },
    );
  }

  private *piece(
    name: string,
    copies: readonly NodeId[],
    needs: readonly NodeId[] | undefined,
    reference: ValueReference,
  ): Task<Piece> {
    const { schedule, position } = this;
    const holders = copies
      .map((node) => ({ host: schedule.hostOf[node], has: schedule.hasRun(node, position) }))
      .sort((one, other) => one.host - other.host);
    if (!needs) return { name, holders, absence: "not needed" };
    if (needs.some((node) => schedule.isBlocked[node])) return { name, holders, absence: "never" };
    const readyAt = Math.max(...needs) + 1;
    if (position < readyAt) return { name, holders, absence: "not yet", readyAt };
    const shown = yield* this.reader.read(reference);
    const isEmpty = elementCount(shown.tensor.shape) === 0;
    const text = isEmpty ? "empty" : textAt(shown, elementOf(shown, indicesIn(shown, this.element)));
    return { name, holders, readyAt, content: { reference, text, heat: thumbnailOf(shown) } };
  }
}

function work(
  { width = 0, parts }: Holding,
  { dtype }: TensorType,
  shown: readonly (Shown | undefined)[],
  indices: readonly number[],
): Equation["working"] {
  const [masked, ...masks] = parts.map((_, at) =>
    shown[at] ? BigInt(valueAt(shown[at], elementOf(shown[at], indices))) : 0n,
  );
  const difference = masks.reduce((rest, mask) => rest - mask, masked);
  const isUnsigned = dtype.kind !== "fixed" && !(dtype.kind === "int" && dtype.signed);
  const integer = isUnsigned ? BigInt.asUintN(width, difference) : BigInt.asIntN(width, difference);
  return { width, fractional: fractionalBits(dtype), integer: String(integer) };
}

/** With nothing selected: the last secret that has been made, or else the first that will be, or else the last value. */
function* defaultOrigin(dossier: Dossier, { graph }: Schedule, position: number): Task<NodeId | undefined> {
  let [made, coming, last]: (NodeId | undefined)[] = [];
  for (let origin = 0; origin < dossier.traced.graph.size; origin++) {
    if (isPausePoint(origin)) yield;
    const holding = graph.holdings.get(origin);
    const nodes = holding && nodesOfWhole(holding);
    if (!nodes) continue;
    const exists = Math.max(...nodes) < position;
    if (exists || last === undefined) last = origin;
    if (holding.width === undefined) continue;
    if (exists) made = origin;
    else coming ??= origin;
  }
  return made ?? coming ?? last;
}

export function* sharesOf(
  dossier: Dossier,
  schedule: Schedule,
  reader: Reader,
  { position, selection, element }: { position: number; selection: Selection | null; element: number },
): Task<Shares> {
  const { graph: logical } = dossier.traced;
  const { holdings } = schedule.graph;
  const origins = yield* dossier.selectedOrigins(selection);
  const origin =
    origins.findLast((each) => holdings.has(each) && !has(logical.op(each), "effect")) ??
    origins.at(-1) ??
    (yield* defaultOrigin(dossier, schedule, position));
  if (origin === undefined) return NOTHING;

  const composer = new Composer(dossier, schedule, reader, position, element);
  const isSecret = (yield* dossier.chart("logical")).secrecy[origin] === SECRET;
  const operands: Equation[] = [];
  const distinct = [...new Set(logical.operands(origin))];
  for (const operand of distinct.slice(0, MAX_OPERANDS)) {
    const equation = yield* composer.equation(
      operand,
      isSecret ? holdings.get(sharingOf(operand)) : undefined,
    );
    if (equation) operands.push(equation);
  }
  const isNode = selection?.kind === "node" && origins.length > 0;
  return {
    line: (yield* dossier.lines()).at(origin),
    operands,
    moreOperands: Math.max(distinct.length - MAX_OPERANDS, 0),
    result: yield* composer.equation(origin, holdings.get(sharingOf(origin))),
    hostOp: isNode ? yield* composer.hostOp(selection.node) : [],
  };
}

import { type Diagnostic, LimitError } from "./diagnostic.ts";
import { Holdings } from "./holdings.ts";
import { type Attributes, formatAttributes, inferType, type Op } from "./op.ts";
import type { Placement } from "./placement.ts";
import { Step } from "./step.ts";
import { digest } from "./tensor.ts";
import { formatType, type Type } from "./type.ts";

/** A node's position in its graph. Operands always come before the nodes that use them. */
export type NodeId = number;

export const MAX_NODES = 20_000_000;

/** What alike nodes share: an op, applied with these attributes to operands of these types. */
export interface Signature {
  /** Dense, and the same in all graphs derived from one another, so it can index a cache. */
  readonly id: number;
  readonly op: Op;
  readonly attributes: Attributes;
  readonly operandTypes: readonly Type[];
  readonly type: Type;
}

/** Where a node runs and why it exists. */
export interface Site {
  readonly placement: Placement;
  /** The node of the traced graph that it came from, which has a source span. By default, itself. */
  readonly origin?: NodeId;
  readonly step?: Step;
  /** Numbers the keys, draws and messages of a graph, in the order in which they were made. */
  readonly serial?: number;
}

/** A diagnostic that points at nodes of the traced graph. */
export type Finding = Diagnostic<NodeId>;

/** Thrown by a pass that cannot go on. */
export class GraphError extends Error {
  constructor(readonly finding: Finding) {
    super(finding.message);
  }
}

class Pool<Key, Value> {
  readonly values: Value[] = [];
  private readonly ids = new Map<Key, number>();

  intern(key: Key, make: (id: number) => Value): number {
    let id = this.ids.get(key);
    if (id === undefined) {
      id = this.values.length;
      this.values.push(make(id));
      this.ids.set(key, id);
    }
    return id;
  }

  keys(): Key[] {
    return [...this.ids.keys()];
  }
}

/** Interned values, shared by a graph and those that passes derive from it. */
class Pools {
  readonly types = new Pool<string, Type>();
  readonly signatures = new Pool<string, Signature & { readonly typeId: number }>();
  readonly placements = new Pool<string, Placement>();
  readonly steps = new Pool<Step, Step>();
  readonly rootStep = new Step();
}

// The fields of a node's row.
const SIGNATURE = 0;
const PLACEMENT = 1;
const ORIGIN = 2;
const STEP = 3;
const SERIAL = 4;
const OPERANDS_END = 5;
const ROW = 6;

function withRoom(column: Int32Array, length: number): Int32Array {
  if (length <= column.length) return column;
  const grown = new Int32Array(Math.max(length, 2 * column.length));
  grown.set(column);
  return grown;
}

/** A logical or a physical graph. Nodes are only ever appended; a pass builds a new graph. */
export class Graph {
  size = 0;
  /** Lowering fills it in, and later passes keep it up to date. */
  holdings = new Holdings();
  private rows: Int32Array = new Int32Array(64 * ROW);
  private edges: Int32Array = new Int32Array(128);

  constructor(private readonly pools = new Pools()) {}

  /** An empty graph into which this one's nodes can be copied. */
  derive(): Graph {
    return new Graph(this.pools);
  }

  get rootStep(): Step {
    return this.pools.rootStep;
  }

  signature(node: NodeId): Signature {
    return this.pools.signatures.values[this.rows[node * ROW + SIGNATURE]];
  }

  op(node: NodeId): Op {
    return this.signature(node).op;
  }

  /** The node's attributes if it applies `op`, and otherwise `undefined`. */
  match<A extends Attributes>(node: NodeId, op: Op<A>): A | undefined {
    const signature = this.signature(node);
    return signature.op === op ? (signature.attributes as A) : undefined;
  }

  type(node: NodeId): Type {
    return this.signature(node).type;
  }

  placement(node: NodeId): Placement {
    return this.pools.placements.values[this.rows[node * ROW + PLACEMENT]];
  }

  origin(node: NodeId): NodeId {
    return this.rows[node * ROW + ORIGIN];
  }

  step(node: NodeId): Step {
    return this.pools.steps.values[this.rows[node * ROW + STEP]];
  }

  serial(node: NodeId): number {
    return this.rows[node * ROW + SERIAL];
  }

  site(node: NodeId): Site {
    return {
      placement: this.placement(node),
      origin: this.origin(node),
      step: this.step(node),
      serial: this.serial(node),
    };
  }

  operandCount(node: NodeId): number {
    return this.operandsStart(node + 1) - this.operandsStart(node);
  }

  operand(node: NodeId, position: number): NodeId {
    return this.edges[this.operandsStart(node) + position];
  }

  operands(node: NodeId): NodeId[] {
    const operands: NodeId[] = [];
    const end = this.operandsStart(node + 1);
    for (let edge = this.operandsStart(node); edge < end; edge++) operands.push(this.edges[edge]);
    return operands;
  }

  /** The placements that have a node, in order of their first. */
  placements(): Placement[] {
    const ids = new Set<number>();
    for (let node = 0; node < this.size; node++) ids.add(this.rows[node * ROW + PLACEMENT]);
    return [...ids].map((id) => this.pools.placements.values[id]);
  }

  /** Infers the new node's type, or throws a `TypeFault`. */
  add<A extends Attributes>(op: Op<A>, attributes: A, operands: readonly NodeId[], site: Site): NodeId {
    const { types, signatures, placements, steps, rootStep } = this.pools;
    let key = `${op.name} ${formatAttributes(attributes)} :`;
    for (const operand of operands) key += ` ${signatures.values[this.rows[operand * ROW]].typeId}`;
    const signature = signatures.intern(key, (id) => {
      const operandTypes = operands.map((operand) => this.type(operand));
      const type = inferType(op, operandTypes, attributes);
      const typeId = types.intern(formatType(type), () => type);
      return { id, op, attributes, operandTypes, type: types.values[typeId], typeId };
    });
    const { placement, origin = this.size, step = rootStep, serial = 0 } = site;
    const row = this.append(operands) * ROW;
    this.rows[row + SIGNATURE] = signature;
    this.rows[row + PLACEMENT] = placements.intern(placement.name, () => placement);
    this.rows[row + ORIGIN] = origin;
    this.rows[row + STEP] = steps.intern(step, () => step);
    this.rows[row + SERIAL] = serial;
    return this.size - 1;
  }

  /** Copies a node of the graph that this one was derived from, onto operands of the same types. */
  copy(source: Graph, node: NodeId, operands: readonly NodeId[]): NodeId {
    const row = this.append(operands) * ROW;
    for (let field = 0; field < OPERANDS_END; field++)
      this.rows[row + field] = source.rows[node * ROW + field];
    return this.size - 1;
  }

  /** Equal for two graphs that were built by the same calls, wherever in the source those stand. */
  fingerprint(): string {
    const { signatures, placements } = this.pools;
    const keys = signatures.keys();
    const used = new Set<number>();
    for (let node = 0; node < this.size; node++) used.add(this.rows[node * ROW + SIGNATURE]);
    return digest(
      JSON.stringify([[...used].map((id) => keys[id]), placements.values, this.size]),
      new Uint8Array(this.rows.buffer, 0, 4 * ROW * this.size),
      new Uint8Array(this.edges.buffer, 0, 4 * this.operandsStart(this.size)),
    );
  }

  private operandsStart(node: NodeId): number {
    return node === 0 ? 0 : this.rows[(node - 1) * ROW + OPERANDS_END];
  }

  private append(operands: readonly NodeId[]): NodeId {
    if (this.size === MAX_NODES) {
      throw new LimitError(`This computation needs more than ${MAX_NODES.toLocaleString("en")} ops.`);
    }
    let edge = this.operandsStart(this.size);
    this.rows = withRoom(this.rows, (this.size + 1) * ROW);
    this.edges = withRoom(this.edges, edge + operands.length);
    for (const operand of operands) this.edges[edge++] = operand;
    this.rows[this.size * ROW + OPERANDS_END] = edge;
    return this.size++;
  }
}

/** Whether a loop over nodes is due to offer a pause. */
export function isPausePoint(node: NodeId): boolean {
  return (node & 1023) === 1023;
}

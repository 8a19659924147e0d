import { type Diagnostic, LimitError } from "./diagnostic.ts";
import { Holdings } from "./holdings.ts";
import { type Attributes, formatAttributes, type Op } from "./op.ts";
import type { Placement } from "./placement.ts";
import { type Signature, Signatures } from "./signatures.ts";
import { Step } from "./step.ts";
import { digest } from "./tensor.ts";
import type { Type } from "./type.ts";

/** A node's position in its graph. Operands always come before the nodes that use them. */
export type NodeId = number;

const MAX_NODES = 20_000_000;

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

/** Numbers values by their keys. */
class Pool<Key, Value> {
  readonly values: Value[] = [];
  private readonly ids = new Map<Key, number>();

  intern(key: Key, value: Value): number {
    let id = this.ids.get(key);
    if (id === undefined) {
      id = this.values.push(value) - 1;
      this.ids.set(key, id);
    }
    return id;
  }
}

/** Interned values, shared by a graph and those that passes derive from it. */
class Pools {
  readonly signatures = new Signatures();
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

function grown(column: Int32Array, length: number): Int32Array {
  const longer = new Int32Array(Math.max(length, 2 * column.length));
  longer.set(column);
  return longer;
}

/** A logical or a physical graph. Nodes are only ever appended; a pass builds a new graph. */
export class Graph {
  size = 0;
  /** Lowering fills it in, and later passes keep it up to date. */
  holdings = new Holdings();
  private rows: Int32Array;
  private edges: Int32Array;

  constructor(
    private readonly pools = new Pools(),
    capacity = 64,
  ) {
    this.rows = new Int32Array(capacity * ROW);
    this.edges = new Int32Array(capacity * 2);
  }

  /** An empty graph into which this one's nodes can be copied, with room for them and a few more. */
  derive(): Graph {
    return new Graph(this.pools, this.size + (this.size >> 3));
  }

  get signatures(): Signatures {
    return this.pools.signatures;
  }

  /** Every origin is below this. It holds for a logical graph, whose nodes keep the order of their origins. */
  get originCount(): number {
    return this.size === 0 ? 0 : this.origin(this.size - 1) + 1;
  }

  get rootStep(): Step {
    return this.pools.rootStep;
  }

  signature(node: NodeId): Signature {
    return this.pools.signatures.byId[this.rows[node * ROW + SIGNATURE]];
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
    const start = this.operandsStart(node);
    const operands = new Array<NodeId>(this.operandsStart(node + 1) - start);
    for (let position = 0; position < operands.length; position++)
      operands[position] = this.edges[start + position];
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
    const operandTypes = operands.map((operand) => this.type(operand));
    return this.place(this.signatures.of(op, attributes, operandTypes), operands, site);
  }

  /** Adds a node whose signature is known already, on operands of that signature's types. */
  place(signature: Signature, operands: readonly NodeId[], site: Site): NodeId {
    const { placements, steps, rootStep } = this.pools;
    const { placement, origin = this.size, step = rootStep, serial = 0 } = site;
    const row = this.append(operands) * ROW;
    this.rows[row + SIGNATURE] = signature.id;
    this.rows[row + PLACEMENT] = placements.intern(placement.name, placement);
    this.rows[row + ORIGIN] = origin;
    this.rows[row + STEP] = steps.intern(step, step);
    this.rows[row + SERIAL] = serial;
    return this.size - 1;
  }

  /** Copies a node of this graph, or of the one that it was derived from, onto operands of the same types. */
  copy(
    source: Graph,
    node: NodeId,
    operands: readonly NodeId[],
    origin = source.origin(node),
    serial = source.serial(node),
  ): NodeId {
    const row = this.append(operands) * ROW;
    this.rows[row + SIGNATURE] = source.rows[node * ROW + SIGNATURE];
    this.rows[row + PLACEMENT] = source.rows[node * ROW + PLACEMENT];
    this.rows[row + ORIGIN] = origin;
    this.rows[row + STEP] = source.rows[node * ROW + STEP];
    this.rows[row + SERIAL] = serial;
    return this.size - 1;
  }

  /** Equal for two graphs that were built by the same calls, wherever in the source those stand. */
  fingerprint(): string {
    const used = new Set<Signature>();
    for (let node = 0; node < this.size; node++) used.add(this.signature(node));
    const texts = [...used].map(({ op, attributes }) => `${op.name} ${formatAttributes(attributes)}`);
    return digest(
      JSON.stringify([texts, this.pools.placements.values, this.size]),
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
    const start = this.operandsStart(this.size);
    const end = start + operands.length;
    if ((this.size + 1) * ROW > this.rows.length) this.rows = grown(this.rows, (this.size + 1) * ROW);
    if (end > this.edges.length) this.edges = grown(this.edges, end);
    for (let edge = start; edge < end; edge++) this.edges[edge] = operands[edge - start];
    this.rows[this.size * ROW + OPERANDS_END] = end;
    return this.size++;
  }
}

/** Whether a loop over nodes is due to offer a pause. */
export function isPausePoint(node: NodeId): boolean {
  return (node & 1023) === 1023;
}

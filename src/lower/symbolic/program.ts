import { variablesOf } from "#ir/dim.ts";
import { type DType, ring128, valueBits } from "#ir/dtype.ts";
import type { Graph, NodeId } from "#ir/graph.ts";
import { type Attributes, has, type Op } from "#ir/op.ts";
import { type Purpose, transfer, type Widths } from "#ir/ops/messages.ts";
import { draw, key } from "#ir/ops/random.ts";
import { constant, fill } from "#ir/ops/sources.ts";
import { hostPlacement, type Placement } from "#ir/placement.ts";
import type { Shape } from "#ir/shape.ts";
import type { Signature } from "#ir/signatures.ts";
import type { Step } from "#ir/step.ts";
import { constantOf, type Tensor } from "#ir/tensor.ts";
import type { TensorType } from "#ir/type.ts";
import { Tape } from "./tape.ts";
import { Value } from "./value.ts";

/** A protocol step that is being recorded. */
export interface Scope {
  readonly origin: NodeId;
  readonly step: Step;
  /** How many steps of each name it holds so far. */
  children?: Map<string, number>;
}

const SIZE_BITS = 64;

const NO_NODES: readonly NodeId[] = [];

/** Those of the hosts that know this value too. `undefined` stands for all hosts. */
function knowingToo(hosts: readonly string[] | undefined, value: Value): readonly string[] | undefined {
  return hosts ? value.knownAmong(hosts) : value.hosts;
}

export function widest(bits: Widths): number {
  return typeof bits === "number" ? bits : Math.max(...bits);
}

/**
 * The physical graph while protocols write it. A protocol never names the host of an op: the op is recorded
 * on every host that knows all its operands, and pruning keeps the copies that matter.
 */
export class Program {
  readonly tape: Tape;
  readonly graph: Graph;
  scope: Scope;
  private readonly hosts = new Map<string, Placement>();
  /** The variables that depend on data, each with the hosts that know it so far. */
  private readonly sizes = new Map<string, Value>();

  /** Serial numbers below `firstSerial` are left for the program's own draws. */
  constructor(firstSerial: number) {
    this.tape = new Tape(firstSerial);
    this.graph = this.tape.graph;
    this.scope = this.scopeOf(0);
  }

  scopeOf(origin: NodeId): Scope {
    return { origin, step: this.graph.rootStep, children: undefined };
  }

  within<Result>(scope: Scope, record: () => Result): Result {
    const outer = this.scope;
    this.scope = scope;
    const result = record();
    this.scope = outer;
    return result;
  }

  /** Groups the ops that `record` makes under a name that the views fold and unfold. */
  step<Result>(name: string, record: () => Result): Result {
    const { scope } = this;
    scope.children ??= new Map();
    const ordinal = scope.children.get(name) ?? 0;
    scope.children.set(name, ordinal + 1);
    const step = scope.step.child(name, ordinal);
    return this.within({ origin: scope.origin, step, children: undefined }, record);
  }

  /** Applies an op wherever all its operands are known. On public operands it is public too. */
  apply<A extends Attributes>(op: Op<A>, attributes: A, operands: readonly Value[], serial = 0): Value {
    const hosts = operands.reduce(knowingToo, undefined);
    if (hosts) return this.applyOn(hosts, op, attributes, operands, serial);

    const signature = this.signatureOf(op, attributes, operands);
    const uniform = operands[0]?.uniform;
    const keepsUniform = has(op, "moves") || (uniform === 0n && has(op, "modular"));
    if (uniform !== undefined && keepsUniform && operands.every((operand) => operand.uniform === uniform)) {
      const { shape, dtype } = signature.type as TensorType;
      return this.uniform(uniform, shape as Shape, dtype);
    }
    return Value.public(this, signature.type, (host) => this.emit(host, signature, operands));
  }

  applyOn<A extends Attributes>(
    hosts: readonly string[],
    op: Op<A>,
    attributes: A,
    operands: readonly Value[],
    serial = 0,
  ): Value {
    if (hosts.length === 0) throw new Error(`No host knows all the operands of ${op.name}.`);
    const signature = this.signatureOf(op, attributes, operands);
    const nodes = hosts.map((host) => this.emit(host, signature, operands, serial));
    return Value.held(this, hosts, nodes);
  }

  /** A public tensor whose elements are all the same. Arithmetic on it folds. */
  uniform(value: bigint, shape: Shape = [], dtype: DType = ring128): Value {
    const signature = this.signatureOf(fill, { value, dtype, shape }, []);
    return Value.public(this, signature.type, (host) => this.emit(host, signature, []), value);
  }

  constant(tensor: Tensor): Value {
    return this.apply(constant, { value: constantOf(tensor) }, []);
  }

  /** A new key that `maker` gives to the others. */
  key(maker: string, others: readonly string[], serial = this.tape.newSerial()): Value {
    const made = this.applyOn([maker], key, { holders: [maker, ...others] }, [], serial);
    return this.send(made, maker, others, 128, "key");
  }

  /** New random elements, known to the holders of `shared`. */
  draw(shared: Value, shape: Shape, bits: number, dtype = ring128, serial = this.tape.newSerial()): Value {
    return this.apply(draw, { dtype, shape, bits }, [shared], serial);
  }

  /** The only way between hosts. The result, cut to `bits`, is known to the sender and the receivers. */
  send(value: Value, from: string, to: readonly string[], bits: Widths, purpose: Purpose): Value {
    if (value.isPublic) return value;
    const { type } = value;
    const signature = this.signatureOf(transfer, { bits, purpose }, [value]);
    const received = to.map((host) => {
      const sizes = this.sizesOn(host, type.kind === "tensor" ? type.shape : null);
      return this.record(host, signature, [value.nodeOn(from)], sizes, this.tape.newSerial());
    });
    const isCut = type.kind === "tensor" && type.dtype.kind === "ring" && bits !== valueBits(type.dtype);
    const kept = isCut ? value.on([from]).low(bits) : value;
    return Value.held(this, [from, ...to], [kept.nodeOn(from), ...received]);
  }

  /** Records where a size that depends on data is known. It is sent to other hosts as they come to need it. */
  declareSize(variable: string, size: Value): void {
    this.sizes.set(variable, size);
  }

  private sizesOn(host: string, shape: Shape | null | undefined): readonly NodeId[] {
    if (this.sizes.size === 0 || !shape) return NO_NODES;
    return [...new Set(shape.flatMap(variablesOf))].flatMap((variable) => {
      let size = this.sizes.get(variable);
      if (size?.hosts && !size.isOn(host)) {
        size = size.joined(this.send(size, size.hosts[0], [host], SIZE_BITS, "size").on([host]));
        this.sizes.set(variable, size);
      }
      return size?.nodeOn(host) ?? [];
    });
  }

  private signatureOf<A extends Attributes>(op: Op<A>, attributes: A, operands: readonly Value[]): Signature {
    const operandTypes = operands.map(({ type }) => type);
    return this.graph.signatures.of(op, attributes, operandTypes);
  }

  private emit(host: string, signature: Signature, operands: readonly Value[], serial = 0): NodeId {
    const nodes = operands.map((operand) => operand.nodeOn(host));
    const sizes = this.sizesOn(host, signature.attributes.shape as Shape | undefined);
    return this.record(host, signature, nodes, sizes, serial);
  }

  private record(
    host: string,
    signature: Signature,
    operands: readonly NodeId[],
    sizes: readonly NodeId[],
    serial: number,
  ): NodeId {
    const { origin, step } = this.scope;
    const site = { placement: this.placementOf(host), origin, step, serial };
    if (sizes.length === 0) return this.tape.record(signature, operands, site);
    const all = [...operands, ...sizes];
    const types = all.map((node) => this.graph.type(node));
    return this.tape.record(this.graph.signatures.of(signature.op, signature.attributes, types), all, site);
  }

  private placementOf(host: string): Placement {
    let placement = this.hosts.get(host);
    if (!placement) {
      placement = hostPlacement(host);
      this.hosts.set(host, placement);
    }
    return placement;
  }
}

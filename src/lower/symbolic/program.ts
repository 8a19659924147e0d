import { variablesOf } from "#ir/dim.ts";
import { type DType, ring128, valueBits } from "#ir/dtype.ts";
import { Graph, type NodeId, type Site } from "#ir/graph.ts";
import { type Attributes, has, inferType, type Op } from "#ir/op.ts";
import { type Purpose, transfer, type Widths } from "#ir/ops/messages.ts";
import { draw, key } from "#ir/ops/random.ts";
import { constant, fill } from "#ir/ops/sources.ts";
import { hostPlacement, type Placement } from "#ir/placement.ts";
import type { Shape } from "#ir/shape.ts";
import type { Step } from "#ir/step.ts";
import { constantOf, type Tensor } from "#ir/tensor.ts";
import { type TensorType, tensorType } from "#ir/type.ts";
import { type Copy, Value } from "./value.ts";

/** A protocol step that is being recorded. */
export interface Scope {
  readonly origin: NodeId;
  readonly step: Step;
  /** How many steps of each name it holds so far. */
  readonly children: Map<string, number>;
}

const SIZE_BITS = 64;

export function widest(bits: Widths): number {
  return typeof bits === "number" ? bits : Math.max(...bits);
}

/**
 * The physical graph while protocols write it. A protocol never names the host of an op: the op is recorded
 * on every host that knows all its operands, and pruning keeps the copies that matter.
 */
export class Program {
  readonly graph = new Graph();
  scope: Scope = this.scopeOf(0);
  private readonly hosts = new Map<string, Placement>();
  /** The variables that depend on data, each with the hosts that know it so far. */
  private readonly sizes = new Map<string, Value>();

  /** Serial numbers below `nextSerial` are left for the program's own draws. */
  constructor(private nextSerial: number) {}

  scopeOf(origin: NodeId): Scope {
    return { origin, step: this.graph.rootStep, children: new Map() };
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
    const { origin, step, children } = this.scope;
    const ordinal = children.get(name) ?? 0;
    children.set(name, ordinal + 1);
    return this.within({ origin, step: step.child(name, ordinal), children: new Map() }, record);
  }

  /** Applies an op wherever all its operands are known. On public operands it is public too. */
  apply<A extends Attributes>(op: Op<A>, attributes: A, operands: readonly Value[], serial = 0): Value {
    let hosts: string[] | undefined;
    for (const operand of operands) {
      if (operand.copies) hosts = hosts?.filter((host) => operand.isOn(host)) ?? operand.hosts();
    }
    if (hosts) return this.applyOn(hosts, op, attributes, operands, serial);

    const operandTypes = operands.map((operand) => operand.type);
    const type = inferType(op, operandTypes, attributes);
    const uniform = operands[0]?.uniform;
    const keepsUniform = has(op, "moves") || (uniform === 0n && has(op, "modular"));
    if (uniform !== undefined && keepsUniform && operands.every((operand) => operand.uniform === uniform)) {
      const { shape, dtype } = type as TensorType;
      return this.uniform(uniform, shape as Shape, dtype);
    }
    return Value.public(this, type, (host) => this.emit(host, op, attributes, operands));
  }

  applyOn<A extends Attributes>(
    hosts: readonly string[],
    op: Op<A>,
    attributes: A,
    operands: readonly Value[],
    serial = 0,
  ): Value {
    if (hosts.length === 0) throw new Error(`No host knows all the operands of ${op.name}.`);
    const copies = hosts.map((host) => this.emit(host, op, attributes, operands, serial));
    return Value.held(this, copies);
  }

  /** A public tensor whose elements are all the same. Arithmetic on it folds. */
  uniform(value: bigint, shape: Shape = [], dtype: DType = ring128): Value {
    const make = (host: string): Copy => this.emit(host, fill, { value, dtype, shape }, []);
    return Value.public(this, tensorType(dtype, shape), make, value);
  }

  constant(tensor: Tensor): Value {
    return this.apply(constant, { value: constantOf(tensor) }, []);
  }

  /** A new key that `maker` gives to the others. */
  key(maker: string, others: readonly string[], serial = this.nextSerial++): Value {
    const made = this.applyOn([maker], key, { holders: [maker, ...others] }, [], serial);
    return this.send(made, maker, others, 128, "key");
  }

  /** New random elements, known to the holders of `shared`. */
  draw(shared: Value, shape: Shape, bits: number, dtype = ring128, serial = this.nextSerial++): Value {
    return this.apply(draw, { dtype, shape, bits }, [shared], serial);
  }

  /** The only way between hosts. The result, cut to `bits`, is known to the sender and the receivers. */
  send(value: Value, from: string, to: readonly string[], bits: Widths, purpose: Purpose): Value {
    if (!value.copies) return value;
    const source = value.copyOn(from);
    const received = to.map((host): Copy => {
      const sizes = value.type.kind === "tensor" ? this.sizesOn(host, value.type.shape) : [];
      const operands = [source, ...sizes].map(({ node }) => node);
      const node = this.graph.add(transfer, { bits, purpose }, operands, this.site(host, this.nextSerial++));
      return { host, node, round: source.round + 1 };
    });
    const isCut =
      value.type.kind === "tensor" && value.dtype.kind === "ring" && bits !== valueBits(value.dtype);
    const kept = isCut ? value.on([from]).low(bits).copyOn(from) : source;
    return Value.held(this, [kept, ...received]);
  }

  /** Records where a size that depends on data is known. It is sent to other hosts as they come to need it. */
  declareSize(variable: string, size: Value): void {
    this.sizes.set(variable, size);
  }

  private sizesOn(host: string, shape: Shape | null | undefined): Copy[] {
    if (this.sizes.size === 0 || !shape) return [];
    return [...new Set(shape.flatMap(variablesOf))].flatMap((variable) => {
      const size = this.sizes.get(variable);
      if (!size) return [];
      if (size.isOn(host)) return [size.copyOn(host)];
      const told = this.send(size, size.hosts()[0], [host], SIZE_BITS, "size").copyOn(host);
      this.sizes.set(variable, Value.held(this, [...(size.copies ?? []), told]));
      return [told];
    });
  }

  private emit<A extends Attributes>(
    host: string,
    op: Op<A>,
    attributes: A,
    operands: readonly Value[],
    serial = 0,
  ): Copy {
    const copies = operands.map((operand) => operand.copyOn(host));
    copies.push(...this.sizesOn(host, attributes.shape as Shape | undefined));
    const nodes = copies.map(({ node }) => node);
    const round = copies.reduce((latest, copy) => Math.max(latest, copy.round), 0);
    return { host, node: this.graph.add(op, attributes, nodes, this.site(host, serial)), round };
  }

  private site(host: string, serial: number): Site {
    let placement = this.hosts.get(host);
    if (!placement) {
      placement = hostPlacement(host);
      this.hosts.set(host, placement);
    }
    return { placement, origin: this.scope.origin, step: this.scope.step, serial };
  }
}

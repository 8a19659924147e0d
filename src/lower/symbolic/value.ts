import { type DType, ring128, valueBits, WORD_BITS } from "#ir/dtype.ts";
import type { NodeId } from "#ir/graph.ts";
import type { Attributes, Op } from "#ir/op.ts";
import { add, mul, neg, sub } from "#ir/ops/arithmetic.ts";
import { and } from "#ir/ops/logic.ts";
import type { Widths } from "#ir/ops/messages.ts";
import { broadcastTo } from "#ir/ops/rearrange.ts";
import { field, shiftLeft } from "#ir/ops/words.ts";
import { broadcastShapes, type Shape, sameShape } from "#ir/shape.ts";
import { ringTensor } from "#ir/tensor.ts";
import type { TensorType, Type } from "#ir/type.ts";
import type { Program } from "./program.ts";

export type Word = Value | bigint;

/** A handle to a tensor that some hosts know. Computing with it records ops on those hosts. */
export class Value {
  private constructor(
    readonly program: Program,
    readonly type: Type,
    /** Those that hold it. Missing if the value is public, and so made afresh on any host that uses it. */
    readonly hosts: readonly string[] | undefined,
    /** One for each of those hosts. */
    readonly nodes: readonly NodeId[],
    private readonly make?: (host: string) => NodeId,
    /** Set if every element is known to be this number. */
    readonly uniform?: bigint,
  ) {}

  static held(program: Program, hosts: readonly string[], nodes: readonly NodeId[]): Value {
    return new Value(program, program.graph.type(nodes[0]), hosts, nodes);
  }

  static public(program: Program, type: Type, make: (host: string) => NodeId, uniform?: bigint): Value {
    return new Value(program, type, undefined, [], make, uniform);
  }

  get isPublic(): boolean {
    return this.hosts === undefined;
  }

  get shape(): Shape {
    return (this.type as TensorType).shape as Shape;
  }

  get dtype(): DType {
    return (this.type as TensorType).dtype;
  }

  get isZero(): boolean {
    return this.uniform === 0n;
  }

  /** The round after which all its hosts have it. */
  get round(): number {
    return this.program.tape.roundAfter(this.nodes);
  }

  isOn(host: string): boolean {
    return this.hosts?.includes(host) ?? true;
  }

  nodeOn(host: string): NodeId {
    const node = this.hosts ? this.nodes[this.hosts.indexOf(host)] : this.make?.(host);
    if (node === undefined) throw new Error(`${host} does not know a value that a protocol has it use.`);
    return node;
  }

  /** The same value on exactly these hosts, which must know it. */
  on(hosts: readonly string[]): Value {
    if (this.hosts?.length === hosts.length && this.knownAmong(hosts) === hosts) return this;
    const nodes = hosts.map((host) => this.nodeOn(host));
    return Value.held(this.program, hosts, nodes);
  }

  /** Those of these hosts that know it: the very same list, if all do. */
  knownAmong(hosts: readonly string[]): readonly string[] {
    if (hosts === this.hosts || hosts.every((host) => this.isOn(host))) return hosts;
    return hosts.filter((host) => this.isOn(host));
  }

  /** The same value on its own hosts, and on those of another handle to it. */
  joined(other: Value): Value {
    const hosts = [...(this.hosts ?? []), ...(other.hosts ?? [])];
    return Value.held(this.program, hosts, [...this.nodes, ...other.nodes]);
  }

  /** As `on`, but a uniform value stays public so that it still folds. */
  keptOn(hosts: readonly string[]): Value {
    return this.uniform === undefined ? this.on(hosts) : this;
  }

  apply<A extends Attributes>(op: Op<A>, attributes: A, ...others: readonly Value[]): Value {
    return this.program.apply(op, attributes, [this, ...others]);
  }

  broadcast(shape: Shape): Value {
    return sameShape(this.shape, shape) ? this : this.apply(broadcastTo, { shape });
  }

  add(word: Word): Value {
    const other = this.operand(word);
    if (this.uniform !== undefined && other.uniform !== undefined)
      return this.folded(this.uniform + other.uniform, this.shapeWith(other));
    if (this.isZero || other.isZero) return (this.isZero ? other : this).broadcast(this.shapeWith(other));
    return this.apply(add, {}, other);
  }

  sub(word: Word): Value {
    const other = this.operand(word);
    if (other.uniform !== undefined && (other.isZero || this.uniform !== undefined))
      return this.add(other.neg());
    return this.isZero ? other.neg().broadcast(this.shapeWith(other)) : this.apply(sub, {}, other);
  }

  neg(): Value {
    return this.uniform === undefined ? this.apply(neg, {}) : this.folded(-this.uniform);
  }

  mul(word: Word): Value {
    const other = this.operand(word);
    if (this.uniform === undefined && other.uniform === undefined) return this.apply(mul, {}, other);
    if (other.uniform === undefined) return other.mul(this);
    const shape = this.shapeWith(other);
    if (this.uniform !== undefined || other.isZero)
      return this.folded((this.uniform ?? 0n) * other.uniform, shape);
    if (other.uniform === 1n) return this.broadcast(shape);
    if (other.uniform === -1n) return this.neg().broadcast(shape);
    return this.apply(mul, {}, other);
  }

  shiftLeft(amount: number): Value {
    if (this.uniform !== undefined) return this.folded(this.uniform << BigInt(amount));
    return amount === 0 ? this : this.apply(shiftLeft, { amount });
  }

  /** Reads the word as signed, and rounds down. */
  shiftRight(amount: number): Value {
    if (this.uniform !== undefined) return this.folded(this.uniform >> BigInt(amount));
    return amount === 0
      ? this
      : this.apply(field, { offset: amount, bits: WORD_BITS - amount, signed: true });
  }

  field(offset: number, bits: number): Value {
    if (this.uniform !== undefined) return this.folded(BigInt.asUintN(bits, this.uniform >> BigInt(offset)));
    if (bits === valueBits(this.dtype)) return this;
    return this.apply(field, { offset, bits, dtype: this.dtype === ring128 ? undefined : this.dtype });
  }

  /** The value modulo 2^bits. */
  low(bits: Widths): Value {
    if (typeof bits === "number") return this.field(0, bits);
    return this.apply(and, {}, this.byLane(bits.map((count) => (1n << BigInt(count)) - 1n)));
  }

  /** A public number for each position of this value's leading axis, shaped to broadcast against it. */
  byLane(numbers: readonly bigint[]): Value {
    const shape = this.shape.map((_, axis) => (axis === 0 ? numbers.length : 1));
    return this.program.constant(ringTensor(shape, numbers));
  }

  private operand(word: Word): Value {
    return typeof word === "bigint" ? this.folded(word, []) : word;
  }

  private shapeWith({ shape }: Value): Shape {
    return shape === this.shape || shape.length === 0
      ? this.shape
      : (broadcastShapes(this.shape, shape) as Shape);
  }

  private folded(value: bigint, shape = this.shape): Value {
    return this.program.uniform(BigInt.asIntN(WORD_BITS, value), shape, this.dtype);
  }
}

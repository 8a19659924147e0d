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

/** A value's node on one host. */
export interface Copy {
  readonly host: string;
  readonly node: NodeId;
  /** How many messages it waits for, one after another. */
  readonly round: number;
}

export type Word = Value | bigint;

/** A handle to a tensor that some hosts know. Computing with it records ops on those hosts. */
export class Value {
  private constructor(
    readonly program: Program,
    readonly type: Type,
    /** Missing if the value is public, and so made afresh on any host that uses it. */
    readonly copies?: readonly Copy[],
    private readonly make?: (host: string) => Copy,
    /** Set if every element is known to be this number. */
    readonly uniform?: bigint,
  ) {}

  static held(program: Program, copies: readonly Copy[]): Value {
    return new Value(program, program.graph.type(copies[0].node), copies);
  }

  static public(program: Program, type: Type, make: (host: string) => Copy, uniform?: bigint): Value {
    return new Value(program, type, undefined, make, uniform);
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
    return this.copies?.reduce((latest, copy) => Math.max(latest, copy.round), 0) ?? 0;
  }

  hosts(): string[] {
    return this.copies?.map(({ host }) => host) ?? [];
  }

  isOn(host: string): boolean {
    return this.copies?.some((copy) => copy.host === host) ?? true;
  }

  copyOn(host: string): Copy {
    const copy = this.make?.(host) ?? this.copies?.find((candidate) => candidate.host === host);
    if (!copy) throw new Error(`${host} does not know a value that a protocol has it use.`);
    return copy;
  }

  /** The same value on exactly these hosts, which must know it. */
  on(hosts: readonly string[]): Value {
    if (this.copies?.length === hosts.length && hosts.every((host) => this.isOn(host))) return this;
    const copies = hosts.map((host) => this.copyOn(host));
    return Value.held(this.program, copies);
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
    const [other, shape] = this.pair(word);
    if (this.uniform !== undefined && other.uniform !== undefined) {
      return this.folded(this.uniform + other.uniform, shape);
    }
    if (this.isZero || other.isZero) return (this.isZero ? other : this).broadcast(shape);
    return this.apply(add, {}, other);
  }

  sub(word: Word): Value {
    const [other, shape] = this.pair(word);
    if (other.uniform !== undefined && (other.isZero || this.uniform !== undefined))
      return this.add(other.neg());
    return this.isZero ? other.neg().broadcast(shape) : this.apply(sub, {}, other);
  }

  neg(): Value {
    return this.uniform === undefined ? this.apply(neg, {}) : this.folded(-this.uniform);
  }

  mul(word: Word): Value {
    const [other, shape] = this.pair(word);
    if (this.uniform === undefined && other.uniform === undefined) return this.apply(mul, {}, other);
    if (other.uniform === undefined) return other.mul(this);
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

  private pair(word: Word): [other: Value, shape: Shape] {
    if (typeof word === "bigint") return [this.folded(word, []), this.shape];
    const shape = word.shape === this.shape ? this.shape : broadcastShapes(this.shape, word.shape);
    return [word, shape as Shape];
  }

  private folded(value: bigint, shape = this.shape): Value {
    return this.program.uniform(BigInt.asIntN(WORD_BITS, value), shape, this.dtype);
  }
}

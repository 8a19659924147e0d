// Tensors as plain arrays of numbers and bigints, and running ops on them.
import fc from "fast-check";
import { type DType, elementBytes } from "#ir/dtype.ts";
import { type Attributes, inferType, type Op } from "#ir/op.ts";
import { elementCount } from "#ir/shape.ts";
import { finish } from "#ir/task.ts";
import { byteLength, elementAt, type Tensor, wordsPerPlane } from "#ir/tensor.ts";
import { type Type, tensorType } from "#ir/type.ts";
import { paddedBytes, storageBytes } from "../arena.ts";
import { Runtime } from "../runtime.ts";

export type Value = number | bigint;

export interface Plain<V extends Value = Value> {
  readonly dtype: DType;
  readonly shape: readonly number[];
  readonly values: readonly V[];
}

/** Shared by all tests, so a kernel that is cached under too loose a key shows. */
export const runtime = new Runtime();

/** The value as `elementAt` would give it. */
export function wrap(dtype: DType, value: Value): Value {
  if (dtype.kind === "fixed") throw new Error("Hosts have no fixed point.");
  if (dtype.kind === "float") return dtype.bits === 32 ? Math.fround(Number(value)) : Number(value);
  return (dtype.kind === "int" && dtype.signed ? BigInt.asIntN : BigInt.asUintN)(dtype.bits, BigInt(value));
}

/** The value as ops order it. */
export function ordered(dtype: DType, value: Value): Value {
  return dtype.kind === "ring" ? BigInt.asIntN(dtype.bits, value as bigint) : value;
}

/** A repeatable source of values, many of them at the edges of their types. */
export class Source {
  constructor(private state: number) {}

  below(limit: number): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }

  bits(count: number): bigint {
    let value = 0n;
    for (let done = 0; done < count; done += 16) value = (value << 16n) | BigInt(this.below(1 << 16));
    return BigInt.asUintN(count, value);
  }

  value(dtype: DType): Value {
    if (dtype.kind === "float") {
      const isOdd = this.below(12) === 0;
      return wrap(dtype, isOdd ? this.pick([0, -0, 1, NaN, Infinity, -Infinity]) : this.finite());
    }
    const { bits } = dtype as { bits: number };
    const power = 1n << BigInt(this.pick([0, bits - 1, this.below(bits), 32 * this.below(bits / 32)]));
    const edge = this.pick([power, -power]) + BigInt(this.below(3) - 1);
    return wrap(dtype, this.pick([edge, this.bits(bits), this.bits(bits), this.bits(1 + this.below(bits))]));
  }

  finite(): number {
    return (Number(this.bits(53)) / 2 ** 52 - 1) * 2 ** this.below(8);
  }

  shape(minRank = 0, maxRank = 3): number[] {
    const rank = minRank + this.below(maxRank - minRank + 1);
    return Array.from({ length: rank }, () => this.pick([0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 7, 17]));
  }

  /** A shape that broadcasts to the given one. */
  within(shape: readonly number[]): number[] {
    return shape.slice(this.pick([0, 0, this.below(shape.length + 1)])).map((n) => this.pick([n, n, n, 1]));
  }

  tensor<V extends Value = Value>(dtype: DType, shape: readonly number[]): Plain<V> {
    return tabulate(dtype, shape, () => this.value(dtype)) as Plain<V>;
  }
}

export function forRandom(runs: number, check: (source: Source) => void): void {
  const property = fc.property(fc.noShrink(fc.noBias(fc.nat())), (seed) => void check(new Source(seed)));
  fc.assert(property, { seed: 1, numRuns: runs });
}

export function tabulate(dtype: DType, shape: readonly number[], value: (index: number[]) => Value): Plain {
  const values = Array.from({ length: elementCount(shape) }, (_, flat) => {
    const index = shape.map(
      (length, axis) => Math.floor(flat / elementCount(shape.slice(axis + 1))) % length,
    );
    return wrap(dtype, value(index));
  });
  return { dtype, shape, values };
}

/** Broadcasts the tensor to the index. */
export function at<V extends Value>({ shape, values }: Plain<V>, index: readonly number[]): V {
  const own = index.slice(index.length - shape.length);
  return values[shape.reduce((flat, length, axis) => flat * length + (length === 1 ? 0 : own[axis]), 0)];
}

export function toTensor({ dtype, shape, values }: Plain): Tensor {
  const bytes = new Uint8Array(byteLength(dtype, shape));
  if (dtype.kind === "float") {
    new (dtype.bits === 32 ? Float32Array : Float64Array)(bytes.buffer).set(values as number[]);
  } else if (dtype.kind === "planes") {
    const length = elementCount(shape.slice(1));
    bytes.fill(0xff);
    for (const [flat, value] of values.entries()) {
      const bit = Math.floor(flat / length) * 64 * wordsPerPlane(length) + (flat % length);
      if (!value) bytes[bit >> 3] ^= 1 << (bit & 7);
    }
  } else {
    const size = elementBytes(dtype);
    for (let byte = 0; byte < bytes.length; byte++) {
      bytes[byte] = Number(
        ((values[Math.floor(byte / size)] as bigint) >> BigInt(8 * (byte % size))) & 0xffn,
      );
    }
  }
  return { dtype, shape, bytes };
}

export function toPlain(tensor: Tensor): Plain {
  const values = Array.from({ length: elementCount(tensor.shape) }, (_, flat) => elementAt(tensor, flat));
  return { dtype: tensor.dtype, shape: tensor.shape, values };
}

const GUARD = new Uint8Array(64).fill(0xa5);

/** Launches an op into dirty memory, and checks that it stays within its result and frees what it takes. */
export function launchOn<A extends Attributes>(
  op: Op<A>,
  attributes: A,
  operands: readonly { type: Type; bytes: Uint8Array }[],
  serial = 0,
): { type: Type; bytes: Uint8Array } {
  const { arena } = runtime;
  const before = arena.liveBytes;
  const operandTypes = operands.map(({ type }) => type);
  const type = inferType(op, operandTypes, attributes);
  const length = storageBytes(type);
  const padded = 16 * Math.ceil(length / 16);
  const addresses = operands.map(({ bytes }) => arena.write(bytes));
  const result = arena.write(new Uint8Array(padded + GUARD.length).fill(GUARD[0]));
  try {
    const task = runtime.prepare({ op, attributes, operandTypes, type })(addresses, result, serial);
    if (task) finish(task);
    if (String(arena.view(result + padded, GUARD.length)) !== String(GUARD))
      throw new Error("Wrote past the end.");
    if (
      arena.liveBytes - before !==
      [padded + GUARD.length, ...operands.map(({ bytes }) => paddedBytes(bytes.length))].reduce(
        (a, b) => a + b,
      )
    )
      throw new Error("Leaked memory.");
    return { type, bytes: arena.view(result, length).slice() };
  } finally {
    for (const [position, address] of addresses.entries())
      arena.free(address, operands[position].bytes.length);
    arena.free(result, padded + GUARD.length);
  }
}

export function operandOf(plain: Plain): { type: Type; bytes: Uint8Array } {
  return { type: tensorType(plain.dtype, plain.shape), bytes: toTensor(plain).bytes };
}

export function plainOf({ type, bytes }: { type: Type; bytes: Uint8Array }): Plain {
  return toPlain({ ...(type as Omit<Tensor, "bytes">), bytes });
}

export function run<A extends Attributes>(op: Op<A>, attributes: A, ...operands: Plain[]): Plain {
  return plainOf(launchOn(op, attributes, operands.map(operandOf)));
}

/** The op without its tuned variant, which is looked up by identity. */
export function defined<A extends Attributes>(op: Op<A>): Op<A> {
  return { ...op };
}

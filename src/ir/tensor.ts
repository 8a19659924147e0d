import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { type DType, elementBytes, float64, ring128 } from "./dtype.ts";
import { elementCount } from "./shape.ts";
import { formatType, tensorType } from "./type.ts";

/** Immutable elements in row-major order, little-endian. `bytes` starts on a multiple of 8 in its buffer. */
export interface Tensor {
  readonly dtype: DType;
  readonly shape: readonly number[];
  readonly bytes: Uint8Array;
}

/** A tensor inside a graph. Equal contents have equal texts. */
export interface Constant extends Tensor {
  readonly text: string;
}

/** Each plane is padded to whole 128-bit vectors. The padding holds anything. */
export function wordsPerPlane(elements: number): number {
  return 2 * Math.ceil(elements / 128);
}

export function byteLength(dtype: DType, shape: readonly number[]): number {
  if (dtype.kind === "planes") return shape[0] * 8 * wordsPerPlane(elementCount(shape.slice(1)));
  return elementCount(shape) * elementBytes(dtype);
}

export function floatTensor(shape: readonly number[], values: ArrayLike<number>): Tensor {
  return { dtype: float64, shape, bytes: new Uint8Array(Float64Array.from(values).buffer) };
}

/** The elements of a float64 tensor, without copying them. */
export function floatsOf({ bytes }: Tensor): Float64Array {
  return new Float64Array(bytes.buffer, bytes.byteOffset, bytes.length / 8);
}

/** For tables and other small constants of the ring; negative values wrap. */
export function ringTensor(shape: readonly number[], values: readonly bigint[]): Tensor {
  const halves = new BigUint64Array(2 * values.length);
  values.forEach((value, index) => {
    halves[2 * index] = value;
    halves[2 * index + 1] = value >> 64n;
  });
  return { dtype: ring128, shape, bytes: new Uint8Array(halves.buffer) };
}

/** One element by its row-major index: a number for floats, else a bigint. For display and checks. */
export function elementAt({ dtype, shape, bytes }: Tensor, index: number): number | bigint {
  if (dtype.kind === "planes") {
    const elements = elementCount(shape.slice(1));
    const bit = Math.floor(index / elements) * 64 * wordsPerPlane(elements) + (index % elements);
    return BigInt((bytes[Math.floor(bit / 8)] >> (bit % 8)) & 1);
  }
  const size = elementBytes(dtype);
  const view = new DataView(bytes.buffer, bytes.byteOffset + index * size, size);
  if (dtype.kind === "float") return size === 4 ? view.getFloat32(0, true) : view.getFloat64(0, true);
  let value = 0n;
  for (let byte = size - 1; byte >= 0; byte--) value = (value << 8n) | BigInt(view.getUint8(byte));
  return dtype.kind === "int" && dtype.signed ? BigInt.asIntN(dtype.bits, value) : value;
}

/** 128 bits of SHA-256, in hex. */
export function digest(...parts: readonly (Uint8Array | string)[]): string {
  const hash = sha256.create();
  for (const part of parts) hash.update(typeof part === "string" ? new TextEncoder().encode(part) : part);
  return bytesToHex(hash.digest().subarray(0, 16));
}

/** Constants of up to this many elements are spelt out, and larger ones named by their digest. */
const SPELT_OUT = 4;

const constants = new WeakMap<Tensor, Constant>();

export function constantOf(tensor: Tensor): Constant {
  let constant = constants.get(tensor);
  if (!constant) {
    const { dtype, shape, bytes } = tensor;
    constant = { dtype, shape, bytes, text: `${formatType(tensorType(dtype, shape))} ${content(tensor)}` };
    constants.set(tensor, constant);
  }
  return constant;
}

function content(tensor: Tensor): string {
  const length = elementCount(tensor.shape);
  if (length > SPELT_OUT) return `#${digest(tensor.bytes)}`;
  const elements = Array.from({ length }, (_, index) => elementAt(tensor, index));
  return elements.map((element) => (Object.is(element, -0) ? "-0" : element)).join(" ");
}

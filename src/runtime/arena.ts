import { LimitError } from "#ir/diagnostic.ts";
import { byteLength } from "#ir/tensor.ts";
import type { Type } from "#ir/type.ts";
import { MAX_PAGES } from "./wasm/module.ts";

/** A byte of the arena. It may be above 2^31, so it must not go through JavaScript's signed bit operators. */
export type Address = number;

/** All that the arena can hold, a little under what 32 bits address. */
const MAX_BYTES = 4e9;
/** One block's most, so that a position within it fits an int32. */
const MAX_BLOCK_BYTES = 2 ** 31;
/** The lowest bytes are never handed out: launches leave their arguments there. */
export const FRAME_BYTES = 1 << 16;

const ALIGNMENT = 16;
const PAGE_BYTES = 1 << 16;
const INITIAL_BYTES = 16 << 20;
/** A memory up to this size is kept for the next run, which would otherwise pay to touch new pages. */
const KEPT_BYTES = 96 << 20;
/** Blocks up to this size are cut from slabs, and reused only at the same size. */
const SMALL_BYTES = 16 << 10;
const SLAB_BYTES = 256 << 10;

/** Of a tensor with a concrete shape, a key or a size. Values of the other types take no memory. */
export function storageBytes(type: Type): number {
  if (type.kind === "tensor") return byteLength(type.dtype, type.shape as readonly number[]);
  return type.kind === "key" ? 16 : type.kind === "size" ? 8 : 0;
}

/** What a block really takes. */
export function paddedBytes(bytes: number): number {
  return Math.max(1, Math.ceil(bytes / ALIGNMENT)) * ALIGNMENT;
}

function gigabytes(bytes: number): string {
  return `${(bytes / 1e9).toLocaleString("en", { maximumFractionDigits: 1 })} GB`;
}

export function checkBlockSize(bytes: number): void {
  if (bytes <= MAX_BLOCK_BYTES) return;
  throw new LimitError(
    `A tensor of ${gigabytes(bytes)} is past the limit of ${gigabytes(MAX_BLOCK_BYTES)} for one.`,
  );
}

/** A shared memory must reserve its most at the start, which some phones refuse. */
function newMemory(isShared: boolean): WebAssembly.Memory {
  const initial = INITIAL_BYTES / PAGE_BYTES;
  try {
    if (isShared) return new WebAssembly.Memory({ initial, maximum: MAX_PAGES, shared: true });
  } catch {}
  return new WebAssembly.Memory({ initial });
}

/** Hands out blocks of one WebAssembly memory. They start on multiples of 16, and hold anything at first. */
export class Arena {
  memory!: WebAssembly.Memory;
  /** Replaced, as every view is, when the memory grows. */
  frame!: Int32Array;
  /** The bytes that have been allocated and not yet freed, with their padding. */
  liveBytes = 0;
  private bytes!: Uint8Array;
  private top = FRAME_BYTES;
  /** Free stretches below the top, in order. No two touch. */
  private holes: { start: Address; end: Address }[] = [];
  /** Freed small blocks, by their size in units of the alignment. */
  private spares: Address[][] = [];
  private slab = { start: 0, end: 0 };

  constructor(private readonly wantsSharing = false) {
    this.renewMemory();
  }

  get isShared(): boolean {
    return !(this.bytes.buffer instanceof ArrayBuffer);
  }

  allocate(bytes: number): Address {
    const size = paddedBytes(bytes);
    const address =
      size > SMALL_BYTES ? this.carve(size) : (this.spares[size / ALIGNMENT]?.pop() ?? this.cut(size));
    this.liveBytes += size;
    return address;
  }

  /** `bytes` is what was asked of `allocate`. */
  free(address: Address, bytes: number): void {
    const size = paddedBytes(bytes);
    this.liveBytes -= size;
    if (size > SMALL_BYTES) {
      this.release(address, address + size);
    } else {
      this.spares[size / ALIGNMENT] ??= [];
      this.spares[size / ALIGNMENT].push(address);
    }
    // Slabs are never released one by one, so those of a big run would stand in the way of the next.
    if (this.liveBytes === 0 && this.top > INITIAL_BYTES) this.reset();
  }

  /** Allocates a copy of bytes from outside the arena. */
  write(bytes: Uint8Array): Address {
    const address = this.allocate(bytes.length);
    this.overwrite(address, bytes);
    return address;
  }

  overwrite(address: Address, bytes: Uint8Array): void {
    this.bytes.set(bytes, address);
  }

  /** Valid until the next allocation. */
  view(address: Address, length: number): Uint8Array {
    return this.bytes.subarray(address, address + length);
  }

  /** Gives memory back to the system if nothing is allocated, by replacing it, and says whether it did. */
  trim(): boolean {
    if (this.liveBytes > 0 || this.bytes.length <= KEPT_BYTES) return false;
    this.renewMemory();
    return true;
  }

  private renewMemory(): void {
    this.memory = newMemory(this.wantsSharing);
    this.renewViews();
    this.reset();
  }

  private reset(): void {
    this.top = FRAME_BYTES;
    this.holes = [];
    this.spares = [];
    this.slab = { start: 0, end: 0 };
  }

  private cut(size: number): Address {
    if (this.slab.start + size > this.slab.end) {
      const start = this.carve(SLAB_BYTES);
      this.slab = { start, end: start + SLAB_BYTES };
    }
    this.slab.start += size;
    return this.slab.start - size;
  }

  private carve(size: number): Address {
    checkBlockSize(size);
    const position = this.holes.findIndex(({ start, end }) => end - start >= size);
    if (position < 0) {
      this.reserve(this.top + size);
      this.top += size;
      return this.top - size;
    }
    const hole = this.holes[position];
    hole.start += size;
    if (hole.start === hole.end) this.holes.splice(position, 1);
    return hole.start - size;
  }

  private release(start: Address, end: Address): void {
    const { holes } = this;
    let [first, last] = [0, holes.length];
    while (first < last) {
      const middle = (first + last) >> 1;
      if (holes[middle].start < start) first = middle + 1;
      else last = middle;
    }
    const merged = {
      start: holes[first - 1]?.end === start ? holes[--first].start : start,
      end: holes[last]?.start === end ? holes[last++].end : end,
    };
    if (merged.end === this.top) {
      this.top = merged.start;
      holes.length = first;
    } else {
      holes.splice(first, last - first, merged);
    }
  }

  /** Keeps a page to spare, so that a kernel's wide load at the end of a block is never out of bounds. */
  private reserve(end: Address): void {
    if (end + PAGE_BYTES <= this.bytes.length) return;
    if (end > MAX_BYTES)
      throw new LimitError(`The tensors in use need more than ${gigabytes(MAX_BYTES)} of memory.`);
    const wanted = Math.min(Math.max(end, 1.5 * this.bytes.length), MAX_BYTES) + PAGE_BYTES;
    try {
      this.memory.grow(Math.ceil((wanted - this.bytes.length) / PAGE_BYTES));
    } catch (cause) {
      throw new LimitError(`This device cannot spare ${gigabytes(wanted)} of memory for tensors.`, { cause });
    }
    this.renewViews();
  }

  private renewViews(): void {
    this.bytes = new Uint8Array(this.memory.buffer);
    this.frame = new Int32Array(this.memory.buffer, 0, FRAME_BYTES / 4);
  }
}

/** Flat buffers of elements. Storing an element converts it as a C cast would. */
import { isNegative, normaliseInt } from "#python/numbers.ts";
import type { Int, Value } from "#python/values.ts";

/** A float is a bare number, an integer an `Int`, a bool 0 or 1. Arrays of `str` and `object` hold values. */
export type Element = Value;

/** Elements side by side, in a typed array or a plain one. */
export interface Elements<Each extends Element = Element> extends Iterable<Each> {
  readonly length: number;
  [index: number]: Each;
  slice(start?: number, end?: number): Elements<Each>;
}

interface TypedElements<Each extends Element> extends Elements<Each> {
  subarray(start: number, end: number): TypedElements<Each>;
  sort(): void;
}

export function isTyped<Each extends Element>(elements: Elements<Each>): elements is TypedElements<Each> {
  return ArrayBuffer.isView(elements);
}

export abstract class Storage {
  /** The storage that first held this memory: another, for a view of it in a different dtype. */
  root: Storage = this;
  /** On the root, the name of the data file that the contents derive from. */
  dataFile: string | undefined = undefined;

  abstract get(index: number): Element;
  abstract set(index: number, element: Element): void;
  /** A stretch of elements, which may or may not share this memory. */
  abstract read(start: number, end: number): Elements;
  /** The memory itself. Only numbers have it. */
  abstract bytes(): Uint8Array;

  /** What Python's memory meter should count. */
  contents(): Uint8Array | readonly Value[] {
    return this.bytes();
  }
}

function bytesOf(view: ArrayBufferView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

type NarrowArray = Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array;

/** Elements that a typed array holds as JavaScript numbers. Each subclass keeps its own inline caches. */
abstract class NativeStorage extends Storage {
  constructor(readonly data: NarrowArray | Float32Array | Float64Array) {
    super();
  }

  read(start: number, end: number): Elements {
    return start === 0 && end === this.data.length ? this.data : this.data.subarray(start, end);
  }

  bytes(): Uint8Array {
    return bytesOf(this.data);
  }
}

export class FloatStorage extends NativeStorage {
  get(index: number): number {
    return this.data[index];
  }

  set(index: number, element: Int): void {
    this.data[index] = Number(element);
  }
}

export class NarrowStorage extends NativeStorage {
  get(index: number): number {
    return this.data[index];
  }

  set(index: number, element: Int): void {
    this.data[index] = typeof element === "number" ? element : Number(BigInt.asIntN(32, element));
  }
}

export class BoolStorage extends NativeStorage {
  get(index: number): number {
    return this.data[index];
  }

  set(index: number, element: Element): void {
    this.data[index] = element === 0 || element === false ? 0 : 1;
  }
}

const WORD = 2 ** 32;
const signedWide = new BigInt64Array(1);
const unsignedWide = new BigUint64Array(signedWide.buffer);
const wideHalves = new Int32Array(signedWide.buffer);

/** 64-bit integers as pairs of words, so that only those beyond 2 ** 53 cost a `bigint`. */
export class WideStorage extends Storage {
  constructor(
    private readonly words: Int32Array,
    private readonly signed: boolean,
  ) {
    super();
  }

  get(index: number): Int {
    const low = this.words[2 * index];
    const high = this.words[2 * index + 1];
    if (high === low >> 31 && (this.signed || high === 0)) return low;
    const value = (this.signed ? high : high >>> 0) * WORD + (low >>> 0);
    if (Number.isSafeInteger(value)) return value;
    wideHalves[0] = low;
    wideHalves[1] = high;
    return normaliseInt(this.signed ? signedWide[0] : unsignedWide[0]);
  }

  set(index: number, element: Int): void {
    if (typeof element === "number" && Math.abs(element) < 2 ** 31) {
      this.words[2 * index] = element;
      this.words[2 * index + 1] = (element | 0) >> 31;
    } else if (typeof element === "number") {
      const fits = element >= -(2 ** 63) && element < (this.signed ? 2 ** 63 : 2 ** 64);
      const whole = fits ? Math.trunc(element) : -(2 ** 63);
      this.words[2 * index] = whole;
      this.words[2 * index + 1] = Math.floor(whole / WORD);
    } else {
      signedWide[0] = element;
      this.words[2 * index] = wideHalves[0];
      this.words[2 * index + 1] = wideHalves[1];
    }
  }

  read(start: number, end: number): Elements {
    const small = new Float64Array(end - start);
    for (let index = start; index < end; index++) {
      const element = this.get(index);
      if (typeof element === "bigint") return Array.from(small, (_, offset) => this.get(start + offset));
      small[index - start] = element;
    }
    return small;
  }

  bytes(): Uint8Array {
    return bytesOf(this.words);
  }
}

export function roundHalfEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

/** IEEE half precision, for which Node 20 has no typed array. */
export class HalfStorage extends Storage {
  constructor(private readonly bits: Uint16Array) {
    super();
  }

  get(index: number): number {
    const bits = this.bits[index];
    const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
    if (exponent === 31) return fraction ? NaN : sign * Infinity;
    return sign * (exponent ? 1024 + fraction : 2 * fraction) * 2 ** (exponent - 25);
  }

  set(index: number, element: Int): void {
    const value = Number(element);
    const size = Math.min(Math.abs(value), 2 ** 16);
    const exponent = Math.max(-14, Math.floor(Math.log2(size)));
    // A fraction that rounds up to 2 carries into the exponent, and from the largest one into infinity.
    const bits = (exponent + 14) * 1024 + roundHalfEven(size * 2 ** (10 - exponent));
    this.bits[index] = Number.isNaN(value) ? 0x7e00 : bits | (isNegative(value) ? 0x8000 : 0);
  }

  read(start: number, end: number): Elements {
    return new Float32Array(end - start).map((_, offset) => this.get(start + offset));
  }

  bytes(): Uint8Array {
    return bytesOf(this.bits);
  }
}

/** Strings, which are cut to `width` characters, or any objects. */
export class ListStorage extends Storage {
  constructor(
    private readonly items: Value[],
    private readonly width?: number,
  ) {
    super();
  }

  get(index: number): Value {
    return this.items[index];
  }

  set(index: number, element: Value): void {
    const isLong = this.width !== undefined && (element as string).length > this.width;
    this.items[index] = isLong ? [...(element as string)].slice(0, this.width).join("") : element;
  }

  read(start: number, end: number): Elements {
    return this.items.slice(start, end);
  }

  override contents(): readonly Value[] {
    return this.items;
  }

  bytes(): Uint8Array {
    throw new Error("Strings and objects have no bytes.");
  }
}

/** Big-endian numbers, which pass through a little-endian storage on their way in and out. */
export class SwappedStorage extends Storage {
  private readonly scratch: Storage;
  private readonly scratchBytes: Uint8Array;

  constructor(
    private readonly memory: Uint8Array,
    private readonly native: (length: number) => Storage,
  ) {
    super();
    this.scratch = native(1);
    this.scratchBytes = this.scratch.bytes();
  }

  get(index: number): Element {
    const { length } = this.scratchBytes;
    for (let at = 0; at < length; at++) this.scratchBytes[at] = this.memory[(index + 1) * length - 1 - at];
    return this.scratch.get(0);
  }

  set(index: number, element: Element): void {
    const { length } = this.scratchBytes;
    this.scratch.set(0, element);
    for (let at = 0; at < length; at++) this.memory[(index + 1) * length - 1 - at] = this.scratchBytes[at];
  }

  read(start: number, end: number): Elements {
    const copy = this.native(end - start);
    for (let index = start; index < end; index++) copy.set(index - start, this.get(index));
    return copy.read(0, end - start);
  }

  bytes(): Uint8Array {
    return this.memory;
  }
}

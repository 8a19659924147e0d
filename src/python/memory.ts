/**
 * Meters a program's memory. No browser tells a worker how full its heap is, and one that fills it takes the tab
 * along, so from time to time the meter walks what the program can still reach and adds up its sizes.
 */
import type { Task } from "#ir/task.ts";
import { NativeFunction } from "./functions.ts";
import { MAX_BUFFER_BYTES } from "./limits.ts";
import { Frame, NativeFrame } from "./machine/frame.ts";
import { roughBits } from "./numbers.ts";
import { LONG_STRING } from "./run.ts";
import { PyFloat, PyObject, PyType } from "./values.ts";

/** Sizes in V8 without pointer compression, which are the largest. */
const SLOT = 8;
const HEADER = 24;
const FLOAT = 56;
const ARRAY = 48;
/** For what a native keeps in a plain object, which is not looked into. */
const RECORD = 32;
const MAP = 160;
const MAP_ENTRY = 40;
/** So that the limit is reached before the set of objects seen reaches the engine's own, of 2 ** 24. */
const SMALLEST_OBJECT = 96;

const VALUES_PER_PAUSE = 8192;
const SHORTEST_WAIT_MS = 100;
/** A program whose memory is steady spends no more than one part in this many on being measured. */
const WAIT_PER_CENSUS = 16;

type Holder = PyObject | Frame | NativeFrame | Map<unknown, unknown> | unknown[];

/** One walk over what is reachable. */
class Census {
  objects = 0;
  /** Counted for every reference, as nothing tells a string from its copy. */
  longStrings = 0;
  buffers = 0;
  private readonly seen = new Set<object>();
  private readonly pending: Holder[] = [];

  /** It gives up once the objects come to more than `enough` bytes. */
  *walk(roots: unknown[], enough: number): Task<void> {
    let count = 0;
    for (let holder: Holder | undefined = roots; holder; holder = this.pending.pop()) {
      let previous: unknown;
      for (const value of this.open(holder)) {
        // `[0.0] * n` holds one float.
        if (typeof value !== "object" || value !== previous) this.weigh(value);
        previous = value;
        if (++count % VALUES_PER_PAUSE !== 0) continue;
        if (this.objects > enough) return;
        yield;
      }
    }
  }

  /** Counts a holder itself, and gives what it holds. */
  private open(holder: Holder): readonly unknown[] {
    if (Array.isArray(holder)) {
      this.objects += ARRAY + SLOT * holder.length;
      return holder;
    }
    if (holder instanceof Map) {
      this.objects += MAP + MAP_ENTRY * holder.size;
      return [...holder.keys(), ...holder.values()];
    }
    const fields = Object.values(holder);
    this.objects += Math.max(HEADER + SLOT * fields.length, SMALLEST_OBJECT);
    if (holder instanceof PyObject && holder.contents) fields.push(holder.contents());
    return fields;
  }

  private weigh(value: unknown): void {
    if (typeof value === "string") {
      if (value.length > LONG_STRING) this.longStrings += value.length;
      if (value.length > 1) this.objects += HEADER;
    } else if (typeof value === "bigint") {
      this.objects += HEADER + roughBits(value, 128) / 8;
    } else if (typeof value !== "object" || value === null) {
      return;
    } else if (value instanceof PyFloat) {
      this.objects += FLOAT;
    } else if (ArrayBuffer.isView(value)) {
      if (this.isNew(value.buffer)) this.buffers += value.buffer.byteLength;
    } else if (isProgramsOwn(value)) {
      if (isPartOfOwner(value) || this.isNew(value)) this.pending.push(value);
    } else if (!(value instanceof PyObject)) {
      this.objects += RECORD;
    }
  }

  private isNew(object: object): boolean {
    const { size } = this.seen;
    return this.seen.add(object).size > size;
  }
}

/** A short array is taken to have one owner, which halves what must be remembered. */
function isPartOfOwner(value: object): boolean {
  return Array.isArray(value) && value.length < 256;
}

/** Built-in types and functions, compiled code and the engine's caches belong to every run. */
function isProgramsOwn(value: object): value is Holder {
  if (value instanceof PyType) return value.isMutable;
  if (value instanceof PyObject) return !(value instanceof NativeFunction);
  return (
    Array.isArray(value) || value instanceof Map || value instanceof Frame || value instanceof NativeFrame
  );
}

export type Allocation = "objects" | "longStrings" | "buffers";

function totalOf({ objects, longStrings, buffers }: Record<Allocation, number>): number {
  return objects + longStrings + buffers;
}

/** Decides when a census is due, and whether it finds too much. */
export class MemoryMeter {
  /** What the last census found, with all that natives have made since. Some of that is garbage by now. */
  private atMost: Record<Allocation, number> = { objects: 0, longStrings: 0, buffers: 0 };
  private last = { bytes: 0, total: 0, ended: performance.now() };
  private dueAt = this.last.ended + SHORTEST_WAIT_MS;
  /** After a false alarm. Or else a program that made large garbage would do little but be measured. */
  private restsUntil = 0;

  constructor(private readonly maxObjectBytes: number) {}

  note(kind: Allocation, bytes: number): void {
    this.atMost[kind] += bytes;
  }

  /** Small objects come unannounced, but only so fast. */
  isDue(now: number): boolean {
    return now > this.dueAt || (now >= this.restsUntil && this.excess() !== undefined);
  }

  /** Says what is wrong, if what the roots lead to is past a limit. */
  *measure(roots: unknown[]): Task<string | undefined> {
    const began = performance.now();
    const census = new Census();
    const feared = totalOf(this.atMost);
    yield* census.walk(roots, this.maxObjectBytes);
    this.atMost = {
      objects: census.objects,
      longStrings: Math.min(census.longStrings, this.atMost.longStrings),
      buffers: census.buffers,
    };

    const [bytes, ended] = [census.objects + this.atMost.longStrings, performance.now()];
    const growthPerMs = Math.max(bytes - this.last.bytes, 0) / (began - this.last.ended);
    const untilFull = growthPerMs > 0 ? (1.1 * this.maxObjectBytes - bytes) / growthPerMs : Infinity;
    this.dueAt = ended + Math.max(Math.min(WAIT_PER_CENSUS * (ended - began), untilFull), SHORTEST_WAIT_MS);
    const wasGarbage = totalOf(this.atMost) - this.last.total < (feared - this.last.total) / 2;
    this.restsUntil = wasGarbage ? ended + (ended - began) : 0;
    this.last = { bytes, total: totalOf(this.atMost), ended };
    return this.excess();
  }

  private excess(): string | undefined {
    const { objects, longStrings, buffers } = this.atMost;
    if (objects + longStrings > this.maxObjectBytes)
      return `The program's objects passed the limit of ${this.maxObjectBytes / 1e9} GB.`;
    if (buffers > MAX_BUFFER_BYTES)
      return `The program's arrays and bytes passed the limit of ${MAX_BUFFER_BYTES / 1e9} GB.`;
    return undefined;
  }
}

// Running an op's nests: at once if they are short, and otherwise as a task, a slice at a time.
import { LimitError } from "#ir/diagnostic.ts";
import { elementBytes } from "#ir/dtype.ts";
import { mapsOf, type Nest, type Place, type Space } from "#ir/loops/nest.ts";
import type { Task } from "#ir/task.ts";
import { type Address, type Arena, checkBlockSize, FRAME_BYTES, paddedBytes } from "./arena.ts";
import { Executable, FIRST_ARGUMENT_WORD, SERIAL_WORD, wordsOf } from "./executable.ts";
import type { Runnable } from "./heap.ts";
import type { Pool } from "./threads/pool.ts";
import { independentAxes, sharesOf, slicesOf, type Tile, wholeOf, workOf } from "./tiles.ts";
import type { TunedNest } from "./tuned/nest.ts";

/** Operands and result are dense, row-major and distinct blocks of the arena. A long kernel returns a task. */
export type Launch = (
  operands: readonly Address[],
  result: Address,
  serial: number,
) => Task<void> | undefined;

/** The work between two pauses, in the rough nanoseconds of a nest's cost. */
const SLICE = 1e6;
/** The same for each thread, when they share it. It is longer, as each slice ends with some of them idle. */
const SHARED_SLICE = 4e6;
/** A share is at least this much work, and each thread gets at most this many, in case another is slow. */
const SHARE = 12e3;
const SHARES_PER_THREAD = 8;

// What an argument is counted from, if not from an operand.
const RESULT = -1;
const SCRATCH = -2;
const NOTHING = -3;

/** A nest with its kernel, and its arguments in the order of `kernelOf`. */
interface Pass {
  readonly executable: Runnable;
  readonly space: Space;
  readonly bases: readonly number[];
  readonly words: readonly number[];
  /** Those along which threads share it. There are none if it is short, or has no threads. */
  readonly axes: readonly number[];
}

/** A box of a pass, with its arguments, and those of each share if threads can divide it. */
interface Slice {
  readonly pass: Pass;
  readonly whole: readonly number[];
  readonly shares?: readonly (readonly number[])[];
  readonly work: number;
}

function wordsOfTile({ space, words }: Pass, { starts, extents }: Tile): number[] {
  const maps = mapsOf(space);
  const origins = maps.map(({ strides }, map) => {
    const size = map < space.accesses.length ? elementBytes(space.accesses[map].type) : 1;
    return starts.reduce((origin, start, axis) => origin + start * strides[axis] * size, words[map]);
  });
  return [...origins, ...extents, ...words.slice(maps.length + extents.length)];
}

/** Coalesced nests, none of them empty, made ready to run on any operands. */
export class Plan {
  private readonly passes: Pass[] = [];
  private readonly scratchOffsets = new Map<Place, number>();
  private readonly presets: { contents: Uint8Array; offset: number }[] = [];
  /** Kept only while the whole is short enough to run at once. */
  private slices?: Slice[] = [];
  private scratchBytes = 0;
  private work = 0;

  constructor(
    private readonly arena: Arena,
    private readonly pool?: Pool,
  ) {}

  add(space: Nest | TunedNest, executable: Runnable): void {
    const bases: number[] = [];
    const words: number[] = [];
    for (const { place, type, offset } of space.accesses) {
      const [base, start] = this.locate(place);
      bases.push(base);
      words.push(start + offset * elementBytes(type));
    }
    for (const { offset } of space.counters ?? []) words.push(offset);
    words.push(...space.extents);
    for (const { strides } of mapsOf(space)) words.push(...strides);
    for (const parameter of space.parameters ?? []) words.push(...wordsOf(parameter));
    if (4 * (FIRST_ARGUMENT_WORD + words.length) > FRAME_BYTES)
      throw new LimitError("This op has too many operands.");
    const work = workOf(space.extents, space);
    const isShared =
      this.pool && work >= 2 * SHARE && executable instanceof Executable && executable.binary.isPortable;
    const pass = { executable, space, bases, words, axes: isShared ? independentAxes(space) : [] };
    this.passes.push(pass);
    this.work += work;
    if (this.work > SLICE) this.slices = undefined;
    this.slices?.push(isShared ? this.sliceOf(pass, wholeOf(space)) : { pass, whole: words, work });
  }

  readonly launch: Launch = (operands, result, serial) => {
    const { arena, slices, scratchBytes } = this;
    if (!slices) return this.withPauses([...operands], result, serial);
    const scratch = scratchBytes && this.allocateScratch();
    try {
      for (const slice of slices) this.run(slice, operands, result, scratch, serial);
    } finally {
      if (scratchBytes) arena.free(scratch, scratchBytes);
    }
    return undefined;
  };

  private *withPauses(operands: readonly Address[], result: Address, serial: number): Task<void> {
    const scratch = this.allocateScratch();
    try {
      let sincePause = 0;
      for (const pass of this.passes) {
        const mostWork = this.pool && pass.axes.length > 0 ? SHARED_SLICE * this.pool.size : SLICE;
        for (const tile of slicesOf(wholeOf(pass.space), pass.space, mostWork)) {
          const slice = this.sliceOf(pass, tile);
          this.run(slice, operands, result, scratch, serial);
          sincePause += slice.work;
          if (sincePause < SLICE / 2) continue;
          sincePause = 0;
          yield;
        }
      }
    } finally {
      this.arena.free(scratch, this.scratchBytes);
    }
  }

  private sliceOf(pass: Pass, tile: Tile): Slice {
    const work = workOf(tile.extents, pass.space);
    const room = (FRAME_BYTES / 4 - FIRST_ARGUMENT_WORD) / pass.words.length;
    const count = Math.floor(Math.min(work / SHARE, room, SHARES_PER_THREAD * (this.pool?.size ?? 0)));
    const tiles = count > 1 && pass.axes.length > 0 ? sharesOf(tile, pass.axes, count) : [];
    const shares = tiles.length > 1 ? tiles.map((share) => wordsOfTile(pass, share)) : undefined;
    return { pass, whole: wordsOfTile(pass, tile), shares, work };
  }

  private allocateScratch(): Address {
    const scratch = this.arena.allocate(this.scratchBytes);
    for (const { contents, offset } of this.presets) this.arena.overwrite(scratch + offset, contents);
    return scratch;
  }

  private run(
    { pass: { executable, bases }, whole, shares, work }: Slice,
    operands: readonly Address[],
    result: Address,
    scratch: Address,
    serial: number,
  ): void {
    const { arena, pool } = this;
    const { frame } = arena;
    const tiles = shares && pool?.takes(work) ? shares.length : 1;
    frame[SERIAL_WORD] = serial;
    for (let tile = 0, next = FIRST_ARGUMENT_WORD; tile < tiles; tile++) {
      const words = shares && tiles > 1 ? shares[tile] : whole;
      let word = 0;
      for (; word < bases.length; word++) {
        const base = bases[word];
        const start = base >= 0 ? operands[base] : base === RESULT ? result : base === SCRATCH ? scratch : 0;
        frame[next++] = start + words[word];
      }
      for (; word < words.length; word++) frame[next++] = words[word];
    }
    if (tiles === 1) executable.run(arena);
    else (executable as Executable).share(arena, pool as Pool, tiles, whole.length);
  }

  private locate(place: Place): [base: number, offset: number] {
    if (typeof place === "number") return [place, 0];
    if (place === "result") return [RESULT, 0];
    if (place === "serial") return [NOTHING, 4 * SERIAL_WORD];
    let offset = this.scratchOffsets.get(place);
    if (offset === undefined) {
      offset = this.scratchBytes;
      this.scratchOffsets.set(place, offset);
      if (place.contents) this.presets.push({ contents: place.contents, offset });
      this.scratchBytes += paddedBytes(place.bytes);
      checkBlockSize(this.scratchBytes);
    }
    return [SCRATCH, offset];
  }
}

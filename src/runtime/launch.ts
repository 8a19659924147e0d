// Running an op's nests: at once if they are short, and otherwise as a task, a tile at a time.
import { LimitError } from "#ir/diagnostic.ts";
import { elementBytes } from "#ir/dtype.ts";
import { mapsOf, type Place, type Space } from "#ir/loops/nest.ts";
import type { Task } from "#ir/task.ts";
import { type Address, type Arena, checkBlockSize, FRAME_BYTES, paddedBytes } from "./arena.ts";
import { FIRST_ARGUMENT_WORD, SERIAL_WORD, wordsOf } from "./executable.ts";
import type { Runnable } from "./heap.ts";

/** Operands and result are dense, row-major and distinct blocks of the arena. A long kernel returns a task. */
export type Launch = (
  operands: readonly Address[],
  result: Address,
  serial: number,
) => Task<void> | undefined;

/** The work between two pauses, in the rough nanoseconds of a nest's cost. */
const SLICE = 1e6;
const CALL_COST = 50;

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
}

/** A box of a nest's points. */
interface Tile {
  readonly starts: readonly number[];
  readonly extents: readonly number[];
}

function workOf(extents: readonly number[], { cost = 1 }: Space): number {
  return CALL_COST + extents.reduce((points, extent) => points * extent, cost);
}

/** Halves the outermost loop that can be halved, so the points keep their order. */
function* tilesOf(tile: Tile, space: Space): Generator<Tile> {
  const { starts, extents } = tile;
  const axis = extents.findIndex((extent) => extent > 1);
  if (axis < 0 || workOf(extents, space) <= SLICE) {
    yield tile;
    return;
  }
  const half = Math.floor(extents[axis] / 2);
  yield* tilesOf({ starts, extents: extents.with(axis, half) }, space);
  yield* tilesOf(
    { starts: starts.with(axis, starts[axis] + half), extents: extents.with(axis, extents[axis] - half) },
    space,
  );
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
  private scratchBytes = 0;
  private work = 0;

  constructor(private readonly arena: Arena) {}

  add(space: Space, executable: Runnable): void {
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
    this.passes.push({ executable, space, bases, words });
    this.work += workOf(space.extents, space);
  }

  readonly launch: Launch = (operands, result, serial) => {
    if (this.work > SLICE) return this.inSlices([...operands], result, serial);
    const { arena, passes, scratchBytes } = this;
    const scratch = scratchBytes && this.allocateScratch();
    try {
      for (const pass of passes) this.run(pass, pass.words, operands, result, scratch, serial);
    } finally {
      if (scratchBytes) arena.free(scratch, scratchBytes);
    }
    return undefined;
  };

  private *inSlices(operands: readonly Address[], result: Address, serial: number): Task<void> {
    const scratch = this.allocateScratch();
    try {
      let sincePause = 0;
      for (const pass of this.passes) {
        const { space } = pass;
        for (const tile of tilesOf({ starts: space.extents.map(() => 0), extents: space.extents }, space)) {
          this.run(pass, wordsOfTile(pass, tile), operands, result, scratch, serial);
          sincePause += workOf(tile.extents, space);
          if (sincePause < SLICE / 2) continue;
          sincePause = 0;
          yield;
        }
      }
    } finally {
      this.arena.free(scratch, this.scratchBytes);
    }
  }

  private allocateScratch(): Address {
    const scratch = this.arena.allocate(this.scratchBytes);
    for (const { contents, offset } of this.presets) this.arena.overwrite(scratch + offset, contents);
    return scratch;
  }

  private run(
    { executable, bases }: Pass,
    words: readonly number[],
    operands: readonly Address[],
    result: Address,
    scratch: Address,
    serial: number,
  ): void {
    const { frame } = this.arena;
    frame[SERIAL_WORD] = serial;
    let word = 0;
    for (; word < bases.length; word++) {
      const base = bases[word];
      const start = base >= 0 ? operands[base] : base === RESULT ? result : base === SCRATCH ? scratch : 0;
      frame[FIRST_ARGUMENT_WORD + word] = start + words[word];
    }
    for (; word < words.length; word++) frame[FIRST_ARGUMENT_WORD + word] = words[word];
    executable.run(this.arena);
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

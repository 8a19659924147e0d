// Packing ring elements into a message and back without a branch, by words that start on any byte.
import { elementBytes, uint8, uint64 } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import { type Run, readRun, runsOf, writeRun } from "#ir/loops/library/payloads.ts";
import { access, accessAs, type Space, type Stored } from "#ir/loops/nest.ts";
import type { Widths } from "#ir/ops/messages.ts";
import { elementCount } from "#ir/shape.ts";
import { I32, I64, i32, i64 } from "../wasm/instructions.ts";
import type { Point, Tuned } from "./nest.ts";

/** The elements of one point. They take whole bytes, so every point starts at the same bit of a byte. */
const GROUP = 64;
/** With up to 7 bits waiting for their byte to fill, this many more still fit a word. */
const PIECE_BITS = 56;
/** A shorter run is not worth another kernel. */
const FEWEST_ELEMENTS = 4 * GROUP;

function pays({ dtype, shape }: Stored): boolean {
  return dtype.kind === "ring" && elementCount(shape) >= FEWEST_ELEMENTS;
}

/** The groups of a run, and the rest, which is long enough to take the last word's overshoot. */
function split(tensor: Stored, payload: Stored, run: Run): [Omit<Space, "name">, Run] {
  const { first, count, width, start } = run;
  const groups = count < FEWEST_ELEMENTS || width === 0 ? 0 : Math.floor(count / GROUP) - 1;
  const done = groups * GROUP;
  const accesses = [
    access(tensor, [GROUP], first),
    accessAs(uint8, payload, [(GROUP / 8) * width], Math.floor(start / 8)),
  ];
  return [
    { extents: [groups], accesses, cost: GROUP },
    { first: first + done, count: count - done, width, start: start + done * width },
  ];
}

function writeGroup({ routine, addresses, values }: Point, size: number, pieces: number): void {
  const [element, cursor] = addresses.map((address) => routine.let(I32, address));
  const [firstBit, lastWidth, lastMask] = values;
  const used = routine.let(I64, firstBit);
  const below = i64.sub(i64.shl(i64.const(1), used), i64.const(1));
  const waiting = routine.let(I64, i64.and(i64.load8_u(cursor), below));
  routine.repeat(i32.const(GROUP), () => {
    for (let piece = 0; piece < pieces; piece++) {
      const isLast = piece === pieces - 1;
      const bits = i64.and(
        i64.load(element, (piece * PIECE_BITS) / 8),
        isLast ? lastMask : i64.const(2n ** BigInt(PIECE_BITS) - 1n),
      );
      routine.set(waiting, i64.or(waiting, i64.shl(bits, used)));
      routine.emit(i64.store(cursor, waiting));
      const total = routine.let(I64, i64.add(used, isLast ? lastWidth : i64.const(PIECE_BITS)));
      routine.advance(cursor, isLast ? i32.wrap(i64.shr_u(total, i64.const(3))) : i32.const(PIECE_BITS / 8));
      routine.set(
        waiting,
        i64.shr_u(waiting, isLast ? i64.and(total, i64.const(~7)) : i64.const(PIECE_BITS)),
      );
      if (isLast) routine.set(used, i64.and(total, i64.const(7)));
    }
    routine.advance(element, i32.const(size));
  });
}

function readGroup({ routine, addresses: [first, bytes], values }: Point, size: number, limbs: number): void {
  const [firstBit, width, lastMask] = values;
  const [element, bit] = [routine.let(I32, first), routine.let(I32, firstBit)];
  routine.repeat(i32.const(GROUP), () => {
    const source = routine.let(I32, i32.add(bytes, i32.shr_u(bit, i32.const(3))));
    const shift = routine.let(I64, i64.extend_u(i32.and(bit, i32.const(7))));
    for (let limb = 0; limb < size / 8; limb++) {
      // Two words one byte apart cover the limb, and agree where they overlap.
      const low = i64.shr_u(i64.load(source, 8 * limb), shift);
      const word = i64.or(low, i64.shl(i64.load(source, 8 * limb + 1), i64.sub(i64.const(8), shift)));
      const value = limb >= limbs ? i64.const(0) : limb === limbs - 1 ? i64.and(word, lastMask) : word;
      routine.emit(i64.store(element, value, 8 * limb));
    }
    routine.advance(bit, width);
    routine.advance(element, i32.const(size));
  });
}

export function packUnaligned(x: Stored, payload: Stored, bits: Widths): Tuned {
  if (!pays(x)) return undefined;
  const size = elementBytes(x.dtype);
  return runsOf(x, bits).flatMap((run) => {
    if (run.width > 8 * size) return writeRun(x, payload, run);
    const [space, rest] = split(x, payload, run);
    const pieces = Math.ceil(run.width / PIECE_BITS);
    const lastWidth = run.width - PIECE_BITS * (pieces - 1);
    const parameters = [
      e.literal(uint64, run.start % 8),
      e.literal(uint64, lastWidth),
      e.lowBits(uint64, lastWidth),
    ];
    const write = (point: Point): void => writeGroup(point, size, pieces);
    return [{ name: `send in ${pieces} pieces`, ...space, parameters, write }, ...writeRun(x, payload, rest)];
  });
}

export function unpackUnaligned(payload: Stored, result: Stored, bits: Widths): Tuned {
  if (!pays(result)) return undefined;
  return runsOf(result, bits).flatMap((run) => {
    const [space, rest] = split(result, payload, run);
    const limbs = Math.ceil(run.width / 64);
    const parameters = [
      e.index(run.start % 8),
      e.index(run.width),
      e.lowBits(uint64, run.width - 64 * (limbs - 1)),
    ];
    const write = (point: Point): void => readGroup(point, elementBytes(result.dtype), limbs);
    return [
      { name: `receive in ${limbs} limbs`, ...space, parameters, parallel: true, write },
      ...readRun(payload, result, rest),
    ];
  });
}

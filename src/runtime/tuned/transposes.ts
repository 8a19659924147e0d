// Between words and bit planes, 128 elements at a time: two 64 by 64 bit matrices, side by side in vectors.
import { elementBytes, uint8 } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import { asVectors, gatherPlanes, packPlanes, planeLength } from "#ir/loops/library/planes.ts";
import { access, accessAs, type Stored } from "#ir/loops/nest.ts";
import { type Code, I32, i32, i64, i64x2, type Local, V128, v128 } from "../wasm/instructions.ts";
import { WORKSPACE } from "../wasm/module.ts";
import type { Routine } from "../wasm/routine.ts";
import type { Point, Tuned, TunedNest } from "./nest.ts";

const SIDE = 64;
const GROUP = 2 * SIDE;
/** With fewer planes than this, moving single bits is quicker. */
const FEWEST_PLANES = 3;

/** Visits rows of the matrix in the workspace, with an address that moves along with them. */
function eachRow(
  routine: Routine,
  first: Code,
  count: Code,
  start: Code,
  step: Code,
  write: (row: Local, address: Local) => Code,
): void {
  const row = routine.let(I32, i32.add(WORKSPACE, i32.shl(first, i32.const(4))));
  const address = routine.let(I32, start);
  routine.repeat(count, () => {
    routine.emit(write(row, address));
    routine.advance(row, i32.const(16));
    routine.advance(address, step);
  });
}

/** Swaps off-diagonal blocks of every size, in two passes that each keep eight rows in registers. */
function transposeWorkspace(routine: Routine): void {
  for (const spacing of [8, 1]) {
    const first = routine.let(I32, WORKSPACE);
    const swaps = [4, 2, 1].map((apart) => {
      const bits = apart * spacing;
      const mask = ((1n << 64n) - 1n) / ((1n << BigInt(bits)) + 1n);
      return { apart, bits: i32.const(bits), mask: routine.let(V128, v128.const(mask)) };
    });
    routine.repeat(i32.const(8), () => {
      const rows = Array.from({ length: 8 }, (_, row) =>
        routine.let(V128, v128.load(first, 16 * spacing * row)),
      );
      for (const { apart, bits, mask } of swaps) {
        for (const [row, upper] of rows.entries()) {
          if (row & apart) continue;
          const lower = rows[row + apart];
          const changes = routine.let(V128, v128.and(v128.xor(i64x2.shr_u(upper, bits), lower), mask));
          routine.set(lower, v128.xor(lower, changes));
          routine.set(upper, v128.xor(upper, i64x2.shl(changes, bits)));
        }
      }
      routine.emit(rows.map((vector, row) => v128.store(first, vector, 16 * spacing * row)));
      routine.advance(first, i32.const((16 * 8) / spacing));
    });
  }
}

/** One pass over the whole groups of elements: 8 bytes of each, from `byte`, against planes from `plane`. */
function pass(
  words: Stored,
  byte: number,
  planes: Stored,
  plane: number,
  skipped: number,
  count: number,
): Omit<TunedNest, "name" | "write"> {
  const vectors = asVectors(planes).shape[1];
  return {
    extents: [Math.floor(planeLength(planes) / GROUP)],
    accesses: [
      accessAs(uint8, words, [GROUP * elementBytes(words.dtype)], byte),
      access(planes, [1], plane * vectors),
    ],
    parameters: [e.index(skipped), e.index(count), e.index(16 * vectors)],
    cost: 2 * GROUP,
    parallel: true,
    workspaceBytes: 16 * SIDE,
  };
}

export function transposeToPlanes(x: Stored, result: Stored, offset: number): Tuned {
  const [[count], size] = [result.shape, elementBytes(x.dtype)];
  const groups = Math.floor(planeLength(result) / GROUP);
  if (groups === 0 || count < FEWEST_PLANES) return undefined;
  const write = ({
    routine,
    addresses: [words, planes],
    values: [skipped, wanted, planeBytes],
  }: Point): void => {
    eachRow(routine, i32.const(0), i32.const(SIDE), words, i32.const(size), (row, word) => [
      i64.store(row, i64.load(word)),
      i64.store(row, i64.load(word, SIDE * size), 8),
    ]);
    transposeWorkspace(routine);
    eachRow(routine, skipped, wanted, planes, planeBytes, (row, plane) => v128.store(plane, v128.load(row)));
  };
  const passes: TunedNest[] = [];
  for (let plane = 0; plane < count; ) {
    const byte = (offset + plane) >> 3;
    const skipped = (offset + plane) % 8;
    const taken = Math.min(count - plane, SIDE - skipped);
    passes.push({
      name: `planes from ${size} bytes`,
      ...pass(x, byte, result, plane, skipped, taken),
      write,
    });
    plane += taken;
  }
  return [...passes, gatherPlanes(x, result, offset, 2 * groups)];
}

export function transposeToWords(x: Stored, result: Stored): Tuned {
  const [[count], size] = [x.shape, elementBytes(result.dtype)];
  const groups = Math.floor(planeLength(x) / GROUP);
  if (groups === 0 || count < FEWEST_PLANES || result.dtype.kind !== "ring") return undefined;
  const passes = Array.from({ length: Math.ceil(count / SIDE) }, (_, limb): TunedNest => {
    const widens = size === 16 && count <= SIDE;
    const write = ({ routine, addresses: [words, planes], values: [, given, planeBytes] }: Point): void => {
      const [zero, side] = [i32.const(0), i32.const(SIDE)];
      eachRow(routine, zero, side, zero, zero, (row) => v128.store(row, v128.const(0n)));
      eachRow(routine, zero, given, planes, planeBytes, (row, plane) => v128.store(row, v128.load(plane)));
      transposeWorkspace(routine);
      eachRow(routine, zero, side, words, i32.const(size), (row, word) =>
        [0, 1].map((half) => [
          i64.store(word, i64.load(row, 8 * half), half * SIDE * size),
          widens ? i64.store(word, i64.const(0), half * SIDE * size + 8) : [],
        ]),
      );
    };
    const taken = Math.min(SIDE, count - SIDE * limb);
    return {
      name: `pack to ${size} bytes${widens ? " widening" : ""}`,
      ...pass(result, 8 * limb, x, SIDE * limb, 0, taken),
      write,
    };
  });
  return [...passes, packPlanes(x, result, GROUP * groups)];
}

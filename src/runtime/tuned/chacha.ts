// ChaCha20 on four blocks at once, one in each lane.
import { elementBytes } from "#ir/dtype.ts";
import {
  BLOCK_BYTES,
  DOUBLE_ROUNDS,
  drawBlocks,
  initialState,
  piecesOf,
  STEPS,
} from "#ir/loops/library/chacha.ts";
import { type Stored, scalarOf } from "#ir/loops/nest.ts";
import { type Code, i32, i32x4, i64x2, type Local, V128, v128 } from "../wasm/instructions.ts";
import type { Point, Tuned } from "./nest.ts";
import { transposed } from "./shuffles.ts";

const LANES = 4;

function rotated(word: Local, bits: number): Code {
  if (bits % 8 !== 0)
    return v128.or(i32x4.shl(word, i32.const(bits)), i32x4.shr_u(word, i32.const(32 - bits)));
  const bytes = Array.from({ length: 16 }, (_, byte) => (byte & ~3) | ((byte - bits / 8) & 3));
  return v128.shuffle(word, word, bytes);
}

/** `widens` makes each 8 bytes of the stream a 16-byte element. */
function writeBlocks({ routine, addresses, values }: Point, widens: boolean): void {
  const [key, serial, output] = addresses;
  const [firstBlock, maskLow, maskHigh] = values;
  const counters = i32x4.add(i32x4.splat(firstBlock), v128.const(1n << 32n, (3n << 32n) | 2n));
  const keyWords = [0, 4, 8, 12].map((offset) => v128.load32_splat(key, offset));
  const constant = (value: number): Code => i32x4.splat(i32.const(value));
  const start = initialState(constant, keyWords, counters, v128.load32_splat(serial));
  const state = start.map((word) => routine.let(V128, word));
  routine.repeat(i32.const(DOUBLE_ROUNDS), () => {
    for (const { sum, addend, mixed, rotation } of STEPS) {
      routine.set(state[sum], i32x4.add(state[sum], state[addend]));
      routine.set(state[mixed], v128.xor(state[mixed], state[sum]));
      routine.set(state[mixed], rotated(state[mixed], rotation));
    }
  });

  const mask = routine.let(V128, i64x2.replace_lane(i64x2.splat(maskLow), 1, maskHigh ?? maskLow));
  for (let first = 0; first < state.length; first += LANES) {
    const words = state.slice(first, first + LANES).map((word, k) => i32x4.add(word, start[first + k]));
    for (const [block, vector] of transposed(routine, words).entries()) {
      const offset = block * BLOCK_BYTES + 4 * first;
      const kept = routine.let(V128, v128.and(vector, mask));
      const widened = (lane: number): Code =>
        v128.store(output, v128.shuffle(kept, v128.const(0n), [lane, 2 + lane]), 2 * offset + 16 * lane);
      routine.emit(widens ? [widened(0), widened(1)] : v128.store(output, kept, offset));
    }
  }
}

export function drawInLanes(key: Stored, result: Stored, bits: number): Tuned {
  const { count, mask } = piecesOf(result, bits);
  const [pieceBytes, size] = [mask.type, scalarOf(result.dtype)].map(elementBytes);
  const groups = Math.floor((count * pieceBytes) / (LANES * BLOCK_BYTES));
  const widens = size === 2 * pieceBytes && size === 16;
  if (groups === 0 || (size !== pieceBytes && !widens)) return undefined;
  const rest = drawBlocks(key, result, bits, LANES * groups);
  const [keyWords, serial, output] = rest.accesses;
  return [
    {
      name: "chacha20 in lanes",
      extents: [groups],
      accesses: [keyWords, serial, { ...output, offset: 0, strides: [LANES * output.strides[0]] }],
      counters: [{ offset: 0, strides: [LANES] }],
      parameters: [mask],
      cost: 200,
      write: (point) => writeBlocks(point, widens),
    },
    rest,
  ];
}

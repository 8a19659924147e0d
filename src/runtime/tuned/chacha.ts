// ChaCha20 on eight blocks at once, one in each lane of two states. A single state would fit the registers,
// but each of its steps would wait for the one before.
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
import { type Code, i8x16, i32, i32x4, i64x2, type Local, V128, v128 } from "../wasm/instructions.ts";
import type { Point, Tuned } from "./nest.ts";
import { transposed } from "./shuffles.ts";

const LANES = 4;
const STATES = 2;
const BLOCKS = LANES * STATES;

function rotated(word: Local, bits: number): Code {
  if (bits % 8 !== 0)
    return v128.or(i32x4.shl(word, i32.const(bits)), i32x4.shr_u(word, i32.const(32 - bits)));
  const bytes = Uint8Array.from({ length: 16 }, (_, byte) => (byte & ~3) | ((byte - bits / 8) & 3));
  const [low, high] = new BigUint64Array(bytes.buffer);
  return i8x16.swizzle(word, v128.const(low, high));
}

/** `widens` makes each 8 bytes of the stream a 16-byte element. */
function writeBlocks({ routine, addresses, values }: Point, widens: boolean): void {
  const [key, serial, output] = addresses;
  const [firstBlock, maskLow, maskHigh] = values;
  const keyWords = [0, 4, 8, 12].map((offset) => v128.load32_splat(key, offset));
  const constant = (value: number): Code => i32x4.splat(i32.const(value));
  const starts = Array.from({ length: STATES }, (_, position) => {
    const first = i32x4.splat(i32.add(firstBlock, i32.const(LANES * position)));
    const counters = i32x4.add(first, v128.const(1n << 32n, (3n << 32n) | 2n));
    return initialState(constant, keyWords, counters, v128.load32_splat(serial));
  });
  const states = starts.map((start) => start.map((word) => routine.let(V128, word)));
  routine.repeat(i32.const(DOUBLE_ROUNDS), () => {
    for (const state of states) {
      for (const { sum, addend, mixed, rotation } of STEPS) {
        routine.set(state[sum], i32x4.add(state[sum], state[addend]));
        routine.set(state[mixed], v128.xor(state[mixed], state[sum]));
        routine.set(state[mixed], rotated(state[mixed], rotation));
      }
    }
  });

  const mask = routine.let(V128, i64x2.replace_lane(i64x2.splat(maskLow), 1, maskHigh ?? maskLow));
  function store(vector: Code, offset: number): void {
    const kept = routine.let(V128, v128.and(vector, mask));
    const widened = (lane: number): Code =>
      v128.store(output, v128.shuffle(kept, v128.const(0n), [lane, 2 + lane]), 2 * offset + 16 * lane);
    routine.emit(widens ? [widened(0), widened(1)] : v128.store(output, kept, offset));
  }
  for (const [position, state] of states.entries()) {
    const words = state.map((word, k) => i32x4.add(word, starts[position][k]));
    for (let first = 0; first < words.length; first += LANES) {
      for (const [lane, vector] of transposed(routine, words.slice(first, first + LANES)).entries()) {
        store(vector, (LANES * position + lane) * BLOCK_BYTES + 4 * first);
      }
    }
  }
}

export function drawInLanes(key: Stored, result: Stored, bits: number): Tuned {
  const { count, mask } = piecesOf(result, bits);
  const [pieceBytes, size] = [mask.type, scalarOf(result.dtype)].map(elementBytes);
  const groups = Math.floor((count * pieceBytes) / (BLOCKS * BLOCK_BYTES));
  const widens = size === 2 * pieceBytes && size === 16;
  if (groups === 0 || (size !== pieceBytes && !widens)) return undefined;
  const rest = drawBlocks(key, result, bits, BLOCKS * groups);
  const [keyWords, serial, output] = rest.accesses;
  return [
    {
      name: "chacha20 in lanes",
      extents: [groups],
      accesses: [keyWords, serial, { ...output, offset: 0, strides: [BLOCKS * output.strides[0]] }],
      counters: [{ offset: 0, strides: [BLOCKS] }],
      parameters: [mask],
      cost: 40 * BLOCKS,
      parallel: true,
      write: (point) => writeBlocks(point, widens),
    },
    rest,
  ];
}

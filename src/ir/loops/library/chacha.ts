// ChaCha20 (RFC 8439) as a source of tensors.
import { uint } from "../../dtype.ts";
import { elementCount } from "../../shape.ts";
import type { Builder } from "../builder.ts";
import * as e from "../expressions.ts";
import { bitsOf, type Expression, type Literal, type View } from "../kernel.ts";
import { access, accessAs, type Nest, type Stored, scalarOf } from "../nest.ts";
import { asVectors } from "./planes.ts";

export const BLOCK_BYTES = 64;
export const DOUBLE_ROUNDS = 10;

const uint32 = uint(32);

/** The sixteen words that a block starts from. The key is written twice, and the serial is the nonce. */
export function initialState<Word>(
  constant: (value: number) => Word,
  key: readonly Word[],
  counter: Word,
  serial: Word,
): Word[] {
  const sigma = [0x61707865, 0x3320646e, 0x79622d32, 0x6b206574].map(constant);
  return [...sigma, ...key, ...key, counter, serial, constant(0), constant(0)];
}

/** A double round. Each step does `state[sum] += state[addend]`, then xors that into `mixed` and rotates it. */
export const STEPS = [0, 1].flatMap((skew) =>
  [0, 1, 2, 3].flatMap((column) => {
    const [a, b, c, d] = [0, 1, 2, 3].map((row) => 4 * row + ((column + skew * row) % 4));
    return [
      { sum: a, addend: b, mixed: d, rotation: 16 },
      { sum: c, addend: d, mixed: b, rotation: 12 },
      { sum: a, addend: b, mixed: d, rotation: 8 },
      { sum: c, addend: d, mixed: b, rotation: 7 },
    ];
  }),
);

/** How a draw cuts up the stream: into `count` pieces of the mask's type, each of which makes an element. */
export function piecesOf(result: Stored, bits: number): { count: number; mask: Literal } {
  if (result.dtype.kind === "planes") {
    return { count: elementCount(asVectors(result).shape), mask: e.lowBits(uint(128), 128) };
  }
  const kept = Math.min(bits, bitsOf(scalarOf(result.dtype)));
  return { count: elementCount(result.shape), mask: e.lowBits(uint(bits <= 64 ? 64 : 128), kept) };
}

function makeBlock(b: Builder, key: View, counter: Expression, serial: Expression): View {
  const keyWords = [0, 1, 2, 3].map((word) => e.load(key, word));
  const start = initialState((value): Expression => e.literal(uint32, value), keyWords, counter, serial);
  const state = start.map((word) => b.let("state", word));
  b.for("round", DOUBLE_ROUNDS, () => {
    for (const { sum, addend, mixed, rotation } of STEPS) {
      const word = state[mixed];
      b.assign(state[sum], e.add(state[sum], state[addend]));
      b.assign(word, e.xor(word, state[sum]));
      b.assign(word, e.or(e.shl(word, rotation), e.shr(word, 32 - rotation)));
    }
  });
  const block = b.array("block", uint32, state.length);
  for (const [position, word] of state.entries()) b.store(block, [position], e.add(word, start[position]));
  return block;
}

/** Fills the result from the stream, leaving out what the blocks before `firstBlock` give. */
export function drawBlocks(key: Stored, result: Stored, bits: number, firstBlock = 0): Nest {
  const { count, mask } = piecesOf(result, bits);
  const words = bitsOf(mask.type) / 32;
  const perBlock = BLOCK_BYTES / 4 / words;
  return {
    name: "chacha20",
    extents: [Math.ceil(count / perBlock) - firstBlock],
    accesses: [
      accessAs(uint32, key, [0]),
      { place: "serial", type: uint32, offset: 0, strides: [0] },
      access(result, [perBlock], firstBlock * perBlock),
    ],
    counters: [{ offset: firstBlock, strides: [1] }],
    parameters: [e.index(count), mask],
    cost: 100,
    parallel: true,
    body: (b, [keyWords, serial, output], [counter, total, kept]) => {
      const block = e.strided(makeBlock(b, keyWords, e.cast(uint32, counter), e.load(serial, 0)), words, 1);
      b.for("j", e.min(e.sub(total, e.mul(counter, perBlock)), perBlock), (j) => {
        const parts = Array.from({ length: words }, (_, k) =>
          e.shl(e.cast(kept.type, e.load(block, j, k)), 32 * k),
        );
        b.store(output, [j], e.cast(output.memory.type, e.and(parts.reduce(e.or), kept)));
      });
    },
  };
}

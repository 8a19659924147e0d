// AES-128 as layers of gates, for any way of holding bits. Wires run through the bytes in order, each most
// significant bit first.
import { AES_BITS, NONCE_BITS } from "#ir/ops/ciphers.ts";
import { type Gates, lanesToPlanes, pack, toPlanes } from "#ir/ops/planes.ts";
import { reshape } from "#ir/ops/rearrange.ts";
import { broadcastShapes, type Shape, sameShape } from "#ir/shape.ts";
import { memoise } from "../memoise.ts";
import type { Value } from "../symbolic/value.ts";
import { applyGates } from "./layer.ts";

/** How bits are held: in the clear or masked. */
export interface BitMachine<Wires> {
  /** Applies the same linear function to every part of the wires. */
  map(wires: Wires, linear: (part: Value) => Value): Wires;
  /** Gates with no AND of two wires. */
  affine(layer: Gates, inputs: Wires[]): Wires;
  nonlinear(layer: Gates, inputs: Wires[]): Wires;
}

type Bytes = readonly number[];

const ROUNDS = 10;
const BLOCK = AES_BITS / 8;
/** GCM encrypts its first block under counter 2. */
const COUNTER = [0, 0, 0, 2];

function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

/** In AES's field, GF(2^8) modulo x^8 + x^4 + x^3 + x + 1. */
function multiply(x: number, y: number): number {
  let product = 0;
  for (let bit = 7; bit >= 0; bit--)
    product = (product << 1) ^ (product & 0x80 ? 0x11b : 0) ^ ((y >> bit) & 1 ? x : 0);
  return product;
}

function power(x: number, exponent: number): number {
  return range(exponent).reduce((product) => multiply(product, x), 1);
}

function xorBytes(left: Bytes, right: Bytes): number[] {
  return left.map((byte, index) => byte ^ right[index]);
}

/** What the S-box does after inverting. */
function finishSbox(inverse: number): number {
  return range(5).reduce((byte, turn) => byte ^ (((inverse << turn) | (inverse >> (8 - turn))) & 0xff), 0x63);
}

/** The gates of an affine function of bytes, found by trying it on each single bit. */
function affineGates(text: string, inputBytes: number, apply: (bytes: Bytes) => Bytes): Gates {
  const bitAt = (bytes: Bytes, wire: number): number => (bytes[wire >> 3] >> (7 - (wire & 7))) & 1;
  const only = (wire: number): Bytes =>
    range(inputBytes).map((byte) => (byte === wire >> 3 ? 0x80 >> (wire & 7) : 0));
  const offset = apply(only(-1));
  const effects = range(8 * inputBytes).map((wire) => xorBytes(apply(only(wire)), offset));
  const outputs = range(8 * offset.length).map((output) => [
    ...(bitAt(offset, output) ? [[]] : []),
    ...effects.flatMap((effect, wire) => (bitAt(effect, output) ? [[wire]] : [])),
  ]);
  return { text, outputs };
}

/** One function applied `copies` times side by side. Each operand of the gates holds one argument of each. */
function tabulatedGates(
  text: string,
  copies: number,
  argumentBits: readonly number[],
  resultBits: number,
  apply: (packedArguments: number) => number,
): Gates {
  const inputs = argumentBits.reduce((total, bits) => total + bits);
  // The Möbius transform turns a truth table into the coefficients of an XOR of ANDs.
  const coefficients = range(1 << inputs).map(apply);
  for (let bit = 1; bit < coefficients.length; bit <<= 1) {
    for (const set of coefficients.keys()) if (set & bit) coefficients[set] ^= coefficients[set ^ bit];
  }
  const present = [...coefficients.keys()].filter((set) => coefficients[set] !== 0);
  const outputs = range(copies).flatMap((copy) => {
    let start = 0;
    const wires = argumentBits.flatMap((bits) => {
      start += copies * bits;
      return range(bits).map((bit) => start - (copies - copy) * bits + bit);
    });
    return range(resultBits).map((output) =>
      present
        .filter((set) => (coefficients[set] >> (resultBits - 1 - output)) & 1)
        .map((set) => wires.filter((_, input) => (set >> (inputs - 1 - input)) & 1)),
    );
  });
  return { text: `${text} of ${copies} bytes`, outputs };
}

/** 1/x = x^16 / x^17, and x^17 lies in the subfield of 16 elements, where inverting is a cubic in four bits. */
const inversionGates = memoise((bytes: number): [norm: Gates, invert: Gates, scale: Gates] => {
  const generator = power(3, 17);
  const subfield = range(16).map((nibble) =>
    range(4).reduce((element, bit) => element ^ ((nibble >> bit) & 1 ? power(generator, bit) : 0), 0),
  );
  const conjugates = range(256).map((x) => power(x, 16));
  return [
    tabulatedGates("AES norm", bytes, [8], 4, (x) => subfield.indexOf(multiply(x, conjugates[x]))),
    tabulatedGates("AES inverse norm", bytes, [4], 4, (norm) => subfield.indexOf(power(subfield[norm], 14))),
    tabulatedGates("AES inverse", bytes, [8, 4], 8, (both) =>
      multiply(conjugates[both >> 4], subfield[both & 15]),
    ),
  ];
});

function substituteAndShift(inverses: Bytes): number[] {
  return range(BLOCK).map((index) => finishSbox(inverses[(index + 4 * (index % 4)) % BLOCK]));
}

function mixColumns(state: Bytes): number[] {
  const weights = [2, 3, 1, 1];
  return state.map((_, index) =>
    weights.reduce(
      (byte, weight, row) => byte ^ multiply(weight, state[(index & ~3) + ((index + row) & 3)]),
      0,
    ),
  );
}

const CIPHERTEXT = (NONCE_BITS + AES_BITS) / 8;

const linearGates = memoise(() => {
  const finish = affineGates("AES last round", 2 * BLOCK + CIPHERTEXT, (bytes) =>
    xorBytes(xorBytes(substituteAndShift(bytes), bytes.slice(BLOCK)), bytes.slice(-BLOCK)),
  );
  return {
    start: affineGates("AES first key", CIPHERTEXT + BLOCK, (bytes) =>
      xorBytes([...bytes.slice(0, NONCE_BITS / 8), ...COUNTER], bytes.slice(CIPHERTEXT)),
    ),
    round: affineGates("AES round", 2 * BLOCK, (bytes) =>
      xorBytes(mixColumns(substituteAndShift(bytes)), bytes.slice(BLOCK)),
    ),
    // The plaintext is a big-endian integer, and words are packed from their lowest bit.
    finish: { ...finish, outputs: finish.outputs.toReversed() },
    rotate: affineGates("AES last key word", BLOCK, (key) => [key[13], key[14], key[15], key[12]]),
    nextKeys: range(ROUNDS).map((round) =>
      affineGates(`AES key ${round + 1}`, BLOCK + 4, (bytes) => {
        const words = bytes.slice(BLOCK).map(finishSbox);
        words[0] ^= power(2, round);
        for (const index of range(BLOCK)) words.push(words[index] ^ bytes[index]);
        return words.slice(4);
      }),
    ),
  };
});

/** The planes of the plaintext, lowest first, from tensors with one bit of each element along axis 0. */
export function decryptPlanes<Wires>(
  machine: BitMachine<Wires>,
  key: Wires,
  ciphertext: Wires,
  shape: Shape,
): Wires {
  const linear = linearGates();
  const invert = (x: Wires, bytes: number): Wires => {
    const [norm, inverse, scale] = inversionGates(bytes);
    return machine.nonlinear(scale, [x, machine.nonlinear(inverse, [machine.nonlinear(norm, [x])])]);
  };
  // A key that serves many blocks is expanded once, and only its round keys are repeated.
  const repeated = (roundKey: Wires): Wires =>
    machine.map(roundKey, (part) =>
      sameShape(part.shape.slice(1), shape)
        ? part
        : part.apply(pack, {}).broadcast(shape).apply(toPlanes, { offset: 0, count: AES_BITS }),
    );

  const blocks = machine.map(ciphertext, (part) => {
    const [bits, ...own] = part.shape;
    const aligned = part.apply(reshape, { shape: [bits, ...shape.slice(own.length).map(() => 1), ...own] });
    return aligned.broadcast([bits, ...shape]).apply(lanesToPlanes, {});
  });
  let roundKey = machine.map(key, (part) => part.apply(lanesToPlanes, {}));
  let state = machine.affine(linear.start, [blocks, repeated(roundKey)]);
  for (const [round, nextKey] of linear.nextKeys.entries()) {
    roundKey = machine.affine(nextKey, [roundKey, invert(machine.affine(linear.rotate, [roundKey]), 4)]);
    const inputs = [invert(state, BLOCK), repeated(roundKey)];
    state =
      round < ROUNDS - 1
        ? machine.affine(linear.round, inputs)
        : machine.affine(linear.finish, [...inputs, blocks]);
  }
  return state;
}

/** The plaintext as a ring128. */
export function decryptInClear(key: Value, ciphertext: Value): Value {
  const machine: BitMachine<Value> = {
    map: (wires, linear) => linear(wires),
    affine: applyGates,
    nonlinear: applyGates,
  };
  const shape = broadcastShapes(key.shape.slice(1), ciphertext.shape.slice(1)) as Shape;
  return decryptPlanes(machine, key, ciphertext, shape).apply(pack, {});
}

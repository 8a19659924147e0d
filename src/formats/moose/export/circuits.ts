// Our ops on bit planes and tables, in a fixed number of Moose's kernels each, and with no message.
import { WORD_BITS } from "#ir/dtype.ts";
import type { Gates } from "#ir/ops/planes.ts";
import { elementCount } from "#ir/shape.ts";
import { fixedLength, ranked } from "./expander.ts";
import type { Ref } from "./script.ts";
import type { Words } from "./words.ts";

/** Planes in one packed word. It leaves a bit that is never set, and room to add up 64 words. */
const PACKED = 120;
const FLAGS_PER_WORD = 64;

function sequence<Item>(length: number, item: (index: number) => Item): Item[] {
  return Array.from({ length }, (_, index) => item(index));
}

const bit = (position: number): bigint => 1n << BigInt(position);

export function toPlanes(w: Words, x: Ref, offset: number, count: number): Ref {
  const raising = sequence(count, (plane) =>
    offset + plane < WORD_BITS ? bit(WORD_BITS - 1 - offset - plane) : 0n,
  );
  return w.isNegative(w.mul(w.column(raising, ranked(x).length), x));
}

export function pack(w: Words, x: Ref): Ref {
  const [count, ...rest] = ranked(x);
  return w.reduce("Sum", w.mul(w.low(x, 1), w.column(sequence(fixedLength(count), bit), rest.length)), {
    axes: [0],
  });
}

/** A public matrix times x, along its axis 0. */
function mapped(w: Words, matrix: Ref, x: Ref): Ref {
  const [count, ...rest] = ranked(x);
  const product = w.dot(matrix, w.reshape(x, [count, elementCount(rest)]));
  return w.reshape(product, [ranked(matrix)[0], ...rest]);
}

/** How many ANDs to add up in one step. A layer whose outputs vary in length wastes less with short runs. */
function runLength({ outputs }: Gates, words: number): number {
  const lengths = outputs.map(({ length }) => Math.max(length, 1));
  const longest = lengths.reduce((a, b) => Math.max(a, b));
  const usual = Math.ceil(lengths.reduce((a, b) => a + b) / outputs.length);
  const runs = lengths.reduce((total, length) => total + Math.ceil(length / usual), 0);
  return outputs.length * longest * words <= runs * (usual * words + outputs.length) ? longest : usual;
}

/** The planes are packed into words. An AND holds where the words lack none of the bits of its mask. */
export function gates(w: Words, layer: Gates, operands: readonly Ref[]): Ref {
  const wires = w.low(w.concatenate(operands, 0), 1);
  const [length, ...rest] = ranked(wires);
  const count = fixedLength(length);
  if (layer.outputs.length === 0 || count === 0) return w.zeros(wires, [layer.outputs.length, ...rest]);
  const words = Math.ceil(count / PACKED);
  const packing = sequence(words * count, (at) => {
    const plane = at % count;
    return Math.floor(plane / PACKED) === Math.floor(at / count) ? bit(plane % PACKED) : 0n;
  });
  const lacking = w.sub(-1n, mapped(w, w.table([words, count], packing), wires));

  const run = runLength(layer, words);
  const owners = layer.outputs.flatMap(({ length }, output) =>
    sequence(Math.ceil(Math.max(length, 1) / run), (index) => ({ output, first: index * run })),
  );
  const masks = owners.flatMap(({ output, first }) =>
    sequence(run, (index) => {
      const mask = Array<bigint>(words).fill(0n);
      // Padding asks for the bit that is never set.
      const planes = layer.outputs[output][first + index];
      if (!planes) mask[0] = bit(PACKED);
      for (const plane of planes ?? []) mask[Math.floor(plane / PACKED)] |= bit(plane % PACKED);
      return mask;
    }).flat(),
  );
  const missing = w.and(w.table([owners.length, run, words, ...rest.map(() => 1)], masks), lacking);
  const totals = w.reduce("Sum", w.isSmallZero(w.reduce("Sum", missing, { axes: [2] })), { axes: [1] });
  if (owners.length === layer.outputs.length) return totals;
  const sums = layer.outputs.flatMap((_, output) => owners.map((owner) => BigInt(owner.output === output)));
  return mapped(w, w.table([layer.outputs.length, owners.length], sums), totals);
}

/** For each row k along a new leading axis, `index - k` or `index xor k`. Only its low bits count. */
function distances(w: Words, rows: Ref, index: Ref, combine: "sub" | "xor"): Ref {
  return w[combine](index, w.column(sequence(fixedLength(ranked(rows)[0]), BigInt), ranked(index).length));
}

function indexBits(rows: Ref): number {
  return Math.log2(fixedLength(ranked(rows)[0]));
}

export function lookUp(w: Words, rows: Ref, index: Ref): Ref {
  const oneHot = w.isSmallZero(w.low(distances(w, rows, index, "sub"), indexBits(rows)));
  return mapped(w, w.reversed(rows), oneHot);
}

/** Row k counts if the flag at its distance is set. That flag is found one bit of the distance at a time. */
export function scan(w: Words, [rows, flags, index]: readonly Ref[], combine: "sub" | "xor"): Ref {
  const distance = distances(w, rows, index, combine);
  let candidates = w.rows(flags, 0);
  for (let position = indexBits(rows) - 1; position >= 0; position--) {
    const isFar = w.field(distance, position, 1);
    const half = 2 ** position / FLAGS_PER_WORD;
    candidates =
      half >= 1
        ? candidates.slice(0, half).map((near, at) => w.choose(isFar, candidates[half + at], near))
        : [w.choose(isFar, w.shift("Shr", candidates[0], 2 ** position), candidates[0])];
  }
  return mapped(w, w.reversed(rows), w.broadcast(w.low(candidates[0], 1), distance.shape));
}

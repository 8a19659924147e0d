// One kernel for all circuits, which reads the gates from a list. A comparison has thousands of gates, so
// straight-line code would take longer to compile than most programs take to run. Working on several
// vectors for each entry of the list makes up for reading it.
import { int } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import { asVectors } from "#ir/loops/library/planes.ts";
import { type Access, access, type Stored } from "#ir/loops/nest.ts";
import type { Gates } from "#ir/ops/planes.ts";
import { type Code, I32, i32, type Local, V128, v128 } from "../wasm/instructions.ts";
import { WORKSPACE } from "../wasm/module.ts";
import type { Point, Tuned, TunedNest } from "./nest.ts";

const WIDE = 6;

const listings = new WeakMap<Gates, Uint8Array>();

/** For each output, the number of its ANDs; for each of those, the number of its wires and then the wires. */
function listingOf(layer: Gates): Uint8Array {
  let listing = listings.get(layer);
  if (!listing) {
    const words: number[] = [];
    for (const ands of layer.outputs) {
      words.push(ands.length);
      for (const wires of ands) words.push(wires.length, ...wires);
    }
    listing = new Uint8Array(Int32Array.from(words).buffer);
    listings.set(layer, listing);
  }
  return listing;
}

/** Gathers `width` vectors of every wire, which keeps them close in the cache, and then runs the list. */
function writeBlock({ routine, addresses, values }: Point, width: number): void {
  const [listing, result, ...operands] = addresses;
  const wires = routine.let(I32, WORKSPACE);
  const [planeBytes, outputCount, ...planeCounts] = values;
  const offsets = Array.from({ length: width }, (_, vector) => 16 * vector);
  const times = (count: Code, write: () => void): void => {
    const shared = routine.share(I32, count);
    routine.if(shared, () => routine.repeat(shared, write));
  };

  const gathered = routine.let(I32, wires);
  for (const [position, operand] of operands.entries()) {
    const plane = routine.let(I32, operand);
    times(planeCounts[position], () => {
      routine.emit(offsets.map((offset) => v128.store(gathered, v128.load(plane, offset), offset)));
      routine.advance(plane, planeBytes);
      routine.advance(gathered, i32.const(16 * width));
    });
  }

  const [cursor, output] = [routine.let(I32, listing), routine.let(I32, result)];
  const next = (): Local => {
    const word = routine.let(I32, i32.load(cursor));
    routine.advance(cursor, i32.const(4));
    return word;
  };
  const ones = routine.let(V128, v128.const(-1n));
  routine.repeat(outputCount, () => {
    const sums = offsets.map(() => routine.let(V128, v128.const(0n)));
    times(next(), () => {
      const terms = offsets.map(() => routine.let(V128, ones));
      times(next(), () => {
        const wire = routine.let(I32, i32.add(wires, i32.mul(next(), i32.const(16 * width))));
        for (const [k, term] of terms.entries())
          routine.set(term, v128.and(term, v128.load(wire, offsets[k])));
      });
      for (const [k, sum] of sums.entries()) routine.set(sum, v128.xor(sum, terms[k]));
    });
    routine.emit(sums.map((sum, k) => v128.store(output, sum, offsets[k])));
    routine.advance(output, planeBytes);
  });
}

export function listedGates(operands: readonly Stored[], result: Stored, layer: Gates): Tuned {
  const [outputs, vectors] = asVectors(result).shape;
  const counts = operands.map(({ shape }) => shape[0]);
  const contents = listingOf(layer);
  const width = vectors >= WIDE ? WIDE : 1;
  const listing: Access = {
    place: { bytes: contents.length, contents },
    type: int(32),
    offset: 0,
    strides: [0],
  };
  const blocks = (count: number, first: number): TunedNest => ({
    name: `gates on ${width} vectors`,
    extents: [count],
    accesses: [listing, ...[result, ...operands].map((planes) => access(planes, [width], first))],
    parameters: [16 * vectors, outputs, ...counts].map(e.index),
    cost: contents.length / 4,
    parallel: true,
    workspaceBytes: 16 * width * counts.reduce((sum, count) => sum + count),
    write: (point) => writeBlock(point, width),
  });
  // A last, ragged block is moved back to overlap the one before it.
  return [blocks(Math.floor(vectors / width), 0), blocks(Math.min(vectors % width, 1), vectors - width)];
}

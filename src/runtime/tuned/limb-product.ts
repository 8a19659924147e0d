// The product of two matrices over the 128-bit ring. WebAssembly has no wide multiply, but it can multiply
// eight pairs of 16-bit integers at once. So each element is cut into 11 signed limbs of 12 bits, and
// Karatsuba's identity gets the 66 limb products that matter from 41 matrix products, called planes.
import { range } from "d3-array";
import { int, uint8 } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import type { Product } from "#ir/loops/library/matrices.ts";
import { access, type Stored, scratch } from "#ir/loops/nest.ts";
import { fillWith } from "#ir/loops/structured.ts";
import { type Code, call, I32, i16x8, i32, i32x4, i64x2, select, V128, v128 } from "../wasm/instructions.ts";
import { Integers } from "../wasm/integers.ts";
import { type ModuleWriter, WORKSPACE } from "../wasm/module.ts";
import type { Routine } from "../wasm/routine.ts";
import { Scalars } from "../wasm/scalars.ts";
import type { Point, Tuned, TunedNest } from "./nest.ts";
import { transposed } from "./shuffles.ts";

const LIMBS = 11;
const LIMB_BITS = 12;
const ELEMENT_BYTES = 16;

/** The limbs that each plane holds the sum of: first each on its own, then each pair whose product counts. */
const PLANES: readonly (readonly number[])[] = [
  ...range(LIMBS).map((i) => [i]),
  ...range(LIMBS).flatMap((j) => range(Math.min(j, LIMBS - j)).map((i) => [i, j])),
];

/** The longest sum whose cross terms, up to 2 * 2048^2 each, still span no more than 32 bits. */
const CHUNK = 256;
/** Makes such a term unsigned. It can be exactly 2^31, but never -2^31. */
const BIAS = 2n ** 31n - 1n;
const TOTAL_BIAS = PLANES.reduce((sum, [i, j = i]) => sum + (BIAS << BigInt(LIMB_BITS * (i + j))), 0n);
/** A strip is this many rows of x or columns of y. A vector holds two consecutive terms of each. */
const STRIP = 4;
const TILE_ROWS = STRIP;
const TILE_COLUMNS = 2 * STRIP;
const TILE_BYTES = 4 * TILE_ROWS * TILE_COLUMNS;
const PRODUCTS_BYTES = PLANES.length * TILE_BYTES;
/** The workspace holds a tile's products, the sums of their diagonals, and then the packed columns. */
const PANEL_OFFSET = PRODUCTS_BYTES + 32 * LIMBS;
/** How many rows of x are packed at a time. */
const BLOCK_ROWS = 256;

function indices(count: number): (typeof I32)[] {
  return Array(count).fill(I32);
}

function atMost(x: Code, limit: number): Code {
  return select(i32.lt_s(x, i32.const(limit)), x, i32.const(limit));
}

/** Eight elements as vectors of limbs between -2048 and 2047. */
function limbsOf(routine: Routine, elements: readonly Code[]): Code[] {
  const words = transposed(routine, elements);
  let carry: Code = v128.const(0n);
  return range(LIMBS).map((limb) => {
    const [word, shift] = [(limb * LIMB_BITS) >> 4, (limb * LIMB_BITS) % 16];
    const low = i16x8.shr_u(words[word], i32.const(shift));
    const straddles = shift + LIMB_BITS > 16 && word + 1 < words.length;
    const bits = straddles ? v128.or(low, i16x8.shl(words[word + 1], i32.const(16 - shift))) : low;
    const digit = routine.let(V128, i16x8.add(v128.and(bits, i16x8.splat(i32.const(0xfff))), carry));
    const spare = i32.const(16 - LIMB_BITS);
    const signed = routine.let(V128, i16x8.shr_s(i16x8.shl(digit, spare), spare));
    carry = i16x8.shr_u(i16x8.sub(digit, signed), i32.const(LIMB_BITS));
    return signed;
  });
}

/** Packs a strip. An odd last term is paired with zero, and missing lines repeat the first. */
function packing(module: ModuleWriter): Routine {
  const routine = module.routine(indices(8));
  const [source, lineBytes, termBytes, lines, terms, target, pairBytes, planeBytes] = routine.parameters;
  const offsets = range(STRIP).map((line) =>
    routine.let(
      I32,
      select(i32.gt_s(lines, i32.const(line)), i32.mul(lineBytes, i32.const(line)), i32.const(0)),
    ),
  );
  const term = routine.let(I32, i32.const(0));
  routine.count(term, terms, 2, () => {
    const isPair = routine.let(I32, i32.lt_s(i32.add(term, i32.const(1)), terms));
    const second = routine.let(I32, i32.add(source, i32.mul(isPair, termBytes)));
    const present = routine.let(V128, i32x4.splat(i32.sub(i32.const(0), isPair)));
    const elements = offsets.flatMap((offset) => [
      v128.load(i32.add(source, offset)),
      v128.and(v128.load(i32.add(second, offset)), present),
    ]);
    const limbs = limbsOf(routine, elements);
    const cursor = routine.let(I32, target);
    for (const [i, j] of PLANES) {
      routine.emit(v128.store(cursor, j === undefined ? limbs[i] : i16x8.add(limbs[i], limbs[j])));
      routine.advance(cursor, planeBytes);
    }
    routine.set(source, i32.add(second, termBytes));
    routine.advance(target, pairBytes);
  });
  return routine;
}

/** One plane's product for a tile, in wrapping 32-bit sums. Nearly all the time is spent here. */
function multiplying(module: ModuleWriter): Routine {
  const routine = module.routine(indices(4));
  const [x, y, end, target] = routine.parameters;
  const sums = range(2 * TILE_ROWS).map(() => routine.let(V128, v128.const(0n)));
  routine.loop((again) => {
    const halves = [0, 16].map((offset) => routine.let(V128, v128.load(y, offset)));
    for (const row of range(TILE_ROWS)) {
      const pair = routine.let(V128, v128.load32_splat(x, 4 * row));
      for (const [half, columns] of halves.entries()) {
        const sum = sums[2 * row + half];
        routine.set(sum, i32x4.add(sum, i32x4.dot_i16x8_s(pair, columns)));
      }
    }
    routine.advance(x, i32.const(16));
    routine.advance(y, i32.const(32));
    routine.branch(again, i32.ne(x, end));
  });
  routine.emit(sums.map((sum, position) => v128.store(target, sum, 16 * position)));
  return routine;
}

/** Puts the planes' products for up to four neighbouring elements together, and adds them to the result. */
function recombining(module: ModuleWriter): Routine {
  const routine = module.routine(indices(3));
  const [products, target, count] = routine.parameters;
  const [scalars, ring] = [new Scalars(module, routine), new Integers(routine, int(128))];
  const product = (plane: number): Code => v128.load(products, plane * TILE_BYTES);
  const bias = routine.let(V128, i32x4.splat(i32.const(BIAS)));
  // The sums of the diagonals go through memory, or the engine would load every product before adding any.
  const sums = routine.let(I32, i32.add(WORKSPACE, i32.const(PRODUCTS_BYTES)));
  for (const diagonal of range(LIMBS)) {
    const terms = PLANES.flatMap(([i, j], plane) => {
      if (i + (j ?? i) !== diagonal) return [];
      const term =
        j === undefined ? product(plane) : i32x4.sub(i32x4.sub(product(plane), product(i)), product(j));
      return routine.let(V128, i32x4.add(term, bias));
    });
    for (const [half, extend] of [i64x2.extend_low_u, i64x2.extend_high_u].entries()) {
      const sum = terms.map((term) => extend(term)).reduce((all, term) => i64x2.add(all, term));
      routine.emit(v128.store(sums, sum, 16 * (2 * diagonal + half)));
    }
  }

  for (const half of [0, 1]) {
    const [low, high, carried] = range(3).map(() => routine.let(V128, v128.const(0n)));
    for (const diagonal of range(LIMBS)) {
      const sum = routine.let(V128, v128.load(sums, 16 * (2 * diagonal + half)));
      const shift = diagonal * LIMB_BITS;
      const word = shift < 64 ? low : high;
      routine.set(word, i64x2.add(word, i64x2.shl(sum, i32.const(shift))));
      if (shift >= 64) continue;
      routine.set(carried, i64x2.shr_u(i64x2.add(carried, sum), i32.const(Math.min(LIMB_BITS, 64 - shift))));
    }
    routine.set(high, i64x2.add(high, carried));
    for (const lane of [0, 1]) {
      const address = [target, ELEMENT_BYTES * (2 * half + lane)] as const;
      routine.if(i32.gt_s(count, i32.const(2 * half + lane)), () => {
        const biased = [low, high].map((word) => i64x2.extract_lane(word, lane));
        const value = ring.ripple("sub", biased, ring.constant(TOTAL_BIAS));
        scalars.store(int(128), address, ring.ripple("add", scalars.load(int(128), address), value));
      });
    }
  }
  return routine;
}

/** Packs a strip of rows of x. */
function writeStrip({ module, routine, addresses: [x, strip], values }: Point): void {
  const [rowsLeft, terms, xRowBytes, planeBytes] = values;
  const element = i32.const(ELEMENT_BYTES);
  routine.emit(
    call(packing(module), x, xRowBytes, element, rowsLeft, terms, strip, i32.const(16), planeBytes),
  );
}

/** A chunk of the sum, for a block of packed rows and a tile's width of columns. */
function writePanel({ module, routine, addresses, values }: Point): void {
  const [packedX, y, result] = addresses;
  const [column, terms, rows, columns, planeBytes] = values;
  const [pack, multiply, recombine] = [packing(module), multiplying(module), recombining(module)];
  const packedY = routine.let(I32, i32.add(WORKSPACE, i32.const(PANEL_OFFSET)));
  const rowBytes = routine.let(I32, i32.mul(columns, i32.const(ELEMENT_BYTES)));
  const yPlaneBytes = routine.let(I32, i32.add(planeBytes, planeBytes));
  const element = i32.const(ELEMENT_BYTES);
  const columnsFrom = (half: number): Code => i32.sub(i32.sub(columns, column), i32.const(STRIP * half));
  const skip = (from: Code, half: number): Code => i32.add(from, i32.const(STRIP * half * ELEMENT_BYTES));

  for (const half of [0, 1]) {
    const target = i32.add(packedY, i32.const(16 * half));
    routine.emit(
      call(
        pack,
        skip(y, half),
        element,
        rowBytes,
        columnsFrom(half),
        terms,
        target,
        i32.const(32),
        yPlaneBytes,
      ),
    );
  }
  const [top, strip] = [routine.let(I32, i32.const(0)), routine.let(I32, packedX)];
  const usedBytes = routine.let(
    I32,
    i32.shl(i32.shr_u(i32.add(terms, i32.const(1)), i32.const(1)), i32.const(4)),
  );
  routine.count(top, rows, TILE_ROWS, () => {
    const height = routine.let(I32, atMost(i32.sub(rows, top), TILE_ROWS));
    const [panel, products] = [routine.let(I32, packedY), routine.let(I32, WORKSPACE)];
    routine.repeat(i32.const(PLANES.length), () => {
      routine.emit(call(multiply, strip, panel, i32.add(strip, usedBytes), products));
      routine.advance(strip, planeBytes);
      routine.advance(panel, yPlaneBytes);
      routine.advance(products, i32.const(TILE_BYTES));
    });
    const target = routine.let(I32, i32.add(result, i32.mul(top, rowBytes)));
    routine.set(products, WORKSPACE);
    routine.repeat(height, () => {
      for (const half of [0, 1]) {
        routine.emit(call(recombine, products, skip(target, half), columnsFrom(half)));
        routine.advance(products, i32.const(16));
      }
      routine.advance(target, rowBytes);
    });
  });
}

/**
 * Whether this beats the definition, by measured nanoseconds: the definition takes 2.5 for a term. Here a
 * term takes 0.85, a sum 12 more and packing an element 3, and ragged tiles cost as much as whole ones.
 */
function pays({ rows, depth, columns }: Product): boolean {
  const [height, width] = [
    TILE_ROWS * Math.ceil(rows / TILE_ROWS),
    TILE_COLUMNS * Math.ceil(columns / TILE_COLUMNS),
  ];
  return height * width * (0.85 * depth + 12) + 3 * depth * (height + width) < 2.5 * rows * depth * columns;
}

/** Adds the terms from `term` into the rows from `top`, for one chunk and one block. */
function addBlock(product: Product, packed: Stored, term: number, top: number): TunedNest[] {
  const { x, y, result, depth, columns } = product;
  const [terms, rows] = [Math.min(depth - term, CHUNK), Math.min(product.rows - top, BLOCK_ROWS)];
  const planeBytes = packed.shape[2];
  const stripBytes = PLANES.length * planeBytes;
  return [
    {
      name: "limb strips",
      extents: [Math.ceil(rows / STRIP)],
      accesses: [access(x, [STRIP * depth], top * depth + term), access(packed, [stripBytes])],
      counters: [{ offset: rows, strides: [-STRIP] }],
      parameters: [terms, ELEMENT_BYTES * depth, planeBytes].map(e.index),
      cost: 3 * STRIP * terms,
      parallel: true,
      write: writeStrip,
    },
    {
      name: "limb product",
      extents: [Math.ceil(columns / TILE_COLUMNS)],
      accesses: [
        access(packed, [0]),
        access(y, [TILE_COLUMNS], term * columns),
        access(result, [TILE_COLUMNS], top * columns),
      ],
      counters: [{ offset: 0, strides: [TILE_COLUMNS] }],
      parameters: [terms, rows, columns, planeBytes].map(e.index),
      cost: rows * terms * TILE_COLUMNS,
      parallel: true,
      workspaceBytes: PANEL_OFFSET + (TILE_COLUMNS / STRIP) * stripBytes,
      write: writePanel,
    },
  ];
}

export function limbProduct(product: Product): Tuned {
  if (!pays(product)) return undefined;
  const { result, rows, depth } = product;
  // An odd number of vectors, or the planes of a strip would fall in the same few cache sets.
  const planeBytes = 16 * (Math.ceil(Math.min(depth, CHUNK) / 2) | 1);
  const packed = scratch(uint8, [Math.ceil(Math.min(rows, BLOCK_ROWS) / STRIP), PLANES.length, planeBytes]);
  const blocks = range(0, depth, CHUNK).flatMap((term) =>
    range(0, rows, BLOCK_ROWS).flatMap((top) => addBlock(product, packed, term, top)),
  );
  return [fillWith(result, 0), ...blocks];
}

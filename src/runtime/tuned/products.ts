// Chooses how to multiply two matrices, and does it in register tiles for the dtypes that the machine has.
import { elementBytes } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import { denseLayout } from "#ir/loops/layout.ts";
import { addProduct, type Product } from "#ir/loops/library/matrices.ts";
import { access, scalarOf, scratch } from "#ir/loops/nest.ts";
import { copy, fillWith } from "#ir/loops/structured.ts";
import {
  f32x4,
  f64x2,
  I32,
  type Instruction,
  i32,
  i32x4,
  i64,
  type Load,
  type Store,
  V128,
  type ValueType,
  v128,
} from "../wasm/instructions.ts";
import { limbProduct } from "./limb-product.ts";
import type { Point, Tuned } from "./nest.ts";

/** A tile of sums that fits the registers, and the instructions that work on one register of it. */
interface Tiling {
  readonly rows: number;
  readonly registers: number;
  readonly type: ValueType;
  readonly splat: Load;
  readonly load: Load;
  readonly store: Store;
  readonly add: Instruction;
  readonly mul: Instruction;
}

const IN_VECTORS = { rows: 4, registers: 2, type: V128, load: v128.load, store: v128.store } as const;
const IN_WORDS: Tiling = { ...i64, rows: 1, registers: 4, splat: i64.load };
const IN_INT32S: Tiling = { ...i32x4, ...IN_VECTORS, splat: v128.load32_splat };

const TILINGS: Readonly<Record<string, Tiling | undefined>> = {
  float32: { ...f32x4, ...IN_VECTORS, splat: v128.load32_splat },
  float64: { ...f64x2, ...IN_VECTORS, splat: v128.load64_splat },
  int32: IN_INT32S,
  uint32: IN_INT32S,
  int64: IN_WORDS,
  uint64: IN_WORDS,
};

/** Below these, packing costs more than it saves. */
const FEWEST_ROWS = 4;
const FEWEST_TERMS = 12;

function registerBytes({ type }: Tiling): number {
  return type === V128 ? 16 : 8;
}

function writeTile({ routine, addresses, values }: Point, tiling: Tiling, size: number): void {
  const [x, panel, result] = addresses;
  const [depth, xRowBytes, rowBytes] = values;
  const { type, splat, load, store, add, mul } = tiling;
  const offsets = Array.from({ length: tiling.registers }, (_, register) => register * registerBytes(tiling));
  const rows = Array.from({ length: tiling.rows }, (_, row) => {
    const target = routine.let(I32, i32.add(result, i32.mul(rowBytes, i32.const(row))));
    const sums = offsets.map((offset) => routine.let(type, load(target, offset)));
    return { target, sums, source: routine.let(I32, i32.mul(xRowBytes, i32.const(row))) };
  });
  const [left, right] = [routine.let(I32, x), routine.let(I32, panel)];
  routine.repeat(depth, () => {
    const columns = offsets.map((offset) => routine.let(type, load(right, offset)));
    for (const { source, sums } of rows) {
      const factor = routine.let(type, splat(i32.add(left, source)));
      for (const [k, sum] of sums.entries()) routine.set(sum, add(sum, mul(factor, columns[k])));
    }
    routine.advance(left, i32.const(size));
    routine.advance(right, i32.const(tiling.registers * registerBytes(tiling)));
  });
  for (const { target, sums } of rows) routine.emit(sums.map((sum, k) => store(target, sum, offsets[k])));
}

/** Lanes hold different columns, so each sum is still taken in order, and floats round as in the definition. */
function tiledProduct(product: Product, tiling: Tiling): Tuned {
  const { x, y, result, rows, depth, columns } = product;
  const size = elementBytes(result.dtype);
  const width = (tiling.registers * registerBytes(tiling)) / size;
  const [strips, panels] = [Math.floor(rows / tiling.rows), Math.floor(columns / width)];
  if (panels === 0 || rows < FEWEST_ROWS || depth < FEWEST_TERMS) return undefined;
  const shape = [panels, depth, width];
  const packed = scratch(y.dtype, shape);
  return [
    fillWith(result, 0),
    copy(y, { offset: 0, shape, strides: [width, columns, 1] }, packed, denseLayout(shape)),
    {
      name: "tiled product",
      extents: [strips, panels],
      accesses: [
        access(x, [tiling.rows * depth, 0]),
        access(packed, [0, depth * width]),
        access(result, [tiling.rows * columns, width]),
      ],
      parameters: [e.index(depth), e.index(depth * size), e.index(columns * size)],
      cost: (tiling.rows * depth * width) / 4,
      parallel: true,
      write: (point) => writeTile(point, tiling, size),
    },
    addProduct(product, [0, rows], [panels * width, columns]),
    addProduct(product, [strips * tiling.rows, rows], [0, panels * width]),
  ];
}

export function fastProduct(product: Product): Tuned {
  const { name } = scalarOf(product.result.dtype);
  if (name === "int128") return limbProduct(product);
  const tiling = TILINGS[name];
  return tiling && tiledProduct(product, tiling);
}

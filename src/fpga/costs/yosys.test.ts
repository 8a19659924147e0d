// The tables here are Yosys 0.23's counts. peers/verilog-costs.test.ts compares whole designs with Yosys itself.
import { expect, test } from "vitest";
import { int, uint } from "#ir/dtype.ts";
import { Builder } from "#ir/loops/builder.ts";
import * as e from "#ir/loops/expressions.ts";
import { finish } from "#ir/task.ts";
import { estimate } from "../estimate.ts";
import { resolveTarget } from "../target.ts";
import { memoryCost } from "./yosys-memories.ts";

/** Of a pipelined `c[i] = formula(a[i], b[i])`. */
function estimateOf(types, formula, board?: string) {
  const memories = ["a", "b", "c"].map((name, position) => e.memory(name, types[position]));
  const [x, y, result] = memories.map((memory) => e.view(memory));
  const kernel = Builder.kernel("each", memories, (b) => {
    const operand = (view, i) => e.cast(types[2], e.load(view, i));
    b.for("i", 256, (i) => b.store(result, [i], formula(operand(x, i), operand(y, i))), { pipeline: 1 });
  });
  const arrays = new Map(memories.map((memory) => [memory, { shape: [256] }]));
  return finish(estimate({ kernel, arrays }, resolveTarget({ board, tool: "yosys" })));
}

const WORDS = [int(32), int(32), int(32)];

test("an adder takes a LUT a bit, and none for bits that are never read", () => {
  const masked = (mask) => estimateOf(WORDS, (x, y) => e.and(e.add(x, y), mask)).area.lut;
  expect(masked(0x7ffffff5) - masked(0x00fffff5)).toBe(7);
});

test("gates that feed only each other share a LUT", () => {
  const chained = (x, y) => e.xor(e.and(x, y), e.or(e.shl(x, 1), y));
  expect(estimateOf(WORDS, chained).area.lut).toBe(estimateOf(WORDS, e.xor).area.lut);
});

test.each([
  [int(16), int(16), 32, 1, 1],
  [int(25), int(18), 43, 1, 1],
  [uint(18), uint(18), 36, 2, 2],
  [int(32), int(8), 32, 2, 2],
  [int(32), int(32), 32, 3, 3],
  [int(32), int(32), 64, 4, 4],
  [int(35), int(35), 35, 4, 4],
  [int(48), int(48), 48, 6, 6],
  [int(52), int(52), 52, 8, 8],
  [int(64), int(64), 64, 10, 10],
  [int(96), int(96), 96, 21, 21],
  [int(128), int(128), 128, 36, 35],
])("the DSPs of product %#", (x, y, width, ...counts) => {
  const types = [x, y, x.signed ? int(width) : uint(width)];
  expect(["pynq-z2", "ultra96"].map((board) => estimateOf(types, e.mul, board).area.dsp)).toEqual(counts);
});

const [READ, WRITE, BOTH] = [
  [true, false],
  [false, true],
  [true, true],
].map(([reads, writes]) => ({ reads, writes }));

test.each([
  [100, 128, 4, 4, 8, 4],
  [256, 32, 1, 1, 2, 1],
  [512, 36, 1, 1, 2, 1],
  [513, 32, 2, 2, 2, 2],
  [600, 64, 4, 4, 4, 4],
  [1024, 16, 1, 1, 1, 1],
  [1024, 32, 2, 2, 2, 2],
  [1100, 37, 4, 4, 5],
  [1500, 20, 3, 3, 3, 2],
  [2048, 9, 1, 1, 1, 1],
  [2500, 24, 4, 4, 5],
  [3000, 8, 2, 2, 2, 2],
  [4096, 32, 8, 8, 8],
  [5000, 13, 5, 5, 5],
  [9000, 3, 3, 3, 3, 2],
  [20000, 8, 10, 10, 10],
])("the block RAMs of %i words of %i bits", (depth, width, ...counts) => {
  const found = [[BOTH], [READ, WRITE], [BOTH, READ], [READ]]
    .slice(0, counts.length)
    .map((ports) => memoryCost({ depth, ports, storage: { width, role: "local" } }).area.bram18k);
  expect(found).toEqual(counts);
});

test("only estimates for UltraScale parts carry the doubt about Yosys's LUTs", () => {
  expect(estimateOf(WORDS, e.add, "ultra96").guesses.join()).toMatch(/LUT counts .* doubtful/);
  expect(estimateOf(WORDS, e.add).guesses).toEqual([]);
});

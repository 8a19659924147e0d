import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { add, mul, sub } from "#ir/ops/arithmetic.ts";
import { dot } from "#ir/ops/matrices.ts";
import { sum } from "#ir/ops/reductions.ts";
import { BUDGET_DTYPES, BUDGETS, measure } from "#pipeline/testing/budgets.ts";
import MOOSE_COSTS from "#pipeline/testing/moose-costs.json";
import { alice, bob, carole, Sketch, WIDE } from "#pipeline/testing/sketch.ts";

describe.each(BUDGET_DTYPES.map((dtype, column) => ({ dtype, column })))(
  "at $dtype.name",
  ({ dtype, column }) => {
    test.each(BUDGETS.filter(({ bytes }) => bytes[column]))("$name keeps to its budget", (budget) => {
      const { rounds, bytes } = measure(budget, dtype);
      expect(rounds).toBeLessThanOrEqual(budget.rounds);
      expect(bytes).toBeGreaterThan(0);
      expect(bytes).toBeLessThanOrEqual(1.15 * budget.bytes[column]);
    });
  },
);

test("a 1x3 by 3x1 dot product for a third host takes at most 4 rounds and 230 bytes in all", () => {
  const s = new Sketch();
  const [x, y] = [s.input(alice, [1, 2, 3], WIDE, [1, 3]), s.input(bob, [4, 5, 6], WIDE, [3, 1])];
  const result = s.output(s.op(dot, [x, y]), carole);
  const { cost, values } = s.run();
  expect(values(result)).toEqual([32]);
  expect(cost.rounds).toBeLessThanOrEqual(4);
  expect(cost.bytes).toBeLessThanOrEqual(230);
});

test("a public addend or whole factor costs nothing", () => {
  const s = new Sketch();
  const scaled = s.op(mul, [s.input(alice, [1.5, -2]), s.constant([3, -4])]);
  const shifted = s.op(add, [scaled, s.constant([0.25])]);
  const result = s.output(shifted);
  const run = s.run();
  expect(run.values(result)).toEqual([4.75, 8.25]);
  expect([run.costOf(scaled).bytes, run.costOf(shifted).bytes]).toEqual([0, 0]);
});

test("a sum of products is opened once, whatever its length", () => {
  const bytesOfProducts = (length: number) => {
    const s = new Sketch();
    const column = (owner) => s.input(owner, Array(length).fill(0.5));
    const products = [0, 1].map(() => s.op(mul, [column(alice), column(bob)]));
    const difference = s.op(sub, products);
    const total = s.op(sum, [difference], { axes: null });
    s.output(total, alice);
    const run = s.run();
    return [...products, difference, total].map((node) => run.costOf(node).bytes);
  };
  expect(bytesOfProducts(500)).toEqual(bytesOfProducts(1));
  expect(bytesOfProducts(500).slice(0, 3)).toEqual([0, 0, 0]);
});

test("docs/costs.md has the costs that lowering gives today", async () => {
  const number = (value) => Math.round(value).toLocaleString("en");
  const path = new URL("../../../docs/costs.md", import.meta.url);
  const text = readFileSync(path, "utf8");
  const [table, rule] = /^(\| -.*\n)(?:\|.*\n)*/m.exec(text);
  const widths = rule.match(/[-:]+/g).map(({ length }) => length);
  const rows = BUDGETS.map((budget) => {
    const [narrow, wide] = BUDGET_DTYPES.map((dtype) => measure(budget, dtype));
    const [exported, moose] = [measure(budget, WIDE, true), MOOSE_COSTS[budget.name]];
    const cells = [
      budget.name,
      wide.rounds,
      number(narrow.bytes),
      number(wide.bytes),
      exported.rounds,
      ...[exported.bytes, moose.rounds, moose.bytes].map(number),
    ];
    const padded = cells.map((cell, column) => `${cell}`[column ? "padStart" : "padEnd"](widths[column]));
    return `| ${padded.join(" | ")} |`;
  });
  const page = text.replace(table, `${rule}${rows.join("\n")}\n`);
  await expect(page).toMatchFileSnapshot(fileURLToPath(path));
});

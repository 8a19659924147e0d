import { expect, test } from "vitest";
import { float32, float64, int, ring64, ring128, uint } from "#ir/dtype.ts";
import { dot } from "#ir/ops/matrices.ts";
import {
  defined,
  forRandom,
  launchOn,
  operandOf,
  type Plain,
  run,
  Source,
  tabulate,
} from "../testing/arrays.ts";

function product(x: Plain<bigint>, y: Plain<bigint>) {
  const [[rows], [depth, columns]] = [x.shape, y.shape];
  return tabulate(x.dtype, [rows, columns], ([row, column]) => {
    let total = 0n;
    for (let k = 0; k < depth; k++) total += x.values[row * depth + k] * y.values[k * columns + column];
    return total;
  });
}

test.each([
  [4, 25, 8],
  [7, 13, 15],
  [8, 256, 8],
  [9, 257, 21],
  [11, 700, 7],
  [130, 33, 5],
  [517, 13, 19],
])("a ring product of %i by %i by %i equals BigInt's", (rows, depth, columns) => {
  const source = new Source(depth);
  for (const dtype of [ring128, ring64]) {
    const [x, y] = [
      source.tensor<bigint>(dtype, [rows, depth]),
      source.tensor<bigint>(dtype, [depth, columns]),
    ];
    expect(run(dot, {}, x, y)).toEqual(product(x, y));
  }
});

test("limbs at their extremes do not overflow a whole chunk's sums", () => {
  const ones = (2n ** 132n - 1n) / (2n ** 12n - 1n);
  const extremes = [-2048n * ones, 2047n * ones, -1n];
  for (const left of extremes) {
    for (const right of extremes) {
      const [x, y] = [tabulate(ring128, [4, 512], () => left), tabulate(ring128, [512, 8], () => right)];
      expect(run(dot, {}, x, y)).toEqual(tabulate(ring128, [4, 8], () => 512n * left * right));
    }
  }
});

test("tuned products equal the definition bit for bit", () =>
  forRandom(60, (source) => {
    const dtype = source.pick([float32, float64, int(32), uint(32), uint(64), ring64, ring128]);
    const [rows, depth, columns] = [0, 1, 2].map(() => 1 + source.below(40));
    const value = () => (dtype.kind === "float" ? source.finite() : source.value(dtype));
    const operands = [tabulate(dtype, [rows, depth], value), tabulate(dtype, [depth, columns], value)].map(
      operandOf,
    );
    expect(launchOn(dot, {}, operands)).toEqual(launchOn(defined(dot), {}, operands));
  }));

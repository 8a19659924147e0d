import fc from "fast-check";
import { expect, test } from "vitest";
import {
  addDims,
  ceilDivideDim,
  divideDims,
  formatDim,
  maxDim,
  mayEqual,
  minDim,
  multiplyDims,
  substituteDim,
  subtractDims,
  variable,
} from "./dim.ts";
import { resolveRange } from "./ops/indexing.ts";
import { broadcastShapes, formatShape } from "./shape.ts";

const [n, m] = [variable("n"), variable("m")];

test("equal polynomials are written alike", () => {
  const product = multiplyDims(addDims(n, 1), subtractDims(m, 2));
  expect(formatDim(product)).toBe("m*n + m - 2*n - 2");
  expect(subtractDims(product, multiplyDims(subtractDims(m, 2), addDims(1, n)))).toBe(0);
  expect(formatDim(divideDims(multiplyDims(6, multiplyDims(n, m)), multiplyDims(3, m)))).toBe("2*n");
});

test("lengths differ for certain only if they are a constant apart", () => {
  expect([
    mayEqual(n, 3),
    mayEqual(n, m),
    mayEqual(null, 3),
    mayEqual(n, addDims(n, 1)),
    mayEqual(2, 3),
  ]).toEqual([true, true, true, false, false]);
});

test("symbolic arithmetic agrees with arithmetic on the values", () => {
  const OPERATIONS = [
    [addDims, (x, y) => x + y],
    [multiplyDims, (x, y) => x * y],
    [minDim, Math.min],
    [maxDim, Math.max],
    [(x, y) => maxDim(subtractDims(x, y), 0), (x, y) => Math.max(x - y, 0)],
    [(x) => ceilDivideDim(x, 3), (x) => Math.ceil(x / 3)],
  ];
  const steps = fc.array(fc.tuple(fc.constantFrom(...OPERATIONS), fc.nat(), fc.nat()), { maxLength: 6 });
  const property = fc.property(steps, fc.nat(9), fc.nat(9), (program, a, b) => {
    const pool = [
      [n, a],
      [m, b],
      [2, 2],
      [0, 0],
    ];
    for (const [[symbolic, plain], i, j] of program) {
      const [x, y] = [pool.at(-1 - (i % pool.length)), pool[j % 4]];
      pool.push([symbolic(x[0], y[0]), plain(x[1], y[1])]);
    }
    for (const [dim, value] of pool)
      expect(
        substituteDim(
          dim,
          new Map([
            ["n", a],
            ["m", b],
          ]),
        ) + 0,
      ).toBe(value);
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});

test("a slice of a symbolic length counts what a slice of the real one picks", () => {
  const bound = fc.option(fc.integer({ min: -7, max: 7 }));
  const property = fc.property(
    bound,
    bound,
    fc.constantFrom(1, 2, 3, -1, -2),
    fc.nat(6),
    (start, stop, step, length) => {
      const from = (index, omitted) => (index === null ? omitted : index < 0 ? index + length : index);
      const inRange = (i) =>
        step > 0
          ? i >= from(start, 0) && i < from(stop, length)
          : i <= from(start, length) && i > from(stop, -1);
      const picked = Math.ceil([...Array(length).keys()].filter(inRange).length / Math.abs(step));
      expect(substituteDim(resolveRange([start, stop, step], n).count, new Map([["n", length]])) + 0).toBe(
        picked,
      );
    },
  );
  fc.assert(property, { seed: 2, numRuns: 600 });
});

test("shapes broadcast as NumPy's do, with variables too", () => {
  expect(formatShape(broadcastShapes([n, 1], [m]))).toBe("(n, m)");
  expect(formatShape(broadcastShapes([n], [4]))).toBe("(4,)");
  expect(broadcastShapes([2, 3], [2])).toBeUndefined();
  expect(broadcastShapes([n], [addDims(n, 2)])).toBeUndefined();
});

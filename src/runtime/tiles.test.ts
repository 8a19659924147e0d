import fc from "fast-check";
import { expect, test } from "vitest";
import { int64 } from "#ir/dtype.ts";
import { independentAxes, sharesOf, type Tile, wholeOf } from "./tiles.ts";

function written({ starts, extents }: Tile, strides: number[]): Set<number> {
  let positions = [0];
  for (const [axis, extent] of extents.entries()) {
    const steps = Array.from({ length: extent }, (_, turn) => (starts[axis] + turn) * strides[axis]);
    positions = positions.flatMap((position) => steps.map((step) => position + step));
  }
  return new Set(positions);
}

test("shares cover a nest, and no two of them write one element", () => {
  const loop = fc.record({
    extent: fc.integer({ min: 1, max: 6 }),
    stride: fc.integer({ min: -12, max: 40 }),
  });
  let shared = 0;
  fc.assert(
    fc.property(
      fc.array(loop, { minLength: 1, maxLength: 3 }),
      fc.integer({ min: 2, max: 5 }),
      (loops, count) => {
        const strides = loops.map(({ stride }) => stride);
        const output = { place: "result", type: int64, offset: 0, strides };
        const extents = loops.map(({ extent }) => extent);
        const nest = { name: "sum", extents, accesses: [output], accumulates: true, formula: ([x]) => x };
        const axes = independentAxes(nest);
        if (axes.length === 0) return;
        shared++;
        const parts = sharesOf(wholeOf(nest), axes, count).flatMap((share) => [...written(share, strides)]);
        expect(parts.toSorted()).toEqual([...written(wholeOf(nest), strides)].toSorted());
      },
    ),
    { seed: 1, numRuns: 1000 },
  );
  expect(shared).toBeGreaterThan(400);
});

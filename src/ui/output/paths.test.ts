import { expect, it } from "vitest";
import { pathThrough, polylines, visiblePoints } from "./paths.ts";

const same = (value: number) => value;

it("breaks a line at each gap", () => {
  const lines = polylines(
    Float64Array.of(0, 1, 2, 3, 4),
    Float64Array.of(5, 6, Number.NaN, 8, 9),
    same,
    same,
  );
  expect(pathThrough(lines)).toBe("M0,5L1,6M3,8L4,9");
});

it("thins a long line but keeps a spike of one sample", () => {
  const xs = Float64Array.from({ length: 100_000 }, (_, index) => index / 1000);
  const ys = xs.map((_, index) => (index === 54_321 ? 99 : Math.sin(index)));
  const [points] = polylines(xs, ys, same, same);
  expect(points.length).toBeLessThan(1000);
  expect(Math.max(...points.map(([, y]) => y))).toBe(99);
});

it("draws the topmost of points that coincide, and none that has no place", () => {
  const points = visiblePoints(Float64Array.of(1, 2, 1, Number.NaN), Float64Array.of(1, 2, 1, 0), same, same);
  expect([...points.keys()]).toEqual([1, 2]);
});

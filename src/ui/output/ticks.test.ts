import { expect, it } from "vitest";
import type { Axis } from "#libraries/matplotlib/figure.ts";
import { ticksOf } from "./ticks.ts";

it.each<[Partial<Axis>, string]>([
  [{ limits: [1.05, -0.05] }, "0 0.5 1.0"],
  [{ limits: [0, 2e-9] }, "0 1e-9 2e-9"],
  [{ limits: [5e-13, 2e-10], scale: "log" }, "10⁻¹² 10⁻¹¹ 10⁻¹⁰"],
  [{ limits: [260, 5800], scale: "log" }, "500 1,000 2,000 5,000"],
  [{ limits: [0.5, 2.5], ticks: [0, 1, 2], tickLabels: ["a", "b", "c"] }, "b c"],
])("labels the axis %j", (axis, labels) => {
  const ticks = ticksOf({ scale: "linear", limits: [0, 1], isRotated: false, hasGrid: false, ...axis }, 2);
  expect(ticks.map(({ label }) => label).join(" ")).toBe(labels);
});

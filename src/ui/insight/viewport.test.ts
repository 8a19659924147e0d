import fc from "fast-check";
import { expect, it } from "vitest";
import { Axis } from "./viewport.ts";

it("brings any of 20 million rows into sight, within the size that a browser can lay out", () => {
  const [size, length] = [20, 600];
  fc.assert(
    fc.property(fc.integer({ min: 40, max: 20_000_000 }), fc.nat(1000), fc.nat(1000), (count, row, from) => {
      const index = Math.floor((row / 1000) * (count - 1));
      const { extent } = new Axis(count, size, 0, length);
      const wanted = new Axis(count, size, (from / 1000) * (extent - length), length).reveal(index);
      const scroll = Math.max(0, Math.min(wanted, extent - length));
      const axis = new Axis(count, size, scroll, length);
      expect(extent).toBeLessThan(17_000_000);
      expect(axis.place(index) - scroll).toBeGreaterThan(-1);
      expect(axis.place(index) - scroll).toBeLessThan(length - size + 1);
      expect(axis.stretch.from <= index && index < axis.stretch.to).toBe(true);
    }),
    { seed: 3 },
  );
});

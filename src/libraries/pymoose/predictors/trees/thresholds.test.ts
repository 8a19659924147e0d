import fc from "fast-check";
import { expect, test } from "vitest";
import { fixed } from "#ir/dtype.ts";
import { cutFor } from "./thresholds.ts";

/** The hosts' encoding: to the nearest unit, and ties to even. */
function encoded(x: number, fractional: number): number {
  const scaled = x * 2 ** fractional;
  const low = Math.floor(scaled);
  return scaled - low > 0.5 || (scaled - low === 0.5 && low % 2 !== 0) ? low + 1 : low;
}

function expectAgreement(x: number, threshold: number, fractional: number, isDouble = false) {
  const seen = isDouble ? x : Math.fround(x);
  for (const inclusive of [true, false]) {
    const cut = cutFor(threshold, inclusive, isDouble, fixed(24, fractional));
    const wanted = inclusive ? seen <= threshold : seen < threshold;
    expect([encoded(x, fractional) < encoded(cut, fractional), x < cut]).toEqual([wanted, wanted]);
  }
}

const signed = (min: number, max: number) =>
  fc
    .tuple(fc.double({ min, max, noNaN: true }), fc.boolean())
    .map(([size, negative]) => (negative ? -size : size));

test("with 40 fractional bits, every input near a threshold goes as it does in float32", () => {
  const property = fc.property(signed(1e-3, 1e7), fc.integer({ min: -8, max: 8 }), (near, steps) => {
    const threshold = Math.fround(near);
    const spacing = 2 ** (Math.floor(Math.log2(Math.abs(threshold))) - 23);
    expectAgreement(threshold + (steps * spacing) / 5, threshold, 40);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("with fewer bits, a decimal and its float32 still sit on the threshold that they make", () => {
  const decimal = fc.integer({ min: -99_999, max: 99_999 }).map((hundredths) => hundredths / 100);
  const property = fc.property(decimal, fc.constantFrom(12, 16, 23, 27), (x, fractional) => {
    for (const input of [x, Math.fround(x)]) expectAgreement(input, Math.fround(x), fractional);
    expectAgreement(x, x, fractional, true);
  });
  fc.assert(property, { seed: 2, numRuns: 2000 });
});

test("zero and whole numbers keep their side of a threshold that is too near to tell from them", () => {
  for (const threshold of [1e-35, -1e-35, 0]) expectAgreement(0, Math.fround(threshold), 40);
  for (const threshold of [3 + 1e-6, 3 - 1e-6]) expectAgreement(3, Math.fround(threshold), 12);
});

test("a threshold beyond the ring is beyond every input, and can itself be encoded", () => {
  for (const threshold of [1e30, -1e30]) {
    expectAgreement(2 ** 45, Math.fround(threshold), 40);
    expect(Math.abs(cutFor(Math.fround(threshold), true, false, fixed(24, 40)))).toBeLessThan(2 ** 46);
  }
});

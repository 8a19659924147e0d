import fc from "fast-check";
import { expect, test } from "vitest";
import { finish } from "#ir/task.ts";
import { endOf, Tokens } from "./repeats.ts";

function repeatsIn(text, first = 0, end = text.length) {
  const alphabet = [...new Set(text)];
  return finish(new Tokens(Int32Array.from(text, (letter) => alphabet.indexOf(letter))).repeats(first, end));
}

test("finds a loop between other ops, and leaves a short one alone", () => {
  expect(repeatsIn(`xy${"abc".repeat(10)}az`)).toEqual([{ first: 2, period: 3, count: 10 }]);
  expect(repeatsIn(`xy${"abc".repeat(4)}z`)).toEqual([]);
});

test("finds a body that holds its first op several times", () => {
  expect(repeatsIn("abacad".repeat(5))).toEqual([{ first: 0, period: 6, count: 5 }]);
});

test("finds an outer loop that starts with an inner one, and the inner one when asked again", () => {
  const text = `${"ab".repeat(20)}c`.repeat(4);
  expect(repeatsIn(text)).toEqual([{ first: 0, period: 41, count: 4 }]);
  expect(repeatsIn(text, 41, 82)).toEqual([{ first: 41, period: 2, count: 20 }]);
});

test("whatever it finds does repeat, and nothing is in two repeats", () => {
  const run = fc
    .tuple(fc.stringMatching(/^[abc]{1,5}$/), fc.integer({ min: 1, max: 15 }))
    .map(([body, count]) => body.repeat(count));
  const property = fc.property(fc.array(run), (runs) => {
    const text = runs.join("");
    let free = 0;
    for (const repeat of repeatsIn(text)) {
      const { first, period, count } = repeat;
      expect(first).toBeGreaterThanOrEqual(free);
      expect(text.slice(first, endOf(repeat))).toBe(text.slice(first, first + period).repeat(count));
      free = endOf(repeat);
    }
  });
  fc.assert(property, { seed: 1 });
});

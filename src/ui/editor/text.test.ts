import fc from "fast-check";
import { expect, it } from "vitest";
import { carrySpan, difference, pickedSpan } from "./text.ts";

it("finds an edit that gives the new text and splits no character", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "😀", "😁", "🈀") });
  const property = fc.property(text, text, (from, to) => {
    const edit = difference(from, to);
    const parts = [from.slice(0, edit.start), edit.text, from.slice(edit.end)];
    expect(parts.join("")).toBe(to);
    for (const part of parts) expect(part).not.toMatch(/\p{Surrogate}/u);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it.each([
  [0, 0, "ab"],
  [2, 2, "ab"],
  [3, 3, ""],
  [6, 6, "cd"],
  [1, 5, "b\n\nc"],
])("picks the selection or the caret's line at %i to %i", (start, end, picked) => {
  const span = pickedSpan("c1", "ab\n\ncd", start, end);
  expect("ab\n\ncd".slice(span.start, span.end)).toBe(picked);
});

it.each([
  ["new\na\ndot(x)\nb", "dot(x)"],
  ["a\ndot(x)\nb more", "dot(x)"],
  ["a\ndot(x, y)\nb", "dot(x, y)"],
  ["dot(x)\nb", "dot(x)"],
  ["c\ndot(x)\nd", undefined],
])("carries a span into %j", (edited, expected) => {
  const span = carrySpan({ source: "c1", start: 2, end: 8 }, "a\ndot(x)\nb", edited);
  expect(span && edited.slice(span.start, span.end)).toBe(expected);
});

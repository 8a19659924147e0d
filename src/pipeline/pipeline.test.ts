import { expect, test } from "vitest";
import { sum } from "#ir/ops/reductions.ts";
import { alice, Sketch } from "./testing/sketch.ts";

function total(length: number, last: number) {
  const s = new Sketch();
  const result = s.output(s.op(sum, [s.input(alice, [...Array(length - 1).fill(1), last])], { axes: null }));
  const { values, outcome } = s.run();
  return { value: values(result)[0], results: outcome.results };
}

test.each([3, 5000])("a run on %i elements is remembered for the same data, and for no other", (length) => {
  const [first, second] = [total(length, 1), total(length, 2)];
  expect([first.value, second.value]).toEqual([length, length + 1]);
  expect(total(length, 1).results).toBe(first.results);
  expect(total(length, 2).results).toBe(second.results);
});

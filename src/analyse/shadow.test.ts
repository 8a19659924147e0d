// Never a silently wrong number.
import { describe, expect, test } from "vitest";
import { DiagnosticError } from "#ir/diagnostic.ts";
import { fixed, float64 } from "#ir/dtype.ts";
import { add, div, mul } from "#ir/ops/arithmetic.ts";
import { cast } from "#ir/ops/conversions.ts";
import { exp, log, sigmoid, sqrt } from "#ir/ops/functions.ts";
import { less, mux, notEqual } from "#ir/ops/logic.ts";
import { mean } from "#ir/ops/reductions.ts";
import { finish } from "#ir/task.ts";
import { floatTensor } from "#ir/tensor.ts";
import { alice, bob, Sketch, WIDE } from "#pipeline/testing/sketch.ts";

const SMALL = fixed(8, 27);

function errorOf(s: Sketch) {
  try {
    s.run();
  } catch (error) {
    if (error instanceof DiagnosticError) return { ...error.diagnostic, node: error.diagnostic.at.start };
    throw error;
  }
  throw new Error("It ran without an error.");
}

function applying(op, columns: number[][], dtype = SMALL, attributes = {}) {
  const s = new Sketch();
  const node = s.op(
    op,
    columns.map((values, i) => s.input([alice, bob][i], values, dtype)),
    attributes,
  );
  return { s, node, result: s.output(node) };
}

describe("a value beyond its dtype, but within the ring", () => {
  test.each([
    [
      "an input",
      mul,
      [
        [1, 70_000],
        [2, -3000],
      ],
      [2, -21e7],
      'cast on "alice" gets 70000 at element [1]',
      "fixed(17, 27)",
    ],
    ["a quotient", div, [[100], [0.125]], [800], 'div on "rep" gives 800', "fixed(10, 27)"],
    ["an exponential", exp, [[10]], [Math.exp(10)], 'exp on "rep" gives 22026.5', "fixed(15, 27)"],
    ["an input of a root", sqrt, [[1e12]], [1e6], 'cast on "alice" gets 1000000000000', "fixed(40, 27)"],
    ["an input of a sigmoid", sigmoid, [[-1e9, 1e9]], [0, 1], "gets -1000000000", "fixed(30, 27)"],
  ])("gives the right answer and a warning, as %s", (_, op, columns, expected, message, fitting) => {
    const { s, result } = applying(op, columns);
    const { values, warnings, compiled } = s.run();
    for (const [i, value] of values(result).entries())
      expect(Math.abs(value - expected[i])).toBeLessThanOrEqual(1e-8 * Math.abs(expected[i]));
    expect(compiled.width).toBe("full");
    expect(warnings).toMatchObject([
      { code: "out-of-range", message: expect.stringContaining(message), hint: `pm.${fitting} would fit.` },
    ]);
  });

  test("a sum or product past the integral bits needs no warning", () => {
    const { s, result } = applying(mul, [[255], [-255]]);
    const { values, warnings, compiled } = s.run();
    expect([values(result), warnings, compiled.width]).toEqual([[-65_025], [], "declared"]);
  });

  test("a value that only rounds up to the limit counts as beyond it", () => {
    const { s, result } = applying(less, [[256 - 2 ** -30], [-256 + 2 ** -30]]);
    expect(s.run().values(result)).toEqual([0n]);
  });
});

describe("a fault that spoils a result is an error at its op", () => {
  test.each([
    [
      div,
      [
        [1, 2],
        [4, 0],
      ],
      "zero-divisor",
      'div on "rep" has the divisor zero at element [1].',
      undefined,
    ],
    [
      div,
      [[1e-12], [1e-12]],
      "zero-divisor",
      "1e-12 at element [0], which is zero in fixed(8, 27)",
      "pm.fixed(8, 52) would fit.",
    ],
    [
      log,
      [[1, -2]],
      "bad-logarithm",
      "gets -2 at element [1], but a logarithm needs a positive number",
      undefined,
    ],
    [sqrt, [[-0.5]], "bad-root", "gets -0.5 at element [0], which is negative", undefined],
    [
      exp,
      [[200]],
      "overflow",
      "gives 7.22597e+86",
      "No fixed-point type fits it: scale the data down first.",
    ],
    [
      mul,
      [[1e15], [1e15]],
      "overflow",
      "gives 1e+30 at element [0], which overflows fixed(8, 27)",
      "pm.fixed(100, 13) would fit.",
    ],
  ])("%#: $code", (op, columns, code, message, hint) => {
    const { s, node } = applying(op, columns);
    expect(errorOf(s)).toMatchObject({ node, code, message: expect.stringContaining(message), hint });
  });

  test("the sum inside a mean counts", () => {
    const { s } = applying(mean, [Array(8).fill(2 ** 45)], WIDE, { axes: null });
    expect(errorOf(s).message).toContain("sums to 281475000000000");
  });

  test.each([Number.NaN, -Infinity])(
    "casting %d names the host and the element, even if it is unused",
    (bad) => {
      const s = new Sketch();
      const x = s.input(alice, [1, 1e40, 3, bad], SMALL, [2, 2]);
      s.output(s.op(mul, [x, s.constant([0], SMALL)]));
      expect(errorOf(s).message).toMatch(
        /^cast on "alice" gets (NaN|-infinity) at element \[1, 1\], which fixed\(8, 27\) cannot hold/,
      );
    },
  );

  test("the first op is named, not those that it spoils", () => {
    const s = new Sketch();
    const first = s.op(log, [s.input(alice, [0], SMALL)]);
    s.output(s.op(sqrt, [s.op(div, [first, first])]));
    expect(errorOf(s).node).toBe(first);
  });

  test("a wrong value is noticed through a comparison", () => {
    const s = new Sketch();
    const quotient = s.op(div, [s.input(alice, [1], SMALL), s.input(bob, [0], SMALL)]);
    s.output(s.op(less, [quotient, s.constant([5], SMALL)]));
    expect(errorOf(s).node).toBe(quotient);
  });
});

test("a fault that is selected away is a warning, and the result is right", () => {
  const s = new Sketch();
  const [x, y, zero] = [s.input(alice, [1, 2], SMALL), s.input(bob, [4, 0], SMALL), s.constant([0], SMALL)];
  const result = s.output(s.op(mux, [s.op(notEqual, [y, zero]), s.op(div, [x, y]), zero]));
  const { values, warnings } = s.run();
  expect(values(result)[0]).toBeCloseTo(0.25, 7);
  expect(values(result)[1]).toBe(0);
  expect(warnings).toMatchObject([
    { code: "zero-divisor", message: expect.stringContaining("No output depends on it.") },
  ]);
});

test("a fault does not touch the float that it was cast from", () => {
  const s = new Sketch();
  const floats = s.tensor(alice, floatTensor([1], [1e200]));
  const huge = s.op(cast, [floats], { dtype: SMALL }, alice);
  s.output(s.op(mul, [huge, s.constant([0], SMALL)]));
  s.output(s.op(cast, [floats], { dtype: float64 }, alice), alice);
  expect(s.run().outcome.maxError).toBe(0);
});

test("a result that rounding has changed gets a warning", () => {
  const { s } = applying(div, [[1], [0.0063]], fixed(12, 8));
  expect(s.run().warnings).toMatchObject([
    { code: "imprecise", message: expect.stringContaining("is off by up to 30.7") },
  ]);
});

test.each([false, true])("error is measured for each op (as the hosts run: %s)", (measuresOps) => {
  const s = new Sketch();
  const dtype = fixed(8, 4);
  const [x, y] = [s.input(alice, [0.1], dtype), s.input(bob, [2], dtype)];
  const total = s.op(add, [x, y]);
  const product = s.op(mul, [total, y]);
  const result = s.output(product);
  const { outcome } = s.run(0, measuresOps);
  expect(outcome.results).toEqual(s.run().outcome.results);
  const errors = finish(outcome.errors());
  expect([x, y, total, product].map((node) => Number(errors[node].toFixed(9)))).toEqual([
    0.025, 0, 0.025, 0.05,
  ]);
  expect(errors[result]).toBeNaN();
  expect(outcome.maxError).toBeCloseTo(0.05, 9);
});

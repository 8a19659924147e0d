// Each function against its true value, worked out here in exact integer arithmetic.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { type FixedDType, fixed } from "#ir/dtype.ts";
import { div, mul } from "#ir/ops/arithmetic.ts";
import { exp, log, log2, sigmoid, softmax, sqrt } from "#ir/ops/functions.ts";
import { mean } from "#ir/ops/reductions.ts";
import { alice, bob, carole, dave, Sketch } from "#pipeline/testing/sketch.ts";

const BITS = 320n;
const ONE = 1n << BITS;
const times = (x, y) => (x * y) >> BITS;
const over = (x, y) => (x << BITS) / y;
const real = (x: number) => BigInt(x * 2 ** 100) << (BITS - 100n);

function trueExp(x: bigint): bigint {
  if (x < -200n * ONE) return 0n;
  if (x < 0n) return over(ONE, trueExp(-x));
  let sum = 0n;
  for (let term = ONE, n = 1n; term > 0n; term = times(term, x) / n++) sum += term;
  return sum;
}

/** By the series of atanh, after halving or doubling into [1, 2). */
function trueLog(x: bigint): bigint {
  const near = (y) => {
    const z = over(y - ONE, y + ONE);
    let sum = 0n;
    for (let term = z, n = 1n; term > 0n; term = times(term, times(z, z)), n += 2n) sum += term / n;
    return 2n * sum;
  };
  const exponent = BigInt(x.toString(2).length - 1) - BITS;
  return near(x >> exponent) + exponent * near(2n * ONE);
}

function trueSqrt(x: bigint): bigint {
  let root = 0n;
  for (let bit = 1n << (BITS + 40n); bit > ONE >> 100n; bit >>= 1n)
    if (times(root + bit, root + bit) <= x) root += bit;
  return root;
}

const trueSigmoid = (x) => (x < 0n ? ONE - trueSigmoid(-x) : over(ONE, ONE + trueExp(-x)));

/** Values of the dtype of every magnitude, with its ends and the neighbours of powers of two. */
function samples({ integral, fractional }: FixedDType, seed: number, count = 150): number[] {
  const bits = integral + fractional;
  // A double has 53 bits, so the largest values are cut to that many.
  const cut = (units: bigint) =>
    (units >> BigInt(Math.max(units.toString(2).length - 53, 0))) <<
    BigInt(Math.max(units.toString(2).length - 53, 0));
  const anySize = fc
    .integer({ min: 1, max: bits })
    .chain((size) => fc.bigInt(1n << BigInt(size - 1), (1n << BigInt(size)) - 1n).map(cut));
  const ordinary = fc.noBias(fc.bigInt(1n, (1n << BigInt(Math.min(bits, fractional + 6))) - 1n)).map(cut);
  const edges = Array.from({ length: bits }, (_, size) => [
    1n << BigInt(size),
    cut((2n << BigInt(size)) - 1n),
  ]).flat();
  const units = [...edges, ...fc.sample(fc.oneof(anySize, ordinary), { seed, numRuns: count })];
  return units.map((unit) => Number(unit) / 2 ** fractional);
}

const signed = (values: number[]) => [0, ...values, ...values.map((x) => -x)];

/** The largest error, in units in the last place, after allowing a relative one. */
function worstError(
  sketch: Sketch,
  node: number,
  expected: bigint[],
  { fractional }: FixedDType,
  relative = 0n,
) {
  sketch.output(node, carole);
  const run = sketch.run();
  expect(run.compiled.width).toBe("declared");
  const errors = run.units().map((units, i) => {
    const gap = (units << (BITS - BigInt(fractional))) - expected[i];
    const beyond = (gap < 0n ? -gap : gap) - times(expected[i] < 0n ? -expected[i] : expected[i], relative);
    return Number((beyond << BigInt(fractional + 10)) >> BITS) / 1024;
  });
  expect(errors).toHaveLength(expected.length);
  return Math.max(...errors);
}

const DTYPES = [
  fixed(24, 40),
  fixed(14, 23),
  fixed(8, 27),
  fixed(20, 44),
  fixed(40, 12),
  fixed(3, 4),
  fixed(12, 0),
  fixed(1, 30),
];

describe.each(DTYPES)("at $name", (dtype) => {
  const { integral, fractional } = dtype;
  const positive = samples(dtype, integral);
  const check = (op, values: number[], oracle, relative = 0n) => {
    const s = new Sketch();
    const node = s.op(op, [s.input(dave, values, dtype)]);
    expect(worstError(s, node, values.map(real).map(oracle), dtype, relative)).toBeLessThanOrEqual(2);
  };

  test("sigmoid is within 2 units", () => check(sigmoid, signed(positive), trueSigmoid));
  test("sqrt is within 2 units", () => check(sqrt, [0, ...positive], trueSqrt));
  test("log is within 2 units", () => check(log, positive, trueLog));
  test("log2 is within 2 units", () => check(log2, positive, (x) => over(trueLog(x), trueLog(2n * ONE))));

  test("exp is within 2 units and a relative half unit", () => {
    const top =
      Math.floor((Math.min(integral, 115 - 2 * fractional) * Math.LN2 - 2 ** -20) * 2 ** fractional) /
      2 ** fractional;
    const values = [top, ...signed(positive)].filter(
      (x) => x <= top && Math.exp(x) < 2 ** integral - 2 ** -fractional,
    );
    check(exp, values, trueExp, ONE >> BigInt(fractional + 1));
  });

  test("div is within 2 units", () => {
    const [tops, bottoms] = [signed(samples(dtype, 1)), signed(samples(dtype, 2)).slice(1)];
    const pairs = tops
      .flatMap((x, i) => [1, 7, 31].map((stride) => [x, bottoms[(i * stride + stride) % bottoms.length]]))
      .concat(tops.map((x) => [x, 1]))
      .filter(([x, y]) => Math.abs(x / y) < 2 ** integral - 2 ** -fractional);
    const s = new Sketch();
    const node = s.op(
      div,
      [alice, bob].map((owner, side) =>
        s.input(
          owner,
          pairs.map((pair) => pair[side]),
          dtype,
        ),
      ),
    );
    expect(
      worstError(
        s,
        node,
        pairs.map(([x, y]) => over(real(x), real(y))),
        dtype,
      ),
    ).toBeLessThanOrEqual(2);
  });

  test.each([1, 2, 10, 15, 16, 70])("softmax of %i is within 2 units", (length) => {
    const pool = signed(positive);
    const near = pool.filter((x) => Math.abs(x) < 4);
    const rows = Array.from({ length: 12 }, (_, row) =>
      Array.from({ length }, (_, i) =>
        row === 0
          ? 0
          : (row % 2 ? pool : near).at(((row * 37 + i * 53) % near.length) - (row % 3 ? 0 : near.length)),
      ),
    );
    const expected = rows.flatMap((row) => {
      const terms = row.map((x) => trueExp(real(x) - real(Math.max(...row))));
      return terms.map((term) =>
        over(
          term,
          terms.reduce((a, b) => a + b),
        ),
      );
    });
    const s = new Sketch();
    const node = s.op(softmax, [s.input(alice, rows.flat(), dtype, [rows.length, length])], { axis: -1 });
    expect(worstError(s, node, expected, dtype)).toBeLessThanOrEqual(2);
  });

  test("mul is within 1 unit, up to the ring's headroom", () => {
    const [xs, ys] = [signed(positive), signed(positive).reverse()].map((values) => values.concat(positive));
    const pairs = xs
      .map((x, i) => [x, ys[i]])
      .filter(([x, y]) => Math.abs(x * y) < 2 ** (126 - 2 * fractional) * 0.999);
    const s = new Sketch();
    const node = s.op(
      mul,
      [bob, dave].map((owner, side) =>
        s.input(
          owner,
          pairs.map((pair) => pair[side]),
          dtype,
        ),
      ),
    );
    expect(
      worstError(
        s,
        node,
        pairs.map(([x, y]) => times(real(x), real(y))),
        dtype,
      ),
    ).toBeLessThan(1);
  });

  test.each([3, 1024, 1e9 + 7])("division by the public %d is within 1 unit", (divisor) => {
    const s = new Sketch();
    const values = signed(positive);
    const node = s.op(div, [s.input(alice, values, dtype), s.constant([divisor], dtype)]);
    expect(
      worstError(
        s,
        node,
        values.map((x) => real(x) / BigInt(divisor)),
        dtype,
      ),
    ).toBeLessThanOrEqual(1);
  });

  test("mean is within 1 unit", () => {
    const s = new Sketch();
    const values = [...positive, ...positive.map((x) => -x)].slice(
      0,
      3 * Math.floor((2 * positive.length) / 3),
    );
    const node = s.op(mean, [s.input(bob, values, dtype, [values.length / 3, 3])], { axes: [1] });
    const expected = Array.from(
      { length: values.length / 3 },
      (_, row) =>
        values
          .slice(3 * row, 3 * row + 3)
          .map(real)
          .reduce((a, b) => a + b) / 3n,
    );
    expect(worstError(s, node, expected, dtype)).toBeLessThanOrEqual(1);
  });
});

// The protocols that promise exact results, against BigInt arithmetic and a real AES.
import { gcm } from "@noble/ciphers/aes.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bool, fixed, int, int64, ring64, uint, uint64 } from "#ir/dtype.ts";
import { abs, add, maximum, mul, neg, relu, sub } from "#ir/ops/arithmetic.ts";
import { decrypt } from "#ir/ops/ciphers.ts";
import { cast } from "#ir/ops/conversions.ts";
import {
  and,
  equal,
  greater,
  greaterEqual,
  less,
  lessEqual,
  mux,
  not,
  notEqual,
  or,
  xor,
} from "#ir/ops/logic.ts";
import { dot } from "#ir/ops/matrices.ts";
import { identity } from "#ir/ops/rearrange.ts";
import { argmax, min } from "#ir/ops/reductions.ts";
import {
  alice,
  bob,
  carole,
  dave,
  integerTensor,
  mirror,
  rep,
  Sketch,
  WIDE,
} from "#pipeline/testing/sketch.ts";

const COMPARISONS = [
  [less, (x, y) => x < y],
  [lessEqual, (x, y) => x <= y],
  [greater, (x, y) => x > y],
  [greaterEqual, (x, y) => x >= y],
  [equal, (x, y) => x === y],
  [notEqual, (x, y) => x !== y],
] as const;

/** Every pair, as two columns. */
const pairs = (values) => [values.flatMap((x) => values.map(() => x)), values.flatMap(() => values)];

describe.each([fixed(14, 23), fixed(8, 27), fixed(20, 32), fixed(2, 1), fixed(1, 0)])("at $name", (dtype) => {
  const [unit, top] = [2 ** -dtype.fractional, 2 ** dtype.integral - 2 ** -dtype.fractional];
  const values = [0, unit, top - unit, top, Math.floor(top / 2)].flatMap((x) => [x, 0 - x]);
  const [xs, ys] = pairs(values);

  test("comparisons and selections are exact at the ends of the range, and between neighbours", () => {
    const s = new Sketch();
    const [x, y] = [s.input(alice, xs, dtype), s.input(dave, ys, dtype)];
    const cases = [
      ...COMPARISONS.map(([op, holds]) => [s.op(op, [x, y]), (a, b) => BigInt(holds(a, b))]),
      [s.op(maximum, [x, y]), Math.max],
      [s.op(relu, [x]), (a) => Math.max(a, 0)],
      [s.op(abs, [s.op(sub, [x, y])]), (a, b) => Math.abs(a - b)],
      [s.op(mux, [s.op(less, [x, y]), y, s.constant([1], dtype)]), (a, b) => (a < b ? b : 1)],
      [s.op(cast, [x], { dtype: int64 }), (a) => BigInt(Math.trunc(a))],
      [s.op(cast, [x], { dtype: bool }), (a) => BigInt(a !== 0)],
    ].map(([node, expected]) => [s.output(node), expected]);
    for (let seed = 0; seed < 5; seed++) {
      const run = s.run(seed);
      for (const [node, expected] of cases)
        expect(run.values(node)).toEqual(xs.map((a, i) => expected(a, ys[i])));
    }
  });
});

test("argmax takes the first of equals, along any axis, past 256 entries", () => {
  const values = Array.from({ length: 600 }, (_, i) =>
    i === 290 || i === 299 || i === 301 ? 7 : (i * 37) % 5,
  );
  const s = new Sketch();
  const x = s.input(alice, values, WIDE, [2, 300]);
  const [along, down, least] = [
    s.op(argmax, [x], { axis: -1 }),
    s.op(argmax, [x], { axis: 0 }),
    s.op(min, [x], { axes: [1] }),
  ].map((node) => s.output(node));
  const run = s.run();
  expect(run.values(along)).toEqual([290n, 1n]);
  expect(run.values(down)).toEqual(values.slice(0, 300).map((x, i) => BigInt(values[300 + i] > x)));
  expect(run.values(least)).toEqual([0, 0]);
});

describe.each([int64, uint64, int(32), uint(32), int(8), ring64])("on $name", (dtype) => {
  const isSigned = dtype.kind === "ring" || dtype.signed;
  const wrap = (x) => (isSigned ? BigInt.asIntN(dtype.bits, x) : BigInt.asUintN(dtype.bits, x));
  const shown = (x) => (dtype.kind === "ring" ? BigInt.asUintN(64, x) : wrap(x));
  const half = 1n << BigInt(dtype.bits - 1);
  const [xs, ys] = pairs(
    [
      0n,
      1n,
      -1n,
      5n,
      half,
      half - 1n,
      ...fc.sample(fc.noBias(fc.bigInt(0n, 2n * half)), { seed: 3, numRuns: 3 }),
    ].map(wrap),
  );

  test.each([rep, alice])(
    "arithmetic wraps as NumPy's does, and comparisons see the wrapped value, on $name",
    (place) => {
      const s = new Sketch();
      const at = (op, operands, attributes = {}) => s.op(op, operands, attributes, place);
      const [x, y] = [s.tensor(bob, integerTensor(dtype, xs)), s.tensor(dave, integerTensor(dtype, ys))];
      const [total, gap, product] = [add, sub, mul].map((op) => at(op, [x, y]));
      const cases = [
        [total, (a, b) => shown(a + b)],
        [at(neg, [product]), (a, b) => shown(-a * b)],
        [at(abs, [gap]), (a, b) => shown(wrap(a - b) < 0n ? -wrap(a - b) : a - b)],
        [at(maximum, [total, y]), (a, b) => shown(wrap(a + b) > b ? a + b : b)],
        [at(mux, [at(less, [x, y]), product, x]), (a, b) => shown(a < b ? a * b : a)],
        [at(cast, [gap], { dtype: int(16) }), (a, b) => BigInt.asIntN(16, wrap(a - b))],
        [at(cast, [total], { dtype: uint64 }), (a, b) => BigInt.asUintN(64, wrap(a + b))],
        [at(cast, [gap], { dtype: bool }), (a, b) => BigInt(a !== b)],
        ...COMPARISONS.map(([op, holds]) => [at(op, [gap, y]), (a, b) => BigInt(holds(wrap(a - b), b))]),
      ].map(([node, expected]) => [s.output(node), expected]);
      const inner = s.output(at(dot, [total, y]));
      const run = s.run();
      for (const [node, expected] of cases)
        expect(run.values(node)).toEqual(xs.map((a, i) => expected(a, ys[i])));
      expect(run.values(inner)).toEqual([shown(xs.reduce((sum, a, i) => sum + (a + ys[i]) * ys[i], 0n))]);
    },
  );
});

test.each([bob, mirror])("logic follows its truth tables, with the second operand on $name", (place) => {
  const s = new Sketch();
  const x = s.tensor(alice, integerTensor(bool, [0n, 0n, 1n, 1n]));
  const y = s.op(identity, [s.tensor(bob, integerTensor(bool, [0n, 1n, 0n, 1n]))], {}, place);
  const tables = [
    [and, "0001"],
    [or, "0111"],
    [xor, "0110"],
    [equal, "1001"],
    [less, "0100"],
  ].map(([op, table]) => [s.op(op, [x, y]), table]);
  tables.push(
    [s.op(not, [x]), "1100"],
    [s.op(mux, [y, x, s.op(not, [x])]), "1001"],
    [s.op(cast, [s.op(xor, [x, y])], { dtype: WIDE }), "0110"],
  );
  const outputs = tables.map(([node, table]) => [s.output(node), table]);
  const run = s.run();
  for (const [node, table] of outputs) expect(run.values(node).join("")).toBe(table);
});

describe.each([rep, carole])("decrypting on $name", (place) => {
  const plaintexts = [1.5, -2.25, 0, 16_000_000.125];
  const bitsOf = (bytes) =>
    [...bytes].flatMap((byte) => Array.from({ length: 8 }, (_, bit) => BigInt((byte >> (7 - bit)) & 1)));
  const columns = (rows) =>
    integerTensor(
      bool,
      rows[0].flatMap((_, bit) => rows.map((row) => row[bit])),
      [rows[0].length, rows.length],
    );

  test.each(["one key", "a key each"])("undoes AES-GCM under %s", (keying) => {
    const keys = plaintexts.map((_, i) =>
      Uint8Array.from({ length: 16 }, (_, j) => 17 * j + (keying === "one key" ? 3 : 31 * i)),
    );
    const ciphertexts = plaintexts.map((value, i) => {
      const nonce = Uint8Array.from({ length: 12 }, (_, j) => 5 * j + i);
      const block = Buffer.from(
        BigInt.asUintN(128, BigInt(value * 2 ** 40))
          .toString(16)
          .padStart(32, "0"),
        "hex",
      );
      return bitsOf([...nonce, ...gcm(keys[i], nonce).encrypt(block).subarray(0, 16)]);
    });
    const s = new Sketch();
    const key = s.tensor(
      bob,
      keying === "one key" ? integerTensor(bool, bitsOf(keys[0])) : columns(keys.map(bitsOf)),
    );
    const result = s.output(
      s.op(decrypt, [key, s.tensor(alice, columns(ciphertexts))], { dtype: WIDE }, place),
    );
    expect(s.run().values(result)).toEqual(plaintexts);
  });
});

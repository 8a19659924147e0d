import { describe, expect, test } from "vitest";
import { bool, type DType, float32, float64, int, int64, planes, ring64, ring128, uint } from "#ir/dtype.ts";
import type { Op } from "#ir/op.ts";
import { abs, add, addN, div, maximum, minimum, mul, neg, relu, sub } from "#ir/ops/arithmetic.ts";
import { cast, decode, encode } from "#ir/ops/conversions.ts";
import { exp, log, log2, sigmoid, sqrt } from "#ir/ops/functions.ts";
import * as logic from "#ir/ops/logic.ts";
import { field, reconstruct, shiftLeft } from "#ir/ops/words.ts";
import { at, forRandom, ordered, type Plain, run, tabulate, type Value, wrap } from "./testing/arrays.ts";

const FLOATS = [float32, float64];
const RINGS = [ring64, ring128];
const INTEGERS = [8, 16, 32, 64].flatMap((bits) => [int(bits), uint(bits)]);
const NUMERIC = [...FLOATS, ...RINGS, ...INTEGERS, int(13), uint(200)];

// JavaScript's operators work on two numbers and on two bigints alike, so the models are typed loosely.
type Model = (values: number[], dtype: DType) => Value | boolean;

const isNan = (x: number) => Number.isNaN(x);
const larger = (x: number, y: number) => (x > y || isNan(x) ? x : y);
const smaller = (x: number, y: number) => (x < y || isNan(x) ? x : y);

const CASES: [Op, DType[], arity: number | "any", Model][] = [
  [add, NUMERIC, 2, ([x, y]) => x + y],
  [addN, NUMERIC, "any", (terms, dtype) => terms.reduce((x, y) => wrap(dtype, x + y) as number)],
  [sub, NUMERIC, 2, ([x, y]) => x - y],
  [neg, NUMERIC, 1, ([x]) => -x],
  [mul, NUMERIC, 2, ([x, y]) => x * y],
  [div, FLOATS, 2, ([x, y]) => x / y],
  [div, RINGS, 2, ([x, y], dtype) => (y ? (wrap(dtype, x) as bigint) / (wrap(dtype, y) as bigint) : 0n)],
  [abs, NUMERIC, 1, ([x]) => (x < 0 || Object.is(x, -0) ? -x : x)],
  [relu, NUMERIC, 1, ([x]) => larger(x, 0)],
  [maximum, NUMERIC, "any", (values) => values.reduce(larger)],
  [minimum, NUMERIC, "any", (values) => values.reduce(smaller)],
  [sqrt, FLOATS, 1, ([x]) => Math.sqrt(x)],
  [exp, FLOATS, 1, ([x]) => Math.exp(x)],
  [log, FLOATS, 1, ([x]) => Math.log(x)],
  [log2, FLOATS, 1, ([x]) => Math.log2(x)],
  [logic.less, [...NUMERIC, bool], 2, ([x, y]) => x < y],
  [logic.lessEqual, [...NUMERIC, bool], 2, ([x, y]) => x <= y],
  [logic.greater, [...NUMERIC, bool], 2, ([x, y]) => x > y],
  [logic.greaterEqual, [...NUMERIC, bool], 2, ([x, y]) => x >= y],
  [logic.equal, [...NUMERIC, bool], 2, ([x, y]) => x === y],
  [logic.notEqual, [...NUMERIC, bool], 2, ([x, y]) => x !== y],
  [logic.and, [bool, ...RINGS], 2, ([x, y]) => x & y],
  [logic.or, [bool], 2, ([x, y]) => x | y],
  [logic.xor, [bool, ...RINGS], 2, ([x, y]) => x ^ y],
  [logic.not, [bool], 1, ([x]) => !x],
];

function mapped<V extends Value>(x: Plain<V>, dtype: DType, rule: (value: V) => Value): Plain {
  return tabulate(dtype, x.shape, (index) => rule(at(x, index)));
}

function vector(dtype: DType, values: Value[]): Plain {
  return { dtype, shape: [values.length], values };
}

describe("ops on broadcast operands", () => {
  for (const [op, dtypes, arity, model] of CASES) {
    test(`${op.name} on ${dtypes.length} dtypes`, () => {
      for (const dtype of dtypes) {
        forRandom(8, (source) => {
          const shape = source.shape();
          const length = arity === "any" ? 1 + source.below(9) : arity;
          const operands = Array.from({ length }, () => source.tensor(dtype, source.within(shape)));
          const result = run(op, {}, ...operands);
          const expected = tabulate(result.dtype, result.shape, (index) => {
            const value = model(operands.map((x) => ordered(dtype, at(x, index))) as number[], dtype);
            return typeof value === "boolean" ? BigInt(value) : value;
          });
          expect(result).toEqual(expected);
        });
      }
    });
  }

  test("mux selects, so a NaN that is not chosen leaves no trace", () =>
    forRandom(150, (source) => {
      const dtype = source.pick([...NUMERIC, bool, planes]);
      const shape = source.shape(1);
      const selector = source.tensor(bool, source.within(shape));
      const [x, y] = [shape, dtype === planes ? shape : source.within(shape)].map((own) =>
        source.tensor(dtype, own),
      );
      const expected = tabulate(dtype, shape, (index) => at(at(selector, index) ? x : y, index));
      expect(run(logic.mux, {}, selector, x, y)).toEqual(expected);
    }));

  test("xor on planes", () =>
    forRandom(20, (source) => {
      const shape = [source.below(4), source.below(300)];
      const [x, y] = [shape, shape].map((own) => source.tensor<bigint>(planes, own));
      expect(run(logic.xor, {}, x, y)).toEqual(
        tabulate(planes, shape, (index) => at(x, index) ^ at(y, index)),
      );
    }));

  test("sigmoid keeps its precision in both tails", () => {
    const inputs = [-Infinity, -800, -700, -30, -1, 0, 2, 40, 800, Infinity];
    const { values } = run(sigmoid, {}, vector(float64, inputs));
    for (const [position, x] of inputs.entries()) {
      const expected = 1 / (1 + Math.exp(-x));
      expect(Math.abs((values[position] as number) - expected)).toBeLessThanOrEqual(expected * 1e-15);
    }
  });
});

describe("conversions", () => {
  test("cast from integers, bools and rings", () =>
    forRandom(400, (source) => {
      const from = source.pick([...INTEGERS, ...RINGS, bool]);
      const to = source.pick([...INTEGERS, ...RINGS, bool, float64]);
      const x = source.tensor<bigint>(from, [9]);
      const expected = mapped(x, to, (value) =>
        to === bool && from.kind !== "ring"
          ? BigInt(value !== 0n)
          : to === float64
            ? ordered(from, value)
            : value,
      );
      expect(run(cast, { dtype: to }, x)).toEqual(expected);
    }));

  test("cast from floats", () =>
    forRandom(100, (source) => {
      const to = source.pick([...INTEGERS, ...FLOATS, bool]);
      const x = tabulate(source.pick(FLOATS), [9], () => source.finite()) as Plain<number>;
      const expected = mapped(x, to, (value) =>
        to === bool ? 1 : to.kind === "int" ? Math.trunc(value) : value,
      );
      expect(run(cast, { dtype: to }, x)).toEqual(expected);
    }));

  test("floats that do not fit are cast as NumPy casts them on x86", () => {
    const x = vector(float64, [NaN, -Infinity, 1e30, -1.5, 300.7, 3e9, 1e19]);
    const [min32, min64] = [-(2n ** 31n), -(2n ** 63n)];
    const as = (dtype: DType) => run(cast, { dtype }, x).values;
    expect(as(uint(8))).toEqual([0n, 0n, 0n, 255n, 44n, 0n, 0n]);
    expect(as(int(32))).toEqual([min32, min32, min32, -1n, 300n, min32, min32]);
    expect(as(int64)).toEqual([min64, min64, min64, -1n, 300n, 3000000000n, min64]);
    expect(as(uint(64))).toEqual([-min64, -min64, 0n, 2n ** 64n - 1n, 300n, 3000000000n, 10n ** 19n]);
  });

  test("encode rounds ties to even", () => {
    const { values } = run(encode, { fractional: 1 }, vector(float64, [0.25, 0.75, 1.25, -0.25, -0.75, 0.3]));
    expect(values.map((value) => ordered(ring128, value))).toEqual([0n, 2n, 2n, 0n, -2n, 1n]);
  });

  test("encode and decode scale exactly", () =>
    forRandom(60, (source) => {
      const fractional = source.below(60);
      const x = source.tensor<bigint>(source.pick(RINGS), source.shape());
      const decoded = mapped(x, float64, (value) => Number(ordered(x.dtype, value)) / 2 ** fractional);
      expect(run(decode, { fractional }, x)).toEqual(decoded);
      const scaled = mapped(decoded as Plain<number>, ring128, (value) => value * 2 ** fractional);
      expect(run(encode, { fractional }, decoded)).toEqual(scaled);
    }));
});

describe("ops on words", () => {
  test("field", () =>
    forRandom(300, (source) => {
      const [from, dtype] = [source.pick(RINGS), source.pick(RINGS)];
      const width = from === ring64 ? 64 : 128;
      const offset = source.pick([0, 63, source.below(width)]);
      const bits = source.pick([width - offset, 1 + source.below(width - offset)]);
      const signed = source.pick([false, true]);
      const x = source.tensor<bigint>(from, [5]);
      const expected = mapped(x, dtype, (value) =>
        (signed ? BigInt.asIntN : BigInt.asUintN)(bits, value >> BigInt(offset)),
      );
      expect(run(field, { offset, bits, signed, dtype }, x)).toEqual(expected);
    }));

  test("shift_left", () =>
    forRandom(100, (source) => {
      const amount = source.pick([0, 64, source.below(128), source.below(64)]);
      const x = source.tensor<bigint>(source.pick(RINGS), [5]);
      expect(run(shiftLeft, { amount }, x)).toEqual(mapped(x, x.dtype, (value) => value << BigInt(amount)));
    }));

  test("reconstruct", () =>
    forRandom(100, (source) => {
      const [dtype, shape] = [source.pick(RINGS), source.shape()];
      const bits = 1 + source.below(dtype === ring64 ? 64 : 128);
      const shapes = [shape, source.within(shape), source.within(shape)].slice(0, 1 + source.below(3));
      const parts = shapes.map((own) => source.tensor<bigint>(dtype, own));
      const secret = (index: number[]) => parts.map((part) => at(part, index)).reduce((x, y) => x - y);
      expect(run(reconstruct, { bits }, ...parts)).toEqual(
        tabulate(ring128, shape, (index) => BigInt.asIntN(bits, secret(index))),
      );
    }));
});

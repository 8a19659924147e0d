import { describe, expect, test } from "vitest";
import { type DType, float32, float64, int, ring64, ring128, uint, uint64 } from "#ir/dtype.ts";
import { softmax } from "#ir/ops/functions.ts";
import { dot, inverse } from "#ir/ops/matrices.ts";
import { argmax, max, mean, min, sum } from "#ir/ops/reductions.ts";
import { finish } from "#ir/task.ts";
import { floatsOf, floatTensor } from "#ir/tensor.ts";
import { KernelFault } from "./fault.ts";
import { at, forRandom, ordered, type Plain, run, runtime, tabulate, type Value } from "./testing/arrays.ts";

const EXACT = [int(8), uint(16), int(32), int(64), uint(64), ring64, ring128];
const NUMERIC = [...EXACT, float32, float64];

/** Applies the rule to the elements that each element of the result gathers. */
function reduced(x: Plain, axes: number[], dtype: DType, rule: (values: Value[]) => Value): Plain {
  const kept = x.shape.flatMap((_, axis) => (axes.includes(axis) ? [] : axis));
  const [outer, inner] = [kept, axes].map((some) => some.map((axis) => x.shape[axis]));
  const order = [...kept, ...axes];
  return tabulate(dtype, outer, (first) => {
    const gathered = tabulate(x.dtype, inner, (rest) =>
      at(
        x,
        x.shape.map((_, axis) => [...first, ...rest][order.indexOf(axis)]),
      ),
    );
    return rule(gathered.values.map((value) => ordered(x.dtype, value)));
  });
}

const best = (beats: (x: Value, y: Value) => boolean) => (values: Value[]) =>
  values.find(Number.isNaN) ?? values.reduce((x, y) => (beats(x, y) ? x : y));

test("sum of integers", () =>
  forRandom(200, (source) => {
    const x = source.tensor(source.pick(EXACT), source.shape());
    const axes = x.shape.flatMap((_, axis) => source.pick([[], [axis]]));
    const expected = reduced(x, axes, x.dtype, (values) => (values as bigint[]).reduce((a, b) => a + b, 0n));
    expect(run(sum, { axes }, x)).toEqual(expected);
  }));

test("sum and mean of whole floats, along any axes", () =>
  forRandom(200, (source) => {
    const x = tabulate(source.pick([float32, float64]), source.shape(), () => source.below(100));
    const axes = x.shape.flatMap((_, axis) => source.pick([[], [axis]]));
    const total = (values: Value[]) => (values as number[]).reduce((a, b) => a + b, 0);
    expect(run(sum, { axes }, x)).toEqual(reduced(x, axes, x.dtype, total));
    expect(run(mean, { axes }, x)).toEqual(
      reduced(x, axes, x.dtype, (values) => total(values) / values.length),
    );
  }));

test("max, min and argmax", () =>
  forRandom(300, (source) => {
    const x = source.tensor(
      source.pick(NUMERIC),
      source.shape(1).map((length) => length || 1),
    );
    const axis = source.below(x.shape.length);
    const axes = x.shape.flatMap((_, other) => (other === axis ? axis : source.pick([[], [other]])));
    const [largest, smallest] = [best((a, b) => a > b), best((a, b) => a < b)];
    expect(run(max, { axes }, x)).toEqual(reduced(x, axes, x.dtype, largest));
    expect(run(min, { axes }, x)).toEqual(reduced(x, axes, x.dtype, smallest));
    const position = (values: Value[]) => values.findIndex((value) => [value].includes(largest(values)));
    expect(run(argmax, { axis }, x)).toEqual(reduced(x, [axis], uint64, position));
  }));

describe("sums round as NumPy's do", () => {
  // In NumPy 2: x = (1e6 / (np.arange(size) % 1009 - 504.3)).astype(dtype).reshape(shape), then the last
  // element of x.sum(axes) and of x.mean(axes).
  test.each([
    { dtype: float64, shape: [7], axes: null, expected: [-13963.916662611628, -1994.8452375159468] },
    { dtype: float64, shape: [129], axes: null, expected: [-295105.09272392286, -2287.636377704828] },
    { dtype: float64, shape: [100003], axes: null, expected: [-226336168.12220415, -2263.2937824085693] },
    { dtype: float32, shape: [100003], axes: null, expected: [-226336176.0, -2263.2939453125] },
    { dtype: float64, shape: [9000001], axes: null, expected: [-20371320467.566315, -2263.479800454057] },
    { dtype: float64, shape: [30, 501], axes: [1], expected: [-916051.9872736768, -1828.4470803865804] },
    { dtype: float64, shape: [501, 30], axes: [0], expected: [-3428770.519577517, -6843.8533324900545] },
    { dtype: float32, shape: [5, 40, 41], axes: [1, 2], expected: [3438287.75, 2096.516845703125] },
    { dtype: float64, shape: [5, 6, 300], axes: [0, 2], expected: [-2548205.1781654004, -1698.803452110267] },
    { dtype: float64, shape: [3, 333, 1], axes: [1], expected: [1120293.0306322859, 3364.2433352320895] },
  ])("$dtype.name $shape along $axes", ({ dtype, shape, axes, expected }) => {
    const Floats = dtype === float32 ? Float32Array : Float64Array;
    const values = new Floats(shape.reduce((a, b) => a * b));
    for (let i = 0; i < values.length; i++) values[i] = 1e6 / ((i % 1009) - 504.3);
    const x = { dtype, shape, bytes: new Uint8Array(values.buffer) };
    const results = [sum, mean].map((op) => finish(runtime.evaluate(op, { axes }, [x])));
    expect(results.map(({ bytes }) => new Floats(bytes.buffer as ArrayBuffer).at(-1))).toEqual(expected);
  });
});

test("softmax does not overflow", () =>
  forRandom(60, (source) => {
    const small = tabulate(float64, source.shape(1), () => source.below(160) / 8) as Plain<number>;
    const axis = source.below(small.shape.length);
    const totals = reduced(small, [axis], float64, (values) =>
      (values as number[]).reduce((a, b) => a + Math.exp(b), 0),
    );
    const expected = tabulate(
      float64,
      small.shape,
      (index) => Math.exp(at(small, index)) / (at(totals, index.toSpliced(axis, 1)) as number),
    );
    const large = { ...small, values: small.values.map((value) => value + 5000) };
    const { values } = run(softmax, { axis: axis - small.shape.length }, large);
    expect(values).toEqual(expected.values.map((value) => expect.closeTo(value as number, 13)));
  }));

test("dot", () =>
  forRandom(300, (source) => {
    const dtype = source.pick(NUMERIC);
    const left = source.shape(1);
    const depth = left[left.length - 1];
    const [x, y] = [left, [depth, ...source.shape(0, 1)]].map((shape) => source.tensor<number>(dtype, shape));
    const round = dtype === float32 ? Math.fround : (value: number) => value;
    const expected = tabulate(dtype, [...left.slice(0, -1), ...y.shape.slice(1)], (index) => {
      const [row, column] = [index.slice(0, left.length - 1), index.slice(left.length - 1)];
      let total = (dtype.kind === "float" ? 0 : 0n) as number;
      for (let k = 0; k < depth; k++)
        total = round(total + round(at(x, [...row, k]) * at(y, [k, ...column])));
      return total;
    });
    expect(run(dot, {}, x, y)).toEqual(expected);
  }));

describe("inverse", () => {
  test("times the matrix is the identity", () =>
    forRandom(40, (source) => {
      const size = source.below(12);
      const dtype = source.pick([float32, float64]);
      // The large entries lie off the diagonal, so rows must be swapped.
      const x = tabulate(dtype, [size, size], ([i, j]) =>
        j === (i + 1) % size ? 2000 : i === j ? 0 : source.finite(),
      );
      const identity = tabulate(float64, x.shape, ([i, j]) => +(i === j)).values;
      const product = run(dot, {}, x, run(inverse, {}, x)).values;
      expect(product).toEqual(
        identity.map((value) => expect.closeTo(value as number, dtype === float32 ? 5 : 12)),
      );
    }));

  test("copes with entries of very different sizes", () => {
    const x = floatTensor([2, 2], [2 ** -80, 0, 0, 2 ** 80]);
    expect([...floatsOf(finish(runtime.evaluate(inverse, {}, [x])))]).toEqual([2 ** 80, 0, 0, 2 ** -80]);
  });

  test("of a singular matrix is a fault that loses no memory", () => {
    const before = runtime.arena.liveBytes;
    const attempt = () => finish(runtime.evaluate(inverse, {}, [floatTensor([2, 2], [1, 2, 2, 4])]));
    expect(attempt).toThrow(new KernelFault("This matrix is singular, so it has no inverse."));
    expect(runtime.arena.liveBytes).toBe(before);
  });
});

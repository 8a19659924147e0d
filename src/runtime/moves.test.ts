import { expect, test } from "vitest";
import { bool, float32, float64, int, int64, planes, ring64, ring128, uint } from "#ir/dtype.ts";
import { denseLayout, type Layout } from "#ir/loops/layout.ts";
import { concatenate, count, indexAxis, type Range, select, slice } from "#ir/ops/indexing.ts";
import {
  atLeast2d,
  broadcastTo,
  expandDims,
  identity,
  reshape,
  squeeze,
  transpose,
} from "#ir/ops/rearrange.ts";
import { extents, fill } from "#ir/ops/sources.ts";
import { finish } from "#ir/task.ts";
import { keyType } from "#ir/type.ts";
import {
  at,
  forRandom,
  launchOn,
  run,
  runtime,
  type Source,
  tabulate,
  toPlain,
  toTensor,
} from "./testing/arrays.ts";

const DTYPES = [bool, uint(8), int(16), float32, float64, ring64, ring128, int(200), planes, planes, planes];

/** Planes need an axis to count them. */
function anyTensor(source: Source, minRank = 0) {
  const dtype = source.pick(DTYPES);
  return source.tensor(dtype, source.shape(minRank + (dtype === planes ? 1 : 0)));
}

function shuffled(source: Source, length: number) {
  const order: number[] = [];
  for (let axis = 0; axis < length; axis++) order.splice(source.below(axis + 1), 0, axis);
  return order;
}

/** Python's own steps for a slice. */
function positionsOf([start, stop, step]: Range, length: number) {
  const [lowest, highest] = step > 0 ? [0, length] : [-1, length - 1];
  const clip = (index: number) => Math.min(Math.max(index < 0 ? index + length : index, lowest), highest);
  const end = stop === null ? (step > 0 ? highest : lowest) : clip(stop);
  const positions = [];
  let position = start === null ? (step > 0 ? lowest : highest) : clip(start);
  for (; step > 0 ? position < end : position > end; position += step) positions.push(position);
  return positions;
}

test("slice", () =>
  forRandom(400, (source) => {
    const x = anyTensor(source);
    const bound = () => source.pick([null, null, source.below(12) - 6]);
    const ranges = x.shape
      .slice(0, source.below(x.shape.length + 1))
      .map((): Range => [bound(), bound(), source.pick([1, 1, 2, -1, -3])]);
    const picks = x.shape.map((length, axis) => positionsOf(ranges[axis] ?? [null, null, 1], length));
    const shape = picks.map(({ length }) => length);
    const expected = tabulate(x.dtype, shape, (index) =>
      at(
        x,
        index.map((i, axis) => picks[axis][i]),
      ),
    );
    expect(run(slice, { ranges }, x)).toEqual(expected);
  }));

test("index_axis", () =>
  forRandom(200, (source) => {
    const x = anyTensor(source, 1);
    const axis = source.below(x.shape.length);
    if (x.shape[axis] === 0) return;
    const position = source.below(x.shape[axis]);
    const attributes = {
      axis: source.pick([axis, axis - x.shape.length]),
      index: source.pick([position, position - x.shape[axis]]),
    };
    const expected = tabulate(x.dtype, x.shape.toSpliced(axis, 1), (index) =>
      at(x, index.toSpliced(axis, 0, position)),
    );
    expect(run(indexAxis, attributes, x)).toEqual(expected);
  }));

test("transpose", () =>
  forRandom(200, (source) => {
    const x = anyTensor(source);
    const axes = source.pick([null, shuffled(source, x.shape.length)]);
    const order = axes ?? x.shape.map((_, axis) => axis).reverse();
    const shape = order.map((axis) => x.shape[axis]);
    const expected = tabulate(x.dtype, shape, (index) =>
      at(
        x,
        index.map((_, axis) => index[order.indexOf(axis)]),
      ),
    );
    expect(run(transpose, { axes }, x)).toEqual(expected);
  }));

test("broadcast", () =>
  forRandom(200, (source) => {
    const shape = source.shape(1);
    const own = source.within(shape);
    const x = source.tensor(source.pick(DTYPES), own.length ? own : [1]);
    expect(run(broadcastTo, { shape }, x)).toEqual(tabulate(x.dtype, shape, (index) => at(x, index)));
  }));

test("ops that keep the order of the elements", () =>
  forRandom(150, (source) => {
    const x = anyTensor(source);
    const shape = [1, ...shuffled(source, x.shape.length).map((axis) => x.shape[axis])];
    const expanded = run(expandDims, { axes: [0, -1] }, x);
    expect(expanded).toEqual({ ...x, shape: [1, ...x.shape, 1] });
    expect(run(squeeze, { axes: [0, -1] }, expanded)).toEqual(x);
    expect(run(reshape, { shape }, x)).toEqual({ ...x, shape });
    expect(run(atLeast2d, { column: true }, x).values).toEqual(x.values);
    expect(run(identity, {}, x)).toEqual(x);
  }));

test("identity copies a key", () => {
  const key = { type: keyType, bytes: Uint8Array.from({ length: 16 }, (_, byte) => byte) };
  expect(launchOn(identity, {}, [key])).toEqual(key);
});

test("a reshape is a view exactly when some strides give the same order", () =>
  forRandom(500, (source) => {
    const positions = ({ offset, shape, strides }: Layout) =>
      tabulate(float64, shape, (index) => index.reduce((sum, i, axis) => sum + i * strides[axis], offset))
        .values as number[];
    const dense = denseLayout(source.pick([[2, 3, 4], [4, 1, 6], [24], [2, 2, 6]]));
    const order = shuffled(source, dense.shape.length);
    const strides = order.map((axis) => dense.strides[axis] * source.pick([1, 1, 1, 2, -1, 0]));
    const layout = { offset: 100, shape: order.map((axis) => dense.shape[axis]), strides };
    const shape = source.pick([[24], [6, 4], [2, 12], [2, 1, 3, 4], [4, 3, 2, 1], [2, 2, 2, 3]]);
    const wanted = positions(layout);
    const implied = denseLayout(shape).strides.map((step) => (wanted[step] ?? 0) - wanted[0]);
    const isPossible = String(positions({ offset: 100, shape, strides: implied })) === String(wanted);
    const view = reshape.view?.(layout, shape, { shape });
    expect(view && positions(view)).toEqual(isPossible ? wanted : undefined);
  }));

test("concatenate", () =>
  forRandom(200, (source) => {
    const [dtype, base] = [source.pick(DTYPES), source.shape(1)];
    const axis = source.below(base.length);
    const parts = Array.from({ length: 1 + source.below(4) }, () =>
      source.tensor(dtype, base.with(axis, source.below(4))),
    );
    const owners = parts.flatMap((part) =>
      Array.from({ length: part.shape[axis] }, (_, own) => ({ part, own })),
    );
    const expected = tabulate(dtype, base.with(axis, owners.length), (index) => {
      const { part, own } = owners[index[axis]];
      return at(part, index.with(axis, own));
    });
    expect(run(concatenate, { axis: axis - base.length }, ...parts)).toEqual(expected);
  }));

test("count and select", () =>
  forRandom(150, (source) => {
    const x = anyTensor(source, 1);
    const axis = source.below(x.shape.length);
    const mask = source.tensor(bool, [x.shape[axis]]);
    const kept = mask.values.flatMap((holds, position) => (holds ? position : []));
    const size = finish(runtime.evaluate(count, { variable: "n" }, [toTensor(mask)]));
    expect(toPlain(size)).toEqual({ dtype: int64, shape: [], values: [BigInt(kept.length)] });
    const expected = tabulate(x.dtype, x.shape.with(axis, kept.length), (index) =>
      at(x, index.with(axis, kept[index[axis]])),
    );
    expect(run(select, { axis, shape: [kept.length] }, x, mask)).toEqual(expected);
  }));

test("fill", () =>
  forRandom(100, (source) => {
    const { dtype, shape } = anyTensor(source);
    const value = source.pick([0n, 1n, -1n, source.bits(128)]);
    expect(run(fill, { value, dtype, shape })).toEqual(tabulate(dtype, shape, () => value));
  }));

test("extents", () => {
  expect(run(extents, { shape: [3, 0, 2 ** 40] }).values).toEqual([3n, 0n, 2n ** 40n]);
});

import { addDims, ceilDivideDim, type Dim, maxDim, mayEqual, minDim, subtractDims } from "../dim.ts";
import { int64 } from "../dtype.ts";
import * as e from "../loops/expressions.ts";
import { compress, join, moving } from "../loops/library/moves.ts";
import { reduce } from "../loops/structured.ts";
import { defineOp, TypeFault } from "../op.ts";
import { formatShape } from "../shape.ts";
import { tensorType } from "../type.ts";
import { ANY, alike, reshaped, resolveAxis, tensorAt } from "./typing.ts";

/** Python's `start:stop:step`. */
export type Range = readonly [start: number | null, stop: number | null, step: number];

/** How many elements a range picks from an axis, and the position of the first. */
export function resolveRange([start, stop, step]: Range, length: Dim): { first: Dim; count: Dim } {
  if (step === 0) throw new TypeFault("cannot step by zero");
  // Positions are counted between elements, so that walking backwards never needs -1.
  const shift = step < 0 ? 1 : 0;
  const boundary = (index: number): Dim =>
    index < 0 ? maxDim(addDims(length, index + shift), 0) : minDim(index + shift, length);
  const [low, high] = step > 0 ? [start, stop] : [stop, start];
  const [from, to] = [low === null ? 0 : boundary(low), high === null ? length : boundary(high)];
  return {
    first: step > 0 ? from : subtractDims(to, 1),
    count: ceilDivideDim(maxDim(subtractDims(to, from), 0), Math.abs(step)),
  };
}

export const slice = defineOp<{ ranges: readonly Range[] }>({
  name: "slice",
  doc: "A range of each of the leading axes, as in x[a:b, c:d:e].",
  inputs: ["x"],
  traits: ["moves", "modular"],
  infer: (operands, { ranges }) => {
    const [type] = operands;
    if (type.kind === "shape") {
      if (type.dims === null) return type;
      const { dims } = type;
      const { first, count } = resolveRange(ranges[0], dims.length) as { first: number; count: number };
      return { kind: "shape", dims: Array.from({ length: count }, (_, i) => dims[first + i * ranges[0][2]]) };
    }
    return reshaped(operands, ANY, (shape) => {
      if (ranges.length > shape.length) {
        throw new TypeFault(`got ${ranges.length} indices for shape ${formatShape(shape)}`, [0]);
      }
      return shape.map((dim, axis) => (axis < ranges.length ? resolveRange(ranges[axis], dim).count : dim));
    });
  },
  ...moving<{ ranges: readonly Range[] }>((source, shape, { ranges }) => {
    const skipped = ranges.map(
      (range, axis) => (resolveRange(range, source.shape[axis]).first as number) * source.strides[axis],
    );
    return {
      offset: shape.includes(0) ? source.offset : skipped.reduce((sum, part) => sum + part, source.offset),
      shape,
      strides: source.strides.map((stride, axis) =>
        shape[axis] > 1 ? stride * (ranges[axis]?.[2] ?? 1) : stride,
      ),
    };
  }),
});

export const indexAxis = defineOp<{ axis: number; index: number }>({
  name: "index_axis",
  doc: "The elements at one position of an axis, without that axis.",
  inputs: ["x"],
  traits: ["moves", "modular"],
  infer: (operands, { axis, index }) =>
    reshaped(operands, ANY, (shape) => {
      const dropped = resolveAxis(axis, shape.length);
      const length = shape[dropped];
      if (typeof length === "number" && (index < -length || index >= length)) {
        throw new TypeFault(`cannot take index ${index} of axis ${axis}, whose length is ${length}`, [0]);
      }
      return shape.toSpliced(dropped, 1);
    }),
  ...moving<{ axis: number; index: number }>((source, shape, { axis, index }) => {
    const dropped = resolveAxis(axis, source.shape.length);
    const position = index < 0 ? index + source.shape[dropped] : index;
    const offset = source.offset + position * source.strides[dropped];
    return { offset, shape, strides: source.strides.toSpliced(dropped, 1) };
  }),
});

export const concatenate = defineOp<{ axis: number }>({
  name: "concatenate",
  doc: "Tensors joined end to end along an axis.",
  inputs: ["...parts"],
  traits: ["moves", "modular"],
  infer: (operands, { axis }) => {
    const parts = alike(operands, ANY);
    const [{ dtype, shape: first }] = parts;
    if (first === null || parts.some(({ shape }) => shape === null)) return tensorType(dtype, null);
    const joined = resolveAxis(axis, first.length);
    let length: Dim = 0;
    for (const [position, { shape }] of parts.entries()) {
      if (
        shape?.length !== first.length ||
        !shape.every((dim, i) => i === joined || mayEqual(dim, first[i]))
      ) {
        const shapes = `${formatShape(first)} and ${formatShape(shape)}`;
        throw new TypeFault(`cannot join shapes ${shapes} along axis ${axis}`, [0, position]);
      }
      length = addDims(length, shape[joined]);
    }
    return tensorType(dtype, first.with(joined, length));
  },
  loops: (parts, result, { axis }) => join(parts, result, resolveAxis(axis, result.shape.length)),
});

export const count = defineOp<{ variable: string }>({
  name: "count",
  doc: "How many elements of a mask hold: a size that depends on data.",
  inputs: ["mask"],
  infer: (operands, attributes) => {
    tensorAt(operands, 0, ["bool"]);
    return { kind: "size", variable: attributes.variable };
  },
  loops: ([mask], result) =>
    reduce("count", mask, result, 0, (total, holds) => e.add(total, e.cast(int64, holds))),
});

/** `length` is the variable of the `count` of the mask, until a run puts its value there. */
export const select = defineOp<{ axis: number; shape: readonly [length: Dim] }>({
  name: "select",
  doc: "The positions of an axis at which a mask holds. The result's shape depends on the data.",
  inputs: ["x", "mask"],
  infer: (operands, { axis, shape: [length] }) => {
    const mask = tensorAt(operands, 1, ["bool"]).shape;
    return reshaped(operands, ANY, (shape) => {
      const along = resolveAxis(axis, shape.length);
      if (mask && (mask.length !== 1 || !mayEqual(mask[0], shape[along]))) {
        const needed = `${formatShape([shape[along]])} for axis ${axis} of ${formatShape(shape)}`;
        throw new TypeFault(`needs a mask of shape ${needed}, not ${formatShape(mask)}`, [0, 1]);
      }
      return shape.with(along, length);
    });
  },
  loops: (operands, result, { axis }) => compress(operands, result, resolveAxis(axis, result.shape.length)),
});

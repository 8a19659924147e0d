import { type Dim, divideDims, formatDim, mayEqual } from "../dim.ts";
import { broadcastLayout, reshapeLayout } from "../loops/layout.ts";
import { moving } from "../loops/library/moves.ts";
import { defineOp, TypeFault } from "../op.ts";
import { broadcastShapes, elementCount, formatShape, type Shape } from "../shape.ts";
import { tensorType } from "../type.ts";
import { ANY, reshaped, resolveAxes, targetShape, tensorAt } from "./typing.ts";

export const identity = defineOp({
  name: "identity",
  doc: "The same value on this placement. Moving a value this way shares it or reveals it.",
  inputs: ["x"],
  traits: ["moves", "permutes", "modular"],
  infer: ([type]) => type,
  ...moving((source) => source),
});

const reshaping = moving(reshapeLayout);

/** Works out the one length that may be given as -1. */
function completeShape(from: Shape | null, to: Shape): Shape {
  const given = to.filter((dim) => dim !== -1);
  const count: Dim = from && elementCount(from);
  const missing = elementCount(given) === 0 ? -1 : divideDims(count, elementCount(given));
  const shape = to.map((dim) => (dim === -1 ? missing : dim));
  const isNegative = shape.some((dim) => typeof dim === "number" && dim < 0);
  if (isNegative || to.length - given.length > 1 || !mayEqual(count, elementCount(shape))) {
    const elements = `the ${formatDim(count)} elements of shape ${formatShape(from)}`;
    throw new TypeFault(`cannot arrange ${elements} in shape ${formatShape(to)}`, [0]);
  }
  return shape;
}

export const reshape = defineOp<{ shape?: Shape }>({
  name: "reshape",
  doc: "The same elements, in row-major order, in another shape. One length may be -1.",
  inputs: ["x", "shape"],
  traits: ["moves", "permutes", "modular"],
  infer: (operands, attributes) => {
    const { dtype, shape } = tensorAt(operands, 0);
    const target = targetShape(attributes.shape, operands);
    return tensorType(dtype, target && completeShape(shape, target));
  },
  ...reshaping,
});

export const broadcastTo = defineOp<{ shape?: Shape }>({
  name: "broadcast",
  doc: "The tensor repeated to fill a larger shape, by NumPy's rule.",
  inputs: ["x", "shape"],
  traits: ["moves", "modular"],
  infer: (operands, attributes) => {
    const { dtype, shape } = tensorAt(operands, 0);
    const target = targetShape(attributes.shape, operands);
    if (shape && target) {
      const joined = broadcastShapes(shape, target);
      if (joined?.length !== target.length || !joined.every((dim, axis) => mayEqual(dim, target[axis]))) {
        throw new TypeFault(`cannot stretch shape ${formatShape(shape)} to ${formatShape(target)}`, [0]);
      }
    }
    return tensorType(dtype, target);
  },
  ...moving(broadcastLayout),
});

export const transpose = defineOp<{ axes: readonly number[] | null }>({
  name: "transpose",
  doc: "The tensor with its axes reversed, or in the order given.",
  inputs: ["x"],
  traits: ["moves", "permutes", "modular"],
  infer: (operands, { axes }) =>
    reshaped(operands, ANY, (shape) => {
      if (axes === null) return shape.toReversed();
      if (axes.length !== shape.length)
        throw new TypeFault(`needs an order for all ${shape.length} axes`, [0]);
      return resolveAxes(axes, shape.length).map((axis) => shape[axis]);
    }),
  ...moving<{ axes: readonly number[] | null }>(({ offset, strides }, shape, { axes }) => ({
    offset,
    shape,
    strides: axes ? resolveAxes(axes, shape.length).map((axis) => strides[axis]) : strides.toReversed(),
  })),
});

export const squeeze = defineOp<{ axes: readonly number[] | null }>({
  name: "squeeze",
  doc: "The tensor without the given axes of length 1, or without all such axes.",
  inputs: ["x"],
  traits: ["moves", "permutes", "modular"],
  infer: (operands, { axes }) =>
    reshaped(operands, ANY, (shape) => {
      if (axes === null) return shape.filter((dim) => dim !== 1);
      const dropped = resolveAxes(axes, shape.length);
      const long = dropped.find((axis) => !mayEqual(shape[axis], 1));
      if (long !== undefined) {
        throw new TypeFault(
          `cannot drop axis ${long} of shape ${formatShape(shape)}: its length is not 1`,
          [0],
        );
      }
      return shape.filter((_, axis) => !dropped.includes(axis));
    }),
  ...reshaping,
});

export const expandDims = defineOp<{ axes: readonly number[] }>({
  name: "expand_dims",
  doc: "The tensor with new axes of length 1 at the given positions of the result.",
  inputs: ["x"],
  traits: ["moves", "permutes", "modular"],
  infer: (operands, { axes }) =>
    reshaped(operands, ANY, (shape) => {
      const added = resolveAxes(axes, shape.length + axes.length).sort((a, b) => a - b);
      return added.reduce((dims: Shape, axis) => dims.toSpliced(axis, 0, 1), shape);
    }),
  ...reshaping,
});

export const atLeast2d = defineOp<{ column: boolean }>({
  name: "atleast_2d",
  doc: "A scalar or vector as a matrix of one row, or of one column. Higher ranks stay as they are.",
  inputs: ["x"],
  traits: ["moves", "permutes", "modular"],
  infer: (operands, { column }) =>
    reshaped(operands, ANY, (shape) => {
      if (shape.length !== 1) return shape.length === 0 ? [1, 1] : shape;
      return column ? [shape[0], 1] : [1, shape[0]];
    }),
  ...reshaping,
});

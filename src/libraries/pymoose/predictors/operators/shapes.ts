// Operators that only move elements. Exporters also use them on shapes, and those are worked out at once.
import { FormatError } from "#formats/format-error.ts";
import { Unsupported } from "#formats/onnx/node.ts";
import { type Known, vector } from "#formats/onnx/tensors.ts";
import type { Dim } from "#ir/dim.ts";
import { add } from "#ir/ops/arithmetic.ts";
import { concatenate, indexAxis, type Range, resolveRange, slice } from "#ir/ops/indexing.ts";
import { broadcastTo, transpose } from "#ir/ops/rearrange.ts";
import { shapeOf } from "#ir/ops/sources.ts";
import { resolveAxes, resolveAxis } from "#ir/ops/typing.ts";
import { elementCount, type Shape } from "#ir/shape.ts";
import { Expression } from "../../expression.ts";
import {
  type Builder,
  dimsOf,
  known,
  type Operand,
  type Operator,
  type Spelt,
  taking,
  unary,
} from "../builder.ts";

const MAX_RANK = 32;

function isVector(x: Operand): x is Spelt {
  return !(x instanceof Expression) && x.shape.length === 1;
}

/** Whole numbers that were an attribute in early operator sets, and are an input in later ones. */
function integers(b: Builder, name: string, given: Operand | undefined): readonly number[] {
  const list = given ? [...known(given, name).values] : b.node.ints(name, []);
  if (!list.every(Number.isInteger)) throw new FormatError(`its ${name} must be whole numbers`);
  return list;
}

export function axesOf(b: Builder, given: Operand | undefined): readonly number[] | null {
  const axes = integers(b, "axes", given);
  return axes.length > 0 ? axes : null;
}

/** The number of rows may be unknown. It becomes the -1, so that the graph serves any batch. */
export function arrange(b: Builder, x: Operand, shape: Shape): Operand {
  if (shape.length > MAX_RANK) throw new FormatError(`its result would have over ${MAX_RANK} axes`);
  const fixedPart = (dims: Shape): number => elementCount(dims.filter((dim) => typeof dim === "number"));
  const hasRows = shape.some((dim) => typeof dim !== "number");
  const missing = hasRows ? fixedPart(dimsOf(x)) / -fixedPart(shape) : -1;
  const lengths = shape.map((dim) => (typeof dim !== "number" ? -1 : dim === -1 ? missing : dim));
  if (!lengths.every((length) => Number.isSafeInteger(length) && length >= -1))
    throw new FormatError("its shape does not fit its input");
  return b.reshape(x, lengths);
}

export function flatten(b: Builder, x: Operand, axis: number): Operand {
  const dims = dimsOf(x);
  const cut = axis === dims.length ? axis : resolveAxis(axis, dims.length);
  if (dims.length === 2 && cut === 1) return x;
  return arrange(b, x, [elementCount(dims.slice(0, cut)), elementCount(dims.slice(cut))]);
}

export function gather(b: Builder, x: Operand, { shape, values }: Known, given: number): Operand {
  const dims = dimsOf(x);
  const axis = resolveAxis(given, dims.length);
  const length = dims[axis];
  if (typeof length !== "number") throw new Unsupported("picking rows");
  const positions = values.map((index) => (index < 0 ? index + length : index));
  if (!positions.every((position) => Number.isInteger(position) && position >= 0 && position < length))
    throw new FormatError(`it has an index outside an axis of length ${length}`);
  if (isVector(x)) return { ...x, shape, values: positions.map((position) => x.values[position]) };
  if (shape.length === 0) return b.apply(indexAxis, { axis, index: positions[0] }, x);
  if (axis !== 1 || dims.length !== 2 || shape.length !== 1)
    throw new Unsupported("picking anything but columns");
  return b.columns(x, positions);
}

function sliceOf(b: Builder, x: Operand, given: readonly (Operand | undefined)[]): Operand {
  const [starts, ends, axes, steps] = ["starts", "ends", "axes", "steps"].map((name, position) =>
    integers(b, name, given[position]),
  );
  if ([ends, axes, steps].some(({ length }) => length !== starts.length && length > 0) || ends.length === 0)
    throw new FormatError("its starts, ends, axes and steps differ in length");
  const ranges = dimsOf(x).map((): Range => [null, null, 1]);
  const bound = (index: number): number => Math.max(-(2 ** 31), Math.min(index, 2 ** 31));
  for (const [i, axis] of resolveAxes(axes.length > 0 ? axes : [...starts.keys()], ranges.length).entries())
    ranges[axis] = [bound(starts[i]), bound(ends[i]), bound(steps[i] ?? 1)];
  if (!isVector(x)) return b.apply(slice, { ranges }, x);
  const { first, count } = resolveRange(ranges[0], x.shape[0]) as { first: number; count: number };
  return {
    ...x,
    ...vector(
      x.name,
      Array.from({ length: count }, (_, i) => x.values[first + i * ranges[0][2]]),
    ),
  };
}

function constantOf({ node }: Builder): Known {
  const [name] = node.proto.output;
  if (node.has("value")) return { ...node.tensor("value"), name };
  if (node.has("value_float")) return { ...vector(name, [node.float("value_float")]), shape: [] };
  if (node.has("value_int")) return { ...vector(name, [node.int("value_int")]), shape: [] };
  if (node.has("value_floats")) return vector(name, node.floats("value_floats"));
  if (node.has("value_ints")) return vector(name, node.ints("value_ints"));
  throw new Unsupported("a value that is sparse or text");
}

function filled(b: Builder, given: Operand): Operand {
  const { values, rowsOf } = known(given, "shape");
  const [value] = b.node.has("value") ? b.node.tensor("value").values : [0];
  const [rows, ...row] = values;
  const hasRows = rowsOf && Number.isNaN(rows);
  const shape = hasRows ? row : [...values];
  if (shape.length > MAX_RANK || !shape.every((length) => Number.isInteger(length) && length >= 0))
    throw new FormatError("its shape is impossible, or is not known");
  const block = b.call(broadcastTo, value ?? Number.NaN, b.apply(shapeOf, { shape }));
  if (!hasRows) return block;
  const zeros = b.call(broadcastTo, 0, b.apply(slice, { ranges: [[0, 1, 1]] }, b.call(shapeOf, rowsOf)));
  return b.call(add, b.reshape(zeros, [-1, ...row.map(() => 1)]), block);
}

export const SHAPE_OPERATORS: Record<string, Operator> = {
  Constant: taking(0, 0, constantOf),
  Identity: unary((_, x) => x),
  ConstantOfShape: unary(filled),
  Shape: unary(({ node }, x): Spelt => {
    const dims = dimsOf(x).map((dim) => (typeof dim === "number" ? dim : Number.NaN));
    const rowsOf = x instanceof Expression && dims.findLastIndex(Number.isNaN) === 0 ? x : undefined;
    return { ...vector("shape", dims.slice(node.int("start", 0), node.int("end", MAX_RANK))), rowsOf };
  }),
  Reshape: taking(2, 2, (b, [x, shape]) => {
    const copies = b.node.int("allowzero", 0) === 0;
    const dim = (length: number, axis: number): Dim =>
      Number.isNaN(length)
        ? null
        : length === 0 && copies && axis < dimsOf(x).length
          ? dimsOf(x)[axis]
          : length;
    return arrange(b, x, Array.from(known(shape, "shape").values, dim));
  }),
  Flatten: unary((b, x) => flatten(b, x, b.node.int("axis", 1))),
  Squeeze: taking(1, 2, (b, [x], [given]) => {
    const [dims, listed] = [dimsOf(x), axesOf(b, given)];
    const axes = listed && resolveAxes(listed, dims.length);
    return arrange(
      b,
      x,
      dims.filter((dim, axis) => (axes ? !axes.includes(axis) : dim !== 1)),
    );
  }),
  Unsqueeze: taking(1, 2, (b, [x], [given]) => {
    const listed = integers(b, "axes", given).slice(0, MAX_RANK + 1);
    const axes = resolveAxes(listed, dimsOf(x).length + listed.length).sort((left, right) => left - right);
    return arrange(
      b,
      x,
      axes.reduce((dims: Shape, axis) => dims.toSpliced(axis, 0, 1), dimsOf(x)),
    );
  }),
  Transpose: unary((b, x) =>
    b.apply(transpose, { axes: b.node.has("perm") ? b.node.ints("perm") : null }, x),
  ),
  Concat: taking(1, Infinity, (b, parts) => {
    const axis = b.node.int("axis");
    const isShape = parts.every(isVector) && parts.every(({ values }) => values.length <= MAX_RANK);
    if (!isShape) return b.apply(concatenate, { axis }, ...parts);
    resolveAxis(axis, 1);
    const { rowsOf } = parts.find(({ values }) => values.some(Number.isNaN)) ?? {};
    return {
      ...vector(
        parts[0].name,
        parts.flatMap(({ values }) => [...values]),
      ),
      rowsOf,
    };
  }),
  Gather: taking(2, 2, (b, [x, indices]) => gather(b, x, known(indices, "indices"), b.node.int("axis", 0))),
  Slice: taking(1, 5, (b, [x], bounds) => sliceOf(b, x, bounds)),
};

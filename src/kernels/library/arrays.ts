import type { Format } from "#ir/loops/formats.ts";
import { pyError, valueError } from "#python/errors.ts";
import { assignArray, broadcastTo, type Operand, requireEqual, shapeOf } from "../arrays/elementwise.ts";
import { asArray, asOperand, isList, range, stack, unpack } from "../arrays/sequences.ts";
import { allocate, copy, permuted, reshaped, stored } from "../arrays/storage.ts";
import { positionsOf } from "../arrays/subscripts.ts";
import type { Compilation } from "../compilation.ts";
import { arithmetic, wide } from "../numbers/arithmetic.ts";
import { convert } from "../numbers/convert.ts";
import { asConstant, asLength } from "../numbers/ranges.ts";
import {
  BOOL,
  constant,
  constantOf,
  FLOAT64,
  integer,
  isWhole,
  literal,
  promote,
  rangeOf,
  settled,
} from "../numbers/types.ts";
import { plus, product, type Size, times } from "../sizes.ts";
import {
  type ArrayValue,
  isArray,
  isNone,
  mismatch,
  NONE,
  type Numeric,
  type Staged,
  type Strided,
  type Tuple,
  tuple,
} from "../staged.ts";
import { attributeOf } from "./attributes.ts";
import { callLibrary, type Routine, type Routines } from "./table.ts";

/** What a `dtype` argument spells. */
export function formatOf(c: Compilation, dtype: Staged | undefined, fallback: Format): Format {
  if (isNone(dtype)) return fallback;
  // `T = pl_fixed(8, 3)` declares a variable, which then serves as its own type.
  if (dtype.kind === "format" || (dtype.kind === "number" && dtype.format.family === "fixed"))
    return dtype.format;
  const python =
    dtype.kind === "builtin" && { int: c.dialect.integer, float: c.real, bool: BOOL }[dtype.name];
  const format = python || (dtype.kind === "constant" && c.outside.formatNamed(dtype.value));
  if (!format) throw mismatch("dtype", "a type of number", dtype);
  return format;
}

export function asShape(c: Compilation, value: Staged): Size[] {
  return (value.kind === "number" ? [value] : unpack(c, value)).map((length) =>
    asLength(c, length, "the length of an axis"),
  );
}

export function asAxis(c: Compilation, value: Staged, rank: number): number {
  const axis = asConstant(c, value, "axis");
  if (axis < -rank || axis >= rank)
    throw pyError("IndexError", `axis ${axis} is out of bounds for array of dimension ${rank}`);
  return axis < 0 ? axis + rank : axis;
}

function ownFormat(c: Compilation, value: Operand): Format {
  return isArray(value) ? value.format : settled(c, value);
}

/** Without a value, its elements are undefined. */
function filled(c: Compilation, shape: readonly Size[], format: Format, value?: Operand): Operand {
  if (shape.length === 0) return convert(c, (value ?? constant(c, 0n)) as Numeric, format);
  return value ? broadcastTo(c, value, shape, format) : allocate(c, format, shape);
}

function makers(name: string, value?: bigint): Routines {
  const item = (c: Compilation): Numeric | undefined =>
    value === undefined ? undefined : constant(c, value);
  return {
    [`np.${name}(shape, dtype=?)`]: (c, shape, dtype) =>
      filled(c, asShape(c, shape), formatOf(c, dtype, FLOAT64), item(c)),
    [`np.${name}_like(a, dtype=?)`](c, a, dtype) {
      const like = asOperand(c, a);
      return filled(c, shapeOf(like), formatOf(c, dtype, ownFormat(c, like)), item(c));
    },
  };
}

function converted(c: Compilation, a: Staged, dtype: Staged | undefined, copies: boolean): Operand {
  if (a.kind === "tuple") return stack(c, a.items, isNone(dtype) ? undefined : formatOf(c, dtype, FLOAT64));
  const value = asOperand(c, a);
  const format = formatOf(c, dtype, ownFormat(c, value));
  if (!isArray(value)) return convert(c, value, format);
  return copies || isList(value) || format !== value.format ? copy(c, value, format) : value;
}

/** The arguments of a method that takes either a tuple or its items. */
function spreadOut(c: Compilation, { items }: Tuple): readonly Staged[] {
  return items.length === 1 && items[0].kind !== "number" ? unpack(c, items[0]) : items;
}

function reshape(c: Compilation, array: ArrayValue, lengths: readonly Staged[]): Strided {
  const total = product(array.shape);
  const unknown = lengths.findIndex((length) => length.kind === "number" && constantOf(length) === -1n);
  const shape = asShape(c, tuple(unknown < 0 ? lengths : lengths.with(unknown, constant(c, 1n))));
  if (unknown >= 0)
    shape[unknown] = asLength(
      c,
      arithmetic(c, "FloorDiv", integer(c, total), integer(c, product(shape))),
      "a length",
    );
  requireEqual(c, product(shape), total, "cannot reshape array of shape % into shape %", [
    array.shape,
    shape,
  ]);
  return reshaped(c, array, shape);
}

function transpose(c: Compilation, a: Staged, given: readonly Staged[]): Staged {
  if (a.kind === "number") return a;
  const array = stored(c, asArray(c, a, "a"));
  const all = [...array.shape.keys()];
  const axes = given.length > 0 ? given.map((axis) => asAxis(c, axis, all.length)) : all.reverse();
  if (new Set(axes).size !== all.length || axes.length !== all.length)
    throw valueError("axes don't match array");
  return permuted(array, axes);
}

function concatenate(c: Compilation, arrays: readonly ArrayValue[], axis: number): Strided {
  const [first] = arrays;
  if (!first) throw valueError("need at least one array to concatenate");
  const length = arrays.reduce((sum: Size, { shape }) => plus(sum, shape[axis]), 0);
  for (const { shape } of arrays) {
    if (shape.length !== first.shape.length)
      throw valueError("all the input arrays must have same number of dimensions");
    for (const [each, size] of shape.entries())
      if (each !== axis)
        requireEqual(c, size, first.shape[each], "cannot concatenate arrays of shapes % and %", [
          first.shape,
          shape,
        ]);
  }
  const result = allocate(
    c,
    arrays.map(({ format }) => format).reduce((x, y) => promote(c, x, y)),
    first.shape.with(axis, length),
  );
  let start: Size = 0;
  for (const array of arrays) {
    assignArray(
      c,
      {
        ...result,
        shape: result.shape.with(axis, array.shape[axis]),
        offset: times(start, result.strides[axis]),
      },
      array,
    );
    start = plus(start, array.shape[axis]);
  }
  return result;
}

const size: Routine = (c, a, axis) => {
  const shape = shapeOf(asOperand(c, a));
  return integer(c, isNone(axis) ? product(shape) : shape[asAxis(c, axis, shape.length)]);
};

export const ARRAY_ROUTINES: Routines = {
  ...makers("empty"),
  ...makers("zeros", 0n),
  ...makers("ones", 1n),
  "np.full(shape, fill_value, dtype=?)"(c, shape, item, dtype) {
    const value = asOperand(c, item);
    return filled(c, asShape(c, shape), formatOf(c, dtype, ownFormat(c, value)), value);
  },
  "np.array(object, dtype=?)": (c, a, dtype) => converted(c, a, dtype, true),
  "np.asarray np.ascontiguousarray(a, dtype=?)": (c, a, dtype) => converted(c, a, dtype, false),
  ".astype(a, dtype)": (c, a, dtype) => converted(c, a, dtype, true),
  "np.copy .copy(a)": (c, a) => converted(c, a, undefined, true),
  ".item(a)": (c, a) => ({ ...(unpack(c, callLibrary(c, "np.ravel", [a]), 1)[0] as Numeric), weak: true }),
  "np.arange(start, stop=?, step=?, dtype=?)"(c, start, stop, step, dtype) {
    const bounds = [start, stop, step].filter((bound) => !isNone(bound));
    const isCounting = bounds.every((bound) => bound.kind !== "number" || isWhole(bound.format));
    const values = isCounting
      ? range(c, bounds)
      : callLibrary(c, "float_range", bounds.length === 1 ? [constant(c, 0), start] : bounds);
    return converted(c, values, dtype, false);
  },
  "np.ndindex(*shape)"(c, given: Tuple) {
    const shape = asShape(c, tuple(spreadOut(c, given)));
    const along = (flat: Size, axis: number): Numeric => {
      const blocks = arithmetic(c, "FloorDiv", integer(c, flat), integer(c, product(shape.slice(axis + 1))));
      return arithmetic(c, "Mod", blocks, integer(c, shape[axis]));
    };
    const length = asLength(
      c,
      shape
        .map((each) => wide(c, integer(c, each)))
        .reduce((x, y) => arithmetic(c, "Mult", x, y), constant(c, 1n)),
      "a length",
    );
    return {
      kind: "sequence",
      length: () => length,
      item: (flat) => tuple(shape.map((_, axis) => along(flat, axis))),
    };
  },
  "np.shape(a)": (c, a) => attributeOf(c, asOperand(c, a), "shape"),
  "np.ndim np.rank parakeet.rank(a)": (c, a) => attributeOf(c, asOperand(c, a), "ndim"),
  "np.size(a, axis=?)": size,
  "np.iinfo np.finfo(dtype)"(c, dtype) {
    const format = formatOf(c, dtype, FLOAT64);
    const [digits, exponents] = format === FLOAT64 ? [52, 1023] : [23, 127];
    const largest = (2 - 2 ** -digits) * 2 ** exponents;
    const limits =
      format.family === "float" ? [-largest, largest, 2 ** -digits, 2 ** (1 - exponents)] : rangeOf(format);
    const items = limits.map((value) =>
      isWhole(format) ? constant(c, value) : literal({ format, weak: false }, value),
    );
    return { kind: "tuple", fields: ["min", "max", "eps", "tiny"].slice(0, items.length), items };
  },
  ".fill(a, value)"(c, a, value) {
    assignArray(c, stored(c, asArray(c, a, "a")), asOperand(c, value));
    return NONE;
  },
  "np.reshape .reshape(a, *shape)": (c, a, shape: Tuple) =>
    reshape(c, asArray(c, a, "a"), spreadOut(c, shape)),
  "np.ravel .ravel(a)": (c, a) =>
    reshape(c, asArray(c, a.kind === "number" ? tuple([a]) : a, "a"), [constant(c, -1n)]),
  "np.transpose .transpose(a, *axes)": (c, a, axes: Tuple) => transpose(c, a, spreadOut(c, axes)),
  "np.moveaxis(a, source, destination)"(c, a, source, destination) {
    const array = stored(c, asArray(c, a, "a"));
    const [from, to] = [source, destination].map((axis) => asAxis(c, axis, array.shape.length));
    return permuted(array, [...array.shape.keys()].toSpliced(from, 1).toSpliced(to, 0, from));
  },
  "np.broadcast_to(array, shape)": (c, a, shape) => broadcastTo(c, asOperand(c, a), asShape(c, shape)),
  "np.concatenate(arrays, axis=?)"(c, arrays, axis = constant(c, 0n)) {
    const parts = unpack(c, arrays).map((part) => asArray(c, part, "each part"));
    return concatenate(c, parts, asAxis(c, axis, parts[0]?.shape.length ?? 1));
  },
  "np.flatnonzero(a)": (c, a) => positionsOf(c, asArray(c, a, "a")),
  "np.where(condition, x=?, y=?)"(c, condition, x, y) {
    if (x && y) return callLibrary(c, "internal.where", [condition, x, y]);
    return callLibrary(c, "np.nonzero", [condition]);
  },
};

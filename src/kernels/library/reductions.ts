import * as e from "#ir/loops/expressions.ts";
import type { Format } from "#ir/loops/formats.ts";
import { isSigned } from "#ir/loops/kernel.ts";
import { valueError } from "#python/errors.ts";
import { elementwise, requireEqual, shapeOf } from "../arrays/elementwise.ts";
import { asArray, asOperand, tabulate, unpack } from "../arrays/sequences.ts";
import { denseStrides, reading, reshaped, stored } from "../arrays/storage.ts";
import type { Compilation } from "../compilation.ts";
import { fold } from "../flow/loops.ts";
import { arithmetic } from "../numbers/arithmetic.ts";
import { compare, extreme, select, truth } from "../numbers/compare.ts";
import { convert } from "../numbers/convert.ts";
import { bounded } from "../numbers/ranges.ts";
import {
  BOOL,
  constant,
  grown,
  grows,
  INT64,
  integer,
  literal,
  numeric,
  promote,
  strong,
  UINT64,
  widthOf,
} from "../numbers/types.ts";
import { MAX_INDEX, plus, product, type Size, times } from "../sizes.ts";
import {
  type ArrayValue,
  isArray,
  isNone,
  type Numeric,
  type Reader,
  type Staged,
  type Tuple,
  tuple,
} from "../staged.ts";
import { operate } from "../syntax/operators.ts";
import { asAxis, formatOf } from "./arrays.ts";
import { callLibrary, type Routines } from "./table.ts";

/** Reduces the elements of one lane. */
type Reducer = (c: Compilation, read: Reader, shape: readonly Size[], format: Format) => Numeric;

/** NumPy adds fewer floats than this in order. */
const PAIRWISE_FROM = 8;

function isPairwise(c: Compilation, format: Format, count: Size): boolean {
  return format.family === "float" && !c.dialect.isHardware && !c.atMost(count, PAIRWISE_FROM - 1);
}

function along(
  c: Compilation,
  a: Staged,
  axis: Staged | undefined,
  keepdims: Staged | undefined,
  reducer: Reducer,
): Staged {
  const array = asArray(c, a.kind === "number" ? tuple([a]) : a, "the array to reduce");
  const all = [...array.shape.keys()];
  const axes = isNone(axis)
    ? all
    : (axis.kind === "tuple" ? axis.items : [axis]).map((each) => asAxis(c, each, all.length)).toSorted();
  const kept = all.filter((each) => !axes.includes(each));
  const sizesOf = (some: readonly number[]): Size[] => some.map((each) => array.shape[each]);
  const { read } = reading(c, array);
  const result = tabulate(c, sizesOf(kept), (outer) => {
    const lane: Reader = (inner) =>
      read(all.map((each) => (axes.includes(each) ? inner[axes.indexOf(each)] : outer[kept.indexOf(each)])));
    return reducer(c, lane, sizesOf(axes), array.format);
  });
  if (isNone(keepdims) || truth(c, keepdims).size === 0) return result;
  return reshaped(
    c,
    asArray(c, isArray(result) ? result : tuple([result]), ""),
    array.shape.map((size, each) => (axes.includes(each) ? 1 : size)),
  );
}

/** A format in which adding so many elements loses no more than it does in NumPy. */
function totalFormat(format: Format, count: Size): Format {
  if (format.family === "float") return format;
  if (!grows(format)) return format === BOOL || isSigned(format.scalar) ? INT64 : UINT64;
  const carries = typeof count === "number" ? Math.ceil(Math.log2(count + 1)) : 31;
  return grown(
    format.family,
    widthOf(format) - format.fraction + carries,
    format.fraction,
    isSigned(format.scalar),
  );
}

/** In order, with every partial result in the given format. */
export function accumulate(
  c: Compilation,
  operator: "Add" | "Mult",
  read: Reader,
  shape: readonly Size[],
  format: Format,
): Numeric {
  const start = convert(c, constant(c, operator === "Add" ? 0n : 1n), format);
  return fold(c, shape, start, (total, indices) => {
    const item = read(indices);
    return convert(
      c,
      arithmetic(c, operator, total, grows(format) ? item : convert(c, item, format)),
      format,
    );
  });
}

function sum(
  c: Compilation,
  a: Staged,
  axis: Staged | undefined,
  keepdims: Staged | undefined,
  wanted: (format: Format, count: Size) => Format,
): Staged {
  const array = asArray(c, a.kind === "number" ? tuple([a]) : a, "the array to add up");
  const [rank, count] = [array.shape.length, product(array.shape)];
  const isFlattened =
    isNone(axis) && isNone(keepdims) && rank > 1 && isPairwise(c, wanted(array.format, count), count);
  const isInnermost = isNone(axis) || (axis.kind === "number" && asAxis(c, axis, rank) === rank - 1);
  return along(
    c,
    isFlattened ? reshaped(c, array, [count]) : array,
    axis,
    keepdims,
    (_, read, shape, own) => {
      const format = wanted(own, product(shape));
      if (!isInnermost || shape.length > 1 || !isPairwise(c, format, shape[0]))
        return accumulate(c, "Add", read, shape, format);
      const body = (index: Staged): Staged =>
        convert(
          c,
          read([(index as Numeric).size ?? (bounded(c, index as Numeric, {}).size as Size)]),
          format,
        );
      const { stores } = c;
      const total = callLibrary(c, "pairwise_sum", [
        { kind: "builtin", name: "item", body },
        integer(c, shape[0]),
        { kind: "format", format },
      ]);
      // It stores only to arrays of its own.
      c.stores = stores;
      return total as Numeric;
    },
  );
}

function mean(c: Compilation, a: Staged, axis: Staged | undefined, keepdims: Staged | undefined): Staged {
  const array = asOperand(c, a);
  const total = sum(c, array, axis, keepdims, (format) => (format.family === "float" ? format : c.real));
  const shape = shapeOf(array);
  const lengths = isNone(axis)
    ? shape
    : (axis.kind === "tuple" ? axis.items : [axis]).map((each) => shape[asAxis(c, each, shape.length)]);
  return elementwise(c, [total, integer(c, product(lengths))], (x, count) => arithmetic(c, "Div", x, count));
}

function first(c: Compilation, read: Reader, shape: readonly Size[], what: string): Numeric {
  const count = product(shape);
  if (!c.atMost(1, count))
    c.failIf(e.compare(c.index(count), "eq", 0), "ValueError", { message: `an empty array has no ${what}` });
  return read(shape.map(() => 0));
}

function extremes(which: "min" | "max"): Routines {
  const value: Reducer = (c, read, shape) =>
    fold(c, shape, first(c, read, shape, `${which}imum`), (best, indices) =>
      extreme(c, which, best, read(indices), "numpy"),
    );
  const position: Reducer = (c, read, shape, format) => {
    const [type, strides] = [{ format: c.dialect.integer, weak: false }, denseStrides(shape)];
    const start = tuple([first(c, read, shape, `${which}imum`), literal(type, 0)]);
    const found = fold(c, shape, start, ({ items }, indices): Tuple => {
      const [[best, at], item] = [items as Numeric[], read(indices)];
      let wins = compare(c, which === "min" ? "lt" : "gt", item, best).code;
      if (format.family === "float")
        wins = e.or(wins, e.and(e.isNotANumber(item.code), e.compare(best.code, "eq", best.code)));
      const here = integer(
        c,
        indices.reduce((flat: Size, index, axis) => plus(flat, times(index, strides[axis])), 0),
      );
      const condition = strong(BOOL, c.share(wins));
      return tuple([select(c, condition, item, best), select(c, condition, here, at, type)]);
    });
    return found.items[1] as Numeric;
  };
  return {
    [`np.${which} np.a${which} .${which}(a, axis=?, keepdims=?)`]: (c, a, axis, keepdims) =>
      along(c, a, axis, keepdims, value),
    [`np.arg${which} .arg${which}(a, axis=?)`]: (c, a, axis) => along(c, a, axis, undefined, position),
  };
}

function logical(name: string, operator: "and" | "or"): Routines {
  const reducer: Reducer = (c, read, shape) =>
    fold(c, shape, literal({ format: BOOL, weak: false }, Number(operator === "and")), (total, indices) =>
      numeric(total, e.binary(operator, total.code, truth(c, read(indices)).code)),
    );
  return {
    [`np.${name} .${name}(a, axis=?, keepdims=?)`]: (c, a, axis, keepdims) =>
      along(c, a, axis, keepdims, reducer),
    [`${name}(iterable)`]: (c, a) => ({
      ...(along(c, a, undefined, undefined, reducer) as Numeric),
      weak: true,
    }),
  };
}

/** NumPy's `dot`, on vectors and matrices. Terms are added in order. */
function contract(c: Compilation, left: ArrayValue, right: ArrayValue): Staged {
  if (left.shape.length > 2 || right.shape.length > 2)
    throw valueError("in a kernel, a product takes only vectors and matrices");
  const [rows, inner] = [left.shape.slice(0, -1), left.shape.at(-1) as Size];
  requireEqual(c, inner, right.shape[0], "shapes % and % are not aligned", [left.shape, right.shape]);
  const shape = [...rows, ...right.shape.slice(1)];
  const [x, y] = [left, right].map((array) => reading(c, shape.length > 0 ? stored(c, array) : array).read);
  const common = promote(c, left.format, right.format);
  const sample = (format: Format): Numeric => strong(format, e.variable("item", format.scalar));
  const format = grows(common)
    ? totalFormat(arithmetic(c, "Mult", sample(left.format), sample(right.format)).format, inner)
    : common;
  return tabulate(c, shape, (indices) => {
    const term: Reader = ([k]) =>
      arithmetic(c, "Mult", x([...indices.slice(0, rows.length), k]), y([k, ...indices.slice(rows.length)]));
    return accumulate(c, "Add", term, [inner], format);
  });
}

export const REDUCTIONS: Routines = {
  ...extremes("min"),
  ...extremes("max"),
  ...logical("any", "or"),
  ...logical("all", "and"),
  "np.sum .sum(a, axis=?, dtype=?, keepdims=?)": (c, a, axis, dtype, keepdims) =>
    sum(c, a, axis, keepdims, (format, count) => formatOf(c, dtype, totalFormat(format, count))),
  "np.mean .mean(a, axis=?, keepdims=?)": mean,
  "np.prod .prod math.prod(a, axis=?, keepdims=?)": (c, a, axis, keepdims) =>
    along(c, a, axis, keepdims, (_, read, shape, format) =>
      accumulate(c, "Mult", read, shape, grows(format) ? format : totalFormat(format, 1)),
    ),
  "sum(iterable, start=?)"(c, iterable, start) {
    if (iterable.kind === "tuple")
      return unpack(c, iterable).reduce((x, y) => operate(c, "Add", x, y), start ?? constant(c, 0n));
    const total = along(c, iterable, constant(c, 0n), undefined, (_, read, shape, format) =>
      accumulate(c, "Add", read, shape, totalFormat(format, shape[0])),
    );
    return start ? operate(c, "Add", start, total) : total;
  },
  "index(n)": (c, n: Numeric) => bounded(c, n, { lows: [0], highs: [MAX_INDEX - 2 * PAIRWISE_FROM] }),
  "total_type(a)": (c, a) => ({
    kind: "format",
    format: totalFormat((a as ArrayValue).format, product(asArray(c, a, "a").shape)),
  }),
  "np.dot .dot(a, b)": (c, a, b) =>
    a.kind === "number" || b.kind === "number"
      ? operate(c, "Mult", a, b)
      : contract(c, asArray(c, a, "a"), asArray(c, b, "b")),
  "np.matmul(x1, x2, out=?)": (c, a, b, out) =>
    isNone(out)
      ? contract(
          c,
          asArray(c, a, "each operand of a matrix product"),
          asArray(c, b, "each operand of a matrix product"),
        )
      : callLibrary(c, "matmul_into", [a, b, out]),
};

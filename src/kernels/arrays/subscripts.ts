// NumPy's indexing: integers, slices, `None`, `...`, and one array of indices or of bools.
import { int, uint } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import { bitsOf, indexType, isSigned } from "#ir/loops/kernel.ts";
import { pyError, unsupported } from "#python/errors.ts";
import { Ellipsis } from "#python/values.ts";
import type { Compilation } from "../compilation.ts";
import { branch, choose } from "../flow/branches.ts";
import { read, type Slot, write } from "../flow/joins.ts";
import { carrying, nest } from "../flow/loops.ts";
import { arithmetic, wide } from "../numbers/arithmetic.ts";
import { extreme, select, truth } from "../numbers/compare.ts";
import { asInteger, bounded, exactSize, freeSize, looseSize, shared } from "../numbers/ranges.ts";
import { BOOL, constant, INT32, INT64, integer, isWhole, literal } from "../numbers/types.ts";
import { minus, plus, product, type Size, times } from "../sizes.ts";
import {
  type ArrayValue,
  isArray,
  isNone,
  mismatch,
  NONE,
  type Numeric,
  type Slice,
  type Staged,
  type Strided,
} from "../staged.ts";
import { assignArray, broadcastTo, type Operand, requireEqual } from "./elementwise.ts";
import { asArray, checkStep, countSteps, isPositive } from "./sequences.ts";
import {
  allocate,
  CHEAP,
  copy,
  defer,
  denseStrides,
  initialise,
  load,
  offsetOf,
  reading,
  reshaped,
  store,
  stored,
} from "./storage.ts";

/** The code of the warning for an index from data that only Python would wrap. */
const NEGATIVE_INDEX = "negative-index";

/** An index within `0..length`. What cannot be proved now is checked as the kernel runs. */
export function checkedIndex(c: Compilation, value: Staged, length: Size, axis: number, wraps = true): Size {
  const index = asInteger(c, value, "an index");
  const size = looseSize(c, index);
  const isNatural = size !== undefined && c.atMost(0, size);
  if (isNatural && c.atMost(size, minus(length, 1))) return size;
  if (wraps && size !== undefined && !isNatural && c.atMost(size, -1) && c.atMost(0, plus(size, length)))
    return plus(size, length);

  const exact = exactSize(c, index);
  const code = exact === undefined ? index.code : c.index(exact);
  const bits = Math.max(32, bitsOf(code.type));
  const given = c.share(e.cast(isSigned(code.type) || bitsOf(code.type) < 32 ? int(bits) : uint(bits), code));
  const limit = e.cast(given.type, c.index(length));
  const isOutside = (at: typeof given): typeof given => e.compare(e.unsigned(at), "ge", e.unsigned(limit));
  const fault = {
    message: `index {0} is out of bounds for axis ${axis} with size {1}`,
    values: [given, limit],
  };
  const symbol = (at: typeof given): Size =>
    c.sizes.local(e.cast(indexType, at), { lows: [0], highs: [minus(length, 1)] });
  if (isNatural || !wraps || !isSigned(given.type)) {
    c.failIf(isOutside(given), "IndexError", fault);
    if (exact === undefined) return symbol(given);
    c.here.facts = [...c.here.facts, exact, minus(minus(length, 1), exact)];
    return exact;
  }
  const at = c.let("index", given);
  const isCheck = c.dialect.isHardware && size === undefined;
  const wrap = (): void => {
    c.emit({ kind: "assign", variable: at, value: e.add(given, limit) });
    c.failIf(isOutside(at), "IndexError", fault);
    const hint =
      "It counts from the end here, as in Python, but hardware would not wrap it. Add the length yourself.";
    if (isCheck)
      c.report("warn", NEGATIVE_INDEX, { message: "This index was negative", values: [given], hint });
  };
  c.when(isOutside(given), wrap, isCheck);
  return symbol(at);
}

export interface Stretch {
  readonly start: Size;
  readonly count: Size;
  readonly step: Size;
}

/** Python's `slice.indices`. */
export function resolveSlice(c: Compilation, { parts }: Slice, length: Size): Stretch {
  const [from, to, by] = parts.map((part) =>
    isNone(part) ? undefined : shared(c, wide(c, asInteger(c, part, "a slice index"))),
  );
  const [zero, size] = [constant(c, 0n), integer(c, length)];
  const step = by ?? constant(c, 1n);
  checkStep(c, step, "slice step cannot be zero");
  const rises = isPositive(c, step);
  const low = select(c, rises, zero, constant(c, -1n));
  const high = shared(c, arithmetic(c, "Add", size, low));
  const clamp = (bound: Numeric): Numeric => {
    const isNegative = isPositive(c, arithmetic(c, "Sub", zero, bound));
    const fromEnd = (): Numeric => extreme(c, "max", arithmetic(c, "Add", bound, size), low);
    return shared(c, choose(c, isNegative, fromEnd, () => extreme(c, "min", bound, high)) as Numeric);
  };
  const start = from ? clamp(from) : shared(c, select(c, rises, low, high));
  const stop = to ? clamp(to) : select(c, rises, high, low);
  const sizeOf = (x: Numeric): Size => freeSize(c, x) ?? (bounded(c, x, {}).size as Size);
  return {
    start: sizeOf(start),
    count: countSteps(c, arithmetic(c, "Sub", stop, start), step, "the length of a slice"),
    step: sizeOf(step),
  };
}

/** Where a view lies in the array that it was cut from, along each axis of that. */
export interface Anchor {
  readonly array: Strided;
  /** `axis` is the view's own, where it has kept one. */
  readonly axes: readonly { readonly start: Size; readonly step: Size; readonly axis?: number }[];
}

export const anchors = new WeakMap<Strided, Anchor>();

const isEllipsis = (part: Staged): boolean => part.kind === "constant" && part.value === Ellipsis;
const isAdvanced = (part: Staged): boolean => isArray(part) || part.kind === "tuple";

export function partsOf(subscript: Staged): readonly Staged[] {
  return subscript.kind === "tuple" && !subscript.isList ? subscript.items : [subscript];
}

/** A view of any rank, zero included. */
function viewOf(c: Compilation, array: Strided, parts: readonly Staged[]): Strided {
  const rank = array.shape.length;
  const used = parts.filter((part) => !isNone(part) && !isEllipsis(part)).length;
  if (used > rank)
    throw pyError(
      "IndexError",
      `too many indices for array: array is ${rank}-dimensional, but ${used} were indexed`,
    );
  if (parts.filter(isEllipsis).length > 1)
    throw pyError("IndexError", "an index can only have a single ellipsis ('...')");
  const [shape, strides]: Size[][] = [[], []];
  const anchor: Anchor["axes"][number][] = [];
  let [axis, offset] = [0, array.offset];
  const keep = ({ start, count, step }: Stretch): void => {
    offset = plus(offset, times(start, array.strides[axis]));
    anchor.push({ start, step, axis: shape.push(count) - 1 });
    strides.push(times(step, array.strides[axis++]));
  };
  const keepUpTo = (end: number): void => {
    while (axis < end) keep({ start: 0, count: array.shape[axis], step: 1 });
  };
  for (const part of parts) {
    if (isEllipsis(part)) keepUpTo(axis + rank - used);
    else if (part.kind === "slice") keep(resolveSlice(c, part, array.shape[axis]));
    else if (part.kind === "number") {
      const start = checkedIndex(c, part, array.shape[axis], axis);
      anchor.push({ start, step: 0 });
      offset = plus(offset, times(start, array.strides[axis++]));
    } else if (part.kind === "constant" && part.value === null) {
      shape.push(1);
      strides.push(0);
    } else throw mismatch("an index", "an integer, a slice, None, ... or an array", part);
  }
  keepUpTo(rank);
  const view = { ...array, offset, shape, strides };
  anchors.set(view, { array, axes: anchor });
  return view;
}

/** An element keeps its indices apart, which shows an exporter the axes. */
function elementOf(view: Strided): [Strided, Size[]] {
  const { array, axes } = anchors.get(view) as Anchor;
  return [array, axes.map(({ start }) => start)];
}

/** The row-major positions at which a mask is true. */
export function positionsOf(c: Compilation, mask: ArrayValue): Strided {
  const test = reading(c, mask).read;
  const total = product(mask.shape);
  const positions = allocate(c, INT64, [total], "positions");
  const flat = { ...positions, strides: denseStrides(mask.shape) };
  const tally = (slot: Slot): void =>
    nest(
      c,
      mask.shape,
      (indices) => {
        const append = (): void => {
          const found = read(c, slot) as Numeric;
          initialise(c, positions, [c.sizes.local(found.code)], integer(c, offsetOf(flat, indices)));
          write(c, slot, arithmetic(c, "Add", found, constant(c, 1n)));
        };
        branch(c, truth(c, test(indices)), append, () => {});
      },
      { carried: [slot] },
    );
  const count = carrying(c, literal({ format: INT32, weak: false }, 0), tally, "count");
  return { ...positions, shape: [c.sizes.local(count.code, { lows: [0], highs: [total] })] };
}

/** The shape that arrays of indices select, and where in a view each element of that lies. */
function gather(
  c: Compilation,
  array: Strided,
  parts: readonly Staged[],
): { source: Strided; shape: Size[]; locate: (indices: readonly Size[]) => Size[] } {
  const first = parts.findIndex(isAdvanced);
  const end = parts.findLastIndex(isAdvanced) + 1;
  const given = parts.slice(first, end);
  if (
    !given.every(isAdvanced) ||
    parts.some((part) => part.kind === "constant") ||
    (first > 0 && parts.some((part) => part.kind === "number"))
  )
    throw unsupported("In a kernel, this mixture of index arrays with other indices");
  const whole: Slice = { kind: "slice", parts: [NONE, NONE, NONE] };
  let source = viewOf(
    c,
    array,
    parts.map((part) => (isAdvanced(part) ? whole : part)),
  );
  let pickers = given.map((part) => asArray(c, part, "an index"));
  const [mask] = pickers;
  if (mask.format === BOOL && pickers.length === 1) {
    const covered = source.shape.slice(first, first + mask.shape.length);
    if (covered.length < mask.shape.length) throw pyError("IndexError", "too many indices for array");
    for (const [axis, size] of covered.entries())
      requireEqual(c, size, mask.shape[axis], "a mask of shape % does not match axes of shape %", [
        mask.shape,
        covered,
      ]);
    if (covered.length > 1)
      source = reshaped(c, source, source.shape.toSpliced(first, covered.length, product(covered)));
    pickers = [positionsOf(c, mask)];
  }
  const bad = pickers.find(({ format }) => !isWhole(format) || format === BOOL);
  if (bad) throw mismatch("an array of indices", "of integers", bad);
  const { shape } = pickers[0];
  const tables = pickers.map((picker, position) =>
    stored(c, position === 0 ? picker : broadcastTo(c, picker, shape)),
  );
  const locate = (indices: readonly Size[]): Size[] => {
    const inner = indices.slice(first, first + shape.length);
    const picked = tables.map((table, position) =>
      checkedIndex(c, load(c, table, inner), source.shape[first + position], first + position),
    );
    return indices.toSpliced(first, shape.length, ...picked);
  };
  return { source, shape: source.shape.toSpliced(first, tables.length, ...shape), locate };
}

/** A part of an array whose indices have been worked out, so that it can be read and then written. */
export interface Selection {
  read(): Operand;
  write(value: Operand): void;
}

export function selectionOf(c: Compilation, value: ArrayValue, parts: readonly Staged[]): Selection {
  const array = stored(c, value);
  if (parts.some(isAdvanced)) {
    const { source, shape, locate } = gather(c, array, parts);
    return {
      read: () => defer(c, array.format, shape, CHEAP + 1, (indices) => load(c, source, locate(indices))),
      write(item) {
        if (source.memory !== array.memory)
          throw unsupported("In a kernel, assigning through a mask of several axes to a strided view");
        const items = reading(c, broadcastTo(c, isArray(item) ? stored(c, copy(c, item)) : item, shape)).read;
        nest(c, shape, (indices) => store(c, source, locate(indices), items(indices)));
      },
    };
  }
  const view = viewOf(c, array, parts);
  if (view.shape.length > 0) return { read: () => view, write: (item) => assignArray(c, view, item) };
  const element = elementOf(view);
  return {
    read: () => load(c, ...element),
    write: (item) => (isArray(item) ? assignArray(c, view, item) : store(c, ...element, item)),
  };
}

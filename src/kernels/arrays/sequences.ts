// Things that have items: how they are looped over, and how items are gathered into an array.
import type { Format } from "#ir/loops/formats.ts";
import type { Literal } from "#ir/loops/kernel.ts";
import { contains } from "#ir/loops/walk.ts";
import { typeError, valueError } from "#python/errors.ts";
import { type Compilation, flatten } from "../compilation.ts";
import { choose } from "../flow/branches.ts";
import { nest, probe } from "../flow/loops.ts";
import { arithmetic, negate, wide } from "../numbers/arithmetic.ts";
import { compare, extreme, select } from "../numbers/compare.ts";
import { convert } from "../numbers/convert.ts";
import { asInteger, asLength, freeSize, shared } from "../numbers/ranges.ts";
import { constant, constantOf, FLOAT64, integer, promote, settled } from "../numbers/types.ts";
import { MAX_INDEX, type Size } from "../sizes.ts";
import {
  type ArrayValue,
  isArray,
  mismatch,
  type Numeric,
  phrase,
  type Sequence,
  type Staged,
  type Strided,
} from "../staged.ts";
import { type Operand, requireEqual, shapeOf } from "./elementwise.ts";
import { allocate, CHEAP, defer, fill, initialise, offsetOf, pick, reading, stored } from "./storage.ts";

export function asOperand(c: Compilation, value: Staged): Operand {
  if (value.kind === "number" || isArray(value)) return value;
  if (value.kind === "tuple") return stack(c, value.items);
  if (value.kind === "sequence") return tabulate(c, [value.length()], ([index]) => value.item(index));
  throw mismatch("an operand", "a number or an array", value);
}

/** Arrays that are lists in the source, and so are joined by `+` and repeated by `*`. */
const lists = new WeakSet<Staged>();

export function asList<Value extends Staged>(value: Value): Value {
  lists.add(value);
  return value;
}

export function isList(value: Staged): boolean {
  return value.kind === "tuple" ? value.isList === true : lists.has(value);
}

export function asArray(c: Compilation, value: Staged, what: string): ArrayValue {
  if (!isArray(value) && value.kind !== "tuple" && value.kind !== "sequence")
    throw mismatch(what, "an array", value);
  return asOperand(c, value) as ArrayValue;
}

/** Writes an item into the part of a new array that the leading indices select. */
export function place(c: Compilation, array: Strided, indices: readonly Size[], item: Operand): void {
  const shape = array.shape.slice(indices.length);
  const own = shapeOf(item);
  const message = "the items of an array must have one shape, not % and %";
  if (own.length !== shape.length)
    throw valueError(`the items of an array must have one rank, not ${shape.length} and ${own.length}`);
  for (const [axis, size] of own.entries()) requireEqual(c, size, shape[axis], message, [shape, own]);
  if (!isArray(item)) initialise(c, array, indices, item);
  else
    fill(
      c,
      { ...array, offset: offsetOf(array, indices), shape, strides: array.strides.slice(indices.length) },
      reading(c, item).read,
    );
}

/** As `np.array` makes of nested lists. */
export function stack(c: Compilation, items: readonly Staged[], wanted?: Format): Strided {
  const leaves: [indices: number[], item: Operand][] = [];
  const shape: Size[] = [];
  const descend = (values: readonly Staged[], indices: number[]): void => {
    shape[indices.length] ??= values.length;
    requireEqual(
      c,
      values.length,
      shape[indices.length],
      "the items of an array must have one shape, not % and %",
    );
    for (const [index, value] of values.entries()) {
      if (value.kind === "tuple") descend(value.items, [...indices, index]);
      else leaves.push([[...indices, index], asOperand(c, value)]);
    }
  };
  descend(items, []);
  if (leaves.length > 0) shape.splice(leaves[0][0].length, Infinity, ...shapeOf(leaves[0][1]));
  const formats = leaves.map(([, item]) => (isArray(item) ? item.format : settled(c, item)));
  const array = allocate(
    c,
    wanted ?? formats.reduce((x, y) => promote(c, x, y), formats[0] ?? FLOAT64),
    shape,
  );
  const filling = c.mark();
  c.visit(filling, () => {
    for (const [indices, item] of leaves) place(c, array, indices, item);
  });
  const stores = flatten(filling.block);
  const contents = stores.flatMap((s): Literal[] =>
    s.kind === "store" && s.value.kind === "literal" ? [s.value] : [],
  );
  if (contents.length === stores.length)
    c.memories.tables.set(array.memory, { contents, filling: filling.block });
  return array;
}

/** An array of whatever the body gives at each index. Where that is a number and safe to move, it is deferred. */
export function tabulate(
  c: Compilation,
  shape: readonly Size[],
  body: (indices: readonly Size[]) => Staged,
  loops = nest,
): Operand {
  const item = (indices: readonly Size[]): Operand => asOperand(c, body(indices));
  if (shape.length === 0) return item([]);
  const { age } = c.sizes;
  const { result: sample, statements, hasEffects } = probe(c, shape, item);
  if (!isArray(sample) && !hasEffects) {
    const isPlain = !statements.some((s) =>
      contains(s, ({ kind }) => kind === "for" || kind === "while" || kind === "fail"),
    );
    const cost = isPlain ? statements.length + 1 : 10 * CHEAP;
    const deferred = defer(c, settled(c, sample), shape, cost, (indices) => item(indices) as Numeric);
    return loops === nest ? deferred : { ...deferred, nest: loops };
  }
  const inner = shapeOf(sample);
  if (!inner.every((size) => c.sizes.predates(size, age)))
    throw valueError("the items of an array must have one shape, but here it may differ from item to item");
  const array = allocate(c, isArray(sample) ? sample.format : settled(c, sample), [...shape, ...inner]);
  loops(c, shape, (indices) => place(c, array, indices, item(indices)));
  return array;
}

/** `max(0, ceil(distance / step))`, for a step that is not zero. */
export function countSteps(c: Compilation, distance: Numeric, step: Numeric, what: string): Size {
  const rises = isPositive(c, step);
  const upwards = (x: Numeric): Numeric => shared(c, select(c, rises, x, negate(c, x)));
  const [length, by] = [distance, step].map((x) => upwards(shared(c, x)));
  const count = arithmetic(
    c,
    "FloorDiv",
    arithmetic(c, "Add", length, arithmetic(c, "Sub", by, constant(c, 1n))),
    by,
  );
  return asLength(c, extreme(c, "max", count, constant(c, 0n)), what);
}

/** A constant, where the sign can be proved. */
export function isPositive(c: Compilation, x: Numeric): Numeric {
  if (x.size !== undefined && c.atMost(1, x.size)) return constant(c, true);
  if (x.size !== undefined && c.atMost(x.size, 0)) return constant(c, false);
  return compare(c, "gt", x, constant(c, 0n));
}

export function checkStep(c: Compilation, step: Numeric, message: string): void {
  if (step.size !== undefined && (c.atMost(1, step.size) || c.atMost(step.size, -1))) return;
  c.failIf(compare(c, "eq", step, constant(c, 0n)).code, "ValueError", { message });
}

export function range(c: Compilation, bounds: readonly Staged[]): Sequence {
  const given = bounds.map((bound) => shared(c, asInteger(c, bound, "an argument of range()")));
  const [start, end, step = constant(c, 1n)] = given.length === 1 ? [constant(c, 0n), given[0]] : given;
  checkStep(c, step, "range() arg 3 must not be zero");
  const [from, to, by] = [start, end, step].map((bound) => wide(c, bound));
  const [first, last, stride] = [freeSize(c, start), freeSize(c, end), Number(constantOf(step))];
  // A long step from near the end of an index's range would wrap.
  const isSafe = (limit: Size): boolean =>
    Math.abs(stride) === 1 ||
    (stride > 0 ? c.atMost(limit, MAX_INDEX - stride) : c.atMost(-MAX_INDEX - stride, limit));
  const isCountable =
    first !== undefined &&
    last !== undefined &&
    Math.abs(stride) > 0 &&
    Math.abs(stride) < MAX_INDEX &&
    isSafe(last);
  return {
    kind: "sequence",
    length: () => countSteps(c, arithmetic(c, "Sub", to, from), by, "the length of a range"),
    item(index) {
      const value = arithmetic(c, "Add", from, arithmetic(c, "Mult", integer(c, index), by));
      return first !== undefined && last !== undefined ? convert(c, value, c.dialect.integer, true) : value;
    },
    range: isCountable ? { start: first, end: last, step: stride } : undefined,
  };
}

/** `mayFuse` is for a user that reads each item once, and stores nothing meanwhile. */
export function sequenceOf(c: Compilation, value: Staged, mayFuse = false): Sequence {
  if (value.kind === "sequence") return value;
  if (value.kind === "tuple" && !value.items.every((item) => item.kind === "number")) {
    const { items } = value;
    const from = (position: number, index: Size): Staged =>
      position === items.length - 1
        ? items[position]
        : choose(
            c,
            compare(c, "eq", integer(c, index), integer(c, position)),
            () => items[position],
            () => from(position + 1, index),
          );
    return { kind: "sequence", length: () => items.length, item: (index) => from(0, index) };
  }
  if (!isArray(value) && value.kind !== "tuple") throw typeError(`${phrase(value)} is not iterable`);
  const array = asArray(c, value, "");
  const length = (): Size => array.shape[0];
  if (mayFuse && array.shape.length === 1) {
    const { read } = reading(c, array);
    return { kind: "sequence", length, item: (index) => read([index]) };
  }
  const source = stored(c, array);
  const weak = value.kind === "tuple" && value.items.every((item) => (item as Numeric).weak);
  const item = (index: Size): Staged => pick(c, source, 0, index);
  return { kind: "sequence", length, item: weak ? (index) => ({ ...(item(index) as Numeric), weak }) : item };
}

/** The items of something whose length is known when the kernel is compiled. */
export function unpack(c: Compilation, value: Staged, count?: number): readonly Staged[] {
  const sequence = value.kind === "tuple" ? undefined : sequenceOf(c, value);
  const length = sequence ? sequence.length() : (value as Staged & { kind: "tuple" }).items.length;
  if (count !== undefined) {
    if (typeof length === "number" && length !== count)
      throw valueError(
        `${length > count ? "too many" : "not enough"} values to unpack (expected ${count}, got ${length})`,
      );
    requireEqual(c, length, count, `cannot unpack an array of shape % into ${count} values`, [[length]]);
  }
  if (value.kind === "tuple") return value.items;
  const known = count ?? c.sizes.pin(length);
  if (known === undefined || known > MAX_UNPACKED)
    throw typeError("only a short sequence of known length can be unpacked in a kernel");
  return Array.from({ length: known }, (_, index) => (sequence as Sequence).item(index));
}

const MAX_UNPACKED = 256;

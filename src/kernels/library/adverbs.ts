// Parakeet's higher-order functions. Each inlines its function into loops, and those that map are fused.
import * as e from "#ir/loops/expressions.ts";
import { typeError, valueError } from "#python/errors.ts";
import { requireEqual, shapeOf } from "../arrays/elementwise.ts";
import { asArray, asOperand, place, tabulate } from "../arrays/sequences.ts";
import { allocate, pick, reading, stored } from "../arrays/storage.ts";
import type { Compilation } from "../compilation.ts";
import { branch } from "../flow/branches.ts";
import { read, write } from "../flow/joins.ts";
import { carrying, fold, loop, nest, probe } from "../flow/loops.ts";
import { compare } from "../numbers/compare.ts";
import { constant, integer, settled } from "../numbers/types.ts";
import { plus, product, type Size } from "../sizes.ts";
import { isArray, isNone, NONE, type Numeric, type Staged, type Tuple, tuple } from "../staged.ts";
import { call } from "../syntax/calls.ts";
import { asAxis, asShape } from "./arrays.ts";
import type { Routines } from "./table.ts";

/** What an adverb goes through: slices across an axis, single elements, or indices. */
interface Items {
  readonly shape: readonly Size[];
  readonly at: (indices: readonly Size[]) => Staged;
}

/** `axis=None` gives single elements. An item that is used more than once is not fused. */
function itemsOf(c: Compilation, value: Staged, axis: Staged, isRepeated = false): Items {
  if (value.kind === "number") return { shape: [], at: () => value };
  if (value.kind === "sequence") return { shape: [value.length()], at: ([index]) => value.item(index) };
  const array = asArray(c, value, "what an adverb is applied to");
  const across = isNone(axis) ? undefined : asAxis(c, axis, array.shape.length);
  if (across === undefined || array.shape.length === 1)
    return { shape: array.shape, at: reading(c, isRepeated ? stored(c, array) : array).read };
  const source = stored(c, array);
  return { shape: [array.shape[across]], at: ([index]) => pick(c, source, across, index) };
}

function indicesOf(c: Compilation, bounds: Staged): Items {
  const at: Items["at"] = (indices) =>
    bounds.kind === "number" ? integer(c, indices[0]) : tuple(indices.map((index) => integer(c, index)));
  return { shape: asShape(c, bounds), at };
}

/** One axis for each argument. */
function axesOf(axis: Staged, count: number): readonly Staged[] {
  if (axis.kind !== "tuple") return Array.from({ length: count }, () => axis);
  if (axis.items.length !== count)
    throw valueError(`there are ${axis.items.length} axes for ${count} arrays`);
  return axis.items;
}

function map(c: Compilation, f: Staged, { items: args }: Tuple, axis: Staged): Staged {
  const axes = axesOf(axis, args.length);
  const all = args.map((value, index) => itemsOf(c, value, axes[index]));
  const shape = all.reduce(
    (longest: readonly Size[], each) => (each.shape.length > longest.length ? each.shape : longest),
    [],
  );
  for (const each of all) {
    if (each.shape.length > 0 && each.shape.length !== shape.length)
      throw valueError("the arrays of a map over single elements must have one rank");
    for (const [position, size] of each.shape.entries())
      requireEqual(c, size, shape[position], "a map cannot pair the items of shapes % and %", [
        shape,
        each.shape,
      ]);
  }
  return tabulate(c, shape, (indices) =>
    call(
      c,
      f,
      all.map(({ at }) => at(indices)),
    ),
  );
}

function outerMap(c: Compilation, f: Staged, args: readonly Staged[], axis: Staged): Staged {
  const axes = axesOf(axis, args.length);
  const all = args.map((value, index) => itemsOf(c, value, axes[index], true));
  return tabulate(
    c,
    all.flatMap(({ shape }) => shape),
    (indices) => {
      const rest = [...indices];
      return call(
        c,
        f,
        all.map(({ shape, at }) => at(rest.splice(0, shape.length))),
      );
    },
  );
}

/** A left fold that starts with `init`, or else with the first item. `see` is shown each partial result. */
function reduce(
  c: Compilation,
  f: Staged,
  { shape, at }: Items,
  init: Staged | undefined,
  see?: (total: Staged, indices: readonly Size[]) => void,
): Staged {
  const step = (total: Staged, indices: readonly Size[]): Staged => {
    const next = call(c, f, [total, at(indices)]);
    see?.(next, indices);
    return next;
  };
  if (!isNone(init)) return fold(c, shape, init, step);
  const [count, origin] = [product(shape), shape.map(() => 0)];
  if (!c.atMost(1, count))
    c.failIf(e.compare(c.index(count), "eq", 0), "ValueError", {
      message: "there are no items to reduce, and no init",
    });
  const start = at(origin);
  see?.(start, origin);
  return carrying(c, start, (slot) => {
    const advance = (indices: readonly Size[]): void => write(c, slot, step(read(c, slot), indices));
    const isLater = (indices: readonly Size[]): Numeric =>
      compare(c, "gt", integer(c, indices.reduce(plus, 0)), constant(c, 0n));
    if (shape.length === 1)
      loop(c, { range: { start: 1, end: shape[0], step: 1, name: "i" }, carried: [slot] }, (index) =>
        advance([index]),
      );
    else
      nest(
        c,
        shape,
        (indices) =>
          branch(
            c,
            isLater(indices),
            () => advance(indices),
            () => {},
          ),
        { carried: [slot] },
      );
  });
}

function scan(c: Compilation, f: Staged, x: Staged, init: Staged | undefined, axis: Staged): Staged {
  const items = itemsOf(c, x, axis);
  const { age } = c.sizes;
  const sample = probe(c, [], () => asOperand(c, reduce(c, f, items, init))).result;
  if (!shapeOf(sample).every((size) => c.sizes.predates(size, age)))
    throw typeError("the partial results of a scan must have one shape");
  const result = allocate(c, isArray(sample) ? sample.format : settled(c, sample), [
    ...items.shape,
    ...shapeOf(sample),
  ]);
  const run = (): void =>
    void reduce(c, f, items, init, (total, indices) => place(c, result, indices, asOperand(c, total)));
  const count = product(items.shape);
  branch(
    c,
    c.atMost(1, count) ? constant(c, true) : compare(c, "gt", integer(c, count), constant(c, 0n)),
    run,
    () => {},
  );
  return result;
}

export const ADVERBS: Routines = {
  "parakeet.map parakeet.each(f, *xs, axis=?)": (c, f, xs: Tuple, axis = constant(c, 0n)) =>
    map(c, f, xs, axis),
  "map(f, *xs)": (c, f, xs: Tuple) => map(c, f, xs, NONE),
  "parakeet.imap(f, shape)"(c, f, bounds) {
    const { shape, at } = indicesOf(c, bounds);
    return tabulate(c, shape, (indices) => call(c, f, [at(indices)]));
  },
  "parakeet.parfor(f, bounds)"(c, f, bounds) {
    const { shape, at } = indicesOf(c, bounds);
    nest(c, shape, (indices) => call(c, f, [at(indices)], new Map(), true), {
      carried: c.here.frame?.sharedSlots(),
    });
    return NONE;
  },
  "parakeet.allpairs(f, x, y, axis=?)": (c, f, x, y, axis = constant(c, 0n)) => outerMap(c, f, [x, y], axis),
  "parakeet.outer_map(f, *xs, axis=?, axes=?)": (c, f, xs: Tuple, axis, axes) =>
    outerMap(c, f, xs.items, axes ?? axis ?? constant(c, 0n)),
  "parakeet.reduce(f, x, init=?, axis=?)": (c, f, x, init, axis = NONE) =>
    reduce(c, f, itemsOf(c, x, axis), init),
  "functools.reduce(function, iterable, initial=?)": (c, f, x, init) =>
    reduce(c, f, itemsOf(c, x, constant(c, 0n)), init),
  "ufunc.reduce(f, array, axis=?, initial=?)": (c, f, x, axis = constant(c, 0n), init) =>
    reduce(c, f, itemsOf(c, x, axis), init),
  "parakeet.ireduce(f, combine, shape, init=?)"(c, f, combine, bounds, init) {
    const { shape, at } = indicesOf(c, bounds);
    return reduce(c, combine, { shape, at: (indices) => call(c, f, [at(indices)]) }, init);
  },
  "parakeet.scan(f, x, init=?, axis=?)": (c, f, x, init, axis = constant(c, 0n)) => scan(c, f, x, init, axis),
  "parakeet.jit(f)": (_, f) => f,
};

import type { Task } from "#ir/task.ts";
import { defineIterator, nextWhere, withNext } from "../builtins/iterators.ts";
import { call, invoke } from "../calls.ts";
import { asIndex } from "../convert.ts";
import { valueError } from "../errors.ts";
import { iterate, mapItems, NativeIterator, type PyIterator, type Step, toArray } from "../iteration.ts";
import { checkItems } from "../limits.ts";
import { implement, type ModuleDefinition } from "../native.ts";
import { operate } from "../operators.ts";
import { andThen, isTask, type Outcome, settle } from "../outcome.ts";
import { currentRun } from "../run.ts";
import { PyTuple, type PyType, type Value } from "../values.ts";
import source from "./itertools.py?raw";

/**
 * Tuples that take one item from each pool, in lexicographic order. `lowest` gives the first index that a position
 * may take after those before it, and `allows` can rule others out.
 */
function* selections(
  pools: readonly (readonly Value[])[],
  lowest: (previous: number) => number,
  allows: (index: number, chosen: readonly number[]) => boolean = () => true,
): Generator<PyTuple, undefined> {
  const chosen: number[] = [];
  let candidate = 0;
  for (;;) {
    if (chosen.length === pools.length)
      yield new PyTuple(chosen.map((index, position) => pools[position][index]));
    if (chosen.length === pools.length || candidate >= pools[chosen.length].length) {
      const last = chosen.pop();
      if (last === undefined) return;
      candidate = last + 1;
    } else if (allows(candidate, chosen)) {
      chosen.push(candidate);
      candidate = lowest(candidate);
    } else candidate++;
  }
}

function advancing(items: Generator<Value, undefined>): () => Value | undefined {
  return () => items.next().value;
}

function copies<Item>(item: Item, count: number): Item[] {
  if (count < 0) throw valueError("r must be non-negative");
  checkItems(count);
  return new Array(count).fill(item);
}

function chained(iterables: PyIterator): () => Step {
  let current: PyIterator | undefined;
  function* nextIterable(): Task<Value | undefined> {
    for (;;) {
      const iterable = yield* settle(iterables.next());
      if (iterable === undefined) return undefined;
      current = yield* settle(iterate(iterable));
      const item = yield* settle(current.next());
      if (item !== undefined) return item;
      if (currentRun().machine.tick()) yield;
    }
  }
  return () =>
    andThen<Value | undefined, Value | undefined>(current?.next(), (item) =>
      item === undefined ? nextIterable() : item,
    );
}

const chain: PyType = implement(
  defineIterator("itertools.chain", "*iterables", (iterables) => andThen(iterate(iterables), chained)),
  {
    staticMethods: {
      from_iterable: (iterables) =>
        andThen(iterate(iterables), (source) => new NativeIterator(chained(source), chain)),
    },
  },
);

function islice(iterable: Value, first: Value, second: Value, stride: Value): Outcome<() => Step> {
  const [start, stop] = second === undefined ? [null, first] : [first, second];
  const [from, to, step] = [
    asIndex(start ?? 0),
    stop === null ? Infinity : asIndex(stop),
    asIndex(stride ?? 1),
  ];
  if (from < 0 || to < 0)
    throw valueError("Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize.");
  if (step < 1) throw valueError("Step for islice() must be a positive integer or None.");
  let [position, wanted] = [0, from];
  const take = (source: PyIterator): Step => {
    if (position >= to) return undefined;
    position++;
    wanted = Math.min(wanted + step, to);
    return source.next();
  };
  function* skip(source: PyIterator): Task<Value | undefined> {
    for (; position < wanted; position++) {
      const skipped = source.next();
      if ((isTask(skipped) ? yield* skipped : skipped) === undefined) return undefined;
      if (currentRun().machine.tick()) yield;
    }
    return yield* settle(take(source));
  }
  return andThen(iterate(iterable), (source) => () => (position < wanted ? skip(source) : take(source)));
}

const TYPES = [
  chain,
  defineIterator("itertools.islice", "iterable, start, stop=?, step=None, /", islice),
  defineIterator("itertools.count", "start=0, step=1", (start, step) => {
    let current: Value | undefined;
    const keep = (value: Value): Value => {
      current = value;
      return value;
    };
    return () => andThen(current === undefined ? start : operate("+", current, step), keep);
  }),
  defineIterator("itertools.repeat", "object, times: int=None", (item, times: number | null) => {
    let left = times ?? Infinity;
    return () => (left-- > 0 ? item : undefined);
  }),
  defineIterator("itertools.filterfalse", "predicate, iterable, /", (test, iterable) =>
    andThen(iterate(iterable), (source) => () => nextWhere(source, test, false)),
  ),
  defineIterator("itertools.starmap", "function, iterable, /", (callee, iterable) => {
    const apply = (args: Value): Step =>
      args instanceof PyTuple
        ? invoke(callee, [...args.items])
        : andThen(toArray(args), (items) => call(callee, items));
    return andThen(iterate(iterable), (source) => () => withNext(source, apply));
  }),
  defineIterator("itertools.product", "*iterables, repeat: int=1", function* (iterables, repeat: number) {
    const pools = copies(yield* mapItems(iterables, toArray), repeat).flat();
    return advancing(selections(pools.some(({ length }) => length === 0) ? [[]] : pools, () => 0));
  }),
  defineIterator(
    "itertools.permutations",
    "iterable, r: int=None",
    function* (iterable, size: number | null) {
      const pool = yield* toArray(iterable);
      const pools = (size ?? 0) > pool.length ? [[]] : copies(pool, size ?? pool.length);
      return advancing(
        selections(
          pools,
          () => 0,
          (index, chosen) => !chosen.includes(index),
        ),
      );
    },
  ),
  defineIterator("itertools.combinations", "iterable, r: int", function* (iterable, size: number) {
    const pool = yield* toArray(iterable);
    const leavesEnough = (index: number, chosen: readonly number[]): boolean =>
      pool.length - index >= size - chosen.length;
    return advancing(selections(copies(pool, size), (previous) => previous + 1, leavesEnough));
  }),
  defineIterator(
    "itertools.combinations_with_replacement",
    "iterable, r: int",
    function* (iterable, size: number) {
      return advancing(selections(copies(yield* toArray(iterable), size), (previous) => previous));
    },
  ),
];

export const itertools: ModuleDefinition = {
  values: Object.fromEntries(TYPES.map((type) => [type.name, type])),
  source,
};

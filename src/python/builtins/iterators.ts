/** The built-ins that make or consume iterators. */
import type { Task } from "#ir/task.ts";
import { invoke, invokeSpecial, isCallable } from "../calls.ts";
import { typeError, valueError } from "../errors.ts";
import type { NativeBody } from "../functions.ts";
import {
  asIterator,
  forEach,
  iterate,
  mapItems,
  NativeIterator,
  ProtocolIterator,
  type PyIterator,
  type Step,
  toArray,
} from "../iteration.ts";
import { negate } from "../machine/helpers.ts";
import { defineClass, type Functions } from "../native.ts";
import { intAdd } from "../numbers.ts";
import { equals, getItem, holds, lengthOf, operate, truth } from "../operators.ts";
import { andThen, isTask, type Outcome, settle } from "../outcome.ts";
import {
  floatType,
  type Int,
  PyFloat,
  PyList,
  PyTuple,
  type PyType,
  pair,
  typeName,
  typeOf,
  type Value,
} from "../values.ts";
import { ITERATOR, itemOrStop } from "./callables.ts";
import { sortItems } from "./sorting.ts";

type Advance = () => Step;

/** A class of iterators. `start` takes the constructor's arguments and gives the function that yields each item. */
export function defineIterator(
  name: string,
  parameters: string,
  start: { run(...args: Value[]): Outcome<Advance> }["run"],
): PyType {
  const construct: NativeBody = (...args) =>
    andThen(start(...args), (next) => new NativeIterator(next, type));
  const type: PyType = defineClass(name, { new: [parameters, construct], methods: ITERATOR });
  return type;
}

/** Continues with an iterator's item, unless it has ended. */
export function withNext(source: PyIterator, use: (item: Value) => Step): Step {
  const step = source.next();
  if (!isTask(step)) return step === undefined ? undefined : use(step);
  return andThen<Value | undefined, Value | undefined>(step, (item) =>
    item === undefined ? undefined : use(item),
  );
}

/** The next item of each source. It stops short at the first that has ended. */
function nextOfEach(sources: readonly PyIterator[], items: Value[] = []): Outcome<Value[]> {
  while (items.length < sources.length) {
    const step = sources[items.length].next();
    if (step === undefined) break;
    if (isTask(step))
      return andThen(step, (item) => (item === undefined ? items : nextOfEach(sources, [...items, item])));
    items.push(step);
  }
  return items;
}

function* checkAllEnded(sources: readonly PyIterator[], ended: number): Task<undefined> {
  const earlier = (count: number): string => (count === 1 ? "argument 1" : `arguments 1-${count}`);
  if (ended > 0) throw valueError(`zip() argument ${ended + 1} is shorter than ${earlier(ended)}`);
  for (let index = 1; index < sources.length; index++) {
    if ((yield* settle(sources[index].next())) !== undefined)
      throw valueError(`zip() argument ${index + 1} is longer than ${earlier(index)}`);
  }
}

/** The next item of `source` for which `test` gives `wanted`. */
export function* nextWhere(source: PyIterator, test: Value, wanted: boolean): Task<Value | undefined> {
  let found: Value | undefined;
  const isFound = yield* forEach(source, (item) => {
    found = item;
    return andThen(
      andThen(test === null ? item : invoke(test, [item]), truth),
      (isTrue) => isTrue === wanted,
    );
  });
  return isFound ? found : undefined;
}

export const ITERATOR_TYPES = [
  defineIterator("enumerate", "iterable, start: Int=0", (iterable, start: Int) => {
    let count = intAdd(start, -1);
    const number = (item: Value): Value => {
      count = intAdd(count, 1);
      return pair(count, item);
    };
    return andThen(iterate(iterable), (source) => () => withNext(source, number));
  }),
  defineIterator("zip", "*iterables, strict: bool=False", function* (iterables, isStrict) {
    const sources = yield* mapItems(iterables, iterate);
    const finish = (items: Value[]): Step => {
      if (items.length === sources.length && items.length > 0) return new PyTuple(items);
      return isStrict ? checkAllEnded(sources, items.length) : undefined;
    };
    return () => andThen(nextOfEach(sources), finish);
  }),
  defineIterator("map", "function, /, *iterables", function* (transform, iterables) {
    const sources = yield* mapItems(iterables, iterate);
    if (sources.length === 0) throw typeError("map() must have at least two arguments.");
    const apply = (items: Value[]): Step =>
      items.length < sources.length ? undefined : invoke(transform, items);
    return () => andThen(nextOfEach(sources), apply);
  }),
  defineIterator("filter", "function, iterable, /", (test, iterable) =>
    andThen(iterate(iterable), (source) => () => nextWhere(source, test, true)),
  ),
  defineIterator("reversed", "sequence, /", function* (sequence) {
    const custom = invokeSpecial("__reversed__", [sequence]);
    if (custom !== undefined) {
      const source = asIterator(yield* settle(custom));
      return () => source.next();
    }
    if (!typeOf(sequence).lookup("__getitem__"))
      throw typeError(`'${typeName(sequence)}' object is not reversible`);
    let index = yield* settle(lengthOf(sequence));
    return () =>
      index > 0 && !(sequence instanceof PyList && index > sequence.items.length)
        ? getItem(sequence, --index)
        : undefined;
  }),
];

function extreme(name: string, comparison: "<" | ">") {
  return (args: PyTuple, key: Value, fallback?: Value): Outcome => {
    const [first, second] = args.items;
    if (args.items.length === 2 && key === null)
      return andThen(holds(comparison, second, first), (wins) => (wins ? second : first));
    if (first === undefined) throw typeError(`${name} expected at least 1 argument, got 0`);
    let best: { item: Value; rank: Value } | undefined;
    const consider = (item: Value): Outcome<void> =>
      andThen(key === null ? item : invoke(key, [item]), (rank) =>
        andThen(!best || holds(comparison, rank, best.rank), (wins) => {
          if (wins) best = { item, rank };
        }),
      );
    return andThen(forEach(second === undefined ? first : args, consider), () => {
      const result = best ? best.item : fallback;
      if (result === undefined) throw valueError(`${name}() iterable argument is empty`);
      return result;
    });
  };
}

/** Like CPython 3.12, it carries the rounding error of a run of floats (Neumaier's summation). */
function* sum(iterable: Value, start: Value): Task<Value> {
  if (typeof start === "string") throw typeError("sum() can't sum strings [use ''.join(seq) instead]");
  const isFloat = (value: Value): value is PyFloat => value instanceof PyFloat && value.type === floatType;
  let total: Value = start;
  let error = 0;
  const corrected = (): Value =>
    isFloat(total) && error !== 0 && Number.isFinite(error) ? new PyFloat(total.value + error) : total;
  const keep = (result: Value): void => {
    total = result;
  };
  yield* forEach(iterable, (item) => {
    if (typeof item === "number" && typeof total === "number") return keep(intAdd(total, item));
    if (isFloat(total) && isFloat(item)) {
      const [a, b] = [total.value, item.value];
      error += Math.abs(a) >= Math.abs(b) ? a - (a + b) + b : b - (a + b) + a;
      return keep(new PyFloat(a + b));
    }
    if (typeof item === "object") [total, error] = [corrected(), 0];
    return andThen(operate("+", total, item), keep);
  });
  return corrected();
}

export const ITERATION_FUNCTIONS: Functions = {
  "iter(object, sentinel=?, /)"(source, sentinel?: Value) {
    if (sentinel === undefined)
      return andThen(iterate(source), (made) => (made instanceof ProtocolIterator ? made.target : made));
    if (!isCallable(source)) throw typeError("iter(v, w): v must be callable");
    return new NativeIterator(() =>
      andThen(invoke(source, []), (item) =>
        andThen(equals(item, sentinel), (isEnd) => (isEnd ? undefined : item)),
      ),
    );
  },
  "next(iterator, default=?, /)"(source, fallback?: Value) {
    const iterator = asIterator(source);
    if (fallback !== undefined)
      return andThen(iterator.next(), (item) => (item === undefined ? fallback : item));
    return iterator instanceof ProtocolIterator
      ? invokeSpecial("__next__", [source])
      : itemOrStop(iterator, iterator.next());
  },
  "any(iterable, /)": (iterable) => forEach(iterable, truth),
  *"all(iterable, /)"(iterable) {
    return !(yield* forEach(iterable, negate));
  },
  "min(*args, key=None, default=?)": extreme("min", "<"),
  "max(*args, key=None, default=?)": extreme("max", ">"),
  "sum(iterable, /, start=0)": sum,
  *"sorted(iterable, /, *, key=None, reverse: bool=False)"(iterable, key, reverse: boolean) {
    return new PyList(yield* sortItems(yield* toArray(iterable), key, reverse));
  },
};

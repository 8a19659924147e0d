import type { Task } from "#ir/task.ts";
import { callMethod, invokeSpecial } from "./calls.ts";
import { PyDict } from "./dict.ts";
import { type ExceptionName, isRaised, typeError } from "./errors.ts";
import { PyIterator, type Step } from "./iterator.ts";
import { checkItems } from "./limits.ts";
import { getItem } from "./operators.ts";
import { andThen, isTask, type Outcome, settle } from "./outcome.ts";
import { currentRun } from "./run.ts";
import {
  builtinType,
  listType,
  PyList,
  PyRange,
  PyTuple,
  tupleType,
  typeName,
  typeOf,
  type Value,
} from "./values.ts";

export const iteratorType = builtinType("iterator");

export { PyIterator, type Step };

export class NativeIterator extends PyIterator {
  constructor(
    readonly next: () => Step,
    public type = iteratorType,
  ) {
    super();
  }
}

export class ArrayIterator extends PyIterator {
  type = iteratorType;
  private index = 0;
  constructor(private readonly sequence: { readonly items: readonly Value[] }) {
    super();
  }

  next(): Value | undefined {
    const { items } = this.sequence;
    if (this.index < items.length) return items[this.index++];
    this.index = Infinity;
    return undefined;
  }
}

export class RangeIterator extends PyIterator {
  type = iteratorType;
  constructor(
    private current: number,
    private readonly stop: number,
    private readonly step: number,
  ) {
    super();
  }

  next(): number | undefined {
    const { current, step } = this;
    if (step > 0 ? current >= this.stop : current <= this.stop) return undefined;
    this.current = current + step;
    return current;
  }
}

/** Presents an object with `__next__` as a native iterator. */
export class ProtocolIterator extends PyIterator {
  type = iteratorType;
  /** The value that its `StopIteration` carried. */
  result: Value = null;
  constructor(readonly target: Value) {
    super();
  }

  *next(): Task<Value | undefined> {
    try {
      return yield* settle(invokeSpecial("__next__", [this.target]));
    } catch (error) {
      if (!isRaised(error, "StopIteration")) throw error;
      this.result = error.args[0] ?? null;
      return undefined;
    }
  }
}

/** A Python iterator over a JavaScript iterable, which may be lazy. */
export function iteratorOver(items: Iterable<Value>, type = iteratorType): PyIterator {
  const source = items[Symbol.iterator]();
  return new NativeIterator(() => source.next().value, type);
}

export function isIterable(value: Value): boolean {
  const type = typeOf(value);
  return Boolean(type.lookup("__iter__") ?? type.lookup("__getitem__"));
}

export function iterate(iterable: Value): Outcome<PyIterator> {
  if (iterable instanceof PyIterator) return iterable;
  if (isPlainSequence(iterable)) return new ArrayIterator(iterable);
  if (iterable instanceof PyRange) {
    const { start, stop, step } = iterable;
    if (typeof start === "number" && typeof stop === "number" && typeof step === "number") {
      return new RangeIterator(start, stop, step);
    }
  }
  const iterator = invokeSpecial("__iter__", [iterable]);
  if (iterator !== undefined) return andThen(iterator, asIterator);
  if (!isIterable(iterable)) throw typeError(`'${typeName(iterable)}' object is not iterable`);
  let index = 0;
  return new NativeIterator(() =>
    unless("IndexError", () => invokeSpecial("__getitem__", [iterable, index++])),
  );
}

function isPlainSequence(value: Value): value is PyList | PyTuple {
  return (
    (value instanceof PyList && value.type === listType) ||
    (value instanceof PyTuple && value.type === tupleType)
  );
}

export function asIterator(value: Value): PyIterator {
  if (value instanceof PyIterator) return value;
  if (typeOf(value).lookup("__next__")) return new ProtocolIterator(value);
  throw typeError(`'${typeName(value)}' object is not an iterator`);
}

/** The result of `attempt`, or `undefined` if it raises the given exception. */
export function* unless<Result>(
  type: ExceptionName,
  attempt: () => Outcome<Result>,
): Task<Result | undefined> {
  try {
    return yield* settle(attempt());
  } catch (error) {
    if (isRaised(error, type)) return undefined;
    throw error;
  }
}

/** Visits items until `visit` gives `true`, and says whether it did. Pauses as it goes. */
export function* forEach(iterable: Value, visit: (item: Value) => Outcome<unknown>): Task<boolean> {
  const { machine } = currentRun();
  const started = iterate(iterable);
  const iterator = isTask(started) ? yield* started : started;
  for (;;) {
    const step = iterator.next();
    const item = isTask(step) ? yield* step : step;
    if (item === undefined) return false;
    const visited = visit(item);
    if ((isTask(visited) ? yield* visited : visited) === true) return true;
    if (machine.tick()) yield;
  }
}

/** The items of any iterable, in a new array. */
export function* toArray(iterable: Value): Task<Value[]> {
  if (isPlainSequence(iterable)) return iterable.items.slice();
  if (iterable instanceof PyRange)
    checkItems((Number(iterable.stop) - Number(iterable.start)) / Number(iterable.step));
  const items: Value[] = [];
  yield* forEach(iterable, (item) => checkItems(items.push(item)));
  return items;
}

/** Applies `transform` to each item of an iterable. */
export function* mapItems<Result>(
  iterable: Value,
  transform: (item: Value) => Outcome<Result>,
): Task<Result[]> {
  const results: Result[] = [];
  const keep = (result: Result): void => checkItems(results.push(result));
  yield* forEach(iterable, (item) => andThen(transform(item), keep));
  return results;
}

/** Visits the keys and values of a `dict`, or of anything with `keys` and `__getitem__`. */
export function forEachEntry(mapping: Value, visit: (key: Value, value: Value) => void): Outcome<null> {
  if (mapping instanceof PyDict) {
    for (const [key, value] of mapping.entries) visit(key, value);
    return null;
  }
  if (!typeOf(mapping).lookup("keys")) throw typeError(`'${typeName(mapping)}' object is not a mapping`);
  const visitKey = (key: Value): Outcome<void> =>
    andThen(getItem(mapping, key), (value) => void visit(key, value));
  return andThen(callMethod(mapping, "keys"), (keys) => andThen(forEach(keys, visitKey), () => null));
}

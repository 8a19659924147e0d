/** `list`, `tuple`, `slice` and `range`. */
import type { Task } from "#ir/task.ts";
import { invokeSpecial } from "../calls.ts";
import { asIndex, asInt, asPosition, intOf, isIndex, resolveSlice, type SliceRange } from "../convert.ts";
import { pyError, typeError, valueError } from "../errors.ts";
import { hashItems, hashToInt } from "../hash.ts";
import { ArrayIterator, forEach, isIterable, iterate, iteratorOver, toArray } from "../iteration.ts";
import { checkItems } from "../limits.ts";
import { implement, type Methods } from "../native.ts";
import { intAdd, intFloorDivide, intModulo, intMultiply, intSubtract } from "../numbers.ts";
import { type Comparison, compare, compareFlat, compareNumbers, equals } from "../operators.ts";
import { andThen, isTask, type Outcome, settle } from "../outcome.ts";
import { currentRun, nested } from "../run.ts";
import { repr, reprItems } from "../text.ts";
import {
  type Int,
  listType,
  NotImplemented,
  PyList,
  PyRange,
  PySlice,
  PyTuple,
  rangeType,
  sliceType,
  tupleType,
  typeName,
  type Value,
} from "../values.ts";
import { GENERIC } from "./generics.ts";
import { comparisons } from "./numbers.ts";
import { sortItems } from "./sorting.ts";

export function sliced<Item>(items: ArrayLike<Item>, { start, step, count }: SliceRange): Item[] {
  if (step === 1 && Array.isArray(items)) return items.slice(start, start + count);
  const result: Item[] = [];
  for (let index = 0; index < count; index++) result.push(items[start + index * step]);
  return result;
}

/** How many times `sequence * times` repeats, or `undefined` if `times` is no integer. */
export function repetition(times: Value): number | undefined {
  return isIndex(times) ? Math.max(0, asIndex(times)) : undefined;
}

export function repeated(items: readonly Value[], count: number): Value[] {
  checkItems(items.length * count);
  const result: Value[] = [];
  for (let index = 0; index < items.length * count; index++) result.push(items[index % items.length]);
  return result;
}

export function compareItems(
  comparison: Comparison,
  left: readonly Value[],
  right: readonly Value[],
): Outcome {
  const isEquality = comparison === "==" || comparison === "!=";
  if (isEquality && left.length !== right.length) return comparison === "!=";
  return compareFlat(comparison, left, right) ?? nested(compareDeep(comparison, isEquality, left, right));
}

function* compareDeep(
  comparison: Comparison,
  isEquality: boolean,
  left: readonly Value[],
  right: readonly Value[],
): Task<Value> {
  const { machine } = currentRun();
  for (let index = 0; index < left.length && index < right.length; index++) {
    if (machine.tick()) yield;
    if (yield* settle(equals(left[index], right[index]))) continue;
    return isEquality ? comparison === "!=" : yield* settle(compare(comparison, left[index], right[index]));
  }
  return compareNumbers(comparison, left.length, right.length);
}

/** The first position of an item from `start` up to `stop`, or -1. */
export function findItem(
  items: readonly Value[],
  sought: Value,
  start = 0,
  stop = Infinity,
): Outcome<number> {
  for (let index = start; index < items.length && index < stop; index++) {
    const item = items[index];
    if (typeof item === typeof sought && typeof item !== "object" && item !== sought) continue;
    const isEqual = equals(item, sought);
    if (isTask(isEqual)) return findSlowly(items, sought, index, stop, isEqual);
    if (isEqual) return index;
  }
  return -1;
}

function* findSlowly(
  items: readonly Value[],
  sought: Value,
  start: number,
  stop: number,
  first: Task<boolean>,
): Task<number> {
  if (yield* first) return start;
  for (let index = start + 1; index < items.length && index < stop; index++) {
    if (yield* settle(equals(items[index], sought))) return index;
  }
  return -1;
}

export function* countItem(iterable: Value, sought: Value): Task<number> {
  let count = 0;
  yield* forEach(iterable, (item) =>
    andThen(equals(item, sought), (isEqual) => {
      count += Number(isEqual);
    }),
  );
  return count;
}

function positionIn(self: PyList | PyTuple, index: Value, what: string): number {
  const { name } = self.type.layout;
  if (!isIndex(index)) throw typeError(`${name} indices must be integers or slices, not ${typeName(index)}`);
  return asPosition(index, self.items.length, `${name} ${what}`);
}

function sequenceMethods<Self extends PyList | PyTuple>(
  Sequence: new (items: Value[]) => Self,
): Methods<Self> {
  const repeat = (self: Self, times: Value): Value => {
    const count = repetition(times);
    return count === undefined ? NotImplemented : new Sequence(repeated(self.items, count));
  };
  return {
    ...comparisons((comparison, self: Self, other) =>
      other instanceof Sequence ? compareItems(comparison, self.items, other.items) : undefined,
    ),
    __len__: (self) => self.items.length,
    __iter__: (self) => new ArrayIterator(self),
    __contains__: (self, item) => andThen(findItem(self.items, item), (index) => index >= 0),
    __getitem__: (self, index) =>
      index instanceof PySlice
        ? new Sequence(sliced(self.items, resolveSlice(index, self.items.length)))
        : self.items[positionIn(self, index, "index")],
    __add__(self, other) {
      if (!(other instanceof Sequence)) return NotImplemented;
      checkItems(self.items.length + other.items.length);
      return new Sequence(self.items.concat(other.items));
    },
    __mul__: repeat,
    __rmul__: repeat,
    count: (self, item) => countItem(new PyTuple(self.items), item),
    *"index(value, start=None, stop=None, /)"(self, item, from, to) {
      const { start, stop } = resolveSlice(new PySlice(from, to, null), self.items.length);
      const index = yield* settle(findItem(self.items, item, start, stop));
      if (index >= 0) return index;
      throw valueError(
        self instanceof PyList ? `${yield* repr(item)} is not in list` : "tuple.index(x): x not in tuple",
      );
    },
  };
}

implement<PyTuple>(tupleType, {
  subclassable: true,
  new: ["iterable=(), /", (iterable) => andThen(toArray(iterable), (items) => new PyTuple(items))],
  classMethods: GENERIC,
  methods: {
    ...sequenceMethods(PyTuple),
    __hash__: (self) => hashToInt(hashItems(self.items)),
    *__repr__(self) {
      const parts = (yield* reprItems(self, self.items)) ?? ["..."];
      return `(${parts.join(", ")}${self.items.length === 1 ? "," : ""})`;
    },
  },
});

function* extend(self: PyList, iterable: Value): Task<void> {
  const extra = yield* toArray(iterable);
  checkItems(self.items.length + extra.length);
  for (const item of extra) self.items.push(item);
}

function* assignSlice(self: PyList, slice: PySlice, iterable: Value): Task<void> {
  if (!isIterable(iterable)) throw typeError("can only assign an iterable");
  const replacement = yield* toArray(iterable);
  const { items } = self;
  const { start, step, count } = resolveSlice(slice, items.length);
  if (count === replacement.length)
    for (const [offset, item] of replacement.entries()) items[start + offset * step] = item;
  else if (step === 1) {
    checkItems(items.length - count + replacement.length);
    self.items = items.slice(0, start).concat(replacement, items.slice(start + count));
  } else
    throw valueError(
      `attempt to assign sequence of size ${replacement.length} to extended slice of size ${count}`,
    );
}

implement<PyList>(listType, {
  subclassable: true,
  new: ["*args, **keywords", () => new PyList([])],
  classMethods: GENERIC,
  methods: {
    ...sequenceMethods(PyList),
    *"__init__(iterable=(), /)"(self, iterable) {
      self.items = yield* toArray(iterable);
    },
    *__repr__(self) {
      return `[${(yield* reprItems(self, self.items))?.join(", ") ?? "..."}]`;
    },
    __setitem__(self, index, value) {
      if (index instanceof PySlice) return assignSlice(self, index, value);
      self.items[positionIn(self, index, "assignment index")] = value;
    },
    __delitem__(self, index) {
      if (!(index instanceof PySlice))
        return void self.items.splice(positionIn(self, index, "assignment index"), 1);
      const { start, step, count } = resolveSlice(index, self.items.length);
      self.items = self.items.filter((_, position) => {
        const turn = (position - start) / step;
        return !(Number.isInteger(turn) && turn >= 0 && turn < count);
      });
    },
    __iadd__: (self, other) =>
      // As in CPython, the other operand's arithmetic comes first: a list plus an array is an array.
      andThen<Value, Value>(invokeSpecial("__radd__", [other, self]) ?? NotImplemented, (sum) =>
        sum === NotImplemented ? andThen(extend(self, other), () => self) : sum,
      ),
    __imul__(self, times) {
      const count = repetition(times);
      if (count === undefined) return NotImplemented;
      self.items = repeated(self.items, count);
      return self;
    },
    append: (self, item) => checkItems(self.items.push(item)),
    extend,
    "insert(index: int, object, /)"(self, index: number, item) {
      checkItems(self.items.length + 1);
      self.items.splice(index, 0, item);
    },
    "pop(index=-1, /)"({ items }, index) {
      if (items.length === 0) throw pyError("IndexError", "pop from empty list");
      if (index === -1) return items.pop();
      return index === 0 ? items.shift() : items.splice(asPosition(index, items.length, "pop index"), 1)[0];
    },
    remove: (self, item) =>
      andThen(findItem(self.items, item), (index) => {
        if (index < 0) throw valueError("list.remove(x): x not in list");
        self.items.splice(index, 1);
      }),
    clear(self) {
      self.items = [];
    },
    copy: (self) => new PyList(self.items.slice()),
    reverse: (self) => void self.items.reverse(),
    *"sort(*, key=None, reverse: bool=False)"(self, key, reverse: boolean) {
      self.items = yield* sortItems(self.items.slice(), key, reverse);
    },
  },
});

function bounds({ start, stop, step }: PySlice | PyRange): Value[] {
  return [start, stop, step];
}

const BOUNDS = {
  start: (self: PySlice | PyRange) => self.start,
  stop: (self: PySlice | PyRange) => self.stop,
  step: (self: PySlice | PyRange) => self.step,
};

implement<PySlice>(sliceType, {
  new: [
    "start, stop=?, step=None, /",
    (start, stop: Value | undefined, step) =>
      stop === undefined ? new PySlice(null, start, null) : new PySlice(start, stop, step),
  ],
  properties: BOUNDS,
  methods: {
    __eq__: (self, other) =>
      other instanceof PySlice ? compareItems("==", bounds(self), bounds(other)) : NotImplemented,
    __hash__: (self) => hashToInt(hashItems(bounds(self))),
    __repr__: (self) => andThen(repr(new PyTuple(bounds(self))), (text) => `slice${text}`),
    "indices(length: int, /)"(self, length: number) {
      const { start, stop, step } = resolveSlice(self, length);
      return new PyTuple([start, stop, step]);
    },
  },
});

function rangeLength({ start, stop, step }: PyRange): Int {
  const length = intSubtract(0, intFloorDivide(intSubtract(start, stop), step));
  return start < stop === step > 0 ? length : 0;
}

function rangeItem({ start, step }: PyRange, index: Int): Int {
  return intAdd(start, intMultiply(step, index));
}

/** Where an integer is in a range, or -1. */
function rangeIndex(range: PyRange, item: Int): Int {
  const offset = intSubtract(item, range.start);
  const index = intFloorDivide(offset, range.step);
  return intModulo(offset, range.step) === 0 && index >= 0 && index < rangeLength(range) ? index : -1;
}

/** What makes two ranges equal. */
function essence(range: PyRange): Value[] {
  const length = rangeLength(range);
  return [length, length > 0 ? range.start : null, length > 1 ? range.step : null];
}

function* rangeItems({ start, stop, step }: PyRange): Generator<Int> {
  for (let item = start; step > 0 ? item < stop : item > stop; item = intAdd(item, step)) yield item;
}

implement<PyRange>(rangeType, {
  new: [
    "start: Int, stop: Int=?, step: Int=1, /",
    (start: Int, stop: Int, step: Int) => {
      if (step === 0) throw valueError("range() arg 3 must not be zero");
      return stop === undefined ? new PyRange(0, start, 1) : new PyRange(start, stop, step);
    },
  ],
  properties: BOUNDS,
  methods: {
    __len__: rangeLength,
    __iter__: (self) => iteratorOver(rangeItems(self)),
    __reversed__: (self) =>
      iterate(
        new PyRange(
          rangeItem(self, intSubtract(rangeLength(self), 1)),
          rangeItem(self, -1),
          intSubtract(0, self.step),
        ),
      ),
    __contains__(self, item) {
      const whole = intOf(item);
      return whole === undefined ? forEach(self, (each) => equals(each, item)) : rangeIndex(self, whole) >= 0;
    },
    __getitem__(self, index) {
      const length = rangeLength(self);
      if (index instanceof PySlice) {
        const { start, stop, step } = resolveSlice(index, Number(length));
        return new PyRange(rangeItem(self, start), rangeItem(self, stop), intMultiply(self.step, step));
      }
      if (!isIndex(index))
        throw typeError(`range indices must be integers or slices, not ${typeName(index)}`);
      const position = asInt(index) < 0 ? intAdd(asInt(index), length) : asInt(index);
      if (position < 0 || position >= length) throw pyError("IndexError", "range object index out of range");
      return rangeItem(self, position);
    },
    __eq__: (self, other) =>
      other instanceof PyRange ? compareItems("==", essence(self), essence(other)) : NotImplemented,
    __hash__: (self) => hashToInt(hashItems(essence(self))),
    __repr__: ({ start, stop, step }) => `range(${start}, ${stop}${step === 1 ? "" : `, ${step}`})`,
    "index(value: Int, /)"(self, item: Int) {
      if (rangeIndex(self, item) < 0) throw valueError(`${item} is not in range`);
      return rangeIndex(self, item);
    },
    count: countItem,
  },
});

/** `deque`. The rest of `collections` is in Python. */
import type { Task } from "#ir/task.ts";
import { GENERIC } from "../builtins/generics.ts";
import { comparisons } from "../builtins/numbers.ts";
import { compareItems, countItem, findItem, repeated, repetition } from "../builtins/sequences.ts";
import { asPosition, isIndex } from "../convert.ts";
import { pyError, typeError, valueError } from "../errors.ts";
import { forEach, NativeIterator } from "../iteration.ts";
import { checkItems } from "../limits.ts";
import { defineClass, type ModuleDefinition } from "../native.ts";
import { andThen, settle } from "../outcome.ts";
import { repr, reprItems } from "../text.ts";
import { NotImplemented, PyObject, PyTuple, type PyType, typeName, type Value } from "../values.ts";

/** A ring buffer. */
class Deque extends PyObject {
  type = dequeType;
  size = 0;
  /** Counts changes, so that an iterator can notice one. */
  version = 0;
  private ring: Value[] = new Array(8).fill(null);
  private head = 0;

  constructor(public maxLength: number | null = null) {
    super();
  }

  at(index: number): Value {
    return this.ring[this.slot(index)];
  }

  put(index: number, item: Value): void {
    this.ring[this.slot(index)] = item;
  }

  items(): Value[] {
    return Array.from({ length: this.size }, (_, index) => this.at(index));
  }

  reset(items: readonly Value[]): this {
    while (this.size > 0) this.take(false);
    for (const item of items) this.add(item, false);
    return this;
  }

  add(item: Value, atFront: boolean): void {
    if (this.size === this.ring.length) {
      checkItems(this.size);
      this.ring = this.items().concat(new Array(this.size).fill(null));
      this.head = 0;
    }
    if (atFront) this.head = this.slot(-1);
    this.put(atFront ? 0 : this.size, item);
    this.size++;
    this.version++;
    if (this.maxLength !== null && this.size > this.maxLength) this.take(!atFront);
  }

  take(fromFront: boolean): Value {
    if (this.size === 0) throw pyError("IndexError", "pop from an empty deque");
    const index = fromFront ? 0 : this.size - 1;
    const item = this.at(index);
    this.put(index, null);
    if (fromFront) this.head = this.slot(1);
    this.size--;
    this.version++;
    return item;
  }

  private slot(index: number): number {
    return (this.head + index) & (this.ring.length - 1);
  }
}

function* extend(self: Deque, iterable: Value, atFront: boolean): Task<void> {
  yield* forEach(iterable === self ? new PyTuple(self.items()) : iterable, (item) => self.add(item, atFront));
}

function position(self: Deque, index: Value): number {
  if (!isIndex(index)) throw typeError(`sequence index must be integer, not '${typeName(index)}'`);
  return asPosition(index, self.size, "deque index");
}

function* locate(self: Deque, item: Value): Task<number> {
  const index = yield* settle(findItem(self.items(), item));
  if (index < 0) throw valueError(`${yield* repr(item)} is not in deque`);
  return index;
}

const copy = (self: Deque): Deque => new Deque(self.maxLength).reset(self.items());

function repeat(self: Deque, times: Value): Value {
  const count = repetition(times);
  return count === undefined
    ? NotImplemented
    : new Deque(self.maxLength).reset(repeated(self.items(), count));
}

const dequeType: PyType = defineClass<Deque>("collections.deque", {
  subclassable: true,
  new: ["*args, **keywords", () => new Deque()],
  classMethods: GENERIC,
  properties: { maxlen: (self) => self.maxLength },
  methods: {
    "__init__(iterable=(), maxlen: int=None)"(self, iterable, maxLength: number | null) {
      if (maxLength !== null && maxLength < 0) throw valueError("maxlen must be non-negative");
      self.reset([]).maxLength = maxLength;
      return extend(self, iterable, false);
    },
    ...comparisons((comparison, self: Deque, other) =>
      other instanceof Deque ? compareItems(comparison, self.items(), other.items()) : undefined,
    ),
    __len__: (self) => self.size,
    __iter__(self) {
      const { version } = self;
      let index = 0;
      return new NativeIterator(() => {
        if (self.version !== version) throw pyError("RuntimeError", "deque mutated during iteration");
        return index < self.size ? self.at(index++) : undefined;
      });
    },
    __getitem__: (self, index) => self.at(position(self, index)),
    __setitem__: (self, index, item) => self.put(position(self, index), item),
    __delitem__: (self, index) => void self.reset(self.items().toSpliced(position(self, index), 1)),
    __add__: (self, other) =>
      other instanceof Deque
        ? new Deque(self.maxLength).reset(self.items().concat(other.items()))
        : NotImplemented,
    __mul__: repeat,
    __rmul__: repeat,
    __iadd__: (self, iterable) => andThen(extend(self, iterable, false), () => self),
    *__repr__(self) {
      const listed = (yield* reprItems(self, self.items()))?.join(", ") ?? "...";
      return `${self.type.name}([${listed}]${self.maxLength === null ? "" : `, maxlen=${self.maxLength}`})`;
    },
    append: (self, item) => self.add(item, false),
    appendleft: (self, item) => self.add(item, true),
    pop: (self) => self.take(false),
    popleft: (self) => self.take(true),
    extend: (self, iterable) => extend(self, iterable, false),
    extendleft: (self, iterable) => extend(self, iterable, true),
    "insert(index: int, item, /)"(self, index: number, item) {
      if (self.size === self.maxLength) throw pyError("IndexError", "deque already at its maximum size");
      self.reset(self.items().toSpliced(index, 0, item));
    },
    "rotate(n: int=1, /)"(self, steps: number) {
      for (let left = Math.abs(steps) % self.size; left > 0; left--)
        self.add(self.take(steps < 0), steps > 0);
    },
    remove: (self, item) =>
      andThen(locate(self, item), (index) => void self.reset(self.items().toSpliced(index, 1))),
    index: locate,
    count: countItem,
    reverse: (self) => void self.reset(self.items().reverse()),
    clear: (self) => void self.reset([]),
    copy,
    __copy__: copy,
  },
});

export const collections: ModuleDefinition = { values: { deque: dequeType } };

import type { Task } from "#ir/task.ts";
import { call, invokeSpecial } from "../calls.ts";
import { itemsOf } from "../convert.ts";
import { PyDict } from "../dict.ts";
import { pyError, typeError, valueError } from "../errors.ts";
import { forEach, forEachEntry, isIterable, iteratorOver, NativeIterator, toArray } from "../iteration.ts";
import { defineClass, implement, type Methods } from "../native.ts";
import { BINARY_OPERATORS, compare, equals, operate, setItem } from "../operators.ts";
import { andThen, type Outcome, settle } from "../outcome.ts";
import { nested } from "../run.ts";
import { PySet } from "../set.ts";
import { repr, reprItems } from "../text.ts";
import {
  dictType,
  NotImplemented,
  PyList,
  PyObject,
  PyTuple,
  type PyType,
  pair,
  setType,
  typeOf,
  type Value,
} from "../values.ts";
import { GENERIC } from "./generics.ts";
import { comparisons } from "./numbers.ts";

type ViewKind = "keys" | "values" | "items";

function walk({ entries }: PyDict, kind: ViewKind): NativeIterator {
  const { size } = entries;
  let remaining = size;
  const source = kind === "items" ? entries.entries() : entries[kind]();
  return new NativeIterator(() => {
    if (remaining < 0) return undefined;
    if (entries.size !== size) throw pyError("RuntimeError", "dictionary changed size during iteration");
    const { value } = source.next();
    if (remaining-- === 0 && value !== undefined)
      throw pyError("RuntimeError", "dictionary keys changed during iteration");
    return Array.isArray(value) ? new PyTuple(value) : value;
  });
}

function contents({ entries }: PyDict, kind: ViewKind): Value[] {
  return kind === "items" ? Array.from(entries, (entry) => new PyTuple(entry)) : [...entries[kind]()];
}

class DictView extends PyObject {
  constructor(
    public type: PyType,
    readonly dict: PyDict,
  ) {
    super();
  }
}

/** Applies a set operation to the two operands as sets. */
function* asSets(left: Value, right: Value, operation: (left: Value, right: Value) => Outcome): Task<Value> {
  return yield* settle(operation(yield* call(setType, [left]), yield* call(setType, [right])));
}

const SET_LIKE: Methods<DictView> = {
  ...comparisons((comparison, self: DictView, other) =>
    other instanceof PySet || other instanceof DictView
      ? asSets(self, other, (a, b) => compare(comparison, a, b))
      : undefined,
  ),
  ...Object.fromEntries(
    (["&", "|", "-", "^"] as const).flatMap((operator) => {
      const apply = (left: Value, right: Value): Outcome =>
        asSets(left, right, (a, b) => operate(operator, a, b));
      return [
        [`__${BINARY_OPERATORS[operator]}__`, apply],
        [`__r${BINARY_OPERATORS[operator]}__`, (self: Value, other: Value) => apply(other, self)],
      ];
    }),
  ),
  isdisjoint: (self, other) => asSets(self, other, (a, b) => invokeSpecial("isdisjoint", [a, b]) ?? null),
};

function viewType(kind: ViewKind, methods: Methods<DictView>): PyType {
  return defineClass<DictView>(`dict_${kind}`, {
    methods: {
      ...methods,
      __len__: (self) => self.dict.size,
      __iter__: (self) => walk(self.dict, kind),
      __reversed__: (self) => iteratorOver(contents(self.dict, kind).reverse()),
      __repr__: (self) =>
        andThen(repr(new PyList(contents(self.dict, kind))), (text) => `dict_${kind}(${text})`),
    },
  });
}

const keysType = viewType("keys", {
  ...SET_LIKE,
  __contains__: (self, key) => self.dict.get(key) !== undefined,
});
const valuesType = viewType("values", {});
const itemsType = viewType("items", {
  ...SET_LIKE,
  __contains__(self, entry) {
    if (!(entry instanceof PyTuple && entry.items.length === 2)) return false;
    const value = self.dict.get(entry.items[0]);
    return value !== undefined && equals(value, entry.items[1]);
  },
});

function* update(self: PyDict, source: Value, keywords: PyDict): Task<void> {
  if (typeOf(source).lookup("keys"))
    yield* settle(forEachEntry(source, (key, value) => self.set(key, value)));
  else {
    let index = 0;
    const add = (entry: readonly Value[]): void => {
      if (entry.length !== 2)
        throw valueError(
          `dictionary update sequence element #${index} has length ${entry.length}; 2 is required`,
        );
      self.set(entry[0], entry[1]);
      index++;
    };
    yield* forEach(source, (entry) => {
      if (!isIterable(entry))
        throw typeError(`cannot convert dictionary update sequence element #${index} to a sequence`);
      return andThen(itemsOf(entry) ?? toArray(entry), add);
    });
  }
  for (const [key, value] of keywords.entries) self.set(key, value);
}

function* areEqual(left: PyDict, right: PyDict): Task<boolean> {
  for (const [key, value] of left.entries) {
    const other = right.get(key);
    if (other === undefined || !(yield* settle(equals(value, other)))) return false;
  }
  return true;
}

function present(value: Value | undefined, key: Value): Value {
  if (value === undefined) throw pyError("KeyError", key);
  return value;
}

implement<PyDict>(dictType, {
  subclassable: true,
  new: ["*args, **keywords", () => new PyDict()],
  classMethods: {
    ...GENERIC,
    *"fromkeys(cls, iterable, value=None, /)"(cls, keys, value) {
      const made = yield* call(cls);
      yield* forEach(keys, (key) => andThen(setItem(made, key, value), () => false));
      return made;
    },
  },
  methods: {
    "__init__(source=(), /, **keywords)": update,
    "update(source=(), /, **keywords)": update,
    __len__: (self) => self.size,
    __iter__: (self) => walk(self, "keys"),
    __reversed__: (self) => iteratorOver(contents(self, "keys").reverse()),
    __contains__: (self, key) => self.get(key) !== undefined,
    __getitem__(self, key) {
      const value = self.get(key);
      const found = value === undefined ? invokeSpecial("__missing__", [self, key]) : value;
      if (found === undefined) throw pyError("KeyError", key);
      return found;
    },
    __setitem__: (self, key, value) => self.set(key, value),
    __delitem__: (self, key) => void present(self.delete(key), key),
    __eq__: (self, other) =>
      other instanceof PyDict ? self.size === other.size && nested(areEqual(self, other)) : NotImplemented,
    __or__: (self, other) =>
      other instanceof PyDict ? PyDict.of([...self.entries, ...other.entries]) : NotImplemented,
    __ior__: (self, other) => andThen(update(self, other, new PyDict()), () => self),
    *__repr__(self) {
      const parts = yield* reprItems(self, [...self.entries].flat());
      const entries = parts?.flatMap((part, index) =>
        index % 2 === 0 ? [`${part}: ${parts[index + 1]}`] : [],
      );
      return `{${entries?.join(", ") ?? "..."}}`;
    },
    keys: (self) => new DictView(keysType, self),
    values: (self) => new DictView(valuesType, self),
    items: (self) => new DictView(itemsType, self),
    "get(key, default=None, /)"(self, key, fallback) {
      const value = self.get(key);
      return value === undefined ? fallback : value;
    },
    "setdefault(key, default=None, /)"(self, key, fallback) {
      const value = self.get(key);
      if (value !== undefined) return value;
      self.set(key, fallback);
      return fallback;
    },
    "pop(key, default=?, /)"(self, key, fallback?: Value) {
      const value = self.delete(key);
      return present(value === undefined ? fallback : value, key);
    },
    popitem(self) {
      const entry = self.popLast();
      return present(entry && pair(...entry), "popitem(): dictionary is empty");
    },
    clear: (self) => self.clear(),
    copy: (self) => PyDict.of(self.entries),
  },
});

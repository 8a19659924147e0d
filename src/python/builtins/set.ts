/** `set` and `frozenset`. Each operation visits its operands as CPython's does, since that decides the order. */
import type { Task } from "#ir/task.ts";
import { PyDict } from "../dict.ts";
import { pyError } from "../errors.ts";
import { hashOf, hashToInt } from "../hash.ts";
import { forEach, NativeIterator } from "../iteration.ts";
import { implement, type Methods } from "../native.ts";
import { normaliseInt } from "../numbers.ts";
import { type Comparison, compareNumbers } from "../operators.ts";
import { andThen } from "../outcome.ts";
import { PySet } from "../set.ts";
import { reprItems } from "../text.ts";
import { frozensetType, NotImplemented, type PyTuple, type PyType, setType, type Value } from "../values.ts";
import { GENERIC } from "./generics.ts";
import { comparisons } from "./numbers.ts";

/** Combines a set with any iterable. It may change and return `set`, or make a new one. */
type Operation = (set: PySet, other: Value) => Task<PySet>;

function* include(set: PySet, other: Value): Task<PySet> {
  if (other instanceof PyDict && !other.type.isMutable) set.reserve(other.size);
  if (other instanceof PySet) set.merge(other);
  else yield* forEach(other, (item) => set.add(item));
  return set;
}

function* exclude(set: PySet, other: Value): Task<PySet> {
  yield* forEach(other === set ? copy(set) : other, (item) => void set.delete(item));
  return set;
}

function* toggle(set: PySet, other: Value): Task<PySet> {
  for (const item of (yield* asSet(other)).values()) if (!set.delete(item)) set.add(item);
  return set;
}

function* asSet(value: Value): Task<PySet> {
  return value instanceof PySet ? value : yield* include(new PySet(), value);
}

function copy(set: PySet, type: PyType = set.type.layout): PySet {
  const result = new PySet(type);
  result.merge(set);
  return result;
}

function* intersection(set: PySet, other: Value): Task<PySet> {
  const [visited, consulted] = other instanceof PySet && other.size > set.size ? [set, other] : [other, set];
  const result = new PySet(set.type.layout);
  yield* forEach(visited, (item) => void (consulted.has(item) && result.add(item)));
  return result;
}

function* difference(set: PySet, other: Value): Task<PySet> {
  if (!(other instanceof PySet) || set.size >> 2 > other.size) return yield* exclude(copy(set), other);
  return PySet.of(
    set.values().filter((item) => !other.has(item)),
    set.type.layout,
  );
}

function union(set: PySet, other: Value): Task<PySet> {
  return include(copy(set), other);
}

function* symmetricDifference(set: PySet, other: Value): Task<PySet> {
  return yield* toggle(yield* include(new PySet(set.type.layout), other), set);
}

function* retain(set: PySet, other: Value): Task<PySet> {
  set.replaceWith(yield* intersection(set, other));
  return set;
}

function compareSets(comparison: Comparison, left: PySet, right: PySet): boolean {
  if (comparison === "!=") return !compareSets("==", left, right);
  const [inner, outer] = comparison.startsWith(">") ? [right, left] : [left, right];
  return compareNumbers(comparison, left.size, right.size) && inner.values().every((item) => outer.has(item));
}

function operator(operation: Operation) {
  return (self: PySet, other: Value) => (other instanceof PySet ? operation(self, other) : NotImplemented);
}

function* fold(operation: Operation, set: PySet, others: PyTuple): Task<PySet> {
  let result = set;
  for (const other of others.items) result = yield* operation(result, other);
  return result;
}

function method(operation: Operation) {
  return (self: PySet, others: PyTuple) =>
    others.items.length === 0 ? copy(self) : fold(operation, self, others);
}

function updater(operation: Operation) {
  return (self: PySet, others: PyTuple) => andThen(fold(operation, self, others), () => null);
}

/** A set cannot be a member, but may be looked for as the equal frozen set. */
function asMember(item: Value): Value {
  return item instanceof PySet && item.type === setType ? copy(item, frozensetType) : item;
}

const SHARED: Methods<PySet> = {
  ...comparisons((comparison, self: PySet, other) =>
    other instanceof PySet ? compareSets(comparison, self, other) : undefined,
  ),
  __len__: (self) => self.size,
  __contains__: (self, item) => self.has(asMember(item)),
  __iter__(self) {
    const { size } = self;
    const members = self.members();
    return new NativeIterator(() => {
      if (self.size !== size) throw pyError("RuntimeError", "Set changed size during iteration");
      return members.next().value;
    });
  },
  *__repr__(self) {
    const listed = self.size === 0 ? "" : `{${(yield* reprItems(self, self.values()))?.join(", ") ?? "..."}}`;
    return self.type === setType && listed ? listed : `${self.type.name}(${listed})`;
  },
  __or__: operator(union),
  __and__: operator(intersection),
  __sub__: operator(difference),
  __xor__: operator(symmetricDifference),
  "union(*others)": method(union),
  "intersection(*others)": method(intersection),
  "difference(*others)": method(difference),
  symmetric_difference: symmetricDifference,
  issubset: (self, other) => andThen(asSet(other), (set) => compareSets("<=", self, set)),
  issuperset: (self, other) => andThen(asSet(other), (set) => compareSets(">=", self, set)),
  isdisjoint: (self, other) => andThen(intersection(self, other), ({ size }) => size === 0),
  copy: (self) => copy(self),
};

implement<PySet>(frozensetType, {
  subclassable: true,
  new: ["iterable=(), /", (iterable) => include(new PySet(frozensetType), iterable)],
  classMethods: GENERIC,
  methods: {
    ...SHARED,
    __hash__(self) {
      const spread = (hash: bigint): bigint => (hash ^ 89869747n ^ (hash << 16n)) * 3644798167n;
      const start = BigInt(self.size + 1) * 1927868237n;
      const all = self
        .values()
        .reduce<bigint>((total, item) => total ^ spread(BigInt(hashToInt(hashOf(item)))), start);
      const bits = BigInt.asUintN(64, all);
      return normaliseInt(BigInt.asIntN(64, (bits ^ (bits >> 11n) ^ (bits >> 25n)) * 69069n + 907133923n));
    },
  },
});

implement<PySet>(setType, {
  subclassable: true,
  new: ["*args, **keywords", () => new PySet()],
  classMethods: GENERIC,
  methods: {
    ...SHARED,
    *"__init__(iterable=(), /)"(self, iterable) {
      self.replaceWith(yield* include(new PySet(), iterable));
    },
    __ior__: operator(include),
    __iand__: operator(retain),
    __isub__: operator(exclude),
    __ixor__: operator(toggle),
    "update(*others)": updater(include),
    "intersection_update(*others)": updater(retain),
    "difference_update(*others)": updater(exclude),
    symmetric_difference_update: (self, other) => andThen(toggle(self, other), () => null),
    add: (self, item) => self.add(item),
    discard: (self, item) => void self.delete(asMember(item)),
    remove(self, item) {
      if (!self.delete(asMember(item))) throw pyError("KeyError", item);
    },
    pop(self) {
      if (self.size === 0) throw pyError("KeyError", "pop from an empty set");
      return self.pop();
    },
    clear: (self) => self.replaceWith(new PySet()),
  },
});

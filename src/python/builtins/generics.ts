/** What annotations evaluate to: `list[int]` and `int | None`. */
import type { Task } from "#ir/task.ts";
import { getAttribute } from "../attributes.ts";
import { call } from "../calls.ts";
import type { PyDict } from "../dict.ts";
import { hashItems, hashToInt } from "../hash.ts";
import { mapItems } from "../iteration.ts";
import { defineClass, type Functions, type Methods } from "../native.ts";
import { belongsTo, equals } from "../operators.ts";
import { PySet } from "../set.ts";
import { repr } from "../text.ts";
import {
  Ellipsis,
  frozensetType,
  NotImplemented,
  noneType,
  PyList,
  PyObject,
  PyTuple,
  PyType,
  type Value,
} from "../values.ts";

class GenericAlias extends PyObject {
  type = genericAliasType;
  constructor(
    readonly origin: Value,
    readonly args: PyTuple,
  ) {
    super();
  }
}

class Union extends PyObject {
  type = unionType;
  constructor(readonly args: PyTuple) {
    super();
  }
}

export function* typeRepr(value: Value): Task<string> {
  if (value instanceof PyList) return `[${(yield* mapItems(value, typeRepr)).join(", ")}]`;
  if (value instanceof PyType) return value === noneType ? "None" : value.fullName;
  return value === Ellipsis ? "..." : yield* repr(value);
}

function unite(...sides: Value[]): Value {
  const members = sides.flatMap((side) => (side instanceof Union ? side.args.items : [side ?? noneType]));
  if (!members.every((member) => member instanceof PyType || member instanceof GenericAlias))
    return NotImplemented;
  const distinct = [...new Set(members)];
  return distinct.length === 1 ? distinct[0] : new Union(new PyTuple(distinct));
}

export const UNION_METHODS: Methods<Value> = {
  __or__: (self, other) => unite(self, other),
  __ror__: (self, other) => unite(other, self),
};

function alias(origin: Value, args: Value): GenericAlias {
  return new GenericAlias(origin, args instanceof PyTuple ? args : new PyTuple([args]));
}

/** Class methods that let a container be written with its item type. */
export const GENERIC: Functions = { __class_getitem__: alias };

export const genericAliasType: PyType = defineClass<GenericAlias>("types.GenericAlias", {
  new: ["origin, args, /", alias],
  properties: { __origin__: (self) => self.origin, __args__: (self) => self.args },
  methods: {
    ...UNION_METHODS,
    *__repr__(self) {
      return `${yield* typeRepr(self.origin)}[${(yield* mapItems(self.args, typeRepr)).join(", ")}]`;
    },
    "__call__(*args, **keywords)": (self, args: PyTuple, keywords: PyDict) =>
      call(self.origin, args.items, keywords.asKeywords()),
    "__getattr__(name: str)": (self, name: string) => getAttribute(self.origin, name),
    __getitem__: (self, args) => alias(self.origin, args),
    "__mro_entries__(bases)": (self) => new PyTuple([self.origin]),
    __eq__: (self, other) =>
      other instanceof GenericAlias && self.origin === other.origin && equals(self.args, other.args),
    __hash__: (self) => hashToInt(hashItems([self.origin, self.args.items.length])),
  },
});

export const unionType: PyType = defineClass<Union>("types.UnionType", {
  properties: { __args__: (self) => self.args },
  methods: {
    ...UNION_METHODS,
    *__repr__(self) {
      return (yield* mapItems(self.args, typeRepr)).join(" | ");
    },
    __instancecheck__: (self, instance) => belongsTo("instance", instance, self.args),
    __subclasscheck__: (self, subclass) => belongsTo("subclass", subclass, self.args),
    __eq__: (self, other) =>
      other instanceof Union &&
      equals(PySet.of(self.args.items, frozensetType), PySet.of(other.args.items, frozensetType)),
    __hash__: (self) => self.args.items.length,
  },
});

import type { Task } from "#ir/task.ts";
import { getAttribute } from "../attributes.ts";
import { countItem } from "../builtins/sequences.ts";
import { call, callMethod } from "../calls.ts";
import { asInt, asString } from "../convert.ts";
import type { PyDict } from "../dict.ts";
import { mapItems } from "../iteration.ts";
import { negate } from "../machine/helpers.ts";
import { defineFunction, type ModuleDefinition } from "../native.ts";
import {
  BINARY_OPERATORS,
  type BinaryOperator,
  COMPARISONS,
  type Comparison,
  compare,
  contains,
  deleteItem,
  getItem,
  operate,
  operateUnary,
  setItem,
  truth,
} from "../operators.ts";
import { andThen, type Outcome } from "../outcome.ts";
import { PyTuple, type Value } from "../values.ts";

/** A function that picks one part of its argument, or a tuple of several. */
function getter(name: string, keys: readonly Value[], pick: (owner: Value, key: Value) => Outcome): Value {
  return defineFunction(name, (owner) =>
    keys.length === 1
      ? pick(owner, keys[0])
      : andThen(
          mapItems(new PyTuple(keys), (key) => pick(owner, key)),
          (parts) => new PyTuple(parts),
        ),
  );
}

function* dottedAttribute(owner: Value, path: Value): Task<Value> {
  let value = owner;
  for (const name of asString(path).split(".")) value = yield* getAttribute(value, name);
  return value;
}

export const operator: ModuleDefinition = {
  setUp({ attributes }) {
    for (const [name, member] of [...attributes]) {
      if (!name.startsWith("_")) attributes.set(`__${name.replace(/_$/, "")}__`, member);
    }
  },
  functions: {
    ...Object.fromEntries([
      ...Object.entries(BINARY_OPERATORS)
        .filter(([, stem]) => stem !== "divmod")
        .flatMap(([symbol, stem]) => [
          [
            /^(and|or)$/.test(stem) ? `${stem}_` : stem,
            (a: Value, b: Value) => operate(symbol as BinaryOperator, a, b),
          ],
          [`i${stem}`, (a: Value, b: Value) => operate(symbol as BinaryOperator, a, b, true)],
        ]),
      ...Object.entries(COMPARISONS).map(([symbol, [method]]) => [
        method.slice(2, -2),
        (a: Value, b: Value) => compare(symbol as Comparison, a, b),
      ]),
    ]),
    neg: (a) => operateUnary("-", a),
    pos: (a) => operateUnary("+", a),
    invert: (a) => operateUnary("~", a),
    inv: (a) => operateUnary("~", a),
    abs: (a) => callMethod(a, "__abs__"),
    concat: (a, b) => operate("+", a, b),
    is_: (a, b) => a === b,
    is_not: (a, b) => a !== b,
    not_: negate,
    truth,
    contains,
    index: asInt,
    countOf: countItem,
    getitem: getItem,
    setitem: setItem,
    delitem: deleteItem,
    "call(obj, /, *args, **keywords)": (callee, args: PyTuple, keywords: PyDict) =>
      call(callee, args.items, keywords.asKeywords()),
    "itemgetter(item, /, *items)": (first, rest: PyTuple) =>
      getter("itemgetter", [first, ...rest.items], getItem),
    "attrgetter(attr, /, *attrs)": (first, rest: PyTuple) =>
      getter("attrgetter", [first, ...rest.items], dottedAttribute),
    "methodcaller(name: str, /, *args, **keywords)": (name: string, args: PyTuple, keywords: PyDict) =>
      defineFunction("methodcaller", (owner) =>
        andThen(getAttribute(owner, name), (method) => call(method, args.items, keywords.asKeywords())),
      ),
  },
};

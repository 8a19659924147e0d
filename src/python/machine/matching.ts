/** Takes apart the subject of a `match`. Each function gives `undefined` if the subject has the wrong form. */
import type { Task } from "#ir/task.ts";
import { findAttribute } from "../attributes.ts";
import { asString, itemsOf } from "../convert.ts";
import { PyDict } from "../dict.ts";
import { typeError } from "../errors.ts";
import { forEachEntry, toArray } from "../iteration.ts";
import { belongsTo, contains, getItem } from "../operators.ts";
import { settle } from "../outcome.ts";
import { objectType, PyRange, PyTuple, PyType, typeOf, type Value } from "../values.ts";
import { unpackAround } from "./helpers.ts";

function descendsFrom(value: Value, ...names: string[]): boolean {
  return typeOf(value).mro.some((type) => names.includes(type.fullName));
}

export function* matchSequence(subject: Value, star: number, count: number): Task<Value | undefined> {
  const isSequence =
    itemsOf(subject) ||
    subject instanceof PyRange ||
    descendsFrom(subject, "collections.deque", "collections.abc.Sequence");
  if (!isSequence) return undefined;
  const items = new PyTuple(yield* toArray(subject));
  if (star < 0) return items.items.length === count ? items : undefined;
  return items.items.length >= count - 1 ? yield* unpackAround(items, star, count) : undefined;
}

/** The values of `keys`, then a dictionary of the other entries if `wantsRest`. */
export function* matchMapping(subject: Value, wantsRest: Value, ...keys: Value[]): Task<Value | undefined> {
  if (!(subject instanceof PyDict || descendsFrom(subject, "collections.abc.Mapping"))) return undefined;
  const values: Value[] = [];
  for (const key of keys) {
    if (!(yield* settle(contains(subject, key)))) return undefined;
    values.push(yield* settle(getItem(subject, key)));
  }
  const rest = new PyDict();
  if (wantsRest) yield* settle(forEachEntry(subject, (key, value) => rest.set(key, value)));
  for (const key of keys) rest.delete(key);
  return new PyTuple([...values, rest]);
}

export function* matchClass(
  subject: Value,
  type: Value,
  positionalCount: number,
  keywords: readonly string[],
): Task<Value | undefined> {
  if (!(type instanceof PyType)) throw typeError("called match pattern must be a class");
  if (!(yield* settle(belongsTo("instance", subject, type)))) return undefined;
  const declared = itemsOf(type.lookup("__match_args__") ?? null);
  // As in `case int(n)`, a built-in type's one sub-pattern matches the whole subject.
  const matchesSelf = !declared && type.layout !== objectType && type.layout.module === "builtins";
  const allowed = matchesSelf ? 1 : (declared?.length ?? 0);
  if (positionalCount > allowed) {
    const noun = `positional sub-pattern${allowed === 1 ? "" : "s"}`;
    throw typeError(`${type.name}() accepts ${allowed} ${noun} (${positionalCount} given)`);
  }
  const values = matchesSelf && positionalCount === 1 ? [subject] : [];
  for (const name of [...(declared ?? []).slice(0, positionalCount), ...keywords]) {
    const value = yield* findAttribute(subject, asString(name, "__match_args__ elements"));
    if (value === undefined) return undefined;
    values.push(value);
  }
  return new PyTuple(values);
}

/** The `class` statement and `type.__new__`. */
import type { Task } from "#ir/task.ts";
import { bindMember, findAttribute } from "../attributes.ts";
import { call, invokeSpecial } from "../calls.ts";
import { asString } from "../convert.ts";
import { PyDict } from "../dict.ts";
import { typeError, unsupported } from "../errors.ts";
import { Cell, classMethodType, MethodWrapper, PyFunction, staticMethodType } from "../functions.ts";
import { toArray } from "../iteration.ts";
import { settle } from "../outcome.ts";
import { currentRun } from "../run.ts";
import {
  type Namespace,
  objectType,
  type PyList,
  PyTuple,
  PyType,
  typeOf,
  typeType,
  type Value,
} from "../values.ts";
import { Frame } from "./frame.ts";

export function* buildClass(body: PyFunction, given: PyList, keywords: PyDict): Task<Value> {
  const written = new PyTuple(given.items);
  const bases: Value[] = [];
  for (const base of written.items) {
    const hook = base instanceof PyType ? undefined : yield* findAttribute(base, "__mro_entries__");
    bases.push(...(hook === undefined ? [base] : yield* toArray(yield* call(hook, [written]))));
  }
  const named = keywords.delete("metaclass") ?? typeType;
  const metaclass = named instanceof PyType ? mostDerivedMetaclass(named, bases) : named;
  const prepare = yield* findAttribute(metaclass, "__prepare__");
  const prepared = prepare
    ? yield* call(prepare, [body.name, new PyTuple(bases)], keywords.asKeywords())
    : new PyDict();
  if (!(prepared instanceof PyDict) || prepared.type.isMutable)
    throw unsupported("A __prepare__ that gives no plain dict");

  const namespace = prepared.entries as Namespace;
  namespace.set("__module__", body.globals.get("__name__") ?? null).set("__qualname__", body.qualifiedName);
  if (body.code.doc !== null) namespace.set("__doc__", body.code.doc);
  const frame = Frame.of(body);
  frame.namespace = namespace;
  yield* settle(currentRun().machine.enter(frame.start() as Frame));
  if (written.items.some((base) => !(base instanceof PyType))) namespace.set("__orig_bases__", written);
  return yield* call(metaclass, [body.name, new PyTuple(bases), prepared], keywords.asKeywords());
}

function mostDerivedMetaclass(metaclass: PyType, bases: readonly Value[]): PyType {
  return bases.map(typeOf).reduce((winner, rival) => {
    if (winner.extends(rival)) return winner;
    if (rival.extends(winner)) return rival;
    if (!rival.extends(typeType)) throw typeError("bases must be types");
    throw typeError(
      "metaclass conflict: the metaclass of a derived class must be a (non-strict) subclass of the metaclasses of all its bases",
    );
  }, metaclass);
}

const IMPLICIT_WRAPPERS = new Map([
  ["__new__", staticMethodType],
  ["__init_subclass__", classMethodType],
  ["__class_getitem__", classMethodType],
]);

export function* createClass(
  metaclass: PyType,
  name: string,
  given: readonly Value[],
  namespace: PyDict,
  keywords: Namespace | undefined,
): Task<PyType> {
  const winner = mostDerivedMetaclass(metaclass, given);
  const bases = given.length > 0 ? (given as PyType[]) : [objectType];
  const closed = bases.find((base) => !base.isSubclassable);
  if (closed && closed.module !== "builtins")
    throw unsupported(`Subclassing ${closed.fullName}`, "TypeError");
  if (closed) throw typeError(`type '${closed.name}' is not an acceptable base type`);

  const [caller] = currentRun().machine.userFrames();
  const module = namespace.get("__module__") ?? caller?.globals.get("__name__") ?? "__main__";
  const type = new PyType(name, bases, asString(module, "__module__"));
  type.type = winner;
  type.mro = linearise(type);
  type.layout = commonLayout(bases);
  type.isMutable = true;
  type.isSubclassable = true;
  type.define("__module__", module);
  type.define("__doc__", null);
  for (const [key, member] of namespace.entries) {
    const wrapper = member instanceof PyFunction ? IMPLICIT_WRAPPERS.get(key as string) : undefined;
    if (key === "__qualname__") type.qualifiedName = asString(member, "__qualname__");
    else if (key === "__classcell__" && member instanceof Cell) member.value = type;
    else type.define(asString(key, "attribute name"), wrapper ? new MethodWrapper(wrapper, member) : member);
  }
  if (type.members.has("__eq__") && !type.members.has("__hash__")) type.define("__hash__", null);
  type.interceptsReads = type.members.has("__getattribute__") || bases.some((base) => base.interceptsReads);
  type.slots = yield* declaredSlots(type);
  for (const base of bases) if (base.isMutable) base.subclasses.push(type);

  for (const [key, member] of [...type.members])
    yield* settle(invokeSpecial("__set_name__", [member, type, key]));
  const hook = inheritedMember(type, type, "__init_subclass__") as Value;
  yield* call(yield* settle(bindMember(hook, undefined, type)), [], keywords);
  return type;
}

/** What `super` finds: the first member of that name beyond `after` in the MRO of `type`. */
export function inheritedMember(type: PyType, after: PyType, name: string): Value | undefined {
  for (let index = type.mro.indexOf(after) + 1; index < type.mro.length; index++) {
    const member = type.mro[index].members.get(name);
    if (member !== undefined) return member;
  }
  return undefined;
}

/** The C3 linearisation. */
function linearise(type: PyType): PyType[] {
  if (type.bases.length === 1) return [type, ...type.bases[0].mro];
  const order = [type];
  let pending = [...type.bases.map((base) => base.mro), type.bases];
  while (pending.length > 0) {
    const heads = pending.map(([head]) => head);
    const next = heads.find((head) => pending.every((sequence) => sequence.indexOf(head, 1) < 0));
    if (!next) {
      const names = [...new Set(heads)].map(({ name }) => name).join(", ");
      throw typeError(`Cannot create a consistent method resolution\norder (MRO) for bases ${names}`);
    }
    order.push(next);
    pending = pending
      .map((sequence) => sequence.filter((each) => each !== next))
      .filter(({ length }) => length > 0);
  }
  return order;
}

function commonLayout(bases: readonly PyType[]): PyType {
  return bases.reduce((layout, base) => {
    if (layout.extends(base.layout)) return layout;
    if (base.layout.extends(layout)) return base.layout;
    throw typeError("multiple bases have instance lay-out conflict");
  }, objectType);
}

export function* declaredSlots(type: PyType): Task<Set<string> | undefined> {
  const declared = type.members.get("__slots__");
  if (declared === undefined || type.bases.some((base) => base.isMutable && !base.slots)) return undefined;
  const own = typeof declared === "string" ? [declared] : yield* toArray(declared);
  const names = own.map((name) => asString(name, "__slots__ items"));
  const mangled = names.map((name) => (/^__.*(?<!__)$/.test(name) ? `_${type.name}${name}` : name));
  const slots = new Set([...mangled, ...type.bases.flatMap((base) => [...(base.slots ?? [])])]);
  return slots.has("__dict__") ? undefined : slots;
}

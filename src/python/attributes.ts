import type { Task } from "#ir/task.ts";
import { invoke, invokeMember, isMethod } from "./calls.ts";
import { isRaised, type PyException, pyError, typeError, unsupported } from "./errors.ts";
import {
  BoundMethod,
  classMethodType,
  MethodWrapper,
  NativeFunction,
  PyFunction,
  PyProperty,
} from "./functions.ts";
import { isTask, type Outcome, settle } from "./outcome.ts";
import { hasUpstream } from "./upstream.ts";
import {
  type Namespace,
  objectType,
  PyModule,
  PyObject,
  PyType,
  typeName,
  typeOf,
  type Value,
} from "./values.ts";

export function* getAttribute(owner: Value, name: string): Task<Value> {
  return yield* settle(readAttribute(owner, name));
}

/** Gives `undefined` where `getAttribute` would raise `AttributeError`. */
export function* findAttribute(owner: Value, name: string): Task<Value | undefined> {
  try {
    return yield* settle(searchAttribute(owner, name));
  } catch (error) {
    if (isRaised(error, "AttributeError")) return undefined;
    throw error;
  }
}

/** `getAttribute` with a fast path. */
export function readAttribute(owner: Value, name: string): Outcome {
  const found = searchAttribute(owner, name);
  if (found === undefined) throw missingAttribute(owner, name);
  return found;
}

function searchAttribute(owner: Value, name: string): Outcome | undefined {
  const type = typeOf(owner);
  const custom = type.interceptsReads ? type.lookup("__getattribute__") : undefined;
  const found = custom ? settleLater(custom, owner, name) : ordinaryAttribute(owner, name);
  if (found !== undefined && !isTask(found)) return found;
  const fallback = type.lookup("__getattr__");
  if (fallback === undefined) return found;
  return found ? withFallback(found, fallback, owner, name) : invokeMember(fallback, [owner, name]);
}

function* settleLater(member: Value, owner: Value, name: string): Task<Value> {
  return yield* settle(invokeMember(member, [owner, name]));
}

function* withFallback(attempt: Task<Value>, fallback: Value, owner: Value, name: string): Task<Value> {
  try {
    return yield* attempt;
  } catch (error) {
    if (!isRaised(error, "AttributeError")) throw error;
    return yield* settle(invokeMember(fallback, [owner, name]));
  }
}

/** `object.__getattribute__`: data descriptors, then the object's own attributes, then the rest of its class. */
export function ordinaryAttribute(owner: Value, name: string): Outcome | undefined {
  const type = typeOf(owner);
  const member = type.lookup(name);
  if (member !== undefined && isDataDescriptor(member) && (member as PyObject).type.lookup("__get__")) {
    return bindMember(member, owner, type);
  }
  if (owner instanceof PyType) {
    const inherited = owner.lookup(name);
    if (inherited !== undefined) return bindMember(inherited, undefined, owner);
  } else if (owner instanceof PyObject) {
    const own = owner.attributes?.get(name);
    if (own !== undefined) return own;
  }
  return member === undefined ? undefined : bindMember(member, owner, type);
}

function isDataDescriptor(member: Value): boolean {
  return (
    member instanceof PyProperty ||
    (member instanceof PyObject && member.type.lookup("__set__") !== undefined)
  );
}

/** Applies the descriptor protocol to a member of `type`. `instance` is `undefined` when read from the class. */
export function bindMember(member: Value, instance: Value | undefined, type: PyType): Outcome {
  if (!(member instanceof PyObject)) return member;
  if (isMethod(member)) return instance === undefined ? member : new BoundMethod(member, instance);
  if (member instanceof PyProperty && !member.type.isMutable) {
    if (instance === undefined) return member;
    if (member.getter !== null) return invoke(member.getter, [instance]);
  }
  if (member instanceof MethodWrapper) {
    return member.type.extends(classMethodType) ? new BoundMethod(member.callable, type) : member.callable;
  }
  const getter = member.type.lookup("__get__");
  return getter === undefined ? member : invoke(getter, [member, instance ?? null, type]);
}

/** Assigns an attribute, or deletes it when `value` is `undefined`. */
export function writeAttribute(owner: Value, name: string, value: Value | undefined): Outcome {
  const hook = value === undefined ? "__delattr__" : "__setattr__";
  const custom = typeOf(owner).lookup(hook) as Value;
  if (custom instanceof NativeFunction && custom.owner === objectType)
    return writeOrdinary(owner, name, value);
  return invokeMember(custom, value === undefined ? [owner, name] : [owner, name, value]);
}

/** `object.__setattr__` and `object.__delattr__`. */
export function writeOrdinary(owner: Value, name: string, value: Value | undefined): Outcome {
  if (owner instanceof PyType && !owner.isMutable) {
    throw typeError(`cannot set '${name}' attribute of immutable type '${owner.fullName}'`);
  }
  const type = typeOf(owner);
  const member = type.lookup(name);
  if (member instanceof PyProperty && !member.type.isMutable)
    return writeProperty(member, owner, name, value);
  if (member instanceof PyObject) {
    const hook = member.type.lookup(value === undefined ? "__delete__" : "__set__");
    if (hook !== undefined)
      return invoke(hook, value === undefined ? [member, owner] : [member, owner, value]);
  }
  if (owner instanceof PyType) {
    if (value === undefined && !owner.members.has(name)) throw missingAttribute(owner, name);
    owner.define(name, value);
    return null;
  }
  const attributes = ownAttributes(owner);
  if (!attributes || (type.slots && !type.slots.has(name))) {
    if (member === undefined) throw missingAttribute(owner, name);
    throw pyError("AttributeError", `'${typeName(owner)}' object attribute '${name}' is read-only`);
  }
  if (value !== undefined) attributes.set(name, value);
  else if (!attributes.delete(name)) throw missingAttribute(owner, name);
  return null;
}

/** An object's `__dict__`. A function gets one only when it is needed. */
export function ownAttributes(owner: Value): Namespace | undefined {
  if (owner instanceof PyFunction) owner.attributes ??= new Map();
  return owner instanceof PyObject ? owner.attributes : undefined;
}

export function writeProperty(
  property: PyProperty,
  owner: Value,
  name: string,
  value: Value | undefined,
): Outcome {
  const accessor = value === undefined ? property.deleter : property.setter;
  if (accessor !== null) return invoke(accessor, value === undefined ? [owner] : [owner, value]);
  const { getter } = property;
  const message =
    getter instanceof NativeFunction && getter.owner
      ? `attribute '${name}' of '${getter.owner.fullName}' objects is not writable`
      : `property '${name}' of '${typeOf(owner).qualifiedName}' object has no ${value === undefined ? "deleter" : "setter"}`;
  throw pyError("AttributeError", message);
}

/** What `dir` lists, unsorted. */
export function attributeNames(owner: Value): Set<string> {
  const own = owner instanceof PyObject ? (owner.attributes?.keys() ?? []) : [];
  if (owner instanceof PyModule) return new Set(own);
  const { mro } = owner instanceof PyType ? owner : typeOf(owner);
  return new Set([...own, ...mro.flatMap((type) => [...type.members.keys()])]);
}

export function missingAttribute(owner: Value, name: string): PyException {
  const providers =
    owner instanceof PyModule ? [owner] : (owner instanceof PyType ? owner : typeOf(owner)).mro;
  for (const provider of providers) {
    const providerName = provider instanceof PyType ? provider.fullName : provider.name;
    if (hasUpstream(providerName, name, provider.upstreamNames)) {
      return unsupported(`${providerName}.${name}`, "AttributeError");
    }
  }
  let subject = `'${typeName(owner)}' object`;
  if (owner instanceof PyModule) subject = `module '${owner.name}'`;
  if (owner instanceof PyType) subject = `type object '${owner.name}'`;
  const error = pyError("AttributeError", `${subject} has no attribute '${name}'`, {
    misspelt: { name, candidates: () => attributeNames(owner) },
  });
  error.attributes.set("name", name);
  return error;
}

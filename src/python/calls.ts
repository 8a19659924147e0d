import type { Task } from "#ir/task.ts";
import { bindMember, getAttribute } from "./attributes.ts";
import { typeError } from "./errors.ts";
import { BoundMethod, NativeFunction, PyFunction } from "./functions.ts";
import { Frame } from "./machine/frame.ts";
import { andThen, isTask, type Outcome, settle } from "./outcome.ts";
import { currentRun } from "./run.ts";
import { PySet } from "./set.ts";
import {
  Instance,
  isInstance,
  type Namespace,
  objectType,
  PyType,
  typeName,
  typeOf,
  typeType,
  type Value,
} from "./values.ts";

export function* call(callee: Value, args: readonly Value[] = [], keywords?: Namespace): Task<Value> {
  const outcome = invoke(callee, [...args], keywords);
  return isTask(outcome) ? yield* outcome : outcome;
}

export function* callMethod(receiver: Value, name: string, args: readonly Value[] = []): Task<Value> {
  return yield* call(yield* getAttribute(receiver, name), args);
}

export function isCallable(value: Value): boolean {
  return typeOf(value).lookup("__call__") !== undefined;
}

/** `call` with a fast path. It may overwrite `args`. */
export function invoke(callee: Value, args: Value[], keywords?: Namespace): Outcome {
  const started = startCall(callee, args, keywords);
  return started instanceof Frame ? currentRun().machine.enter(started) : started;
}

/** Calls a member found on the type of `args[0]`, such as a special method. */
export function invokeMember(member: Value, args: Value[], keywords?: Namespace): Outcome {
  if (isMethod(member)) return invoke(member, args, keywords);
  return andThen(bindMember(member, args[0], typeOf(args[0])), (bound) =>
    invoke(bound, args.slice(1), keywords),
  );
}

/** Calls the special method `name` of `args[0]`, or gives `undefined` if it has none. */
export function invokeSpecial(name: string, args: Value[]): Outcome | undefined {
  const member = typeOf(args[0]).lookup(name);
  return member === undefined || member === null ? undefined : invokeMember(member, args);
}

/** Whether a class member takes the instance as its first argument. */
export function isMethod(member: Value | undefined): member is PyFunction | NativeFunction {
  return member instanceof PyFunction || (member instanceof NativeFunction && member.owner !== undefined);
}

/** Begins a call. Python code comes back as a frame for the machine to push. */
export function startCall(callee: Value, args: Value[], keywords: Namespace | undefined): Outcome | Frame {
  if (callee instanceof NativeFunction) return orNone(callee.apply(args, keywords));
  if (callee instanceof PyFunction) {
    const frame = Frame.of(callee);
    callee.code.signature.bind(callee.qualifiedName, callee.defaults, args, keywords, frame.registers);
    return frame.start();
  }
  if (callee instanceof BoundMethod) return startCall(callee.callable, [callee.receiver, ...args], keywords);
  if (callee instanceof PyType && callee.type === typeType) return instantiate(callee, args, keywords);
  const member = typeOf(callee).lookup("__call__");
  if (member === undefined) throw typeError(`'${typeName(callee)}' object is not callable`);
  return invokeMember(member, [callee, ...args], keywords);
}

/** A native's task may still end with `undefined`; `call`'s callers and the machine never see that. */
function orNone(result: ReturnType<NativeFunction["apply"]>): Outcome {
  return isTask(result) ? taskOrNone(result) : (result ?? null);
}

function* taskOrNone(task: Task<unknown>): Task<Value> {
  return ((yield* task) ?? null) as Value;
}

/** `type.__call__`. */
export function instantiate(type: PyType, args: Value[], keywords: Namespace | undefined): Outcome | Frame {
  const initialiser = type.lookup("__init__") as Value;
  if (type.construct && !type.members.has("__init__")) return orNone(type.construct.apply(args, keywords));
  if (type === typeType && args.length === 1) return typeOf(args[0]);
  const allocator = type.lookup("__new__") as Value;
  if (
    initialiser instanceof PyFunction &&
    !initialiser.code.isGenerator &&
    allocator === objectType.lookup("__new__")
  ) {
    const instance = allocate(type);
    const frame = startCall(initialiser, [instance, ...args], keywords) as Frame;
    frame.constructing = instance;
    return frame;
  }
  return construct(type, allocator, args, keywords);
}

function* construct(
  type: PyType,
  allocator: Value,
  args: Value[],
  keywords: Namespace | undefined,
): Task<Value> {
  const instance = yield* call(
    yield* settle(bindMember(allocator, undefined, type)),
    [type, ...args],
    keywords,
  );
  const initialiser = typeOf(instance).lookup("__init__") as Value;
  if (initialiser !== objectType.lookup("__init__")) {
    if (isInstance(instance, type)) yield* settle(invokeMember(initialiser, [instance, ...args], keywords));
  } else if (allocator === objectType.lookup("__new__") && (args.length > 0 || keywords?.size)) {
    throw typeError(`${type.name}() takes no arguments`);
  }
  return instance;
}

/** `object.__new__`. */
export function allocate(type: PyType): Instance {
  if (type.layout !== objectType) throw typeError(`cannot create '${type.fullName}' instances`);
  const abstract = type.members.get("__abstractmethods__");
  if (abstract !== undefined) refuseAbstract(type, abstract);
  const instance = new Instance(type);
  if (type.isMutable) instance.attributes = new Map();
  return instance;
}

function refuseAbstract(type: PyType, methods: Value): void {
  const names = methods instanceof PySet ? methods.values().map((name) => `'${String(name)}'`) : [];
  if (names.length === 0) return;
  const listed = `method${names.length > 1 ? "s" : ""} ${names.sort().join(", ")}`;
  throw typeError(
    `Can't instantiate abstract class ${type.name} without an implementation for abstract ${listed}`,
  );
}

/** What compiled code calls for the parts of the language that have no opcode. */
import type { Task } from "#ir/task.ts";
import { findAttribute } from "../attributes.ts";
import { call, callMethod, invokeSpecial, startCall } from "../calls.ts";
import { itemsOf } from "../convert.ts";
import { PyDict } from "../dict.ts";
import { exceptionTypes, isRaised, PyException, pyError, typeError, valueError } from "../errors.ts";
import {
  forEach,
  forEachEntry,
  isIterable,
  ProtocolIterator,
  type PyIterator,
  type Step,
  toArray,
} from "../iteration.ts";
import { checkCharacters, checkItems } from "../limits.ts";
import { truth } from "../operators.ts";
import { andThen, type Outcome } from "../outcome.ts";
import { currentRun } from "../run.ts";
import { PySet } from "../set.ts";
import { escapeNonAscii } from "../strings.ts";
import { formatted, textOf } from "../text.ts";
import { PyList, PyTuple, PyType, typeName, typeOf, type Value } from "../values.ts";
import type { Frame } from "./frame.ts";
import { PyGenerator } from "./generator.ts";
import { runningFrame } from "./variables.ts";

export function negate(value: Value): Outcome<boolean> {
  return andThen(truth(value), (isTrue) => !isTrue);
}

export function extendList(list: PyList, iterable: Value): Outcome {
  if (!isIterable(iterable)) throw typeError(`Value after * must be an iterable, not ${typeName(iterable)}`);
  const append = (items: readonly Value[]): null => {
    checkItems(list.items.length + items.length);
    list.items = list.items.concat(items);
    return null;
  };
  const items = typeOf(iterable).isMutable ? undefined : itemsOf(iterable);
  return items ? append(items) : andThen(toArray(iterable), append);
}

/** CPython builds a display of constants from a frozen set that it has itself rebuilt once, which affects the order. */
export function buildSet({ items }: PyList, isConstant: boolean): PySet {
  if (!isConstant) return PySet.of(items);
  const set = new PySet();
  set.merge(PySet.of(PySet.of(items).values()));
  return set;
}

export function buildDict(...keysAndValues: Value[]): PyDict {
  const dict = new PyDict();
  for (let index = 0; index < keysAndValues.length; index += 2)
    dict.set(keysAndValues[index], keysAndValues[index + 1]);
  return dict;
}

export function spreadMapping(dict: PyDict, mapping: Value): Outcome {
  return forEachEntry(mapping, (key, value) => dict.set(key, value));
}

export function addKeyword(keywords: PyDict, name: Value, value: Value): undefined {
  if (typeof name !== "string") throw typeError("keywords must be strings");
  if (keywords.entries.has(name)) throw typeError(`got multiple values for keyword argument '${name}'`);
  keywords.set(name, value);
}

export function spreadKeywords(keywords: PyDict, mapping: Value): Outcome {
  return forEachEntry(mapping, (name, value) => addKeyword(keywords, name, value));
}

export function callSpread(callee: Value, args: PyList, keywords: PyDict): Outcome | Frame {
  currentRun().machine.tick();
  return startCall(callee, args.items, keywords.asKeywords());
}

export function checkConstructor(returned: Value): void {
  if (returned !== null) throw typeError(`__init__() should return None, not '${typeName(returned)}'`);
}

export function joinStrings(...parts: string[]): string {
  let text = "";
  for (const part of parts) text += part;
  checkCharacters(text.length);
  return text;
}

/** A replacement field. `conversion` is the code of its `!r`, `!s` or `!a`, or else -1. */
export function formatField(value: Value, conversion: number, specification: string): Outcome<string> {
  if (conversion < 0) return formatted(value, specification);
  const letter = String.fromCharCode(conversion);
  return andThen(textOf(letter === "s" ? "__str__" : "__repr__", value), (text) =>
    formatted(letter === "a" ? escapeNonAscii(text) : text, specification),
  );
}

function checkUnpackable(source: Value): void {
  if (!isIterable(source)) throw typeError(`cannot unpack non-iterable ${typeName(source)} object`);
}

export function unpackInto(source: Value, targets: readonly number[], registers: Value[]): Outcome {
  const spread = (items: readonly Value[]): null => {
    if (items.length > targets.length)
      throw valueError(`too many values to unpack (expected ${targets.length})`);
    if (items.length < targets.length) {
      throw valueError(`not enough values to unpack (expected ${targets.length}, got ${items.length})`);
    }
    for (const [index, target] of targets.entries()) registers[target] = items[index];
    return null;
  };
  if (source instanceof PyList) return spread(source.items);
  checkUnpackable(source);
  const taken: Value[] = [];
  return andThen(
    forEach(source, (item) => taken.push(item) > targets.length),
    () => spread(taken),
  );
}

/** One value for each of `count` targets, of which the one at `star` takes a list of the surplus. */
export function* unpackAround(source: Value, star: number, count: number): Task<PyTuple> {
  checkUnpackable(source);
  const items = yield* toArray(source);
  if (items.length < count - 1) {
    throw valueError(`not enough values to unpack (expected at least ${count - 1}, got ${items.length})`);
  }
  const end = items.length - (count - star - 1);
  return new PyTuple([...items.slice(0, star), new PyList(items.slice(star, end)), ...items.slice(end)]);
}

export function annotate(name: string, annotation: Value): undefined {
  const frame = runningFrame();
  const namespace = frame.namespace ?? frame.globals;
  const existing = namespace.get("__annotations__");
  const annotations = existing instanceof PyDict ? existing : new PyDict();
  annotations.set(name, annotation);
  namespace.set("__annotations__", annotations);
}

function isExceptionClass(value: Value): value is PyType {
  return value instanceof PyType && value.extends(exceptionTypes.BaseException);
}

export function* asException(value: Value): Task<PyException> {
  const exception = isExceptionClass(value) ? yield* call(value) : value;
  if (!(exception instanceof PyException)) throw typeError("exceptions must derive from BaseException");
  return exception;
}

export function raise(raised: Value, cause?: Value): Outcome {
  if (raised instanceof PyException && cause === undefined) throw raised;
  return raiseFrom(raised, cause);
}

function* raiseFrom(raised: Value, cause: Value | undefined): Task<never> {
  const exception = yield* asException(raised);
  if (cause !== undefined) {
    exception.cause = cause === null ? null : yield* asException(cause);
    exception.suppressContext = true;
  }
  throw exception;
}

export function handledException(): PyException {
  const exception = currentRun().machine.handled();
  if (!exception) throw pyError("RuntimeError", "No active exception to reraise");
  return exception;
}

export function failAssertion(...message: Value[]): never {
  throw new PyException(exceptionTypes.AssertionError, message);
}

export function matchesException(exception: PyException, classes: Value): boolean {
  const candidates = classes instanceof PyTuple ? classes.items : [classes];
  if (!candidates.every(isExceptionClass)) {
    throw typeError("catching classes that do not inherit from BaseException is not allowed");
  }
  return candidates.some((type) => exception.type.extends(type));
}

export function enterContext(manager: Value): Outcome {
  const entered = typeOf(manager).lookup("__exit__") ? invokeSpecial("__enter__", [manager]) : undefined;
  if (entered !== undefined) return entered;
  throw typeError(`'${typeName(manager)}' object does not support the context manager protocol`);
}

export function exitContext(manager: Value, exception: PyException | null): Outcome | undefined {
  return invokeSpecial("__exit__", [
    manager,
    exception?.type ?? null,
    exception,
    exception?.traceback ?? null,
  ]);
}

/** One turn of `yield from`: the inner iterator's answer to what the outer generator was sent or thrown. */
export function delegate(iterator: PyIterator, sent: Value, thrown: PyException | null): Step | Frame {
  if (thrown === null && sent === null)
    return iterator instanceof PyGenerator ? iterator.wake(null) : iterator.next();
  return forward(iterator, sent, thrown);
}

function* forward(iterator: PyIterator, sent: Value, thrown: PyException | null): Task<Value | undefined> {
  const target = iterator instanceof ProtocolIterator ? iterator.target : iterator;
  try {
    if (thrown === null) return yield* callMethod(target, "send", [sent]);
    const isClosing = thrown.type.extends(exceptionTypes.GeneratorExit);
    const method = yield* findAttribute(target, isClosing ? "close" : "throw");
    const item = method === undefined ? undefined : yield* call(method, isClosing ? [] : [thrown]);
    if (item !== undefined && !isClosing) return item;
  } catch (error) {
    if (!isRaised(error, "StopIteration")) throw error;
    if (iterator instanceof ProtocolIterator) iterator.result = error.args[0] ?? null;
    return undefined;
  }
  throw thrown;
}

export function delegateResult(iterator: PyIterator): Value {
  return iterator instanceof PyGenerator || iterator instanceof ProtocolIterator ? iterator.result : null;
}

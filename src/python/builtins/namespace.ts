/** The `builtins` module. */
import { DiagnosticError } from "#ir/diagnostic.ts";
import type { Task } from "#ir/task.ts";
import { findAttribute, getAttribute, readAttribute, writeAttribute } from "../attributes.ts";
import { call, callMethod, invokeSpecial, isCallable } from "../calls.ts";
import { compileSource } from "../compile/definitions.ts";
import { asInt, stringOf } from "../convert.ts";
import { PyDict } from "../dict.ts";
import { exceptionTypes, PyException, pyError, typeError, valueError } from "../errors.ts";
import { characterOf, formatInt } from "../format-spec.ts";
import { classMethodType, propertyType, staticMethodType } from "../functions.ts";
import { hashOf, hashToInt } from "../hash.ts";
import { mapItems, toArray } from "../iteration.ts";
import { Frame } from "../machine/frame.ts";
import { importModule } from "../machine/imports.ts";
import { localsOf } from "../machine/variables.ts";
import { defineFunctions, type Functions } from "../native.ts";
import { intModulo, normaliseInt, roughBits } from "../numbers.ts";
import { belongsTo, lengthOf, operate } from "../operators.ts";
import { andThen, type Outcome, settle } from "../outcome.ts";
import { currentRun, identityOf } from "../run.ts";
import { escapeNonAscii, stringLength } from "../strings.ts";
import { formatted, textOf } from "../text.ts";
import {
  boolType,
  bytearrayType,
  bytesType,
  complexType,
  dictType,
  Ellipsis,
  floatType,
  frozensetType,
  type Int,
  intType,
  listType,
  type Namespace,
  NotImplemented,
  objectType,
  PyBytes,
  PyList,
  PyModule,
  type PyTuple,
  rangeType,
  setType,
  sliceType,
  strType,
  tupleType,
  typeName,
  typeOf,
  typeType,
  type Value,
} from "../values.ts";
import "./bytes.ts";
import "./complex.ts";
import "./dict.ts";
import "./exceptions.ts";
import "./set.ts";
import "./str.ts";
import { latin1 } from "./encodings.ts";
import { ITERATION_FUNCTIONS, ITERATOR_TYPES } from "./iterators.ts";
import { superType } from "./object.ts";
import { sortItems } from "./sorting.ts";

function* print(objects: Value, separator: string | null, end: string | null, file: Value): Task<void> {
  const run = currentRun();
  const text =
    (yield* mapItems(objects, (item) => textOf("__str__", item))).join(separator ?? " ") + (end ?? "\n");
  const system = run.modules.get("sys");
  const stream = file ?? (system instanceof PyModule ? system.attributes.get("stdout") : undefined);
  if (stream === undefined) run.write("stdout", text);
  else if (stream !== null) yield* callMethod(stream, "write", [text]);
}

function modularInverse(value: bigint, modulus: bigint): bigint {
  let [rest, nextRest, factor, nextFactor] = [value, modulus, 1n, 0n];
  while (nextRest !== 0n) {
    const quotient = rest / nextRest;
    [rest, nextRest, factor, nextFactor] = [
      nextRest,
      rest - quotient * nextRest,
      nextFactor,
      factor - quotient * nextFactor,
    ];
  }
  if (rest !== 1n) throw valueError("base is not invertible for the given modulus");
  return factor;
}

function* modularPower(base: Int, exponent: Int, modulus: Int): Task<Int> {
  if (modulus === 0) throw valueError("pow() 3rd argument cannot be 0");
  const { machine } = currentRun();
  const size = BigInt(modulus < 0 ? -modulus : modulus);
  const reduced = BigInt(intModulo(base, size));
  const factor = exponent < 0 ? modularInverse(reduced, size) : reduced;
  const stepsPerBit = roughBits(size, 512) / 64;
  let result = 1n;
  for (const bit of (exponent < 0 ? -exponent : exponent).toString(2)) {
    result = (result * result) % size;
    if (bit === "1") result = (result * factor) % size;
    if (machine.tick(stepsPerBit)) yield;
  }
  return intModulo(normaliseInt(result), modulus);
}

function callingFrame(): Frame {
  let frame = currentRun().machine.top;
  while (frame && !(frame instanceof Frame)) frame = frame.parent;
  if (!frame) throw pyError("RuntimeError", "no Python code is running");
  return frame;
}

/** `eval` and `exec`. The text is no source of the user's, so its faults are reported at the call. */
function* evaluate(text: string, globals: Value, locals: Value, isExpression: boolean): Task<Value> {
  const caller = callingFrame();
  const namespaceOf = (value: Value): Namespace | undefined => {
    if (value !== null && !(value instanceof PyDict)) throw typeError("globals and locals must be dicts");
    return value?.entries as Namespace | undefined;
  };
  let frame: Frame;
  try {
    // Compiled code is cached by id, and a program evaluates many texts.
    const source = { id: `<string>${text}`, text: isExpression ? text.trim() : text };
    frame = new Frame(
      compileSource(source, { isLibrary: true, hasNamespace: true }),
      namespaceOf(globals) ?? caller.globals,
    );
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    throw pyError("SyntaxError", `${error.message.replace(/^\w+Error: /, "")} (<string>, line 1)`);
  }
  const { node } = frame.code;
  if (
    isExpression &&
    !(node.nodeType === "Module" && node.body.length === 1 && node.body[0].nodeType === "Expr")
  ) {
    throw pyError("SyntaxError", "invalid syntax (<string>, line 1)");
  }
  frame.namespace = namespaceOf(locals) ?? namespaceOf(globals) ?? localsOf(caller);
  const value = yield* settle(currentRun().machine.enter(frame));
  return isExpression ? value : null;
}

function special(name: string, args: Value[], complaint: (type: string) => string): Outcome {
  const result = invokeSpecial(name, args);
  if (result === undefined) throw typeError(complaint(typeName(args[0])));
  return result;
}

function exit(status: PyTuple): never {
  throw new PyException(exceptionTypes.SystemExit, status.items);
}

const FUNCTIONS: Functions = {
  ...ITERATION_FUNCTIONS,
  "print(*objects, sep: str=None, end: str=None, file=None, flush=False)": print,
  "len(obj, /)": lengthOf,
  "repr(obj, /)": (value) => textOf("__repr__", value),
  "ascii(obj, /)": (value) => andThen(textOf("__repr__", value), escapeNonAscii),
  "format(value, format_spec: str='', /)": formatted,
  "hash(obj, /)": (value) => hashToInt(hashOf(value)),
  "id(obj, /)": identityOf,
  "callable(obj, /)": isCallable,
  "isinstance(obj, classes, /)": (value, classes) => belongsTo("instance", value, classes),
  "issubclass(cls, classes, /)": (value, classes) => belongsTo("subclass", value, classes),
  "abs(x, /)": (value) =>
    typeof value === "number"
      ? Math.abs(value)
      : special("__abs__", [value], (type) => `bad operand type for abs(): '${type}'`),
  "round(number, ndigits=None)": (value, places) =>
    special(
      "__round__",
      places === null ? [value] : [value, places],
      (type) => `type ${type} doesn't define __round__ method`,
    ),
  "divmod(x, y, /)": (left, right) => operate("divmod()", left, right),
  "pow(base, exp, mod=None)"(base, exponent, modulus) {
    if (modulus === null) return operate("**", base, exponent);
    if (typeOf(base).layout === objectType && typeOf(base).isMutable)
      return callMethod(base, "__pow__", [exponent, modulus]);
    return modularPower(asInt(base), asInt(exponent), asInt(modulus));
  },
  "bin(number: Int, /)": (value: Int) => formatInt(value, "#b"),
  "oct(number: Int, /)": (value: Int) => formatInt(value, "#o"),
  "hex(number: Int, /)": (value: Int) => formatInt(value, "#x"),
  "chr(i: Int, /)": characterOf,
  "ord(c, /)"(value) {
    const text = value instanceof PyBytes ? latin1(value.data) : stringOf(value);
    if (text === undefined)
      throw typeError(`ord() expected string of length 1, but ${typeName(value)} found`);
    if (stringLength(text) !== 1)
      throw typeError(`ord() expected a character, but string of length ${stringLength(text)} found`);
    return text.codePointAt(0);
  },
  "getattr(object, name: str, default=?, /)": (owner, name: string, fallback?: Value) =>
    fallback === undefined
      ? readAttribute(owner, name)
      : andThen(findAttribute(owner, name), (found) => (found === undefined ? fallback : found)),
  "hasattr(obj, name: str, /)": (owner, name: string) =>
    andThen(findAttribute(owner, name), (found) => found !== undefined),
  "setattr(obj, name: str, value, /)": (owner, name: string, value) =>
    andThen(writeAttribute(owner, name, value), () => null),
  "delattr(obj, name: str, /)": (owner, name: string) =>
    andThen(writeAttribute(owner, name, undefined), () => null),
  *"dir(object=?, /)"(owner?: Value) {
    const names =
      owner === undefined
        ? [...localsOf(callingFrame()).keys()]
        : yield* toArray(yield* settle(invokeSpecial("__dir__", [owner]) ?? null));
    return new PyList(yield* sortItems(names));
  },
  *"vars(object=?, /)"(owner?: Value) {
    const attributes =
      owner === undefined ? new PyDict(localsOf(callingFrame())) : yield* findAttribute(owner, "__dict__");
    if (attributes === undefined) throw typeError("vars() argument must have __dict__ attribute");
    return attributes;
  },
  "globals()": () => new PyDict(callingFrame().globals),
  "locals()": () => new PyDict(localsOf(callingFrame())),
  "eval(source: str, globals=None, locals=None, /)": (text: string, globals, locals) =>
    evaluate(text, globals, locals, true),
  "exec(source: str, globals=None, locals=None, /)": (text: string, globals, locals) =>
    evaluate(text, globals, locals, false),
  *"open(*args, **keywords)"(args: PyTuple, keywords: PyDict) {
    return yield* call(
      yield* getAttribute(yield* importModule("io"), "open"),
      args.items,
      keywords.asKeywords(),
    );
  },
  "exit(*status)": exit,
  "quit(*status)": exit,
};

const TYPES = [
  ...[objectType, typeType, superType, propertyType, classMethodType, staticMethodType],
  ...[intType, boolType, floatType, complexType, strType, bytesType, bytearrayType],
  ...[listType, tupleType, dictType, setType, frozensetType, rangeType, sliceType],
  ...ITERATOR_TYPES,
  ...Object.values(exceptionTypes),
];

export const BUILTINS: ReadonlyMap<string, Value> = new Map<string, Value>([
  ...[...TYPES, ...defineFunctions(FUNCTIONS)].map((each) => [each.name, each] as const),
  ["IOError", exceptionTypes.OSError],
  ["EnvironmentError", exceptionTypes.OSError],
  ["NotImplemented", NotImplemented],
  ["Ellipsis", Ellipsis],
  ["None", null],
  ["True", true],
  ["False", false],
  ["__debug__", true],
]);

/** Python's operators on any values. Each gives an `Outcome`: in a task, write `yield* settle(operate("+", a, b))`. */
import type { Task } from "#ir/task.ts";
import { findAttribute } from "./attributes.ts";
import { call, invokeMember, invokeSpecial } from "./calls.ts";
import { asIndex } from "./convert.ts";
import { PyDict } from "./dict.ts";
import { type PyException, typeError, valueError } from "./errors.ts";
import { forEach, isIterable } from "./iteration.ts";
import { FLOAT_OPERATIONS, INT_OPERATIONS } from "./numbers.ts";
import { andThen, isTask, type Outcome } from "./outcome.ts";
import { compareStrings, stringLength } from "./strings.ts";
import {
  floatType,
  type Int,
  NotImplemented,
  PyBytes,
  PyFloat,
  PyList,
  PyTuple,
  PyType,
  tupleType,
  typeName,
  typeOf,
  type Value,
} from "./values.ts";

/** Each operator with the stem of its special methods. */
export const BINARY_OPERATORS = {
  "+": "add",
  "-": "sub",
  "*": "mul",
  "/": "truediv",
  "//": "floordiv",
  "%": "mod",
  "**": "pow",
  "@": "matmul",
  "<<": "lshift",
  ">>": "rshift",
  "&": "and",
  "|": "or",
  "^": "xor",
  "divmod()": "divmod",
} as const;
const UNARY_OPERATORS = { "-": "__neg__", "+": "__pos__", "~": "__invert__" } as const;
/** Each comparison with its special method and that method's reflection. */
export const COMPARISONS = {
  "==": ["__eq__", "__eq__"],
  "!=": ["__ne__", "__ne__"],
  "<": ["__lt__", "__gt__"],
  "<=": ["__le__", "__ge__"],
  ">": ["__gt__", "__lt__"],
  ">=": ["__ge__", "__le__"],
} as const;

export type BinaryOperator = keyof typeof BINARY_OPERATORS;
export type UnaryOperator = keyof typeof UNARY_OPERATORS;
export type Comparison = keyof typeof COMPARISONS;

interface Dispatch {
  readonly method: string;
  readonly reflected: string;
  readonly inPlace: string;
  readonly onInts: ((a: Int, b: Int) => Value) | undefined;
  readonly onFloats: ((a: number, b: number) => Value) | undefined;
}

let dispatchTable: Map<string, Dispatch> | undefined;

function dispatchOf(operator: BinaryOperator): Dispatch {
  dispatchTable ??= new Map(
    Object.entries(BINARY_OPERATORS).map(([symbol, stem]) => [
      symbol,
      {
        method: `__${stem}__`,
        reflected: `__r${stem}__`,
        inPlace: `__i${stem}__`,
        onInts: INT_OPERATIONS[symbol as "+"],
        onFloats: FLOAT_OPERATIONS[symbol as "+"],
      },
    ]),
  );
  return dispatchTable.get(operator) as Dispatch;
}

function isPlainInt(value: Value): value is Int {
  return typeof value === "number" || typeof value === "bigint";
}

/** The value of a small `int` or of a `float` that is no subclass. */
function plainNumber(value: Value): number | undefined {
  if (typeof value === "number") return value;
  return value instanceof PyFloat && value.type === floatType ? value.value : undefined;
}

/** `left op right`, or `left op= right` when `inPlace`. */
export function operate(operator: BinaryOperator, left: Value, right: Value, inPlace = false): Outcome {
  const dispatch = dispatchOf(operator);
  if (dispatch.onInts && isPlainInt(left) && isPlainInt(right)) return dispatch.onInts(left, right);
  const x = plainNumber(left);
  const y = plainNumber(right);
  if (dispatch.onFloats && x !== undefined && y !== undefined) return dispatch.onFloats(x, y);

  const first = inPlace ? invokeSpecial(dispatch.inPlace, [left, right]) : undefined;
  if (first !== undefined) return orElse(first, () => operateOnObjects(operator, left, right, inPlace));
  return shortcut(operator, left, right) ?? operateOnObjects(operator, left, right, inPlace);
}

function shortcut(operator: BinaryOperator | Comparison, left: Value, right: Value): Value | undefined {
  return (typeOf(left).shortcuts ?? typeOf(right).shortcuts)?.operate?.(operator, left, right);
}

function operateOnObjects(operator: BinaryOperator, left: Value, right: Value, inPlace: boolean): Outcome {
  const { method, reflected } = dispatchOf(operator);
  const result =
    typeOf(left) === typeOf(right)
      ? invokeSpecial(method, [left, right])
      : eitherSide(method, reflected, left, right);
  return orElse(result, () => {
    throw unsupportedOperands(operator, left, right, inPlace);
  });
}

function orElse(outcome: Outcome | undefined, otherwise: () => Outcome): Outcome {
  if (outcome === undefined || outcome === NotImplemented) return otherwise();
  return isTask(outcome) ? andThen<Value, Value>(outcome, (result) => orElse(result, otherwise)) : outcome;
}

/** Tries the left operand's method and the right one's reflection; a subclass on the right goes first. */
function eitherSide(method: string, reflected: string, left: Value, right: Value): Outcome {
  const forward = (): Outcome => orNotImplemented(invokeSpecial(method, [left, right]));
  const backward = (): Outcome => orNotImplemented(invokeSpecial(reflected, [right, left]));
  const leftType = typeOf(left);
  const rightType = typeOf(right);
  const overrides =
    leftType !== rightType &&
    rightType.extends(leftType) &&
    rightType.lookup(reflected) !== leftType.lookup(reflected);
  return overrides ? orElse(backward(), forward) : orElse(forward(), backward);
}

function orNotImplemented(outcome: Outcome | undefined): Outcome {
  return outcome === undefined ? NotImplemented : outcome;
}

function unsupportedOperands(
  operator: BinaryOperator,
  left: Value,
  right: Value,
  inPlace: boolean,
): PyException {
  const isSequence = (value: Value): boolean =>
    typeof value === "string" ||
    value instanceof PyList ||
    value instanceof PyTuple ||
    value instanceof PyBytes;
  const [leftName, rightName] = [typeName(left), typeName(right)];
  if (operator === "+" && left instanceof PyBytes)
    return typeError(`can't concat ${rightName} to ${leftName}`);
  if (operator === "+" && isSequence(left)) {
    return typeError(`can only concatenate ${leftName} (not "${rightName}") to ${leftName}`);
  }
  if (operator === "*" && (isSequence(left) || isSequence(right))) {
    return typeError(
      `can't multiply sequence by non-int of type '${isSequence(left) ? rightName : leftName}'`,
    );
  }
  const symbol = inPlace ? `${operator}=` : operator === "**" ? "** or pow()" : operator;
  return typeError(`unsupported operand type(s) for ${symbol}: '${leftName}' and '${rightName}'`);
}

export function operateUnary(operator: UnaryOperator, operand: Value): Outcome {
  if (operator === "-" && typeof operand === "number") return 0 - operand;
  const result = invokeSpecial(UNARY_OPERATORS[operator], [operand]);
  if (result === undefined) throw typeError(`bad operand type for unary ${operator}: '${typeName(operand)}'`);
  return result;
}

/** Applies a comparison to two numbers. JavaScript compares a `number` with a `bigint` exactly. */
export function compareNumbers(comparison: Comparison, left: Int, right: Int): boolean {
  switch (comparison) {
    case "<":
      return left < right;
    case "<=":
      return left <= right;
    case ">":
      return left > right;
    case ">=":
      return left >= right;
    default:
      return (left <= right && left >= right) === (comparison === "==");
  }
}

export function compare(comparison: Comparison, left: Value, right: Value): Outcome {
  const x = plainNumber(left);
  const y = plainNumber(right);
  if (x !== undefined && y !== undefined) return compareNumbers(comparison, x, y);
  if (typeof left === "string" && typeof right === "string") {
    if (comparison === "==" || comparison === "!=") return (left === right) === (comparison === "==");
    return compareNumbers(comparison, compareStrings(left, right), 0);
  }
  if (
    left instanceof PyTuple &&
    right instanceof PyTuple &&
    left.type === tupleType &&
    right.type === tupleType
  ) {
    const result = compareFlat(comparison, left.items, right.items);
    if (result !== undefined) return result;
  }
  return shortcut(comparison, left, right) ?? compareObjects(comparison, left, right);
}

function compareObjects(comparison: Comparison, left: Value, right: Value): Outcome {
  const [method, reflected] = COMPARISONS[comparison];
  return orElse(eitherSide(method, reflected, left, right), () => {
    if (comparison === "==" || comparison === "!=") return (left === right) === (comparison === "==");
    throw typeError(
      `'${comparison}' not supported between instances of '${typeName(left)}' and '${typeName(right)}'`,
    );
  });
}

/** Compares sequences as far as they hold only numbers and strings, as sort keys and dictionary keys mostly do. */
export function compareFlat(
  comparison: Comparison,
  left: readonly Value[],
  right: readonly Value[],
): Outcome | undefined {
  for (let index = 0; index < left.length && index < right.length; index++) {
    const a = left[index];
    const b = right[index];
    if (a === b) continue;
    if (typeof a === "string" && typeof b === "string") return compare(comparison, a, b);
    const x = plainNumber(a);
    const y = plainNumber(b);
    if (x === undefined || y === undefined) return undefined;
    if (x !== y) return compareNumbers(comparison, x, y);
  }
  return compareNumbers(comparison, left.length, right.length);
}

/** The truth of a comparison. */
export function holds(comparison: Comparison, left: Value, right: Value): Outcome<boolean> {
  const result = compare(comparison, left, right);
  return typeof result === "boolean" ? result : andThen(result, truth);
}

/** Equality as containers see it: an object always equals itself. */
export function equals(left: Value, right: Value): Outcome<boolean> {
  return left === right || holds("==", left, right);
}

export function truth(value: Value): Outcome<boolean> {
  if (typeof value !== "object" || value === null) return Boolean(value);
  if (value instanceof PyList && !value.type.isMutable) return value.items.length > 0;
  const result = value.type.shortcuts?.truth?.(value) ?? invokeSpecial("__bool__", [value]);
  if (typeof result === "boolean") return result;
  if (result === undefined)
    return !value.type.lookup("__len__") || andThen(lengthOf(value), (length) => length > 0);
  return andThen(result, (answer) => {
    if (typeof answer !== "boolean")
      throw typeError(`__bool__ should return bool, returned ${typeName(answer)}`);
    return answer;
  });
}

export function lengthOf(value: Value): Outcome<number> {
  if (value instanceof PyList && !value.type.isMutable) return value.items.length;
  if (typeof value === "string") return stringLength(value);
  const result = invokeSpecial("__len__", [value]);
  if (result === undefined) throw typeError(`object of type '${typeName(value)}' has no len()`);
  return andThen(result, (length) => {
    if (asIndex(length) < 0) throw valueError("__len__() should return >= 0");
    return asIndex(length);
  });
}

export function contains(container: Value, item: Value): Outcome<boolean> {
  if (typeof container === "string" && typeof item === "string") return container.includes(item);
  if (container instanceof PyDict && !container.type.isMutable) return container.get(item) !== undefined;
  const result = invokeSpecial("__contains__", [container, item]);
  if (result !== undefined) return andThen(result, truth);
  if (!isIterable(container)) throw typeError(`argument of type '${typeName(container)}' is not iterable`);
  return forEach(container, (each) => equals(each, item));
}

export function getItem(container: Value, key: Value): Outcome {
  const type = typeOf(container);
  const quick = type.shortcuts?.getItem?.(container, key);
  if (quick !== undefined) return quick;
  const member = type.lookup("__getitem__");
  if (member !== undefined) return invokeMember(member, [container, key]);
  if (container instanceof PyType) return subscriptClass(container, key);
  throw typeError(`'${typeName(container)}' object is not subscriptable`);
}

function* subscriptClass(type: PyType, key: Value): Task<Value> {
  const hook = yield* findAttribute(type, "__class_getitem__");
  if (hook === undefined) throw typeError(`type '${type.name}' is not subscriptable`);
  return yield* call(hook, [key]);
}

export function setItem(container: Value, key: Value, value: Value): Outcome {
  if (typeOf(container).shortcuts?.setItem?.(container, key, value)) return null;
  const result = invokeSpecial("__setitem__", [container, key, value]);
  if (result === undefined)
    throw typeError(`'${typeName(container)}' object does not support item assignment`);
  return result;
}

export function deleteItem(container: Value, key: Value): Outcome {
  const result = invokeSpecial("__delitem__", [container, key]);
  if (result === undefined) throw typeError(`'${typeName(container)}' object doesn't support item deletion`);
  return result;
}

/** `isinstance` and `issubclass`, with tuples of classes and metaclass hooks. */
export function belongsTo(check: "instance" | "subclass", subject: Value, classes: Value): Outcome<boolean> {
  if (classes instanceof PyTuple) return forEach(classes, (each) => belongsTo(check, subject, each));
  if (check === "instance" && classes instanceof PyType && !classes.type.isMutable) {
    return typeOf(subject).extends(classes);
  }
  const result = invokeSpecial(`__${check}check__`, [classes, subject]);
  if (result !== undefined) return andThen(result, truth);
  const expected = check === "instance" ? "a type, a tuple of types" : "a class, a tuple of classes";
  throw typeError(`is${check}() arg 2 must be ${expected}, or a union`);
}

import { itemsOf } from "#python/convert.ts";
import type { NativeBody } from "#python/functions.ts";
import { BINARY_OPERATORS, COMPARISONS as PYTHON_COMPARISONS } from "#python/operators.ts";
import { andThen } from "#python/outcome.ts";
import {
  Boxed,
  floatType,
  NotImplemented,
  PyComplex,
  PyFloat,
  PyObject,
  PyRange,
  type Value,
} from "#python/values.ts";
import type { Routines } from "../core/define.ts";
import { NDArray } from "../core/ndarray.ts";
import { isScalar, unwrap } from "../core/scalars.ts";
import { divmod, equality } from "../routines/numerics.ts";
import { applied } from "../ufuncs/apply.ts";
import { applyToScalars } from "../ufuncs/scalars.ts";
import * as table from "../ufuncs/table.ts";
import type { Ufunc } from "../ufuncs/ufunc.ts";

const ARITHMETIC: Readonly<Record<string, Ufunc>> = {
  add: table.add,
  sub: table.subtract,
  mul: table.multiply,
  truediv: table.divide,
  floordiv: table.floorDivide,
  mod: table.remainder,
  pow: table.power,
  lshift: table.leftShift,
  rshift: table.rightShift,
  and: table.bitwiseAnd,
  or: table.bitwiseOr,
  xor: table.bitwiseXor,
};

const COMPARISONS: Readonly<Record<string, Ufunc>> = {
  lt: table.less,
  le: table.lessEqual,
  gt: table.greater,
  ge: table.greaterEqual,
  eq: table.equal,
  ne: table.notEqual,
};

/** By the operator's symbol. */
export const OPERATOR_UFUNCS: ReadonlyMap<string, Ufunc | undefined> = new Map([
  ...Object.entries(BINARY_OPERATORS).map(([symbol, stem]) => [symbol, ARITHMETIC[stem]] as const),
  ...Object.entries(PYTHON_COMPARISONS).map(
    ([symbol, [method]]) => [symbol, COMPARISONS[method.slice(2, -2)]] as const,
  ),
]);

const UNARY = { neg: table.negative, pos: table.positive, abs: table.absolute, invert: table.invert };

/** Whether NumPy should take an operand, rather than let it try its own reflected method. */
export function isOperand(own: Value, other: Value): boolean {
  if (other instanceof NDArray || isScalar(other) || !(other instanceof PyObject)) return true;
  if ([Boxed, PyFloat, PyComplex, PyRange].some((kind) => other instanceof kind)) return true;
  if (itemsOf(other) || other.type.lookup("__array__")) return true;
  // An instance of a Python class becomes an element unless it opts out. Other libraries' values never do.
  const { type } = other;
  return (
    own instanceof NDArray &&
    type.isMutable &&
    ["__array_ufunc__", "__array_priority__"].every((name) => type.lookup(name) === undefined)
  );
}

const isHalf = (value: Value): boolean =>
  value instanceof PyFloat && value.type === floatType && value.value === 0.5;

function binary(ufunc: Ufunc, isReflected: boolean): NativeBody {
  const isEquality = ufunc === table.equal || ufunc === table.notEqual;
  return (own, other) => {
    const left = isReflected ? other : own;
    const right = isReflected ? own : other;
    if (!(own instanceof NDArray)) {
      const quick = applyToScalars(ufunc, left, right, true);
      if (quick !== undefined) return quick;
      // Text and lists repeat when multiplied by an integer.
      if (ufunc === table.multiply && (typeof other === "string" || itemsOf(other))) return NotImplemented;
    }
    if (!isOperand(own, other) || (other === null && !(isEquality && own instanceof NDArray)))
      return NotImplemented;
    if (ufunc === table.power && isHalf(right) && left instanceof NDArray && left.dtype.kind === "f") {
      return andThen(applied(table.sqrt, [left]), unwrap);
    }
    return andThen(isEquality ? equality(ufunc, left, right) : applied(ufunc, [left, right]), unwrap);
  };
}

function each(
  ufuncs: Readonly<Record<string, Ufunc>>,
  prefix: string,
  body: (ufunc: Ufunc) => NativeBody,
): Routines {
  return Object.fromEntries(
    Object.entries(ufuncs).map(([stem, ufunc]) => [`__${prefix}${stem}__`, body(ufunc)]),
  );
}

export const operatorMethods: Routines = {
  ...each({ ...ARITHMETIC, ...COMPARISONS }, "", (ufunc) => binary(ufunc, false)),
  ...each(ARITHMETIC, "r", (ufunc) => binary(ufunc, true)),
  ...each(
    UNARY,
    "",
    (ufunc) => (own) => applyToScalars(ufunc, own, own, true) ?? andThen(applied(ufunc, [own]), unwrap),
  ),
  __divmod__: (own, other) => (isOperand(own, other) ? divmod(own, other) : NotImplemented),
  __rdivmod__: (own, other) => (isOperand(own, other) ? divmod(other, own) : NotImplemented),
};

export const inPlaceMethods: Routines = each(ARITHMETIC, "i", (ufunc) => (own: NDArray, other) => {
  return isOperand(own, other) ? applied(ufunc, [own, other], { out: own }) : NotImplemented;
});

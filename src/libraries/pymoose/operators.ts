// Python's operators and NumPy's attributes, on traced values.
import type { Op } from "#ir/op.ts";
import { abs, add, div, mul, neg, sub } from "#ir/ops/arithmetic.ts";
import { sqrt } from "#ir/ops/functions.ts";
import { and, equal, greater, greaterEqual, less, lessEqual, not, notEqual, or, xor } from "#ir/ops/logic.ts";
import { dot } from "#ir/ops/matrices.ts";
import { transpose } from "#ir/ops/rearrange.ts";
import { shapeOf } from "#ir/ops/sources.ts";
import { isConcrete, type Shape } from "#ir/shape.ts";
import { formatType } from "#ir/type.ts";
import { asFloat } from "#python/convert.ts";
import { type PyException, pyError, typeError } from "#python/errors.ts";
import { iteratorOver } from "#python/iteration.ts";
import { implement, type Methods } from "#python/native.ts";
import { NotImplemented, PyList, PyTuple, type Value } from "#python/values.ts";
import { apply } from "./calls.ts";
import { MooseDType } from "./dtypes.ts";
import { Expression, expressionType, isLiteral, record } from "./expression.ts";
import { index, knownLength, unknownShape } from "./indexing.ts";
import { vtypeOf } from "./vtypes.ts";

const ARITHMETIC = { add, sub, mul, truediv: div, matmul: dot, and, or, xor };
const COMPARISONS = { lt: less, le: lessEqual, gt: greater, ge: greaterEqual, eq: equal, ne: notEqual };

function binary(op: Op, reflected: boolean): (self: Expression, other: Value) => Value {
  return (self, other) => {
    if (!(other instanceof Expression || isLiteral(other))) return NotImplemented;
    return apply(op, {}, reflected ? [other, self] : [self, other]);
  };
}

const OPERATORS: Methods<Expression> = Object.fromEntries([
  ...Object.entries({ ...ARITHMETIC, ...COMPARISONS }).map(([name, op]) => [
    `__${name}__`,
    binary(op, false),
  ]),
  ...Object.entries(ARITHMETIC).map(([name, op]) => [`__r${name}__`, binary(op, true)]),
]);

/** By repeated squaring, so that x ** n takes about log2(n) rounds. */
export function power(x: Expression, given: Value): Value {
  const exponent = given instanceof Expression ? Number.NaN : asFloat(given);
  if (exponent === 0.5) return apply(sqrt, {}, [x]);
  if (!Number.isSafeInteger(exponent) || exponent === 0) {
    throw pyError(
      "ValueError",
      "a traced value can be raised only to 0.5 or to a whole number other than 0",
      {
        hint: "For a positive x, use pm.exp(y * pm.log(x)).",
      },
    );
  }
  let result: Expression | undefined;
  for (let rest = Math.abs(exponent), square = x; rest > 0; rest = Math.floor(rest / 2)) {
    if (rest % 2 === 1) result = result ? apply(mul, {}, [result, square]) : square;
    if (rest > 1) square = apply(mul, {}, [square, square]);
  }
  return exponent < 0 ? apply(div, {}, [1, result as Expression]) : (result as Expression);
}

function dimsOf({ valueType: type }: Expression): Shape | null {
  if (type.kind !== "tensor" && type.kind !== "shape") throw typeError(`a traced ${type.kind} has no shape`);
  return type.kind === "tensor" ? type.shape : type.dims;
}

function rankOf(x: Expression): number {
  const dims = dimsOf(x);
  if (dims === null) throw unknownShape("this value's rank");
  return dims.length;
}

function lengthOf(x: Expression): number {
  if (x.valueType.kind === "shape") return rankOf(x);
  if (rankOf(x) === 0) throw typeError("len() of unsized object");
  return knownLength(dimsOf(x)?.[0]);
}

function branchError(x: Expression): PyException {
  const { kind, name } = x.placement.placement;
  const reason =
    kind === "replicated"
      ? `This condition is secret-shared on "${name}", so no host can tell which branch to take.`
      : `This condition is computed on "${name}" when the computation runs, so Python cannot branch on it while tracing.`;
  return typeError("a traced value is neither true nor false", {
    code: "branch-on-secret",
    message: reason,
    notes: [{ message: "It is computed here.", at: x.at }],
    hint: "Compute both results and choose between them with pm.mux(condition, a, b). For and, or and not, use &, | and ~.",
  });
}

implement<Expression>(expressionType, {
  properties: {
    placement: (self) => self.placement,
    inputs: (self) => new PyList([...self.operands]),
    vtype: (self) => self.declared ?? vtypeOf(self.valueType),
    dtype: (self) => (self.dtype ? MooseDType.of(self.dtype) : null),
    ndim: rankOf,
    shape: (self) => {
      const dims = dimsOf(self);
      return isConcrete(dims) ? new PyTuple(dims) : record(shapeOf, {}, [self], self.placement);
    },
    T: (self) => apply(transpose, { axes: null }, [self]),
  },
  methods: {
    ...OPERATORS,
    __pow__: power,
    __neg__: (self) => apply(neg, {}, [self]),
    __pos__: (self) => self,
    __abs__: (self) => apply(abs, {}, [self]),
    __invert__: (self) => apply(not, {}, [self]),
    __getitem__: index,
    __len__: lengthOf,
    __iter__: (self) =>
      iteratorOver(Array.from({ length: lengthOf(self) }, (_, position) => index(self, position))),
    __hash__: (self) => self.serial,
    __bool__: (self) => {
      throw branchError(self);
    },
    __repr__: (self) =>
      `<${self.op.name}: ${formatType(self.valueType)} on ${self.placement.placement.name}>`,
  },
});

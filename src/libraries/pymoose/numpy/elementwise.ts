// NumPy's ufuncs, and the routines that are made of them, on traced values.
import { bool, float64 } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import type { Expression as Code, MathFunction, UnaryOperator } from "#ir/loops/kernel.ts";
import { mapping } from "#ir/loops/structured.ts";
import { defineOp, type Op } from "#ir/op.ts";
import { abs, add, div, maximum, minimum, mul, neg, sub } from "#ir/ops/arithmetic.ts";
import { exp, log, log2, sigmoid, sqrt } from "#ir/ops/functions.ts";
import {
  and,
  equal,
  greater,
  greaterEqual,
  less,
  lessEqual,
  mux,
  not,
  notEqual,
  or,
  xor,
} from "#ir/ops/logic.ts";
import { elementwise } from "#ir/ops/typing.ts";
import { typeError } from "#python/errors.ts";
import type { Functions } from "#python/native.ts";
import { PyFloat, type Value } from "#python/values.ts";
import { alikeOperands, Expression, record } from "../expression.ts";
import { power } from "../operators.ts";
import { placementFor } from "../placements.ts";
import { converted, isSecret, on, traced, truthOf } from "./tracing.ts";

type Ufunc = (x: Value, y: Value) => Value;

/** An op on floats that has no protocol, under NumPy's name for it. It computes in float64. */
function hostOnly(name: string, arity: number, formula: (...operands: Code[]) => Code): Ufunc {
  const op = defineOp({
    name,
    doc: `NumPy's ${name}, element by element. It needs its operands in the clear.`,
    inputs: ["x", "y"].slice(0, arity),
    traits: ["elementwise"],
    infer: elementwise(["float"]),
    loops: mapping(
      `numpy ${name}`,
      (values) => e.cast(values[0].type, formula(...values.map((x) => e.cast(float64, x)))),
      10,
    ),
  });
  return (...given) => {
    if (isSecret()) {
      const message = `There is no protocol for np.${name} of a secret on "${placementFor().placement.name}".`;
      throw typeError(message, {
        code: "no-protocol",
        message,
        hint: "Apply it on a host, before sharing or after revealing.",
      });
    }
    const operands = alikeOperands(given.slice(0, arity), placementFor());
    const dtype = operands[0].dtype ?? float64;
    const result = on(op, ...operands.map((x) => (dtype.kind === "float" ? x : converted(x, float64))));
    return dtype.kind === "fixed" ? converted(result, dtype) : result;
  };
}

function called(names: Record<string, MathFunction>, arity: number): [string, Ufunc][] {
  return Object.entries(names).map(([name, callee]) => [
    name,
    hostOnly(name, arity, (...operands) => e.call(callee, ...operands)),
  ]);
}

/** Integers are whole already. */
function rounding(name: UnaryOperator): [string, Ufunc] {
  const onFloats = hostOnly(name, 1, (x) => e.unary(name, x));
  return [name, (x) => (traced(x).dtype?.kind === "int" && name !== "rint" ? x : onFloats(x, null))];
}

/** The host's own function in the clear, and a formula of ops with protocols on secrets. */
function either(name: MathFunction, onSecrets: (x: Value) => Value): Ufunc {
  const inClear = hostOnly(name, 1, (x) => e.call(name, x));
  return (x) => (isSecret() ? onSecrets(x) : inClear(x, null));
}

function where(condition: Value, x: Value, y: Value): Expression {
  return record(mux, {}, [truthOf(condition), ...alikeOperands([x, y], placementFor())], placementFor());
}

const real = (value: number): PyFloat => new PyFloat(value);
const hostPower = hostOnly("power", 2, (x, y) => e.call("pow", x, y));

function raised(x: Value, y: Value): Value {
  const exponent = y instanceof PyFloat ? y.value : typeof y === "number" ? y : Number.NaN;
  const isMultipliedOut = exponent === 0.5 || (Number.isInteger(exponent) && exponent !== 0);
  if (isMultipliedOut || (isSecret() && x instanceof Expression)) return power(traced(x), y);
  return hostPower(x, y);
}

function direct(ops: Record<string, Op>, prepare = (x: Value): Value => x): [string, Ufunc][] {
  return Object.entries(ops).map(([name, op]) => [
    name,
    (...operands) => on(op, ...operands.filter((x) => x !== undefined).map(prepare)),
  ]);
}

const UNARY: [string, Ufunc][] = [
  ...direct({ negative: neg, absolute: abs, fabs: abs, sqrt, exp, log, log2, invert: not }),
  ...direct({ logical_not: not }, truthOf),
  ...called(
    { sin: "sin", cos: "cos", tan: "tan", arcsin: "asin", arccos: "acos", arctan: "atan", cbrt: "cbrt" },
    1,
  ),
  ...called({ sinh: "sinh", cosh: "cosh", arcsinh: "asinh", arccosh: "acosh", arctanh: "atanh" }, 1),
  ...(["floor", "ceil", "trunc", "rint"] as const).map(rounding),
  ["positive", (x) => x],
  ["square", (x) => on(mul, x, x)],
  ["reciprocal", (x) => converted(on(div, 1, x), traced(x).dtype ?? float64)],
  ["exp2", (x) => on(exp, on(mul, x, real(Math.LN2)))],
  ["deg2rad", (x) => on(mul, x, real(Math.PI / 180))],
  ["rad2deg", (x) => on(mul, x, real(180 / Math.PI))],
  ["tanh", either("tanh", (x) => on(sub, on(mul, on(sigmoid, on(mul, x, 2)), 2), 1))],
  ["log10", either("log10", (x) => on(mul, on(log, x), real(Math.LOG10E)))],
  ["log1p", either("log1p", (x) => on(log, on(add, x, 1)))],
  ["expm1", either("expm1", (x) => on(sub, on(exp, x), 1))],
  ["isnan", (x) => on(notEqual, x, x)],
  [
    "sign",
    (x) => {
      const [above, below] = [greater, less].map((op) => converted(on(op, x, 0), traced(x).dtype ?? bool));
      const sign = on(sub, above, below);
      return sign.dtype?.kind === "float" ? where(on(equal, x, x), sign, x) : sign;
    },
  ],
];

const BINARY: [string, Ufunc][] = [
  ...direct({ add, subtract: sub, multiply: mul, divide: div, maximum, minimum }),
  ...direct({
    less,
    less_equal: lessEqual,
    greater,
    greater_equal: greaterEqual,
    equal,
    not_equal: notEqual,
  }),
  ...direct({ bitwise_and: and, bitwise_or: or, bitwise_xor: xor }),
  ...direct({ logical_and: and, logical_or: or, logical_xor: xor }, truthOf),
  ...called({ arctan2: "atan2", hypot: "hypot" }, 2),
  ["power", raised],
];

export const ELEMENTWISE: Functions = {
  ...Object.fromEntries(UNARY.map(([name, body]) => [`${name}(x, /)`, body])),
  ...Object.fromEntries(BINARY.map(([name, body]) => [`${name}(x1, x2, /)`, body])),
  "where(condition, x, y)": where,
  "clip(a, a_min=None, a_max=None, *, min=None, max=None)"(a, first, second, min, max) {
    const [low, high] = [first ?? min, second ?? max];
    const lifted = low === null ? a : on(maximum, a, low);
    return high === null ? lifted : on(minimum, lifted, high);
  },
};

/** What each ufunc does to one element. */

import type { Op } from "#ir/op.ts";
import * as arithmetic from "#ir/ops/arithmetic.ts";
import * as functions from "#ir/ops/functions.ts";
import * as logic from "#ir/ops/logic.ts";
import { invokeSpecial } from "#python/calls.ts";
import { asInt } from "#python/convert.ts";
import { power as pow } from "#python/elementary.ts";
import { valueError } from "#python/errors.ts";
import {
  floatFloorDivide,
  floatModulo,
  greatestCommonDivisor,
  INT_OPERATIONS,
  intAdd,
  intFloorDivide,
  intModulo,
  intMultiply,
  intSubtract,
  isNegative,
  normaliseInt,
  scaleByPowerOfTwo,
} from "#python/numbers.ts";
import {
  type BinaryOperator,
  type Comparison,
  compareNumbers,
  holds,
  operate,
  operateUnary,
} from "#python/operators.ts";
import { immediately } from "#python/run.ts";
import { compareStrings } from "#python/strings.ts";
import type { Int, Value } from "#python/values.ts";
import { bool, type DataType, float64, uint8 } from "../core/dtypes.ts";
import { Fault, flag } from "../core/faults.ts";
import { type Element, roundHalfEven } from "../core/storage.ts";
import {
  binaryOp,
  isFiniteOp,
  isInfiniteOp,
  isNanOp,
  mathOp,
  reciprocalOp,
  shiftOp,
  signOp,
  squareOp,
  unaryOp,
} from "./formulas.ts";
import { type Kernel, Ufunc, type UfuncDefinition } from "./ufunc.ts";

/** By every name that `numpy` has for them. */
export const UFUNCS = new Map<string, Ufunc>();

function define(arity: 1 | 2, names: string, definition: UfuncDefinition): Ufunc {
  const ufunc = new Ufunc(names.split(" ")[0], arity, definition);
  for (const name of names.split(" ")) UFUNCS.set(name, ufunc);
  return ufunc;
}

function onObjects(operator: BinaryOperator): Kernel<Value> {
  return (x, y) => immediately(operate(operator, x, y));
}

/** The same kernel for every kind of number. */
function onNumbers(kernel: Kernel<Int>): UfuncDefinition {
  return { bool: kernel, int: kernel, float: kernel };
}

function dividing(kernel: Kernel<Int>): Kernel<Int> {
  return (x, y, dtype) => (y === 0 ? flag(Fault.divide, 0) : kernel(x, y, dtype));
}

const numeric = (op: Op): UfuncDefinition["ops"] => ({ int: op, float: op });
const isPositive = (y: Int): boolean => y > 0;
const byZero = (_: number, y: number): boolean => y === 0;
const same = (x: Element): Element => x;
const magnitude = (x: Int): Int => (x < 0 ? -x : x);

export const add = define(2, "add", {
  bool: (x, y) => x | y,
  int: intAdd,
  float: (x, y) => x + y,
  text: (x, y) => x + y,
  object: onObjects("+"),
  ops: { ...numeric(arithmetic.add), bool: logic.or },
  identity: 0,
});

export const subtract = define(2, "subtract", {
  int: intSubtract,
  float: (x, y) => x - y,
  object: onObjects("-"),
  ops: numeric(arithmetic.sub),
  refusesBools:
    "numpy boolean subtract, the `-` operator, is not supported, use the bitwise_xor, the `^` operator, or the logical_xor function instead.",
});

export const multiply = define(2, "multiply", {
  bool: (x, y) => x & y,
  int: intMultiply,
  float: (x, y) => x * y,
  object: onObjects("*"),
  ops: { ...numeric(arithmetic.mul), bool: logic.and },
  identity: 1,
});

export const divide = define(2, "divide true_divide", {
  float: (x, y) => x / y,
  object: onObjects("/"),
  ops: numeric(arithmetic.div),
  integersAs: float64,
  isPole: byZero,
});

export const floorDivide = define(2, "floor_divide", {
  int: dividing(intFloorDivide),
  float: (x, y) => (y === 0 ? x / y : floatFloorDivide(x, y)),
  object: onObjects("//"),
  ops: { int: binaryOp("floorDiv") },
  opsNeed: isPositive,
  isPole: byZero,
});

export const remainder = define(2, "remainder mod", {
  int: dividing(intModulo),
  float: floatModulo,
  object: onObjects("%"),
  ops: { int: binaryOp("mod") },
  opsNeed: isPositive,
});

define(2, "fmod", {
  int: dividing((x, y) => intMultiply(x < 0 ? -1 : 1, intModulo(magnitude(x), magnitude(y)))),
  float: (x, y) => x % y,
});

function wrappingPower(base: Int, exponent: Int, dtype: DataType): Int {
  if (exponent < 0) throw valueError("Integers to negative integer powers are not allowed.");
  let result: Int = 1;
  for (let [square, rest] = [base, exponent]; rest > 0; rest = intFloorDivide(rest, 2)) {
    if (intModulo(rest, 2) === 1) result = dtype.convert(intMultiply(result, square)) as Int;
    if (rest > 1) square = dtype.convert(intMultiply(square, square)) as Int;
  }
  return result;
}

const ofZero = (x: number): boolean => x === 0;
export const power = define(2, "power pow", {
  int: wrappingPower,
  float: pow,
  object: onObjects("**"),
  ops: numeric(squareOp),
  opsNeed: (y) => y === 2,
  isPole: ofZero,
});
define(2, "float_power", { float: pow, computesIn: float64, isPole: ofZero });

export const negative = define(1, "negative", {
  int: (x) => intSubtract(0, x),
  float: (x) => -x,
  object: (x) => immediately(operateUnary("-", x)),
  ops: numeric(arithmetic.neg),
  refusesBools:
    "The numpy boolean negative, the `-` operator, is not supported, use the `~` operator or the logical_not function instead.",
});

export const positive = define(1, "positive", { int: same, float: same, object: same });
define(1, "conjugate conj", { int: same, float: same });

export const absolute = define(1, "absolute abs", {
  ...onNumbers(magnitude),
  float: (x) => Math.abs(x),
  object: (x) => immediately(invokeSpecial("__abs__", [x]) ?? operateUnary("+", x)),
  ops: numeric(arithmetic.abs),
});

export const square = define(1, "square", {
  int: (x) => intMultiply(x, x),
  float: (x) => x * x,
  object: (x) => immediately(operate("*", x, x)),
  ops: numeric(squareOp),
});

define(1, "reciprocal", {
  int: (x) => (x === 0 ? flag(Fault.divide, 0) : Math.trunc(1 / Number(x))),
  float: (x) => 1 / x,
  ops: { float: reciprocalOp },
  isPole: ofZero,
});
define(1, "sign", {
  int: (x) => Math.sign(Number(x)),
  float: (x) => Math.sign(x) + 0,
  ops: { float: signOp },
});

export const floor = define(1, "floor", {
  ...onNumbers(same),
  float: Math.floor,
  ops: { float: unaryOp("floor") },
});
export const ceil = define(1, "ceil", {
  ...onNumbers(same),
  float: Math.ceil,
  ops: { float: unaryOp("ceil") },
});
export const trunc = define(1, "trunc fix", {
  ...onNumbers(same),
  float: Math.trunc,
  ops: { float: unaryOp("trunc") },
});
export const rint = define(1, "rint", { float: roundHalfEven, ops: { float: unaryOp("rint") } });
export const sqrt = define(1, "sqrt", { float: Math.sqrt, ops: numeric(functions.sqrt) });

define(1, "fabs", { float: Math.abs, ops: { float: arithmetic.abs } });
define(1, "cbrt", { float: Math.cbrt });
define(1, "exp2", { float: (x) => pow(2, x) });
for (const name of ["degrees", "rad2deg"]) define(1, name, { float: (x) => x * (180 / Math.PI) });
for (const name of ["radians", "deg2rad"]) define(1, name, { float: (x) => x * (Math.PI / 180) });

const TRIGONOMETRIC = ["sin", "cos", "tan", "sinh", "cosh", "tanh"] as const;
const INVERSES = TRIGONOMETRIC.map((name) => `a${name}` as const);
for (const name of [
  ...TRIGONOMETRIC,
  ...INVERSES,
  "exp",
  "expm1",
  "log",
  "log2",
  "log10",
  "log1p",
] as const) {
  define(1, name.replace(/^a(.*)/, "arc$1 $&"), {
    float: Math[name],
    ops: { float: mathOp(name) },
    isPole: () => name.startsWith("log") || name === "atanh",
  });
}

/** The neighbour of `x` in its dtype, on the side of `towards`. */
function nextAfter(x: number, towards: number, dtype: DataType): number {
  if (x === towards || Number.isNaN(x + 0 * Math.sign(towards))) return x === towards ? towards : NaN;
  const storage = dtype.storage(1);
  storage.set(0, x === 0 ? 0 * Math.sign(towards) : x);
  const bytes = storage.bytes();
  const step = x === 0 || towards > x === x > 0 ? 1 : -1;
  for (let at = 0, carries = true; carries; at++) {
    carries = bytes[at] === (step > 0 ? 255 : 0);
    bytes[at] += step;
  }
  return storage.get(0) as number;
}

define(1, "spacing", { float: (x, _, dtype) => nextAfter(x, x < 0 ? -Infinity : Infinity, dtype) - x });

const BINARY_MATHEMATICS: Record<string, Kernel<number>> = {
  "arctan2 atan2": Math.atan2,
  hypot: (x, y) => Math.hypot(x, y),
  copysign: (x, y) => (isNegative(y) ? -Math.abs(x) : Math.abs(x)),
  heaviside: (x, y) => (x === 0 ? y : (Math.sign(x) + 1) / 2),
  logaddexp: (x, y) => (x === y ? x + Math.LN2 : Math.max(x, y) + Math.log1p(Math.exp(-Math.abs(x - y)))),
  logaddexp2: (x, y) => (x === y ? x + 1 : Math.max(x, y) + Math.LOG2E * Math.log1p(2 ** -Math.abs(x - y))),
  ldexp: scaleByPowerOfTwo,
  nextafter: nextAfter,
};
for (const [names, float] of Object.entries(BINARY_MATHEMATICS)) define(2, names, { float });

function extreme(comparison: ">=" | "<=", float: Kernel<number>): UfuncDefinition {
  return {
    ...onNumbers((x, y) => (compareNumbers(comparison, x, y) ? x : y)),
    float,
    object: (x, y) => (immediately(holds(comparison, x, y)) ? x : y),
  };
}

export const maximum = define(2, "maximum", {
  ...extreme(">=", (x, y) => Math.max(x, y)),
  ops: numeric(arithmetic.maximum),
});
export const minimum = define(2, "minimum", {
  ...extreme("<=", (x, y) => Math.min(x, y)),
  ops: numeric(arithmetic.minimum),
});
export const fmax = define(
  2,
  "fmax",
  extreme(">=", (x, y) => (x >= y || Number.isNaN(y) ? x : y)),
);
export const fmin = define(
  2,
  "fmin",
  extreme("<=", (x, y) => (x <= y || Number.isNaN(y) ? x : y)),
);

function comparison(name: string, relation: Comparison, op: Op): Ufunc {
  return define(2, name, {
    ...onNumbers((x, y) => compareNumbers(relation, x, y)),
    text: (x, y) => compareNumbers(relation, compareStrings(x, y), 0),
    object: (x, y) => immediately(holds(relation, x, y)),
    gives: bool,
    ops: { ...numeric(op), bool: op },
  });
}

export const less = comparison("less", "<", logic.less);
export const lessEqual = comparison("less_equal", "<=", logic.lessEqual);
export const greater = comparison("greater", ">", logic.greater);
export const greaterEqual = comparison("greater_equal", ">=", logic.greaterEqual);
export const equal = comparison("equal", "==", logic.equal);
export const notEqual = comparison("not_equal", "!=", logic.notEqual);

function predicate(name: string, test: (x: number) => boolean, float?: Op): Ufunc {
  return define(1, name, { ...onNumbers((x) => test(Number(x))), gives: bool, ops: { float } });
}

export const isNan = predicate("isnan", Number.isNaN, isNanOp);
predicate("isfinite", Number.isFinite, isFiniteOp);
predicate("isinf", (x) => Math.abs(x) === Infinity, isInfiniteOp);
predicate("isposinf", (x) => x === Infinity);
predicate("isneginf", (x) => x === -Infinity);
predicate("signbit", isNegative);

function logical(arity: 1 | 2, name: string, kernel: Kernel<number>, boolOp: Op, identity?: number): Ufunc {
  return define(arity, name, {
    bool: kernel,
    computesIn: bool,
    gives: bool,
    ops: { bool: boolOp },
    identity,
  });
}

export const logicalAnd = logical(2, "logical_and", (x, y) => x & y, logic.and, 1);
export const logicalOr = logical(2, "logical_or", (x, y) => x | y, logic.or, 0);
logical(2, "logical_xor", (x, y) => x ^ y, logic.xor, 0);
export const logicalNot = logical(1, "logical_not", (x) => x ^ 1, logic.not);

function bitwise(
  name: string,
  operator: "&" | "|" | "^",
  ops: UfuncDefinition["ops"],
  identity: number,
): Ufunc {
  const kernel = INT_OPERATIONS[operator];
  return define(2, name, { bool: kernel, int: kernel, object: onObjects(operator), ops, identity });
}

export const bitwiseAnd = bitwise("bitwise_and", "&", { bool: logic.and, int: binaryOp("and") }, -1);
export const bitwiseOr = bitwise("bitwise_or", "|", { bool: logic.or, int: binaryOp("or") }, 0);
export const bitwiseXor = bitwise("bitwise_xor", "^", { bool: logic.xor, int: binaryOp("xor") }, 0);

export const invert = define(1, "invert bitwise_not bitwise_invert", {
  bool: (x) => x ^ 1,
  int: (x) => intSubtract(-1, x),
  object: (x) => immediately(operateUnary("~", x)),
  ops: { bool: logic.not, int: unaryOp("not") },
});

function shift(names: string, operator: "<<" | ">>"): Ufunc {
  return define(2, names, {
    int: (x, y) => INT_OPERATIONS[operator](x, y < 0 || y > 64 ? 64 : y),
    object: onObjects(operator),
    ops: { int: shiftOp(operator === "<<" ? "shl" : "shr") },
    opsNeed: (y, { itemsize }) => y >= 0 && y < 8 * itemsize,
  });
}

export const leftShift = shift("left_shift bitwise_left_shift", "<<");
export const rightShift = shift("right_shift bitwise_right_shift", ">>");

define(1, "bitwise_count", { int: (x) => magnitude(x).toString(2).replaceAll("0", "").length, gives: uint8 });
define(2, "gcd", {
  int: greatestCommonDivisor,
  object: (x, y) => greatestCommonDivisor(asInt(x), asInt(y)),
  identity: 0,
});
define(2, "lcm", {
  int: (x, y) =>
    x && y && normaliseInt(BigInt(magnitude(intMultiply(x, y))) / BigInt(greatestCommonDivisor(x, y))),
});

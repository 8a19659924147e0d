// Functions that work element by element: NumPy's ufuncs, and those of `math` and `operator`.
import { float64 } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import { bitsOf, type Expression, type MathFunction, type Relation } from "#ir/loops/kernel.ts";
import { assignArray, elementwise } from "../arrays/elementwise.ts";
import { asArray } from "../arrays/sequences.ts";
import { stored } from "../arrays/storage.ts";
import type { Compilation } from "../compilation.ts";
import { absolute, arithmetic, invert, negate, type Operator } from "../numbers/arithmetic.ts";
import { compare, extreme, not, select, truth } from "../numbers/compare.ts";
import { convert } from "../numbers/convert.ts";
import { shared } from "../numbers/ranges.ts";
import {
  BOOL,
  commonType,
  constant,
  constantOf,
  FLOAT32,
  FLOAT64,
  isWhole,
  numeric,
  settled,
  strong,
} from "../numbers/types.ts";
import { isNone, type Numeric, type Staged } from "../staged.ts";
import { toInteger } from "./builtins.ts";
import type { Routine, Routines } from "./table.ts";

type Formula = (c: Compilation, x: Numeric, y: Numeric, z: Numeric) => Numeric;
type OnFloats = (x: Expression, y: Expression) => Expression;

/** What a call to the host's mathematics costs, as a deferred array counts. */
const CALL_COST = 10;

/** NumPy's functions give NumPy's numbers, whatever they are given. */
function ufunc(names: string, arity: number, formula: Formula, cost = 1): [string, Routine] {
  const key = `${names.replace(/(^| )(?![\w]+\.)/g, "$1np.")}(${["x1", "x2", "x3"].slice(0, arity).join(", ")}, out=?)`;
  const routine: Routine = (c, ...args) => {
    const each = (x: Numeric, y: Numeric, z: Numeric): Numeric => {
      const result = formula(c, x, y, z);
      return convert(c, result, settled(c, result));
    };
    const [result, out] = [elementwise(c, args.slice(0, arity), each, cost), args[arity]];
    if (isNone(out)) return result;
    assignArray(c, stored(c, asArray(c, out, "out")), result);
    return out;
  };
  return [key, routine];
}

/** Computes in a float32 if that is the operands' common type, and else in Python's own float. */
function onFloats(formula: OnFloats, isDouble = false): Formula {
  return (c, x, y = x) => {
    const common = commonType(c, x, y).format;
    const format = common.family === "float" ? common : c.real;
    const [first, second] = [x, y].map((each) =>
      c.share(e.cast(isDouble ? float64 : format.scalar, convert(c, each, format).code)),
    );
    return strong(format, e.cast(format.scalar, formula(first, second)));
  };
}

/** C's name for each of NumPy's. */
const CALLS = {
  ...Object.fromEntries(
    ["sin", "cos", "tan", "sinh", "cosh", "tanh"].flatMap((name) => [
      [name, name],
      [`arc${name}`, `a${name}`],
    ]),
  ),
  ...Object.fromEntries(
    ["exp", "expm1", "log", "log1p", "log2", "log10", "cbrt"].map((name) => [name, name]),
  ),
} as Readonly<Record<string, MathFunction>>;

function logOfSum(base: number): OnFloats {
  return (x, y) => {
    const gap = e.unary("neg", e.unary("abs", e.sub(x, y)));
    const extra = e.div(e.call("log1p", e.call("exp", e.mul(gap, Math.log(base)))), Math.log(base));
    return e.select(e.compare(x, "eq", y), e.add(x, Math.LN2 / Math.log(base)), e.add(e.max(x, y), extra));
  };
}

function copySign(x: Expression, y: Expression): Expression {
  const size = e.unary("abs", x);
  return e.select(e.cast(BOOL.scalar, e.shr(e.unsigned(y), bitsOf(y.type) - 1)), e.unary("neg", size), size);
}

/** By NumPy's name and then that of `math`, where it has the function too. */
const REAL: readonly (readonly [names: string, arity: number, formula: Formula, cost?: number])[] = [
  ...Object.entries(CALLS).map(
    ([name, own]) => [`${name} ${own}`, 1, onFloats((x) => e.call(own, x), true), CALL_COST] as const,
  ),
  ["sqrt sqrt", 1, onFloats((x) => e.unary("sqrt", x)), 3],
  ["fabs fabs", 1, onFloats((x) => e.unary("abs", x))],
  ["rint", 1, onFloats((x) => e.unary("rint", x))],
  ["exp2 exp2", 1, onFloats((x) => e.call("pow", 2, x), true), CALL_COST],
  ["arctan2 atan2", 2, onFloats((x, y) => e.call("atan2", x, y), true), CALL_COST],
  ["hypot hypot", 2, onFloats((x, y) => e.call("hypot", x, y), true), CALL_COST],
  ["float_power pow", 2, onFloats((x, y) => e.call("pow", x, y), true), CALL_COST],
  ["logaddexp", 2, onFloats(logOfSum(Math.E), true), CALL_COST],
  ["logaddexp2", 2, onFloats(logOfSum(2), true), CALL_COST],
  ["copysign copysign", 2, onFloats(copySign)],
  ...["rad2deg", "degrees degrees"].map(
    (names) => [names, 1, onFloats((x) => e.mul(x, 180 / Math.PI))] as const,
  ),
  ...["deg2rad", "radians radians"].map(
    (names) => [names, 1, onFloats((x) => e.mul(x, Math.PI / 180))] as const,
  ),
];

/** Where `math` raises an error and NumPy gives NaN or an infinity. */
const DOMAINS: Readonly<Record<string, (x: Expression) => Expression>> = {
  sqrt: (x) => e.compare(x, "lt", 0),
  ...Object.fromEntries(
    ["log", "log2", "log10"].map((name) => [name, (x: Expression) => e.compare(x, "le", 0)]),
  ),
  ...Object.fromEntries(
    ["asin", "acos"].map((name) => [name, (x: Expression) => e.compare(e.unary("abs", x), "gt", 1)]),
  ),
};

/** The functions of `math` take and give Python's floats, except that hardware keeps a float32 single. */
function inMath(name: string, arity: number, formula: Formula, cost?: number): [string, Routine] {
  const each = (c: Compilation, items: Numeric[]): Numeric => {
    const [x, y, z] = items.map((item) =>
      shared(
        c,
        convert(
          c,
          item,
          c.dialect.isHardware && item.format === FLOAT32 ? FLOAT32 : item.weak ? c.real : FLOAT64,
        ),
      ),
    );
    if (name in DOMAINS) c.failIf(DOMAINS[name](x.code), "ValueError", { message: "math domain error" });
    const result = formula(c, x, y, z);
    return { ...result, weak: result.format === c.real || result.format === BOOL };
  };
  return [
    `${name === "log" ? "internal" : "math"}.${name}(${["x", "y"].slice(0, arity).join(", ")})`,
    (c, ...args) => elementwise(c, args, (...items) => each(c, items), cost),
  ];
}

const OPERATORS: Readonly<Record<string, Operator>> = {
  "add operator.add": "Add",
  "subtract operator.sub": "Sub",
  "multiply operator.mul": "Mult",
  "divide true_divide operator.truediv": "Div",
  "floor_divide operator.floordiv": "FloorDiv",
  "mod remainder operator.mod": "Mod",
  "fmod math.fmod": "Remainder",
  "power operator.pow": "Pow",
  "bitwise_and operator.and_": "BitAnd",
  "bitwise_or operator.or_": "BitOr",
  "bitwise_xor operator.xor": "BitXor",
  "left_shift operator.lshift": "LShift",
  "right_shift operator.rshift": "RShift",
};

const RELATIONS: Readonly<Record<string, Relation>> = {
  equal: "eq",
  not_equal: "ne",
  less: "lt",
  less_equal: "le",
  greater: "gt",
  greater_equal: "ge",
};

function rounding(operator: "floor" | "ceil" | "trunc"): Formula {
  const formula = onFloats((x) => e.unary(operator, x));
  return (c, x, y, z) => (isWhole(x.format) ? x : formula(c, x, y, z));
}

function floatTest(test: (x: Expression) => Expression, otherwise: boolean): Formula {
  return (c, x) =>
    x.format.family === "float" ? strong(BOOL, test(c.share(x.code))) : constant(c, otherwise);
}

const TESTS: Readonly<Record<string, Formula>> = {
  isnan: floatTest(e.isNotANumber, false),
  isinf: floatTest((x) => e.compare(e.unary("abs", x), "eq", Infinity), false),
  isfinite: floatTest((x) => e.compare(e.unary("abs", x), "lt", Infinity), true),
};

function sign(c: Compilation, value: Numeric): Numeric {
  const [x, zero] = [shared(c, value), constant(c, 0n)];
  const below = select(c, compare(c, "lt", x, zero), constant(c, -1n), arithmetic(c, "Add", x, zero), x);
  return select(c, compare(c, "gt", x, zero), constant(c, 1n), below, x);
}

function clip(c: Compilation, a: Staged, low: Staged | undefined, high: Staged | undefined): Staged {
  const limit = (x: Staged, which: "min" | "max", bound: Staged | undefined): Staged =>
    isNone(bound) ? x : elementwise(c, [x, bound], (item, edge) => extreme(c, which, item, edge, "numpy"));
  return limit(limit(a, "max", low), "min", high);
}

function round(c: Compilation, x: Numeric, decimals: Numeric): Numeric {
  if (isWhole(x.format) && Number(constantOf(decimals)) >= 0) return x;
  const scale = shared(c, arithmetic(c, "Pow", constant(c, 10), decimals));
  const scaled = arithmetic(
    c,
    "Mult",
    convert(c, x, x.format.family === "float" ? x.format : FLOAT64),
    scale,
  );
  return convert(c, arithmetic(c, "Div", numeric(scaled, e.unary("rint", scaled.code)), scale), x.format);
}

export const MATHEMATICS: Routines = {
  ...Object.fromEntries([
    ...REAL.flatMap(([names, ...rest]) => {
      const [numpy, math] = names.split(" ");
      return [ufunc(numpy, ...rest), ...(math ? [inMath(math, ...rest)] : [])];
    }),
    ...Object.entries(OPERATORS).map(([names, operator]) =>
      ufunc(names, 2, (c, x, y) => arithmetic(c, operator, x, y)),
    ),
    ...Object.entries(RELATIONS).map(([name, relation]) =>
      ufunc(`${name} operator.${relation}`, 2, (c, x, y) => compare(c, relation, x, y)),
    ),
    ...Object.entries(TESTS).flatMap(([name, formula]) => [
      ufunc(name, 1, formula),
      inMath(name, 1, formula),
    ]),
    ...(["floor", "ceil", "trunc"] as const).flatMap((name): [string, Routine][] => [
      ufunc(name, 1, rounding(name)),
      [
        `math.${name}(x)`,
        (c, x) => elementwise(c, [x], (item) => toInteger(c, rounding(name)(c, item, item, item))),
      ],
    ]),
    ...(["and", "or", "xor"] as const).map((name) =>
      ufunc(`logical_${name}`, 2, (c, x, y) =>
        strong(BOOL, e.binary(name, truth(c, x).code, truth(c, y).code)),
      ),
    ),
    ufunc("logical_not", 1, (c, x) => not(truth(c, x))),
    ufunc("minimum", 2, (c, x, y) => extreme(c, "min", x, y, "numpy")),
    ufunc("maximum", 2, (c, x, y) => extreme(c, "max", x, y, "numpy")),
    ufunc("abs absolute", 1, absolute),
    ufunc("negative operator.neg", 1, negate),
    ufunc("invert bitwise_not", 1, invert),
    ufunc("positive real conj conjugate", 1, (_, x) => x),
    ufunc("square", 1, (c, x) => arithmetic(c, "Pow", x, constant(c, 2n))),
    ufunc("reciprocal", 1, (c, x) =>
      arithmetic(c, isWhole(x.format) ? "Quotient" : "Div", constant(c, 1n), x),
    ),
    ufunc("sign", 1, sign),
    ufunc("internal.where", 3, (c, condition, x, y) => select(c, truth(c, condition), x, y)),
  ]),
  "np.clip .clip(a, a_min=?, a_max=?)": clip,
  "np.round np.around .round(a, decimals=?)": (c, a, decimals = constant(c, 0n)) =>
    elementwise(c, [a, decimals], (x, places) => round(c, x, places)),
};

// Python's operators on numbers.
import type { OperatorNode } from "py-ast";
import { float64 } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import type { Format } from "#ir/loops/formats.ts";
import { type BinaryOperator, type Expression, indexType, isSigned } from "#ir/loops/kernel.ts";
import { typeError } from "#python/errors.ts";
import type { Compilation } from "../compilation.ts";
import { minus, plus, quotient, type Size, times } from "../sizes.ts";
import type { NumberType, Numeric } from "../staged.ts";
import { compare, select } from "./compare.ts";
import { convert, convertTo } from "./convert.ts";
import { foldConstants } from "./fold.ts";
import { growing } from "./growing.ts";
import { power } from "./powers.ts";
import { bounded, exactSize, shared } from "./ranges.ts";
import {
  BOOL,
  commonType,
  constant,
  constantOf,
  grows,
  INT32,
  INT64,
  isWhole,
  literal,
  numeric,
  widthOf,
} from "./types.ts";

/** Python's, and two more: C's integer `/` and `%`. `Div` is true division. */
export type Operator = Exclude<OperatorNode["nodeType"], "MatMult"> | "Quotient" | "Remainder";

export const INTEGER_OPERATORS: Partial<Record<Operator, BinaryOperator>> = {
  Add: "add",
  Sub: "sub",
  Mult: "mul",
  BitAnd: "and",
  BitOr: "or",
  BitXor: "xor",
  FloorDiv: "floorDiv",
  Mod: "mod",
  Quotient: "div",
  Remainder: "rem",
};

const ON_SIZES: Partial<Record<Operator, (x: Size, y: Size) => Size>> = {
  Add: plus,
  Sub: minus,
  Mult: times,
};
/** A polynomial with more terms than this is not worth following. */
const MAX_TERMS = 12;

/** What an operator in the source means in the dialect. */
export function operatorOf(c: Compilation, written: Operator, x: Format, y: Format): Operator {
  if (c.dialect.arithmetic !== "c" || !isWhole(x) || !isWhole(y)) return written;
  return written === "Div" ? "Quotient" : written === "Mod" ? "Remainder" : written;
}

/** The type in which integers of this type are computed. */
function widened(c: Compilation, type: NumberType): NumberType {
  if (c.dialect.arithmetic === "c" && widthOf(type.format) < 32) return { ...type, format: INT32 };
  return type.format === BOOL ? { ...type, format: c.dialect.integer } : type;
}

export function arithmetic(c: Compilation, operator: Operator, x: Numeric, y: Numeric): Numeric {
  const folded = foldConstants(c, operator, x, y);
  if (folded) return folded;
  if (operator === "Pow") return power(c, x, y);
  if (operator === "LShift" || operator === "RShift") return shift(c, operator, x, y);
  const exact = growing(c, operator, x, y);
  if (exact) return exact;
  const common = commonType(c, x, y);
  if (common.format === BOOL && operator.startsWith("Bit"))
    return numeric(common, e.binary(INTEGER_OPERATORS[operator] as BinaryOperator, x.code, y.code));
  if (common.format === BOOL && !common.weak && c.dialect.arithmetic === "numpy") {
    if (operator === "Add" || operator === "Mult")
      return numeric(common, (operator === "Add" ? e.or : e.and)(x.code, y.code));
  }
  if (common.format.family === "float")
    return onFloats(c, operator, convertTo(c, x, common), convertTo(c, y, common));
  if (operator === "Div") {
    checkDivisor(c, y, common.weak);
    const real = { format: c.real, weak: common.weak };
    return numeric(real, e.div(convertTo(c, x, real).code, convertTo(c, y, real).code));
  }
  const type = widened(c, common);
  const [left, right] = [x, y].map((each) => convertTo(c, each, type));
  if (operator in ON_SIZES) {
    // Counting by small steps is not worth a check.
    const isCounting =
      operator !== "Mult" && [x, y].some(({ size }) => typeof size === "number" && Math.abs(size) <= 1);
    const apply = (first: Numeric, second: Numeric): Numeric => onSizes(operator, first, second);
    return isCounting ? apply(left, right) : watched(c, apply, left, right);
  }
  if (!operator.startsWith("Bit")) return divide(c, operator, left, right, exactSize(c, x));
  const result = numeric(
    type,
    e.binary(INTEGER_OPERATORS[operator] as BinaryOperator, left.code, right.code),
  );
  const mask = operator === "BitAnd" ? [y, x].map((each) => exactSize(c, each)) : [];
  const high = mask.find((size) => size !== undefined && c.atMost(0, size));
  return high === undefined ? result : bounded(c, result, { lows: [0], highs: [high] });
}

/** Warns where one of Python's own integers, which would grow, wraps at 32 bits. */
function watched(
  c: Compilation,
  apply: (x: Numeric, y: Numeric) => Numeric,
  left: Numeric,
  right: Numeric,
): Numeric {
  const result = apply(left, right);
  const isWatched = result.weak && result.format === INT32 && !c.here.frame?.isLibrary;
  if (!isWatched || exactSize(c, result) !== undefined) return result;
  const [x, y] = [left, right].map((each) => shared(c, each));
  const [narrow, exact] = [shared(c, apply(x, y)), apply(convert(c, x, INT64), convert(c, y, INT64)).code];
  const fault = {
    message: "This integer wrapped at 32 bits",
    values: [exact],
    hint: "Start it wider, as with np.int64(1).",
  };
  c.when(
    e.compare(exact, "ne", e.cast(exact.type, narrow.code)),
    () => c.report("warn", "integer-wraps", fault),
    true,
  );
  return narrow;
}

function onSizes(operator: Operator, x: Numeric, y: Numeric): Numeric {
  const code = e.binary(INTEGER_OPERATORS[operator] as BinaryOperator, x.code, y.code);
  const isFollowed = isSigned(code.type) && widthOf(x.format) >= 32;
  const size =
    isFollowed && x.size !== undefined && y.size !== undefined
      ? ON_SIZES[operator]?.(x.size, y.size)
      : undefined;
  if (typeof size === "number") return Number.isSafeInteger(size) ? literal(x, size) : numeric(x, code);
  const isTame =
    size &&
    size.terms.length <= MAX_TERMS &&
    size.terms.every((term) => Math.abs(term.coefficient) < 2 ** 32);
  return numeric(x, code, isTame ? size : undefined);
}

export function checkDivisor(c: Compilation, y: Numeric, isNeeded = true): void {
  if (!isNeeded || (y.size !== undefined && c.atMost(1, y.size))) return;
  c.failIf(compare(c, "eq", y, constant(c, 0n)).code, "ZeroDivisionError", { message: "division by zero" });
}

function divide(
  c: Compilation,
  operator: Operator,
  x: Numeric,
  divisor: Numeric,
  size: Size | undefined,
): Numeric {
  const y = shared(c, divisor);
  checkDivisor(c, y);
  const isQuotient = operator === "FloorDiv" || operator === "Quotient";
  const isNatural = !isSigned(x.code.type) || (size !== undefined && c.atMost(0, size));
  const floors = isNatural || operator === "FloorDiv" || operator === "Mod";
  const by = exactSize(c, y);
  const isPositive = by !== undefined && c.atMost(1, by);
  let code = e.binary(INTEGER_OPERATORS[operator] as BinaryOperator, x.code, y.code);
  if (isPositive && isNatural) code = e.binary(isQuotient ? "div" : "rem", x.code, y.code);
  if (isPositive && floors && typeof by === "number" && Number.isInteger(Math.log2(by)))
    code = isQuotient ? e.shr(x.code, Math.log2(by)) : e.and(x.code, by - 1);
  const result = numeric(x, code);
  if (!isPositive || !floors) return result;
  return isQuotient
    ? withQuotient(c, result, size, by)
    : bounded(c, result, { lows: [0], highs: [minus(by, 1)] });
}

/** Adds what is known of a result that is `size` over a positive divisor, rounded down. */
function withQuotient(c: Compilation, result: Numeric, size: Size | undefined, divisor: Size): Numeric {
  if (size === undefined) return result;
  if (divisor === 1) return { ...result, size };
  if (!c.sizes.predates(divisor))
    return c.atMost(0, size) ? bounded(c, result, { lows: [0], highs: [size] }) : result;
  if (c.sizes.predates(size)) {
    const exact = quotient(size, divisor);
    return typeof exact === "number" ? literal(result, exact) : { ...result, size: exact };
  }
  const [lows, highs] = (["lows", "highs"] as const).map((side) => {
    const bound = c.sizes.extreme(size, side);
    return bound === undefined ? [] : [quotient(bound, divisor)];
  });
  return bounded(c, result, { lows: c.atMost(0, size) ? [...lows, 0] : lows, highs });
}

function onFloats(c: Compilation, operator: Operator, left: Numeric, right: Numeric): Numeric {
  if (operator.startsWith("Bit")) throw typeError("bitwise operators take integers, not floats");
  if (operator in ON_SIZES)
    return numeric(left, e.binary(INTEGER_OPERATORS[operator] as BinaryOperator, left.code, right.code));
  const divisor = left.weak ? shared(c, right) : right;
  checkDivisor(c, divisor, left.weak);
  if (operator === "Div") return numeric(left, e.div(left.code, divisor.code));
  const [x, y] = [left, divisor].map(({ code }) => c.share(e.cast(float64, code)));
  const rest = c.share(e.call("fmod", x, y));
  const signsDiffer = e.and(e.compare(rest, "ne", 0), e.xor(e.compare(rest, "lt", 0), e.compare(y, "lt", 0)));
  let result: Expression = rest;
  if (operator === "Mod") {
    const zero = e.select(e.compare(y, "lt", 0), e.literal(float64, -0), 0);
    result = e.select(signsDiffer, e.binary("add", rest, y), e.select(e.compare(rest, "eq", 0), zero, rest));
  } else if (operator === "FloorDiv") {
    const whole = e.unary("rint", e.sub(e.div(e.sub(x, rest), y), e.cast(float64, signsDiffer)));
    result = e.select(e.compare(y, "eq", 0), e.div(x, y), whole);
  }
  return numeric(left, e.cast(left.code.type, result));
}

function shift(c: Compilation, operator: "LShift" | "RShift", value: Numeric, count: Numeric): Numeric {
  if (value.format.family === "float" || !isWhole(count.format))
    throw typeError("shifts take integers, not floats");
  const isOwnType = c.dialect.arithmetic === "c" || grows(count.format);
  const type = grows(value.format) ? value : widened(c, isOwnType ? value : commonType(c, value, count, 0));
  const x = convertTo(c, value, type);
  const [width, move] = [widthOf(x.format), operator === "LShift" ? e.shl : e.shr];
  const amount = exactSize(c, count);
  if (amount !== undefined && c.atMost(0, amount) && c.atMost(amount, width - 1)) {
    const result = numeric(x, move(x.code, c.index(amount)));
    if (typeof amount !== "number" || amount > 30 || x.format.family !== "int") return result;
    if (operator === "RShift") return withQuotient(c, result, exactSize(c, value), 2 ** amount);
    return { ...result, size: onSizes("Mult", x, literal(x, 2 ** amount)).size };
  }
  const [bits, by] = [shared(c, x), shared(c, count)];
  c.failIf(compare(c, "lt", by, constant(c, 0n)).code, "ValueError", { message: "negative shift count" });
  const isSignFilled = operator === "RShift" && isSigned(x.code.type);
  const beyond = isSignFilled ? numeric(x, e.shr(bits.code, width - 1)) : literal(x, 0);
  const moved = numeric(x, move(bits.code, e.cast(indexType, by.code)));
  return select(c, compare(c, "lt", by, constant(c, BigInt(width))), moved, beyond);
}

export function negate(c: Compilation, x: Numeric): Numeric {
  if (x.format.family !== "float") return arithmetic(c, "Sub", constant(c, 0n), x);
  const value = constantOf(x);
  return value === undefined ? numeric(x, e.unary("neg", x.code)) : literal(x, -value);
}

export function invert(c: Compilation, x: Numeric): Numeric {
  if (x.format.family === "float") throw typeError("bad operand type for unary ~: 'float'");
  return x.weak ? arithmetic(c, "Sub", constant(c, -1n), x) : numeric(x, e.unary("not", x.code));
}

export function absolute(c: Compilation, value: Numeric): Numeric {
  if (value.format.family === "float") {
    const known = constantOf(value);
    return known === undefined
      ? numeric(value, e.unary("abs", value.code))
      : literal(value, Math.abs(Number(known)));
  }
  if (!isSigned(value.code.type)) return value.weak ? convertTo(c, value, widened(c, value)) : value;
  const x = shared(c, value);
  const negated = negate(c, x);
  return select(c, compare(c, "lt", x, constant(c, 0n)), negated, x, negated);
}

/** An integer as a plain one of 64 bits, for arithmetic on indices that must not wrap. */
export function wide(c: Compilation, x: Numeric): Numeric {
  if (x.weak && x.code.kind === "literal") return x;
  const isNarrow = exactSize(c, x) !== undefined && x.format === c.dialect.integer;
  return isNarrow ? { ...x, weak: true } : { ...convert(c, x, INT64, true), size: exactSize(c, x) };
}

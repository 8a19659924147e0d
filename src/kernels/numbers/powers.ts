import { float64 } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import type { Compilation } from "../compilation.ts";
import { repeatWhile } from "../flow/loops.ts";
import { type Numeric, type Tuple, tuple } from "../staged.ts";
import { arithmetic } from "./arithmetic.ts";
import { compare, select, truth } from "./compare.ts";
import { convert, convertTo } from "./convert.ts";
import { shared } from "./ranges.ts";
import { commonType, constant, constantOf, grows, INT64, isWhole, numeric } from "./types.ts";

/** Constant exponents up to these are multiplied out. On floats, more would cost digits. */
const [MAX_FLOAT_EXPONENT, MAX_EXACT_EXPONENT] = [4, 64];

function multipliedOut(c: Compilation, x: Numeric, exponent: number): Numeric {
  if (exponent === 1) return x;
  const half = shared(c, multipliedOut(c, x, exponent >> 1));
  const square = arithmetic(c, "Mult", half, half);
  return exponent % 2 ? arithmetic(c, "Mult", square, x) : square;
}

export function power(c: Compilation, base: Numeric, exponent: Numeric): Numeric {
  const common = commonType(c, base, exponent);
  const known = Number(constantOf(exponent) ?? Number.NaN) / 2 ** exponent.format.fraction;
  const isFloat = common.format.family === "float";
  const x = shared(c, grows(common.format) ? base : convertTo(c, base, common));
  if (Number.isInteger(known) && known >= 1 && known <= (isFloat ? MAX_FLOAT_EXPONENT : MAX_EXACT_EXPONENT))
    return multipliedOut(c, x, known);
  if (isWhole(common.format) && !(known < 0))
    return bySquaring(c, grows(x.format) ? convert(c, x, INT64) : x, exponent);
  const type = isFloat ? common : { format: c.real, weak: common.weak };
  const real = convertTo(c, x, type).code;
  if (known === 0.5) return numeric(type, e.unary("sqrt", real));
  const operands = [real, convertTo(c, exponent, type).code].map((code) => e.cast(float64, code));
  return numeric(type, e.cast(real.type, e.call("pow", ...operands)));
}

function bySquaring(c: Compilation, base: Numeric, exponent: Numeric): Numeric {
  const [zero, one] = [constant(c, 0n), constant(c, 1n)];
  const count = shared(c, convert(c, exponent, INT64));
  c.failIf(compare(c, "lt", count, zero).code, "ValueError", {
    message: "Integers to negative integer powers are not allowed.",
    hint: "Make the base a float.",
  });
  const parts = (state: Tuple): readonly Numeric[] => state.items as Numeric[];
  const times = (x: Numeric, y: Numeric): Numeric => arithmetic(c, "Mult", x, y);
  const final = repeatWhile(
    c,
    tuple([convertTo(c, one, base), base, count]),
    (state) => compare(c, "gt", parts(state)[2], zero),
    (state) => {
      const [result, square, left] = parts(state);
      const isOdd = truth(c, arithmetic(c, "BitAnd", left, one));
      return tuple([
        select(c, isOdd, times(result, square), result),
        times(square, square),
        arithmetic(c, "RShift", left, one),
      ]);
    },
  );
  return parts(final)[0];
}

// The vendor's arithmetic on `pl_intN` and `pl_fixed`, whose results are as wide as they need to be.
import { uint } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import { exactFormat, type Format } from "#ir/loops/formats.ts";
import { type BinaryOperator, type Expression, isSigned } from "#ir/loops/kernel.ts";
import type { Compilation } from "../compilation.ts";
import { minus, type Size } from "../sizes.ts";
import type { Numeric, Slice } from "../staged.ts";
import { checkDivisor, INTEGER_OPERATORS, type Operator } from "./arithmetic.ts";
import { convert } from "./convert.ts";
import { exactly } from "./quantise.ts";
import { asInteger, asLength, shared } from "./ranges.ts";
import { constantOf, covering, fitting, grown, grows, literal, strong, widthOf } from "./types.ts";

/** A float constant with at most this many fraction bits, such as 0.5, counts as fixed point. */
const SHORT_FRACTION = 16;

/** A Python constant in the narrowest format that holds it. A float is refused unless it is short. */
function operand(x: Numeric, takesFloats: boolean): Numeric | undefined {
  const value = x.weak ? constantOf(x) : undefined;
  if (value === undefined || !Number.isFinite(Number(value)))
    return x.format.family === "float" ? undefined : x;
  const [raw, fraction] = exactly(value);
  if (typeof value === "number" && (!takesFloats || fraction > SHORT_FRACTION)) return undefined;
  return literal({ format: fitting(raw, fraction), weak: false }, raw);
}

/** Gives nothing unless one of the two grows and neither is a float. */
export function growing(
  c: Compilation,
  operator: Operator,
  left: Numeric,
  right: Numeric,
): Numeric | undefined {
  if (!grows(left.format) && !grows(right.format)) return undefined;
  const isFixed = left.format.family === "fixed" || right.format.family === "fixed";
  const [x, y] = [left, right].map((each) => operand(each, isFixed && operator !== "Div"));
  if (!x || !y || (operator === "Div" && !isFixed)) return undefined;
  const both = covering(x.format, y.format);
  const signed = isSigned(both.scalar);
  const integral = (format: Format): number => widthOf(format) - format.fraction;
  const apply = (format: Format, first: Expression, second: Expression): Expression =>
    e.binary(
      INTEGER_OPERATORS[operator] ?? ("div" as BinaryOperator),
      e.cast(format.scalar, first),
      e.cast(format.scalar, second),
    );
  const aligned = (format: Format, divisor = y): Expression =>
    apply(format, convert(c, x, format).code, convert(c, divisor, format).code);

  if (operator.startsWith("Bit")) return strong(both, aligned(both));
  if (operator === "Add" || operator === "Sub") {
    const format = grown(both.family, integral(both) + 1, both.fraction, signed || operator === "Sub");
    return strong(format, aligned(format));
  }
  if (operator === "Mult") {
    const fraction = x.format.fraction + y.format.fraction;
    const format = grown(both.family, integral(x.format) + integral(y.format), fraction, signed);
    return strong(format, apply(format, x.code, y.code));
  }
  const divisor = shared(c, y);
  checkDivisor(c, divisor);
  if (operator === "Remainder") return strong(both, aligned(both, divisor));
  if (operator === "Mod") {
    // It lies between zero and the divisor.
    const format = grown(both.family, integral(y.format), both.fraction, isSigned(y.format.scalar));
    return strong(format, e.cast(format.scalar, aligned(both, divisor)));
  }
  const roomy = grown(both.family, integral(both) + 1, both.fraction, signed);
  if (operator === "FloorDiv") return strong(exactFormat(widthOf(roomy), signed), aligned(roomy, divisor));
  const lift = Math.max(y.format.fraction, 0);
  const whole = integral(x.format) + y.format.fraction + Number(isSigned(y.format.scalar));
  const format = grown(both.family, whole, x.format.fraction + lift - y.format.fraction, signed);
  const work = grown("exact", Math.max(widthOf(format), widthOf(y.format)) + 1, 0, signed);
  return strong(
    format,
    e.cast(format.scalar, apply(work, e.shl(e.cast(work.scalar, x.code), lift), divisor.code)),
  );
}

/** Bits `high` down to `low` of a number, both included. */
interface BitRange {
  readonly low: Size;
  /** One less than how many. */
  readonly span: Size;
}

export function bitRangeOf(c: Compilation, format: Format, subscript: Slice | Numeric): BitRange {
  const ends = subscript.kind === "slice" ? subscript.parts.slice(0, 2) : [subscript, subscript];
  const [high, low] = ends.map((end) =>
    asLength(c, asInteger(c, end, "each end of a bit range"), "a bit's position"),
  );
  const width = widthOf(format);
  if (!c.atMost(low, high) || !c.atMost(high, width - 1)) {
    const values = [c.index(high), c.index(low)];
    c.failIf(e.or(e.compare(values[0], "ge", width), e.compare(values[0], "lt", values[1])), "IndexError", {
      message: `bits [{0}:{1}] are not a range within a number of ${width} bits`,
      hint: `The high bit comes first and both ends are included, so the whole is [${width - 1}:0].`,
      values,
    });
  }
  return { low, span: minus(high, low) };
}

/** Ones at the bottom of a word, as many as the range has bits. */
function maskOf(c: Compilation, width: number, { span }: BitRange): Expression {
  if (typeof span === "number") return e.lowBits(uint(width), Math.max(0, Math.min(span + 1, width)));
  return e.shr(e.lowBits(uint(width), width), c.index(minus(width - 1, span)));
}

export function readBits(c: Compilation, x: Numeric, range: BitRange): Numeric {
  const width = widthOf(x.format);
  const moved = e.shr(e.unsigned(x.code), c.index(range.low));
  if (typeof range.span !== "number")
    return strong(exactFormat(width, false), e.and(moved, maskOf(c, width, range)));
  const format = exactFormat(Math.max(1, Math.min(range.span + 1, width)), false);
  return strong(format, e.cast(format.scalar, moved));
}

export function writeBits(c: Compilation, x: Numeric, range: BitRange, bits: Numeric): Numeric {
  const width = widthOf(x.format);
  const [low, mask] = [c.index(range.low), c.share(maskOf(c, width, range))];
  const field = e.and(convert(c, bits, exactFormat(width, false)).code, mask);
  const kept = e.and(e.unsigned(x.code), e.unary("not", e.shl(mask, low)));
  return strong(x.format, e.cast(x.code.type, e.or(kept, e.shl(field, low))));
}

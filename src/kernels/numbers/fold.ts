import { power } from "#python/elementary.ts";
import { floatFloorDivide, floatModulo } from "#python/numbers.ts";
import type { Compilation } from "../compilation.ts";
import type { Numeric } from "../staged.ts";
import type { Operator } from "./arithmetic.ts";
import { BOOL, constant, constantOf } from "./types.ts";

/** A larger exponent or shift is left to the run, where it wraps. */
const MAX_EXPONENT = 1024n;

const modulo = (x: bigint, y: bigint): bigint => ((x % y) + y) % y;

const INTEGERS: Partial<Record<Operator, (x: bigint, y: bigint) => bigint | false>> = {
  Add: (x, y) => x + y,
  Sub: (x, y) => x - y,
  Mult: (x, y) => x * y,
  BitAnd: (x, y) => x & y,
  BitOr: (x, y) => x | y,
  BitXor: (x, y) => x ^ y,
  FloorDiv: (x, y) => y !== 0n && (x - modulo(x, y)) / y,
  Mod: (x, y) => y !== 0n && modulo(x, y),
  Quotient: (x, y) => y !== 0n && x / y,
  Remainder: (x, y) => y !== 0n && x % y,
  LShift: (x, y) => y >= 0n && y <= MAX_EXPONENT && x << y,
  RShift: (x, y) => y >= 0n && x >> y,
  Pow: (x, y) => y <= MAX_EXPONENT && x ** y,
};

const FLOATS: Partial<Record<Operator, (x: number, y: number) => number | false>> = {
  Add: (x, y) => x + y,
  Sub: (x, y) => x - y,
  Mult: (x, y) => x * y,
  Div: (x, y) => y !== 0 && x / y,
  FloorDiv: (x, y) => y !== 0 && floatFloorDivide(x, y),
  Mod: (x, y) => y !== 0 && floatModulo(x, y),
  Pow: power,
};

/** Works on two of Python's own constants as Python would, unless that would raise an error. */
export function foldConstants(
  c: Compilation,
  operator: Operator,
  left: Numeric,
  right: Numeric,
): Numeric | undefined {
  const [x, y] = [constantOf(left), constantOf(right)];
  if (x === undefined || y === undefined || !left.weak || !right.weak) return undefined;
  const givesFloat = operator === "Div" || (operator === "Pow" && y < 0);
  const result =
    typeof x === "bigint" && typeof y === "bigint" && !givesFloat
      ? INTEGERS[operator]?.(x, y)
      : FLOATS[operator]?.(Number(x), Number(y));
  if (result === undefined || result === false) return undefined;
  const givesBool = left.format === BOOL && right.format === BOOL && operator.startsWith("Bit");
  return constant(c, givesBool ? result !== 0n : result);
}

// Comparisons, and the choices that are made with them.
import * as e from "#ir/loops/expressions.ts";
import type { Relation } from "#ir/loops/kernel.ts";
import { valueError } from "#python/errors.ts";
import { unwrapped } from "../arrays/storage.ts";
import type { Compilation } from "../compilation.ts";
import { minus, type Size } from "../sizes.ts";
import { isArray, type NumberType, type Numeric, type Staged } from "../staged.ts";
import { convert, convertTo } from "./convert.ts";
import { bounded, exactSize, shared } from "./ranges.ts";
import {
  BOOL,
  commonType,
  constant,
  constantOf,
  covering,
  fitting,
  holds,
  isWhole,
  literal,
  numeric,
} from "./types.ts";

type Constant = number | bigint;

const RELATIONS: Record<Relation, (x: Constant, y: Constant) => boolean> = {
  eq: (x, y) => x <= y && x >= y,
  ne: (x, y) => !(x <= y && x >= y),
  lt: (x, y) => x < y,
  le: (x, y) => x <= y,
  gt: (x, y) => x > y,
  ge: (x, y) => x >= y,
};

/** Only floats are ever rounded for a comparison. */
function comparedAs(c: Compilation, x: Numeric, y: Numeric): NumberType {
  if (x.format.family === "float" || y.format.family === "float") return commonType(c, x, y);
  const formatOf = (own: Numeric, other: Numeric): NumberType["format"] => {
    const value = isWhole(own.format) ? constantOf(own) : undefined;
    if (typeof value !== "bigint") return own.format;
    return isWhole(other.format) && holds(other.format, value) ? other.format : fitting(value);
  };
  const [left, right] = [formatOf(x, y), formatOf(y, x)];
  return { format: left === right ? left : covering(left, right), weak: false };
}

function implications(c: Compilation, gap: Size, relation: Relation): Numeric["implies"] {
  const [atLeast, atMost] = [gap, minus(0, gap)];
  const [above, below] = [minus(atLeast, 1), minus(atMost, 1)];
  if (relation === "lt") return [[atLeast], [below]];
  if (relation === "le") return [[above], [atMost]];
  if (relation === "gt") return [[atMost], [above]];
  if (relation === "ge") return [[below], [atLeast]];
  const unequal = c.atMost(0, gap) ? [above] : c.atMost(gap, 0) ? [below] : [];
  return relation === "eq" ? [unequal, [atLeast, atMost]] : [[atLeast, atMost], unequal];
}

export function compare(c: Compilation, relation: Relation, x: Numeric, y: Numeric): Numeric {
  const result = { format: BOOL, weak: x.weak && y.weak };
  const type = comparedAs(c, x, y);
  const [left, right] = [x, y].map((each) => convertTo(c, each, type));
  const [first, second] = [left, right].map(constantOf);
  if (first !== undefined && second !== undefined)
    return literal(result, Number(RELATIONS[relation](first, second)));
  const [low, high] = x.size !== undefined && y.size !== undefined ? [exactSize(c, x), exactSize(c, y)] : [];
  if (low === undefined || high === undefined)
    return numeric(result, e.compare(left.code, relation, right.code));
  const code = e.compare(c.index(low), relation, c.index(high));
  return { ...numeric(result, code), implies: implications(c, minus(low, high), relation) };
}

export function truth(c: Compilation, given: Staged): Numeric {
  const value = unwrapped(c, given);
  if (value.kind === "number") return convert(c, value, BOOL, value.weak);
  if (isArray(value))
    throw valueError("The truth value of an array is ambiguous in a kernel. Use a.any() or a.all()");
  if (value.kind === "tuple") return constant(c, value.items.length > 0);
  return constant(c, value.kind !== "constant" || (value.value !== null && value.value !== ""));
}

export function not(condition: Numeric): Numeric {
  const value = constantOf(condition);
  if (value !== undefined) return literal(condition, Number(!value));
  const { implies } = condition;
  return {
    ...numeric(condition, e.unary("not", condition.code)),
    implies: implies && [implies[1], implies[0]],
  };
}

/** The type of a variable that may hold either. A Python integer is narrowed only if it is known to fit. */
export function joinedType(c: Compilation, x: Numeric, y: Numeric): NumberType {
  return commonType(c, x, y, 64);
}

/** Both values are computed. */
export function select(
  c: Compilation,
  condition: Numeric,
  x: Numeric,
  y: Numeric,
  type = joinedType(c, x, y),
): Numeric {
  const value = constantOf(condition);
  if (value !== undefined) return convertTo(c, value ? x : y, type);
  const [first, second] = [x, y].map((each) => convertTo(c, each, type));
  if (typeof first.size === "number" && first.size === second.size) return first;
  return numeric(type, e.select(condition.code, first.code, second.code));
}

/** In NumPy's, a NaN on either side wins. In Python's, the first value stays unless the second beats it. */
export function extreme(
  c: Compilation,
  which: "min" | "max",
  x: Numeric,
  y: Numeric,
  rule: "numpy" | "python" = "python",
): Numeric {
  const type = joinedType(c, x, y);
  const sizes = isWhole(type.format) ? [exactSize(c, x), exactSize(c, y)] : [];
  const [first, second] = sizes;
  if (first !== undefined && second !== undefined) {
    if (c.atMost(first, second)) return convertTo(c, which === "min" ? x : y, type);
    if (c.atMost(second, first)) return convertTo(c, which === "min" ? y : x, type);
  }
  const [left, right] = [x, y].map((each) => shared(c, each));
  let wins = compare(c, which === "min" ? "lt" : "gt", right, left);
  if (rule === "numpy" && right.format.family === "float" && right.code.kind !== "literal")
    wins = numeric(wins, e.or(wins.code, e.isNotANumber(right.code)));
  const chosen = select(c, wins, right, left, type);
  if (first === undefined || second === undefined || chosen.code.kind === "literal") return chosen;
  // On its other side, it is bounded by whatever bounds both.
  const side = which === "min" ? "lows" : "highs";
  const bounds = [first, second].flatMap((size) => c.sizes.extreme(size, side) ?? []);
  const common = bounds.filter((bound) =>
    [first, second].every((size) => (which === "min" ? c.atMost(bound, size) : c.atMost(size, bound))),
  );
  return bounded(c, chosen, { [side]: common, [which === "min" ? "highs" : "lows"]: [first, second] });
}

// The loop IR's operations, in the `arith` and `math` dialects.
import { bool } from "#ir/dtype.ts";
import { bitsOf, type Expression, indexType, isSigned, type Scalar } from "#ir/loops/kernel.ts";
import { scalarType } from "./syntax.ts";
import type { FunctionWriter } from "./writer.ts";

type Operation = Extract<Expression, { operands: unknown }>;

const RENAMED: Readonly<Record<string, string>> = {
  abs: "math.absf",
  rint: "math.roundeven",
  pow: "math.powf",
  fmod: "arith.remf",
  neg: "arith.negf",
};

const DIVISIONS = new Set(["div", "rem", "floorDiv", "mod"]);

function resized(f: FunctionWriter, value: string, from: Scalar, to: Scalar, hint?: string): string {
  if (bitsOf(from) === bitsOf(to)) return value;
  const name = bitsOf(from) > bitsOf(to) ? "trunci" : isSigned(from) ? "extsi" : "extui";
  return f.pure(`arith.${name} ${value} : ${scalarType(from)} to ${scalarType(to)}`, hint);
}

function comparison(relation: string, type: Scalar, left: string, right: string): string {
  const operands = `${left}, ${right} : ${scalarType(type)}`;
  if (type.kind === "float") return `arith.cmpf ${relation === "ne" ? "u" : "o"}${relation}, ${operands}`;
  const sign = relation === "eq" || relation === "ne" ? "" : isSigned(type) ? "s" : "u";
  return `arith.cmpi ${sign}${relation}, ${operands}`;
}

function converted(f: FunctionWriter, value: string, from: Scalar, to: Scalar, hint?: string): string {
  if (to === bool) return f.pure(comparison("ne", from, value, f.number(from, 0)), hint);
  if (from.kind !== "float" && to.kind !== "float") return resized(f, value, from, to, hint);
  let name = bitsOf(from) < bitsOf(to) ? "extf" : "truncf";
  if (from.kind !== "float") name = isSigned(from) ? "sitofp" : "uitofp";
  else if (to.kind !== "float") name = isSigned(to) ? "fptosi" : "fptoui";
  return f.pure(`arith.${name} ${value} : ${scalarType(from)} to ${scalarType(to)}`, hint);
}

/**
 * MLIR leaves a zero divisor and an overflowing quotient undefined, so neither may reach it. `floordivsi` is
 * not used, as MLIR 19 expands it wrongly beyond 64 bits.
 */
function division(
  f: FunctionWriter,
  { operator, type, operands }: Operation,
  [x, y]: readonly string[],
): string {
  const apply = (name: string, ...values: string[]): string =>
    f.pure(`arith.${name} ${values.join(", ")} : ${scalarType(type)}`);
  const test = (value: string, relation: string, than: number): string =>
    f.pure(comparison(relation, type, value, f.number(type, than)));
  const isQuotient = operator === "div" || operator === "floorDiv";
  const [, given] = operands;
  const isSafe = given.kind === "literal" && given.value > 0;
  const traps = isSafe ? [] : isSigned(type) ? [0, -1] : [0];
  const divisor = traps.reduce(
    (safe, trap) => apply("select", test(y, "eq", trap), f.number(type, 1), safe),
    y,
  );

  let result = apply(`${isQuotient ? "div" : "rem"}${isSigned(type) ? "si" : "ui"}`, x, divisor);
  if (isSigned(type) && (operator === "floorDiv" || operator === "mod")) {
    const rest = apply("remsi", x, divisor);
    const signsDiffer = test(apply("xori", rest, divisor), "lt", 0);
    const isRounded = f.pure(`arith.andi ${test(rest, "ne", 0)}, ${signsDiffer} : i1`);
    result = apply(
      "select",
      isRounded,
      apply("addi", result, isQuotient ? f.number(type, -1) : divisor),
      result,
    );
  }
  // Dividing by 1 instead left the right remainder, and a quotient that only lacks the true divisor as a factor.
  if (!isQuotient || isSafe) return result;
  return apply(
    "muli",
    result,
    apply("select", f.pure(comparison("eq", type, y, divisor)), f.number(type, 1), y),
  );
}

function arithmetic(f: FunctionWriter, x: Operation, values: readonly string[], hint?: string): string {
  const { operator, type } = x;
  const apply = (name: string, ...operands: readonly string[]): string =>
    f.pure(`${name} ${operands.join(", ")} : ${scalarType(type)}`, hint);
  if (operator === "hypot") {
    const signature = "(f64, f64) -> f64";
    return f.pure(
      `func.call ${f.module.external(operator, signature)}(${values.join(", ")}) : ${signature}`,
      hint,
    );
  }
  if (type.kind === "float")
    return apply(
      RENAMED[operator] ?? (x.kind === "binary" ? `arith.${operator}f` : `math.${operator}`),
      ...values,
    );
  if (operator === "neg") return apply("arith.subi", f.number(type, 0), values[0]);
  if (operator === "not") return apply("arith.xori", values[0], f.number(type, -1));
  if (x.kind !== "shift")
    return DIVISIONS.has(operator) ? division(f, x, values) : apply(`arith.${operator}i`, ...values);
  const [, by] = x.operands;
  const amount = by.kind === "literal" ? f.number(type, by.value) : resized(f, values[1], indexType, type);
  return apply(
    operator === "shl" ? "arith.shli" : isSigned(type) ? "arith.shrsi" : "arith.shrui",
    values[0],
    amount,
  );
}

/** Gets the values of its operands. */
export function writeOperation(
  f: FunctionWriter,
  x: Operation,
  values: readonly string[],
  hint?: string,
): string {
  const from = x.operands[0].type;
  switch (x.kind) {
    case "compare":
      return f.pure(comparison(x.operator, from, values[0], values[1]), hint);
    case "select":
      return f.pure(`arith.select ${values.join(", ")} : ${scalarType(x.type)}`, hint);
    case "convert":
      if (x.operator === "cast") return converted(f, values[0], from, x.type, hint);
      return f.pure(`arith.bitcast ${values[0]} : ${scalarType(from)} to ${scalarType(x.type)}`, hint);
    default:
      return arithmetic(f, x, values, hint);
  }
}

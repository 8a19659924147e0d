// Python's operators on anything that a kernel has.
import type { CmpOpNode, OperatorNode, UnaryOpNode } from "py-ast";
import * as e from "#ir/loops/expressions.ts";
import type { Relation } from "#ir/loops/kernel.ts";
import { typeError } from "#python/errors.ts";
import { broadcastTo, elementwise } from "../arrays/elementwise.ts";
import { asList, isList } from "../arrays/sequences.ts";
import type { Compilation } from "../compilation.ts";
import { callLibrary } from "../library/table.ts";
import { arithmetic, invert, negate, operatorOf } from "../numbers/arithmetic.ts";
import { compare, extreme, not, truth } from "../numbers/compare.ts";
import { asConstant, asInteger, asLength } from "../numbers/ranges.ts";
import { constant, constantOf, isWhole, numeric } from "../numbers/types.ts";
import { isArray, isSame, type Numeric, phrase, type Staged, type Tuple, tuple } from "../staged.ts";

const RELATIONS: Partial<Record<CmpOpNode["nodeType"], Relation>> = {
  Eq: "eq",
  NotEq: "ne",
  Lt: "lt",
  LtE: "le",
  Gt: "gt",
  GtE: "ge",
};

function repeated(c: Compilation, sequence: Tuple, times: Staged): Staged {
  const [item] = sequence.items;
  const count = extreme(c, "max", asInteger(c, times, "a count of repeats"), constant(c, 0n));
  if (sequence.isList && sequence.items.length === 1 && item.kind === "number")
    return asList(broadcastTo(c, item, [asLength(c, count, "a count of repeats")]));
  return {
    ...sequence,
    items: Array.from({ length: asConstant(c, count, "a count of repeats") }, () => sequence.items).flat(),
  };
}

export function operate(c: Compilation, operator: OperatorNode["nodeType"], x: Staged, y: Staged): Staged {
  if (operator === "MatMult") return callLibrary(c, "np.matmul", [x, y]);
  if (operator === "Add" && x.kind === "tuple" && y.kind === "tuple")
    return { kind: "tuple", isList: x.isList, items: [...x.items, ...y.items] };
  if (operator === "Mult" && x.kind === "tuple" && y.kind === "number") return repeated(c, x, y);
  if (operator === "Mult" && x.kind === "number" && y.kind === "tuple") return repeated(c, y, x);
  if (operator === "Add" && isList(x) && isList(y))
    return asList(callLibrary(c, "np.concatenate", [tuple([x, y])]));
  const [list, times] = isList(x) ? [x, y] : [y, x];
  if (operator === "Mult" && isList(list) && times.kind === "number" && times.weak && isWhole(times.format))
    return asList(callLibrary(c, "np.tile", [list, times]));
  const formula = (left: Numeric, right: Numeric): Numeric =>
    arithmetic(c, operatorOf(c, operator, left.format, right.format), left, right);
  return elementwise(c, [x, y], formula, operator === "Pow" ? 4 : 1);
}

export function operateOnOne(c: Compilation, operator: UnaryOpNode["nodeType"], x: Staged): Staged {
  if (operator === "Not") return { ...not(truth(c, x)), weak: true };
  return elementwise(c, [x], (item) =>
    operator === "USub" ? negate(c, item) : operator === "Invert" ? invert(c, item) : item,
  );
}

function combined(c: Compilation, operator: "and" | "or", tests: readonly Staged[]): Numeric {
  const [neutral, conditions] = [operator === "and", tests.map((test) => truth(c, test))];
  const open = conditions.filter((test) => constantOf(test) !== BigInt(neutral));
  const decisive = open.find((test) => constantOf(test) !== undefined);
  return (
    decisive ??
    open.reduce(
      (x, y) => numeric(x, e.binary(operator, x.code, y.code)),
      open.shift() ?? constant(c, neutral),
    )
  );
}

function areEqual(c: Compilation, x: Staged, y: Staged): Numeric {
  if (x.kind === "number" && y.kind === "number") return compare(c, "eq", x, y);
  if (x.kind !== "tuple" || y.kind !== "tuple") return constant(c, isSame(x, y));
  if (x.items.length !== y.items.length) return constant(c, false);
  return combined(
    c,
    "and",
    x.items.map((item, index) => areEqual(c, item, y.items[index])),
  );
}

export function relate(c: Compilation, operator: CmpOpNode["nodeType"], x: Staged, y: Staged): Staged {
  const relation = RELATIONS[operator];
  const isNumeric = (value: Staged): boolean => value.kind === "number" || isArray(value);
  if (relation && ((isNumeric(x) && isNumeric(y)) || isArray(x) || isArray(y)))
    return elementwise(c, [x, y], (left, right) => compare(c, relation, left, right));
  let holds: Numeric;
  if (operator === "In" || operator === "NotIn") {
    if (y.kind === "tuple")
      holds = combined(
        c,
        "or",
        y.items.map((item) => areEqual(c, x, item)),
      );
    else
      holds = truth(
        c,
        callLibrary(c, "np.any", [elementwise(c, [x, y], (left, right) => compare(c, "eq", left, right))]),
      );
  } else if (relation === undefined || relation === "eq" || relation === "ne") holds = areEqual(c, x, y);
  else throw typeError(`a kernel cannot order ${phrase(x)} and ${phrase(y)}`);
  return operator.includes("Not") ? not(holds) : holds;
}

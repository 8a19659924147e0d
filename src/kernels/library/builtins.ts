import * as e from "#ir/loops/expressions.ts";
import { pyError, typeError } from "#python/errors.ts";
import { elementwise } from "../arrays/elementwise.ts";
import { asOperand, range, sequenceOf, unpack } from "../arrays/sequences.ts";
import { copy } from "../arrays/storage.ts";
import type { Compilation } from "../compilation.ts";
import { absolute, arithmetic } from "../numbers/arithmetic.ts";
import { extreme, truth } from "../numbers/compare.ts";
import { convert } from "../numbers/convert.ts";
import { asLength, shared } from "../numbers/ranges.ts";
import { constant, constantOf, INT64, integer, isWhole, numeric, widthOf } from "../numbers/types.ts";
import { minus } from "../sizes.ts";
import {
  asNumber,
  isArray,
  isNone,
  NONE,
  type Numeric,
  type Sequence,
  type Staged,
  type Tuple,
  tuple,
} from "../staged.ts";
import { operate } from "../syntax/operators.ts";
import { callLibrary, type Routines } from "./table.ts";

/** Python's `int`, which refuses what is not finite. */
export function toInteger(c: Compilation, value: Numeric): Numeric {
  const x = shared(c, value);
  const known = constantOf(x);
  if (typeof known === "number" && Number.isFinite(known)) return constant(c, BigInt(Math.trunc(known)));
  if (x.format.family === "float") {
    const isBounded = e.compare(e.unary("abs", x.code), "lt", Infinity);
    c.failIf(e.unary("not", isBounded), "ValueError", {
      message: "cannot convert float {0} to integer",
      values: [x.code],
    });
  }
  const integral = x.format.family === "float" ? 0 : widthOf(x.format) - x.format.fraction;
  if (integral > 64 && isWhole(x.format)) return x;
  const isWide = integral > 32 || (integral === 32 && x.format !== c.dialect.integer);
  return convert(c, x, isWide ? INT64 : c.dialect.integer, true);
}

function zip(c: Compilation, values: readonly Staged[], mayFuse = false): Sequence {
  const sequences = values.map((value) => sequenceOf(c, value, mayFuse));
  const shortest = sequences
    .map((each) => integer(c, each.length()))
    .reduce((x, y) => extreme(c, "min", x, y));
  const length = asLength(c, shortest, "a length");
  return {
    kind: "sequence",
    length: () => length,
    item: (index) => tuple(sequences.map((each) => each.item(index))),
  };
}

function extremeOf(c: Compilation, which: "min" | "max", { items }: Tuple): Staged {
  const [first] = items;
  if (items.length === 0) throw typeError(`${which} expected at least 1 argument, got 0`);
  if (items.length === 1 && first.kind !== "tuple")
    return callLibrary(c, `np.${which}`, [first, constant(c, 0n)]);
  const values = items.length === 1 ? (first as Tuple).items : items;
  return values.reduce((x, y) => elementwise(c, [x, y], (left, right) => extreme(c, which, left, right)));
}

export const BUILTINS: Routines = {
  "len np.alen parakeet.alen(a)": (c, a) =>
    integer(c, isArray(a) ? a.shape[0] : a.kind === "tuple" ? a.items.length : sequenceOf(c, a).length()),
  "range parakeet.xrange(start, stop=?, step=?)": (c, ...bounds) => range(c, bounds.filter(Boolean)),
  "zip(first, *others)": (c, first, others: Tuple) => zip(c, [first, ...others.items]),
  "enumerate(iterable, start=?)"(c, iterable, start = constant(c, 0n)) {
    const { length, item } = sequenceOf(c, iterable);
    return {
      kind: "sequence",
      length,
      item: (index) => tuple([operate(c, "Add", integer(c, index), start), item(index)]),
    };
  },
  "reversed(sequence)"(c, value) {
    const sequence = sequenceOf(c, value);
    const length = sequence.length();
    return {
      kind: "sequence",
      length: () => length,
      item: (index) => sequence.item(minus(minus(length, 1), index)),
    };
  },
  "tuple(iterable)": (c, iterable) => tuple(unpack(c, iterable)),
  "list(iterable)": (c, iterable) => (isArray(iterable) ? copy(c, iterable) : asOperand(c, iterable)),
  "slice(start, stop=?, step=?)": (_, start, stop, step = NONE) => ({
    kind: "slice",
    parts: stop ? [start, stop, step] : [NONE, start, NONE],
  }),
  "int(x)": (c, x) => elementwise(c, [x], (item) => toInteger(c, item)),
  "float(x)"(c, x) {
    if (x.kind !== "constant" || typeof x.value !== "string")
      return elementwise(c, [x], (item) => convert(c, item, c.real, true));
    const value = Number(x.value.replace(/inf(inity)?/i, "Infinity"));
    if (Number.isNaN(value) && !/^[-+]?nan$/i.test(x.value))
      throw pyError("ValueError", `could not convert string to float: '${x.value}'`);
    return constant(c, value);
  },
  "bool(x)": (c, x) => ({ ...truth(c, x), weak: true }),
  "abs(x)": (c, x) => elementwise(c, [x], (item) => absolute(c, item)),
  "min(*values)": (c, values: Tuple) => extremeOf(c, "min", values),
  "max(*values)": (c, values: Tuple) => extremeOf(c, "max", values),
  "pow(base, exp, mod=?)": (c, base, exponent, modulus) =>
    isNone(modulus)
      ? operate(c, "Pow", base, exponent)
      : callLibrary(c, "modular_power", [base, exponent, modulus]),
  "divmod(x, y)": (c, x, y) =>
    tuple(
      (["FloorDiv", "Mod"] as const).map((operator) =>
        elementwise(c, [x, y], (left, right) => arithmetic(c, operator, left, right)),
      ),
    ),
  "round(number, ndigits=?)"(c, number, digits) {
    const x = asNumber(number, "the argument of round()");
    if (!isNone(digits)) return { ...(callLibrary(c, "np.round", [x, digits]) as Numeric), weak: x.weak };
    return toInteger(
      c,
      isWhole(x.format)
        ? x
        : numeric({ format: c.real, weak: true }, e.unary("rint", convert(c, x, c.real).code)),
    );
  },
  "print(*values, sep=?, end=?)"() {
    throw pyError("NotImplementedError", "a kernel cannot print", {
      hint: "Return the value, or store it in an array, and print that.",
    });
  },
};

/** `int`, `bool` and `float`. */
import type { Task } from "#ir/task.ts";
import { invokeSpecial } from "../calls.ts";
import { asFloat, asInt, intOf, stringOf } from "../convert.ts";
import { pyError, typeError, valueError } from "../errors.ts";
import { formatFloat, formatInt, scaleDecimal } from "../format-spec.ts";
import { hashFloat, hashInt, hashToInt } from "../hash.ts";
import { checkCharacters, checkIntBits } from "../limits.ts";
import { implement, type Methods } from "../native.ts";
import {
  bitLength,
  decompose,
  divideToNearest,
  exactRatio,
  FLOAT_OPERATIONS,
  floatToInt,
  greatestCommonDivisor,
  INT_OPERATIONS,
  intFloorDivide,
  intModulo,
  intSubtract,
  intToFloat,
  isNegative,
  normaliseInt,
} from "../numbers.ts";
import { BINARY_OPERATORS, COMPARISONS, type Comparison, compareNumbers, truth } from "../operators.ts";
import { andThen, type Outcome } from "../outcome.ts";
import { perRun } from "../run.ts";
import { quote } from "../strings.ts";
import { floatRepr, textOf } from "../text.ts";
import {
  boolType,
  floatFrom,
  floatType,
  type Int,
  intType,
  NotImplemented,
  PyBytes,
  PyFloat,
  PyObject,
  pair,
  typeName,
  typeOf,
  type Value,
} from "../values.ts";
import { fromHex, latin1, toBytes, toHex } from "./encodings.ts";

/** The plain and reflected special methods of each operation, for a type whose values `read` accepts. */
export function arithmetic<Operand>(
  operations: Readonly<Record<string, (left: Operand, right: Operand) => Value>>,
  read: (value: Value) => Operand | undefined,
): Methods<Value> {
  return Object.fromEntries(
    Object.entries(operations).flatMap(([symbol, operation]) => {
      const stem = BINARY_OPERATORS[symbol as "+"];
      const apply = (left: Value, right: Value): Value => {
        const x = read(left);
        const y = read(right);
        return x === undefined || y === undefined ? NotImplemented : operation(x, y);
      };
      return [
        [`__${stem}__`, apply],
        [`__r${stem}__`, (self: Value, other: Value) => apply(other, self)],
      ];
    }),
  );
}

/** The six comparison methods. `compare` gives `undefined` for an operand of another type. */
export function comparisons<Self>(
  compare: (comparison: Comparison, self: Self, other: Value) => Outcome | undefined,
): Methods<Self> {
  return Object.fromEntries(
    Object.entries(COMPARISONS).map(([symbol, [method]]) => [
      method,
      (self: Self, other: Value) => compare(symbol as Comparison, self, other) ?? NotImplemented,
    ]),
  );
}

/** `sys.set_int_max_str_digits`. */
export const decimalDigits = perRun(() => ({ limit: 4300 }));

function checkDigits(count: number, detail = ""): void {
  const { limit } = decimalDigits();
  if (limit === 0 || count <= limit) return;
  throw valueError(
    `Exceeds the limit (${limit} digits) for integer string conversion${detail}; use sys.set_int_max_str_digits() to increase the limit`,
  );
}

function intRepr(value: Int): string {
  if (typeof value === "number") return String(value);
  checkDigits(Math.floor((bitLength(value) - 1) * Math.LN2 * Math.LOG10E) + 1);
  return String(value);
}

const PREFIXES = new Map(Object.entries({ "0b": 2, "0o": 8, "0x": 16 }));

function parseInteger(text: string, base: number): Int {
  if (base !== 0 && (base < 2 || base > 36)) throw valueError("int() base must be >= 2 and <= 36, or 0");
  const [, sign, unsigned] = /^([+-]?)(.*)$/s.exec(text.trim().toLowerCase()) as string[];
  const prefixed = PREFIXES.get(unsigned.slice(0, 2));
  const radix = base || (prefixed ?? 10);
  const body = prefixed === radix ? unsigned.slice(2).replace(/^_/, "") : unsigned;
  const digits = body.replaceAll("_", "");
  const isValid =
    /^[\da-z]+$/.test(digits) &&
    !/^_|__|_$/.test(body) &&
    !(base === 0 && /^0+[1-9]/.test(unsigned)) &&
    [...digits].every((digit) => Number.parseInt(digit, 36) < radix);
  if (!isValid) throw valueError(`invalid literal for int() with base ${base}: ${quote(text.slice(0, 200))}`);
  if (digits.length <= 10) return Number.parseInt(sign + digits, radix) + 0;
  const prefix = [...PREFIXES].find(([, each]) => each === radix)?.[0];
  if (!prefix) checkDigits(digits.length, `: value has ${digits.length} digits`);
  const size =
    prefix || radix === 10
      ? BigInt((prefix ?? "") + digits)
      : [...digits].reduce((total, digit) => total * BigInt(radix) + BigInt(Number.parseInt(digit, 36)), 0n);
  return normaliseInt(sign === "-" ? -size : size);
}

function textOrBytes(value: Value): string | undefined {
  return value instanceof PyBytes ? latin1(value.data) : stringOf(value);
}

function toInt(value: Value, base: number | undefined): Outcome {
  const text = textOrBytes(value);
  if (text !== undefined) return parseInteger(text, base ?? 10);
  if (base !== undefined) throw typeError("int() can't convert non-string with explicit base");
  const converted = invokeSpecial("__int__", [value]) ?? invokeSpecial("__index__", [value]);
  if (converted !== undefined) return andThen(converted, asInt);
  throw typeError(
    `int() argument must be a string, a bytes-like object or a real number, not '${typeName(value)}'`,
  );
}

function isBigEndian(order: Value): boolean {
  if (order !== "big" && order !== "little") throw valueError("byteorder must be either 'little' or 'big'");
  return order === "big";
}

function intDivmod(a: Int, b: Int): Value {
  return pair(intFloorDivide(a, b), intModulo(a, b));
}

implement<Value>(intType, {
  subclassable: true,
  new: ["x=0, /, base: int=?", (value, base: number) => toInt(value, base)],
  methods: {
    ...arithmetic({ ...INT_OPERATIONS, "divmod()": intDivmod }, intOf),
    ...comparisons((comparison, self: Value, other) => {
      const right = intOf(other);
      return right === undefined ? undefined : compareNumbers(comparison, asInt(self), right);
    }),
    ...Object.fromEntries(
      ["__int__", "__index__", "__pos__", "__trunc__", "__floor__", "__ceil__", "conjugate"].map((name) => [
        name,
        asInt,
      ]),
    ),
    __neg__: (self) => intSubtract(0, asInt(self)),
    __invert__: (self) => intSubtract(-1, asInt(self)),
    __abs__: (self) => (asInt(self) < 0 ? intSubtract(0, asInt(self)) : asInt(self)),
    __bool__: (self) => asInt(self) !== 0,
    __float__: (self) => new PyFloat(intToFloat(asInt(self))),
    __hash__: (self) => hashToInt(hashInt(asInt(self))),
    __repr__: (self) => intRepr(asInt(self)),
    "__format__(specification: str)": (self, specification: string) =>
      specification === "" ? textOf("__str__", self) : formatInt(asInt(self), specification),
    "__round__(ndigits: int=None)"(self, places: number | null) {
      if (places === null || places >= 0) return asInt(self);
      checkIntBits(-4 * places);
      const unit = 10n ** BigInt(-places);
      return normaliseInt(divideToNearest(BigInt(asInt(self)), unit) * unit);
    },
    bit_length: (self) => bitLength(asInt(self)),
    bit_count: (self) => asInt(self).toString(2).replace(/[^1]/g, "").length,
    "is_integer()": () => true,
    as_integer_ratio: (self) => pair(asInt(self), 1),
    "to_bytes(length: int=1, byteorder: str='big', *, signed: bool=False)"(
      self,
      length: number,
      order,
      signed,
    ) {
      if (length < 0) throw valueError("length argument must be non-negative");
      checkCharacters(length * 2);
      const value = BigInt(asInt(self));
      if (value < 0n && !signed) throw pyError("OverflowError", "can't convert negative int to unsigned");
      const wrapped = BigInt.asUintN(length * 8, value);
      if ((signed ? BigInt.asIntN(length * 8, value) : wrapped) !== value)
        throw pyError("OverflowError", "int too big to convert");
      const data = fromHex(length === 0 ? "" : wrapped.toString(16).padStart(length * 2, "0"));
      return new PyBytes(isBigEndian(order) ? data : data.reverse());
    },
  },
  staticMethods: {
    *"from_bytes(bytes, byteorder: str='big', *, signed: bool=False)"(source, order, signed): Task<Value> {
      const data = yield* toBytes(source);
      const value = BigInt(`0x0${toHex(isBigEndian(order) ? data : data.toReversed())}`);
      return normaliseInt(signed ? BigInt.asIntN(data.length * 8, value) : value);
    },
  },
  properties: { real: asInt, numerator: asInt, imag: () => 0, denominator: () => 1 },
});

function logical(symbol: "&" | "|" | "^"): (left: Value, right: Value) => Value {
  return (left, right) => {
    const result = INT_OPERATIONS[symbol](asInt(left), asInt(right));
    return typeof left === "boolean" && typeof right === "boolean" ? result === 1 : result;
  };
}

implement<boolean>(boolType, {
  new: ["x=False, /", truth],
  methods: {
    ...arithmetic({ "&": logical("&"), "|": logical("|"), "^": logical("^") }, (value) =>
      intOf(value) === undefined ? undefined : value,
    ),
    __repr__: (self) => (self ? "True" : "False"),
  },
});

/** What `float` reads from a string, or `undefined` if it is no number. */
export function parseFloatText(text: string): number | undefined {
  const trimmed = text.trim().toLowerCase();
  if (/^[+-]?inf(inity)?$/.test(trimmed)) return trimmed.startsWith("-") ? -Infinity : Infinity;
  if (/^[+-]?nan$/.test(trimmed)) return Number.NaN;
  const plain = trimmed.replace(/(?<=\d)_(?=\d)/g, "");
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/.test(plain) ? Number(plain) : undefined;
}

function toFloat(value: Value): PyFloat {
  const text = textOrBytes(value);
  const type = typeOf(value);
  if (text === undefined && !type.lookup("__float__") && !type.lookup("__index__")) {
    throw typeError(`float() argument must be a string or a real number, not '${typeName(value)}'`);
  }
  const result = text === undefined ? asFloat(value) : parseFloatText(text);
  if (result === undefined) throw valueError(`could not convert string to float: ${quote(text as string)}`);
  return floatFrom(value instanceof PyObject ? value.dataFile : undefined, result);
}

export function floatOperand(value: Value): number | undefined {
  if (value instanceof PyFloat) return value.value;
  const whole = intOf(value);
  return whole === undefined ? undefined : intToFloat(whole);
}

function floatDivmod(a: number, b: number): Value {
  if (b === 0) throw pyError("ZeroDivisionError", "float divmod()");
  return pair(FLOAT_OPERATIONS["//"](a, b), FLOAT_OPERATIONS["%"](a, b));
}

function roundFloat({ value }: PyFloat, places: number | null): Value {
  if (places === null) {
    const nearest = Math.round(value);
    return floatToInt(nearest - value === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest);
  }
  if (!Number.isFinite(value) || places > 330) return new PyFloat(value);
  const size = places < -310 ? 0 : Number(`${scaleDecimal(Math.abs(value), places)}e${-places}`);
  return new PyFloat(size * Math.sign(value));
}

const plainFloat = (self: PyFloat): PyFloat => new PyFloat(self.value);

implement<PyFloat>(floatType, {
  subclassable: true,
  new: ["x=0.0, /", toFloat],
  methods: {
    ...arithmetic({ ...FLOAT_OPERATIONS, "divmod()": floatDivmod }, floatOperand),
    ...comparisons((comparison, self: PyFloat, other) => {
      const right = other instanceof PyFloat ? other.value : intOf(other);
      return right === undefined ? undefined : compareNumbers(comparison, self.value, right);
    }),
    __float__: plainFloat,
    __pos__: plainFloat,
    conjugate: plainFloat,
    __neg__: (self) => new PyFloat(-self.value),
    __abs__: (self) => new PyFloat(Math.abs(self.value)),
    __bool__: (self) => self.value !== 0,
    __int__: (self) => floatToInt(self.value),
    __trunc__: (self) => floatToInt(self.value),
    __floor__: (self) => floatToInt(Math.floor(self.value)),
    __ceil__: (self) => floatToInt(Math.ceil(self.value)),
    "__round__(ndigits: int=None)": roundFloat,
    __hash__: (self) => hashToInt(hashFloat(self.value)),
    __repr__: (self) => floatRepr(self.value),
    "__format__(specification: str)": (self, specification: string) =>
      specification === "" ? textOf("__str__", self) : formatFloat(self.value, specification),
    is_integer: (self) => Number.isInteger(self.value),
    as_integer_ratio({ value }) {
      if (Number.isNaN(value)) throw valueError("cannot convert NaN to integer ratio");
      if (!Number.isFinite(value)) throw pyError("OverflowError", "cannot convert Infinity to integer ratio");
      const [top, bottom] = exactRatio(value).map(normaliseInt);
      const common = greatestCommonDivisor(top, bottom);
      return pair(intFloorDivide(top, common), intFloorDivide(bottom, common));
    },
    hex({ value }) {
      if (!Number.isFinite(value)) return floatRepr(value);
      const { mantissa, exponent } = decompose(Math.abs(value));
      const digits = mantissa.toString(16).padStart(14, "0");
      const size =
        value === 0
          ? "0.0p+0"
          : `${digits[0]}.${digits.slice(1)}p${exponent < -52 ? "" : "+"}${exponent + 52}`;
      return `${isNegative(value) ? "-" : ""}0x${size}`;
    },
  },
  properties: { real: plainFloat, imag: () => new PyFloat(0) },
});

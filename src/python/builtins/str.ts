import { asBytes, asPosition, asString, intOf, isIndex, resolveSlice, stringOf } from "../convert.ts";
import { PyDict } from "../dict.ts";
import { typeError, valueError } from "../errors.ts";
import { characterOf, formatString } from "../format-spec.ts";
import { hashString, hashToInt } from "../hash.ts";
import { iteratorOver, toArray, unless } from "../iteration.ts";
import { checkCharacters } from "../limits.ts";
import { implement, type Methods } from "../native.ts";
import { compare, getItem } from "../operators.ts";
import { codePoints, quote, stringLength, substring } from "../strings.ts";
import { textOf } from "../text.ts";
import {
  NotImplemented,
  PyBytes,
  PySlice,
  type PyTuple,
  strType,
  typeName,
  unbox,
  type Value,
} from "../values.ts";
import { decode, encode } from "./encodings.ts";
import { comparisons } from "./numbers.ts";
import { repetition, sliced } from "./sequences.ts";
import { braceFormat, percentFormat } from "./templates.ts";
import { TEXT_METHODS } from "./text-methods.ts";

function repeat(text: string, times: Value): Value {
  const count = repetition(times);
  if (count === undefined) return NotImplemented;
  checkCharacters(text.length * count);
  return text === "" ? text : text.repeat(count);
}

function codeOf(character: string): number {
  return character.codePointAt(0) as number;
}

const METHODS: Methods<string> = {
  ...TEXT_METHODS,
  ...comparisons((comparison, text: string, other) => {
    const right = stringOf(other);
    return right === undefined ? undefined : compare(comparison, text, right);
  }),
  __add__(text, other) {
    const right = stringOf(other);
    if (right === undefined) return NotImplemented;
    checkCharacters(text.length + right.length);
    return text + right;
  },
  __mul__: repeat,
  __rmul__: repeat,
  __mod__: percentFormat,
  __len__: stringLength,
  __iter__: (text) => iteratorOver(text),
  __contains__(text, other) {
    const sought = stringOf(other);
    if (sought === undefined)
      throw typeError(`'in <string>' requires string as left operand, not ${typeName(other)}`);
    return text.includes(sought);
  },
  __getitem__(text, index) {
    const points = codePoints(text);
    if (index instanceof PySlice) {
      const range = resolveSlice(index, points.length);
      return range.step === 1 ? substring(text, range.start, range.stop) : sliced(points, range).join("");
    }
    if (!isIndex(index)) throw typeError(`string indices must be integers, not '${typeName(index)}'`);
    return points[asPosition(index, points.length, "string index")];
  },
  __hash__: (text) => hashToInt(hashString(text)),
  __repr__: quote,
  __str__: (text) => text,
  *join(separator, iterable) {
    let length = 0;
    const parts = (yield* toArray(iterable)).map((item, index) => {
      const part = stringOf(item);
      if (part === undefined)
        throw typeError(`sequence item ${index}: expected str instance, ${typeName(item)} found`);
      length += part.length + separator.length;
      return part;
    });
    checkCharacters(length);
    return parts.join(separator);
  },
  "format(*args, **keywords)": (text, args: PyTuple, keywords) => braceFormat(text, args.items, keywords),
  format_map: (text, mapping) => braceFormat(text, [], mapping),
  "encode(encoding: str='utf-8', errors: str='strict')": (text, encoding: string, errors: string) =>
    new PyBytes(encode(text, encoding, errors)),
  casefold: (text) => text.toUpperCase().toLowerCase().replaceAll("ς", "σ"),
  isdecimal: (text) => /^\p{Nd}+$/u.test(text),
  isnumeric: (text) => /^[\p{N}〇一二三四五六七八九十百千万]+$/u.test(text),
  isidentifier: (text) => /^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(text),
  isprintable: (text) => !/(?! )[\p{C}\p{Z}]/u.test(text),
  *translate(text, table) {
    let result = "";
    for (const character of text) {
      const code = codeOf(character);
      const mapped =
        table instanceof PyDict && !table.type.isMutable
          ? table.get(code)
          : yield* unless("LookupError", () => getItem(table, code));
      if (mapped === undefined) result += character;
      else if (mapped !== null) result += stringOf(mapped) ?? characterOf(intOf(mapped) ?? -1);
    }
    return result;
  },
};

/** Lets methods written for plain strings serve subclasses too. */
function unboxing(methods: Methods<string>): Methods<Value> {
  return Object.fromEntries(
    Object.entries(methods).map(([signature, method]) => {
      const body = method as (...args: Value[]) => Value;
      const explicit = signature.includes("(")
        ? signature
        : `${signature}(${body.length > 1 ? "value, /" : ""})`;
      return [
        explicit,
        (self: Value, first: Value, second: Value, third: Value) => body(unbox(self), first, second, third),
      ];
    }),
  );
}

implement<Value>(strType, {
  subclassable: true,
  new: [
    "object='', encoding: str=?, errors: str=?",
    (value, encoding: string, errors: string) =>
      (encoding ?? errors)
        ? decode(asBytes(value), encoding ?? "utf-8", errors ?? "strict")
        : textOf("__str__", value),
  ],
  methods: {
    ...unboxing(METHODS),
    "__format__(specification: str)": (self, specification: string) =>
      specification === "" ? textOf("__str__", self) : formatString(asString(self), specification),
  },
  staticMethods: {
    "maketrans(x, y: str=?, z: str='', /)"(from, to: string, deleted: string) {
      if (from instanceof PyDict) {
        return PyDict.of(
          [...from.entries].map(([key, value]) => [typeof key === "string" ? codeOf(key) : key, value]),
        );
      }
      const [sources, targets] = [asString(from), asString(to ?? null)].map((text) =>
        Array.from(text, codeOf),
      );
      if (sources.length !== targets.length)
        throw valueError("the first two maketrans arguments must have equal length");
      const table = PyDict.of(sources.map((code, index) => [code, targets[index]]));
      for (const character of deleted) table.set(codeOf(character), null);
      return table;
    },
  },
});

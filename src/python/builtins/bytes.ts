/** `bytes` and `bytearray`. Most methods are those of `str`, applied to the bytes as Latin-1 text. */
import type { Task } from "#ir/task.ts";
import { asBytes, asIndex, asPosition, isIndex, resolveSlice, stringOf } from "../convert.ts";
import { typeError, valueError } from "../errors.ts";
import type { NativeBody } from "../functions.ts";
import { hashString, hashToInt } from "../hash.ts";
import { iteratorOver, mapItems } from "../iteration.ts";
import { checkCharacters } from "../limits.ts";
import { implement } from "../native.ts";
import { compare } from "../operators.ts";
import { andThen } from "../outcome.ts";
import { escapeNonAscii, quote } from "../strings.ts";
import {
  bytearrayType,
  bytesType,
  NotImplemented,
  PyBytes,
  PyList,
  PySlice,
  PyTuple,
  type PyType,
  typeName,
  type Value,
} from "../values.ts";
import { asByte, decode, encode, fromHex, fromLatin1, latin1, toBytes, toHex } from "./encodings.ts";
import { comparisons } from "./numbers.ts";
import { repetition, sliced } from "./sequences.ts";
import { percentFormat } from "./templates.ts";
import { TEXT_METHODS } from "./text-methods.ts";

/** Bytes above 127 become private-use characters, which have no case and are not white space. */
const PRIVATE = 0xe000;

function toText(value: Value): Value {
  if (value instanceof PyTuple) return new PyTuple(value.items.map(toText));
  if (!(value instanceof PyBytes)) return value;
  return latin1(value.data).replace(/\P{ASCII}/gu, (high) =>
    String.fromCharCode(PRIVATE + high.charCodeAt(0)),
  );
}

function fromText(value: Value, type: PyType): Value {
  if (value instanceof PyList) return new PyList(value.items.map((item) => fromText(item, type)));
  if (value instanceof PyTuple) return new PyTuple(value.items.map((item) => fromText(item, type)));
  return typeof value === "string" ? new PyBytes(fromLatin1(value), type) : value;
}

/** A method of `str`, taking bytes wherever its signature asks for text. */
function borrow(signature: string, body: (...args: Value[]) => Value): [string, NativeBody] {
  const parameters = signature.slice(signature.indexOf("(") + 1).split(", ");
  const check = (argument: Value, index: number): Value => {
    const parameter = parameters[index];
    if (parameter.startsWith("sub:") && isIndex(argument))
      return new PyBytes(Uint8Array.of(asByte(argument)));
    const isDefault =
      argument === null ? parameter.includes("=None") : argument === " " && parameter.includes("=' '");
    if (/: str|^(pre|suf)fix$/.test(parameter) && !isDefault) {
      const isChoice = argument instanceof PyTuple && !parameter.includes(":");
      for (const each of isChoice ? argument.items : [argument]) asBytes(each);
    }
    return argument;
  };
  return [
    signature.replaceAll(": str", ""),
    (self: PyBytes, ...args) =>
      fromText(body(toText(self), ...args.map(check).map(toText)), self.type.layout),
  ];
}

const BORROWED = Object.fromEntries(
  Object.entries(TEXT_METHODS).map(([signature, body]) =>
    borrow(signature, body as (...args: Value[]) => Value),
  ),
);

function concatenate(parts: readonly Uint8Array[]): Uint8Array {
  const length = parts.reduce((total, part) => total + part.length, 0);
  checkCharacters(length);
  const joined = new Uint8Array(length);
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

/** Appends in place, doubling the buffer behind the view when it is full. */
export function appendBytes(data: Uint8Array, extra: Uint8Array): Uint8Array {
  const length = data.length + extra.length;
  checkCharacters(length);
  const fits = data.byteOffset === 0 && length <= data.buffer.byteLength;
  const grown = fits
    ? new Uint8Array(data.buffer, 0, length)
    : new Uint8Array(new ArrayBuffer(length * 2), 0, length);
  if (!fits) grown.set(data);
  grown.set(extra, data.length);
  return grown;
}

function repeat(self: PyBytes, times: Value): Value {
  const count = repetition(times);
  if (count === undefined) return NotImplemented;
  const { data } = self;
  checkCharacters(data.length * count);
  return new PyBytes(
    new Uint8Array(data.length * count).map((_, index) => data[index % data.length]),
    self.type.layout,
  );
}

function bytesRepr({ data }: PyBytes): string {
  return `b${escapeNonAscii(quote(latin1(data)))}`;
}

function* construct(source: Value, encoding: string | undefined, errors: string): Task<Uint8Array> {
  const text = stringOf(source);
  if (text !== undefined) {
    if (encoding === undefined) throw typeError("string argument without an encoding");
    return encode(text, encoding, errors);
  }
  if (!isIndex(source)) return yield* toBytes(source);
  if (asIndex(source) < 0) throw valueError("negative count");
  checkCharacters(asIndex(source));
  return new Uint8Array(asIndex(source));
}

for (const type of [bytesType, bytearrayType]) {
  implement<PyBytes>(type, {
    subclassable: true,
    new: [
      "source=0, encoding: str=?, errors: str='strict'",
      function* (source, encoding: string, errors: string) {
        return new PyBytes(yield* construct(source, encoding, errors), type);
      },
    ],
    methods: {
      ...BORROWED,
      ...comparisons((comparison, self: PyBytes, other) =>
        other instanceof PyBytes ? compare(comparison, latin1(self.data), latin1(other.data)) : undefined,
      ),
      __add__: (self, other) =>
        other instanceof PyBytes ? new PyBytes(concatenate([self.data, other.data]), type) : NotImplemented,
      __mul__: repeat,
      __rmul__: repeat,
      __mod__: (self, args) =>
        andThen(percentFormat(toText(self) as string, toText(args)), (text) => fromText(text, type)),
      __len__: (self) => self.data.length,
      __iter__: (self) => iteratorOver(self.data),
      __contains__: ({ data }, item) =>
        isIndex(item) ? data.includes(asByte(item)) : latin1(data).includes(latin1(asBytes(item))),
      __getitem__({ data }, index) {
        if (index instanceof PySlice)
          return new PyBytes(Uint8Array.from(sliced(data, resolveSlice(index, data.length))), type);
        if (!isIndex(index))
          throw typeError(`byte indices must be integers or slices, not ${typeName(index)}`);
        return data[asPosition(index, data.length, type === bytesType ? "index" : "bytearray index")];
      },
      __repr__: (self) =>
        type === bytesType ? bytesRepr(self) : `bytearray(${bytesRepr(self).replace(/(?<=^b".*)'/g, "\\'")})`,
      *join(self, iterable) {
        const parts = yield* mapItems(iterable, asBytes);
        return new PyBytes(concatenate(parts.flatMap((part) => [self.data, part]).slice(1)), type);
      },
      "decode(encoding: str='utf-8', errors: str='strict')": (self, encoding: string, errors: string) =>
        decode(self.data, encoding, errors),
      "hex(sep: str='')": (self, separator: string) => toHex(self.data, separator),
    },
    staticMethods: {
      "fromhex(string: str, /)"(text: string) {
        const valid = (/^\s*(?:[\da-f]{2}\s*)*/i.exec(text) as string[])[0].length;
        if (valid < text.length)
          throw valueError(`non-hexadecimal number found in fromhex() arg at position ${valid}`);
        return new PyBytes(fromHex(text.replace(/\s/g, "")), type);
      },
    },
  });
}

implement<PyBytes>(bytesType, { methods: { __hash__: (self) => hashToInt(hashString(latin1(self.data))) } });

function* extend(self: PyBytes, source: Value): Task<void> {
  const extra = yield* toBytes(source);
  self.data = appendBytes(self.data, extra);
}

function* assign(self: PyBytes, index: Value, value: Value): Task<void> {
  const replacement = yield* toBytes(value);
  const { data } = self;
  const { start, stop, step, count } = resolveSlice(index as PySlice, data.length);
  if (step === 1)
    self.data = concatenate([data.subarray(0, start), replacement, data.subarray(Math.max(start, stop))]);
  else if (count === replacement.length)
    for (const [offset, byte] of replacement.entries()) data[start + offset * step] = byte;
  else
    throw valueError(
      `attempt to assign bytes of size ${replacement.length} to extended slice of size ${count}`,
    );
}

function removeAt(self: PyBytes, index: Value, what: string): number {
  const position = asPosition(index, self.data.length, what);
  const byte = self.data[position];
  self.data = self.data.copyWithin(position, position + 1).subarray(0, -1);
  return byte;
}

implement<PyBytes>(bytearrayType, {
  methods: {
    __setitem__(self, index, value) {
      if (index instanceof PySlice) return assign(self, index, value);
      self.data[asPosition(index, self.data.length, "bytearray index")] = asByte(value);
    },
    __delitem__: (self, index) =>
      index instanceof PySlice
        ? assign(self, index, new PyTuple([]))
        : removeAt(self, index, "bytearray index"),
    *__iadd__(self, other) {
      yield* extend(self, other);
      return self;
    },
    extend,
    append(self, byte) {
      self.data = appendBytes(self.data, Uint8Array.of(asByte(byte)));
    },
    "insert(index: int, item, /)": (self, index, byte) =>
      assign(self, new PySlice(index, index, null), new PyTuple([byte])),
    "pop(index=-1, /)": (self, index) => removeAt(self, index, "pop index"),
    remove(self, byte) {
      const index = self.data.indexOf(asByte(byte));
      if (index < 0) throw valueError("value not found in bytearray");
      removeAt(self, index, "");
    },
    reverse: (self) => void self.data.reverse(),
    clear: (self) => assign(self, new PySlice(null, null, null), new PyTuple([])),
    copy: (self) => new PyBytes(self.data.slice(), bytearrayType),
  },
});

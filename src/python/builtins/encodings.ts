/** Between text and bytes. */
import type { Task } from "#ir/task.ts";
import { asBytes, asIndex } from "../convert.ts";
import { pyError, valueError } from "../errors.ts";
import { mapItems } from "../iteration.ts";
import { escapeCharacter } from "../strings.ts";
import { PyBytes, typeOf, type Value } from "../values.ts";

/** Each byte as the character with its code. */
export function latin1(data: Uint8Array): string {
  let text = "";
  for (let start = 0; start < data.length; start += 8192)
    text += Reflect.apply(String.fromCharCode, undefined, data.subarray(start, start + 8192));
  return text;
}

export function fromLatin1(text: string): Uint8Array {
  const data = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) data[index] = text.charCodeAt(index);
  return data;
}

export function toHex(data: Uint8Array, separator = ""): string {
  return Array.from(data, (byte) => byte.toString(16).padStart(2, "0")).join(separator);
}

export function fromHex(digits: string): Uint8Array {
  return new Uint8Array(digits.length / 2).map((_, index) =>
    Number.parseInt(digits.slice(2 * index, 2 * index + 2), 16),
  );
}

export function asByte(value: Value): number {
  const byte = asIndex(value);
  if (byte < 0 || byte > 255) throw valueError("bytes must be in range(0, 256)");
  return byte;
}

/** A copy of some bytes, or the bytes of an iterable of integers. */
export function* toBytes(source: Value): Task<Uint8Array> {
  const hasBytes = source instanceof PyBytes || typeOf(source).lookup("__bytes__");
  return new Uint8Array(hasBytes ? asBytes(source) : yield* mapItems(source, asByte));
}

const ALIASES = new Map(
  Object.entries({
    utf8: "utf-8",
    utf8sig: "utf-8-sig",
    ascii: "ascii",
    usascii: "ascii",
    latin1: "latin-1",
    iso88591: "latin-1",
    cp1252: "cp1252",
    windows1252: "cp1252",
    utf16: "utf-16",
    utf16le: "utf-16le",
    utf16be: "utf-16be",
  }),
);

function codecOf(encoding: string): string {
  const codec = ALIASES.get(encoding.toLowerCase().replace(/[-_ ]/g, ""));
  if (!codec) throw pyError("LookupError", `unknown encoding: ${encoding}`);
  return codec;
}

/** What Windows-1252 has in place of Latin-1's control characters, from 0x80. */
const WINDOWS = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

export function encode(text: string, encoding: string, errors: string): Uint8Array {
  const codec = codecOf(encoding);
  if (codec.startsWith("utf-8")) return new TextEncoder().encode(codec === "utf-8" ? text : `\ufeff${text}`);
  if (codec.startsWith("utf-16")) {
    const units = codec === "utf-16" ? `\ufeff${text}` : text;
    const first = Number(codec === "utf-16be");
    return new Uint8Array(units.length * 2).map(
      (_, index) => units.charCodeAt(index >> 1) >> (8 * ((index & 1) ^ first)),
    );
  }
  const narrowed = text.replace(codec === "ascii" ? /\P{ASCII}/gu : /[^\0-ÿ]/gu, (character, position) => {
    if (codec === "cp1252" && WINDOWS.includes(character))
      return String.fromCharCode(0x80 + WINDOWS.indexOf(character));
    if (errors === "ignore") return "";
    if (errors === "replace") return "?";
    if (errors === "backslashreplace") return escapeCharacter(character);
    if (errors === "xmlcharrefreplace") return `&#${character.codePointAt(0)};`;
    const place = `character '${escapeCharacter(character)}' in position ${position}`;
    throw pyError(
      "UnicodeEncodeError",
      `'${codec}' codec can't encode ${place}: ordinal not in range(${codec === "ascii" ? 128 : 256})`,
    );
  });
  return fromLatin1(narrowed);
}

export function decode(data: Uint8Array, encoding: string, errors: string): string {
  const codec = codecOf(encoding);
  if (codec === "latin-1") return latin1(data);
  if (codec === "cp1252")
    return latin1(data).replace(/[\x80-\x9f]/g, (control) => WINDOWS[control.charCodeAt(0) - 0x80]);
  if (codec.startsWith("utf-16"))
    return new TextDecoder(codec === "utf-16" && data[0] === 0xfe ? "utf-16be" : codec).decode(data);
  const text =
    codec === "ascii"
      ? latin1(data).replace(/\P{ASCII}/gu, "\ufffd")
      : new TextDecoder("utf-8", { ignoreBOM: codec === "utf-8" }).decode(data);
  if (errors === "replace" || !text.includes("\ufffd")) return text;
  if (errors === "ignore") return text.replaceAll("\ufffd", "");

  // The first byte that does not survive the trip back is the bad one, unless the data really holds U+FFFD.
  const again = encode(text, codec === "ascii" ? "utf-8" : codec, errors);
  const position = data.findIndex((byte, index) => byte !== again[index]);
  if (position < 0) return text;
  const byte = data[position];
  let reason = byte < 0xc2 || byte > 0xf4 ? "invalid start byte" : "invalid continuation byte";
  if (byte >= 0xc2 && byte <= 0xf4 && position === data.length - 1) reason = "unexpected end of data";
  if (codec === "ascii") reason = "ordinal not in range(128)";
  throw pyError(
    "UnicodeDecodeError",
    `'${codec}' codec can't decode byte 0x${byte.toString(16)} in position ${position}: ${reason}`,
  );
}

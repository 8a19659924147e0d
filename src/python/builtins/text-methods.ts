/** The methods that `str` and `bytes` share, written for plain strings. */
import { resolveSlice, stringOf } from "../convert.ts";
import { typeError, valueError } from "../errors.ts";
import { pad } from "../format-spec.ts";
import { checkCharacters, checkItems } from "../limits.ts";
import type { Methods } from "../native.ts";
import { codePoints, stringLength, substring } from "../strings.ts";
import { PyList, PySlice, PyTuple, typeName, type Value } from "../values.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: Python counts the ASCII separators as white space
const SPACES = /[\p{White_Space}\x1c-\x1f]+/gu;
// biome-ignore lint/suspicious/noControlCharactersInRegex: and as line breaks
const LINES = /([^\n-\r\x1c-\x1e\x85\u2028\u2029]*)(\r\n|[\s\S]|$)/g;

function isSpace(character: string): boolean {
  return character.replace(SPACES, "") === "";
}

function strip(text: string, characters: string | null, fromStart: boolean, fromEnd: boolean): string {
  const points = codePoints(text);
  const isStripped = (index: number): boolean =>
    characters === null ? isSpace(points[index]) : characters.includes(points[index]);
  let [start, end] = [0, points.length];
  while (fromStart && start < end && isStripped(start)) start++;
  while (fromEnd && end > start && isStripped(end - 1)) end--;
  return substring(text, start, end);
}

function split(text: string, separator: string | null, limit: number): string[] {
  if (separator === "") throw valueError("empty separator");
  const parts: string[] = [];
  const rest = separator === null ? strip(text, null, true, false) : text;
  const spaces = new RegExp(SPACES);
  let start = 0;
  while (parts.length !== limit) {
    const index = separator === null ? (spaces.exec(rest)?.index ?? -1) : rest.indexOf(separator, start);
    if (index < 0) break;
    checkItems(parts.push(rest.slice(start, index)));
    start = separator === null ? spaces.lastIndex : index + separator.length;
  }
  if (separator !== null || start < rest.length) parts.push(rest.slice(start));
  return parts;
}

function backwards(text: string): string {
  return [...text].reverse().join("");
}

/** The part of a string between optional bounds, or `undefined` if they cross. */
function region(text: string, from: Value, to: Value): { part: string; start: number } | undefined {
  if (from === null && to === null) return { part: text, start: 0 };
  const length = stringLength(text);
  const { start, stop } = resolveSlice(new PySlice(from, to, null), length);
  return start > stop || (typeof from === "number" && from > length)
    ? undefined
    : { part: substring(text, start, stop), start };
}

function searcher(method: "indexOf" | "lastIndexOf", mustFind: boolean) {
  return (text: string, sought: string, from: Value, to: Value): number => {
    const { part, start = 0 } = region(text, from, to) ?? {};
    const index = part?.[method](sought) ?? -1;
    if (index < 0 && mustFind) throw valueError("substring not found");
    if (part === undefined || index < 0) return -1;
    return start + (typeof codePoints(text) === "string" ? index : stringLength(part.slice(0, index)));
  };
}

function affixTest(method: "startsWith" | "endsWith") {
  return (text: string, affixes: Value, from: Value, to: Value): boolean => {
    const part = region(text, from, to)?.part;
    return (affixes instanceof PyTuple ? affixes.items : [affixes]).some((each) => {
      const affix = stringOf(each);
      if (affix !== undefined) return part?.[method](affix);
      throw typeError(
        `${method.toLowerCase()} first arg must be str or a tuple of str, not ${typeName(each)}`,
      );
    });
  };
}

function partitioner(method: "indexOf" | "lastIndexOf") {
  return (text: string, separator: string): PyTuple => {
    if (separator === "") throw valueError("empty separator");
    const index = text[method](separator);
    if (index < 0) return new PyTuple(method === "indexOf" ? [text, "", ""] : ["", "", text]);
    return new PyTuple([text.slice(0, index), separator, text.slice(index + separator.length)]);
  };
}

function justifier(align: string) {
  return (text: string, width: number, fill: string): string => {
    if (stringLength(fill) !== 1) throw typeError("The fill character must be exactly one character long");
    // Unlike a format's "^", `center` puts the odd space first when the width is odd.
    const leansRight =
      align === "^" && width % 2 === 1 && width > stringLength(text) && stringLength(text) % 2 === 0;
    return pad(leansRight ? fill + text : text, width, align, fill);
  };
}

function capitalise(text: string): string {
  const [first = "", ...rest] = substring(text, 0, 1).toUpperCase();
  return first + (rest.join("") + substring(text, 1)).toLowerCase();
}

function title(text: string): string {
  return text.replace(/\p{Cased}+/gu, capitalise);
}

function tester(pattern: RegExp): (text: string) => boolean {
  return (text) => pattern.test(text);
}

export const TEXT_METHODS: Methods<string> = {
  "strip(chars: str=None, /)": (text, characters: string | null) => strip(text, characters, true, true),
  "lstrip(chars: str=None, /)": (text, characters: string | null) => strip(text, characters, true, false),
  "rstrip(chars: str=None, /)": (text, characters: string | null) => strip(text, characters, false, true),
  "split(sep: str=None, maxsplit: int=-1)": (text, separator: string | null, limit: number) =>
    new PyList(split(text, separator, limit)),
  "rsplit(sep: str=None, maxsplit: int=-1)": (text, separator: string | null, limit: number) =>
    new PyList(
      split(backwards(text), separator && backwards(separator), limit)
        .map(backwards)
        .reverse(),
    ),
  "splitlines(keepends: bool=False)": (text, keepsEnds) =>
    new PyList(
      [...text.matchAll(LINES)]
        .filter(([whole]) => whole !== "")
        .map(([whole, line]) => (keepsEnds ? whole : line)),
    ),
  "partition(sep: str, /)": partitioner("indexOf"),
  "rpartition(sep: str, /)": partitioner("lastIndexOf"),
  "find(sub: str, start=None, end=None, /)": searcher("indexOf", false),
  "rfind(sub: str, start=None, end=None, /)": searcher("lastIndexOf", false),
  "index(sub: str, start=None, end=None, /)": searcher("indexOf", true),
  "rindex(sub: str, start=None, end=None, /)": searcher("lastIndexOf", true),
  "count(sub: str, start=None, end=None, /)"(text, sought: string, from, to) {
    const part = region(text, from, to)?.part;
    if (part === undefined) return 0;
    return sought === ""
      ? stringLength(part) + 1
      : (part.length - part.replaceAll(sought, "").length) / sought.length;
  },
  "startswith(prefix, start=None, end=None, /)": affixTest("startsWith"),
  "endswith(suffix, start=None, end=None, /)": affixTest("endsWith"),
  "removeprefix(prefix: str, /)": (text, prefix: string) =>
    text.startsWith(prefix) ? text.slice(prefix.length) : text,
  "removesuffix(suffix: str, /)": (text, suffix: string) =>
    text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text,
  "replace(old: str, new: str, count: int=-1, /)"(text, old: string, replacement: string, limit: number) {
    const parts = old === "" ? ["", ...text, ""] : split(text, old, limit);
    if (old === "" && limit >= 0) parts.push(parts.splice(Math.min(limit, parts.length - 1)).join(""));
    checkCharacters(text.length + (parts.length - 1) * (replacement.length - old.length));
    return parts.join(replacement);
  },
  "ljust(width: int, fillchar: str=' ', /)": justifier("<"),
  "rjust(width: int, fillchar: str=' ', /)": justifier(">"),
  "center(width: int, fillchar: str=' ', /)": justifier("^"),
  "zfill(width: int, /)": (text, width: number) =>
    /^[+-]/.test(text) ? text[0] + pad(text.slice(1), width - 1, ">", "0") : pad(text, width, ">", "0"),
  "expandtabs(tabsize: int=8)": (text, size: number) =>
    text.replace(/[^\t\n\r]*\t/g, (cell) => {
      const width = stringLength(cell) - 1;
      return pad(cell.slice(0, -1), size > 0 ? width + size - (width % size) : 0, "<");
    }),
  "upper()": (text) => text.toUpperCase(),
  "lower()": (text) => text.toLowerCase(),
  "capitalize()": capitalise,
  "title()": title,
  "swapcase()": (text) =>
    text.replace(/(\p{Lowercase})|\p{Uppercase}/gu, (letter, lower) =>
      lower ? letter.toUpperCase() : letter.toLowerCase(),
    ),
  "isalpha()": tester(/^\p{L}+$/u),
  "isalnum()": tester(/^[\p{L}\p{N}]+$/u),
  "isdigit()": tester(/^[\p{Nd}²³¹⁰⁴-⁹₀-₉①-⑨]+$/u),
  "isascii()": tester(/^\p{ASCII}*$/u),
  "isspace()": (text) => text !== "" && isSpace(text),
  "islower()": (text) => /\p{Lowercase}/u.test(text) && !/[\p{Uppercase}\p{Lt}]/u.test(text),
  "isupper()": (text) => /\p{Uppercase}/u.test(text) && !/[\p{Lowercase}\p{Lt}]/u.test(text),
  "istitle()": (text) => /\p{Cased}/u.test(text) && title(text) === text,
};

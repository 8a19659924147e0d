/** The reader and writer under `json`. */
import type { Task } from "#ir/task.ts";
import { sortItems } from "../builtins/sorting.ts";
import { call } from "../calls.ts";
import { intOf, itemsOf, stringOf } from "../convert.ts";
import { PyDict } from "../dict.ts";
import { typeError, valueError } from "../errors.ts";
import { checkCharacters } from "../limits.ts";
import { asException } from "../machine/helpers.ts";
import type { ModuleDefinition } from "../native.ts";
import { normaliseInt } from "../numbers.ts";
import { currentRun, nested } from "../run.ts";
import { stringLength } from "../strings.ts";
import { floatRepr } from "../text.ts";
import { PyFloat, PyList, pair, typeName, type Value } from "../values.ts";

function* write(
  root: Value,
  indent: string | null,
  itemSeparator: string,
  keySeparator: string,
  sortsKeys: boolean,
  skipsKeys: boolean,
  asciiOnly: boolean,
  allowsNan: boolean,
  fallback: Value,
): Task<string> {
  const { machine } = currentRun();
  const open = new Set<Value>();
  const quote = (text: string): string => {
    const quoted = JSON.stringify(text);
    return asciiOnly
      ? quoted.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      : quoted;
  };
  const scalar = (value: Value): string | undefined => {
    if (value === null || typeof value === "boolean") return String(value);
    if (!(value instanceof PyFloat)) return intOf(value)?.toString();
    if (Number.isFinite(value.value)) return floatRepr(value.value);
    if (!allowsNan)
      throw valueError(`Out of range float values are not JSON compliant: ${floatRepr(value.value)}`);
    return String(value.value);
  };
  const atom = (value: Value): string | undefined => {
    const text = stringOf(value);
    return text === undefined ? scalar(value) : quote(text);
  };

  function* compound(value: Value, margin: string): Task<string> {
    if (open.has(value)) throw valueError("Circular reference detected");
    open.add(value);
    const items = value instanceof PyDict ? [...value.entries.keys()] : itemsOf(value);
    const inner = indent === null ? "" : margin + indent;
    const parts: string[] = [];
    let length = 0;
    for (const item of sortsKeys && value instanceof PyDict
      ? yield* sortItems(items ?? [])
      : (items ?? [yield* call(fallback, [value])])) {
      let [label, member] = ["", item];
      if (value instanceof PyDict) {
        const key = stringOf(item) ?? scalar(item);
        if (key === undefined && skipsKeys) continue;
        if (key === undefined)
          throw typeError(`keys must be str, int, float, bool or None, not ${typeName(item)}`);
        [label, member] = [quote(key) + keySeparator, value.entries.get(item) ?? null];
      }
      parts.push(label + (atom(member) ?? (yield* nested(compound(member, items ? inner : margin)))));
      length += parts[parts.length - 1].length;
      checkCharacters(length);
      if (machine.tick()) yield;
    }
    open.delete(value);
    if (!items) return parts[0];
    const [start, end] = value instanceof PyDict ? "{}" : "[]";
    return parts.length === 0
      ? start + end
      : start + inner + parts.join(itemSeparator + inner) + margin + end;
  }

  return atom(root) ?? (yield* compound(root, indent === null ? "" : "\n"));
}

const CONSTANTS = new Map<string, Value>([
  ["null", null],
  ["true", true],
  ["false", false],
  ...[Number.NaN, Infinity, -Infinity].map((value) => [String(value), new PyFloat(value)] as const),
]);

/** `fail(message, position)` makes the exception. The other arguments are hooks, or `None`. */
function* read(text: string, fail: Value, makeObject: Value, makeFloat: Value, makeInt: Value): Task<Value> {
  const { machine } = currentRun();
  let position = 0;
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = position;
    const found = pattern.exec(text)?.[0];
    position += found?.length ?? 0;
    return found;
  };
  const peek = (): string => {
    take(/[ \t\n\r]*/y);
    return text[position];
  };
  function* failure(message: string, at = position): Task<never> {
    throw yield* asException(yield* call(fail, [message, stringLength(text.slice(0, at))]));
  }

  function* string(): Task<string> {
    const start = position++;
    while (take(/[ !#-[\]-\uffff]+|\\["\\/bfnrt]|\\u[\da-fA-F]{4}/y));
    if (text[position] === '"') return JSON.parse(text.slice(start, ++position));
    if (position >= text.length) return yield* failure("Unterminated string starting at", start);
    return yield* failure(text[position] === "\\" ? "Invalid \\escape" : "Invalid control character at");
  }

  function* container(closer: string): Task<Value> {
    const items: Value[] = [];
    const dict = new PyDict();
    position++;
    for (let isMore = peek() !== closer; isMore; ) {
      if (closer === "]") items.push(yield* value());
      else {
        if (peek() !== '"') yield* failure("Expecting property name enclosed in double quotes");
        const key = yield* string();
        if (peek() !== ":") yield* failure("Expecting ':' delimiter");
        position++;
        const member = yield* value();
        if (makeObject) items.push(pair(key, member));
        else dict.set(key, member);
      }
      isMore = peek() === ",";
      if (isMore) position++;
      else if (peek() !== closer) yield* failure("Expecting ',' delimiter");
      if (machine.tick()) yield;
    }
    position++;
    if (closer === "]") return new PyList(items);
    return makeObject ? yield* call(makeObject, [new PyList(items)]) : dict;
  }

  function* value(): Task<Value> {
    const first = peek();
    if (first === '"') return yield* string();
    if (first === "[" || first === "{") return yield* nested(container(first === "[" ? "]" : "}"));
    const token = take(/null|true|false|NaN|-?Infinity|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?/y);
    if (token === undefined) return yield* failure("Expecting value");
    if (CONSTANTS.has(token)) return CONSTANTS.get(token) as Value;
    if (/[.eE]/.test(token)) return makeFloat ? yield* call(makeFloat, [token]) : new PyFloat(Number(token));
    return makeInt ? yield* call(makeInt, [token]) : normaliseInt(BigInt(token));
  }

  if (text.startsWith("\ufeff")) yield* failure("Unexpected UTF-8 BOM (decode using utf-8-sig)");
  const result = yield* value();
  return peek() === undefined ? result : yield* failure("Extra data");
}

export const json: ModuleDefinition = {
  functions: {
    "write(value, indent: str=None, item: str='', key: str='', sort: bool=False, skip: bool=False, ascii: bool=True, nan: bool=True, default=None)":
      write,
    "read(text: str, fail, make_object, make_float, make_int)": read,
  },
};

/** `str` and `repr` of arrays. */
import { formatShape } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import { call } from "#python/calls.ts";
import { asString } from "#python/convert.ts";
import { checkCharacters } from "#python/limits.ts";
import { isTask, type Outcome } from "#python/outcome.ts";
import { nested } from "#python/run.ts";
import { quote } from "#python/strings.ts";
import { repr, str } from "#python/text.ts";
import { type Int, PyList, type Value } from "#python/values.ts";
import { elementsOf } from "../core/casts.ts";
import { bool, type DataType, float64, int64 } from "../core/dtypes.ts";
import { onAxis, subarray } from "../core/indexing.ts";
import { fromElements, type NDArray } from "../core/ndarray.ts";
import { box, unwrap } from "../core/scalars.ts";
import type { Element } from "../core/storage.ts";
import { isPauseDue } from "../core/walk.ts";
import { floatFormatter } from "./floats.ts";
import { type PrintOptions, printState } from "./options.ts";

type Formatter = { format(element: Element): Outcome<string> }["format"];

/** The keys of the `formatter` option that apply to each kind of dtype, the most particular first. */
const FORMATTER_KEYS = {
  b: ["bool"],
  u: ["int", "int_kind"],
  i: ["int", "int_kind"],
  f: ["float", "float_kind"],
  U: ["numpystr", "str_kind"],
  O: ["object"],
};

function integerFormatter(values: Iterable<Int>, sign: string): Formatter {
  const all = Array.from(values);
  const prefix = sign === "+" || (sign === " " && all.every((value) => value >= 0)) ? sign : "";
  const text = (value: Int): string => (value < 0 ? "" : prefix) + value;
  const width = all.reduce<number>((most, value) => Math.max(most, text(value).length), 0);
  return (value: Int) => text(value).padStart(width);
}

function* objectText(item: Value): Task<string> {
  const text = yield* nested(repr(item));
  return item instanceof PyList ? `list(${text})` : text;
}

function formatterFor(shown: NDArray, options: PrintOptions): Formatter {
  const { dtype } = shown;
  const custom = [...FORMATTER_KEYS[dtype.kind], "all"]
    .map((key) => options.formatter?.get(key))
    .find(Boolean);
  if (custom) {
    return function* (element) {
      return asString(yield* call(custom, [box(dtype, element)]), "the result of a formatter");
    };
  }
  if (dtype === bool) return (element) => (element ? (shown.ndim > 0 ? " True" : "True") : "False");
  if (dtype.kind === "f") return floatFormatter(elementsOf(shown), dtype, options);
  if (dtype.isInteger) return integerFormatter(elementsOf<Int>(shown), options.sign);
  return dtype.kind === "U" ? quote : objectText;
}

/** The positions that are shown of an axis. -1 is the gap. */
function shownPositions(length: number, edge: number): number[] {
  if (length <= 2 * edge) return Array.from({ length }, (_, index) => index);
  const last = Math.max(edge, 1);
  return Array.from({ length: edge + 1 + last }, (_, index) => {
    return index < edge ? index : index === edge ? -1 : length - (edge + 1 + last) + index;
  });
}

/** The array's text, to follow `indent` characters on its first line and leave room for `trailing` on its last. */
export function* arrayText(
  array: NDArray,
  options: PrintOptions,
  separator = " ",
  indent = 0,
  trailing = 0,
): Task<string> {
  if (array.size === 0) return "[]";
  const edge = array.size > options.threshold ? options.edgeitems : Infinity;
  if (edge === Infinity) checkCharacters(4 * array.size);
  const positions = array.shape.map((length) => shownPositions(length, edge));
  const shown = positions.reduce((part, along, axis) => {
    const kept = along.filter((position) => position >= 0);
    return kept.length === along.length ? part : subarray(part, onAxis(axis, fromElements(int64, kept)));
  }, array);
  const format = formatterFor(shown, options);

  function* block(axis: number, offset: number): Task<string> {
    if (axis === array.ndim) {
      const text = format(array.storage.get(offset));
      return isTask(text) ? yield* text : text;
    }
    const parts: string[] = [];
    for (const position of positions[axis]) {
      parts.push(position < 0 ? "..." : yield* block(axis + 1, offset + position * array.strides[axis]));
      if (isPauseDue(100)) yield;
    }
    const margin = " ".repeat(indent + axis + 1);
    if (axis < array.ndim - 1)
      return `[${parts.join(separator.trimEnd() + "\n".repeat(array.ndim - axis - 1) + margin)}]`;
    const width = options.linewidth - trailing - axis - Math.max(1, separator.trimEnd().length);
    return `[${wrapped(parts, separator, margin, width)}]`;
  }
  return yield* block(0, array.offset);
}

function wrapped(words: readonly string[], separator: string, margin: string, width: number): string {
  let [text, line] = ["", margin];
  for (const [index, word] of words.entries()) {
    if (line.length + word.length > width && line.length > margin.length) {
      text += `${line.trimEnd()}\n`;
      line = margin;
    }
    line += index < words.length - 1 ? word + separator : word;
  }
  return (text + line).slice(margin.length);
}

export function arrayStr(array: NDArray, options = printState().options): Task<string> {
  return array.ndim === 0 ? str(unwrap(array)) : arrayText(array, options);
}

function dtypeText(dtype: DataType): string {
  return dtype.kind === "U" ? `'${dtype.name}'` : dtype.name;
}

export function* arrayRepr(array: NDArray, options = printState().options): Task<string> {
  const { dtype, shape, size } = array;
  const prefix = "array(";
  const text = prefix + (yield* arrayText(array, options, ", ", prefix.length, 1));
  const extras: string[] = [];
  if ((size === 0 && shape.length > 1) || size > options.threshold)
    extras.push(`shape=${formatShape(shape)}`);
  if (size === 0 || ![bool, int64, float64].includes(dtype)) extras.push(`dtype=${dtypeText(dtype)}`);
  if (extras.length === 0) return `${text})`;
  const tail = `${extras.join(", ")})`;
  const fits = text.length - text.lastIndexOf("\n") + tail.length + 1 <= options.linewidth;
  return `${text},${fits ? " " : `\n${" ".repeat(prefix.length)}`}${tail}`;
}

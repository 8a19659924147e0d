/** `str` and `repr` of arrays. */
import { formatShape } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import { call } from "#python/calls.ts";
import { asString } from "#python/convert.ts";
import { checkCharacters } from "#python/limits.ts";
import { type Outcome, settle } from "#python/outcome.ts";
import { nested } from "#python/run.ts";
import { quote } from "#python/strings.ts";
import { repr, str } from "#python/text.ts";
import { type Int, PyList, type Value } from "#python/values.ts";
import { elementsOf } from "../core/casts.ts";
import { bool, float64, int64 } from "../core/dtypes.ts";
import { onAxis, subarray } from "../core/indexing.ts";
import { fromElements, type NDArray, sizeOf } from "../core/ndarray.ts";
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
  return Array.from({ length: 2 * edge + 1 }, (_, index) => {
    return index < edge ? index : index === edge ? -1 : length - (2 * edge + 1) + index;
  });
}

/**
 * The text of an array, or of arrays of one shape as tuples. It follows `indent` characters on its first line, and
 * leaves room for `trailing` on its last.
 */
export function* arrayText(
  fields: NDArray | readonly NDArray[],
  options: PrintOptions,
  separator = " ",
  indent = 0,
  trailing = 0,
): Task<string> {
  const arrays = [fields].flat();
  const [{ shape, size, ndim }] = arrays;
  if (size === 0) return "[]";
  const edge = size > options.threshold ? options.edgeitems : Infinity;
  const positions = shape.map((length) => shownPositions(length, edge));
  const kept = positions.map((along) => along.filter((position) => position >= 0));
  checkCharacters(4 * sizeOf(kept.map((along) => along.length)));
  const shown = arrays.map((array) =>
    kept.reduce(
      (part, along, axis) =>
        along.length === shape[axis] ? part : subarray(part, onAxis(axis, fromElements(int64, along))),
      array,
    ),
  );
  const columns = shown.map((array) => [elementsOf(array), formatterFor(array, options)] as const);
  let next = 0;

  function* block(axis: number): Task<string> {
    const parts: string[] = [];
    if (axis === ndim) {
      for (const [elements, format] of columns) parts.push(yield* settle(format(elements[next])));
      next++;
      return Array.isArray(fields) ? `(${parts.join(", ")}${parts.length === 1 ? "," : ""})` : parts[0];
    }
    for (const position of positions[axis]) {
      parts.push(position < 0 ? "..." : yield* block(axis + 1));
      if (isPauseDue(100)) yield;
    }
    const margin = " ".repeat(indent + axis + 1);
    if (axis < ndim - 1)
      return `[${parts.join(separator.trimEnd() + "\n".repeat(ndim - axis - 1) + margin)}]`;
    const width = options.linewidth - trailing - axis - Math.max(1, separator.trimEnd().length);
    return `[${wrapped(parts, separator, margin, width)}]`;
  }
  return yield* block(0);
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

/** `repr`, with `dtype` as the text of the dtype if it is to be shown. */
export function* fieldsRepr(
  fields: NDArray | readonly NDArray[],
  dtype: string | undefined,
  options: PrintOptions,
): Task<string> {
  const [{ shape, size }] = [fields].flat();
  const prefix = "array(";
  const text = prefix + (yield* arrayText(fields, options, ", ", prefix.length, 1));
  const extras: string[] = [];
  if ((size === 0 && shape.length > 1) || size > options.threshold)
    extras.push(`shape=${formatShape(shape)}`);
  if (dtype) extras.push(`dtype=${dtype}`);
  if (extras.length === 0) return `${text})`;
  const tail = `${extras.join(", ")})`;
  const fits = text.length - text.lastIndexOf("\n") + tail.length + 1 <= options.linewidth;
  return `${text},${fits ? " " : `\n${" ".repeat(prefix.length)}`}${tail}`;
}

export function arrayRepr(array: NDArray, options = printState().options): Task<string> {
  const { dtype, size } = array;
  const isImplied = size > 0 && [bool, int64, float64].includes(dtype);
  return fieldsRepr(
    array,
    isImplied ? undefined : /^[<>]/.test(dtype.name) ? `'${dtype.name}'` : dtype.name,
    options,
  );
}

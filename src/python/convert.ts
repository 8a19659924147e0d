/** From Python values to JavaScript ones. `xOf` gives `undefined` for another type; `asX` raises as CPython does. */
import { invokeSpecial } from "./calls.ts";
import { pyError, typeError, valueError } from "./errors.ts";
import { intToFloat } from "./numbers.ts";
import { immediately } from "./run.ts";
import {
  Boxed,
  type Int,
  PyBytes,
  PyFloat,
  PyList,
  type PySlice,
  PyTuple,
  typeName,
  typeOf,
  type Value,
} from "./values.ts";

/** The value of an `int`, a `bool` or an instance of a subclass. */
export function intOf(value: Value): Int | undefined {
  if (typeof value === "number" || typeof value === "bigint") return value;
  if (typeof value === "boolean") return Number(value);
  return value instanceof Boxed && typeof value.primitive !== "string" ? value.primitive : undefined;
}

export function stringOf(value: Value): string | undefined {
  if (typeof value === "string") return value;
  return value instanceof Boxed && typeof value.primitive === "string" ? value.primitive : undefined;
}

/** The items of a list or a tuple, not copied. */
export function itemsOf(value: Value): readonly Value[] | undefined {
  return value instanceof PyList || value instanceof PyTuple ? value.items : undefined;
}

/** Whether a value can stand for an integer. An array has `__index__` too, but only for a single element. */
export function isIndex(value: Value): boolean {
  const type = typeOf(value);
  return type.lookup("__index__") !== undefined && type.lookup("__len__") === undefined;
}

/** An integer, or anything with `__index__`. */
export function asInt(value: Value): Int {
  const direct = intOf(value);
  if (direct !== undefined) return direct;
  const converted = immediately(invokeSpecial("__index__", [value]));
  if (converted === undefined)
    throw typeError(`'${typeName(value)}' object cannot be interpreted as an integer`);
  const result = intOf(converted);
  if (result === undefined) throw typeError(`__index__ returned non-int (type ${typeName(converted)})`);
  return result;
}

/** Like `asInt`, for sizes and positions. Beyond 2 ** 53 it is only approximate. */
export function asIndex(value: Value): number {
  return typeof value === "number" ? value : Number(asInt(value));
}

/** A real number: a float, an integer, or anything with `__float__` or `__index__`. */
export function asFloat(value: Value): number {
  if (typeof value === "number") return value;
  if (value instanceof PyFloat) return value.value;
  const converted = immediately(invokeSpecial("__float__", [value]));
  if (converted instanceof PyFloat) return converted.value;
  if (converted !== undefined) {
    throw typeError(`${typeName(value)}.__float__ returned non-float (type ${typeName(converted)})`);
  }
  if (isIndex(value)) return intToFloat(asInt(value));
  throw typeError(`must be real number, not ${typeName(value)}`);
}

export function asString(value: Value, what = "argument"): string {
  const text = stringOf(value);
  if (text === undefined) throw typeError(`${what} must be str, not ${typeName(value)}`);
  return text;
}

/** The data, not copied, of `bytes`, a `bytearray`, or anything with `__bytes__`. */
export function asBytes(value: Value): Uint8Array {
  const bytes = value instanceof PyBytes ? value : immediately(invokeSpecial("__bytes__", [value]));
  if (bytes instanceof PyBytes) return bytes.data;
  throw typeError(`a bytes-like object is required, not '${typeName(value)}'`);
}

/** A string or a `pathlib.Path`. */
export function asPath(value: Value): string {
  const path = stringOf(immediately(invokeSpecial("__fspath__", [value])) ?? value);
  if (path === undefined)
    throw typeError(`expected str, bytes or os.PathLike object, not ${typeName(value)}`);
  return path;
}

/** A position in a sequence, counting from the end when negative. `what` begins the `IndexError`'s message. */
export function asPosition(index: Value, length: number, what: string): number {
  const given = asIndex(index);
  if (given < -length || given >= length) throw pyError("IndexError", `${what} out of range`.trimStart());
  return given < 0 ? given + length : given;
}

export interface SliceRange {
  readonly start: number;
  readonly stop: number;
  readonly step: number;
  readonly count: number;
}

/** The positions that a slice selects from `length` items. */
export function resolveSlice(slice: PySlice, length: number): SliceRange {
  const step = slice.step === null ? 1 : sliceIndex(slice.step);
  if (step === 0) throw valueError("slice step cannot be zero");
  const lowest = step > 0 ? 0 : -1;
  const highest = length + lowest;
  const clamp = (bound: Value, omitted: number): number => {
    if (bound === null) return omitted;
    const index = sliceIndex(bound);
    return index < 0 ? Math.max(index + length, lowest) : Math.min(index, highest);
  };
  const start = clamp(slice.start, step > 0 ? lowest : highest);
  const stop = clamp(slice.stop, step > 0 ? highest : lowest);
  return { start, stop, step, count: Math.max(0, Math.ceil((stop - start) / step)) };
}

function sliceIndex(bound: Value): number {
  if (typeof bound === "number" || typeOf(bound).lookup("__index__")) return asIndex(bound);
  throw typeError("slice indices must be integers or None or have an __index__ method");
}

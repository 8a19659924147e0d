// Arrays in memory, and how deferred ones get there.
import { LimitError } from "#ir/diagnostic.ts";
import { sameDim } from "#ir/dim.ts";
import { float64 } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import type { Format } from "#ir/loops/formats.ts";
import type { Element, Memory } from "#ir/loops/kernel.ts";
import type { Compilation } from "../compilation.ts";
import { nest } from "../flow/loops.ts";
import { convert } from "../numbers/convert.ts";
import { strong } from "../numbers/types.ts";
import { MAX_INDEX, plus, product, type Size, times } from "../sizes.ts";
import {
  type ArrayValue,
  type Deferred,
  isArray,
  type Numeric,
  type Reader,
  type Staged,
  type Strided,
} from "../staged.ts";

/** The name of an array until it is assigned to a variable. */
const UNNAMED = "array";
/** Up to this cost, an element is computed again for each use rather than stored. */
export const CHEAP = 6;

export function denseStrides(shape: readonly Size[]): Size[] {
  return shape.map((_, axis) => product(shape.slice(axis + 1)));
}

function isDense({ shape, strides }: Strided): boolean {
  return denseStrides(shape).every((stride, axis) => shape[axis] === 1 || sameDim(stride, strides[axis]));
}

/** All of a new memory, which as yet is neither a parameter nor allocated. */
export function newArray(c: Compilation, name: string, format: Format, shape: readonly Size[]): Strided {
  const array = { format, shape: shape.map((size) => (c.sizes.predates(size) ? size : null)) };
  const memory = { ...e.memory(name, format.scalar), array };
  return { kind: "array", format, shape, memory, offset: 0, strides: denseStrides(shape) };
}

/** Whether it is all of its memory, in order. */
export function isWholeMemory(array: Strided): boolean {
  const shape = array.memory.array?.shape;
  return (
    array.offset === 0 &&
    isDense(array) &&
    shape?.length === array.shape.length &&
    shape.every((size, axis) => sameDim(size, array.shape[axis]))
  );
}

export function allocate(c: Compilation, format: Format, shape: readonly Size[], name = UNNAMED): Strided {
  const length = product(shape);
  if (!c.atMost(length, MAX_INDEX)) {
    const message = `is past a kernel's limit of ${MAX_INDEX.toLocaleString("en")}`;
    if (typeof length === "number")
      throw new LimitError(`An array of ${length.toLocaleString("en")} elements ${message}.`);
    const count = shape.map((size) => e.cast(float64, c.index(size))).reduce((x, y) => e.mul(x, y));
    c.failIf(e.compare(count, "gt", MAX_INDEX), "MemoryError", {
      message: `an array of {0} elements ${message}`,
      values: [count],
    });
  }
  const array = newArray(c, name, format, shape);
  c.memories.allocated.set(array.memory, { isRepeated: c.here.loop !== undefined });
  c.emit({ kind: "allocate", memory: array.memory, length: c.index(length), keeps: [] });
  return array;
}

/** Lets an array take the name of the first variable that holds it. */
export function christen(array: ArrayValue, name: string): void {
  if (array.kind === "deferred") array.name ??= name;
  const memory: Memory | undefined = array.kind === "array" ? array.memory : array.filled?.memory;
  if (memory?.name === UNNAMED) Object.assign(memory, { name });
}

export function offsetOf({ offset, strides }: Strided, indices: readonly Size[]): Size {
  return indices.reduce((sum: Size, index, axis) => plus(sum, times(index, strides[axis])), offset);
}

function elementOf(c: Compilation, { memory, offset, strides }: Strided, indices: readonly Size[]): Element {
  const view = e.view(
    memory,
    c.index(offset),
    strides.map((stride) => c.index(stride)),
  );
  return e.element(
    view,
    indices.map((index) => c.index(index)),
  );
}

/** The indices must be in bounds. */
export function load(c: Compilation, array: Strided, indices: readonly Size[]): Numeric {
  c.memories.read.add(array.memory);
  c.onLoad?.(array.memory, offsetOf(array, indices));
  const { view, indices: codes } = elementOf(c, array, indices);
  return strong(array.format, c.let(`${array.memory.name}_item`, e.load(view, ...codes), array.format));
}

/** A store to an array that nothing else has seen yet. */
export function initialise(c: Compilation, array: Strided, indices: readonly Size[], value: Numeric): void {
  const { code } = convert(c, value, array.format);
  c.emit({ kind: "store", ...elementOf(c, array, indices), value: code });
}

export function noteWrite(c: Compilation, { memory }: Strided): void {
  c.stores++;
  c.memories.written.add(memory);
}

export function store(c: Compilation, array: Strided, indices: readonly Size[], value: Numeric): void {
  noteWrite(c, array);
  initialise(c, array, indices, value);
}

export function fill(c: Compilation, array: Strided, read: Reader, loops = nest): Strided {
  loops(c, array.shape, (indices) => initialise(c, array, indices, read(indices)));
  return array;
}

export function defer(
  c: Compilation,
  format: Format,
  shape: readonly Size[],
  cost: number,
  read: Reader,
): Deferred {
  const place = c.mark();
  // Wherever it is fused, it sees the variables and reports the line of the place where it was written.
  const { variables, at, within, dialect, frame } = place;
  const inPlace: Reader = (indices) =>
    c.visit({ ...c.here, variables: new Map(variables), at, within, dialect, frame }, () =>
      convert(c, read(indices), format),
    );
  return { kind: "deferred", format, shape, read: inPlace, place, stores: c.stores, cost };
}

/** Puts it in memory, if it is not there. That is done where it was made, so it sees no later store. */
export function stored(c: Compilation, array: ArrayValue): Strided {
  if (array.kind === "array") return array;
  const { place, format, shape, name, read } = array;
  // What it reads and writes there has no bearing on the code that is being written here.
  const { onLoad, stores } = c;
  c.onLoad = undefined;
  array.filled ??= c.visit(place, () => fill(c, allocate(c, format, shape, name), read, array.nest));
  Object.assign(c, { onLoad, stores });
  return array.filled;
}

/** How to get its elements in loops that are about to be written, and what each will cost. */
export function reading(c: Compilation, array: ArrayValue): { read: Reader; cost: number } {
  if (array.kind === "deferred" && !array.filled) {
    const isCurrent = array.stores === c.stores && array.place.loop === c.here.loop;
    if (isCurrent && (!array.isUsed || array.cost <= CHEAP)) {
      array.isUsed = true;
      return array;
    }
  }
  const source = stored(c, array);
  return { read: (indices) => load(c, source, indices), cost: 1 };
}

/** As in NumPy, an array that is known to have one element can stand for a number. */
export function unwrapped(c: Compilation, value: Staged): Staged {
  if (!isArray(value) || value.shape.some((size) => size !== 1)) return value;
  return reading(c, value).read(value.shape.map(() => 0));
}

/** The same elements in a new array. */
export function copy(c: Compilation, array: ArrayValue, format = array.format): Deferred {
  const { read, cost } = reading(c, array);
  return defer(c, format, array.shape, cost, read);
}

/** In row-major order, as a view if the layout allows. */
export function reshaped(c: Compilation, array: ArrayValue, shape: readonly Size[]): Strided {
  let source = stored(c, array);
  if (!isDense(source)) source = stored(c, copy(c, source));
  return { ...source, shape, strides: denseStrides(shape) };
}

export function permuted(array: Strided, axes: readonly number[]): Strided {
  return {
    ...array,
    shape: axes.map((axis) => array.shape[axis]),
    strides: axes.map((axis) => array.strides[axis]),
  };
}

/** One slice across an axis, or an element if there is no other axis. */
export function pick(c: Compilation, array: Strided, axis: number, index: Size): Strided | Numeric {
  if (array.shape.length === 1) return load(c, array, [index]);
  const offset = plus(array.offset, times(index, array.strides[axis]));
  return {
    ...array,
    offset,
    shape: array.shape.toSpliced(axis, 1),
    strides: array.strides.toSpliced(axis, 1),
  };
}

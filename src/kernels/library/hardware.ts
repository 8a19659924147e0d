// PyLog's own operators. Its IP cores are in prelude.py.

import * as e from "#ir/loops/expressions.ts";
import { sameShape } from "#ir/shape.ts";
import { pyError, typeError } from "#python/errors.ts";
import { failOnShapes, type Operand, requireEqual, shapeOf } from "../arrays/elementwise.ts";
import { asOperand, countSteps, tabulate } from "../arrays/sequences.ts";
import { load, offsetOf, reading, stored } from "../arrays/storage.ts";
import { type Anchor, anchors, checkedIndex } from "../arrays/subscripts.ts";
import type { Compilation } from "../compilation.ts";
import { arithmetic } from "../numbers/arithmetic.ts";
import { declaredFixed } from "../numbers/declarations.ts";
import { asConstant, asInteger } from "../numbers/ranges.ts";
import { constant, INT32, integer, isWhole, promote, widthOf } from "../numbers/types.ts";
import { addPragma } from "../pragmas.ts";
import { plus, type Size, times } from "../sizes.ts";
import {
  type ArrayValue,
  type Cursor,
  isArray,
  isNone,
  NONE,
  type Numeric,
  type Reader,
  type Sequence,
  type Staged,
  type Tuple,
  textOf,
} from "../staged.ts";
import { call } from "../syntax/calls.ts";
import { accumulate } from "./reductions.ts";
import { scheduled } from "./schedules.ts";
import type { Routine, Routines } from "./table.ts";

const squeezed = (shape: readonly Size[]): Size[] => shape.filter((size) => size !== 1);

/** The shape that operands share once axes of length 1 are set aside, and each one's own indices at a point of it. */
function aligned(
  c: Compilation,
  name: string,
  operands: readonly Operand[],
): { shape: readonly Size[]; own: (operand: Operand, indices: readonly Size[]) => Size[] } {
  const [first = [], ...others] = operands.filter(isArray).map(({ shape }) => shape);
  const message = `${name}() needs operands of one shape, not % and %`;
  for (const other of others) {
    const [x, y] = [squeezed(first), squeezed(other)];
    if (x.length !== y.length) failOnShapes(c, e.TRUE, message, [first, other]);
    else for (const [axis, size] of x.entries()) requireEqual(c, size, y[axis], message, [first, other]);
  }
  const shape = others.every((other) => sameShape(first, other)) ? first : squeezed(first);
  const own = (operand: Operand, indices: readonly Size[]): Size[] => {
    const moving = indices.filter((_, axis) => shape[axis] !== 1);
    return shapeOf(operand).map((size) => (size === 1 ? 0 : (moving.shift() ?? 0)));
  };
  return { shape, own };
}

/** The elements at some offsets from one, in the array that the operand was cut from. */
function neighbourhood(
  c: Compilation,
  operand: ArrayValue,
  indices: readonly Size[],
  offsets: readonly Staged[],
): Staged {
  const view = stored(c, operand);
  const { array, axes }: Anchor = anchors.get(view) ?? {
    array: view,
    axes: indices.map((_, axis) => ({ start: 0, step: 1, axis })),
  };
  const kept = axes.filter(({ axis }) => axis !== undefined);
  if (offsets.length !== axes.length && offsets.length !== kept.length)
    throw pyError(
      "IndexError",
      `a stencil takes one offset for each of the array's ${axes.length} axes, not ${offsets.length}`,
    );
  const [shape, strides, starts]: Size[][] = [[], [], []];
  for (const [position, each] of axes.entries()) {
    const here = integer(
      c,
      each.axis === undefined ? each.start : plus(each.start, times(each.step, indices[each.axis])),
    );
    const part =
      (offsets.length === axes.length ? offsets[position] : offsets[kept.indexOf(each)]) ?? constant(c, 0n);
    const reach = (offset: Numeric): Size =>
      checkedIndex(c, arithmetic(c, "Add", here, offset), array.shape[position], position, false);
    if (part.kind !== "slice") {
      starts.push(reach(asInteger(c, part, "an offset")));
      continue;
    }
    if (isNone(part.parts[0]) || isNone(part.parts[1]))
      throw typeError("a slice of offsets needs both of its ends, as in p[-1:2]");
    const [low, high] = part.parts.slice(0, 2).map((bound) => asInteger(c, bound, "an offset"));
    const step = isNone(part.parts[2] as Staged)
      ? 1
      : asConstant(c, part.parts[2], "the step of a slice of offsets");
    if (step === 0) throw pyError("ValueError", "slice step cannot be zero");
    const count = countSteps(c, arithmetic(c, "Sub", high, low), integer(c, step), "the length of a slice");
    starts.push(count === 0 ? 0 : reach(low));
    if (count !== 0) reach(arithmetic(c, "Add", low, integer(c, times(plus(count, -1), step))));
    shape.push(count);
    strides.push(times(step, array.strides[position]));
  }
  return shape.length > 0
    ? { ...array, shape, strides, offset: offsetOf(array, starts) }
    : load(c, array, starts);
}

function plmap(c: Compilation, f: Staged, { items }: Tuple, schedule: Staged | undefined): Staged {
  const operands = items.map((item) => asOperand(c, item));
  const { shape, own } = aligned(c, "plmap", operands);
  const readers = operands.map((operand) => (isArray(operand) ? reading(c, operand).read : () => operand));
  const cursor = (operand: Operand, read: Reader, indices: readonly Size[]): Cursor | Numeric =>
    isArray(operand)
      ? { ...read(indices), around: (offsets) => neighbourhood(c, operand, indices, offsets) }
      : operand;
  const body = (indices: readonly Size[]): Staged =>
    call(
      c,
      f,
      operands.map((operand, index) => cursor(operand, readers[index], own(operand, indices))),
    );
  return tabulate(c, shape, body, isNone(schedule) ? undefined : scheduled(c, shape, schedule));
}

/** The sum of all the products, at any rank. In fixed point it is accumulated in the first operand's type. */
function dot(c: Compilation, a: Staged, b: Staged): Staged {
  const operands = [a, b].map((value) => asOperand(c, value));
  const { shape, own } = aligned(c, "dot", operands);
  const [x, y] = operands.map((operand): Reader => {
    const read = isArray(operand) ? reading(c, operand).read : () => operand;
    return (indices) => read(own(operand, indices));
  });
  const [first, second] = operands.map(({ format }) => format);
  const common = promote(c, first, second);
  const format = first.family === "fixed" ? first : isWhole(common) && widthOf(common) < 32 ? INT32 : common;
  return accumulate(c, "Add", (indices) => arithmetic(c, "Mult", x(indices), y(indices)), shape, format);
}

function fixed(signed: boolean): Routine {
  return (c, bits, integral, rounding, overflow) => {
    const [total, whole] = [bits, integral].map((count) =>
      asConstant(c, count, "the width of a fixed-point type"),
    );
    const modes = [rounding, overflow].map((mode) => (isNone(mode) ? undefined : textOf(mode, "a mode")));
    return { kind: "format", format: declaredFixed(signed, total, whole, modes[0], modes[1]) };
  };
}

function directive(name: string, option: string): Routine {
  return (c, sequence: Sequence, count) => {
    const text = `HLS ${name}${isNone(count) ? "" : ` ${option}=${asConstant(c, count, option)}`}`;
    return { ...sequence, directives: [...(sequence.directives ?? []), { text, at: c.here.at }] };
  };
}

export const HARDWARE: Routines = {
  "pylog.plmap(function, *arrays, schedule=?)": plmap,
  "pylog.dot(a, b)": dot,
  "pylog.pl_fixed(bits, integer_bits, rounding=?, overflow=?)": fixed(true),
  "pylog.pl_ufixed(bits, integer_bits, rounding=?, overflow=?)": fixed(false),
  "pylog.pragma(text)"(c, text) {
    addPragma(c, textOf(text, "a pragma"));
    return NONE;
  },
  "range.pipeline(self, II=?)": directive("pipeline", "II"),
  "range.unroll(self, factor=?)": directive("unroll", "factor"),
};

// Broadcasting, array expressions, and assigning one array to another.
import { sameDim } from "#ir/dim.ts";
import * as e from "#ir/loops/expressions.ts";
import type { Format } from "#ir/loops/formats.ts";
import type { Expression } from "#ir/loops/kernel.ts";
import { formatShape, isConcrete } from "#ir/shape.ts";
import { valueError } from "#python/errors.ts";
import type { Compilation } from "../compilation.ts";
import { nest, probe } from "../flow/loops.ts";
import { shared } from "../numbers/ranges.ts";
import { settled, strong } from "../numbers/types.ts";
import { minus, type Size } from "../sizes.ts";
import {
  type ArrayValue,
  type Deferred,
  isArray,
  type Numeric,
  type Reader,
  type Staged,
  type Strided,
} from "../staged.ts";
import { asOperand } from "./sequences.ts";
import {
  allocate,
  copy,
  defer,
  fill,
  initialise,
  load,
  noteWrite,
  offsetOf,
  reading,
  stored,
} from "./storage.ts";

type Shape = readonly Size[];
export type Operand = ArrayValue | Numeric;

export function shapeOf(value: Operand): Shape {
  return isArray(value) ? value.shape : [];
}

/** Fails if the condition holds: now, if the shapes are constants. Each `%` in the message is one of them. */
export function failOnShapes(
  c: Compilation,
  condition: Expression,
  message: string,
  shapes: readonly Shape[],
): void {
  const sizes: Size[] = [];
  const texts = shapes.map((shape) =>
    formatShape(
      shape.map((size) =>
        typeof size === "number" ? size : { text: `{${sizes.push(size) - 1}}`, terms: [] },
      ),
    ),
  );
  const text = message.replace(/%/g, () => texts.shift() as string);
  if (shapes.every(isConcrete)) throw valueError(text);
  c.failIf(condition, "ValueError", { message: text, values: sizes.map((size) => c.index(size)) });
}

export function requireEqual(
  c: Compilation,
  x: Size,
  y: Size,
  message: string,
  shapes: readonly Shape[] = [[x], [y]],
): void {
  if (c.equal(x, y)) return;
  failOnShapes(c, e.compare(c.index(x), "ne", c.index(y)), message, shapes);
  c.here.facts = [...c.here.facts, minus(x, y), minus(y, x)];
}

function broadcastShapes(c: Compilation, left: Shape, right: Shape): Shape {
  const [long, short] = left.length < right.length ? [right, left] : [left, right];
  return long.map((x, axis) => {
    const y = short[axis - long.length + short.length] ?? 1;
    if (y === 1 || (x !== 1 && c.equal(x, y))) return x;
    if (c.equal(x, 1)) return y;
    if (c.equal(y, 1)) return x;
    const [first, second] = [c.index(x), c.index(y)];
    const clash = e.and(
      e.compare(first, "ne", second),
      e.and(e.compare(first, "ne", 1), e.compare(second, "ne", 1)),
    );
    failOnShapes(c, clash, "operands could not be broadcast together with shapes % %", [left, right]);
    return c.sizes.local(c.share(e.select(e.compare(first, "eq", 1), second, first)), { lows: [0] });
  });
}

/** Reads an operand at the indices of a shape that it is known to broadcast to. */
function stretched(c: Compilation, operand: Operand, shape: Shape): { read: Reader; cost: number } {
  if (!isArray(operand)) {
    const value = shared(c, operand);
    return { read: () => value, cost: 0 };
  }
  const added = shape.length - operand.shape.length;
  const maps = operand.shape.map((size, axis): ((index: Size) => Size) | undefined => {
    if (c.equal(size, shape[axis + added])) return undefined;
    if (c.equal(size, 1)) return () => 0;
    const stays = e.compare(c.index(size), "eq", 1);
    return (index) =>
      c.sizes.local(c.share(e.select(stays, e.index(0), c.index(index))), {
        lows: [0],
        highs: [minus(size, 1)],
      });
  });
  const isRepeated = added > 0 || maps.some(Boolean);
  const { read, cost } = reading(
    c,
    isRepeated && operand.kind === "deferred" && operand.cost > 2 ? stored(c, operand) : operand,
  );
  return {
    read: (indices) => read(maps.map((map, axis) => map?.(indices[axis + added]) ?? indices[axis + added])),
    cost,
  };
}

/** Applies a formula to numbers or, with broadcasting, to arrays. No array is computed yet. */
export function elementwise(
  c: Compilation,
  values: readonly Staged[],
  formula: (...items: Numeric[]) => Numeric,
  cost = 1,
): Operand {
  const operands = values.map((value) => asOperand(c, value));
  const arrays = operands.filter(isArray);
  if (arrays.length === 0) return formula(...(operands as Numeric[]));
  const shape = arrays.map((array) => array.shape).reduce((x, y) => broadcastShapes(c, x, y));
  const readers = operands.map((operand) => stretched(c, operand, shape));
  const samples = operands.map((operand, position) =>
    isArray(operand)
      ? strong(operand.format, e.variable("item", operand.format.scalar))
      : readers[position].read([]),
  );
  const format = settled(c, probe(c, [], () => formula(...samples)).result);
  const total = readers.reduce((sum, reader) => sum + reader.cost, cost);
  const result = defer(c, format, shape, total, (indices) =>
    formula(...readers.map(({ read }) => read(indices))),
  );
  return total > MAX_COST ? stored(c, result) : result;
}

/** An expression that has grown past this is computed, which bounds how deep fusion goes. */
const MAX_COST = 500;

export function castArray(c: Compilation, array: ArrayValue, format: Format): ArrayValue {
  return array.format === format ? array : copy(c, array, format);
}

/** Checks that the value broadcasts to the shape, less any leading axes of length 1, and reads it so. */
function spread(c: Compilation, value: Operand, shape: Shape): { read: Reader; cost: number } {
  const own = shapeOf(value);
  const padded = [...own.slice(0, Math.max(0, own.length - shape.length)).map(() => 1), ...shape];
  for (const [axis, size] of own.entries()) {
    const wanted = padded[axis + padded.length - own.length];
    if (c.equal(size, wanted) || c.equal(size, 1)) continue;
    const clash = e.and(e.compare(c.index(size), "ne", c.index(wanted)), e.compare(c.index(size), "ne", 1));
    failOnShapes(c, clash, "could not broadcast input array from shape % into shape %", [own, shape]);
  }
  const { read, cost } = stretched(c, value, padded);
  const zeros = padded.slice(shape.length).map(() => 0);
  return { read: (indices) => read([...zeros, ...indices]), cost };
}

export function broadcastTo(
  c: Compilation,
  value: Operand,
  shape: Shape,
  format = isArray(value) ? value.format : settled(c, value),
): Deferred {
  const { read, cost } = spread(c, value, shape);
  return defer(c, format, shape, cost, read);
}

/** `target[...] = value`, as if the value were read in full before anything is written. */
export function assignArray(c: Compilation, target: Strided, value: Operand): void {
  const { read } = spread(c, value, target.shape);
  const loops = (value.kind === "deferred" && !value.filled && value.nest) || nest;
  const [direct, outer] = [c.fork(), c.onLoad];
  let overlaps = false;
  c.visit(direct, () =>
    loops(c, target.shape, (indices) => {
      const own = offsetOf(target, indices);
      c.onLoad = (memory, offset) => {
        overlaps ||=
          c.memories.mayAlias(memory, target.memory) && !(memory === target.memory && sameDim(offset, own));
        outer?.(memory, offset);
      };
      initialise(c, target, indices, read(indices));
      c.onLoad = outer;
    }),
  );
  if (overlaps) {
    const spare = fill(c, allocate(c, target.format, target.shape, `${target.memory.name}_next`), read);
    fill(c, target, (indices) => load(c, spare, indices));
  } else c.here.block.push(direct.block);
  noteWrite(c, target);
}

// What both exports build from Moose's few shape ops: any move, any reduction and any contest.
import { addDims, type Dim } from "#ir/dim.ts";
import type { Attributes, Op } from "#ir/op.ts";
import { takeColumns } from "#ir/ops/columns.ts";
import { concatenate, indexAxis, type Range, resolveRange, slice } from "#ir/ops/indexing.ts";
import { atLeast2d, broadcastTo, expandDims, reshape, squeeze, transpose } from "#ir/ops/rearrange.ts";
import type { Axes } from "#ir/ops/reductions.ts";
import { resolveAxes, resolveAxis } from "#ir/ops/typing.ts";
import { broadcastShapes, elementCount, isConcrete, type Shape, sameShape } from "#ir/shape.ts";
import { type Constant, elementAt } from "#ir/tensor.ts";
import { NEEDS_SHAPES } from "#lower/passes/for-export.ts";
import { type Call, Inexpressible, type Ref, Script } from "./script.ts";

/** A range of more rows than this is cut from the flattened tensor, and not row by row. */
const FEW_ROWS = 4;

export function ranked({ shape }: Pick<Ref, "shape">): Shape {
  if (shape) return shape;
  throw new Inexpressible(
    "Moose lacks this op, and rewriting it needs the shape of its operand.",
    NEEDS_SHAPES,
  );
}

export function fixedLength(length: Dim): number {
  if (typeof length === "number") return length;
  throw new Inexpressible(
    "Moose lacks this op, and rewriting it needs an axis of fixed length.",
    NEEDS_SHAPES,
  );
}

export function joinedShape(operands: readonly Ref[]): Shape | null {
  const shapes = operands.map(({ shape }) => shape);
  return shapes.reduce((all, shape) => (all && shape && broadcastShapes(all, shape)) ?? null);
}

/** Pairs off neighbours until one is left, so that the depth is logarithmic. */
function knockout<Entrant>(entrants: readonly Entrant[], duel: (x: Entrant, y: Entrant) => Entrant): Entrant {
  let field = entrants;
  while (field.length > 1) {
    field = field.flatMap((left, position, all) =>
      position % 2 === 1 ? [] : [position + 1 < all.length ? duel(left, all[position + 1]) : left],
    );
  }
  return field[0];
}

export abstract class Expander {
  readonly script = new Script();
  /** The placement of the ops that are being written. */
  here = "";

  /** A shape as a value. */
  abstract shapeValue(shape: Shape): Ref;
  /** Dense zeros of the type of `like`. */
  abstract zeros(like: Ref, shape: Shape): Ref;
  /** A scalar of the type of `like`. */
  abstract number(like: Ref, value: number): Ref;
  /** Gives a selector for `choose`. */
  abstract less(x: Ref, y: Ref): Ref;
  abstract choose(selector: Ref, x: Ref, y: Ref): Ref;

  /** An op on this placement. By default its result is like its first operand. */
  op(operator: string, operands: readonly Ref[], more: Partial<Call> = {}): Ref {
    const [{ type, shape, isDense } = more as Ref] = operands;
    return this.script.write({ operator, operands, type, shape, isDense, placement: this.here, ...more });
  }

  /** Moose writes the result over its first operand, where that has the result's shape. */
  binary(operator: string, x: Ref, y: Ref): Ref {
    const shape = joinedShape([x, y]);
    const isInPlace = x.shape !== null && shape !== null && sameShape(x.shape, shape);
    return this.op(operator, [x, y], { shape, isDense: x.isDense && isInPlace });
  }

  negated(x: Ref): Ref {
    return this.binary("Mul", x, this.number(x, -1));
  }

  dense(x: Ref): Ref {
    return x.isDense || !x.shape ? x : this.binary("Add", this.zeros(x, x.shape), x);
  }

  broadcast(x: Ref, shape: Shape | null): Ref {
    return !x.shape || !shape || sameShape(x.shape, shape) ? x : this.binary("Add", this.zeros(x, shape), x);
  }

  reshape(x: Ref, shape: Shape): Ref {
    if (x.shape && sameShape(x.shape, shape)) return x;
    return this.op("Reshape", [this.dense(x), this.shapeValue(shape)], { shape, isDense: true });
  }

  expand(x: Ref, axes: readonly number[]): Ref {
    if (axes.length === 0) return x;
    const shape = x.shape && axes.reduce((dims: Shape, axis) => dims.toSpliced(axis, 0, 1), x.shape);
    const operand = ranksAtMost(x, 2) || !x.shape ? x : this.dense(x);
    return this.op("ExpandDims", [operand], { attributes: `axis = [${axes.join(", ")}]`, shape });
  }

  reversed(x: Ref): Ref {
    return ranksAtMost(x, 1)
      ? x
      : this.op("Transpose", [x], { shape: x.shape?.toReversed(), isDense: false });
  }

  row(x: Ref, axis: number, index: number): Ref {
    const attributes = `axis = ${axis}, index = ${index}`;
    return this.op("IndexAxis", [x], { attributes, shape: x.shape?.toSpliced(axis, 1) });
  }

  rows(x: Ref, axis: number): Ref[] {
    return Array.from({ length: fixedLength(ranked(x)[axis]) }, (_, index) => this.row(x, axis, index));
  }

  concatenate(parts: readonly Ref[], axis: number): Ref {
    if (parts.length === 1) return parts[0];
    const length = parts.map(({ shape }) => shape?.[axis] ?? null).reduce(addDims);
    const isDense = axis === 0 && parts.every((part) => part.isDense);
    return this.op("Concat", parts, {
      attributes: `axis = ${axis}`,
      shape: parts[0].shape?.with(axis, length),
      isDense,
    });
  }

  dot(x: Ref, y: Ref): Ref {
    const shape = x.shape && y.shape && [...x.shape.slice(0, -1), ...y.shape.slice(1)];
    if (!x.shape || x.shape.length <= 2) return this.op("Dot", [x, y], { shape, isDense: false });
    const matrix = this.reshape(x, [elementCount(x.shape.slice(0, -1)), x.shape[x.shape.length - 1]]);
    return this.reshape(this.dot(matrix, y), ranked({ shape }));
  }

  /** Sum, Mean or Squeeze. Moose reduces one axis at a time, or all. */
  reduce(operator: string, x: Ref, { axes }: Axes): Ref {
    if (axes === null) return this.op(operator, [x], { attributes: "", shape: [] });
    return this.axesOf(x, axes)
      .sort((a, b) => b - a)
      .reduce((rest, axis) => {
        const shape = rest.shape?.toSpliced(axis, 1);
        return this.op(operator, [rest], { attributes: `axis = ${axis}`, shape, isDense: false });
      }, x);
  }

  largest(candidates: readonly Ref[]): Ref {
    const shape = joinedShape(candidates);
    const alike = candidates.map((candidate) => this.broadcast(candidate, shape));
    return alike.length === 1 ? alike[0] : this.op("Maximum", alike, { isDense: false });
  }

  smallest(candidates: readonly Ref[]): Ref {
    return knockout(candidates, (x, y) => this.choose(this.less(y, x), y, x));
  }

  extreme(x: Ref, { axes }: Axes, seeks: "largest" | "smallest"): Ref {
    return resolveAxes(axes, ranked(x).length)
      .sort((a, b) => b - a)
      .reduce((rest, axis) => this[seeks](this.rows(rest, axis)), x);
  }

  /** The positions are numbers of the type of `like`. Moose's own Argmax wraps at 256. */
  argmax(x: Ref, axis: number, like: Ref): Ref {
    const entrants = this.rows(x, resolveAxis(axis, ranked(x).length)).map((value, index) => [
      value,
      this.broadcast(this.number(like, index), value.shape),
    ]);
    return knockout(entrants, (left, right) => {
      const rightWins = this.less(left[0], right[0]);
      return left.map((part, position) => this.choose(rightWins, right[position], part));
    })[1];
  }

  axesOf(x: Ref, axes: readonly number[], added = 0): number[] {
    return axes.some((axis) => axis < 0) ? resolveAxes(axes, ranked(x).length + added) : [...axes];
  }

  /** Any op that only moves elements; `undefined` for other ops. */
  move(op: Op, attributes: Attributes, operands: readonly Ref[], shape: Shape | null): Ref | undefined {
    const [x] = operands;
    const { axes = null } = attributes as Partial<Axes>;
    const axis = (): number => this.axesOf(x, [attributes.axis as number])[0];
    if (op === concatenate) return this.concatenate(operands, axis());
    if (op === broadcastTo) return this.broadcast({ ...x, shape: ranked(x) }, ranked({ shape }));
    if (op === transpose) return axes ? this.permuted(x, resolveAxes(axes, axes.length)) : this.reversed(x);
    if (op === reshape || op === squeeze || op === atLeast2d) return this.reshape(x, ranked({ shape }));
    if (op === expandDims)
      return this.expand(
        x,
        this.axesOf(x, axes ?? [], axes?.length).sort((a, b) => a - b),
      );
    if (op === indexAxis) {
      const index = attributes.index as number;
      return this.row(x, axis(), index < 0 ? index + fixedLength(ranked(x)[axis()]) : index);
    }
    if (op === slice)
      return (attributes.ranges as Range[]).reduce((rest, range, along) => this.cut(rest, along, range), x);
    if (op !== takeColumns) return undefined;
    const columns = attributes.columns as Constant;
    const positions = Array.from({ length: columns.shape[0] }, (_, at) => Number(elementAt(columns, at)));
    return this.gathered(x, 1, positions);
  }

  private gathered(x: Ref, axis: number, positions: readonly number[]): Ref {
    if (positions.length === 0) return this.zeros(x, ranked(x).with(axis, 0));
    return this.concatenate(
      positions.map((index) => this.expand(this.row(x, axis, index), [axis])),
      axis,
    );
  }

  /** Moose's text can slice only a vector. */
  private cut(x: Ref, axis: number, range: Range): Ref {
    const [start, stop, step] = range;
    if (!start && stop === null && step === 1) return x;
    const shape = ranked(x);
    const resolved = resolveRange(range, shape[axis]);
    const [first, count] = [resolved.first, resolved.count].map(fixedLength);
    if (shape.length === 1 && step > 0 && count > 0) {
      const attributes = `slice = {start = ${first}, end = ${first + (count - 1) * step + 1}, step = ${step}}`;
      return this.op("Slice", [x], { attributes, shape: [count] });
    }
    if (step !== 1 || count <= FEW_ROWS || !isConcrete(shape))
      return this.gathered(
        x,
        axis,
        Array.from({ length: count }, (_, index) => first + index * step),
      );
    const rest = shape.toSpliced(axis, 1);
    const flat = this.reshape(this.fronted(x, axis), [elementCount(shape)]);
    const [from, to] = [first, first + count].map((index) => index * elementCount(rest));
    const rows = this.reshape(this.cut(flat, 0, [from, to, 1]), [count, ...rest]);
    return this.permuted(rows, [...rest.keys()].map((other) => other + 1).toSpliced(axis, 0, 0));
  }

  /** Moose can only reverse all the axes. Twice, on blocks of them, that brings one to the front. */
  private fronted(x: Ref, axis: number): Ref {
    if (axis === 0) return x;
    const shape = ranked(x);
    if (shape.length === 2) return this.reversed(x);
    const [before, after] = [shape.slice(0, axis), shape.slice(axis + 1)].map((dims) => elementCount(dims));
    const backwards = this.reversed(this.reshape(x, [before, shape[axis], after]));
    const forwards = this.reversed(this.reshape(backwards, [after, elementCount([shape[axis], before])]));
    return this.reshape(forwards, [shape[axis], ...shape.toSpliced(axis, 1)]);
  }

  private permuted(x: Ref, axes: readonly number[]): Ref {
    // The axes at the end that are in order already need not move.
    const settled = axes.findLastIndex((axis, position) => axis > (axes[position + 1] ?? Infinity)) + 1;
    let [result, order] = [x, [...axes.keys()]];
    for (const axis of axes.slice(0, settled).reverse()) {
      result = this.fronted(result, order.indexOf(axis));
      order = [axis, ...order.filter((other) => other !== axis)];
    }
    return result;
  }
}

function ranksAtMost({ shape }: Ref, rank: number): boolean {
  return shape !== null && shape.length <= rank;
}

// From a flat position back to one index for each axis, as ARRAY_PARTITION needs arrays with all their axes.
import * as e from "#ir/loops/expressions.ts";
import type { Element, Expression } from "#ir/loops/kernel.ts";
import { denseLayout } from "#ir/loops/layout.ts";

/** The first and the last value of each loop variable whose bounds are fixed. */
export type Ranges = ReadonlyMap<Expression, readonly [number, number]>;

/** A constant has no `x`. */
interface Term {
  readonly factor: number;
  readonly x?: Expression;
}

function wholeNumber(x: Expression): number {
  return x.kind === "literal" ? Number(x.value) : Number.NaN;
}

function termsOf(x: Expression, factor = 1): Term[] {
  if (x.kind === "literal") return [{ factor: factor * wholeNumber(x) }];
  if (x.kind === "binary") {
    const [left, right] = x.operands;
    if (x.operator === "add" || x.operator === "sub")
      return [...termsOf(left, factor), ...termsOf(right, x.operator === "add" ? factor : -factor)];
    if (x.operator === "mul" && right.kind === "literal") return termsOf(left, factor * wholeNumber(right));
  }
  return [{ factor, x }];
}

function sumOf(terms: readonly Term[]): Expression {
  return terms.reduce<Expression>((sum, { factor, x = e.index(1) }) => {
    const part = e.mul(x, Math.abs(factor));
    return factor < 0 ? e.sub(sum, part) : e.add(sum, part);
  }, e.index(0));
}

/** An access that has the array's own strides, in any order, is to the array, a block of it or its transpose. */
function byStrides({ view, indices }: Element, shape: readonly number[]): Expression[] | undefined {
  const { strides } = denseLayout(shape);
  const [given, offset] = [view.strides.map(wholeNumber), wholeNumber(view.offset)];
  const sources = strides.map((stride, axis) => (given[axis] === stride ? axis : given.indexOf(stride)));
  if (given.length !== shape.length || new Set([...sources, -1]).size <= shape.length || !(offset >= 0))
    return undefined;
  return sources.map((source, axis) =>
    e.add(indices[source], Math.floor(offset / strides[axis]) % shape[axis]),
  );
}

/** The terms that are not multiples of the last axis make its index, if they are sure to stay inside it. */
function byTerms(terms: readonly Term[], shape: readonly number[], ranges: Ranges): Expression[] | undefined {
  const variables = terms.filter(({ x }) => x);
  const constant = terms.reduce((sum, { factor, x }) => sum + (x ? 0 : factor), 0);
  if (shape.length === 1) return [sumOf([...variables, { factor: constant }])];
  const length = shape[shape.length - 1];
  const inner = variables.filter(({ factor }) => factor % length !== 0);
  const [least, most] = [Math.min, Math.max].map((end) =>
    inner.reduce(
      (sum, { factor, x }) =>
        sum + end(...(ranges.get(x as Expression) ?? [Number.NaN]).map((value) => value * factor)),
      constant,
    ),
  );
  const rows = Math.floor(least / length);
  if (Math.floor(most / length) !== rows) return undefined;
  const outer = variables
    .filter((term) => !inner.includes(term))
    .map(({ factor, x }) => ({ factor: factor / length, x }));
  const before = byTerms([...outer, { factor: rows }], shape.slice(0, -1), ranges);
  return before && [...before, sumOf([...inner, { factor: constant - rows * length }])];
}

export function subscriptsOf(element: Element, shape: readonly number[], ranges: Ranges): Expression[] {
  const position = e.position(element);
  if (shape.length === 1) return [position];
  return (
    byStrides(element, shape) ??
    byTerms(termsOf(position), shape, ranges) ??
    denseLayout(shape).strides.map((stride, axis) => {
      const whole = stride === 1 ? position : e.div(position, stride);
      return axis === 0 ? whole : e.binary("rem", whole, shape[axis]);
    })
  );
}

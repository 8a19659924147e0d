// From a flat position back to one index for each axis, as ARRAY_PARTITION needs arrays with all their axes.
import * as e from "#ir/loops/expressions.ts";
import type { Element, Expression } from "#ir/loops/kernel.ts";
import { denseLayout } from "#ir/loops/layout.ts";

function wholeNumber(x: Expression): number {
  return x.kind === "literal" ? Number(x.value) : Number.NaN;
}

/** An access that has the array's own strides, in any order, is to the array, a block of it or its transpose. */
export function subscriptsOf(element: Element, shape: readonly number[]): Expression[] {
  if (shape.length === 1) return [e.position(element)];
  const { strides } = denseLayout(shape);
  const given = element.view.strides.map(wholeNumber);
  const offset = wholeNumber(element.view.offset);
  const sources = strides.map((stride, axis) => (given[axis] === stride ? axis : given.indexOf(stride)));
  const isDirect = given.length === shape.length && new Set([...sources, -1]).size > shape.length;
  if (isDirect && offset >= 0) {
    return sources.map((source, axis) =>
      e.add(element.indices[source], Math.floor(offset / strides[axis]) % shape[axis]),
    );
  }
  const position = e.position(element);
  return strides.map((stride, axis) => {
    const whole = stride === 1 ? position : e.div(position, stride);
    return axis === 0 ? whole : e.binary("rem", whole, shape[axis]);
  });
}

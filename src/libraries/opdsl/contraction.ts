// An op that is a matrix product in all but its subscripts becomes `dot`, and so is never unrolled.
import { add } from "#ir/ops/arithmetic.ts";
import { dot } from "#ir/ops/matrices.ts";
import { elementCount } from "#ir/shape.ts";
import { fixedAmong, knownShape, seenType } from "#libraries/kernels/placed/operands.ts";
import type { Expression } from "#libraries/pymoose/expression.ts";
import { permuted } from "#libraries/pymoose/numpy/shapes.ts";
import { converted, on, reshaped } from "#libraries/pymoose/numpy/tracing.ts";
import { type Definition, dimensionsIn, nameOf, type Settings, type Use } from "./definition.ts";

interface Factor {
  readonly value: Expression;
  readonly dimensions: readonly string[];
}

function arranged(value: Expression, from: readonly string[], to: readonly string[]): Expression {
  const order = to.map((dimension) => from.indexOf(dimension));
  return order.every((axis, at) => axis === at) ? value : permuted(value, order);
}

function inShape(value: Expression, shape: readonly number[]): Expression {
  return knownShape(value).join() === shape.join() ? value : reshaped(value, shape);
}

/** `undefined` unless the output adds up products of two tensors of its own dtype, with no batch dimension. */
export function recordContraction(
  { operands: declared, assignments }: Definition,
  settings: Settings,
  output: number,
  operands: readonly Expression[],
): Expression | undefined {
  const { target, steps, reduction } = assignments[output];
  const uses = steps.filter((step) => step.kind === "element");
  const calls = steps.filter((step) => step.kind === "call");
  const [product, ...others] = calls.filter(({ type }) => type === undefined);
  const isProduct =
    product === steps.at(-1) && product && others.length === 0 && nameOf(product.callee, settings) === "mul";
  if (!(isProduct && reduction && nameOf(reduction.callee, settings) === "add")) return undefined;
  const factorOf = (use: Use): Factor => ({
    value: operands[declared.findIndex(({ name }) => name === use.operand)],
    dimensions: dimensionsIn([use]),
  });
  const isPlain = (use: Use): boolean =>
    use.subscripts?.every(({ kind }) => kind === "dimension") !== false &&
    factorOf(use).dimensions.length === knownShape(factorOf(use).value).length;
  if (uses.length !== 2 || uses.length + calls.length < steps.length || ![target, ...uses].every(isPlain))
    return undefined;

  const [result, x, y] = [target, ...uses].map(factorOf);
  const { dtype } = seenType(result.value);
  const keepsType = calls.every(
    ({ type }) =>
      type === undefined ||
      type === dtype ||
      declared.some((each, at) => each.type === type && seenType(operands[at]).dtype === dtype),
  );
  const real = dtype.kind === "float" ? fixedAmong(operands) : dtype.kind === "int" ? dtype : undefined;
  const isShareable = ({ value }: Factor): boolean =>
    seenType(value).dtype === dtype && (value.dtype === real || value.placement.placement.kind !== "host");
  const [rows, columns] = [x, y].map(({ dimensions }) =>
    dimensions.filter((each) => result.dimensions.includes(each)),
  );
  const pairsUp =
    reduction.over.every((each) => x.dimensions.includes(each) && y.dimensions.includes(each)) &&
    result.dimensions.every((each) => rows.includes(each) !== columns.includes(each));
  if (!(real && keepsType && pairsUp && [result, x, y].every(isShareable))) return undefined;

  const extents = (of: Factor, dimensions: readonly string[]): number[] =>
    dimensions.map((each) => knownShape(of.value)[of.dimensions.indexOf(each)]);
  const matrix = (of: Factor, ...axes: (readonly string[])[]): Expression =>
    inShape(
      arranged(converted(of.value, real), of.dimensions, axes.flat()),
      axes.map((axis) => elementCount(extents(of, axis))),
    );
  const kept = [...rows, ...columns];
  const sums = inShape(
    on(dot, matrix(x, rows, reduction.over), matrix(y, reduction.over, columns)),
    extents(result, kept),
  );
  return on(add, arranged(sums, kept, result.dimensions), converted(result.value, real));
}

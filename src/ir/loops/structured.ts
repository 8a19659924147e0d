// The nests that most ops are made of: maps, reductions and copies.
import { elementBytes, uint } from "../dtype.ts";
import { elementCount } from "../shape.ts";
import * as e from "./expressions.ts";
import type { Expression, Literal } from "./kernel.ts";
import { broadcastLayout, denseLayout, type Layout } from "./layout.ts";
import {
  type Access,
  access,
  accessAs,
  type Formula,
  type Nest,
  type Space,
  type Stored,
  scalarOf,
} from "./nest.ts";

/** The nests that compute an op's result, to be run in order. */
export type Loops<A = unknown> = (
  operands: readonly Stored[],
  result: Stored,
  attributes: A,
) => readonly Nest[];

type Combine = (x: Expression, y: Expression) => Expression;

/** The tensor, broadcast over a nest with these extents. */
export function spread(tensor: Stored, extents: readonly number[]): Access {
  return access(tensor, broadcastLayout(denseLayout(tensor.shape), extents).strides);
}

/** Each element of the result from the operands' elements. The result may be one of the operands. */
export function map(
  name: string,
  operands: readonly Stored[],
  result: Stored,
  formula: Formula,
  extras?: Pick<Space, "parameters" | "cost">,
): Nest {
  const accesses = [...operands, result].map((tensor) => spread(tensor, result.shape));
  return { name, extents: result.shape, accesses, formula, ...extras };
}

export function mapping(name: string, formula: Formula, cost?: number): Loops {
  return (operands, result) => [map(name, operands, result, formula, { cost })];
}

/** How many operands one pass of a fold reads, so that a few kernels serve any number of them. */
const FOLD_WIDTH = 4;

/** Combines the operands from left to right. */
export function folding(name: string, combine: Combine): Loops {
  const formula: Formula = (values, b) => values.reduce((x, y) => b.let("partial", combine(x, y)));
  return (operands, result) => {
    const nests = [map(name, operands.slice(0, FOLD_WIDTH), result, formula)];
    for (let next = FOLD_WIDTH; next < operands.length; next += FOLD_WIDTH - 1) {
      nests.push(map(name, [result, ...operands.slice(next, next + FOLD_WIDTH - 1)], result, formula));
    }
    return nests;
  };
}

const first: Formula = ([x]) => x;

/** Sets `count` elements of the value's type, from the one at `offset`. */
export function fillRun(target: Stored, value: Literal, count: number, offset = 0): Nest {
  const accesses = [accessAs(value.type, target, [1], offset)];
  return { name: "fill", extents: [count], accesses, parameters: [value], formula: first };
}

export function fillWith(target: Stored, value: number | bigint): Nest {
  return fillRun(target, e.literal(scalarOf(target.dtype), value), elementCount(target.shape));
}

/** The two layouts have one shape. Elements move as bits, so dtypes of one size share a kernel. */
export function copy(source: Stored, from: Layout, target: Stored, to: Layout): Nest {
  const type = uint(8 * elementBytes(scalarOf(source.dtype)));
  return {
    name: "copy",
    extents: to.shape,
    accesses: [
      accessAs(type, source, from.strides, from.offset),
      accessAs(type, target, to.strides, to.offset),
    ],
    formula: first,
  };
}

/** Combines the elements of x, in order, into the elements of the result that broadcast to them. */
export function reduce(
  name: string,
  x: Stored,
  result: Stored,
  start: number | bigint,
  combine: Combine,
): Nest[] {
  const accesses = [spread(x, x.shape), spread(result, x.shape)];
  const formula: Formula = ([value, total]) => combine(total, value);
  return [fillWith(result, start), { name, extents: x.shape, accesses, accumulates: true, formula }];
}

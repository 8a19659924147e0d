// What the protocols take on trust about the size of fixed-point values. The clear computation checks it.
import type { Dim } from "#ir/dim.ts";
import { type FixedDType, headroom, WORD_BITS } from "#ir/dtype.ts";
import type { Graph, NodeId } from "#ir/graph.ts";
import { div } from "#ir/ops/arithmetic.ts";
import { decrypt } from "#ir/ops/ciphers.ts";
import { cast } from "#ir/ops/conversions.ts";
import { exp, log, log2, sqrt } from "#ir/ops/functions.ts";
import { type Axes, mean } from "#ir/ops/reductions.ts";
import { constant } from "#ir/ops/sources.ts";
import { resolveAxes } from "#ir/ops/typing.ts";
import { elementCount, type Shape } from "#ir/shape.ts";
import { floatsOf } from "#ir/tensor.ts";
import type { TensorType } from "#ir/type.ts";

/** `declared` sizes words by each dtype's integral bits; `full` by all that the ring has room for. */
export type Width = "declared" | "full";

/** Beyond this many fractional bits, the functions' tables and products no longer fit the ring. */
export const MAX_FUNCTION_FRACTION = 44;

/** Each counts integral bits: the value must be below that power of two in magnitude. */
function inputBits({ integral, fractional }: FixedDType, width: Width): number {
  return width === "full" ? headroom(fractional) : integral;
}

/** For a divisor, and the operand of a root or a logarithm. */
export function normalisedBits(dtype: FixedDType, width: Width): number {
  return Math.min(inputBits(dtype, width), 57);
}

function quotientBits(dtype: FixedDType, width: Width): number {
  return Math.min(normalisedBits(dtype, width), 64 - dtype.fractional);
}

/** For what is divided by a public integer, the sum inside a mean included. */
export function dividendBits({ fractional }: FixedDType): number {
  return Math.min(headroom(fractional), 124 - fractional);
}

export function exponentialBits(dtype: FixedDType, width: Width): number {
  return Math.min(inputBits(dtype, width), 44, 115 - 2 * dtype.fractional);
}

/** The values of a fixed-point constant. */
export function knownValues(graph: Graph, node: NodeId): Float64Array | undefined {
  const attributes = graph.match(node, constant);
  return attributes?.dtype?.kind === "fixed" ? floatsOf(attributes.value) : undefined;
}

/** How many elements each result of a reduction combines. */
export function reducedCount(shape: Shape, { axes }: Axes): Dim {
  return elementCount(resolveAxes(axes, shape.length).map((axis) => shape[axis]));
}

export interface Assumption {
  readonly resultBits: number;
  /** The result times this count must fit too. */
  readonly summed?: Dim;
  /** An operand that has a tighter limit than other values. */
  readonly operand?: { readonly position: number; readonly bits: number };
}

/** A value that nothing computes with needs no headroom, and may fill the whole ring as a plaintext can. */
function isOnlyDecoded(graph: Graph, node: NodeId): boolean {
  for (let user = node + 1; user < graph.size; user++) {
    if (graph.operands(user).includes(node) && graph.match(user, cast)?.dtype.kind !== "float") return false;
  }
  return true;
}

/** What lowering assumes of a node, were it of this dtype. */
export function assumption(graph: Graph, node: NodeId, dtype: FixedDType, width: Width): Assumption {
  const op = graph.op(node);
  const bits = normalisedBits(dtype, width);
  if (op === decrypt && width === "full" && isOnlyDecoded(graph, node))
    return { resultBits: WORD_BITS - 1 - dtype.fractional };
  if (op === cast || op === decrypt) return { resultBits: inputBits(dtype, width) };
  if (op === exp) return { resultBits: exponentialBits(dtype, width) };
  if (op === div && knownValues(graph, graph.operand(node, 1))) {
    return { resultBits: headroom(dtype.fractional), operand: { position: 0, bits: dividendBits(dtype) } };
  }
  if (op === div) {
    return { resultBits: quotientBits(dtype, width), operand: { position: 1, bits } };
  }
  const axes = graph.match(node, mean);
  if (axes) {
    const count = reducedCount((graph.signature(node).operandTypes[0] as TensorType).shape as Shape, axes);
    return { resultBits: dividendBits(dtype), summed: count };
  }
  const normalises = op === sqrt || op === log || op === log2;
  return { resultBits: headroom(dtype.fractional), operand: normalises ? { position: 0, bits } : undefined };
}

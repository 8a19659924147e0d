// The forward half of width analysis: how large each computed value can be, rounding included.
import type { Dim } from "#ir/dim.ts";
import { type DType, type FixedDType, fractionalBits, headroom, valueBits, WORD_BITS } from "#ir/dtype.ts";
import { type Graph, isPausePoint, type NodeId } from "#ir/graph.ts";
import { has, type Op } from "#ir/op.ts";
import { abs, add, addN, div, maximum, minimum, mul, neg, relu, sub } from "#ir/ops/arithmetic.ts";
import { cast } from "#ir/ops/conversions.ts";
import { exp, log, log2, sigmoid, softmax, sqrt } from "#ir/ops/functions.ts";
import { select } from "#ir/ops/indexing.ts";
import { mux } from "#ir/ops/logic.ts";
import { dot } from "#ir/ops/matrices.ts";
import { type Axes, argmax, max, mean, min, sum } from "#ir/ops/reductions.ts";
import { constant, fill } from "#ir/ops/sources.ts";
import { elementCount, type Shape } from "#ir/shape.ts";
import type { Task } from "#ir/task.ts";
import { elementAt } from "#ir/tensor.ts";
import type { TensorType } from "#ir/type.ts";
import { assumption, knownValues, normalisedBits, reducedCount, type Width } from "./ranges.ts";

export interface Bound {
  /** No element is larger in magnitude than this many units in the last place. */
  readonly magnitude: bigint;
  /** An integer that may have left its dtype, and so is right only modulo 2^bits. A bool always is one. */
  readonly wraps: boolean;
  /** The bits that a secret sharing of it needs. */
  readonly bits: number;
}

export function bitLength(value: bigint): number {
  return value <= 0n ? 0 : value.toString(2).length;
}

export function powerOfTwo(exponent: number): bigint {
  return 1n << BigInt(exponent);
}

export function largestOf(values: readonly bigint[]): bigint {
  let largest = 0n;
  for (const value of values) if (value > largest) largest = value;
  return largest;
}

/** A sign, and one bit of slack so that the value can be lifted into a wider ring. */
export function bitsFor(magnitude: bigint): number {
  return bitLength(magnitude - 1n) + 2;
}

/** A length that is not known yet may be anything that an index can reach. */
export function lengthBound(length: Dim): bigint {
  return typeof length === "number" ? BigInt(length) : powerOfTwo(32);
}

export function isSigned(dtype: DType): boolean {
  return dtype.kind === "int" ? dtype.signed : dtype.kind !== "bool";
}

interface Node {
  readonly graph: Graph;
  readonly node: NodeId;
  readonly dtype: DType;
  readonly fraction: number;
  readonly width: Width;
  readonly operands: readonly bigint[];
  readonly first: TensorType & { readonly shape: Shape };
}

/** `undefined` leaves the value as large as its dtype, or the protocol's assumption, allows. */
type Rule = (node: Node) => bigint | undefined;

const largest: Rule = ({ operands }) => largestOf(operands);
const total: Rule = ({ operands }) => operands.reduce((a, b) => a + b);

function rescaled(magnitude: bigint, shift: number): bigint {
  return shift >= 0 ? magnitude << BigInt(shift) : -(-magnitude >> BigInt(-shift));
}

function unitsAbove(value: number, fraction: number): bigint | undefined {
  const units = Math.ceil(value * 2 ** fraction);
  return Number.isFinite(units) ? BigInt(units) : undefined;
}

const constantBound: Rule = ({ graph, node, fraction }) => {
  const { value } = graph.match(node, constant) ?? {};
  const floats = knownValues(graph, node);
  if (floats)
    return unitsAbove(
      floats.reduce((a, b) => Math.max(a, Math.abs(b)), 0),
      fraction,
    );
  // A host's constant stands for its private data, whose size must not shape the messages.
  if (!value || (graph.placement(node).kind === "host" && value.shape.length > 0)) return undefined;
  let magnitude = 0n;
  for (let index = elementCount(value.shape) - 1; index >= 0; index--) {
    const element = BigInt(elementAt(value, index));
    if (element > magnitude || -element > magnitude) magnitude = element < 0n ? -element : element;
  }
  return magnitude;
};

const quotientBound: Rule = ({ graph, node, operands }) => {
  const divisors = knownValues(graph, graph.operand(node, 1));
  const least = divisors?.reduce((a, b) => (b === 0 ? a : Math.min(a, Math.abs(b))), Infinity);
  return least === undefined ? undefined : unitsAbove((Number(operands[0]) / least) * (1 + 2 ** -20) + 2, 0);
};

const logarithmBound: Rule = ({ dtype, fraction, width }) =>
  BigInt(Math.max(normalisedBits(dtype as FixedDType, width), fraction) + 1) << BigInt(fraction);

const RULES = new Map<Op, Rule>([
  ...[neg, abs, relu, maximum, minimum, max, min, mean].map((op): [Op, Rule] => [op, largest]),
  ...[add, sub, addN].map((op): [Op, Rule] => [op, total]),
  ...[sigmoid, softmax].map((op): [Op, Rule] => [op, ({ fraction }) => powerOfTwo(fraction) + 2n]),
  [constant, constantBound],
  [fill, ({ graph, node, fraction }) => rescaled(graph.match(node, fill)?.value ?? 0n, fraction)],
  [select, ({ operands }) => operands[0]],
  [mux, (node) => largest({ ...node, operands: node.operands.slice(1) })],
  [mul, ({ operands: [x, y], fraction }) => rescaled(x * y, -fraction)],
  [
    dot,
    ({ operands: [x, y], fraction, first: { shape } }) =>
      rescaled(x * y * lengthBound(shape[shape.length - 1]), -fraction),
  ],
  [
    sum,
    ({ graph, node, operands, first }) =>
      operands[0] * lengthBound(reducedCount(first.shape, graph.match(node, sum) as Axes)),
  ],
  [
    argmax,
    ({ graph, node, first }) => lengthBound(first.shape.at(graph.match(node, argmax)?.axis ?? 0) ?? null),
  ],
  [
    cast,
    ({ operands, fraction, first }) =>
      first.dtype.kind === "float"
        ? undefined
        : rescaled(operands[0], fraction - fractionalBits(first.dtype)),
  ],
  [div, quotientBound],
  [
    sqrt,
    ({ dtype, fraction, width }) =>
      powerOfTwo(Math.ceil(normalisedBits(dtype as FixedDType, width) / 2) + fraction) + 2n,
  ],
  [log, logarithmBound],
  [log2, logarithmBound],
]);

function fixedBound(node: Node, dtype: FixedDType, derived: bigint | undefined): Bound {
  const op = node.graph.op(node.node);
  // An approximation can overshoot a true result that just fits.
  const slack = op === div || op === exp ? 1 : 0;
  const { resultBits } = assumption(node.graph, node.node, dtype, node.width);
  const limit =
    powerOfTwo(resultBits + (resultBits < headroom(node.fraction) ? slack : 0) + node.fraction) - 1n;
  const magnitude = derived !== undefined && derived < limit ? derived : limit;
  return { magnitude, wraps: false, bits: Math.min(bitsFor(magnitude), WORD_BITS) };
}

const PASSES_ON_WRAPPING = new Set<Op>([mux, select]);

function integerBound(node: Node, derived: bigint | undefined, operandWraps: boolean): Bound {
  const { dtype, graph } = node;
  const op = graph.op(node.node);
  const bits = valueBits(dtype);
  const highest = powerOfTwo(isSigned(dtype) ? bits - 1 : bits) - 1n;
  const whole = isSigned(dtype) ? highest + 1n : highest;
  const isArithmetic = (has(op, "modular") && !has(op, "moves")) || op === abs || op === cast;
  const mayBeNegative = op === sub || op === neg || (op === cast && isSigned(node.first.dtype));
  const wraps =
    dtype.kind === "bool" ||
    bits === WORD_BITS ||
    (operandWraps && (has(op, "modular") || PASSES_ON_WRAPPING.has(op))) ||
    (isArithmetic && derived !== undefined && (derived > highest || (mayBeNegative && !isSigned(dtype))));
  if (wraps) return { magnitude: whole, wraps, bits };
  const magnitude = derived !== undefined && derived < whole ? derived : whole;
  return { magnitude, wraps, bits: bitsFor(magnitude) };
}

/** For floats, and for what is not a tensor. */
const UNBOUNDED: Bound = { magnitude: 0n, wraps: false, bits: WORD_BITS };

export function* findBounds(graph: Graph, width: Width): Task<Bound[]> {
  const bounds: Bound[] = [];
  for (let id = 0; id < graph.size; id++) {
    if (isPausePoint(id)) yield;
    const { op, type, operandTypes } = graph.signature(id);
    if (type.kind !== "tensor" || type.dtype.kind === "float") {
      bounds.push(UNBOUNDED);
      continue;
    }
    const { dtype } = type;
    const operands = graph.operands(id);
    const node: Node = {
      graph,
      node: id,
      dtype,
      fraction: fractionalBits(dtype),
      width,
      operands: operands.map((operand) => bounds[operand].magnitude),
      first: operandTypes[0] as Node["first"],
    };
    const derived = (has(op, "moves") ? largest : RULES.get(op))?.(node);
    const operandWraps = operands.some(
      (operand, position) => bounds[operand].wraps && (operandTypes[position] as TensorType).dtype === dtype,
    );
    bounds.push(
      dtype.kind === "fixed" ? fixedBound(node, dtype, derived) : integerBound(node, derived, operandWraps),
    );
  }
  return bounds;
}

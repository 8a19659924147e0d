import { FormatError } from "#formats/format-error.ts";
import type { Forest } from "#formats/onnx/forest.ts";
import { vector } from "#formats/onnx/tensors.ts";
import { bool } from "#ir/dtype.ts";
import { cast } from "#ir/ops/conversions.ts";
import { concatenate } from "#ir/ops/indexing.ts";
import { and, less, not, xor } from "#ir/ops/logic.ts";
import { dot } from "#ir/ops/matrices.ts";
import type { Task } from "#ir/task.ts";
import type { Expression } from "../../expression.ts";
import { type Builder, type Operand, widthOf } from "../builder.ts";
import { circuitOf } from "./circuit.ts";
import { cutFor } from "./thresholds.ts";

const GATES = { and, xor };
const MAX_SELECTOR = 1 << 24;

/** Which feature a node tests is part of a secret model, so its owner supplies a matrix that picks them. */
function pickSecretly(b: Builder, x: Operand, features: readonly number[]): Expression {
  const shape = [widthOf(x), features.length];
  if (shape[0] * shape[1] > MAX_SELECTOR) {
    throw new FormatError(
      `hiding which of ${shape[0]} features each of ${shape[1]} comparisons reads is over the limit of ${MAX_SELECTOR.toLocaleString("en")} pairs. Without an owner there is no such limit`,
    );
  }
  const bytes = new Uint8Array(shape[0] * shape[1]);
  for (const [column, feature] of features.entries()) bytes[feature * features.length + column] = 1;
  return b.call(dot, x, b.weight("features", { dtype: bool, shape, bytes }));
}

/** A row for each of x and a column for each leaf, which is 1 where that row reaches that leaf and else 0. */
export function* reachedLeaves(b: Builder, x: Operand, forest: Forest): Task<Expression> {
  const { dtype, weights } = b.target;
  const { comparisons, layers, leaves } = yield* circuitOf(forest, !weights.areSecret);
  const features = comparisons.map(({ feature }) => feature);
  const cuts = comparisons.map(({ threshold, inclusive }) =>
    cutFor(threshold, inclusive, b.type === "DOUBLE", dtype),
  );
  const tested = weights.areSecret ? pickSecretly(b, x, features) : b.columns(x, features);
  const below = b.call(less, tested, vector("thresholds", cuts));

  let wires = b.apply(concatenate, { axis: 1 }, below, b.call(not, below));
  for (const { gate, left, right } of layers) {
    yield;
    const outputs = b.call(GATES[gate], b.columns(wires, left), b.columns(wires, right));
    wires = b.apply(concatenate, { axis: 1 }, wires, outputs);
  }
  return b.apply(cast, { dtype }, b.columns(wires, leaves));
}

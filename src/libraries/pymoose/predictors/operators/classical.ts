// The operators of the domain ai.onnx.ml: linear models, tree ensembles and what scikit-learn puts around them.
import { FormatError } from "#formats/format-error.ts";
import { readForest } from "#formats/onnx/forest.ts";
import { type OnnxNode, Unsupported } from "#formats/onnx/node.ts";
import { type Known, transposed, vector } from "#formats/onnx/tensors.ts";
import { abs, add, div, mul, sub } from "#ir/ops/arithmetic.ts";
import { sigmoid, softmax, sqrt } from "#ir/ops/functions.ts";
import { equal, mux } from "#ir/ops/logic.ts";
import { dot } from "#ir/ops/matrices.ts";
import { expandDims } from "#ir/ops/rearrange.ts";
import { max, sum } from "#ir/ops/reductions.ts";
import type { Task } from "#ir/task.ts";
import { Expression } from "../../expression.ts";
import {
  type Builder,
  dimsOf,
  known,
  type Operand,
  type Operator,
  taking,
  unary,
  widthOf,
} from "../builder.ts";
import { reachedLeaves } from "../trees/evaluate.ts";
import { gather } from "./shapes.ts";

/** Scores as x · weights + offsets. No offsets at all means zeros. */
interface Affine {
  readonly weights: Known;
  readonly offsets: Known;
}

function applyAffine(b: Builder, x: Operand, { weights, offsets }: Affine): Operand {
  const { length } = offsets.values;
  if (length > 0 && length !== weights.shape[1])
    throw new FormatError(`it has ${length} ${offsets.name} for ${weights.shape[1]} scores`);
  const product = b.call(dot, x, weights);
  return length > 0 ? b.call(add, product, offsets) : product;
}

/** Two classes are often given one score s. The first class then gets `total` - s. */
function forTwoClasses({ weights, offsets }: Affine, total: number): Affine {
  const [rows, columns] = weights.shape;
  const values = new Float64Array(2 * rows).map(
    (_, i) => weights.values[(i >> 1) * columns] * (i % 2 ? 1 : -1),
  );
  const [offset = 0] = offsets.values;
  return {
    weights: { ...weights, shape: [rows, 2], values },
    offsets: vector(offsets.name, [total - offset, offset]),
  };
}

function classCount(node: OnnxNode, numbered: string): number {
  return node.ints(numbered, []).length + node.strings("classlabels_strings", []).length;
}

function transformOf(node: OnnxNode): "NONE" | "LOGISTIC" | "SOFTMAX" {
  return node.choice("post_transform", ["NONE", "LOGISTIC", "SOFTMAX"]);
}

function linearPart(node: OnnxNode, features: number, scores: number): Affine {
  const values = node.floats("coefficients");
  if (values.length !== scores * features || scores < 1) {
    throw new FormatError(
      `the input has ${features} features, but there are ${values.length} coefficients for ${scores === 1 ? "one score" : `${scores} scores`}. Check the initial_types that the model was exported with`,
    );
  }
  const weights = transposed({ name: "coefficients", shape: [scores, features], values });
  // skl2onnx writes a single zero for a model of several targets that has no intercept.
  const given = node.floats("intercepts", []);
  const intercepts = given.length === 1 ? new Float64Array(scores).fill(given[0]) : given;
  return { weights, offsets: vector("intercepts", intercepts) };
}

function linearClassifier(b: Builder, x: Operand): Operand {
  const { node } = b;
  node.ignore("multi_class");
  const [features, classes] = [widthOf(x), classCount(node, "classlabels_ints")];
  const hasOneScore =
    classes === 2 &&
    node.floats("coefficients").length === features &&
    node.floats("intercepts", []).length === 1;
  const affine = linearPart(node, features, hasOneScore ? 1 : classes);
  return applyAffine(b, x, hasOneScore ? forTwoClasses(affine, 0) : affine);
}

function votesOf(node: OnnxNode, values: Float64Array, columns: number): Affine {
  const weights = { name: "leaves", shape: [values.length / columns, columns], values };
  return { weights, offsets: vector("base_values", node.floats("base_values", [])) };
}

function* treeRegressor(b: Builder, x: Operand): Task<Operand> {
  const targets = b.node.int("n_targets", 1);
  const forest = yield* readForest(b.node, "target", widthOf(x), targets);
  const divisor = b.node.choice("aggregate_function", ["SUM", "AVERAGE"]) === "SUM" ? 1 : forest.trees;
  const votes = forest.votes.map((vote) => vote / divisor);
  return applyAffine(b, yield* reachedLeaves(b, x, forest), votesOf(b.node, votes, targets));
}

function* treeClassifier(b: Builder, x: Operand): Task<Operand> {
  const { node } = b;
  const classes = classCount(node, "classlabels_int64s");
  const forest = yield* readForest(node, "class", widthOf(x), classes);
  const reached = yield* reachedLeaves(b, x, forest);
  const affine = votesOf(node, forest.votes, classes);
  const hasOneScore = classes === 2 && node.ints("class_ids").every((id) => id === 0);
  if (!hasOneScore) return applyAffine(b, reached, affine);
  if (affine.offsets.values.length > 1) throw new Unsupported("having two base_values for one score");
  // As in ONNX Runtime, votes that are never negative are taken for probabilities.
  const isProbability =
    transformOf(node) === "NONE" && node.floats("class_weights").every((vote) => vote >= 0);
  return applyAffine(b, reached, forTwoClasses(affine, isProbability ? 1 : 0));
}

/** The second half of each model's node. */
export const postTransform: Operator = unary((b, scores) => {
  const transform = transformOf(b.node);
  if (transform === "NONE") return scores;
  return transform === "LOGISTIC" ? b.call(sigmoid, scores) : b.apply(softmax, { axis: 1 }, scores);
});

function normaliser(b: Builder, x: Operand): Operand {
  const norm = b.node.choice("norm", ["MAX", "L1", "L2"]);
  widthOf(x);
  const made = x instanceof Expression ? x : undefined;
  if (norm === "L1" && made?.op === softmax && made.settings.axis === 1) return x;
  const axes = { axes: [1] };
  const dividedBy = (divisor: Operand): Operand => b.call(div, x, b.apply(expandDims, axes, divisor));
  // Sigmoids are positive, so one unit in the last place keeps their sum from zero without a test.
  if (norm === "L1" && made?.op === sigmoid)
    return dividedBy(b.call(add, b.apply(sum, axes, x), 2 ** -b.target.dtype.fractional));
  const measured = norm === "MAX" ? x : norm === "L1" ? b.call(abs, x) : b.call(mul, x, x);
  const size = b.apply(norm === "MAX" ? max : sum, axes, measured);
  // A row whose norm is zero stays as it is.
  const safe = b.call(mux, b.call(equal, size, 0), 1, size);
  return dividedBy(norm === "L2" ? b.call(sqrt, safe) : safe);
}

/** Each of these gives scores, to which `postTransform` is applied. A classifier's second output is those. */
export const MODEL_OPERATORS = {
  LinearRegressor: unary((b, x) =>
    applyAffine(b, x, linearPart(b.node, widthOf(x), b.node.int("targets", 1))),
  ),
  LinearClassifier: unary(linearClassifier),
  TreeEnsembleRegressor: unary(treeRegressor),
  TreeEnsembleClassifier: unary(treeClassifier),
} satisfies Record<string, Operator>;

export const CLASSICAL_OPERATORS: Record<string, Operator> = {
  ...MODEL_OPERATORS,
  Scaler: unary((b, x) => {
    const listed = (name: string): Known => vector(name, b.node.floats(name));
    return b.call(mul, b.call(sub, x, listed("offset")), listed("scale"));
  }),
  Normalizer: unary(normaliser),
  // Fixed point has no NaN, so there is nothing to replace.
  Imputer: unary(({ node }, x) => {
    node.ignore("imputed_value_floats");
    if (!Number.isNaN(node.float("replaced_value_float", 0)))
      throw new Unsupported("replacing anything but NaN");
    return x;
  }),
  ArrayFeatureExtractor: taking(2, 2, (b, [x, indices]) =>
    gather(b, x, vector("indices", known(indices, "indices").values), dimsOf(x).length - 1),
  ),
  // It only labels the columns.
  ZipMap: unary(({ node }, x) => {
    node.ignore("classlabels_int64s", "classlabels_strings");
    return x;
  }),
};

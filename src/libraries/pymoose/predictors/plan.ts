// Which nodes of a model make its prediction, and what kind of predictor that is.
import { FormatError } from "#formats/format-error.ts";
import { elementTypeOf, inputOf, MAX_ROW, type ModelInput, quoted } from "#formats/onnx/model.ts";
import { OnnxNode } from "#formats/onnx/node.ts";
import {
  type AttributeProto,
  elementTypeName,
  type ModelProto,
  type NodeProto,
  type TensorProto,
} from "#formats/onnx/schema.ts";
import type { Operator } from "./builder.ts";
import { ARITHMETIC_OPERATORS } from "./operators/arithmetic.ts";
import { CLASSICAL_OPERATORS, MODEL_OPERATORS, postTransform } from "./operators/classical.ts";
import { LAYER_OPERATORS } from "./operators/layers.ts";
import { SHAPE_OPERATORS } from "./operators/shapes.ts";

const STANDARD = new Map(Object.entries({ ...ARITHMETIC_OPERATORS, ...LAYER_OPERATORS, ...SHAPE_OPERATORS }));

/** By domain, and then by name. */
export const OPERATORS: ReadonlyMap<string, ReadonlyMap<string, Operator>> = new Map([
  ["", STANDARD],
  ["ai.onnx", STANDARD],
  ["ai.onnx.ml", new Map(Object.entries(CLASSICAL_OPERATORS))],
]);

const MAX_NODES = 100_000;
const MAX_INPUTS = 10_000;
const PRODUCTS = new Set(["MatMul", "Gemm"]);

/** A value's name. Scores before their post-transform have none in the model, and go by their node. */
export type Name = string | OnnxNode;

export interface Step {
  readonly position: number;
  readonly node: OnnxNode;
  /** Missing if we have none for this node, or for this output of it. */
  readonly operator?: Operator;
  readonly inputs: readonly Name[];
  readonly output: Name;
  /** The element type that ONNX computes it in. */
  readonly type: string;
}

/** The steps that lead from one value to another, in order. */
export interface Stage {
  readonly from: Name;
  readonly to: Name;
  readonly steps: readonly Step[];
}

export interface Plan {
  /** The name of its class in `pymoose.predictors`. */
  readonly kind: string;
  readonly input: ModelInput;
  /** The shape of one row of input. A width that the model leaves open is the least that its weights imply. */
  readonly row: ModelInput["row"];
  readonly initializers: ReadonlyMap<Name, TensorProto>;
  /** Moose's `predictor_fn` and `post_transform`. */
  readonly scoring: Stage;
  readonly finishing: Stage;
}

function isModel({ proto }: OnnxNode): boolean {
  return Object.hasOwn(MODEL_OPERATORS, proto.op_type);
}

function resultType({ op_type: operator, domain, attribute }: NodeProto, computedIn: string): string {
  if (operator === "Cast") return elementTypeName(attribute.find(({ name }) => name === "to")?.i ?? 0);
  if (operator === "ArgMax" || operator === "Shape") return "INT64";
  if (/^(Less|Greater|Equal|Constant)/.test(operator)) return "UNDEFINED";
  return domain === "ai.onnx.ml" && !/^(ArrayFeatureExtractor|Imputer)$/.test(operator)
    ? "FLOAT"
    : computedIn;
}

/** A step for each value that the graph computes. */
function stepsOf(model: ModelProto, input: ModelInput, initializers: Plan["initializers"]): Map<Name, Step> {
  const opset = model.opset_import.find(({ domain }) => OPERATORS.get(domain) === STANDARD)?.version;
  const steps = new Map<Name, Step>();
  const exists = (name: Name): boolean => steps.has(name) || initializers.has(name) || name === input.name;
  const typeOf = (name: string): string => {
    const step = steps.get(name);
    if (step) return resultType(step.node.proto, step.type);
    return name === input.name ? input.type : elementTypeName(initializers.get(name)?.data_type ?? 0);
  };
  if (model.graph.node.length > MAX_NODES)
    throw new FormatError(`the model is over the limit of ${MAX_NODES.toLocaleString("en")} nodes`);
  for (const proto of model.graph.node) {
    const node = new OnnxNode(proto, opset ?? Infinity);
    const missing = proto.input.find((name) => name !== "" && !exists(name));
    if (missing !== undefined)
      throw new FormatError(`${node.description} reads ${quoted(missing)}, which nothing before it makes`);
    if (proto.input.length > MAX_INPUTS)
      throw new FormatError(
        `${node.description} is over the limit of ${MAX_INPUTS.toLocaleString("en")} inputs`,
      );
    const type =
      proto.input.map(typeOf).find((each) => each !== "UNDEFINED" && each !== "BOOL") ?? "UNDEFINED";
    const add = (output: Name, inputs: readonly Name[], operator: Operator | undefined): void => {
      if (exists(output))
        throw new FormatError(`${node.description} makes ${quoted(String(output))} a second time`);
      if (output !== "") steps.set(output, { node, type, position: steps.size, operator, inputs, output });
    };
    const operator = OPERATORS.get(proto.domain)?.get(proto.op_type);
    const hasTransform = operator && isModel(node);
    const main = hasTransform && proto.op_type.endsWith("Classifier") ? 1 : 0;
    if (hasTransform) add(node, proto.input, operator);
    for (const [position, output] of proto.output.entries()) {
      if (position === main && hasTransform) add(output, [node], postTransform);
      else add(output, proto.input, position === main ? operator : undefined);
    }
  }
  return steps;
}

function stage(steps: ReadonlyMap<Name, Step>, from: Name, to: Name): Stage {
  const needed = new Set([to]);
  for (const name of needed)
    if (name !== from) for (const input of steps.get(name)?.inputs ?? []) needed.add(input);
  return {
    from,
    to,
    steps: [...steps.values()].filter(({ output }) => output !== from && needed.has(output)),
  };
}

/** A predictor gives scores, so outputs that hold labels are passed over. */
function chooseOutput({ graph }: ModelProto, wanted: string | undefined): string {
  const listed = (outputs: typeof graph.output): string =>
    outputs
      .slice(0, 5)
      .map(({ name }) => quoted(name))
      .join(", ");
  if (wanted !== undefined) {
    if (graph.output.some(({ name }) => name === wanted)) return wanted;
    throw new FormatError(`the model has no output ${quoted(wanted)}: it has ${listed(graph.output)}`);
  }
  const scores = graph.output.filter((output) => !/INT|STRING|BOOL/.test(elementTypeOf(output)));
  if (scores.length === 1) return scores[0].name;
  if (scores.length > 1)
    throw new FormatError(
      `the model has several outputs: ${listed(scores)}. Choose one with from_onnx's output=`,
    );
  throw new FormatError("the model has no output of scores, and a predictor does not give labels");
}

function kindOf({ graph, producer_name: producer }: ModelProto, { steps }: Stage): string {
  const model = steps.findLast(({ node }) => isModel(node));
  if (model) return model.node.proto.op_type;
  if (producer !== "skl2onnx") return "NeuralNetwork";
  const layers = steps.filter(({ node }) => PRODUCTS.has(node.proto.op_type)).length;
  const classifies = graph.node.some(({ op_type: operator }) =>
    ["ArgMax", "ZipMap", "Binarizer"].includes(operator),
  );
  return (layers > 1 ? "MLP" : "Linear") + (classifies ? "Classifier" : "Regressor");
}

/** The value that holds the scores before their post-transform: the last model's, or the last layer's. */
function rawScores({ steps, to }: Stage): Name {
  const last = steps.findLast(({ node, output }) => output === node || PRODUCTS.has(node.proto.op_type));
  if (!last || last.output === last.node) return last?.output ?? to;
  const bias = steps.find(({ node, inputs }) => node.proto.op_type === "Add" && inputs.includes(last.output));
  return (bias ?? last).output;
}

/** Read from the first node that has a weight for each feature. */
function impliedWidth({ steps }: Stage, initializers: Plan["initializers"]): number {
  const widths = steps.map(({ node: { proto } }): number | undefined => {
    const attribute = (name: string): AttributeProto | undefined =>
      proto.attribute.find((each) => each.name === name);
    if (PRODUCTS.has(proto.op_type))
      return initializers.get(proto.input[1])?.dims[attribute("transB")?.i ? 1 : 0];
    const coefficients = attribute("coefficients")?.floats.length;
    const scores = attribute("targets")?.i || attribute("intercepts")?.floats.length || 1;
    const tested = attribute("nodes_featureids")?.ints.reduce(
      (most, feature) => Math.max(most, feature + 1),
      1,
    );
    return coefficients ? coefficients / scores : (tested ?? attribute("offset")?.floats.length);
  });
  const width = widths.find((each) => each !== undefined) ?? 0;
  if (Number.isInteger(width) && width > 0 && width <= MAX_ROW) return width;
  throw new FormatError(
    "the model does not say how many features it takes. Export it with a shape such as [None, 4]",
  );
}

/** The output and the kind are found from the graph, unless they are chosen. */
export function planOf(model: ModelProto, choice: { output?: string; kind?: string } = {}): Plan {
  const input = inputOf(model);
  const initializers = new Map<Name, TensorProto>(
    model.graph.initializer.map((tensor) => [tensor.name, tensor]),
  );
  const steps = stepsOf(model, input, initializers);
  let output: Name = chooseOutput(model, choice.output);
  const whole = stage(steps, input.name, output);
  const readsInput = (part: Stage): boolean => part.steps.some(({ inputs }) => inputs.includes(input.name));
  if (!readsInput(whole))
    throw new FormatError(`the output ${quoted(output)} is not computed from the input`);
  const kind = choice.kind ?? kindOf(model, whole);

  // skl2onnx ends a regressor by putting all its targets in one column. Moose keeps a row for each input.
  const last = steps.get(output) as Step;
  if (kind === "MLPRegressor" && last.node.proto.op_type === "Reshape") [output] = last.inputs;
  const wanted = kind === "NeuralNetwork" ? output : rawScores(whole);
  const scores = readsInput(stage(steps, wanted, output)) ? output : wanted;
  return {
    kind,
    input,
    row: input.row.length === 1 && input.row[0] === null ? [impliedWidth(whole, initializers)] : input.row,
    initializers,
    scoring: stage(steps, input.name, scores),
    finishing: stage(steps, scores, output),
  };
}

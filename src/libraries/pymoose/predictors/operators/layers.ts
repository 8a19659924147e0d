// The layers of neural networks, as they behave in inference.
import { FormatError } from "#formats/format-error.ts";
import { Unsupported } from "#formats/onnx/node.ts";
import { type Known, transposed } from "#formats/onnx/tensors.ts";
import { abs, add, div, minimum, mul, neg, relu, sub } from "#ir/ops/arithmetic.ts";
import { exp, log, sigmoid, softmax, sqrt } from "#ir/ops/functions.ts";
import { dot } from "#ir/ops/matrices.ts";
import { expandDims, transpose } from "#ir/ops/rearrange.ts";
import { mean } from "#ir/ops/reductions.ts";
import { resolveAxis } from "#ir/ops/typing.ts";
import { Expression } from "../../expression.ts";
import { type Builder, dimsOf, known, type Operand, type Operator, taking, unary } from "../builder.ts";
import { clip, logSumExp } from "./arithmetic.ts";
import { arrange, flatten } from "./shapes.ts";

const EPSILON = 1e-5;

function scaled(b: Builder, x: Operand, factor: number): Operand {
  if (factor === 1) return x;
  if (x instanceof Expression) return b.call(mul, x, factor);
  return { ...x, values: x.values.map((value) => value * factor) };
}

function gemm(
  b: Builder,
  [left, right]: readonly Operand[],
  [bias]: readonly (Operand | undefined)[],
): Operand {
  const oriented = (x: Operand, attribute: string): Operand => {
    if (dimsOf(x).length !== 2) throw new FormatError("it needs two matrices");
    if (b.node.int(attribute, 0) === 0) return x;
    return x instanceof Expression ? b.apply(transpose, { axes: null }, x) : transposed(x);
  };
  const [alpha, beta] = [b.node.float("alpha", 1), b.node.float("beta", 1)];
  const product = b.call(dot, oriented(left, "transA"), scaled(b, oriented(right, "transB"), alpha));
  return bias ? b.call(add, product, scaled(b, bias, beta)) : product;
}

/** Before version 13 these took all the axes from `axis` on as one. */
function alongAxis(formula: (b: Builder, x: Operand, axis: number) => Operand): Operator {
  return unary((b, x) => {
    const [dims, isOld] = [dimsOf(x), b.node.opset < 13];
    const axis = resolveAxis(b.node.int("axis", isOld ? 1 : -1), dims.length);
    if (!isOld || axis === dims.length - 1) return formula(b, x, axis);
    return arrange(b, formula(b, flatten(b, x, axis), 1), dims);
  });
}

function logSoftmax(b: Builder, x: Operand, axis: number): Operand {
  return b.call(sub, x, b.apply(expandDims, { axes: [axis] }, logSumExp(b, x, [axis])));
}

/** x where it is positive, and elsewhere a function of it that is zero at zero. */
function belowZero(b: Builder, x: Operand, formula: (negative: Operand) => Operand): Operand {
  const negative = b.call(minimum, x, 0);
  return b.call(add, b.call(sub, x, negative), formula(negative));
}

function elu(b: Builder, x: Operand, alpha: number): Operand {
  return belowZero(b, x, (negative) => scaled(b, b.call(sub, b.call(exp, negative), 1), alpha));
}

function hardSigmoid(b: Builder, x: Operand, alpha: number, beta: number): Operand {
  return clip(b, b.call(add, scaled(b, x, alpha), beta), 0, 1);
}

/** Its four vectors come down to one factor and one addend for each channel. */
function batchNormalisation(b: Builder, [x, ...given]: readonly Operand[]): Operand {
  b.node.ignore("momentum");
  b.node.insist("training_mode", 0);
  b.node.insist("spatial", 1);
  const [epsilon, dims] = [b.node.float("epsilon", EPSILON), dimsOf(x)];
  const [scale, bias, centre, variance] = given.map((operand) => known(operand, "statistics").values);
  if ([scale, bias, centre, variance].some(({ length }) => length !== dims[1]))
    throw new FormatError("it needs one scale, bias, mean and variance for each channel");
  const factors = scale.map((value, channel) => value / Math.sqrt(variance[channel] + epsilon));
  const addends = bias.map((value, channel) => value - centre[channel] * factors[channel]);
  const shape = [scale.length, ...dims.slice(2).map(() => 1)];
  const perChannel = (name: string, values: Float64Array): Known => ({ name, shape, values });
  return b.call(add, b.call(mul, x, perChannel("scale", factors)), perChannel("bias", addends));
}

function layerNormalisation(b: Builder, x: Operand, scale: Operand, bias: Operand | undefined): Operand {
  b.node.ignore("stash_type");
  const dims = dimsOf(x);
  const axes = { axes: [...dims.keys()].slice(resolveAxis(b.node.int("axis", -1), dims.length)) };
  const average = (of: Operand): Operand => b.apply(expandDims, axes, b.apply(mean, axes, of));
  const centred = b.call(sub, x, average(x));
  const variance = b.call(add, average(b.call(mul, centred, centred)), b.node.float("epsilon", EPSILON));
  const result = b.call(mul, b.call(div, centred, b.call(sqrt, variance)), scale);
  return bias ? b.call(add, result, bias) : result;
}

export const LAYER_OPERATORS: Record<string, Operator> = {
  MatMul: taking(2, 2, (b, [x, y]) => {
    if (dimsOf(y).length > 2) throw new Unsupported("a stack of matrices as the second factor");
    return b.call(dot, x, y);
  }),
  Gemm: taking(2, 3, gemm),
  Relu: unary((b, x) => b.call(relu, x)),
  LeakyRelu: unary((b, x) => belowZero(b, x, (negative) => scaled(b, negative, b.node.float("alpha", 0.01)))),
  PRelu: taking(2, 2, (b, [x, slope]) => belowZero(b, x, (negative) => b.call(mul, negative, slope))),
  Elu: unary((b, x) => elu(b, x, b.node.float("alpha", 1))),
  Selu: unary((b, x) =>
    scaled(b, elu(b, x, b.node.float("alpha", 1.67326319)), b.node.float("gamma", 1.05070102)),
  ),
  Sigmoid: unary((b, x) => b.call(sigmoid, x)),
  Tanh: unary((b, x) => b.call(sub, scaled(b, b.call(sigmoid, scaled(b, x, 2)), 2), 1)),
  HardSigmoid: unary((b, x) => hardSigmoid(b, x, b.node.float("alpha", 0.2), b.node.float("beta", 0.5))),
  HardSwish: unary((b, x) => b.call(mul, x, hardSigmoid(b, x, 1 / 6, 0.5))),
  Softsign: unary((b, x) => b.call(div, x, b.call(add, b.call(abs, x), 1))),
  // In this form the exponential cannot overflow.
  Softplus: unary((b, x) =>
    b.call(add, b.call(relu, x), b.call(log, b.call(add, b.call(exp, b.call(neg, b.call(abs, x))), 1))),
  ),
  Softmax: alongAxis((b, x, axis) => b.apply(softmax, { axis }, x)),
  LogSoftmax: alongAxis(logSoftmax),
  Dropout: taking(1, 3, (b, [x], [, training]) => {
    b.node.ignore("ratio", "seed");
    if (training && known(training, "training_mode").values[0] !== 0) throw new Unsupported("training_mode");
    return x;
  }),
  BatchNormalization: taking(5, 5, batchNormalisation),
  LayerNormalization: taking(2, 3, (b, [x, scale], [bias]) => layerNormalisation(b, x, scale, bias)),
};

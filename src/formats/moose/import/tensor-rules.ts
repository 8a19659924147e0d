// Operators that compute on tensors of any kind, and those that rearrange them.
import { variable } from "#ir/dim.ts";
import { bool, type DType } from "#ir/dtype.ts";
import type { NodeId } from "#ir/graph.ts";
import type { NoAttributes, Op, Attributes as OpAttributes } from "#ir/op.ts";
import { abs, add, addN, div, maximum, mul, neg, relu, sub } from "#ir/ops/arithmetic.ts";
import { cast } from "#ir/ops/conversions.ts";
import { diagonal, topBit } from "#ir/ops/foreign.ts";
import { exp, log, log2, sigmoid, softmax, sqrt } from "#ir/ops/functions.ts";
import { concatenate, count, indexAxis, type Range, select, slice } from "#ir/ops/indexing.ts";
import { and, equal, greater, less, mux, not, or, xor } from "#ir/ops/logic.ts";
import { dot, inverse } from "#ir/ops/matrices.ts";
import { atLeast2d, broadcastTo, expandDims, reshape, squeeze, transpose } from "#ir/ops/rearrange.ts";
import { type Axes, argmax, mean, sum } from "#ir/ops/reductions.ts";
import { constant, fill, shapeOf } from "#ir/ops/sources.ts";
import { constantOf, floatTensor } from "#ir/tensor.ts";
import type { Attributes } from "./attributes.ts";
import type { Rule, Rules, Site } from "./site.ts";

const LEAST_INDEX = -(2 ** 32);

export function castTo(site: Site, node: NodeId, dtype: DType): NodeId {
  return site.dtypeOf(node) === dtype ? node : site.add(cast, { dtype }, [node]);
}

export function scalar(site: Site, value: bigint, dtype: DType): NodeId {
  return site.add(fill, { value, dtype, shape: [] }, []);
}

/** Moose asks only that fixed-point operands agree in their fractional bits. */
function agreeing(site: Site, operands: readonly NodeId[]): NodeId[] {
  const [first] = operands.map((operand) => site.dtypeOf(operand));
  return operands.map((operand) => {
    const dtype = site.dtypeOf(operand);
    const isAlike = dtype.kind === "fixed" && first.kind === "fixed" && dtype.fractional === first.fractional;
    return isAlike ? castTo(site, operand, first) : operand;
  });
}

function plain(count: Rule[0], op: Op<NoAttributes>, onBits = op): Rule {
  return [
    count,
    (site) =>
      site.add(site.dtypeOf(site.operands[0]) === bool ? onBits : op, {}, agreeing(site, site.operands)),
  ];
}

function unary<A extends OpAttributes>(op: Op<A>, read: (attributes: Attributes) => NoInfer<A>): Rule {
  return [1, (site) => site.add(op, read(site.attributes), site.operands)];
}

export function axesOf(attributes: Attributes): Axes {
  return { axes: attributes.has("axis") ? [attributes.whole("axis")] : null };
}

/** The axis's length, which Moose cannot infer, is known here. */
function contestAxis(attributes: Attributes): { axis: number } {
  attributes.whole("upmost_index");
  return { axis: attributes.whole("axis") };
}

/** Moose cuts from `start` to `end` first, and only then walks the cut, backwards if the step is negative. */
function sliced(site: Site): NodeId {
  const ranges = site.attributes.records("slice", (record): Range => {
    const [start, end] = [record.whole("start", LEAST_INDEX), record.optional("end", LEAST_INDEX)];
    return [start, end ?? null, record.optional("step", LEAST_INDEX) ?? 1];
  });
  if (ranges.length === 0) site.fail("Slice needs a range.");
  if (ranges.every(([, , step]) => step >= 0)) return site.add(slice, { ranges }, site.operands);
  const cut = site.add(
    slice,
    { ranges: ranges.map(([start, end]): Range => [start, end, 1]) },
    site.operands,
  );
  return site.add(slice, { ranges: ranges.map(([, , step]): Range => [null, null, step]) }, [cut]);
}

/** Ring elements compare by the sign of their difference. */
function comparison(op: Op<NoAttributes>): Rule {
  return [
    2,
    (site) => {
      const operands = agreeing(site, site.operands);
      if (site.dtypeOf(operands[0]).kind !== "ring") return site.add(op, {}, operands);
      return site.add(topBit, {}, [site.add(sub, {}, op === less ? operands : operands.toReversed())]);
    },
  ];
}

function filled(value: bigint): Rule {
  return [1, (site) => site.add(fill, { value, dtype: site.dtype() }, site.operands)];
}

export const TENSOR_RULES: Rules = {
  Abs: plain(1, abs),
  Add: plain(2, add, xor),
  AddN: plain("any", addN),
  And: plain(2, and),
  Div: plain(2, div),
  Dot: plain(2, dot),
  Exp: plain(1, exp),
  Inverse: plain(1, inverse),
  Log: plain(1, log),
  Log2: plain(1, log2),
  Maximum: plain("any", maximum),
  Mul: plain(2, mul, and),
  Neg: plain(1, neg, not),
  Or: plain(2, or),
  Relu: plain(1, relu),
  Sigmoid: plain(1, sigmoid),
  Sqrt: plain(1, sqrt),
  Sub: plain(2, sub, xor),
  Xor: plain(2, xor),
  Diag: plain(1, diagonal),
  Less: comparison(less),
  Greater: comparison(greater),
  Equal: [
    2,
    (site) => castTo(site, site.add(equal, {}, agreeing(site, site.operands)), site.type.dtype ?? bool),
  ],
  Pow2: [
    1,
    (site) => {
      const [x] = site.operands;
      const value = constantOf(floatTensor([], [Math.LN2]));
      const dtype = site.dtypeOf(x);
      if (dtype.kind !== "fixed") site.fail(`Pow2 needs fixed point, not ${dtype.name}.`);
      return site.add(exp, {}, [site.add(mul, {}, [x, site.add(constant, { value, dtype }, [])])]);
    },
  ],
  Mux: [
    3,
    (site) => {
      const [selector, ...choices] = site.operands;
      return site.add(mux, {}, [castTo(site, selector, bool), ...agreeing(site, choices)]);
    },
  ],
  Sum: unary(sum, axesOf),
  Mean: unary(mean, axesOf),
  Softmax: unary(softmax, contestAxis),
  Argmax: unary(argmax, contestAxis),
  RingFixedpointArgmax: [1, (site) => castTo(site, unary(argmax, contestAxis)[1](site), site.dtype())],

  Ones: filled(1n),
  Zeros: filled(0n),
  Shape: unary(shapeOf, () => ({})),
  Squeeze: unary(squeeze, axesOf),
  Transpose: unary(transpose, () => ({ axes: null })),
  ExpandDims: unary(expandDims, (attributes) => ({ axes: attributes.wholes("axis") })),
  AtLeast2D: unary(atLeast2d, (attributes) => ({ column: attributes.flag("to_column_vector") })),
  Index: unary(indexAxis, (attributes) => ({ axis: 0, index: attributes.whole("index") })),
  IndexAxis: unary(indexAxis, (attributes) => ({
    axis: attributes.whole("axis"),
    index: attributes.whole("index"),
  })),
  Slice: [1, sliced],
  Reshape: [2, (site) => site.add(reshape, {}, site.operands)],
  Broadcast: [2, (site) => site.add(broadcastTo, {}, site.operands.toReversed())],
  Concat: [
    "any",
    (site) => site.add(concatenate, { axis: site.attributes.whole("axis") }, agreeing(site, site.operands)),
  ],
  Select: [
    2,
    (site) => {
      const [mask, x] = site.operands;
      const name = `selected${mask}`;
      const size = site.once(name, () => site.add(count, { variable: name }, [mask]));
      return site.add(select, { axis: site.attributes.whole("axis"), shape: [variable(name)] }, [
        x,
        mask,
        size,
      ]);
    },
  ],
};

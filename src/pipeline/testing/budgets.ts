// One representative use of each protocol, with what it may cost. The tests and the docs' table both read this.
import { bool, type FixedDType, fixed } from "#ir/dtype.ts";
import { add, div, mul, relu } from "#ir/ops/arithmetic.ts";
import { decrypt } from "#ir/ops/ciphers.ts";
import { cast } from "#ir/ops/conversions.ts";
import { exp, log, sigmoid, softmax, sqrt } from "#ir/ops/functions.ts";
import { less, mux, xor } from "#ir/ops/logic.ts";
import { dot } from "#ir/ops/matrices.ts";
import { identity } from "#ir/ops/rearrange.ts";
import { argmax, max } from "#ir/ops/reductions.ts";
import { finish } from "#ir/task.ts";
import { alice, bob, dave, integerTensor, Sketch } from "./sketch.ts";

export const BUDGET_DTYPES = [fixed(14, 23), fixed(24, 40)];

/** Enough that rounding each message up to a byte does not show. */
export const ROWS = 64;

/** Shared in the dtype's own width with both masks, as a computed value is, so that no protocol has it easy. */
function secret(sketch: Sketch, dtype: FixedDType, shape = [ROWS]) {
  const values = Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) => 0.5 + (i % 7) / 4);
  return sketch.op(identity, [sketch.input(dave, values, dtype, shape)]);
}

function secretBits(sketch: Sketch, shape: number[]) {
  const bits = Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) => BigInt(i % 3 === 0));
  return sketch.op(identity, [sketch.tensor(dave, integerTensor(bool, bits, shape))]);
}

const unary =
  (op, attributes = {}, shape?: number[]) =>
  (s, dtype) =>
    s.op(op, [secret(s, dtype, shape)], attributes);
const binary = (op) => (s, dtype) => s.op(op, [secret(s, dtype), secret(s, dtype)]);

/** Rounds and bytes for an element or a row, with `bytes` at each of the two dtypes. */
export const BUDGETS = [
  { name: "mul", rounds: 1, bytes: [51, 85], build: binary(mul) },
  {
    name: "mul by a public value",
    rounds: 1,
    bytes: [16, 27],
    build: (s, dtype) => s.op(mul, [secret(s, dtype), s.constant([0.7], dtype)]),
  },
  {
    name: "dot of length 100",
    rounds: 1,
    bytes: [26, 38],
    build: (s, dtype) => s.op(dot, [secret(s, dtype, [ROWS, 100]), secret(s, dtype, [100])]),
  },
  { name: "less", rounds: 3, bytes: [25, 51], build: binary(less) },
  {
    name: "bool to fixed",
    rounds: 1,
    bytes: [15, 25],
    build: (s, dtype) => {
      const number = s.op(cast, [s.op(xor, [secretBits(s, [ROWS]), secretBits(s, [ROWS])])], { dtype });
      s.output(s.op(add, [number, secret(s, dtype)]), alice);
      return number;
    },
  },
  {
    name: "mux",
    rounds: 1,
    bytes: [20, 33],
    build: (s, dtype) => s.op(mux, [secretBits(s, [ROWS]), secret(s, dtype), secret(s, dtype)]),
  },
  { name: "relu", rounds: 4, bytes: [44, 83], build: unary(relu) },
  {
    name: "max of 10",
    rounds: 16,
    bytes: [400, 752],
    build: unary(max, { axes: [1] }, [ROWS, 10]),
  },
  {
    name: "argmax of 10",
    rounds: 16,
    bytes: [401, 740],
    build: unary(argmax, { axis: 1 }, [ROWS, 10]),
  },
  { name: "div", rounds: 10, bytes: [381, 641], build: binary(div) },
  { name: "sqrt", rounds: 9, bytes: [318, 615], build: unary(sqrt) },
  { name: "exp", rounds: 4, bytes: [103, 179], build: unary(exp) },
  { name: "log", rounds: 8, bytes: [253, 467], build: unary(log) },
  { name: "sigmoid", rounds: 4, bytes: [185, 382], build: unary(sigmoid) },
  {
    name: "softmax of 10",
    rounds: 23,
    bytes: [1644, 2753],
    build: unary(softmax, { axis: 1 }, [ROWS, 10]),
  },
  {
    name: "AES decrypt",
    rounds: 31,
    bytes: [undefined, 1643],
    build: (s, dtype) => s.op(decrypt, [secretBits(s, [128, ROWS]), secretBits(s, [224, ROWS])], { dtype }),
  },
];

/** What the op's own protocol takes: online rounds, and bytes over all links with the dealer's included. */
export function measure(budget: (typeof BUDGETS)[number], dtype: FixedDType, isExported = false) {
  const sketch = new Sketch();
  const node = budget.build(sketch, dtype);
  // Both evaluators get it, or the half of its last opening that nobody needs would be pruned.
  for (const evaluator of [alice, bob]) sketch.output(node, evaluator);
  const { costOf, exported, compiled } = sketch.price();
  const { rounds, bytes } = costOf(node, isExported ? finish(exported()) : compiled);
  return { rounds, bytes: bytes / ROWS };
}

// Each operator on secret shares, against its formula in NumPy.
import { expect, test } from "vitest";
import { model, node, tensor } from "#formats/onnx/testing/models.ts";
import { runMoose } from "../../testing/run.ts";
import { OPERATORS } from "../plan.ts";
import { LOAD, PREDICT } from "../testing/predict.ts";

const ints = (name: string, values: number[]) => tensor(name, [values.length], values, "INT64");
const weights = [
  tensor("w", [4, 2], [1, -2, 0.5, 3, -1.5, 0, 2, 0.25]),
  tensor("v", [4], [0.5, 2, 4, 1]),
  tensor("half", [], [0.5]),
  tensor("three", [], [3]),
  tensor("first", [], [0], "INT64"),
  ints("zero", [0]),
  ints("one", [1]),
  ints("last", [-1]),
  ints("least", [-(2 ** 63)]),
  ints("picks", [3, 0, -1]),
  ints("cube", [0, 2, -1]),
];
const SETTING = `
x = np.array([[0.5, -1.25, 2, -3], [0, 0, 0, 0], [7, 0.125, -0.5, 1]])
w = np.array([[1, -2], [0.5, 3], [-1.5, 0], [2, 0.25]])
v = np.array([0.5, 2, 4, 1])
total = lambda a: a.sum(-1, keepdims=True)
softmax = lambda a: np.exp(a) / total(np.exp(a))
normed = lambda size: x / np.where(size == 0, 1, size)
`;

const one = (operator: string, inputs = "x", attributes = {}) => [node(operator, inputs, "y", attributes)];
const chosenBy = (operator: string) => [node(operator, "x v", "c"), node("Where", "c x three", "y")];
const ofPositive = (operator: string, more = "") => [
  node("Abs", "x", "a"),
  node("Add", "a v", "p"),
  node(operator, `p${more}`, "y"),
];
const tested = [node("Less", "x v", "a"), node("Cast", "x", "b", { to: { i: 9 } })];
const asFloats = node("Cast", "c", "y", { to: { i: 1 } });
const linear = {
  coefficients: { floats: [1, 0.5, -1.5, 2, -2, 3, 0, 0.25] },
  intercepts: { floats: [1, 2] },
};
const labels = { classlabels_strings: { strings: ["no", "yes"] } };

const CASES: [formula: string, nodes: object[], opset?: number][] = [
  [
    "x",
    [
      node("Identity", "x", "a"),
      node("Dropout", "a half", "b"),
      node("Imputer", "b", "y", { replaced_value_float: { f: NaN } }),
    ],
  ],
  ["-x", one("Neg")],
  ["np.exp(x)", one("Exp")],
  ["np.log(abs(x) + v)", ofPositive("Log")],
  ["np.sqrt(abs(x) + v)", ofPositive("Sqrt")],
  ["(abs(x) + v) ** 0.5", ofPositive("Pow", " half")],
  ["1 / (abs(x) + v)", ofPositive("Reciprocal")],
  ["x ** 3", one("Pow", "x three")],
  ["v - x", one("Sub", "v x")],
  ["x * v", one("Mul", "x v")],
  ["x / 3", one("Div", "x three")],
  ["x + v + 3", one("Sum", "x v three")],
  ["(x + v + 3) / 3", one("Mean", "x v three")],
  ["np.maximum(x, v)", one("Max", "x v")],
  ["np.minimum(x, v)", one("Min", "x v")],
  ["np.clip(x, 0.5, 3)", one("Clip", "x half three")],
  ["np.minimum(x, 1)", one("Clip", "x", { max: { f: 1 }, min: { f: -3.4e38 } }), 9],
  ["np.where(x <= v, x, 3)", chosenBy("LessOrEqual")],
  ["np.where(x > v, x, 3)", chosenBy("Greater")],
  ["np.where(x >= v, x, 3)", chosenBy("GreaterOrEqual")],
  ["np.where(x == v, x, 3)", chosenBy("Equal")],
  ["(x < v) & (x != 0)", [...tested, node("And", "a b", "c"), asFloats]],
  ["(x >= v) | (x != 0)", [...tested, node("Not", "a", "n"), node("Or", "n b", "c"), asFloats]],
  ["total(x)", one("ReduceSum", "x last")],
  ["x.mean(1)", one("ReduceMean", "x", { axes: { ints: [1] }, keepdims: { i: 0 } })],
  ["x.max(keepdims=True)", one("ReduceMax")],
  ["x.min(0, keepdims=True)", one("ReduceMin", "x zero")],
  [
    "x[:, [3, 0, 3]].prod(1)",
    [
      node("Gather", "x picks", "g", { axis: { i: 1 } }),
      node("ReduceProd", "g one", "y", { keepdims: { i: 0 } }),
    ],
  ],
  ["np.log(total(np.exp(x)))", one("ReduceLogSumExp", "x one")],
  ["x.argmax(1)[:, None]", one("ArgMax", "x", { axis: { i: 1 } })],
  ["np.trunc(x)", one("Cast", "x", { to: { i: 6 } })],
  [
    "x + 0.5",
    [
      node("Shape", "x", "s"),
      node("ConstantOfShape", "s", "c", { value: { t: tensor("", [1], [0.5]) } }),
      node("Add", "x c", "y"),
    ],
  ],
  ["x @ w", one("MatMul", "x w")],
  [
    "2 * x @ w @ w.T - v",
    [
      node("MatMul", "x w", "h"),
      node("Gemm", "h w v", "y", { transB: { i: 1 }, alpha: { f: 2 }, beta: { f: -1 } }),
    ],
  ],
  ["x.T @ x", one("Gemm", "x x", { transA: { i: 1 } })],
  ["np.maximum(x, 0)", one("Relu")],
  ["np.where(x < 0, x / 100, x)", one("LeakyRelu")],
  ["np.where(x < 0, x * v, x)", one("PRelu", "x v")],
  ["np.where(x < 0, 2 * np.expm1(x), x)", one("Elu", "x", { alpha: { f: 2 } })],
  ["1.0507010 * np.where(x < 0, 1.6732632 * np.expm1(x), x)", one("Selu")],
  ["1 / (1 + np.exp(-x))", one("Sigmoid")],
  ["np.tanh(x)", one("Tanh")],
  ["np.clip(x / 5 + 0.5, 0, 1)", one("HardSigmoid")],
  ["x * np.clip(x / 6 + 0.5, 0, 1)", one("HardSwish")],
  ["x / (1 + abs(x))", one("Softsign")],
  ["np.log1p(np.exp(x))", one("Softplus")],
  ["np.log(softmax(x))", one("LogSoftmax")],
  ["softmax(x.reshape(3, 2, 2))", [node("Reshape", "x cube", "c"), node("Softmax", "c", "y")]],
  ["softmax(x).reshape(3, 2, 2)", [node("Reshape", "x cube", "c"), node("Softmax", "c", "y")], 11],
  ["(x - v) / np.sqrt(v + 1e-5) * v + v", one("BatchNormalization", "x v v v v")],
  [
    "(x - total(x) / 4) / np.sqrt(x.var(1, keepdims=True) + 1e-5) * v + 3",
    one("LayerNormalization", "x v three"),
  ],
  [
    "x.reshape(3, 2, 2).transpose(0, 2, 1).reshape(3, 4)",
    [
      node("Reshape", "x cube", "c"),
      node("Transpose", "c", "t", { perm: { ints: [0, 2, 1] } }),
      node("Flatten", "t", "y"),
    ],
  ],
  ["x[:, None]", [node("Unsqueeze", "x", "u", { axes: { ints: [1, -1] } }), node("Squeeze", "u last", "y")]],
  [
    "x.reshape(3, 2, 2)",
    [
      node("Shape", "x", "s"),
      node("Gather", "s first", "n"),
      node("Unsqueeze", "n zero", "rows"),
      node("Constant", "", "two", { value_ints: { ints: [2] } }),
      node("Concat", "rows two last", "to", { axis: { i: 0 } }),
      node("Reshape", "x to", "y"),
    ],
  ],
  [
    "np.hstack([x[:, ::-1], x])",
    [node("Slice", "x last least one last", "r"), node("Concat", "r x", "y", { axis: { i: -1 } })],
  ],
  ["x[:, [3, 0, 3]]", one("ArrayFeatureExtractor", "x picks")],
  ["x[:, 0]", one("Gather", "x first", { axis: { i: 1 } })],
  ["(x - 1) * v", one("Scaler", "x", { offset: { floats: [1] }, scale: { floats: [0.5, 2, 4, 1] } })],
  ["normed(total(abs(x)))", one("Normalizer", "x", { norm: { s: "L1" } })],
  ["normed(total(x * x) ** 0.5)", one("Normalizer", "x", { norm: { s: "L2" } })],
  ["normed(x.max(1, keepdims=True))", one("Normalizer")],
  [
    "(s := 1 / (1 + np.exp(-x))) / total(s)",
    [node("Sigmoid", "x", "s"), node("Normalizer", "s", "y", { norm: { s: "L1" } })],
  ],
  ["x @ w + [1, 2]", one("LinearRegressor", "x", { ...linear, targets: { i: 2 } })],
  [
    "softmax(x @ w + [1, 2])",
    [
      node("LinearClassifier", "x", "label s", { ...linear, ...labels, post_transform: { s: "SOFTMAX" } }),
      node("ZipMap", "s", "y", labels),
    ],
  ],
  [
    "(x @ v + 1)[:, None] * [-1, 1]",
    [
      node("LinearClassifier", "x", "label y", {
        ...labels,
        coefficients: { floats: [0.5, 2, 4, 1] },
        intercepts: { floats: [1] },
      }),
    ],
  ],
];

test.each(CASES.map(([formula, nodes, opset]) => ({ formula, nodes, opset })))(
  "$formula",
  async ({ formula, nodes, opset }) => {
    const program = `${LOAD}${SETTING}${PREDICT}
wanted = np.asarray(${formula}, dtype=float)
for owner in None, bob:
    model = pm.predictors.from_onnx(proto, owner)
    for computation in predict, pm.trace(predict):
        got = runtime.evaluate_computation(computation, {"x": x})["output_0"]
        assert got.shape == wanted.shape, got.shape
        np.testing.assert_allclose(got, wanted, rtol=1e-6, atol=1e-6)
`;
    const { diagnostics } = await runMoose(program, {
      files: { "model.onnx": model(4, nodes, { weights, opset }) },
    });
    expect(diagnostics.filter(({ severity }) => severity !== "hint").map(({ message }) => message)).toEqual(
      [],
    );
  },
);

test("the manual lists exactly the operators that there are, and each has a case here or among the trees", async () => {
  const { default: manual } = await import("../../../../../docs/onnx.md?raw");
  const table = manual.slice(manual.indexOf("## Operators")).match(/^\|.*/gm).join("");
  const listed = [...table.matchAll(/`(\w+)`/g)].map(([, name]) => name).sort();
  const names = [...new Set([...OPERATORS.values()].flatMap((domain) => [...domain.keys()]))].sort();
  expect(listed).toEqual(names);
  const covered = new Set(CASES.flatMap(([, nodes]) => nodes.map(({ op_type }) => op_type)));
  expect(names.filter((name) => !covered.has(name))).toEqual([
    "TreeEnsembleClassifier",
    "TreeEnsembleRegressor",
  ]);
});

import { createCipheriv } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { forestModel, fullTree, model, node, tensor, valueInfo } from "#formats/onnx/testing/models.ts";
import { constant } from "#ir/ops/sources.ts";
import { engine, runMoose } from "../testing/run.ts";
import { LOAD, PREDICT, predict } from "./testing/predict.ts";

const labels = { classlabels_ints: { ints: [0, 1] } };
const outputs = [valueInfo("label", [], "INT64"), valueInfo("y")];
const layers = [
  node("MatMul", "x w", "a"),
  node("Relu", "a", "b"),
  node("MatMul", "b w", "c"),
  node("Add", "c v", "d"),
];
const weights = [
  tensor("w", [2, 2], [1, -2, 3, 0.5]),
  tensor("v", [2], [1, 2]),
  tensor("column", [2], [-1, 1], "INT64"),
];
const coefficients = { coefficients: { floats: [-1, -2, 1, 2] }, intercepts: { floats: [-0.5, 0.5] } };

const MODELS = {
  LinearRegressor: model(2, [node("LinearRegressor", "x", "y", { ...coefficients, targets: { i: 2 } })]),
  LinearClassifier: model(
    2,
    [
      node("LinearClassifier", "x", "label y", {
        ...coefficients,
        ...labels,
        post_transform: { s: "LOGISTIC" },
      }),
    ],
    { outputs },
  ),
  MLPRegressor: model(2, [...layers, node("Reshape", "d column", "y")], { weights, producer: "skl2onnx" }),
  MLPClassifier: model(2, [...layers, node("Softmax", "d", "y"), node("ArgMax", "y", "label")], {
    weights,
    outputs,
    producer: "skl2onnx",
  }),
  NeuralNetwork: model(2, [...layers, node("Softmax", "d", "y")], { weights, producer: "pytorch" }),
  TreeEnsembleRegressor: forestModel(2, [fullTree(2, 2, 1), fullTree(3, 2, 9)]),
};

async function printed(bytes: Uint8Array, program: string): Promise<string> {
  const { stdout, error } = await runMoose(LOAD + program, { files: { "model.onnx": bytes } });
  expect(error?.message).toBeUndefined();
  return stdout.trim();
}

test.each([
  ["LinearRegressor", "(3, 2)"],
  ["LinearClassifier", "(3, 2)"],
  ["MLPRegressor", "(3, 2)"],
  ["MLPClassifier", "(3, 2)"],
  ["NeuralNetwork", "(3, 2)"],
  ["TreeEnsembleRegressor", "(3,)"],
])(
  "a %s has Moose's class and shape, and can be traced before its input's shape is known",
  async (kind, shape) => {
    const program = `model = pm.predictors.${kind}.from_onnx(proto)${PREDICT}
x = np.arange(6.0).reshape(3, 2)
y = predict(x)["output_0"]
early = pm.trace(predict)
np.testing.assert_allclose(runtime.evaluate_computation(early, {"x": x})["output_0"], y, atol=1e-9)
print(type(pm.predictors.from_onnx(proto)).__name__, y.shape, model.n_features)
runtime.evaluate_computation(early, {"x": np.ones((2, 3))})`;
    const { stdout, error } = await runMoose(LOAD + program, { files: { "model.onnx": MODELS[kind] } });
    expect([stdout, error.message]).toEqual([
      `${kind} ${shape} 2\n`,
      expect.stringContaining("2 columns, not shape (2, 3)"),
    ]);
  },
);

test("the modules, placements and helpers that programs use are there", async () => {
  const program = `
from pymoose.predictors import linear_predictor, predictor, predictor_utils as utils, tree_ensemble
from pymoose.predictors import multilayer_perceptron_predictor, neural_network_predictor, onnx_convert
p = linear_predictor.LinearClassifier.from_onnx(proto)
print([h.name for h in p.host_placements], p.replicated.name, p.mirrored.name, p.coeffs.tolist(), p.intercepts.tolist())
print(utils.DEFAULT_FIXED_DTYPE, utils.DEFAULT_FLOAT_DTYPE, utils.find_op_types_in_model_proto(proto))
print(utils.find_attribute_in_node(proto.graph.node[0], "post_transform").s, utils.find_node_in_model_proto(proto, "A", False))
print([h.name for h in onnx_convert.from_onnx(proto, owner="dave").host_placements])

class Doubler(predictor.Predictor):
    def __call__(self, x):
        return x * self.fixedpoint_constant(2, self.mirrored)

model = Doubler()${PREDICT}
print(predict(np.array([1.5]))["output_0"])`;
  expect((await printed(MODELS.LinearClassifier, program)).split("\n")).toEqual([
    "['alice', 'bob', 'carole'] replicated mirrored [[-1.0, -2.0], [1.0, 2.0]] [[-0.5, 0.5]]",
    "fixed24_40 float64 ['LinearClassifier']",
    "b'LOGISTIC' None",
    "['alice', 'bob', 'carole', 'dave']",
    "[3.]",
  ]);
});

test.each([
  ["LinearRegressor(w[0])", "x @ w[:1].T"],
  [
    "LinearClassifier(w, b, linear.PostTransform.SIGMOID, owner=bob)",
    "(s := sigmoid(x @ w.T + b)) / s.sum(1, keepdims=True)",
  ],
  ["MLPRegressor([w.T, w], [b, b[:2]], mlp.Activation.RELU)", "np.maximum(x @ w.T + b, 0) @ w + b[:2]"],
  [
    "MLPClassifier([w.T, w[:, :1]], [b, b[:1]], mlp.Activation.IDENTITY)",
    "sigmoid(((x @ w.T + b) @ w[:, :1] + b[0]) * [-1, 1])",
  ],
  ["NeuralNetwork([w.T], [b], [network.Activation.SIGMOID])", "sigmoid(x @ w.T + b)"],
])("%s is made from arrays", async (made, formula) => {
  const program = `
from pymoose.predictors import linear_predictor as linear, multilayer_perceptron_predictor as mlp, neural_network_predictor as network
x, w, b = np.array([[1, -0.5], [0.25, 2]]), np.array([[1, 2], [-1, 0.5], [0, -1]]), np.array([0.5, -1, 1])
sigmoid = lambda a: 1 / (1 + np.exp(-a))
model = pm.predictors.${made}${PREDICT}
print(abs(predict(x)["output_0"] - (${formula})).max())`;
  expect(Number(await printed(MODELS.NeuralNetwork, program))).toBeLessThan(1e-7);
});

test("AesWrapper predicts from rows that AES-GCM encrypted", async () => {
  const key = Buffer.from("sixteen byte key");
  const blocks = [1.5, -0.25].map((value, position) => {
    const [nonce, plain] = [Buffer.alloc(12, position), Buffer.alloc(16, value < 0 ? 255 : 0)];
    plain.writeBigInt64BE(BigInt(value * 2 ** 40), 8);
    return [...nonce, ...createCipheriv("aes-128-gcm", key, nonce).update(plain)];
  });
  const program = `
bits = lambda blocks: np.unpackbits(np.array(blocks, dtype=np.uint8), axis=1).T[:, None].astype(bool)
key = bits(${JSON.stringify([[...key], [...key]])})
arguments = {f"aes_key/{host}/share{j % 3}": key & (j % 3 == 0) for i, host in enumerate(["alice", "bob", "carole"]) for j in (i, i + 1)}
arguments["aes_data"] = bits(${JSON.stringify(blocks)})
model = pm.predictors.predictor.AesWrapper(pm.predictors.LinearClassifier).from_onnx(proto)
pm.trace(model.aes_predictor_factory())
for computation in model(), model(post_transform=True):
    print(runtime.evaluate_computation(computation, arguments)["output_0"].round(4))`;
  expect(await printed(MODELS.LinearClassifier, program)).toBe("[[-1.5  1.5]]\n[[0.1824 0.8176]]");
});

async function evaluated(bytes: Uint8Array, owner: string) {
  const { evaluations } = await predict(bytes, [[0.5, -1]], { owner });
  return engine.evaluation(evaluations[0].id);
}

test("Privacy lists weights as public, or else as their owner's inputs", async () => {
  const names = ({ traced }, nodes) => nodes.map((each) => traced.graph.signature(each).attributes.name);
  const open = await evaluated(MODELS.TreeEnsembleRegressor, "None");
  expect(names(open, open.compiled.privacy.constants)).toEqual(["thresholds", "leaves"]);
  const owned = await evaluated(MODELS.TreeEnsembleRegressor, "bob");
  const { privacy, physical } = owned.compiled;
  expect(names(owned, privacy.inputs.get("bob"))).toEqual([
    "model/features",
    "model/thresholds",
    "model/leaves",
  ]);
  expect([privacy.proved, privacy.constants, privacy.disclosures.get("carole") ?? []]).toEqual([
    true,
    [],
    [],
  ]);
  expect(Array.from({ length: physical.size }, (_, each) => physical.op(each))).not.toContain(constant);
});

test("with an owner, two models of one layout have the same graph", async () => {
  const forests = [
    [fullTree(3, 2, 1), fullTree(3, 2, 1)],
    [fullTree(3, 2, 4), fullTree(3, 1, 77)],
  ];
  const networks = [
    [0, 0, 1, 1],
    [0.001, -900, 3, 0.5],
  ].map((values) =>
    model(2, [node("Gemm", "x w", "a"), node("Div", "a v", "y")], {
      weights: [tensor("w", [2, 2], values), tensor("v", [], [values[2]])],
    }),
  );
  for (const pair of [forests.map((trees) => forestModel(2, trees)), networks]) {
    const [first, second] = [await evaluated(pair[0], "bob"), await evaluated(pair[1], "bob")];
    expect(first.compiled.physical.fingerprint()).toBe(second.compiled.physical.fingerprint());
  }
});

test("two owned models keep their weights apart, and one may be called twice", async () => {
  const program = `
first, second = (pm.predictors.LinearRegressor([[factor]], owner=host) for factor, host in [(2, bob), (5, bob)])
@pm.computation
def f(x: Fixed(alice)):
    with rep:
        return first.handle_output(first(second(first(x))), alice)
print(f(np.ones((1, 1)))["output_0"])`;
  expect(await printed(MODELS.NeuralNetwork, program)).toBe("[[20.]]");
});

const single = (...nodes: object[]) => model(2, nodes, { weights });
const twoHeads = model(2, [node("Relu", "x", "y"), node("Neg", "x", "z")], {
  outputs: [valueInfo("y"), valueInfo("z")],
});

test("one of several outputs can be chosen", async () => {
  const program = `model = pm.predictors.from_onnx(proto, output="z")${PREDICT}print(predict(np.ones((1, 2)))["output_0"])`;
  expect(await printed(twoHeads, program)).toBe("[[-1. -1.]]");
});

test.each([
  [
    'NotImplementedError: the Conv node "conv1" is not supported',
    single({ ...node("Conv", "x w", "y"), name: "conv1" }),
  ],
  [
    'the Relu node that makes "y", of the domain "com.example", is not',
    single({ ...node("Relu", "x", "y"), domain: "com.example" }),
  ],
  [
    'the attribute "broadcast" of the Add node that makes "y" is not supported',
    single(node("Add", "x v", "y", { broadcast: { i: 1 } })),
  ],
  [
    "training_mode = 1 is not supported",
    single(node("BatchNormalization", "x v v v v", "y", { training_mode: { i: 1 } })),
  ],
  ["a cast to FLOAT16 is not supported", single(node("Cast", "x", "y", { to: { i: 10 } }))],
  [
    "computing in INT64 is not supported",
    single(node("Cast", "x", "n", { to: { i: 7 } }), node("Div", "n column", "y")),
  ],
  ['using the output "y" of the Dropout node', single(node("Dropout", "x", "kept y"))],
  ["computing its shape is not supported", single(node("Reshape", "x x", "y"))],
  [
    'reads "later", which nothing before it makes',
    single(node("Relu", "later", "y"), node("Relu", "x", "later")),
  ],
  [
    'ValueError: in the LinearRegressor node that makes "y": the input has 2 features, but there are 4',
    single(node("LinearRegressor", "x", "y", coefficients)),
  ],
  ["the inner lengths 3 and 2 differ", model(3, [node("MatMul", "x w", "y")], { weights })],
  [
    '"w" must hold finite numbers',
    model(1, [node("Add", "x w", "y")], { weights: [tensor("w", [], [NaN])] }),
  ],
  ['several outputs: "y", "z"', twoHeads],
  ["is not computed from the input", single(node("Relu", "w", "y"))],
])("from_onnx refuses: %s", async (message, bytes) => {
  const { error } = await predict(bytes, [[1, 2]]);
  expect([error.message, error.text]).toEqual([
    expect.stringContaining(message),
    expect.stringContaining("from_onnx("),
  ]);
});

test.each([
  ["predict(np.ones((1, 3)))", "the model takes shape (n, 2), but got (1, 3)"],
  ["predict(np.ones(2))", "but got (2,)"],
  ['pm.predictors.from_onnx("model.onnx")', "expected an onnx.ModelProto, not str"],
  ["pm.predictors.from_onnx(proto, owner=rep)", "owner must be one host, not a replicated placement"],
  [
    "pm.predictors.TreeEnsembleClassifier.from_onnx(proto)",
    "is a LinearRegressor, which TreeEnsembleClassifier cannot take",
  ],
])("%s is refused", async (line, message) => {
  const program = `${LOAD}model = pm.predictors.from_onnx(proto)${PREDICT}${line}`;
  const { error } = await runMoose(program, { files: { "model.onnx": MODELS.LinearRegressor } });
  expect(error.message).toContain(message);
});

test("a damaged file gives a prediction or a clean error", { timeout: 60_000 }, async () => {
  const edit = fc.record({
    at: fc.nat(),
    byte: fc.oneof(fc.nat(8), fc.nat(255)),
    inserts: fc.nat(9).map((n) => n === 0),
  });
  const cases = fc.tuple(
    fc.constantFrom(...Object.values(MODELS)),
    fc.array(edit, { minLength: 1, maxLength: 2 }),
  );
  const outcomes = new Set<string>();
  for (const [original, edits] of fc.sample(fc.noBias(cases), { seed: 4, numRuns: 400 })) {
    const bytes = [...original];
    for (const { at, byte, inserts } of edits) bytes.splice(at % bytes.length, inserts ? 0 : 1, byte);
    const { error } = await predict(Uint8Array.from(bytes), [[0.5, -1]], { simulate: false });
    expect(error?.message ?? "ran").toMatch(/^(ran$|ValueError|NotImplementedError)|overflows/);
    outcomes.add(error ? error.message.slice(0, 5) : "ran");
  }
  expect([...outcomes]).toEqual(expect.arrayContaining(["ran", "Value", "NotIm"]));
});

import { expect, test } from "vitest";
import { model, node, tensor } from "#formats/onnx/testing/models.ts";
import { runMoose } from "#libraries/pymoose/testing/run.ts";

const external_data = [{ key: "location", value: "split.data" }];
const files = {
  "net.onnx": model(2, [node("Gemm", "x w", "y", { alpha: { f: 0.5 } })], {
    weights: [tensor("w", [2, 1], [1.5, -2])],
  }),
  "models/split.onnx": model(1, [], {
    weights: [{ name: "w", dims: [1], data_type: 1, data_location: 1, external_data }],
  }),
  "models/split.data": new Uint8Array(Float32Array.of(7).buffer),
};
const run = (program: string) => runMoose(`import onnx, io, pathlib\n${program}`, { files });

test("a model loads from a path, an open file or bytes, and shows its parts", async () => {
  const { stdout, error } = await run(`
data = open("net.onnx", "rb").read()
for source in "net.onnx", pathlib.Path("net.onnx"), open("net.onnx", "rb"), io.BytesIO(data), data:
    print(onnx.load(source).graph.node[0].op_type, end=" ")
m = onnx.load_model_from_string(data)
[alpha] = m.graph.node[0].attribute
print(m, isinstance(m, onnx.ModelProto), alpha.f, alpha.type == onnx.AttributeProto.FLOAT, alpha.HasField("i"))
print([(d.dim_param, d.dim_value) for d in m.graph.input[0].type.tensor_type.shape.dim])
print(repr(onnx.numpy_helper.to_array(m.graph.initializer[0]).T))
print(onnx.numpy_helper.to_array(onnx.load_model("models/split.onnx").graph.initializer[0]))
`);
  expect(error).toBeUndefined();
  expect(
    stdout,
  ).toBe(`Gemm Gemm Gemm Gemm Gemm ModelProto(ir_version=8, producer_name='test') True 0.5 True False
[('N', 0), ('', 2)]
array([[ 1.5, -2. ]], dtype=float32)
[7.]
`);
});

test.each([
  ['onnx.load("none.onnx")', /FileNotFoundError/],
  ['onnx.load("models/split.data")', /cannot load models\/split.data: it is damaged/],
  ['onnx.load(io.StringIO("text"))', /open as text/],
  ["onnx.load(3)", /path, an open file or bytes, not int/],
  ['onnx.load("net.onnx").producer_name = "me"', /AttributeError/],
  ['onnx.save(onnx.load("net.onnx"), "copy.onnx")', /onnx.save is not supported/],
  [
    'onnx.numpy_helper.to_array(onnx.load(open("models/split.onnx", "rb").read()).graph.initializer[0])',
    /by its path/,
  ],
])("%s is refused", async (line, message) => {
  expect((await run(line)).error.message).toMatch(message);
});

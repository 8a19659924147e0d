// The ONNX graph of a predictor that a program makes from arrays, so that it is translated like any other.
import { type Message, newMessage } from "#formats/onnx/protobuf.ts";
import { ATTRIBUTE_TYPES, ELEMENT_TYPES } from "#formats/onnx/schema.ts";
import { float64 } from "#ir/dtype.ts";
import { toTensor } from "#libraries/numpy/interop.ts";
import type { PyTuple, Value } from "#python/values.ts";

const DOUBLE = ELEMENT_TYPES.indexOf("DOUBLE");

const L1_NORMALISER = {
  domain: "ai.onnx.ml",
  attribute: [{ name: "norm", type: ATTRIBUTE_TYPES.indexOf("STRING"), s: new TextEncoder().encode("L1") }],
};

function valueInfo(name: string, lengths: readonly number[]): Message {
  const shape = { dim: lengths.map((length) => ({ dim_value: length })) };
  return { name, type: { tensor_type: { elem_type: DOUBLE, shape } } };
}

/** Each link is a tuple of an operator's name and its arrays. The first is a Gemm. */
export function chainOf(links: readonly Value[]): Message {
  const initializer: Message[] = [];
  const node = links.map((link, position) => {
    const [operator, ...arrays] = (link as PyTuple).items;
    const names = arrays.map((array, i) => {
      const { shape: dims, bytes } = toTensor(array, float64);
      const name = `${i === 0 ? "weights" : "biases"}${position}`;
      initializer.push(newMessage("TensorProto", { name, dims, data_type: DOUBLE, raw_data: bytes }));
      return name;
    });
    const ends = { input: [`layer${position}`, ...names], output: [`layer${position + 1}`] };
    return newMessage("NodeProto", {
      op_type: operator,
      ...ends,
      ...(operator === "Normalizer" && L1_NORMALISER),
    });
  });
  const [features = 0] = initializer[0].dims as number[];
  const ends = {
    input: [valueInfo("layer0", [0, features])],
    output: [valueInfo(`layer${node.length}`, [])],
  };
  return newMessage("ModelProto", { graph: { node, initializer, ...ends } });
}

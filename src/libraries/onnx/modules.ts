import { FormatError } from "#formats/format-error.ts";
import { loadExternalData, readModel } from "#formats/onnx/model.ts";
import type { Message } from "#formats/onnx/protobuf.ts";
import {
  elementTypeName,
  type MessageName,
  type ModelProto,
  type TensorProto,
} from "#formats/onnx/schema.ts";
import { readTensor } from "#formats/onnx/tensors.ts";
import type { Task } from "#ir/task.ts";
import { floatTensor } from "#ir/tensor.ts";
import { nameOf, pathOf, reading } from "#libraries/numpy/files/sources.ts";
import { fromTensor } from "#libraries/numpy/interop.ts";
import { findAttribute } from "#python/attributes.ts";
import { callMethod } from "#python/calls.ts";
import { typeError, unsupported, valueError } from "#python/errors.ts";
import type { ModuleDefinition } from "#python/native.ts";
import { currentRun } from "#python/run.ts";
import { PyBytes, typeName, type Value } from "#python/values.ts";
import { MESSAGE_TYPES, OnnxMessage } from "./messages.ts";

const ARRAY_TYPES: Record<string, string> = { FLOAT: "float32", DOUBLE: "float64" };

export function asMessage(value: Value, kind: MessageName, hint?: string): OnnxMessage {
  if (value instanceof OnnxMessage && value.kind === kind) return value;
  throw typeError(`expected an onnx.${kind}, not ${typeName(value)}`, { hint });
}

function* contentOf(source: Value): Task<Uint8Array> {
  if (source instanceof PyBytes) return source.data.slice();
  const path = pathOf(source);
  if (path !== undefined) return currentRun().files.require(path);
  if ((yield* findAttribute(source, "read")) === undefined)
    throw typeError(`a model is read from a path, an open file or bytes, not ${typeName(source)}`);
  const content = yield* callMethod(source, "read");
  if (content instanceof PyBytes) return content.data;
  throw typeError("an ONNX model is binary, but this file is open as text", {
    hint: 'Open it with mode "rb".',
  });
}

function* load(source: Value, format: Value, withExternalData: boolean): Task<OnnxMessage> {
  if (format !== null && format !== "protobuf") throw unsupported("Any format but protobuf");
  const bytes = yield* contentOf(source);
  const file = yield* nameOf(source);
  let model: ModelProto;
  try {
    model = yield* readModel(bytes);
    if (file !== undefined && withExternalData)
      loadExternalData(model, (name) => currentRun().files.read(file.replace(/[^/]*$/, "") + name));
  } catch (error) {
    throw error instanceof FormatError
      ? valueError(`cannot load ${file ?? "the model"}: ${error.message}`)
      : error;
  }
  return new OnnxMessage("ModelProto", model as unknown as Message, file);
}

const FROM_FILE = ["Reads a model from a path, an open file or bytes.", load] as const;
const FROM_BYTES = [
  "Reads a model from bytes.",
  (bytes: Value, format: Value) => load(bytes, format, false),
] as const;

export const onnx: ModuleDefinition = {
  doc: "Reads ONNX models, for pymoose.predictors.",
  functions: {
    "load(f, format=None, load_external_data: bool=True)": FROM_FILE,
    "load_model(f, format=None, load_external_data: bool=True)": FROM_FILE,
    "load_from_string(s, format=None)": FROM_BYTES,
    "load_model_from_string(s, format=None)": FROM_BYTES,
  },
  values: MESSAGE_TYPES,
  upstreamNames:
    "save save_model load_tensor save_tensor checker helper shape_inference version_converter compose defs parser printer reference utils external_data_helper",
};

export const numpyHelper: ModuleDefinition = {
  functions: {
    "to_array(tensor)": [
      "The elements of an initializer, as an array.",
      (given) => {
        const { message, file } = asMessage(given, "TensorProto");
        const tensor = message as unknown as TensorProto;
        const { shape, values } = reading(file, () => readTensor(tensor));
        const type = elementTypeName(tensor.data_type);
        const array = fromTensor(floatTensor(shape, values), file);
        return callMethod(array, "astype", [ARRAY_TYPES[type] ?? type.toLowerCase()]);
      },
    ],
  },
  upstreamNames: "from_array to_list from_list to_dict from_dict",
};

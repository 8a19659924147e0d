import type { Task } from "#ir/task.ts";
import { FormatError } from "../format-error.ts";
import { decodeMessage } from "./protobuf.ts";
import { elementTypeName, type ModelProto, type TensorProto, type ValueInfoProto } from "./schema.ts";

const MAX_BYTES = 500_000_000;
const MAX_QUOTED = 80;
export const MAX_ROW = 1 << 24;

/** What people take for a model, by how it begins. */
const IMPOSTORS: readonly (readonly [RegExp, string])[] = [
  [/^$/, "it is empty"],
  [/^version https:\/\/git-lfs/, "it is a Git LFS pointer. Fetch the model itself with git lfs pull"],
  [/^\s*<(!doctype|html)/i, "it is a web page. Download the raw file instead"],
  [/^PK/, "it is a zip archive, such as PyTorch and Keras save. Export the model to ONNX first"],
  [/^\x80/, "it is a Python pickle. Export the model to ONNX first"],
  [/^\x89HDF/, "it is an HDF5 file, such as Keras saves. Export the model to ONNX first"],
  [/^(\{\s*"|ir_version:)/, "it is text, and only ONNX's binary format can be read"],
];

/** A name from a model, fit for a message: on one line, short, and with no control characters. */
export function quoted(name: string): string {
  const short = name.length > MAX_QUOTED ? `${name.slice(0, MAX_QUOTED)}…` : name;
  return JSON.stringify(short).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, "\ufffd");
}

export function* readModel(bytes: Uint8Array): Task<ModelProto> {
  if (bytes.length > MAX_BYTES) throw new FormatError(`it is over the limit of ${MAX_BYTES / 1e6} MB`);
  const opening = String.fromCharCode(...bytes.subarray(0, 64));
  const impostor = IMPOSTORS.find(([pattern]) => pattern.test(opening));
  if (impostor) throw new FormatError(`it is not an ONNX model: ${impostor[1]}`);
  const model = yield* decodeMessage("ModelProto", bytes);
  if (!Object.hasOwn(model, "graph")) throw new FormatError("it is not an ONNX model: it has no graph");
  return model as unknown as ModelProto;
}

function externalBytes(
  tensor: TensorProto,
  readBeside: (name: string) => Uint8Array | undefined,
): Uint8Array {
  const entry = (name: string): string | undefined =>
    tensor.external_data.find(({ key }) => key === name)?.value;
  const location = entry("location") ?? "";
  const subject = `the values of ${quoted(tensor.name)} are in ${quoted(location)}`;
  if (/^[/\\]|^\w:|(^|[/\\])\.\.([/\\]|$)/.test(location))
    throw new FormatError(`${subject}, which is outside the model's folder`);
  const file = readBeside(location);
  if (!file) throw new FormatError(`${subject}, which must be beside the model`);
  const offset = Number(entry("offset") ?? 0);
  const length = Number(entry("length") ?? file.length - offset);
  if (!(offset >= 0 && length >= 0 && offset + length <= file.length))
    throw new FormatError(`${subject}, which is too short`);
  return file.subarray(offset, offset + length);
}

/** Fills in the weights that an exporter left in files beside the model. */
export function loadExternalData(
  model: ModelProto,
  readBeside: (name: string) => Uint8Array | undefined,
): void {
  const { initializer, node } = model.graph;
  for (const tensor of [...initializer, ...node.flatMap(({ attribute }) => attribute.map(({ t }) => t))]) {
    if (tensor.data_location === 1)
      Object.assign(tensor, {
        raw_data: externalBytes(tensor, readBeside),
        data_location: 0,
        external_data: [],
      });
  }
}

export interface ModelInput {
  readonly name: string;
  readonly type: string;
  /** The batch size that the model was exported with, if it fixes one. */
  readonly rows: number | null;
  /** The shape of one row; a length is `null` if the model does not give it. */
  readonly row: readonly (number | null)[];
}

export function elementTypeOf(info: ValueInfoProto): string {
  return elementTypeName(info.type.tensor_type.elem_type);
}

/** The one input that is data. Older exporters list the weights as inputs too. */
export function inputOf({ graph }: ModelProto): ModelInput {
  const weights = new Set(graph.initializer.map(({ name }) => name));
  const inputs = graph.input.filter(({ name }) => !weights.has(name));
  if (inputs.length !== 1) {
    const names = inputs.slice(0, 3).map(({ name }) => quoted(name));
    const listed = inputs.length > 0 ? ` (${names.join(", ")}${inputs.length > 3 ? ", …" : ""})` : "";
    throw new FormatError(`the model has ${inputs.length} inputs${listed}, but a predictor takes one tensor`);
  }
  const [info] = inputs;
  const [subject, type] = [`the model's input ${quoted(info.name)}`, elementTypeOf(info)];
  if (!/^(FLOAT|DOUBLE|U?INT\d+)$/.test(type))
    throw new FormatError(`${subject} holds ${type}, but a predictor takes FLOAT, DOUBLE or integers`);
  const { tensor_type: declared } = info.type;
  if (!Object.hasOwn(declared, "shape")) return { name: info.name, type, rows: null, row: [null] };
  const [rows, ...row] = declared.shape.dim.map(({ dim_value }) => (dim_value > 0 ? dim_value : null));
  if (row.length === 0)
    throw new FormatError(`${subject} needs an axis of rows and one of features, as in [None, 4]`);
  if (row.length > 8 || row.reduce((count: number, length) => count * (length ?? 1), 1) > MAX_ROW)
    throw new FormatError(
      `${subject} is over the limit of ${MAX_ROW.toLocaleString("en")} features in 8 axes`,
    );
  return { name: info.name, type, rows, row };
}

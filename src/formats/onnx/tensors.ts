import { elementCount, formatShape } from "#ir/shape.ts";
import { FormatError } from "../format-error.ts";
import { quoted } from "./model.ts";
import { elementTypeName, type TensorProto } from "./schema.ts";

/** Numbers that a model spells out, in row-major order. Every element type is held as float64. */
export interface Known {
  readonly name: string;
  readonly shape: readonly number[];
  readonly values: Float64Array;
}

interface Encoding {
  readonly bytes: number;
  /** Where the elements are if they are not in `raw_data`. */
  readonly list: "float_data" | "double_data" | "int32_data" | "int64_data";
  readonly read: (view: DataView, offset: number) => number;
}

const MAX_RANK = 32;

const ENCODINGS: Readonly<Record<string, Encoding>> = {
  FLOAT: { bytes: 4, list: "float_data", read: (view, at) => view.getFloat32(at, true) },
  DOUBLE: { bytes: 8, list: "double_data", read: (view, at) => view.getFloat64(at, true) },
  INT64: { bytes: 8, list: "int64_data", read: (view, at) => Number(view.getBigInt64(at, true)) },
  INT32: { bytes: 4, list: "int32_data", read: (view, at) => view.getInt32(at, true) },
  BOOL: { bytes: 1, list: "int32_data", read: (view, at) => view.getUint8(at) },
};

export function readTensor(tensor: TensorProto): Known {
  const { name, dims: shape, raw_data: raw } = tensor;
  const [subject, type] = [`the tensor ${quoted(name)}`, elementTypeName(tensor.data_type)];
  const encoding = ENCODINGS[type];
  if (!encoding) throw new FormatError(`${subject} holds ${type}, which is not supported`);
  if (tensor.data_location === 1)
    throw new FormatError(
      `${subject} is in another file. Load the model by its path, so that it can be found`,
    );
  if (shape.length > MAX_RANK || shape.some((length) => length < 0 || length >= 2 ** 31))
    throw new FormatError(`${subject} has an impossible shape`);
  const list = tensor[encoding.list];
  const count = raw.length > 0 ? raw.length / encoding.bytes : list.length;
  if (count !== elementCount(shape))
    throw new FormatError(`${subject} has shape ${formatShape(shape)}, but ${count} elements`);
  if (raw.length === 0) return { name, shape, values: Float64Array.from(list) };
  const [view, values] = [new DataView(raw.buffer, raw.byteOffset, raw.length), new Float64Array(count)];
  for (let index = 0; index < count; index++) values[index] = encoding.read(view, index * encoding.bytes);
  return { name, shape, values };
}

export function vector(name: string, values: ArrayLike<number>): Known {
  return { name, shape: [values.length], values: Float64Array.from(values) };
}

export function transposed({ name, shape: [rows, columns], values }: Known): Known {
  const turned = values.map((_, index) => values[(index % rows) * columns + Math.floor(index / rows)]);
  return { name, shape: [columns, rows], values: turned };
}

// Writes small ONNX files, for tests and the benchmark.
import { PbfWriter } from "pbf";
import { isScalar, type Message } from "../protobuf.ts";
import { ATTRIBUTE_TYPES, ELEMENT_TYPES, type MessageName, SCHEMA } from "../schema.ts";

function write(name: MessageName, message: Message, writer: PbfWriter): void {
  for (const [key, given] of Object.entries(message)) {
    const [number, type, repeats] = SCHEMA[name][key];
    for (const value of (repeats ? given : [given]) as never[]) {
      if (!isScalar(type)) writer.writeMessage(number, (inner: Message) => write(type, inner, writer), value);
      else if (type === "int") writer.writeVarintField(number, value);
      else if (type === "float") writer.writeFloatField(number, value);
      else if (type === "double") writer.writeDoubleField(number, value);
      else if (typeof value === "string") writer.writeStringField(number, value);
      else writer.writeBytesField(number, value);
    }
  }
}

export function tensor(name: string, dims: number[], values: number[], type = "FLOAT"): Message {
  const array = type === "INT64" ? BigInt64Array.from(values, BigInt) : Float32Array.from(values);
  return { name, dims, data_type: ELEMENT_TYPES.indexOf(type), raw_data: new Uint8Array(array.buffer) };
}

/** An attribute is given by its field, as in `{ axis: { i: 1 } }`. */
export function node(
  operator: string,
  inputs: string,
  outputs: string,
  attributes: Record<string, Message> = {},
): Message {
  const types: Record<string, string> = { f: "FLOAT", i: "INT", s: "STRING", t: "TENSOR" };
  const attribute = Object.entries(attributes).map(([name, value]) => {
    const [field] = Object.keys(value);
    return { name, type: ATTRIBUTE_TYPES.indexOf(types[field] ?? field.toUpperCase()), ...value };
  });
  const domain = /^(Linear|Tree|ZipMap|Scaler|Imputer|Normalizer|ArrayFeature)/.test(operator)
    ? "ai.onnx.ml"
    : "";
  return {
    op_type: operator,
    domain,
    input: inputs ? inputs.split(" ") : [],
    output: outputs.split(" "),
    attribute,
  };
}

export function valueInfo(name: string, dims: (number | null)[] = [], type = "FLOAT"): Message {
  const dim = dims.map((length) => (length === null ? { dim_param: "N" } : { dim_value: length }));
  return { name, type: { tensor_type: { elem_type: ELEMENT_TYPES.indexOf(type), shape: { dim } } } };
}

interface Parts {
  readonly weights?: Message[];
  readonly inputs?: Message[];
  readonly outputs?: Message[];
  readonly producer?: string;
  readonly opset?: number;
}

/** By default it takes `x`, with this many features, and gives `y`. */
export function model(features: number, nodes: Message[], parts: Parts = {}): Uint8Array {
  const { weights = [], inputs = [valueInfo("x", [null, features])], outputs = [valueInfo("y")] } = parts;
  const writer = new PbfWriter();
  const graph = { node: nodes, initializer: weights, input: inputs, output: outputs };
  const opset_import = [{ domain: "", version: parts.opset ?? 17 }];
  write(
    "ModelProto",
    { ir_version: 8, producer_name: parts.producer ?? "test", graph, opset_import },
    writer,
  );
  return writer.finish();
}

/** A leaf's votes, or a test with the subtrees for when it holds and when it fails. */
export type Tree = number[] | { feature: number; mode: string; threshold: number; yes: Tree; no: Tree };

export function treeAttributes(trees: Tree[], prefix: "target" | "class"): Record<string, Message> {
  const lists: Record<string, (number | string)[]> = {};
  const add = (group: string, entry: Record<string, number | string>): void => {
    for (const [name, value] of Object.entries(entry)) {
      lists[`${group}_${name}`] ??= [];
      lists[`${group}_${name}`].push(value);
    }
  };
  for (const [treeids, root] of trees.entries()) {
    const queue = [root];
    for (const [nodeids, tree] of queue.entries()) {
      const place = { treeids, nodeids };
      if (Array.isArray(tree)) {
        add("nodes", { ...place, featureids: 0, modes: "LEAF", values: 0, truenodeids: 0, falsenodeids: 0 });
        for (const [ids, weights] of tree.entries()) add(prefix, { ...place, ids, weights });
      } else {
        const next = { truenodeids: queue.push(tree.yes) - 1, falsenodeids: queue.push(tree.no) - 1 };
        add("nodes", {
          ...place,
          ...next,
          featureids: tree.feature,
          modes: tree.mode,
          values: tree.threshold,
        });
      }
    }
  }
  const field = (name: string): string =>
    name.endsWith("ids") ? "ints" : name.endsWith("modes") ? "strings" : "floats";
  return Object.fromEntries(Object.entries(lists).map(([name, list]) => [name, { [field(name)]: list }]));
}

export function forestModel(features: number, trees: Tree[], more: Record<string, Message> = {}): Uint8Array {
  const attributes = { ...treeAttributes(trees, "target"), n_targets: { i: 1 }, ...more };
  return model(features, [node("TreeEnsembleRegressor", "x", "y", attributes)]);
}

/** A complete tree whose thresholds and votes all differ. */
export function fullTree(depth: number, features: number, seed: number): Tree {
  if (depth === 0) return [Math.fround(Math.sin(seed))];
  const [yes, no] = [0, 1].map((side) => fullTree(depth - 1, features, 2 * seed + side));
  return { feature: seed % features, mode: "BRANCH_LEQ", threshold: Math.fround(Math.cos(seed)), yes, no };
}

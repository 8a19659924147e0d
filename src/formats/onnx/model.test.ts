import { expect, test } from "vitest";
import { finish } from "#ir/task.ts";
import { inputOf, loadExternalData, quoted, readModel } from "./model.ts";
import { readTensor } from "./tensors.ts";
import { model, node, tensor, valueInfo } from "./testing/models.ts";

const read = (bytes) => finish(readModel(Uint8Array.from(bytes)));
const text = (characters: string) => [...characters].map((character) => character.charCodeAt(0));
const field = (tag: number, ...content: number[]) => [tag, content.length, ...content];

test("a message spelt out by hand decodes, with packed, unpacked, negative and unknown fields", () => {
  const minusTwo = [0xfe, ...Array(8).fill(0xff), 0x01];
  const dims = [0x08, 1, ...field(0x0a, 2)];
  const initializer = field(
    0x2a,
    ...dims,
    0x10,
    7,
    ...field(0x3a, 0xac, 0x02, ...minusTwo),
    ...field(0x42, ...text("w")),
  );
  const unknown = [0xf8, 0x07, 5, 0xfd, 0x07, 1, 2, 3, 4];
  const decoded = read([0x08, 9, ...unknown, ...field(0x12, ...text("me")), ...field(0x3a, ...initializer)]);
  expect([decoded.ir_version, decoded.producer_name, decoded.graph.node]).toEqual([9, "me", []]);
  expect(readTensor(decoded.graph.initializer[0])).toEqual({
    name: "w",
    shape: [1, 2],
    values: Float64Array.of(300, -2),
  });
});

test.each([
  ["", /is empty/],
  ["version https://git-lfs.github.com/spec/v1\n", /git lfs pull/],
  ["\n\n<!DOCTYPE html>", /web page/],
  ["PK\x03\x04", /zip archive/],
  ["\x80\x04\x95", /pickle/],
  ["\x89HDF\r\n", /HDF5/],
  ["ir_version: 8", /is text/],
  ["\x08\x08", /no graph/],
  ["\x08\x08\x3a\xff\xff\xff\xff\x0f", /cut short or damaged: the field at byte 2/],
  ["\x08\x08\x38\x01", /ModelProto.graph at byte 2 has the wrong encoding/],
  ["\x00\x00", /byte 1 makes no sense/],
])("%j is named for what it is", (content, message) => {
  expect(() => read(text(content))).toThrow(message);
});

test("a file that is cut anywhere inside its graph is refused", () => {
  const bytes = model(2, [node("MatMul", "x w", "y")], { weights: [tensor("w", [2, 1], [1, 2])] });
  const afterGraph = 6;
  for (let length = 0; length < bytes.length - afterGraph; length++)
    expect(() => read(bytes.subarray(0, length))).toThrow(/cut short|not an ONNX model/);
});

test("weights that are also listed as inputs are not data", () => {
  const inputs = [valueInfo("w", [2]), valueInfo("x", [1, 2], "DOUBLE")];
  const bytes = model(2, [], { weights: [tensor("w", [2], [1, 2])], inputs });
  expect(inputOf(read(bytes))).toEqual({ name: "x", type: "DOUBLE", rows: 1, row: [2] });
  expect(() => inputOf(read(model(2, [], { inputs })))).toThrow('2 inputs ("w", "x")');
});

test("external weights come from beside the model, and from nowhere else", () => {
  const load = (location: string, length = "4") => {
    const external_data = Object.entries({ location, offset: "4", length }).map(([key, value]) => ({
      key,
      value,
    }));
    const weights = [{ name: "w", dims: [1], data_type: 1, data_location: 1, external_data }];
    const decoded = read(model(1, [], { weights }));
    loadExternalData(decoded, (name) =>
      name === "gone" ? undefined : new Uint8Array(Float32Array.of(1, 2.5).buffer),
    );
    return readTensor(decoded.graph.initializer[0]).values[0];
  };
  expect(load("model.onnx.data")).toBe(2.5);
  expect(() => load("gone")).toThrow(/must be beside the model/);
  expect(() => load("model.onnx.data", "8")).toThrow(/too short/);
  for (const location of ["../w", "/w", "a/../../w", "C:\\w"])
    expect(() => load(location)).toThrow(/outside/);
});

test("a name in a message has no control characters, and is short", () => {
  expect(quoted("a\n\x1b[2J\x9b\u202eb")).toBe('"a\\n\\u001b[2J\ufffd\ufffdb"');
  expect(quoted("x".repeat(1000))).toHaveLength(83);
});

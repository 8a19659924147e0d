import { marked } from "marked";
import { expect, test } from "vitest";
import { runMoose } from "#libraries/pymoose/testing/run.ts";
import { NotebookError } from "../notebook.ts";
import { modelNotebook } from "./notebook.ts";
import { model, node, tensor, valueInfo } from "./testing/models.ts";

const HOSTILE = '");print("ran")#\n#%%\n<img/src=x>*a*_b_`c`[d](e)$f$\\www.g.org\u2028{h}';

test("a model's notebook runs, and names stay text in its code and its Markdown", async () => {
  const bytes = model(2, [{ ...node("MatMul", "x w", "y"), input: [HOSTILE, "w"] }], {
    weights: [tensor("w", [2, 1], [1, 2])],
    inputs: [valueInfo(HOSTILE, [null, null])],
    producer: HOSTILE,
  });
  const fileName = `${HOSTILE.replace("/", " ")}.onnx`;
  const [text, ...code] = modelNotebook(fileName, bytes).cells.map(({ source }) => source);
  expect(marked.parse(text).match(/<\/?\w+/g)).toEqual(["<h1", "</h1", "<p", "</p"]);
  const { error, stdout, evaluations } = await runMoose(code.join("\n"), { files: { [fileName]: bytes } });
  expect([error, stdout, evaluations[0].private]).toEqual([undefined, "", true]);
});

test("a file that is no model is refused by its name", () => {
  expect(() => modelNotebook("net.onnx", new Uint8Array())).toThrow(
    new NotebookError("Cannot open net.onnx: it is not an ONNX model: it is empty."),
  );
});

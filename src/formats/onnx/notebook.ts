// The notebook that a model opens as.
import { finish } from "#ir/task.ts";
import { FormatError } from "../format-error.ts";
import { DEFAULT_SEED, identify, type Notebook, NotebookError } from "../notebook.ts";
import { inputOf, type ModelInput, quoted, readModel } from "./model.ts";
import type { ModelProto } from "./schema.ts";

const SAMPLE_ROWS = 4;

/** JSON's escapes are Python's too. The rest are line breaks to some editors. */
function pythonString(text: string): string {
  const escaped = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escaped);
}

/** Character references are text to Markdown, to HTML and to the typesetter alike. */
function markdownText(name: string): string {
  const inert = (character: string): string => `&#${character.codePointAt(0)};`;
  return quoted(name)
    .slice(1, -1)
    .replace(/[!-,/:-@[-^`{-~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|(?<=www)\./giu, inert);
}

function describe(fileName: string, model: ModelProto, { name, row }: ModelInput): string {
  const maker = model.producer_name ? ` from ${markdownText(model.producer_name)}` : "";
  const features = row.includes(null) ? "" : ` has ${row.join(" × ")} features in a row, and`;
  return `# Private predictions with ${markdownText(fileName)}

Bob has this model${maker}. Its input, ${markdownText(name)},${features} belongs to Alice. With Carole's help they evaluate it on secret shares. Alice alone learns the predictions, and Bob's weights stay his; the model's layout is public.`;
}

function notebookFor(fileName: string, model: ModelProto): Notebook {
  const input = inputOf(model);
  const loading = `import numpy as np
import onnx
import pymoose as pm

# Without an owner the weights are public, which costs less.
bob = pm.host_placement("bob")
model = pm.predictors.from_onnx(onnx.load_model(${pythonString(fileName)}), owner=bob)
fixed = pm.fixed(24, 40)


@pm.computation
def predict(x: pm.Argument(model.alice, dtype=pm.float64)):
    with model.alice:
        x = pm.cast(x, dtype=fixed)
    with model.replicated:
        y = model(x, fixed)
    with model.alice:
        return pm.cast(y, dtype=pm.float64)`;
  const shape = [input.rows ?? SAMPLE_ROWS, ...input.row.map((length) => length ?? "model.n_features")];
  const running = `# Made-up rows. To use your own, add a file and read it: np.loadtxt("rows.csv", delimiter=",", ndmin=2)
x = np.random.default_rng(0).normal(size=(${shape.join(", ")}))

runtime = pm.LocalMooseRuntime([host.name for host in model.host_placements])
runtime.evaluate_computation(predict, {"x": x})["output_0"]`;
  const cells = identify([
    { kind: "markdown", source: describe(fileName, model, input) },
    { kind: "code", source: loading },
    { kind: "code", source: running },
  ]);
  return { cells, seed: DEFAULT_SEED };
}

/** It expects the model beside it, under the same name. */
export function modelNotebook(fileName: string, bytes: Uint8Array): Notebook {
  try {
    return notebookFor(fileName, finish(readModel(bytes)));
  } catch (error) {
    throw error instanceof FormatError
      ? new NotebookError(`Cannot open ${fileName}: ${error.message}.`)
      : error;
  }
}

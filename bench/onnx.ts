// A tree ensemble through the command: start-up, reading the file, compiling it and running it.
import { forestModel, fullTree } from "#formats/onnx/testing/models.ts";
import type { Row } from "./row.ts";
import { programRows } from "./secrets.ts";

const [TREES, DEPTH, FEATURES] = [100, 6, 20];

function program(rows: number, owner: string): string {
  return `import numpy as np, onnx, pymoose as pm
model = pm.predictors.from_onnx(onnx.load_model("forest.onnx"), owner=${owner})
@pm.computation
def predict(x: pm.Argument(model.alice, dtype=pm.fixed(24, 40))):
    with model.replicated:
        return model.handle_output(model(x), model.alice)
x = np.random.default_rng(0).normal(size=(${rows}, ${FEATURES}))
pm.LocalMooseRuntime(model.host_placements).evaluate_computation(predict, {"x": x})
`;
}

export function forest(count: number): Uint8Array {
  const trees = Array.from({ length: count }, (_, seed) => fullTree(DEPTH, FEATURES, 1000 + seed));
  return forestModel(FEATURES, trees);
}

export async function onnxRows(): Promise<Row[]> {
  const files = { "forest.onnx": forest(TREES) };
  const subject = `${TREES} full trees of depth ${DEPTH}`;
  const timed = (rows: number): Promise<Row[]> =>
    programRows(
      {
        [`${subject}, public, n = ${rows}`]: program(rows, "None"),
        [`${subject}, owned, n = ${rows}`]: program(rows, '"bob"'),
      },
      files,
    );
  return [...(await timed(1)), ...(await timed(100))];
}

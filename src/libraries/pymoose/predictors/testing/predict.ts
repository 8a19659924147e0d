import { runMoose } from "../../testing/run.ts";

export const LOAD = `import onnx
proto = onnx.load_model("model.onnx")
`;

/** Defines `predict`, which takes rows from alice and reveals to her what `model` makes of them. */
export const PREDICT = `
@pm.computation
def predict(x: Floats(alice)):
    with alice:
        x = pm.cast(x, fx)
    with model.replicated:
        y = model(x)
    return model.handle_output(y, alice)
`;

/** Runs a model on secret shares. `y` is missing after an error. */
export async function predict(
  bytes: Uint8Array,
  x: unknown,
  { owner = "None", dtype = "pm.fixed(24, 40)", simulate = true } = {},
) {
  const program = `${LOAD}model = pm.predictors.from_onnx(proto, owner=${owner})
fx = ${dtype}${PREDICT}
print(predict(np.array(${JSON.stringify(x)}, dtype=float))["output_0"].tolist())`;
  const run = await runMoose(program, { files: { "model.onnx": bytes }, simulate });
  return { ...run, y: run.error ? undefined : JSON.parse(run.stdout) };
}

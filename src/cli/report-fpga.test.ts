import { expect, it } from "vitest";
import { assessKernel } from "#engine/fpga.ts";
import { finish } from "#ir/task.ts";
import { runKernels } from "#libraries/kernels/testing/run.ts";
import { formatAssessment, fpgaEntry } from "./report-fpga.ts";

async function assessed(options: string, settings = {}) {
  const text = `@pylog(${options})
def scale(a):
    for i in range(1024):
        a[i] *= 3
scale(np.ones(1024, np.int32))`;
  const { records } = await runKernels(text);
  return [finish(assessKernel(records[0], settings)), () => ({ file: "scale.py", text })] as const;
}

it("gives the design's fields, for the target in the source", async () => {
  const found = await assessed('board="ultra96", freq=150');
  expect(fpgaEntry(...found)).toMatchObject({
    part: "xczu3eg-sbva484-1-e",
    freq: 150,
    predicts: "vitis-hls 2024.2",
    dsp: 0,
    loops: [{ line: 3, trips: 1024, ii: 1, limitedBy: null }],
  });
  expect(formatAssessment(...found)).toMatch(/3 +for i +1,024 .* 1: an iteration starts every cycle/);
});

it("owns up to the latency of the bus, in both forms", async () => {
  const found = await assessed("");
  expect(fpgaEntry(...found)?.guesses).toEqual([expect.stringContaining("latency of the m_axi bus")]);
  expect(formatAssessment(...found)).toMatch(/Unsure +No measurement backs the latency of the m_axi bus/);
});

it("lets the command's tool outrank the source's", async () => {
  const found = await assessed('tool="vitis-hls 2022.1"', { tool: "vivado-hls 2018.2" });
  expect(fpgaEntry(...found)).toMatchObject({ predicts: "vivado-hls 2018.2", loops: [{ ii: null }] });
});

it("names a part that it does not know", async () => {
  const [{ estimate, diagnostics }] = await assessed('part="ep4ce22"');
  expect(estimate).toBeUndefined();
  expect(diagnostics).toMatchObject([{ severity: "error", message: expect.stringContaining('"ep4ce22"') }]);
});

// What the vendor's tools do unasked, each as public reports show it.
import { expect, test } from "vitest";
import { estimated, kernel } from "./testing/estimates.ts";

const VITIS = { tool: "vitis-hls 2022.1" };
const FLOATS = { dtype: "np.float32" };

test("Vitis forwards a histogram's last count to the next iteration", async () => {
  const { loops } = await estimated(kernel("\nfor i in range(256):\n    b[a[i]] += 1", VITIS));
  expect(loops[0].ii).toBe(1);
});

test("a report counts a triangular loop at its longest, and Verilog takes its mean", async () => {
  const body = "\nfor i in range(17):\n    for j in range(i):\n        b[j] += a[i]";
  const report = await estimated(kernel(body));
  expect(report.loops[1].trips).toBe(16);
  expect(report.guesses).toEqual([expect.stringContaining("at its longest")]);
  expect((await estimated(kernel(body, { tool: "yosys" }))).loops[1].trips).toBe(8);
});

test("Vitis starts pipelines together unless they share an array", async () => {
  const cycles = async (second: string) =>
    (
      await estimated(
        kernel(`\nfor i in range(256):\n    a[i] = i\nfor i in range(256):\n    b[i] = ${second}`, VITIS),
      )
    ).cycles;
  expect(await cycles("i")).toBeLessThan(265);
  expect(await cycles("a[i]")).toBeGreaterThan(512);
});

test("PIPELINE off on a kernel stops Vitis pipelining its loops", async () => {
  const { loops } = await estimated(
    kernel('\npragma("HLS pipeline off")\nfor i in range(256):\n    b[i] = a[i]', VITIS),
  );
  expect(loops[0].form).toBe("sequential");
});

test("the sine of a float32 is the single-precision core", async () => {
  const dsps = async (dtype: string) =>
    (await estimated(kernel("\nb[0] = np.sin(a[0])", { dtype }))).area.dsp;
  expect([await dsps("np.float32"), await dsps("np.float64")]).toEqual([9, 86]);
});

test("a product with 1.0 takes no multiplier", async () => {
  expect((await estimated(kernel("\nb[0] = a[0] * np.float32(1)", FLOATS))).area.dsp).toBe(0);
});

test("a card puts in LUTs an array that a Zynq puts in BRAM", async () => {
  const source = kernel(
    "\nt = np.empty(64, np.int32)\nfor i in range(64):\n    t[i] = i * n\nb[0] = t[a[0]]",
    VITIS,
  );
  expect((await estimated(source)).area.bram18k).toBe(1);
  expect((await estimated(source.replace("@pylog(", '@pylog(board="alveo_u280", '))).area.bram18k).toBe(0);
});

test("a helper of nothing but pragmas gives them to its caller", async () => {
  const { design } = await estimated(`def plain(x):
    pragma("HLS interface ap_memory port=x")
@pylog
def clear(a):
    plain(a)
    a[0] = 0
clear(np.ones(8, np.int32))`);
  expect(design.adapters.map(({ name }) => name)).not.toContain("data0");
});

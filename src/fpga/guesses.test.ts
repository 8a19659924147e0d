import { expect, test } from "vitest";
import { estimated, kernel } from "./testing/estimates.ts";

const SUMS = "\nfor i in range(256):\n    b[i] += a[i]";
const FLOATS = { dtype: "np.float32" };
const VITIS = "vitis-hls 2022.1";

const targeting = (options: string, source: string) => source.replace("@pylog(", `@pylog(${options}, `);

test.each([
  ["integers", kernel("\nfor i in range(256):\n    b[i] += a[i] * n")],
  ["floats", kernel("\nfor i in range(256):\n    b[i] += a[i] * a[i]", { ...FLOATS, tool: VITIS })],
])("a sum of products of %s on the default board is all measured", async (_, source) => {
  expect((await estimated(source)).guesses).toEqual([]);
});

test.each([
  ["the latency of the m_axi bus", kernel(SUMS).replace("ap_memory", "m_axi")],
  ["the delay of a float divide", kernel("\nb[0] = a[0] / a[1]", FLOATS)],
  // Vitis counts no area for this core, but it still takes time.
  ["the delay of a float divide", kernel("\nb[0] = a[0] / a[1]", { ...FLOATS, tool: VITIS })],
  ["the stages, delay and area of a", kernel("\nb[0] = np.tanh(a[0])", FLOATS)],
  ["the stages, delay and area of a float add", targeting("freq=200", kernel(SUMS, FLOATS))],
  ["a 128-bit divider", kernel("\nb[0] = a[0] // a[1]", { dtype: "pl_uint128" })],
  ["a 64-bit m_axi adapter", kernel(SUMS, { dtype: "np.int64" }).replace("ap_memory", "m_axi")],
  ["this part's delays", targeting('part="xc7k70tfbg484-3"', kernel(SUMS))],
  ["clocks of 100 to 200 MHz", targeting("freq=50", kernel(SUMS))],
  ["from releases", kernel(SUMS, { tool: "vivado-hls 2013.4" })],
  ["card's shell", targeting('board="alveo_u280"', kernel(SUMS, { tool: VITIS }))],
])("an estimate owns up to %s", async (words, source) => {
  expect((await estimated(source)).guesses).toContainEqual(expect.stringContaining(words));
});

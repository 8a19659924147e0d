import { expect, test } from "vitest";
import { resolveTarget, TargetError } from "./target.ts";

test("a board gives its part and its clock", () => {
  expect(resolveTarget({})).toMatchObject({
    freq: 100,
    device: { part: "xc7z020clg400-1" },
    costs: { predicts: "vitis-hls 2024.2" },
  });
  expect(resolveTarget({ board: "alveo_u250" })).toMatchObject({
    freq: 200,
    device: { capacity: { dsp: 12_288 } },
  });
});

test.each([
  ["xc7z020-clg484-1", "artix7", 1, true],
  ["XC7Z045FFG900-2", "kintex7", 2, false],
  ["xa7s6-cpga196-2I", "artix7", 2, true],
  ["xcku115-flvb2104-3-e", "ultrascale", 3, false],
  ["xcu280-fsvh2892-2L-e", "virtex+", 2, true],
])("%s is of a known family", (part, fabric, grade, isSized) => {
  const { device } = resolveTarget({ part });
  expect([device.fabric, device.grade, device.capacity !== undefined]).toEqual([fabric, grade, isSized]);
});

test.each(["Vitis HLS 2021.1.1", "vitis_hls-2021.1", " vitis-hls 2021 "])("%j names a release", (tool) => {
  expect(resolveTarget({ tool }).costs.predicts).toBe("vitis-hls 2021.1");
});

test.each([
  { tool: "quartus" },
  { tool: "vivado-hls 2024.1" },
  { part: "10AX115" },
  { board: "constructor" },
  { freq: 1e8 },
])("%j is refused", (options) => {
  expect(() => resolveTarget(options)).toThrow(TargetError);
});

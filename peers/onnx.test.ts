// Models fresh from the real exporters, on secret shares, against ONNX Runtime.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { predict } from "#libraries/pymoose/predictors/testing/predict.ts";

const PACKAGES = "onnxruntime, skl2onnx, onnxmltools, xgboost, lightgbm";

if (spawnSync("python3", ["-c", `import ${PACKAGES}`]).status !== 0) {
  test.skip(`ONNX models: the python3 on PATH needs ${PACKAGES}`, () => {});
} else {
  const folder = mkdtempSync(join(tmpdir(), "placemat-onnx-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  execFileSync("python3", [join(import.meta.dirname, "onnx-models.py"), folder], { stdio: "inherit" });
  const expected: Record<string, { x: number[][]; y: number[][] }> = JSON.parse(
    readFileSync(join(folder, "expected.json"), "utf8"),
  );

  describe.each(["None", "bob"])("with owner=%s", (owner) => {
    test.each(Object.keys(expected))("%s", async (name) => {
      const { x, y } = expected[name];
      const run = await predict(readFileSync(join(folder, name)), x, { owner });
      expect([run.error, ...run.warnings].map((diagnostic) => diagnostic?.message)).toEqual([undefined]);
      expect(run.evaluations[0].private).toBe(true);
      const [got, wanted] = [run.y.flat(), y.flat()];
      expect(got).toHaveLength(wanted.length);
      const gaps = wanted.map((value, index) => Math.abs(got[index] - value) / (1 + Math.abs(value)));
      expect(Math.max(...gaps)).toBeLessThan(1e-5);
    });
  });
}

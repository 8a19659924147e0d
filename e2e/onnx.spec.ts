import { forestModel, fullTree, model, node, tensor, valueInfo } from "#formats/onnx/testing/models.ts";
import { cell, dropFiles, expect, notice, openProgram, output, test } from "./support/page.ts";

const FOREST = forestModel(3, [fullTree(3, 3, 1), fullTree(2, 3, 5)]);

test("a dropped model becomes a notebook that runs it privately, and survives a reload", async ({ page }) => {
  await openProgram(page, "");
  await dropFiles(page, { "forest.onnx": FOREST });
  await expect(cell(page).getByRole("heading")).toHaveText("Private predictions with forest.onnx");
  await expect(output(page, 2)).toContainText(/\d\.\d+/);
  await page.getByRole("tab", { name: "Privacy" }).click();
  await expect(page.locator(".privacy-verdict")).toHaveAttribute("data-proved", "true");
  await expect(page.locator(".privacy").getByRole("row", { name: /^View as bob/ })).toContainText(
    "model/thresholds",
  );
  await page.reload();
  await expect(output(page, 2)).toContainText(/\d\.\d+/);
});

test("names in a model and its file stay text", async ({ page }) => {
  const name = '<img src=x onerror="window.attacked = 1"> **a** $b$ [c](//d)';
  const bytes = model(2, [{ ...node("MatMul", "x w", "y"), input: [name, "w"] }], {
    weights: [tensor("w", [2, 1], [1, 2])],
    inputs: [valueInfo(name, [null, 2])],
    producer: name,
  });
  await openProgram(page, "");
  await dropFiles(page, { '");print("ran");(".onnx': bytes });
  await expect(output(page, 2)).toContainText(/\d\.\d+/);
  await expect(cell(page)).toContainText("**a** $b$ [c](//d)");
  await expect(cell(page).locator("p *")).toHaveCount(0);
  await expect(page.locator(".cell-output", { hasText: "ran" })).toHaveCount(0);
});

test("a model that the open notebook is missing joins it, and its weights are listed as public", async ({
  page,
}) => {
  await openProgram(
    page,
    `import numpy as np, onnx, pymoose as pm
model = pm.predictors.from_onnx(onnx.load("forest.onnx"))
@pm.computation
def predict(x: pm.Argument(model.alice, dtype=pm.fixed(24, 40), shape=(2, 3))):
    with model.replicated:
        return model.handle_output(model(x), model.bob)
print(type(model).__name__)`,
  );
  await dropFiles(page, { "forest.onnx": FOREST });
  await expect(output(page)).toContainText("TreeEnsembleRegressor");
  await page.getByRole("tab", { name: "Privacy" }).click();
  await expect(page.locator(".privacy").getByRole("row", { name: /^Everyone/ })).toContainText(
    /thresholds.*leaves/,
  );
});

test("a file that is no model leaves the notebook alone, and an unsupported node is named at its line", async ({
  page,
}) => {
  await openProgram(page, 'print("mine")');
  await dropFiles(page, { "net.onnx": "version https://git-lfs.github.com/spec/v1\n" });
  await expect(notice(page)).toContainText(
    "Cannot open net.onnx: it is not an ONNX model: it is a Git LFS pointer",
  );
  await expect(output(page)).toContainText("mine");
  await dropFiles(page, { "net.onnx": model(2, [{ ...node("LSTM", "x", "y"), name: "memory" }]) });
  await expect(output(page, 1)).toContainText('the LSTM node "memory" is not supported');
});

import { expect, it } from "vitest";
import { runCells } from "./testing/displays.ts";

it("shows each cell's last expression, unless it is None or ends in a semicolon", async () => {
  const { shown } = await runCells("x = 'a'\nx", "x = 1", "None", "x;", "x; # quiet\n\n", "x # not;", "';'");
  expect(shown).toEqual(["'a'", "1", "';'"].map((text) => ({ kind: "text", text })));
});

it("reports an error in __repr__ at its line", async () => {
  const { diagnostics } = await runCells("class A:\n  def __repr__(self): return 1 / 0\nA()");
  expect(diagnostics).toMatchObject([{ severity: "error", at: { source: "c0", start: 38 } }]);
});

it("shows the corners of a large matrix, and a sample of it as a heat map", async () => {
  const { shown } = await runCells("import numpy as np\nnp.arange(300 * 20).reshape(20, 300).T[::-1]");
  const [array] = shown.filter((display) => display.kind === "array");
  expect(array).toMatchObject({
    shape: [300, 20],
    dtype: "int64",
    columns: [0, 1, 2, 3, 4, 15, 16, 17, 18, 19],
  });
  expect(array.table).toEqual(
    array.rows.map((row) => array.columns.map((column) => String(300 * column + 299 - row))),
  );
  expect(array.heatMap).toMatchObject({ rows: 256, columns: 20 });
  expect([...array.heatMap.values.slice(0, 2)]).toEqual([299, 599]);
});

it("writes elements as NumPy does, and leaves other arrays as text", async () => {
  const { shown } = await runCells(
    "import numpy as np\nnp.array([1.5, -10.25, np.nan])",
    "np.array([2**63 + 1, 0], dtype=np.uint64)",
    "np.array([True, False])",
    "np.zeros((1, 1, 2))",
  );
  expect(shown.map((display) => (display.kind === "array" ? display.table[0] : display))).toEqual([
    ["  1.5 ", "-10.25", "   nan"],
    ["9223372036854775809", "0"],
    ["True", "False"],
    { kind: "text", text: "array([[[0., 0.]]])" },
  ]);
});

it("shows a computation as its graph", async () => {
  const { shown, diagnostics } = await runCells(`import pymoose as pm
alice = pm.host_placement("<alice>")
@pm.computation
def double(x: pm.Argument(alice, dtype=pm.float64)):
    with alice:
        return pm.add(x, x)
double`);
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(shown).toEqual([
    { kind: "computation", name: "double", svg: expect.stringMatching(/^<svg.*>add</s) },
  ]);
  expect(JSON.stringify(shown)).not.toContain("<alice>");
});

// The limits and the messages for bad data are those that matplotlib 3.11 gives for the same calls.
import { expect, it } from "vitest";
import { runCells } from "#engine/testing/displays.ts";

const IMPORTS = "import numpy as np\nimport matplotlib.pyplot as plt\n";

async function draw(code: string) {
  const { shown, diagnostics } = await runCells(IMPORTS + code);
  expect(diagnostics).toEqual([]);
  expect(shown.map(({ kind }) => kind)).toEqual(["figure"]);
  return shown.flatMap((display) => (display.kind === "figure" ? display.figure.panels : []));
}

it.each([
  ["plt.plot([1, 2, 3], [10, 30, 20])", [0.9, 3.1, 9, 31]],
  ["plt.plot([5, 5])", [-0.05, 1.05, 4.725, 5.275]],
  ["plt.plot([1, np.nan, 3]); plt.axhline(7); plt.xlim(right=10)", [-0.1, 10, 0.7, 7.3]],
  ["plt.bar(['a', 'b'], [2, 4])", [-0.49, 1.49, 0, 4.2]],
  ["plt.barh([0, 1], [-2, -4], height=1)", [-4.2, 0, -0.6, 1.6]],
  ["plt.hist([1, 2, 2, 5], bins=4)", [0.8, 5.2, 0, 2.1]],
  ["plt.scatter([0, 10], [0, 1]); plt.ylim((3, -3))", [-0.5, 10.5, 3, -3]],
  ["plt.semilogy([1, 100])", [-0.05, 1.05, 0.794328, 125.892541]],
  ["plt.imshow(np.eye(2, 3))", [-0.5, 2.5, 1.5, -0.5]],
  ["plt.imshow(np.eye(2), origin='lower', extent=(0, 4, 0, 8))", [0, 4, 0, 8]],
  ["plt.fill_between([0, 1], [1, 2], 3); plt.gca().invert_yaxis()", [-0.05, 1.05, 3.1, 0.9]],
])("sets the limits of %s", async (code, limits) => {
  const [{ x, y }] = await draw(code);
  expect([...x.limits, ...y.limits]).toEqual(limits.map((limit) => expect.closeTo(limit, 5)));
});

it("reads formats, keywords and several series from one call", async () => {
  const [panel] = await draw(`a = np.array([[1., 2.], [3., 4.]])
plt.plot([0, 1], a, label=["first", "second"])
a[:] = 0
plt.plot([1, 2], "ro--", [3, 4], [5, 6], "k.", lw=3)
plt.title("T"); plt.xlabel("x"); plt.legend()`);
  expect(panel).toMatchObject({ title: "T", x: { label: "x" }, hasLegend: true });
  expect(panel.marks).toMatchObject([
    { y: Float64Array.of(1, 3), colour: "#1f77b4", label: "first", dash: "solid" },
    { y: Float64Array.of(2, 4), colour: "#ff7f0e", label: "second" },
    { x: Float64Array.of(0, 1), colour: "rgb(255, 0, 0)", marker: "circle", dash: "dashed", width: 3 },
    { x: Float64Array.of(3, 4), colour: "currentColor", marker: "point", dash: undefined },
  ]);
});

it("lays out subplots, which may share an axis", async () => {
  const panels = await draw(`fig, (left, right) = plt.subplots(1, 2, sharey=True, figsize=(8, 3))
left.bar(["a", "b"], [1, 2], color=["C1", "0.5"])
dots = right.scatter([0, 1], [0, 20], c=[3, 9], cmap="RdBu_r")
right.set(title="R", xscale="log")
fig.colorbar(dots).set_label("depth")
fig`);
  expect(panels).toMatchObject([
    {
      place: { index: 0 },
      x: { tickLabels: ["a", "b"] },
      y: { limits: [0, 21] },
      marks: [{ colours: ["#ff7f0e", "rgb(128, 128, 128)"] }],
    },
    {
      title: "R",
      y: { limits: [0, 21] },
      colourBar: { label: "depth", scale: { map: "RdBu", isReversed: true, range: [3, 9] } },
    },
  ]);
});

it("shows figures in order among the prints, and none that was closed", async () => {
  const { shown } = await runCells(`${IMPORTS}counts, edges, _ = plt.hist([1, 2, 2, 5], bins=2)
plt.show()
print(counts, edges)
plt.plot([1]); plt.close()
plt.plot([2])`);
  expect(shown.map((display) => (display.kind === "text" ? display.text : display.kind))).toEqual([
    "figure",
    "[3. 1.] [1. 3. 5.]\n",
    "figure",
  ]);
});

it("stops showing the figures of a long loop, and says so once", async () => {
  const { shown, diagnostics } = await runCells(`${IMPORTS}for i in range(150): plt.plot([i]); plt.show()`);
  expect(shown).toHaveLength(100);
  expect(diagnostics).toMatchObject([{ severity: "warning", code: "too-many-figures" }]);
});

it.each([
  ["plt.plot([1, 2], [1, 2, 3])", "x and y must have same first dimension, but have shapes (2,) and (3,)"],
  ["plt.plot([1], color='url(#x)')", "'url(#x)' is not a valid value for color"],
  ["plt.imshow([1, 2])", "Invalid shape (2,) for image data"],
  ["plt.bar([1], [1], yerr=[1])", "bar(yerr=...) is not supported"],
  ["plt.contour", "contour is not supported"],
  ["plt.subplots(1000, 1000)", "at most 100 panels"],
])("refuses %s", async (code, message) => {
  const { diagnostics } = await runCells(IMPORTS + code);
  expect(diagnostics).toMatchObject([{ severity: "error", message: expect.stringContaining(message) }]);
});

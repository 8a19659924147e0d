import { strToU8, zipSync } from "fflate";
import {
  cell,
  choose,
  downloaded,
  dropFiles,
  expect,
  notice,
  openProgram,
  output,
  replaceCell,
  test,
} from "./support/page.ts";

const ATTACK = "window.attacked = true";
const HOSTILE_HTML = `<script>${ATTACK}</script><img src="x" onerror="${ATTACK}" alt="x"><svg onload="${ATTACK}"></svg>
<iframe srcdoc="<script>parent.attacked = true</script>"></iframe><style>body { display: none }</style>
<form action="/"><input name="password"></form><div class="drop-zone" id="page" style="position: fixed">cover</div>`;

function jupyter(...cells: object[]) {
  return JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata: { theirs: { kept: true } }, cells });
}

/** A big-endian matrix of 16-bit integers in Fortran order: [[1, 2], [3, 4]]. */
function npy() {
  const header = "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2), }".padEnd(117);
  return Uint8Array.from([0x93, ...strToU8(`NUMPY\x01\x00\x76\x00${header}\n`), 0, 1, 0, 3, 0, 2, 0, 4]);
}

test("a Jupyter notebook opens, skips its magics with a notice, and saves as .ipynb and .py", async ({
  page,
}) => {
  await openProgram(page, "");
  const chooser = page.waitForEvent("filechooser");
  await choose(page, "Open", "Open a file");
  const text = jupyter(
    { cell_type: "markdown", source: "# Theirs", metadata: {} },
    {
      cell_type: "code",
      source: ["%matplotlib inline\n", "!pip install a\n", "6 * 7"],
      metadata: { tags: ["a"] },
      outputs: [],
    },
  );
  await (await chooser).setFiles({
    name: "Study.ipynb",
    mimeType: "application/json",
    buffer: Buffer.from(text),
  });
  await expect(output(page, 1)).toContainText(/Skipped %matplotlib.*no shell.*42/);

  const notebook = await downloaded(page, () => choose(page, "Export", "Jupyter notebook"));
  expect(notebook.name).toBe("Study.ipynb");
  expect(JSON.parse(String(notebook.bytes))).toMatchObject({
    metadata: { theirs: { kept: true } },
    cells: [{ source: ["# Theirs"] }, { metadata: { tags: ["a"] }, outputs: [] }],
  });

  const script = await downloaded(page, () => choose(page, "Export", "Python script"));
  await dropFiles(page, { "Again.py": script.bytes });
  await expect(page).toHaveTitle("Again · Placemat");
  await expect(cell(page).getByRole("heading")).toHaveText("Theirs");
  await expect(output(page, 1)).toHaveText("42");

  await dropFiles(page, { "broken.ipynb": "{" });
  await expect(notice(page)).toContainText("Cannot open broken.ipynb. It is not valid JSON");
  await expect(output(page, 1)).toHaveText("42");
});

test("dropped data is read by the program, and is still there after a reload", async ({ page }) => {
  await openProgram(
    page,
    `import numpy as np
print(np.load("m.npy").tolist(), np.load("z.npz")["m"].sum(), np.loadtxt("t.csv", delimiter=",", skiprows=1).tolist())`,
  );
  await expect(output(page)).toContainText("m.npy");
  await dropFiles(page, {
    "m.npy": npy(),
    "z.npz": zipSync({ "m.npy": npy() }),
    "t.csv": "\ufeffa,b\r\n1.5,2\r\n",
  });
  await expect(output(page)).toHaveText("[[1, 2], [3, 4]] 10 [1.5, 2.0]");
  await expect(page.getByRole("button", { name: "Saved" })).toBeVisible();
  await page.reload();
  await expect(output(page)).toHaveText("[[1, 2], [3, 4]] 10 [1.5, 2.0]");

  await page.getByRole("button", { name: "Remove t.csv" }).click();
  await expect(output(page).locator(".problem")).toContainText("t.csv");
  await notice(page).getByRole("button", { name: "Undo" }).click();
  await expect(output(page).locator(".problem")).toHaveCount(0);

  await replaceCell(page, "open('result.txt', 'w').write('done');");
  const written = await downloaded(page, () =>
    page.getByRole("button", { name: "Download result.txt" }).click(),
  );
  expect(String(written.bytes)).toBe("done");
});

test.describe("even without the page's policy", () => {
  test.use({ bypassCSP: true });

  test("script in Markdown, in imported outputs or in prints stays inert", async ({ page }) => {
    await openProgram(page, "");
    const markdown = `${HOSTILE_HTML}\n\n[link](javascript:${encodeURI(ATTACK)}) [site](https://example.org/) ![pixel](https://example.org/p.png)
$\\href{javascript:${ATTACK}}{x} <img src=x>$`;
    const outputs = [
      { output_type: "display_data", data: { "text/html": HOSTILE_HTML, "application/javascript": ATTACK } },
    ];
    await dropFiles(page, {
      "hostile.ipynb": jupyter(
        { cell_type: "markdown", source: markdown },
        { cell_type: "code", source: `print('''${HOSTILE_HTML}''')`, outputs },
      ),
    });
    await expect(cell(page).locator(".katex")).toBeVisible();
    await expect(output(page, 1)).toHaveText(HOSTILE_HTML);

    const active = "script, img, iframe, style, form, input, .drop-zone, [onload], #page";
    await expect(page.locator(".prose, .cell-output").locator(active)).toHaveCount(0);
    await expect(cell(page).getByRole("link")).toHaveText(["site", "Image: pixel"]);
    await expect(cell(page).getByText("cover")).toHaveCSS("position", "static");
    expect(await page.evaluate(() => "attacked" in window)).toBe(false);
  });
});

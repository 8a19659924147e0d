import { devices } from "@playwright/test";
import {
  cell,
  editCell,
  expect,
  notice,
  openProgram,
  output,
  replaceCell,
  source,
  test,
} from "./support/page.ts";
import { DOT_PRODUCT, SMALL_DOT } from "./support/programs.ts";

test("cells are added, moved, split, deleted and restored with Jupyter's keys", async ({ page }) => {
  const { keyboard } = page;
  const results = page.locator(".cell-output");
  await openProgram(page, "x = 2\nx");
  await editCell(page);
  await keyboard.press("Shift+Enter");
  await keyboard.type("x *= 10\nx");
  await keyboard.press("Escape");
  await keyboard.press("b");
  await keyboard.press("Enter");
  await keyboard.type("x += 1\nx");
  await expect(results).toHaveText(["2", "20", "21"]);

  await keyboard.press("Escape");
  await keyboard.press("ControlOrMeta+Shift+ArrowUp");
  await expect(results).toHaveText(["2", "3", "30"]);
  await keyboard.type("dd");
  await expect(results).toHaveText(["2", "20"]);
  await keyboard.type("zz");
  await expect(results).toHaveText(["2", "20", "21"]);
  await keyboard.type("cv");
  await expect(results).toHaveText(["2", "20", "200", "201"]);

  await keyboard.press("Enter");
  for (const key of ["ControlOrMeta+End", "Home", "Control+Shift+Minus"]) await keyboard.press(key);
  await expect(results).toHaveText(["2", "20", "", "200", "201"]);
  await keyboard.press("ArrowUp");
  await keyboard.type("0");
  await expect(results).toHaveText(["2", "20", "", "2000", "2001"]);

  await keyboard.press("Escape");
  await keyboard.type("am\n## Half is $\\frac12$, for $5 or $6");
  await keyboard.press("ControlOrMeta+Enter");
  await expect(cell(page, 2).getByRole("heading")).toContainText("for $5 or $6");
  await expect(cell(page, 2).locator(".katex .mfrac")).toBeVisible();

  await cell(page, 2).getByRole("button", { name: "Delete cell" }).click();
  await notice(page).getByRole("button", { name: "Undo" }).click();
  await expect(cell(page, 2).getByRole("heading")).toBeVisible();
});

test("a cell shows a computation as its graph, an array as a table or heat map, and plots", async ({
  page,
}) => {
  await openProgram(
    page,
    `${DOT_PRODUCT}dot
# %%
np.array([[1.5, 2], [3, -4]])
# %%
import matplotlib.pyplot as plt
fig, axes = plt.subplots(2, 2)
axes[0, 0].plot([1, 4, 9], label="<b>squares</b>")
axes[0, 0].scatter([0, 1], [2, 3])
axes[0, 0].legend()
axes[0, 1].bar(["alice", "bob"], [3, 5])
axes[1, 0].hist([1, 2, 2, 3])
axes[1, 1].imshow(np.eye(3))
plt.xlabel("column")`,
  );
  const drawing = output(page, 0).getByRole("img", { name: "The graph of dot" });
  await expect
    .poll(() => drawing.evaluate((image: HTMLImageElement) => image.naturalHeight))
    .toBeGreaterThan(100);

  await expect(output(page, 1).locator("tbody td")).toHaveText(["1.5", "2.", "3.", "-4."]);
  await output(page, 1).getByRole("button", { name: "Heat map" }).click();
  await expect(output(page, 1).getByRole("img", { name: "Heat map" })).toBeVisible();

  await expect(output(page, 2).locator(".panel")).toContainText([
    "<b>squares</b>",
    "alicebob",
    "2.0",
    "column",
  ]);
  await expect(output(page, 2).locator("image")).toBeVisible();
});

test("a long run shows its graph and its progress, and an edit below neither restarts nor repeats it", async ({
  page,
}) => {
  const long = DOT_PRODUCT.replace(
    "y = pm.dot(x, w)",
    "y = x\n        for _ in range(150): y = pm.dot(y, w)",
  );
  const ofSize = (size: number) => `${long}y = run(np.eye(${size}), np.eye(${size}))`;
  await openProgram(page, `${ofSize(1)}\n# %%\nround(y.trace())`);
  // Every figure that the page shows beside a progress bar is recorded, so that none can come and go unseen.
  const shown = await page.locator(".run-bar").evaluateHandle((bar) => {
    const texts: string[] = [];
    const record = () => bar.querySelector("progress") && texts.push(bar.textContent);
    new MutationObserver(record).observe(bar, { subtree: true, childList: true, characterData: true });
    return texts;
  });
  const percents = async () =>
    (await shown.evaluate((texts) => texts.splice(0)))
      .flatMap((text) => /\d+(?=%)/.exec(text) ?? [])
      .map(Number);
  await replaceCell(page, ofSize(150));
  await editCell(page, 1);
  await expect(page.getByRole("tree")).toContainText("150×150");
  await expect
    .poll(async () => Math.max(...(await percents())), { intervals: [20], timeout: 60_000 })
    .toBeGreaterThan(20);

  await page.keyboard.type("+1");
  await expect(output(page, 1)).toHaveText("151", { timeout: 60_000 });
  expect((await percents()).filter((figure) => figure < 20)).toEqual([]);
  await page.keyboard.type("0");
  await expect(output(page, 1)).toHaveText("160");
  expect(await percents()).toEqual([]);
});

test("while running is paused, edits wait and results are marked as out of date", async ({ page }) => {
  await openProgram(page, "1 + 1");
  const pause = page.getByRole("button", { name: "Pause automatic running" });
  await pause.click();
  await replaceCell(page, "2 + 2");
  await expect(output(page)).toHaveText("Out of date2");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(output(page)).toHaveText("4");
  await replaceCell(page, "3 + 3");
  await pause.click();
  await expect(output(page)).toHaveText("6");
});

test("a notebook of 100 cells has editors only near the screen, and an edit reaches its end", async ({
  page,
}) => {
  await openProgram(page, `x = 0${"\n# %%\nx += 1\nx".repeat(99)}`);
  await editCell(page);
  await page.keyboard.type("+1000");
  await expect(output(page, 99)).toHaveText("1099");
  await editCell(page, 99);
  await page.keyboard.type("+1");
  await expect(output(page, 99)).toHaveText("1100");
  expect(await page.locator(".cell .monaco-editor").count()).toBeLessThan(25);

  // The first cell's editor has gone and come back, and can still undo.
  await editCell(page);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(source(page)).toHaveText("x = 0");
});

test.describe("on a phone", () => {
  const { defaultBrowserType: _, ...phone } = devices["Pixel 7"];
  test.use(phone);

  test("a plain editor takes the typing, and the graphs are a tap away", async ({ page }) => {
    await openProgram(page, SMALL_DOT);
    await cell(page).locator("textarea").tap();
    await page.keyboard.press("ControlOrMeta+End");
    await page.keyboard.type("\nif True:\nprint('indented')");
    await expect(output(page)).toHaveText("product 32.0\nindented");
    await expect(page.locator(".monaco-editor")).toHaveCount(0);
    await expect(page.getByRole("button", { name: "Share" })).toBeInViewport({ ratio: 1 });

    await page.getByRole("button", { name: "Graphs" }).tap();
    await expect(page.getByRole("treeitem", { name: /dot/ }).first()).toBeVisible();
  });
});

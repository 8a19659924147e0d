import { readdirSync } from "node:fs";
import type { Page } from "@playwright/test";
import {
  addressOf,
  cell,
  choose,
  clickLine,
  editCell,
  expect,
  line,
  openProgram,
  output,
  replaceCell,
  share,
  source,
  test,
  waitForRun,
} from "./support/page.ts";
import { DOT_PRODUCT, SMALL_DOT } from "./support/programs.ts";

/** Whichever is showing, unless one is named. */
function graph(page: Page, level = "") {
  return page.getByRole("tree", { name: `${level} graph` });
}

async function expectBothGraphs(page: Page) {
  for (const level of ["physical", "logical"] as const) {
    await page.getByRole("tab", { name: level }).click();
    await expect(graph(page, level)).toContainText("dot");
    await expect(page.getByRole("list", { name: "Hosts" })).toContainText(/alice.*bob.*carole/);
  }
  await expect(page.locator(".inspector")).toContainText(/\d+\s*rounds/);
}

test("a typed program gives both graphs and its result, and so does its link in a clean profile", async ({
  page,
  browser,
}) => {
  await page.goto("./");
  await expect(page.locator(".cell")).toHaveCount(1);
  await expect(graph(page).getByRole("treeitem").first()).toBeVisible();

  await replaceCell(page, DOT_PRODUCT);
  await page.keyboard.type("print('Größe 🧮', round(run([[2., 3.]], [[10.], [-1.5]]).item(), 3))");
  await expect(output(page)).toHaveText("Größe 🧮 15.5");
  await expectBothGraphs(page);
  const link = await share(page);
  await expect(page.getByRole("heading", { name: "Link copied" })).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(link);

  const stranger = await browser.newPage();
  await stranger.goto(link);
  await expect(output(stranger)).toHaveText("Größe 🧮 15.5");
  await expectBothGraphs(stranger);
  await stranger.close();
});

test("the page works under a base path, carries its policy, and draws its first graph without Monaco", async ({
  page,
  context,
  baseURL,
}) => {
  const base = new URL("/some/where/", baseURL).href;
  let letMonacoLoad = () => {};
  const held = new Promise<void>((resolve) => {
    letMonacoLoad = resolve;
  });
  await context.route("**", async (route) => {
    const url = route.request().url();
    if (!url.startsWith(base)) return route.abort();
    if (url.includes("MonacoEditor")) await held;
    return route.fulfill({ response: await route.fetch({ url: url.replace(base, baseURL as string) }) });
  });
  await page.goto(new URL(await addressOf(SMALL_DOT), base).href);
  await expect(graph(page)).toContainText("dot");
  await expect(page.locator("meta[http-equiv=Content-Security-Policy]")).toHaveAttribute(
    "content",
    /^default-src 'self';/,
  );

  // Typing begins in the plain editor, and carries on in Monaco from the same place.
  await cell(page).getByRole("textbox").press("ControlOrMeta+End");
  await page.keyboard.type("\nprint(12");
  letMonacoLoad();
  await expect(cell(page).locator(".monaco-editor")).toBeVisible();
  await page.keyboard.type("34)");
  await expect(output(page)).toHaveText("product 32.0\n1234");
  expect(await share(page)).toContain(`${base}#v1.`);
  await context.unrouteAll({ behavior: "ignoreErrors" });
});

test("an error is underlined and explained, the last result stays, and a quick fix cures it", async ({
  page,
}) => {
  await openProgram(page, SMALL_DOT);
  await replaceCell(page, SMALL_DOT.replace("round(run(", "round(rnu("));
  await expect(cell(page).locator(".squiggly-error")).toBeVisible();
  await expect(output(page).locator(".problem")).toContainText(/Line 22.*'rnu' is not defined/);
  await expect(output(page).locator(".result")).toHaveText("Out of dateproduct 32.0");
  await expect(page.locator(".inspector")).toContainText("Out of date");
  await expect(graph(page)).toContainText("dot");

  await output(page).locator(".problem").getByRole("button", { name: /run/ }).click();
  await expect(output(page)).toHaveText("product 32.0");
  await expect(cell(page).locator(".squiggly-error")).toHaveCount(0);

  await replaceCell(page, SMALL_DOT.replace(", [6.]", ""));
  await expect(output(page).locator(".problem .message")).toContainText("Line 15");
  await expect(output(page).locator(".problem .note").first()).toContainText("Line");
});

test("the selection goes from a line to its op, and from an op to its line", async ({ page }) => {
  await openProgram(page, SMALL_DOT);
  await page.getByRole("tab", { name: "Logical" }).click();
  await clickLine(page, "pm.dot", 400);
  await expect(graph(page).getByRole("treeitem", { selected: true })).toHaveText(/dot/);

  await graph(page).getByRole("treeitem", { name: /cast/ }).first().click();
  const markOffset = async () =>
    (await cell(page).locator(".selected-span").boundingBox())?.y -
    (await line(page, "x = pm.cast").boundingBox())?.y;
  await expect.poll(markOffset).toBe(0);

  // A graph that is out of date still finds its lines after they have moved.
  await editCell(page);
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.insertText("1 +\n\n");
  await expect(page.locator(".inspector")).toContainText("Out of date");
  await graph(page).getByRole("treeitem", { name: /cast/ }).first().click();
  await expect.poll(markOffset).toBe(0);
});

test("the gallery lists every example, and opens one", async ({ page }) => {
  await page.goto("./");
  await waitForRun(page);
  await page.getByRole("button", { name: "Examples" }).click();
  await expect(page.getByRole("menuitem")).toHaveCount(
    readdirSync("examples").filter((name) => name.endsWith(".py")).length,
  );
  await page.keyboard.press("Escape");
  await choose(page, "Examples", /^Additive shares/);
  await expect(cell(page).getByRole("heading")).toHaveText(/^Additive shares/);
  await expect(page.locator(".run-status")).toContainText("Ran in");
  await page.goBack();
  await expect(source(page)).toContainText("pymoose");
});

test("a new notebook offers a whole program to start from", async ({ page }) => {
  await page.goto("./");
  await choose(page, "Open", "New notebook");
  await page.getByRole("button", { name: "Start from this" }).click();
  await expect(output(page)).toContainText("array(6.)");
  await expect(page.locator(".cell")).toHaveCount(1);
});

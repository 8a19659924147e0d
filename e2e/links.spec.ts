import { randomBytes } from "node:crypto";
import { decodeLink } from "#formats/link.ts";
import {
  addressOf,
  cell,
  downloaded,
  expect,
  notice,
  openProgram,
  output,
  share,
  test,
  waitForRun,
} from "./support/page.ts";
import { SMALL_DOT } from "./support/programs.ts";

test("a link holds the seed, the view and the selection", async ({ page, browser }) => {
  await openProgram(page, `${SMALL_DOT}\nimport secrets\nprint(secrets.randbits(64))`);
  const unseeded = await output(page).innerText();
  await page.getByRole("textbox", { name: "Seed" }).fill("7");
  await expect(output(page)).not.toHaveText(unseeded);
  await waitForRun(page);
  await page.getByRole("tab", { name: "Logical" }).click();
  await page.getByRole("tree", { name: "logical" }).getByRole("treeitem", { name: /^dot/ }).click();

  const stranger = await browser.newPage();
  await stranger.goto(await share(page));
  await expect(output(stranger)).toHaveText(await output(page).locator("pre").innerText());
  await expect(stranger.getByRole("tab", { selected: true })).toHaveText("Logical");
  await expect(stranger.getByRole("treeitem", { selected: true }).first()).toContainText("dot");
  await expect(cell(stranger).locator(".selected-span").first()).toBeVisible();
  await stranger.close();
});

test("a link holds only the files that are ticked, and a long one offers a file instead", async ({
  page,
}) => {
  const filesIn = async (link: string) =>
    (await decodeLink(new URL(link).hash.slice(1))).files.map(({ name }) => name);
  await openProgram(page, "1", { "salaries.csv": "private", "noise.txt": randomBytes(3000).toString("hex") });
  const panel = page.getByRole("dialog", { name: "Share" });
  const short = await share(page);
  expect(await filesIn(short)).toEqual([]);
  await expect(panel).toContainText(`${short.length} characters`);
  await expect(panel).not.toContainText("2,000");
  await expect(panel).toContainText(`running at ${new URL(short).host}`);

  await panel.getByRole("checkbox", { name: "noise.txt" }).check();
  await expect(panel).toContainText("past 2,000 characters");
  expect(await filesIn(await panel.getByRole("textbox").inputValue())).toEqual(["noise.txt"]);
  const { name } = await downloaded(page, () =>
    panel.getByRole("button", { name: "Download as a file" }).click(),
  );
  expect(name).toBe("Test.ipynb");

  await page.keyboard.press("Escape");
  expect(await filesIn(await share(page))).toEqual([]);
});

test("a truncated link says that it was cut short", async ({ page }) => {
  await page.goto((await addressOf(SMALL_DOT)).slice(0, 200));
  await expect(notice(page)).toContainText("This link was cut short");
  await expect(page.getByRole("textbox", { name: "Notebook name" })).toHaveValue("Untitled");
});

import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { cell, choose, editCell, expect, openProgram, output, share, test } from "./support/page.ts";
import { SMALL_DOT } from "./support/programs.ts";

const NOTEBOOK = `# %% [markdown]
# # A title, $x^2$ and [a link](https://example.org)
# %%
${SMALL_DOT}
import matplotlib.pyplot as plt
plt.plot([1, 2], label="line"); plt.legend()
np.eye(2)
# %%
prnt(1)`;

async function expectAccessible(page: Page, within = "body") {
  const { violations } = await new AxeBuilder({ page }).include(within).setLegacyMode().analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(
    serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
  ).toEqual([]);
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await openProgram(page, NOTEBOOK, { "data.csv": "1" });
    await editCell(page, 2);
    await page.keyboard.type(" ");
    await expect(output(page, 1).getByRole("figure")).toBeVisible();
    await expect(cell(page).locator(".katex")).toBeVisible();
    await expectAccessible(page);
    await share(page);
    await expectAccessible(page, ".top-bar");
    await page.keyboard.press("Escape");
    await choose(page, "Open", "Your notebooks");
    await expect(page.getByRole("dialog").getByRole("listitem")).toBeVisible();
    await expectAccessible(page, "dialog");
  });
}

test("the theme and the split are the user's to choose, and are remembered", async ({ page }) => {
  await openProgram(page, "1");
  await page.getByRole("button", { name: "Dark theme" }).click();
  await page.getByRole("separator", { name: "Width of the notebook" }).hover();
  await page.mouse.down();
  await page.mouse.move(360, 400);
  await page.mouse.up();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(page.getByRole("region", { name: "Notebook" })).toHaveCSS("width", "360px");
});

// What the editor shows of a run, and its help with the libraries.
import type { Locator, Page } from "@playwright/test";
import { PRODUCT } from "#engine/insight/testing/scripts.ts";
import { cell, clickLine, editCell, expect, hoverOver, line, openProgram, test } from "./support/page.ts";

const costOf = (page: Page, number: number) => cell(page).locator(`.line-cost[data-line="${number}"]`);

test("lines carry their cost, blocks their colour and, on request, expressions their type", async ({
  page,
}) => {
  await openProgram(page, PRODUCT);
  await expect(costOf(page, 14)).toHaveText(/\d rd · \d+ B/);
  await expect(costOf(page, 10)).toHaveCount(0);
  await expect(cell(page).locator(".with-host-0")).toHaveCount(2);
  await expect(cell(page).locator(".with-replicated")).toHaveCount(3);
  await page.getByRole("button", { name: "Show types and placements inline" }).click();
  await expect(line(page, "z = x * y")).toContainText(/fixed\(14,\s23\)\[2\]\s@rep/);
});

test("a click beside a cost puts the caret at the end of its line, and the cost follows the line", async ({
  page,
}) => {
  await openProgram(page, PRODUCT);
  await expect(costOf(page, 15)).toBeVisible();
  await clickLine(page, "z = x * y", 400);
  await page.keyboard.type(" + x\n");
  await expect(line(page, "z = x * y + x")).toBeVisible();
  const middleOf = async (target: Locator) => target.boundingBox().then(({ y, height }) => y + height / 2);
  await expect
    .poll(async () => (await middleOf(costOf(page, 16))) - (await middleOf(line(page, "w = z * z"))))
    .toBeCloseTo(0, 0);
});

test("a cell of a thousand lines has costs for the lines in sight, wherever it is scrolled", async ({
  page,
}) => {
  await openProgram(
    page,
    PRODUCT.replace("z = x * y", `z = x * y${"\n        z = z * y * 0.1".repeat(1000)}`),
  );
  await expect(costOf(page, 15)).toBeVisible();
  await editCell(page);
  await page.keyboard.press("ControlOrMeta+End");
  await expect(costOf(page, 1014)).toBeInViewport();
  expect(await cell(page).locator(".line-cost").count()).toBeLessThan(160);
});

test("a hover gives type, placement and cost, with names as text", async ({ page }) => {
  await openProgram(page, PRODUCT.replace('"rep"', '"[r](https://example.com) <img src=x>"'));
  await expect(costOf(page, 14)).toBeVisible();
  const hover = await hoverOver(page, "z = x * y", 108, "fixed(14, 23)[2] from mul");
  await expect(hover).toContainText(
    "secret, on [r](https://example.com) <img src=x> (replicated on alice, bob and carole)",
  );
  await expect(hover).toContainText(/online rounds?, \d+ B in \d+ messages/);
  await expect(hover.locator("a[data-href], img")).toHaveCount(0);
});

test("completion and signature help come from the library", async ({ page }) => {
  await openProgram(page, "import pymoose as pm\n");
  await editCell(page);
  await page.keyboard.type("\npm.softm", { delay: 60 });
  await expect(page.locator(".suggest-widget .focused")).toContainText("softmax");
  await page.keyboard.press("Tab");
  await page.keyboard.type("(x, ");
  const help = page.locator(".parameter-hints-widget");
  await expect(help).toContainText("softmax(x, axis: int, upmost_index=None, placement=None)");
  await expect(help.locator(".parameter.active")).toHaveText("axis: int");
});

// The Run, Cost, Privacy and Text tabs.
import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { PRODUCT, SYMBOLIC } from "#engine/insight/testing/scripts.ts";
import {
  cell,
  clickLine,
  editCell,
  expect,
  openProgram,
  replaceCell,
  share,
  test,
  waitForRun,
} from "./support/page.ts";

const MARKUP = "<img src=x onerror=alert(1)>";

const openTab = (page: Page, name: string) => page.getByRole("tab", { name }).click();
const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
const details = (page: Page) => page.getByRole("region", { name: "Details" });
const timeline = (page: Page) => page.getByRole("listbox", { name: "Timeline" });
const caption = (page: Page) => page.locator(".run-caption");
const lanes = (page: Page) => page.getByRole("list", { name: "Hosts" });
const costRow = (page: Page, name: string | RegExp) => page.getByRole("row", { name });

test("a multiplication can be followed from its line to its shares, its result and its table", async ({
  page,
}) => {
  await openProgram(page, PRODUCT);
  await openTab(page, "Run");
  await clickLine(page, "z = x * y");
  await expect(button(page, "x: -1.5, on alice")).toBeVisible();
  await expect(button(page, /^m of z: \d+, on \w+ and \w+$/)).toBeVisible();
  await expect(page.locator(".values-working")).toContainText(`to ${-6 * 2 ** 23}`);
  await expect(timeline(page).getByRole("option", { selected: true }).first()).toContainText("14");

  await button(page, "z: -6, on no host").click();
  await page.getByRole("grid").press("ArrowRight");
  await expect(page.getByRole("gridcell", { selected: true })).toHaveText("1.5");
  await button(page, "Back").click();
  await expect(button(page, "y: 0.5, on bob")).toBeVisible();

  await page.getByRole("slider", { name: "Position in the run" }).press("Home");
  await button(page, "z: not yet, on no host").click();
  await expect(button(page, "z: 1.5, on no host")).toBeVisible();
});

test("the keys step both ways, and a link keeps the step and the network", async ({ page, context }) => {
  await openProgram(page, PRODUCT);
  await openTab(page, "Run");
  await button(page, "Back to a breakpoint or the start").press("Enter");
  await expect(caption(page)).toContainText("Nothing has run yet");
  await timeline(page).press("ArrowRight");
  await expect(caption(page)).toContainText("a key (16 B)");
  await expect(details(page)).toContainText("→");
  await expect(lanes(page)).toContainText("waits for");
  const first = await caption(page).textContent();
  for (const key of ["ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  await expect(timeline(page).getByRole("option", { name: /in flight/ })).toHaveCount(3);
  await button(page, "Memory").press("Enter");
  await expect(page.getByRole("button", { name: /^from \w+ 16 B key/ }).first()).toBeVisible();
  for (const key of ["ArrowLeft", "ArrowLeft"]) await timeline(page).press(key);
  await expect(caption(page)).toHaveText(first);

  await button(page, "Time").click();
  await page.getByRole("spinbutton", { name: "Latency" }).fill("1000");
  const rounds = Number.parseInt(await page.getByRole("list", { name: "Totals" }).innerText(), 10);
  await expect(page.locator(".time-total b")).toHaveText(`${rounds} s`);
  await page.getByRole("spinbutton", { name: "Bandwidth" }).fill("0");
  await expect(page.getByRole("spinbutton", { name: "Bandwidth" })).toHaveAttribute("aria-invalid", "true");

  const reader = await context.newPage();
  await reader.goto(await share(page));
  await expect(caption(reader)).toHaveText(first);
  await button(reader, "Time").click();
  await expect(reader.locator(".time-total b")).toHaveText(`${rounds} s`);
});

test("playing stops at a breakpoint, which moves with its line", async ({ page }) => {
  await openProgram(page, PRODUCT);
  await openTab(page, "Run");
  await cell(page).locator(".line-numbers", { hasText: /^15$/ }).click();
  await editCell(page);
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.press("Enter");
  await expect(cell(page).locator(".breakpoint")).toHaveText("16");
  await waitForRun(page);
  await button(page, "Round").click();
  await button(page, "Play").click();
  await expect(caption(page)).toContainText("line 16");
  await expect(button(page, "Play")).toBeVisible();
});

test("a dropped message or a stopped host shows who is stuck, on what", async ({ page }) => {
  await openProgram(page, PRODUCT);
  await openTab(page, "Run");
  await timeline(page)
    .getByRole("option", { name: /mul › share/ })
    .first()
    .click();
  await button(page, "Drop").click();
  await expect(page.locator(".run-damage")).toContainText(
    /No result arrives.*needs a masked value from \w+ in round \d \(mul › share\), but it was dropped/,
  );
  await expect(lanes(page)).toContainText("stuck on");
  await button(page, "Mend").click();
  await expect(lanes(page)).not.toContainText("stuck");
  await button(page, "Stop alice").click();
  await expect(page.locator(".run-damage")).toContainText("alice has stopped");
});

test("costs sort, select, and compare with a pinned version", async ({ page }) => {
  await openProgram(page, PRODUCT);
  await openTab(page, "Cost");
  await button(page, "Messages").click();
  await expect(page.getByRole("row").nth(1)).toContainText("z = x * y");
  await page.getByRole("button", { name: /w = z \* z/ }).click();
  await expect(details(page)).toContainText("mul");
  await button(page, "By op").click();
  await expect(page.getByRole("columnheader", { name: "Error" })).toBeVisible();
  await expect(page.locator("tr[aria-current=true]")).toContainText("15");

  await button(page, "By line").click();
  await button(page, "Pin").click();
  await replaceCell(page, PRODUCT.replace("w = z * z", "w = pm.sigmoid(z)"));
  await expect(costRow(page, /sigmoid/).locator("[data-metric=rounds]")).toContainText(/\+\d/);
  await expect(page.locator(".cost-totals")).toContainText(/\+[\d.]+ k?B/);
});

test("a computation is priced the same without simulating it, and from symbolic shapes", async ({ page }) => {
  await openProgram(page, PRODUCT);
  await openTab(page, "Cost");
  await expect(page.getByRole("columnheader", { name: "As exported" })).toBeVisible();
  const simulated = await costRow(page, /z = x/).textContent();
  await page.getByRole("switch", { name: "Simulate" }).uncheck();
  await expect(page.getByRole("list", { name: "Totals" })).not.toContainText("error");
  await expect(costRow(page, /z = x/)).toHaveText(simulated);
  await openTab(page, "Run");
  await button(page, "Simulate").click();
  await expect(page.getByRole("button", { name: /^w: 36/ })).toBeVisible();

  await replaceCell(page, SYMBOLIC);
  await openTab(page, "Cost");
  await expect(costRow(page, /y = x/)).toContainText("depends on n");
  await expect(page.getByRole("main")).not.toContainText("NaN");
});

test("Privacy says who learns what, and viewing as a host dims every tab", async ({ page }) => {
  await openProgram(page, PRODUCT);
  await openTab(page, "Privacy");
  await expect(page.getByRole("row", { name: /View as alice/ })).toContainText("nothing");
  await expect(page.getByRole("row", { name: /View as carole/ })).toContainText(
    "revealed, from the data of alice and bob",
  );
  await button(page, "View as carole").click();
  const masked = page
    .getByRole("listbox", { name: "Messages to carole" })
    .getByRole("option", { name: /masked/ });
  await expect(masked.first()).toContainText(/draw #\d+, known only to alice and bob/);
  await masked.first().click();
  await expect(details(page)).toContainText("→ carole");

  await openTab(page, "Run");
  await expect(timeline(page).getByRole("option", { selected: true })).toHaveAccessibleName(/to carole/);
  await expect(button(page, "x: ?, on alice")).toBeDisabled();
  await openTab(page, "Cost");
  await expect(costRow(page, /z = x/)).toHaveAttribute("data-dimmed", "true");
  await expect(costRow(page, /pm.save/)).toHaveAttribute("data-dimmed", "false");
  await openTab(page, "Text");
  await expect(page.getByRole("option", { name: /= input/ })).toHaveAttribute("data-dimmed", "true");
});

test("Text shows what a pass changed, and its lines lead to the source", async ({ page }) => {
  await openProgram(page, PRODUCT);
  await openTab(page, "Text");
  await button(page, "network").click();
  await expect(page.getByRole("listbox", { name: "The graph after network" })).toBeVisible();
  await button(page, "Next change").click();
  await expect(page.locator("[data-cursor]")).toHaveText(/removed.*transfer/);
  await expect(cell(page).locator(".selected-span")).toBeVisible();
  await button(page, "check").click();
  await page.getByRole("listbox", { name: "The graph after check" }).press("End");
  await expect(details(page)).toContainText("save w");
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`names stay text and axe finds nothing serious in the ${colorScheme} theme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await openProgram(page, PRODUCT.replaceAll(/"(bob|y|w)"/g, `"$1${MARKUP}"`));
    const places = [
      ["Run"],
      ["Run", "Memory"],
      ["Run", "Time"],
      ["Run", "Shares", /^w: 36/],
      ["Cost"],
      ["Cost", "By link"],
      ["Privacy"],
      ["Text", "network"],
      ["Privacy", "View as carole"],
      ["Cost"],
      ["Text"],
      ["Run", "Back", "Step back"],
    ];
    for (const [tab, ...buttons] of places) {
      await openTab(page, tab as string);
      for (const name of buttons) await button(page, name).click();
      await expect(page.getByRole("tabpanel")).toContainText(MARKUP);
      await expect(page.locator(".inspector [aria-busy=true], .inspector img")).toHaveCount(0);
      const { violations } = await new AxeBuilder({ page }).include(".inspector").analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(
        serious.map(({ id, nodes }) => `${tab}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      ).toEqual([]);
    }
  });
}

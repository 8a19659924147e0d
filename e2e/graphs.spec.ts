import AxeBuilder from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";
import {
  addressOf,
  cell,
  choose,
  clickLine,
  downloaded,
  expect,
  openProgram,
  replaceCell,
  share,
  test,
} from "./support/page.ts";
import { DOT_PRODUCT, SMALL_DOT } from "./support/programs.ts";

const LOOP = `${DOT_PRODUCT.replace("y = pm.dot(x, w)", "y = x\n        for _ in range(40):\n            y = y * w + w")}
run([0.5, 0.25], [0.5, 0.125])`;

test.use({ contextOptions: { reducedMotion: "reduce" } });

function item(page: Page, name: RegExp): Locator {
  return page.getByRole("treeitem", { name }).first();
}

function selected(page: Page): Locator {
  return page.getByRole("treeitem", { selected: true });
}

function details(page: Page): Locator {
  return page.getByRole("region", { name: "Details" });
}

async function press(page: Page, name: string) {
  await page.getByRole("button", { name, exact: true }).click();
}

async function openTab(page: Page, name: "Logical" | "Physical") {
  await page.getByRole("tab", { name }).click();
  await expect(page.getByRole("tree", { name }).getByRole("treeitem").first()).toBeVisible();
}

async function topOf(element: Locator) {
  return Math.round((await element.boundingBox())?.y ?? Number.NaN);
}

test("one selection joins the source, both graphs and the details", async ({ page }) => {
  await openProgram(page, SMALL_DOT);
  await expect(page.getByRole("list", { name: "Totals" })).toContainText(/\d rounds.*\d+ B sent.*error/);
  await expect(page.getByRole("list", { name: "Hosts" })).toContainText(/alice.*bob.*carole/);

  await page
    .getByRole("treeitem", { name: /^message from alice/ })
    .getByText("share")
    .click();
  await expect(details(page)).toContainText(/dot › share › alice → .*random mask/);
  await expect(cell(page).locator(".selected-span")).toBeVisible();
  await openTab(page, "Logical");
  await expect(selected(page)).toHaveAccessibleName("dot on secret, fixed(14,23) 1×1");

  await clickLine(page, "w = pm.cast", 400);
  await expect(selected(page)).toHaveAccessibleName(/^cast on bob/);
  await openTab(page, "Physical");
  await expect(selected(page)).toHaveAccessibleName(/^encode on bob/);
});

test("an op unfolds to steps and host ops, and the selection stays still", async ({ page }) => {
  await openProgram(page, SMALL_DOT);
  await item(page, /^dot/).dblclick();
  await item(page, /^keys/).locator(".fold").click();
  await expect(item(page, /^key on bob/)).toBeVisible();

  await press(page, "Ops");
  await item(page, /^output/).click();
  await expect(selected(page)).toHaveAccessibleName(/^output/);
  const top = await topOf(selected(page));
  await press(page, "Host ops");
  await expect(item(page, /^reconstruct on carole/)).toBeVisible();
  await expect.poll(() => topOf(selected(page))).toBe(top);
});

test("the camera and the folding survive an edit", async ({ page }) => {
  await openProgram(page, SMALL_DOT);
  await item(page, /^dot/).locator(".fold").click();
  await expect(item(page, /^keys/)).toBeVisible();
  const top = await topOf(item(page, /^keys/));
  await page.mouse.wheel(0, 120);
  await expect.poll(() => topOf(item(page, /^keys/))).toBe(top - 120);

  await replaceCell(page, `# A new first line.\n${SMALL_DOT.replaceAll("14, 23", "16, 20")}`);
  await expect(item(page, /^dot, fixed\(16,20\)/)).toHaveAttribute("aria-expanded", "true");
  await expect.poll(() => topOf(item(page, /^keys/))).toBe(top - 120);
});

test("a link opens at the same camera and folding, and the next document starts afresh", async ({
  page,
  context,
}) => {
  await openProgram(page, SMALL_DOT);
  await item(page, /^dot/).locator(".fold").click();
  await expect(item(page, /^keys/)).toBeVisible();
  const top = await topOf(item(page, /^keys/));
  await page.mouse.wheel(0, 90);
  await expect.poll(() => topOf(item(page, /^keys/))).toBe(top - 90);
  await openTab(page, "Logical");
  await openTab(page, "Physical");

  const reader = await context.newPage();
  await reader.goto(await share(page));
  await expect(item(reader, /^keys/)).toBeVisible();
  await expect.poll(() => topOf(item(reader, /^keys/))).toBe(top - 90);
  await choose(reader, "Examples", /dot product/);
  await expect(item(reader, /^dot, fixed\(24,40\)/)).toHaveAttribute("aria-expanded", "false");
  await expect(item(reader, /^input x/)).toBeInViewport({ ratio: 1 });
});

test("a loop folds with a count, search reaches into it, and from afar it is a sketch", async ({ page }) => {
  await openProgram(page, LOOP);
  await expect(item(page, /^iterations 2–40, 39 × mul, add/)).toHaveAttribute("aria-expanded", "false");
  await page.getByRole("combobox", { name: "Search the graph" }).fill("open");
  await page.getByRole("option", { name: /^open/ }).nth(24).click();
  await expect(selected(page)).toHaveAccessibleName(/^open/);
  await expect(selected(page)).toBeInViewport();
  await expect(item(page, /^iteration 25 of 40/)).toBeAttached();

  await press(page, "Fit");
  await expect(page.getByRole("treeitem")).toHaveCount(0);
  const hasInk = (canvas: HTMLCanvasElement) =>
    canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
  await expect.poll(() => page.locator(".graph-viewport canvas").evaluate(hasInk)).toBe(true);
  await page.getByRole("tree").click();
  await expect(page.getByRole("treeitem").first()).toBeAttached();
  await page.getByRole("img", { name: "Minimap" }).click({ position: { x: 10, y: 1 } });
  await expect(item(page, /^input x/)).toBeInViewport();
});

test("tracing, viewing as a host and colouring change what stands out", async ({ page }) => {
  await openProgram(page, SMALL_DOT.replace("[[1., 2., 3.]]", "[[0.1, 0.2, 0.3]]"));
  await openTab(page, "Logical");
  const dimmed = page.locator("[role=treeitem].dimmed");
  await item(page, /^input x/).click();
  await press(page, "Trace");
  await expect(dimmed).toHaveText([/^input w/, /^cast/]);
  await press(page, "Trace");

  await page.getByLabel("View as").selectOption("View as bob");
  await expect(page.locator("[role=treeitem]:not(.dimmed)")).toHaveText([/^input w/, /^cast/]);

  await page.getByLabel("Colour by").selectOption("bytes");
  await expect(item(page, /^dot/)).toContainText(/\d+ B/);
  await page.getByLabel("Colour by").selectOption("error");
  await expect(item(page, /^dot/)).toContainText(/\de-\d/);
});

test("everything works by keyboard", async ({ page }) => {
  await openProgram(page, SMALL_DOT);
  const type = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.getByRole("tab", { name: "Physical" }).focus();
  await type("ArrowLeft");
  await expect(page.getByRole("tab", { name: "Logical", selected: true })).toBeFocused();
  await type("ArrowRight");
  await expect(item(page, /^encode/)).toBeVisible();

  await page.getByRole("button", { name: "Save the graph as PNG" }).focus();
  await type("Tab", "ArrowDown", "ArrowRight");
  await expect(selected(page)).toHaveAccessibleName(/^input w/);
  await type("ArrowDown", "ArrowDown", "Enter", "ArrowDown");
  await expect(selected(page)).toHaveAccessibleName(/^keys/);
  await expect(details(page)).toContainText("same random numbers");

  await type("/", ..."reconstruct", "Enter");
  await expect(selected(page)).toHaveAccessibleName(/^reconstruct on carole/);
  await expect(page.getByRole("tree")).toBeFocused();
  const width = async () => (await selected(page).boundingBox())?.width ?? 0;
  const before = await width();
  await type("+");
  await expect.poll(width).toBeGreaterThan(1.3 * before);
  await type("Escape");
  await expect(selected(page)).toHaveCount(0);
});

test("a computation that is never called says how to get a physical graph", async ({ page }) => {
  await openProgram(page, DOT_PRODUCT);
  await expect(page.getByRole("tabpanel")).toContainText("No physical graph yet");
  await press(page, "Show the logical graph");
  await expect(item(page, /^dot on secret/)).toBeVisible();
});

test("one of several computations is chosen by name, or by the caret", async ({ page }) => {
  const second = `
@pm.computation
def flip(x: pm.Argument(alice, dtype=pm.float64, shape=(2,))):
    with bob:
        return pm.transpose(x)`;
  await openProgram(page, SMALL_DOT + second);
  await expect(item(page, /^transpose/)).toBeVisible();
  await page.getByLabel("Computation", { exact: true }).selectOption({ label: "dot" });
  await expect(item(page, /^dot/)).toBeVisible();
  await clickLine(page, "pm.transpose", 400);
  await expect(selected(page)).toHaveText([/^transpose/, /^output/]);
});

test("names stay text, on the page and in exports", async ({ page }) => {
  const name = "<img src=x onerror=alert(1)>";
  await openProgram(
    page,
    SMALL_DOT.replace(/"(bob|secret)"/g, (_, old) => `"${name}${old[0]}"`),
  );
  await page.getByRole("combobox", { name: "Search the graph" }).fill("<img");
  await page.getByRole("option", { name: `on ${name}s` }).click();
  await expect(details(page)).toContainText(`${name}s, replicated on alice, ${name}b and carole`);
  await expect(page.getByRole("list", { name: "Hosts" })).toContainText(name);
  await expect(page.locator(".inspector img")).toHaveCount(0);

  const svg = await downloaded(page, () => press(page, "Save the graph as SVG"));
  expect(svg.name).toBe("dot-physical.svg");
  const parsed = await page.evaluate((text) => {
    const root = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    return { strangers: root.querySelectorAll("img, parsererror").length, text: root.textContent };
  }, svg.bytes.toString());
  expect(parsed).toEqual({ strangers: 0, text: expect.stringContaining(`input w on ${name}b`) });

  const png = await downloaded(page, () => press(page, "Save the graph as PNG"));
  expect(png.bytes.subarray(1, 4).toString()).toBe("PNG");
  expect(png.bytes.readUInt32BE(16)).toBe(2 * Number(svg.bytes.toString().match(/width="(\d+)"/)?.[1]));
});

test("axe finds nothing serious in either graph or theme", async ({ page }) => {
  await openProgram(page, LOOP);
  for (const [tab, colorScheme] of [
    ["Logical", "light"],
    ["Physical", "dark"],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await openTab(page, tab);
    await item(page, /^mul/).click();
    await page.getByRole("combobox", { name: "Search the graph" }).fill("add");
    await expect(page.getByRole("listbox", { name: "Matches" })).toBeVisible();
    const { violations } = await new AxeBuilder({ page }).include(".inspector").setLegacyMode().analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  }
});

test("on a phone the whole width of the graph is in view", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto(await addressOf(SMALL_DOT));
  await press(page, "Graphs");
  await expect(item(page, /^dot/)).toBeInViewport({ ratio: 1 });
  await item(page, /^dot/).locator(".fold").click();
  await expect(item(page, /^keys/)).toBeInViewport({ ratio: 1 });
});

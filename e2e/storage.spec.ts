import type { Page } from "@playwright/test";
import { strFromU8, unzipSync } from "fflate";
import {
  addressOf,
  choose,
  downloaded,
  editCell,
  expect,
  notice,
  openProgram,
  output,
  replaceCell,
  test,
  waitForRun,
} from "./support/page.ts";

async function openLibrary(page: Page) {
  await choose(page, "Open", "Your notebooks");
  return page.getByRole("dialog", { name: "Your notebooks" });
}

async function saveAs(page: Page, name: string) {
  await page.getByRole("textbox", { name: "Notebook name" }).fill(name);
  await expect(page.getByRole("button", { name: "Saved", exact: true })).toBeVisible();
}

/** Keeps the database busy, so that no tab's write can finish until the result is called. */
async function holdDatabase(page: Page) {
  const hold = await page.evaluateHandle(async () => {
    const state = { isHeld: true };
    const request = indexedDB.open("placemat");
    await new Promise((resolve) => request.addEventListener("success", resolve));
    const store = request.result.transaction("notebooks", "readwrite").objectStore("notebooks");
    const spin = () => state.isHeld && store.count().addEventListener("success", spin);
    spin();
    return state;
  });
  return () => hold.evaluate((state) => Object.assign(state, { isHeld: false }));
}

async function downloadAll(page: Page) {
  const { bytes } = await downloaded(page, () =>
    page.getByRole("button", { name: "Download all" }).last().click(),
  );
  return Object.fromEntries(
    Object.entries(unzipSync(bytes)).map(([name, content]) => [name, strFromU8(content)]),
  );
}

test("a reload in mid-edit loses nothing, even before the write has finished", async ({ page }) => {
  await openProgram(page, "1");
  await editCell(page);
  await page.keyboard.type("23");
  await page.reload();
  await expect(output(page)).toHaveText("123");

  await editCell(page);
  await holdDatabase(page);
  await page.keyboard.type("45");
  await page.reload();
  await expect(output(page)).toHaveText("12345");
  await page.goto("./");
  await expect(output(page)).toHaveText("12345");
  await expect((await openLibrary(page)).getByRole("listitem")).toHaveCount(1);
});

test("a link or an example neither overwrites saved work nor is overridden by it", async ({ page }) => {
  await openProgram(page, "'theirs'");
  await replaceCell(page, "'mine'");
  await saveAs(page, "Mine");
  await page.goto(await addressOf("'theirs'"));
  await expect(output(page)).toHaveText("'theirs'");
  await replaceCell(page, "'theirs, edited'");
  await choose(page, "Examples", /^Additive shares/);
  await expect(page).toHaveTitle(/^Additive shares/);

  const library = await openLibrary(page);
  await expect(library.locator("strong")).toHaveText(["Test", "Mine"]);
  await library.getByRole("button", { name: /^Mine/ }).click();
  await expect(output(page)).toHaveText("'mine'");
});

test("two tabs follow each other's edits, and keep both versions when they cross", async ({
  page,
  context,
}) => {
  await openProgram(page, "1");
  await saveAs(page, "Shared");
  const other = await context.newPage();
  await other.goto(page.url());
  await editCell(other);
  await other.keyboard.type("2");
  await expect(output(page)).toHaveText("12");

  await editCell(page);
  const release = await holdDatabase(page);
  await page.keyboard.type("3");
  await other.keyboard.type("4");
  await release();
  await expect(notice(other)).toContainText("Both versions are saved");
  await Promise.all([page.reload(), other.reload()]);
  await expect(output(page)).toHaveText("123");
  await expect(output(other)).toHaveText("124");
  await expect((await openLibrary(page)).locator("strong")).toHaveText([
    "Shared (conflicting copy)",
    "Shared",
  ]);
});

test("saved notebooks are renamed, duplicated, deleted, restored and downloaded", async ({ page }) => {
  await openProgram(page, "open('a.txt').read()", { "a.txt": "private" });
  await saveAs(page, "First");
  const library = await openLibrary(page);
  await expect(library).toContainText("may clear its storage");
  await library.getByRole("button", { name: "Duplicate First" }).click();
  await library.getByRole("button", { name: "Rename First (copy)" }).click();
  await page.keyboard.type("Second\n");
  await library.getByRole("button", { name: "Delete First", exact: true }).click();
  await expect(library.locator("strong")).toHaveText(["Second"]);
  await library.getByRole("button", { name: "Undo" }).click();
  await expect(library.locator("strong")).toHaveText(["First", "Second"]);

  expect(Object.keys(await downloadAll(page))).toEqual(["First/First.ipynb", "Second/Second.ipynb"]);
  await library.getByRole("checkbox", { name: "With their data files" }).check();
  expect(await downloadAll(page)).toMatchObject({ "First/a.txt": "private", "Second/a.txt": "private" });
  await page.reload();
  await expect(output(page)).toHaveText("'private'");
});

const REFUSALS = {
  full: () => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  },
  blocking: () => {
    const refuse = () => {
      throw new DOMException("", "SecurityError");
    };
    IDBFactory.prototype.open = refuse;
    Object.defineProperty(window, "localStorage", { get: refuse });
  },
};

for (const [trouble, refuse] of Object.entries(REFUSALS)) {
  test(`storage that is ${trouble} is reported, and Download all has the work`, async ({ page }) => {
    await page.addInitScript(refuse);
    await openProgram(page, "1");
    await replaceCell(page, "'not to be lost'");
    await expect(notice(page)).toContainText(new RegExp(`${trouble}.*not being saved`));
    await choose(page, "Examples", /^Additive shares/);
    expect((await downloadAll(page))["Test/Test.ipynb"]).toContain("not to be lost");
  });
}

test("a notebook that crashed its tab reopens paused", async ({ page, context }) => {
  await openProgram(page, "1");
  await saveAs(page, "Hungry");
  await replaceCell(page, "print('running')\nwhile True: pass");
  await expect(output(page)).toHaveText("running");
  const address = page.url();
  const crashed = page.waitForEvent("crash");
  // The command never answers, since what would answer is gone.
  (await context.newCDPSession(page)).send("Page.crash").catch(() => {});
  await crashed;

  const reopened = await context.newPage();
  await reopened.goto(address);
  await waitForRun(reopened);
  await expect(notice(reopened)).toContainText("opened paused");
  await replaceCell(reopened, "'cured'");
  await expect(output(reopened)).toBeEmpty();
  await notice(reopened).getByRole("button", { name: "Resume" }).click();
  await expect(output(reopened)).toHaveText("'cured'");
});

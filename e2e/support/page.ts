// What the specs do to the page, as a user would.
import { readFile } from "node:fs/promises";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { encodeLink } from "#formats/link.ts";
import { readPy } from "#formats/notebook-py.ts";

/** Every test also fails on an uncaught error, a breach of the page's policy, or a request to another origin. */
export const test = base.extend({
  context: async ({ context, baseURL }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error().stack)));
    context.on("console", (message) => {
      if (/Content Security Policy/i.test(message.text())) faults.push(message.text());
    });
    context.on("request", (request) => {
      const { protocol, hostname } = new URL(request.url());
      if (protocol.startsWith("http") && hostname !== new URL(baseURL as string).hostname)
        faults.push(request.url());
    });
    await use(context);
    expect(faults).toEqual([]);
  },
});

export { expect };

/** The address of a script, which may have `# %%` cells, with text files beside it. */
export async function addressOf(script: string, files: Record<string, string> = {}): Promise<string> {
  const attached = Object.entries(files).map(([name, text]) => ({
    name,
    bytes: new TextEncoder().encode(text),
  }));
  return `./#${await encodeLink({ name: "Test", notebook: readPy(script), files: attached })}`;
}

/** Opens a script by its link in a page that is not yet on Placemat, and waits for its run to end. */
export async function openProgram(page: Page, script: string, files?: Record<string, string>): Promise<void> {
  await page.goto(await addressOf(script, files));
  await waitForRun(page);
}

export async function waitForRun(page: Page): Promise<void> {
  await page.locator(".run-status:not([data-phase=running])").waitFor({ state: "attached" });
}

/** Counted from 0, text cells included. */
export function cell(page: Page, position = 0): Locator {
  return page.locator(".cell").nth(position);
}

export function output(page: Page, position = 0): Locator {
  return cell(page, position).locator(".cell-output");
}

/** The text that a cell's editor shows. */
export function source(page: Page, position = 0): Locator {
  return cell(page, position).locator(".view-lines, .listing");
}

export function notice(page: Page): Locator {
  return page.getByRole("region", { name: "Notices" });
}

/** A line of the first cell, once Monaco has loaded. */
export function line(page: Page, text: string): Locator {
  return cell(page).locator(".view-line", { hasText: text });
}

/**
 * Monaco drops a mouse event that lands on a line which it is about to redraw, as it does when colours or a run's
 * marks arrive. A hand sends many events and a test only one, so the test repeats its own until it has taken effect.
 */
async function pointUntil(point: () => Promise<void>, hasTakenEffect: () => Promise<void>): Promise<void> {
  await expect(async () => {
    await point();
    await hasTakenEffect();
  }).toPass({ timeout: 60_000 });
}

const BRIEFLY = { timeout: 2000 };

/** Rests the mouse `x` pixels into a line, and returns the hover once it has these words. */
export async function hoverOver(page: Page, text: string, x: number, words: string): Promise<Locator> {
  const hover = page.locator(".monaco-hover:visible");
  await pointUntil(
    async () => {
      await page.mouse.move(0, 0);
      await line(page, text).hover({ position: { x, y: 8 } });
    },
    () => expect(hover).toContainText(words, BRIEFLY),
  );
  return hover;
}

/** Puts the caret `x` pixels into a line. */
export async function clickLine(page: Page, text: string, x = 20): Promise<void> {
  const topOf = async (target: Locator) => (await target.boundingBox())?.y;
  const caret = cell(page).locator(".monaco-editor.focused .cursor");
  await pointUntil(
    () => line(page, text).click({ position: { x, y: 8 } }),
    async () => expect.poll(() => topOf(caret), BRIEFLY).toBe(await topOf(line(page, text))),
  );
}

/** Puts the caret at the end of a cell, once Monaco has loaded. */
export async function editCell(page: Page, position = 0): Promise<void> {
  const editor = cell(page, position).locator(".monaco-editor").first();
  await cell(page, position).scrollIntoViewIfNeeded();
  await pointUntil(
    () => editor.click({ position: { x: 60, y: 15 } }),
    () => expect(editor).toContainClass("focused", BRIEFLY),
  );
  await page.keyboard.press("ControlOrMeta+End");
}

/** Replaces a cell's text by pasting, which leaves indentation and brackets as they are. */
export async function replaceCell(page: Page, text: string, position = 0): Promise<void> {
  await editCell(page, position);
  await page.keyboard.press("ControlOrMeta+a");
  await page.evaluate((pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    document.activeElement?.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

export async function choose(page: Page, menu: string, item: string | RegExp): Promise<void> {
  await page.getByRole("button", { name: menu, exact: true }).click();
  await page.getByRole("menuitem", { name: item }).click();
}

/** Presses Share, and returns the link that it shows. */
export async function share(page: Page): Promise<string> {
  await page.getByRole("button", { name: "Share", exact: true }).click();
  const field = page.getByRole("textbox", { name: "Link" });
  await expect(field).toHaveValue(/#/);
  return field.inputValue();
}

export async function dropFiles(page: Page, files: Record<string, string | Uint8Array>): Promise<void> {
  const contents = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]] as const);
  const dataTransfer = await page.evaluateHandle((entries) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of entries) transfer.items.add(new File([Uint8Array.from(bytes)], name));
    return transfer;
  }, contents);
  await page.dispatchEvent(".cells", "drop", { dataTransfer });
}

export async function downloaded(
  page: Page,
  action: () => Promise<unknown>,
): Promise<{ name: string; bytes: Buffer }> {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}

// The page as a user meets it: real keys, and the time until what they change has been painted.
import type { Page } from "@playwright/test";
import { median } from "d3";
import { encodeLink } from "#formats/link.ts";
import type { Notebook } from "#formats/notebook.ts";
import { readPy } from "#formats/notebook-py.ts";

export const GRAPH = ".graph-viewport svg";

/** In the page: the time from the next key, or else from navigation, to the frame after an element's text changes. */
export function watch(selector: string): void {
  let start = 0;
  const noteStart = (event: Event): void => {
    start = event.timeStamp;
  };
  addEventListener("keydown", noteStart, { capture: true, once: true });
  const text = (): string => document.querySelector(selector)?.textContent ?? "";
  const before = text();
  const painted = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`The text of ${selector} did not change.`)), 30_000);
    const observer = new MutationObserver(() => {
      if (text() === before) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    observer.observe(document, { subtree: true, childList: true, characterData: true });
  });
  Object.assign(window, { painted });
}

export async function settle(page: Page): Promise<void> {
  await page.locator(".run-status:not([data-phase=running])").waitFor({ timeout: 120_000 });
  // A typist's pause, in which whatever the last key began comes to rest.
  await page.waitForTimeout(200);
}

export async function linkTo(url: string, notebook: Notebook): Promise<string> {
  return `${url}#${await encodeLink({ name: "Benchmark", notebook, files: [] })}`;
}

/** Opens a script with the caret just after some text in it. */
export async function openAt(page: Page, url: string, script: string, text: string): Promise<void> {
  const notebook = readPy(script);
  await page.goto("about:blank");
  await page.goto(await linkTo(url, notebook));
  await settle(page);
  const cell = page
    .locator(".cell")
    .nth(notebook.cells.findIndex(({ kind, source }) => kind === "code" && source.includes(text)));
  await cell.scrollIntoViewIfNeeded();
  await cell.locator(".monaco-editor").click({ position: { x: 60, y: 15 } });
  await page.keyboard.press("ControlOrMeta+f");
  await page.keyboard.insertText(text);
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowRight");
}

/**
 * Types each digit over the one before the caret, and gives the median time until `selector` shows it.
 * No digit comes twice, so no edit finds its result already cached.
 */
export async function timeEdits(page: Page, selector: string, digits: string): Promise<number> {
  const times: number[] = [];
  for (const digit of digits) {
    await page.keyboard.press("Shift+ArrowLeft");
    await settle(page);
    await page.evaluate(watch, selector);
    await page.keyboard.press(digit);
    times.push(await page.evaluate<number>("painted"));
  }
  return median(times) as number;
}

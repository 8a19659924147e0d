// The page as a user meets it: real keys, and the time until what they change has been painted.
import { readdirSync, readFileSync } from "node:fs";
import type { Browser, Page } from "@playwright/test";
import { median } from "d3";
import { encodeLink } from "#formats/link.ts";
import { readPy } from "#formats/notebook-py.ts";
import type { Row } from "./row.ts";

const COLD_LOADS = 5;
const GRAPH = ".graph-viewport svg";
const FIXED_TYPE = /fixed\(\d+, \d+(?=\))/;

/** In the page: the time from the next key, or else from navigation, to the frame after an element's text changes. */
function watch(selector: string): void {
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

async function coldLoad(browser: Browser, url: string): Promise<number> {
  const page = await browser.newPage();
  await page.addInitScript(watch, GRAPH);
  await page.goto(url);
  const ms = await page.evaluate<number>("painted");
  await page.close();
  return ms;
}

async function settle(page: Page): Promise<void> {
  await page.locator(".run-status:not([data-phase=running])").waitFor({ timeout: 120_000 });
  // A typist's pause, in which whatever the last key began comes to rest.
  await page.waitForTimeout(200);
}

/** Opens a script with the caret just after some text in it. */
async function openAt(page: Page, url: string, script: string, text: string): Promise<void> {
  const notebook = readPy(script);
  await page.goto("about:blank");
  await page.goto(`${url}#${await encodeLink({ name: "Benchmark", notebook, files: [] })}`);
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
async function timeEdits(page: Page, selector: string, digits: string): Promise<number> {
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

export async function pageRows(page: Page, url: string): Promise<Row[]> {
  const loads: number[] = [];
  while (loads.length < COLD_LOADS) loads.push(await coldLoad(page.context().browser() as Browser, url));
  const rows: Row[] = [
    { name: "Empty cache to first graph", ms: median(loads) as number, goal: { ms: 1000 } },
  ];

  const examples = readdirSync("examples")
    .filter((name) => name.endsWith(".py"))
    .sort();
  for (const name of examples) {
    const script = readFileSync(`examples/${name}`, "utf8");
    const type = FIXED_TYPE.exec(script)?.[0];
    if (!type) continue;
    await openAt(page, url, script, type);
    // The top of a large physical graph may look the same with any type, but the logical one names it.
    if (name !== examples[0]) await page.getByRole("tab", { name: "Logical" }).dispatchEvent("click");
    const ms = await timeEdits(
      page,
      GRAPH,
      (name === examples[0] ? "123456789" : "1234").replace(type.slice(-1), ""),
    );
    rows.push({
      name: `Key to new graph, ${name}`,
      ms,
      goal: { ms: 100 },
    });
  }

  const cells = `x = 1000${"\n# %%\nx += 1\nx".repeat(99)}`;
  for (const [what, selector] of [
    ["its character", ".cell .view-lines"],
    ["the last output", ".cell:last-child pre"],
  ]) {
    await openAt(page, url, cells, "x = 1000");
    rows.push({
      name: `Key to ${what}, 100 cells`,
      ms: await timeEdits(page, selector, "123456789"),
      goal: { ms: 100 },
    });
  }
  return rows;
}

// Large graphs in the page: the time until they are drawn, until a group unfolds, and between two turns of the page.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import type { Locator, Page } from "@playwright/test";
import type { Notebook } from "#formats/notebook.ts";
import { readMoose } from "#formats/notebook-file.ts";
import { readPy } from "#formats/notebook-py.ts";
import type { Row } from "./row.ts";
import { GRAPH, linkTo } from "./user.ts";

const SIZES = [
  { iterations: 1100, goal: { ms: 1000 } },
  { iterations: 11_000, goal: { ms: 5000 } },
];
const PATIENCE_MS = 180_000;

/** Each iteration is lowered to about 95 host ops. */
function program(iterations: number): string {
  return `import numpy as np
import pymoose as pm

alice, bob, carole = map(pm.host_placement, ["alice", "bob", "carole"])
secret = pm.replicated_placement("secret", [alice, bob, carole])

@pm.computation
def chain(x: pm.Argument(alice, dtype=pm.float64), w: pm.Argument(bob, dtype=pm.float64)):
    with alice:
        x = pm.cast(x, dtype=pm.fixed(14, 23))
    with bob:
        w = pm.cast(w, dtype=pm.fixed(14, 23))
    with secret:
        for _ in range(${iterations}):
            x = x * w + w
    with carole:
        return pm.cast(x, dtype=pm.float64)

pm.LocalMooseRuntime(["alice", "bob", "carole"]).evaluate_computation(chain, {"x": np.ones(4), "w": np.full(4, 0.5)})
`;
}

/** In the page: the time from the totals' appearing, or from the next click, to the frame after the graph changes. */
function watchGraph([graph, from]: readonly [string, "totals" | "click"]): void {
  let start: number | undefined;
  if (from === "click")
    addEventListener("click", (event) => (start ??= event.timeStamp), { capture: true, once: true });
  const text = (): string => document.querySelector(graph)?.textContent ?? "";
  const before = text();
  const drawn = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (from === "totals" && document.querySelector(".inspector-totals")) start ??= performance.now();
      if (text() === before) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - (start as number))));
    });
    observer.observe(document, { subtree: true, childList: true, characterData: true });
  });
  Object.assign(window, { drawn });
}

/** In the page: keeps the longest gap between two ticks of a fast timer, which no task can outlast. */
function watchStalls(): void {
  const stalls = { longest: 0 };
  let last = performance.now();
  setInterval(() => {
    stalls.longest = Math.max(stalls.longest, performance.now() - last);
    last = performance.now();
  }, 4);
  Object.assign(window, { stalls });
}

async function settle(page: Page): Promise<void> {
  await page.waitForTimeout(300);
  await page.locator(".graph[aria-busy=false]").waitFor({ timeout: PATIENCE_MS });
}

/** The slowest step from a loop down to the steps of one op. */
async function timeUnfolding(page: Page): Promise<number> {
  const folded = (name: RegExp): Locator => page.getByRole("treeitem", { name, expanded: false }).first();
  const times: number[] = [];
  for (const name of [/^iterations/, /^iterations/, /^iterations/, /^mul/]) {
    await settle(page);
    await page.evaluate(watchGraph, [GRAPH, "click"] as const);
    await folded(name).locator(".fold").dispatchEvent("click");
    times.push(await page.evaluate<number>("drawn"));
  }
  return Math.max(...times);
}

/** With every host op unfolded that will unfold, which is the most that the page can be asked to draw. */
async function timeStalls(page: Page): Promise<number> {
  await page.getByRole("button", { name: "Host ops" }).click();
  await settle(page);
  await page.locator(GRAPH).hover();
  await page.evaluate(watchStalls);
  for (let notch = 0; notch < 30; notch++) await page.mouse.wheel(0, 300);
  await page.keyboard.down("Control");
  for (const delta of [100, -100]) for (let notch = 0; notch < 30; notch++) await page.mouse.wheel(0, delta);
  await page.keyboard.up("Control");
  await page.getByRole("button", { name: "Fit" }).click();
  for (const name of ["Logical", "Physical"]) {
    await settle(page);
    await page.getByRole("tab", { name }).click();
  }
  await settle(page);
  return page.evaluate<number>("stalls.longest");
}

/** Opens a notebook by its link, and waits for its run to end. */
async function timeDrawing(page: Page, url: string, notebook: Notebook): Promise<number> {
  const link = await linkTo(url, notebook);
  await page.goto("about:blank");
  await page.goto(link, { waitUntil: "commit" });
  await page.evaluate(watchGraph, [GRAPH, "totals"] as const);
  const ms = await page.evaluate<number>("drawn");
  await page.locator(".run-status:not([data-phase=running])").waitFor({ timeout: PATIENCE_MS });
  // The editor loads after the first graph, and is not what is measured next.
  await page.locator(".monaco-editor").first().waitFor();
  return ms;
}

async function stallRow(page: Page, subject: string): Promise<Row> {
  const name = `Longest stall in pan, zoom and tabs, ${subject}`;
  return { name, ms: await timeStalls(page), goal: { ms: 100 } };
}

/** `$MOOSE_GRAPH` names a `.moose` file to measure too, such as Moose's own rep_computation.moose. */
export async function graphRows(page: Page, url: string): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { iterations, goal } of SIZES) {
    const ms = await timeDrawing(page, url, readPy(program(iterations)));
    const rest = await page.getByRole("treeitem", { name: /^iterations/ }).getAttribute("aria-label");
    const subject = `a loop of ${rest?.match(/[\d,]+(?= ops)/)} host ops`;
    rows.push(
      { name: `Lowered to drawn, ${subject}`, ms, goal },
      { name: `Slowest unfolding, ${subject}`, ms: await timeUnfolding(page), goal: { ms: 100 } },
      await stallRow(page, subject),
    );
  }

  const path = process.env.MOOSE_GRAPH;
  if (path) {
    const name = basename(path);
    const ms = await timeDrawing(page, url, readMoose([{ name, bytes: readFileSync(path) }]));
    rows.push({ name: `Imported to drawn, ${name}`, ms, goal: { ms: 1000 } }, await stallRow(page, name));
  }
  return rows;
}

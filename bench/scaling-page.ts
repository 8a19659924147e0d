// The main features through the page, on an input and on one ten times as large.
import type { Page } from "@playwright/test";
import { readPy } from "#formats/notebook-py.ts";
import { type Cost, growthTable, type Trial } from "./growth.ts";
import { heldBytes } from "./heaps.ts";
import type { Table } from "./row.ts";
import * as inputs from "./scaling-inputs.ts";
import { linkTo, settle } from "./user.ts";

interface Visit extends Trial {
  script(size: number): string;
  /** What is timed once the script has run, or else the opening of its link is. */
  act?(page: Page, size: number): Promise<void>;
  /** What shows that it is done. */
  readonly shows: string;
}

const DONE = ".run-status[data-phase=done]";

function opening(name: string, size: number, unit: string, script: Visit["script"], shows: string): Visit {
  return { name, size, unit, script, shows };
}

function tab(name: string, shows: string): Visit {
  const act = (page: Page): Promise<void> => page.getByRole("tab", { name }).click();
  return { name: `The ${name} tab`, size: 200, unit: "products", script: inputs.chain, act, shows };
}

/** The file is made in the page, as Playwright would take longer to send it than the page to read it. */
async function dropCsv(page: Page, megabytes: number): Promise<void> {
  await page.evaluate(
    ([text, times]) => {
      const dataTransfer = new DataTransfer();
      const rows = new Array<string>(times - 1).fill(text.slice(text.indexOf("\n") + 1));
      dataTransfer.items.add(new File([text, ...rows], "data.csv"));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    [inputs.csvText(0.1), 10 * megabytes] as const,
  );
}

async function stepToMiddle(page: Page): Promise<void> {
  await page.getByRole("tab", { name: "Run" }).click();
  const scrubber = page.getByRole("slider", { name: "Position in the run" });
  await page.locator(".values-card").first().waitFor();
  await scrubber.fill(String(Math.round(Number(await scrubber.getAttribute("max")) / 2)));
}

const VISITS: readonly Visit[] = [
  opening("Open a link to many cells", 100, "cells", inputs.manyCells, ".cell:last-child pre"),
  opening("Open a link to one long cell", 500, "lines", inputs.longCell, ".line-cost"),
  opening("Open a wide graph", 200, "products", inputs.wide, ".figure"),
  opening("Open many computations", 50, "of them", inputs.manyComputations, ".figure"),
  opening("Open many hosts", 30, "hosts", inputs.manyHosts, ".figure"),
  opening("Print", 20_000, "lines", inputs.longPrint, ".cell pre"),
  opening("Plot a line and a scatter", 100_000, "points", inputs.bigPlot, ".cell-output svg"),
  {
    ...opening("Drop a CSV file and read it", 5, "MB", () => inputs.CSV_READERS["np.loadtxt"], ".cell pre"),
    act: dropCsv,
  },
  { ...tab("Run", ".values-card"), name: "Step to the middle of a run", act: stepToMiddle },
  tab("Cost", ".cost-table tbody tr"),
  tab("Privacy", ".inbox-rows [role=option]"),
  tab("FPGA", ".fpga table"),
  tab("Text", ".text-row"),
];

async function visit(page: Page, url: string, { script, act, shows }: Visit, size: number): Promise<Cost> {
  const link = await linkTo(url, readPy(script(size)));
  await page.goto("about:blank");
  let start = performance.now();
  await page.goto(link, { waitUntil: "commit" });
  if (act) {
    await page.locator(".monaco-editor").first().waitFor();
    await settle(page);
    start = performance.now();
    await act(page, size);
  }
  await page.waitForFunction(
    (wanted) =>
      wanted.every((each) => document.querySelector(each)) && !document.querySelector("[aria-busy=true]"),
    [DONE, shows],
    { timeout: 120_000 },
  );
  const ms = performance.now() - start;
  await page.locator(".monaco-editor").first().waitFor();
  const held = await heldBytes(page);
  return { ms, bytes: held.page + held.workers };
}

export async function pageScaling(page: Page, url: string): Promise<Table[]> {
  const caption = "Through the page, with the memory that the tab then holds";
  return [await growthTable(caption, VISITS, (each, size) => visit(page, url, each, size))];
}

// The first load of the page, and edits in each notebook of the gallery.
import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Browser, BrowserContext, Page } from "@playwright/test";
import { median, sum } from "d3";
import { megabytes } from "./growth.ts";
import { type Figures, type Row, type Table, verdict } from "./row.ts";
import { longCell, manyCells } from "./scaling-inputs.ts";
import { GRAPH, openAt, settle, timeEdits, watch } from "./user.ts";

const COLD_LOADS = 5;
const MOST_BYTES = 1.5e6;
const EDIT = { ms: 100 };

/** Digits are typed over the end of `text`, once `addition` has been written after it, and show in `tab`. */
interface Edit {
  readonly text: string;
  readonly addition?: string;
  readonly tab?: string;
}

const RENAMING: Edit = { text: 'pm.replicated_placement("secret', addition: "0" };

/** For the notebooks that have no fixed-point type to change. Those of kernels show no graph. */
const EDITS: Record<string, Edit> = {
  "02-additive-shares.py": { text: 'pm.output("total', addition: "0" },
  "03-masked-values.py": RENAMING,
  "08-private-set-intersection.py": RENAMING,
  "13-pylog-kernels.py": { text: "len(taps) - 1, 0", tab: "FPGA" },
  "14-parakeet-adverbs.py": { text: "y, x = 3", tab: "Text" },
};

async function coldLoad(browser: Browser, url: string): Promise<number> {
  const page = await browser.newPage();
  await page.addInitScript(watch, GRAPH);
  await page.goto(url);
  const ms = await page.evaluate<number>("painted");
  await page.close();
  return ms;
}

function gzipped(paths: Iterable<string>): number {
  return sum(paths, (path) => gzipSync(readFileSync(`dist/page/${path}`)).length);
}

/** What a first visit fetches, workers included. The editor is held back until the graph shows without it. */
async function sizes(context: BrowserContext, url: string): Promise<Table> {
  const fetched = new Set<string>();
  const page = await context.newPage();
  await context.route("**", async (route) => {
    const path = new URL(route.request().url()).pathname.replace(/\/$/, "/index.html");
    if (path.includes("MonacoEditor")) await isCounted;
    fetched.add(path);
    await route.continue();
  });
  const isCounted = page
    .getByRole("treeitem")
    .first()
    .waitFor()
    .then(() => gzipped(fetched));
  await page.goto(url, { waitUntil: "commit" });
  const first = await isCounted;
  await page.locator(".line-cost").first().waitFor();
  await settle(page);
  await context.close();
  const everything = readdirSync("dist/page/assets").map((name) => `assets/${name}`);
  const judged = (bytes: number): string[] => [
    megabytes(bytes),
    verdict(megabytes(MOST_BYTES), bytes <= MOST_BYTES),
  ];
  return {
    head: ["Fetched from an empty cache", "Gzipped", "Goal"],
    body: [
      ["Up to the first graph", ...judged(first)],
      ["With the editor, which follows it", ...judged(gzipped(fetched))],
      ["Every file, as if each feature and font were used", megabytes(gzipped(everything)), ""],
    ],
  };
}

async function exampleRow(page: Page, url: string, name: string): Promise<Row> {
  const script = readFileSync(`examples/${name}`, "utf8");
  const edit = EDITS[name] ?? { text: /fixed\(\d+, \d+(?=\))/.exec(script)?.[0] as string };
  // The top of a large physical graph may look the same with any type, but the logical one names it.
  const { text, addition = "", tab = name.startsWith("01") ? "Physical" : "Logical" } = edit;
  const whole = text + addition;
  await openAt(page, url, script.replace(text, whole), whole);
  await page.getByRole("tab", { name: tab }).dispatchEvent("click");
  const digits = (edit.tab === "FPGA" ? "123" : "1234").replace(whole.slice(-1), "");
  const ms = await timeEdits(page, edit.tab ? ".inspector-panel" : GRAPH, digits);
  return { name: `Key to new ${edit.tab ? `${tab} tab` : "graph"}, ${name}`, ms, goal: EDIT };
}

export async function pageRows(page: Page, url: string): Promise<Figures> {
  const browser = page.context().browser() as Browser;
  const loads: number[] = [];
  while (loads.length < COLD_LOADS) loads.push(await coldLoad(browser, url));

  const examples: Row[] = [];
  for (const name of readdirSync("examples").sort())
    if (name.endsWith(".py")) examples.push(await exampleRow(page, url, name));

  const large: Row[] = [];
  for (const [name, script, text, selector] of [
    ["its character, 100 cells", manyCells(100), "x = 1000", ".cell .view-lines"],
    ["the last output, 100 cells", manyCells(100), "x = 1000", ".cell:last-child pre"],
    ["its character, a cell of 5,000 lines", longCell(5000), "fixed(14, 23", ".cell .view-lines"],
  ]) {
    await openAt(page, url, script, text);
    large.push({ name: `Key to ${name}`, ms: await timeEdits(page, selector, "12456"), goal: EDIT });
  }
  return [
    { name: "Empty cache to first graph", ms: median(loads) as number, goal: { ms: 1000 } },
    ...examples,
    { name: "The median of the gallery", ms: median(examples, ({ ms }) => ms) as number, goal: { ms: 50 } },
    ...large,
    await sizes(await browser.newContext(), url),
  ];
}

// `npm run bench [-- GROUP...]`: times each group against its baselines, and prints Markdown tables.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpus } from "node:os";
import { chromium, type Page } from "@playwright/test";
import { launchOptions } from "../e2e/support/chromium.ts";
import type { Row } from "./row.ts";

/** Runs a group against the built page, served as users have it. */
async function inBrowser(rows: (page: Page, url: string) => Promise<Row[]>): Promise<Row[]> {
  const server = spawn(process.execPath, ["dist/cli/placemat.js", "serve", "--port", "0"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const browser = await chromium.launch(launchOptions());
  try {
    const [url] = await once(server.stdout, "data");
    return await rows(await browser.newPage({ viewport: { width: 1440, height: 900 } }), String(url).trim());
  } finally {
    await browser.close();
    server.kill();
  }
}

const GROUPS: Record<string, () => Promise<Row[]>> = {
  kernels: async () => (await import("./kernels.ts")).kernelRows(),
  compiled: async () => (await import("./compiled-kernels.ts")).compiledKernelRows(),
  fpga: async () => (await import("./fpga.ts")).fpgaRows(),
  secrets: async () => (await import("./secrets.ts")).secretRows(),
  python: async () => (await import("./python.ts")).pythonLoops(),
  onnx: async () => (await import("./onnx.ts")).onnxRows(),
  page: async () => inBrowser((await import("./page.ts")).pageRows),
  graphs: async () => inBrowser((await import("./graphs.ts")).graphRows),
  stepping: async () => inBrowser((await import("./stepping.ts")).steppingRows),
};

function figure(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

function line({ name, ms, baseline, target = "" }: Row): string {
  const compared = baseline
    ? [baseline.name, figure(baseline.ms), `${figure(baseline.ms / ms)}x`]
    : ["", "", ""];
  return `| ${[name, figure(ms), ...compared, target].join(" | ")} |`;
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS);
const unknown = chosen.find((name) => !Object.hasOwn(GROUPS, name));
if (unknown)
  throw new Error(`There is no group "${unknown}". The groups are ${Object.keys(GROUPS).join(", ")}.`);

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}`);
for (const name of chosen) {
  const rows = await GROUPS[name]();
  console.log(
    `\n### ${name}\n\n| Work | ms | Baseline | Its ms | Speed-up | Goal |\n|---|--:|---|--:|--:|---|`,
  );
  console.log(rows.map(line).join("\n"));
}

// `npm run bench [-- [--print] GROUP...]`: times each group against its baselines, and writes its tables to the manual.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { parseArgs } from "node:util";
import { chromium, type Page } from "@playwright/test";
import { launchOptions } from "../e2e/support/chromium.ts";
import { markdown, publish } from "./document.ts";
import type { Figures } from "./row.ts";

/** Runs a group against the built page, served as users have it. */
async function inBrowser(rows: (page: Page, url: string) => Promise<Figures>): Promise<Figures> {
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

const GROUPS: Record<string, () => Promise<Figures>> = {
  peers: async () => inBrowser((await import("./peers/side-by-side.ts")).sideBySide),
  kernels: async () => (await import("./kernels.ts")).kernelRows(),
  compiled: async () => (await import("./compiled-kernels.ts")).compiledKernelRows(),
  fpga: async () => (await import("./fpga.ts")).fpgaRows(),
  secrets: async () => (await import("./secrets.ts")).secretRows(),
  python: async () => (await import("./python.ts")).pythonLoops(),
  numpy: async () => (await import("./numpy.ts")).numpyRows(),
  onnx: async () => (await import("./onnx.ts")).onnxRows(),
  page: async () => inBrowser((await import("./page.ts")).pageRows),
  scaling: async () => [
    await (await import("./scaling.ts")).commandScaling(),
    ...(await inBrowser((await import("./scaling-page.ts")).pageScaling)),
  ],
  session: async () => inBrowser((await import("./long-session.ts")).longSession),
  graphs: async () => inBrowser((await import("./graphs.ts")).graphRows),
  stepping: async () => inBrowser((await import("./stepping.ts")).steppingRows),
};

const { values, positionals } = parseArgs({
  options: { print: { type: "boolean" } },
  allowPositionals: true,
});
const chosen = positionals.length > 0 ? positionals : Object.keys(GROUPS);
const unknown = chosen.find((name) => !Object.hasOwn(GROUPS, name));
if (unknown)
  throw new Error(`There is no group "${unknown}". The groups are ${Object.keys(GROUPS).join(", ")}.`);

for (const name of chosen) {
  console.log(`\n## ${name}\n`);
  try {
    const text = markdown(name, await GROUPS[name]());
    console.log(text);
    if (!values.print) publish(name, text);
  } catch (error) {
    // The other groups are still worth the wait.
    console.error(error);
    process.exitCode = 1;
  }
}

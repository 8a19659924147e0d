// Placemat's side: through the command, in the page, and its compiler alone.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import type { Page } from "@playwright/test";
import { Engine } from "#engine/engine.ts";
import { readPy } from "#formats/notebook-py.ts";
import { drive } from "#ir/task.ts";
import { jsonLines, placemat } from "../command.ts";
import { linkTo } from "../user.ts";
import { type Run, script, type Work } from "./work.ts";

const COMPILATIONS = 3;
const PATIENCE_MS = 300_000;

/** Its `ms` is the whole call's: tracing, the clear computation, the simulation and, the first time, compiling. */
export interface OwnRun extends Run {
  readonly simulation: number;
}

/** The command line of a subcommand that makes one call. */
export function oneCall(work: Work): string[] {
  const [path, ...args] = script("placemat", work);
  return [path, "--", ...args, "once"];
}

export function clearAnswer(work: Work): readonly number[] {
  const [path, ...args] = script("numpy", work);
  return jsonLines<Run>(placemat("run", path, "--", ...args))[0].answer;
}

export function runCommand(work: Work): OwnRun[] {
  const [path, ...args] = script("placemat", work);
  return jsonLines(placemat("run", path, "--", ...args));
}

/** The script as one cell, with the module that it imports written out. */
function asCell(work: Work, ...more: string[]): string {
  const [path, ...args] = script("placemat", work);
  const read = (file: string): string => readFileSync(file, "utf8").replace(/^from programs .*/m, "");
  const argv = JSON.stringify([basename(path), ...args, ...more]);
  return `import sys\nsys.argv = ${argv}\n${read("bench/peers/programs.py")}${read(path)}`;
}

export async function runInPage(page: Page, url: string, work: Work): Promise<OwnRun[]> {
  await page.goto("about:blank");
  await page.goto(await linkTo(url, readPy(asCell(work))));
  await page.locator(".run-status[data-phase=done]").waitFor({ timeout: PATIENCE_MS });
  for (const button of await page.getByRole("button", { name: "Show more" }).all()) await button.click();
  return jsonLines((await page.locator(".cell pre").allTextContents()).join(""));
}

/** Lowering, every pass and the privacy check. `cold` is in a new process, and `warm` in a new engine of an old one. */
export async function compileTimes(work: Work): Promise<{ cold: number; warm: number }> {
  const [cold, warm]: number[][] = [[], []];
  const program = { cells: [{ id: "bench", source: asCell(work, "once") }], seed: 0, simulate: false };
  for (let round = 0; round < COMPILATIONS; round++) {
    cold.push(
      JSON.parse(placemat("report", "--json", "--no-run", ...oneCall(work))).computations[0].ms.lower,
    );
    warm.push((await drive(new Engine().run(program, () => {}))).evaluations[0].ms.lower);
  }
  return { cold: Math.min(...cold), warm: Math.min(...warm) };
}

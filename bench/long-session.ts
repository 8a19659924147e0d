// A thousand edits in one tab, each of which makes a computation that the tab has not seen.
import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { megabytes } from "./growth.ts";
import { heldBytes } from "./heaps.ts";
import { type Figures, figure, verdict } from "./row.ts";
import { openAt, settle } from "./user.ts";

const CHECKPOINTS = [0, 250, 500, 750, 1000];
/** Caches fill and hot code is compiled until here. */
const WARM = 1;
/** The editor's undo history keeps every edit, as it must. */
const MOST_GROWTH = 1.05;
const TABS = ["Physical", "Logical", "Run", "Cost", "Privacy", "FPGA", "Text"];
const EDITS_IN_A_TAB = 10;

export async function longSession(page: Page, url: string): Promise<Figures> {
  const script = readFileSync("examples/12-logistic-regression.py", "utf8");
  await openAt(page, url, script.replace("6, 2.0", "2, 2.0000"), "2.0000");
  const samples: { page: number; workers: number }[] = [];
  let edits = 0;
  for (const checkpoint of CHECKPOINTS) {
    for (; edits < checkpoint; edits++) {
      if (edits % EDITS_IN_A_TAB === 0) {
        const name = TABS[(edits / EDITS_IN_A_TAB) % TABS.length];
        await page.getByRole("tab", { name }).dispatchEvent("click");
      }
      const digits = String(edits + 1).padStart(4, "0");
      await Promise.all([...digits].map(() => page.keyboard.press("Shift+ArrowLeft")));
      await page.keyboard.insertText(digits);
      await page.waitForFunction(() => document.querySelector(".run-status[data-phase=done]"));
    }
    await page.getByRole("tab", { name: TABS[0] }).dispatchEvent("click");
    await settle(page);
    samples.push(await heldBytes(page));
  }
  const body = (["page", "workers"] as const).map((part) => {
    const bytes = samples.map((sample) => sample[part]);
    const isLevel = bytes[bytes.length - 1] <= MOST_GROWTH * bytes[WARM];
    return [`The ${part}`, ...bytes.map(megabytes), verdict(`level from ${CHECKPOINTS[WARM]}`, isLevel)];
  });
  return [{ head: ["Held after this many edits", ...CHECKPOINTS.map(figure), "Goal"], body }];
}

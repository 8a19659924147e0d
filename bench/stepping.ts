// The Run, Cost, Privacy and Text tabs on large runs: the time of a step, and how long the page goes without a frame.
import type { Page } from "@playwright/test";
import { readPy } from "#formats/notebook-py.ts";
import type { Row } from "./row.ts";
import { linkTo } from "./user.ts";

const RUNS = [
  { elements: 4, sigmoids: 1920 },
  { elements: 20_000, sigmoids: 8 },
];
const STEPS = 12;
const PATIENCE_MS = 180_000;
const GOAL = { ms: 100 };

/** What shows that each tab has drawn its content. */
const CONTENTS = {
  Cost: ".cost-table tbody tr",
  Privacy: ".inbox-rows [role=option]",
  Text: ".text-row",
  Run: ".values-card",
};

function program({ elements, sigmoids }: (typeof RUNS)[number]): string {
  return `import numpy as np
import pymoose as pm

hosts = [pm.host_placement(name) for name in "abc"]

@pm.computation
def squash(x: pm.Argument(hosts[0], dtype=pm.float64)):
    x = pm.cast(x, dtype=pm.fixed(14, 23), placement=hosts[0])
    with pm.replicated_placement("abc", hosts):
        for _ in range(${sigmoids}):
            x = pm.sigmoid(x)
    return pm.cast(x, dtype=pm.float64, placement=hosts[2])

pm.LocalMooseRuntime(list("abc")).evaluate_computation(squash, {"x": np.linspace(-4, 4, ${elements})})
`;
}

/** In the page: the time from the next key to the frame that shows another position with all its values. */
function watchStep(): void {
  const position = (): string | undefined =>
    document.querySelector<HTMLElement>(".stepper")?.dataset.position;
  const before = position();
  const stepped = new Promise((resolve) => {
    const look = (start: number): void => {
      const isShown = position() !== before && !document.querySelector(".stepper [aria-busy=true]");
      if (isShown) setTimeout(() => resolve(performance.now() - start));
      else requestAnimationFrame(() => look(start));
    };
    addEventListener("keydown", ({ timeStamp }) => look(timeStamp), { capture: true, once: true });
  });
  Object.assign(window, { stepped });
}

/** In the page: keeps the longest wait for a frame, which no task can outlast. */
function watchFrames(): void {
  const frames = { last: performance.now(), longest: 0 };
  const count = (): void => {
    const now = performance.now();
    Object.assign(frames, { last: now, longest: Math.max(frames.longest, now - frames.last) });
    requestAnimationFrame(count);
  };
  requestAnimationFrame(count);
  Object.assign(window, { waits: frames });
}

async function settle(page: Page, selector: string): Promise<void> {
  await page.locator(selector).first().waitFor({ timeout: PATIENCE_MS });
  await page.waitForFunction(() => !document.querySelector(".inspector [aria-busy=true]"), undefined, {
    timeout: PATIENCE_MS,
  });
}

/** The slowest of some steps one way, over both the panes that read values. */
async function timeSteps(page: Page, key: string): Promise<number> {
  const times: number[] = [];
  for (const [pane, content] of [
    ["Shares", CONTENTS.Run],
    ["Memory", ".hosts-item"],
  ]) {
    await page.getByRole("button", { name: pane, exact: true }).click();
    await settle(page, content);
    await page.getByRole("listbox", { name: "Timeline" }).focus();
    for (let step = 0; step < STEPS; step++) {
      await page.evaluate(watchStep);
      await page.keyboard.press(key);
      times.push(await page.evaluate<number>("stepped"));
    }
  }
  return Math.max(...times);
}

export async function steppingRows(page: Page, url: string): Promise<Row[]> {
  const rows: Row[] = [];
  for (const run of RUNS) {
    await page.goto("about:blank");
    await page.goto(await linkTo(url, readPy(program(run))));
    await page.locator(".run-status[data-phase=done]").waitFor({ timeout: PATIENCE_MS });
    await settle(page, ".line-cost");

    await page.evaluate(watchFrames);
    for (const [name, content] of Object.entries(CONTENTS)) {
      await page.getByRole("tab", { name }).click();
      await settle(page, content);
    }
    const stall = await page.evaluate<number>("waits.longest");

    const scrubber = page.getByRole("slider", { name: "Position in the run" });
    const ops = Number(await scrubber.getAttribute("max"));
    await scrubber.fill(String(Math.round(0.75 * ops)));
    const size = `${ops.toLocaleString("en")} host ops on ${run.elements.toLocaleString("en")} elements`;
    rows.push(
      { name: `Longest frame while changing tabs, ${size}`, ms: stall, goal: GOAL },
      {
        name: `Slowest step back, ${size}`,
        ms: await timeSteps(page, "ArrowLeft"),
        goal: GOAL,
      },
      {
        name: `Slowest step forward, ${size}`,
        ms: await timeSteps(page, "ArrowRight"),
        goal: GOAL,
      },
    );
  }
  return rows;
}

// The main paths through the page, in the browsers that the other specs cannot drive.
import { readdirSync } from "node:fs";
import { expect } from "@playwright/test";
import { By, Key } from "selenium-webdriver";
import { SAMPLES } from "#formats/moose/testing/samples.ts";
import { forestModel, fullTree } from "#formats/onnx/testing/models.ts";
import { DOT_PRODUCT, ENDLESS, SMALL_DOT } from "../support/programs.ts";
import { test } from "./browser.ts";

const OUTPUT = ".cell-output";
const NOTICES = "[aria-label=Notices]";
const PANEL = "[role=tabpanel]";

test("an edit runs, survives a reload and travels in a link", async ({ tab }) => {
  await tab.open(SMALL_DOT);
  await tab.text(OUTPUT).toBe("product 32.0");
  await tab.type(`${Key.ENTER}6 * 7`);
  await tab.text(OUTPUT).toMatch(/^product 32.0\s+42$/);
  await tab.text(".line-cost").toMatch(/\d rd/);
  await tab.driver.navigate().refresh();
  await tab.text(OUTPUT).toMatch(/^product 32.0\s+42$/);

  await tab.press("Share");
  const link = () =>
    tab.driver.executeScript<string>("return document.querySelector('[aria-label=Link]')?.value ?? ''");
  await expect.poll(link).toContain("#v1.");
  await tab.visit(await link());
  await tab.text(OUTPUT).toMatch(/^product 32.0\s+42$/);
});

test("every view draws, and the selection is shared", async ({ tab }) => {
  await tab.open(SMALL_DOT);
  await tab.text(".run-status").toMatch(/^Ran in/);
  await tab.clickFigure("dot");
  await tab.text("[aria-label=Details]").toContain("dot");
  await tab.driver.wait(async () => (await tab.driver.findElements(By.css(".selected-span"))).length > 0);
  const views = {
    Logical: /cast/,
    Run: /32/,
    Cost: /pm\.dot/,
    Privacy: /revealed/,
    FPGA: /fits on/,
    Text: /input/,
  };
  for (const [name, words] of Object.entries(views)) {
    await tab.click(By.xpath(`//*[@role="tab"][normalize-space()="${name}"]`));
    await tab.text(PANEL).toMatch(words);
  }
  await tab.press("Export");
  await tab.press("MLIR");
  await tab.text(NOTICES).toContain("Export with data");
});

test("each row of a table takes its own clicks", async ({ tab }) => {
  const select = async (row: string) => {
    await tab.click(By.xpath(`//tr//button[contains(., "${row}")]`));
    return tab.text("[aria-current=true]").toContain(row);
  };
  await tab.open(SMALL_DOT);
  await tab.press("Cost");
  for (const row of ["pm.dot", "w = pm.cast"]) await select(row);
  await tab.open(`import numpy as np
from pylog import *
@pylog
def twice(x):
    for i in range(8):
        x[i] += 1
    for j in range(8):
        x[j] *= 2
twice(np.ones(8, np.int32))`);
  for (const row of ["for i", "for j"]) await select(row);
  await tab.press("Area");
  await tab.text("[role=tree]").toContain("twice");
});

test("every example passes its own assertions", async ({ tab }) => {
  test.slow();
  for (const file of readdirSync("examples").filter((name) => name.endsWith(".py"))) {
    await tab.visit(`./#example=${file.replace(/^\d+-|\.py$/g, "")}`);
    await tab.text(".run-status").toMatch(/^Ran in/);
    await tab.text(`${NOTICES}, .problem, .caution`).toMatch(/^\s*$/);
  }
});

test("large kernels give the right answer on several threads", async ({ tab }) => {
  await tab.open(`${DOT_PRODUCT.replace("pm.dot(x, w)", "pm.sigmoid(pm.dot(x, w))")}
x, w = np.random.default_rng(0).normal(size=(2, 320, 320)) / 4
print(abs(run(x, w) - 1 / (1 + np.exp(-x @ w))).max() < 1e-3)`);
  await tab.text(OUTPUT).toBe("True");
});

test("dropped tables, models and Moose files open", async ({ tab }) => {
  await tab.open("import numpy as np\nprint(np.loadtxt('t.csv', delimiter=',', skiprows=1).sum())");
  await tab.text(".problem").toContain("t.csv");
  await tab.drop({ "t.csv": "\ufeffa,b\r\n1.5,2\r\n" });
  await tab.text(OUTPUT).toBe("3.5");
  await tab.drop({ "forest.onnx": forestModel(3, [fullTree(3, 3, 1)]) });
  await tab.text(OUTPUT).toMatch(/\d\.\d{3}/);
  await tab.drop({ "floats.moose": SAMPLES[0].text });
  await tab.text(OUTPUT).toContain("abs = [[1.0, 2.0], [4.0, 0.0]]");
});

for (const [name, endless] of Object.entries({ "a loop": "while True: pass", ...ENDLESS })) {
  test(`Stop ends ${name}, and the next edit runs`, async ({ tab }) => {
    await tab.open(`import sys\n# %%\n${endless}`);
    await tab.press("Stop");
    await tab.text(".run-status").toBe("Stopped");
    await tab.type("; sys.exit(3)");
    await tab.text(".run-status").toBe("Exited with status 3");
  });
}

test("limits and bad links give their messages", async ({ tab }) => {
  const refusals = {
    "def f(): f()\nf()": "RecursionError",
    "x = ()\nfor _ in range(200_000): x = (x,)\nhash(x)": "RecursionError",
    [`${"(".repeat(50_000)}1${")".repeat(50_000)}`]: "nested too deeply",
    "kept, text = [], 'a' * 10**7\nwhile True: kept.append(text.upper())": "limit of 1.5 GB",
    "print(len(bin(2 ** 10_000_000)))\n1 / 0": /ZeroDivisionError|too large/,
  };
  for (const [program, words] of Object.entries(refusals)) {
    await tab.open(program);
    await tab.text(".problem").toMatch(words);
  }
  await tab.visit("./#v1.AAAA.4");
  await tab.text(NOTICES).toContain("This link is damaged");
});

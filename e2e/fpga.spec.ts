// The FPGA tab, a kernel's Text tab, and the hardware exports.
import { readdirSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { unzipSync } from "fflate";
import { pathOf, placemat } from "./support/command.ts";
import {
  cell,
  choose,
  clickLine,
  downloaded,
  expect,
  notice,
  openProgram,
  share,
  source,
  test,
  waitForRun,
} from "./support/page.ts";

const MARKUP = "<img src=x onerror=alert(1)>";

const KERNEL = `import numpy as np
from pylog import *

@pylog
def energy(x, out):
    acc = np.float32(0)
    for i in range(256).pipeline():
        acc += x[i] * x[i]
    for j in range(64):
        out[j] = acc * j

energy(np.ones(256, np.float32), np.zeros(64, np.float32))
`;

const PORTS = `import numpy as np
from pylog import *

@pylog(tool="vivado-hls 2019.1")
def pairs(x, out):
    kept = np.empty(256, np.int32)
    for i in range(256).pipeline():
        kept[i] = x[i]
    for j in range(32).pipeline():
        total = 0
        for k in range(8):
            total += kept[8 * j + k]
        out[j] = total

pairs(np.ones(256, np.int32), np.zeros(32, np.int32))
`;

const product = (first = "alice") => `import numpy as np
import pymoose as pm

alice, bob, carole = (pm.host_placement(name) for name in ("${first}", "bob", "carole"))
rep = pm.replicated_placement("rep", [alice, bob, carole])

@pm.computation
def product(x: pm.Argument(alice, dtype=pm.float64, shape=(120, 120))):
    with alice:
        x = pm.cast(x, dtype=pm.fixed(14, 23))
    with rep:
        z = pm.dot(x, x)
    with carole:
        return pm.cast(z, dtype=pm.float64)
`;

const openTab = (page: Page, name: string) => page.getByRole("tab", { name }).click();
const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
const loops = (page: Page) => page.getByRole("table", { name: "Loops" });
const verdict = (page: Page) => page.locator(".fpga-verdict");
const cycles = async (page: Page) =>
  Number((await page.locator(".fpga .cost-totals b").first().innerText()).replaceAll(",", ""));

test("a kernel's loops say why they stall, and share the selection with the editor and the code", async ({
  page,
}) => {
  await openProgram(page, KERNEL);
  await expect(loops(page)).toContainText("acc waits for the previous float add");
  await loops(page).getByRole("button", { name: /for j/ }).click();
  await expect(cell(page).locator(".selected-span").first()).toBeVisible();

  await clickLine(page, "acc += x");
  await button(page, "Schedule").click();
  await expect(page.getByRole("option", { name: /^float add.*sets the II/ })).toHaveAttribute(
    "aria-selected",
    "true",
  );
  await openTab(page, "Text");
  await expect(page.getByRole("option", { name: /x\[i\]/, selected: true }).first()).toBeVisible();
  await button(page, "Verilog").click();
  await expect(page.getByRole("tabpanel")).toContainText(/float/);
});

test("a quick fix writes its pragma, and the loop reaches its target", async ({ page }) => {
  await openProgram(page, PORTS);
  await expect(loops(page).locator("[data-limited=true]")).toHaveCount(1);
  await loops(page).getByRole("button", { name: /kept/ }).first().click();
  await expect(source(page)).toContainText(/array_partition/i);
  await expect(loops(page).locator("[data-limited=true]")).toHaveCount(0);
});

test("choosing a point of the sweep gives the cycles that it promised", async ({ page }) => {
  await openProgram(page, PORTS);
  const before = await cycles(page);
  await button(page, "Explore").click();
  const fastest = page.getByRole("table", { name: "Pareto front" }).getByRole("row").nth(1);
  const promised = Number((await fastest.getByRole("cell").first().innerText()).replaceAll(",", ""));
  expect(promised).toBeLessThan(before);
  await page.locator(".fpga-front [data-front=true]").last().click();
  await expect.poll(() => cycles(page)).toBe(promised);
});

test("the tree of area works by keyboard", async ({ page }) => {
  await openProgram(page, KERNEL);
  await button(page, "Area").click();
  const items = page.getByRole("tree", { name: "Area" }).getByRole("treeitem");
  await items.first().focus();
  await page.keyboard.press("ArrowDown");
  await expect(items.nth(1)).toBeFocused();
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowLeft");
  await expect(items).toHaveCount(1);
});

test("a host fits or not, and waits on arithmetic or the network; a link keeps the choices", async ({
  page,
}) => {
  await openProgram(page, product());
  await openTab(page, "FPGA");
  await button(page, "bob").click();
  await expect(verdict(page)).toContainText(/bob fits on the PYNQ-Z2.*wait on arithmetic/);
  await page.getByRole("combobox", { name: "Network" }).selectOption("WAN");
  await page.getByRole("combobox", { name: /Parallelism/ }).selectOption("16");
  await expect(verdict(page)).toContainText(/does not fit.*wait on the network/);
  await page.getByRole("combobox", { name: "Board" }).selectOption("alveo_u250");
  await expect(verdict(page)).toContainText("fits on the Alveo U250");

  await openTab(page, "Run");
  await button(page, "Time").click();
  await expect(page.locator(".time-total")).not.toContainText("computing");
  await page.getByRole("switch", { name: "Hosts on FPGAs" }).click();
  await expect(page.locator(".time-total")).toContainText("of computing");

  await openTab(page, "FPGA");
  const link = await share(page);
  await page.goto("about:blank");
  await page.goto(link);
  await waitForRun(page);
  await expect(verdict(page)).toContainText("bob fits on the Alveo U250");
});

test("the chooser lists kernels beside computations, and Export follows it", async ({ page }) => {
  await openProgram(page, `${product()}\n${KERNEL}`);
  const filesOf = async () =>
    Object.keys(unzipSync((await downloaded(page, () => choose(page, "Export", /^HLS C\+\+/))).bytes));
  expect(await filesOf()).toEqual(["alice_engines.cpp", "alice_engines_tb.cpp", "run.tcl"]);
  await page.getByRole("combobox", { name: "Computation or kernel" }).selectOption({ label: "energy" });
  await expect(page.getByRole("tab")).toHaveText(["FPGA", "Text"]);
  expect(await filesOf()).toEqual(["energy.cpp", "energy_tb.cpp", "run.tcl"]);
  await expect(notice(page)).toContainText("without the data of its call");
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`every section is accessible in the ${colorScheme} theme, and names stay text`, async ({ page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await openProgram(page, `${product(MARKUP)}\n${PORTS}`);
    const check = async (section: string) => {
      await expect(page.locator(".fpga-body, .fpga-listing [role=option]").first()).toBeVisible();
      await expect(page.locator(".inspector [aria-busy=true], .inspector img")).toHaveCount(0);
      const { violations } = await new AxeBuilder({ page }).include(".inspector").analyze();
      expect(
        violations.map(({ id, nodes }) => `${section}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      ).toEqual([]);
    };
    await openTab(page, "FPGA");
    await expect(verdict(page)).toContainText(MARKUP);
    for (const section of ["Engines", "By line", "Loops", "Area", "Schedule", "Code"]) {
      await button(page, section).click();
      await check(section);
    }
    await page.getByRole("combobox", { name: "Computation or kernel" }).selectOption({ label: "pairs" });
    for (const section of ["Loops", "Area", "Schedule", "Explore"]) {
      await button(page, section).click();
      await check(section);
    }
  });
}

function onProgram(program: string, command: string, ...args: string[]) {
  return placemat([command, "a.py", ...args], { "a.py": program });
}

test("report gives each host an estimate", () => {
  const { stdout } = onProgram(
    product(),
    "report",
    "--json",
    "--board",
    "ultra96",
    "--fpga-tool",
    "vitis-hls 2024.2",
    "--parallelism",
    "2",
  );
  const [{ hosts }] = JSON.parse(stdout).computations;
  expect(hosts[0].fpga.loops[0]).toMatchObject({ line: 12, trips: 120 ** 3, ii: 1, limitedBy: null });
  for (const { fpga } of hosts) {
    expect(fpga).toMatchObject({
      part: "xczu3eg-sbva484-1-e",
      predicts: "vitis-hls 2024.2",
      fits: true,
      parallelism: 2,
    });
    expect(fpga.dsp).toBe(fpga.engines.reduce((sum, { dsp }) => sum + dsp, 0));
  }
  expect(onProgram(product(), "report").stdout).toMatch(/bob +fits on the PYNQ-Z2/);
  expect(onProgram(product(), "report", "--board", "abacus")).toMatchObject({ status: 2, stdout: "" });
});

test("emit writes a kernel, or each host's engines, with companions", () => {
  const kernel = onProgram(KERNEL, "emit", "--to", "hls", "--out", "kernel");
  expect(kernel.stdout).toContain("void energy(const float x[256], float out[64])");
  expect(readdirSync(pathOf("kernel"))).toEqual(["energy.cpp", "energy_tb.cpp", "run.tcl"]);
  onProgram(product("../up"), "emit", "--to", "hls", "--out", "hosts");
  expect(readdirSync(pathOf("hosts"))).toEqual(["bob", "carole", "up"]);
  expect(onProgram(product(), "emit", "--to", "hls", "--host", "bob").stdout).toContain(
    "engines of host bob",
  );
  expect(onProgram(product(), "emit", "--to", "hls", "--host", "dave").status).toBe(2);
});

test("Verilog is linked to a kernel's source and to an engine's schedule", async ({ page }) => {
  await openProgram(page, PORTS);
  await button(page, "Code").click();
  await button(page, "Verilog").click();
  await page.getByRole("option", { name: "module pairs (" }).waitFor();
  await button(page, "Schedule").click();
  await page.getByRole("option", { name: /store out/ }).click();
  await button(page, "Code").click();
  await expect(page.getByRole("option", { name: /out\[j\] = total/, selected: true })).toBeVisible();

  await page.goto("about:blank");
  await openProgram(page, product());
  await openTab(page, "FPGA");
  await button(page, "Schedule").click();
  await page.getByRole("option", { name: /128-bit multiply/ }).click();
  await button(page, "Code").click();
  await button(page, "Verilog").click();
  await expect(page.getByRole("option", { name: /In pipe\d.*mul/, selected: true })).toBeVisible();
});

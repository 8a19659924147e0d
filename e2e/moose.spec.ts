// Opening and exporting Moose's text, in the page and with the built command.
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { moose, SAMPLES } from "#formats/moose/testing/samples.ts";
import { pathOf, placemat } from "./support/command.ts";
import {
  choose,
  downloaded,
  dropFiles,
  editCell,
  expect,
  notice,
  openProgram,
  output,
  source,
  test,
  waitForRun,
} from "./support/page.ts";
import { SMALL_DOT } from "./support/programs.ts";

const EXAMPLE = resolve("examples/01-secret-dot-product.py");

const SQUARE = moose(`
  f:T = Input{arg_name = "x"} @b
  x:X = Cast f @b
  y:X = Mul x x @rep
  !z:T = Cast y
`);
const UNPROVED = SAMPLES.find(({ name }) => name.startsWith("masks")).text.replace(
  "clear = Sub",
  "clear = Mul",
);

test("dropped files run, are highlighted, and get every view", async ({ page }) => {
  await openProgram(page, "1");
  await dropFiles(page, { "square.moose": SQUARE, "masks.moose": UNPROVED, "x.csv": "1.5\n-3" });
  await expect(output(page, 0)).toContainText("z = [[2.25], [9.0]]");
  await waitForRun(page);
  await editCell(page, 1);
  const colourOf = (text: string) =>
    source(page, 1)
      .getByText(text, { exact: true })
      .first()
      .evaluate((span) => getComputedStyle(span).color);
  await expect.poll(async () => new Set([await colourOf("PrfKeyGen"), await colourOf('"a"')]).size).toBe(2);

  const tab = async (name: string) => page.getByRole("tab", { name }).click();
  await tab("Logical");
  await expect(page.locator(".graph[aria-busy=false]")).toBeVisible();
  await tab("Run");
  await tab("Text");
  await expect(page.getByRole("tabpanel")).toContainText("derive_seed");
  await tab("Privacy");
  await expect(page.locator(".privacy-verdict")).toContainText("not proved");
  await expect(page.getByRole("row", { name: /View as a/ })).toContainText("not proved");
  await tab("Cost");
  await expect(page.locator(".cost-totals")).toContainText("56 B");
});

test("a fault in the text is shown under its cell", async ({ page }) => {
  await openProgram(page, SQUARE.replace("Mul", "Mull"));
  await expect(output(page)).toContainText('Moose has no operator "Mull".');
});

test("the Export menu gives a bundle, with the call's data only on request", async ({ page }) => {
  await openProgram(page, SMALL_DOT);
  await page.getByRole("tab", { name: "Cost" }).click();
  await expect(page.getByRole("columnheader", { name: "As exported" })).toBeVisible();
  const plain = unzipSync((await downloaded(page, () => choose(page, "Export", /Moose host ops/))).bytes);
  expect(Object.keys(plain).filter((path) => path.endsWith(".npy"))).toEqual([]);
  expect(strFromU8(Object.values(plain)[0])).toContain("PrfKeyGen");
  const again = () => notice(page).getByRole("button", { name: "Export with data" }).click();
  const full = unzipSync((await downloaded(page, again)).bytes);
  expect(Object.keys(full).filter((path) => path.endsWith(".npy"))).toHaveLength(2);
});

test("the command runs, reports on, exports and links a .moose file", () => {
  const files = { "square.moose": SQUARE, "values.csv": "4" };
  expect(placemat(["run", "square.moose", "--", "x=values.csv"], files).stdout).toBe("z = [[16.0]]\n");
  const missing = placemat(["run", "square.moose"]);
  expect([missing.status, missing.stderr]).toEqual([
    1,
    expect.stringMatching(/^square\.moose:1:5: error: b needs "x"/),
  ]);
  const report = placemat(["report", "square.moose", "--json", "--", "x=values.csv"]);
  expect(JSON.parse(report.stdout).computations).toMatchObject([{ name: "square", private: true }]);
  expect(placemat(["emit", "square.moose", "--to", "moose"]).stdout).toContain("@Replicated(a, b, c)");
  expect(placemat(["link", "square.moose"]).stdout).toContain("#v1.");
});

test("the command exports a program, and runs its export", () => {
  const { stdout } = placemat(["emit", EXAMPLE, "--to", "moose-physical", "--with-data", "--out", "job"]);
  expect(placemat(["run", "copy.moose"], { "copy.moose": stdout }).stdout).toBe("y = [[32.0]]\n");
  expect(placemat(["run", "job/score.cluster.moose"]).stdout).toBe("carole/result_y.npy = [[32.0]]\n");
  expect(readdirSync(pathOf("job"))).toContain("score.session");
});

import { readFileSync } from "node:fs";
import { expect, notice, openProgram, test } from "./support/page.ts";

const EXAMPLE = readFileSync(new URL("../examples/15-your-own-op.py", import.meta.url), "utf8");

const ON_ONE_HOST = `${EXAMPLE.split("rng =")[0]}
alice = pm.host_placement("alice")

@pm.computation
def pairs(x: pm.Argument(alice, dtype=pm.float64, shape=(4, 2))):
    with alice:
        return distances(x, x)
`;

test("an op of the user's opens into its loops", async ({ page }) => {
  await openProgram(page, ON_ONE_HOST);
  await page.getByRole("tab", { name: "Logical" }).click();
  await page.getByRole("treeitem", { name: /^distances/ }).click();
  const details = page.getByRole("region", { name: "Details" });
  await expect(details).toContainText("The squared distance from each row of X");
  await expect(details.locator("pre")).toContainText("for k in 0..2");
});

test("each host's part is shown as MLIR, and is exported without data until that is asked for", async ({
  page,
}) => {
  await openProgram(page, EXAMPLE);
  await page.getByRole("tab", { name: "Text" }).click();
  await page.getByRole("group", { name: "Pass" }).getByRole("button", { name: "MLIR" }).click();
  await page.getByRole("group", { name: "Host" }).getByRole("button", { name: "helper" }).click();
  await expect(page.getByRole("listbox", { name: "MLIR" })).toContainText("helper's part of coverage");

  const downloaded = async (choose: () => Promise<void>) => {
    const [download] = await Promise.all([page.waitForEvent("download"), choose()]);
    return readFileSync(await download.path(), "utf8");
  };
  await page.getByRole("button", { name: "Export" }).click();
  const plain = await downloaded(() => page.getByRole("menuitem", { name: /^MLIR/ }).click());
  expect(plain).toContain("func.func @town.round0(");
  expect(plain).not.toContain("@main");
  const withData = await downloaded(() =>
    notice(page).getByRole("button", { name: "Export with data" }).click(),
  );
  expect(withData).toContain("func.func @main(");
});

// Whatever a program, a link or a worker does, the notebook survives it.
import type { Page } from "@playwright/test";
import { zlibSync } from "fflate";
import { decodeLink, encodeLink } from "#formats/link.ts";
import {
  addressOf,
  editCell,
  expect,
  notice,
  openProgram,
  output,
  replaceCell,
  share,
  source,
  test,
} from "./support/page.ts";
import { ENDLESS, SMALL_DOT } from "./support/programs.ts";

const graph = (page: Page) => page.getByRole("tree", { name: "graph" });
const workersNamed = (page: Page, name: string) =>
  page.workers().filter((worker) => worker.url().includes(name));

test("a runaway loop leaves the page alive, Stop ends it, and the next edit replaces it", async ({
  page,
}) => {
  await page.goto(await addressOf("print('started')\nwhile True: pass"));
  await expect(output(page)).toHaveText("started");
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.locator(".run-status")).toHaveText("Stopped");

  await replaceCell(page, "for i in range(10**9):\n    print(i, sum(range(2000)))");
  await expect(output(page)).toContainText("more");
  await replaceCell(page, "6 * 7");
  await expect(output(page)).toHaveText("42");
  await expect(notice(page)).not.toContainText("replaced");
});

test("a worker that is stuck or has crashed is replaced, with a message", async ({ browser }) => {
  // A page of its own, on which an uncaught error is expected.
  const page = await browser.newPage();
  const starting = page.waitForEvent("worker", (worker) => worker.url().includes("engine"));
  await openProgram(page, SMALL_DOT);
  await editCell(page);
  await (await starting).evaluate(
    () =>
      void setTimeout(() => {
        for (;;);
      }),
  );
  await page.keyboard.type("; print('again')");
  await expect(notice(page)).toContainText("its worker was replaced");
  await expect(output(page)).toHaveText("product 32.0\nagain");
  await expect(graph(page)).toContainText("dot");

  const crash = (name: string) =>
    Promise.allSettled(
      workersNamed(page, name).map((worker) =>
        worker.evaluate(() => reportError(new Error("expected crash"))),
      ),
    );
  await crash("engine");
  await notice(page).getByRole("button", { name: "Run again" }).click();
  await expect(graph(page)).toContainText("dot");

  // This one dies while it has a call to answer.
  await workersNamed(page, "documents")[0].evaluate(() => {
    Response.prototype.arrayBuffer = () => new Promise(() => reportError(new Error("expected crash")));
  });
  await page.evaluate((address) => location.assign(address), await addressOf("'next'"));
  await expect(notice(page)).toContainText("The worker that reads and writes notebooks failed");
  expect(await share(page)).toContain("#v1.");
  await page.close();
});

for (const [name, endless] of Object.entries(ENDLESS)) {
  test(`Stop ends ${name}, and spares the worker with its graphs`, async ({ page }) => {
    await openProgram(page, `${SMALL_DOT}\n# %%\n1`);
    await replaceCell(page, endless, 1);
    await page.getByRole("button", { name: "Stop" }).click();
    await replaceCell(page, "6 * 7", 1);
    await expect(output(page, 1)).toHaveText("42");
    await expect(graph(page)).toContainText("dot");
    await expect(notice(page)).not.toContainText("replaced");
  });
}

test("a program that would fill the tab's memory is refused at its line", async ({ page }) => {
  await openProgram(page, "kept, text = [], 'a' * 10**7\nwhile True: kept.append(text.upper())");
  await expect(output(page).locator(".problem")).toContainText(/Line 2.*limit of 1.5 GB/);
  await replaceCell(page, "6 * 7");
  await expect(output(page)).toHaveText("42");
});

test("a link or a file past its limit is refused, and the open notebook stays", async ({ page }) => {
  await openProgram(page, "'mine'");
  const data = Buffer.from(zlibSync(new Uint8Array(40_000_000))).toString("base64url");
  await page.goto(`./#v1.${data}.${data.length}`);
  await expect(notice(page)).toContainText("A link may unpack to 32 MB at most");

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(Array(101).fill(new Blob([new Uint8Array(1e6)])), "huge.py"));
    return transfer;
  });
  await page.dispatchEvent(".cells", "drop", { dataTransfer });
  await expect(notice(page)).toContainText("Cannot open huge.py. It is over the limit of 100 MB.");
  await expect(source(page)).toHaveText("'mine'");
});

test("a link whose view points at nothing still opens its notebook", async ({ page }) => {
  await openProgram(page, SMALL_DOT);
  const shared = await decodeLink(new URL(await share(page)).hash.slice(1));
  const far = 10 ** 9;
  const strays = {
    chosen: far,
    kernel: far,
    step: far,
    viewer: "nobody",
    pass: "none",
    selection: { kind: "node", node: far },
  };
  await page.goto("about:blank");
  await page.goto(`./#${await encodeLink({ ...shared, view: { ...(shared.view as object), ...strays } })}`);
  await expect(output(page)).toHaveText("product 32.0");
  for (const name of ["Logical", "Physical", "Run", "Cost", "Privacy", "FPGA", "Text"]) {
    await page.getByRole("tab", { name }).click();
    await expect(page.getByRole("tabpanel")).toContainText(/alice|dot/);
  }
  await expect(notice(page)).not.toContainText("failed");
});

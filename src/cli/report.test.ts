import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it, vi } from "vitest";
import { inspect } from "#engine/insight/testing/inspect.ts";
import { HEADER, PRODUCT, SYMBOLIC } from "#engine/insight/testing/scripts.ts";
import { report } from "./report.ts";

const folder = mkdtempSync(join(tmpdir(), "placemat-"));
afterAll(() => rmSync(folder, { recursive: true }));

async function printed(script: string, options = {}): Promise<string> {
  const file = join(folder, "program.py");
  writeFileSync(file, script);
  const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  try {
    await report(file, [], { run: true, ...options });
    return write.mock.calls.map(([text]) => text).join("");
  } finally {
    write.mockRestore();
  }
}

it("prints every row of the Cost tab's tables", async () => {
  const lines = (await printed(PRODUCT)).split("\n").map((line) => line.trim().split(/ {2,}/));
  const { id, insight } = await inspect(PRODUCT);
  await insight.measureErrors(id);
  await insight.priceExport(id);
  for (const { columns, rows } of (await insight.costs(id)).tables) {
    for (const row of rows) {
      const figures = columns.map(({ metric }) => row.texts[metric]).filter(Boolean);
      expect(lines).toContainEqual([
        ...(row.line ? [`${row.line.number}`] : []),
        expect.stringContaining(row.label.slice(0, 20)),
        ...figures,
      ]);
    }
  }
});

it("predicts the time on the network that it is given, with or without a run", async () => {
  const options = { json: true, latency: 100, bandwidth: 1e6 };
  const [ran] = JSON.parse(await printed(PRODUCT, options)).computations;
  const [priced] = JSON.parse(await printed(PRODUCT, { ...options, run: false })).computations;
  expect(ran.predictions[0].ms).toBeCloseTo(100 * ran.rounds);
  expect(priced).toMatchObject({
    predictions: ran.predictions,
    bytes: ran.bytes,
    maxError: null,
    tables: { line: ran.tables.line },
  });
});

it("says what an unknown size or shape leaves open", async () => {
  const text = await printed(SYMBOLIC);
  expect(text).toMatch(/Sent +depends on n\n/);
  expect(text).not.toContain("NaN");
  expect(JSON.parse(await printed(SYMBOLIC, { json: true })).computations[0]).toMatchObject({
    bytes: null,
    dependsOn: ["n"],
  });
  expect(await printed(SYMBOLIC.replace(', shape=("n",)', ""))).toContain(
    "depends on the shapes of the inputs",
  );
  expect(await printed(HEADER)).toBe("The program defines no computation.\n");
});

it("lets no name drive the terminal", async () => {
  expect(await printed(PRODUCT.replaceAll('"alice"', '"a\\x1b[2J\\nb"'))).toContain("a\ufffd[2J b");
});

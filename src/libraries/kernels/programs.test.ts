import { expect, test } from "vitest";
import { runKernels } from "./testing/run.ts";

const programs = import.meta.glob<string>("./testing/programs/*.py", {
  query: "?raw",
  import: "default",
  eager: true,
});

// Each holds its kernels to the evaluator's own run of them, or to NumPy.
test.each(Object.entries(programs))("%s", { timeout: 120_000 }, async (_, source) => {
  const { diagnostics, records } = await runKernels(source);
  expect(diagnostics.map(({ line, message }) => `${line}: ${message}`)).toEqual([]);
  expect(records.length).toBeGreaterThan(10);
});

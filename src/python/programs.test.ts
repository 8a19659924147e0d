import { describe, expect, test } from "vitest";
import { runPython } from "./testing/run.ts";

const files = import.meta.glob<string>("./testing/programs/*", {
  query: "?raw",
  import: "default",
  eager: true,
});

// scripts/record-python.py writes each .out file.
describe("prints what CPython 3.12 prints", () => {
  test.each(Object.keys(files).filter((path) => path.endsWith(".py")))("%s", async (path) => {
    const { stdout, diagnostic, status } = await runPython(files[path]);
    expect(diagnostic).toBeUndefined();
    expect(stdout).toBe(files[path.replace(/py$/, "out")]);
    expect(status).toBe(0);
  });
});

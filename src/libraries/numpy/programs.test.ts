import { describe, expect, test } from "vitest";
import { filesOf, runPython } from "#python/testing/run.ts";
import { modules } from "./testing/run.ts";

const FOLDER = "./testing/programs/";
const files = import.meta.glob<string>("./testing/programs/*", {
  query: "?raw",
  import: "default",
  eager: true,
});
const helpers = filesOf({ "_session.py": files[`${FOLDER}_session.py`] });
const programs = Object.keys(files).flatMap((path) => /\/([a-z]\w*)\.py$/.exec(path)?.[1] ?? []);

// scripts/record-python.py writes each .out file.
describe("prints what NumPy prints", () => {
  test.each(programs)("%s", { timeout: 60_000 }, async (name) => {
    const { stdout, diagnostic } = await runPython(files[`${FOLDER}${name}.py`], { modules, files: helpers });
    expect(diagnostic).toBeUndefined();
    expect(stdout).toBe(files[`${FOLDER}${name}.out`]);
  });
});

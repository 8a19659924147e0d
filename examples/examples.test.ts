// Each example asserts its own results against NumPy, so running it is the test.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Engine } from "#engine/engine.ts";
import { introduce } from "#formats/notebook.ts";
import { programOf } from "#formats/notebook-program.ts";
import { readPy } from "#formats/notebook-py.ts";
import { drive } from "#ir/task.ts";

const folder = new URL("./", import.meta.url);
const engine = new Engine();

test.each(readdirSync(folder).filter((name) => name.endsWith(".py")))(
  "%s runs cleanly and privately",
  async (name) => {
    const notebook = readPy(readFileSync(new URL(name, folder), "utf8"));
    const program = { ...programOf(notebook), seed: notebook.seed, simulate: true, displays: true };
    const { status, diagnostics, evaluations, kernels } = await drive(engine.run(program, () => {}));
    expect({ status, diagnostics }).toEqual({ status: 0, diagnostics: [] });
    expect(evaluations.length + kernels.length).toBeGreaterThan(0);
    for (const evaluation of evaluations) {
      expect(evaluation.private).toBe(true);
      expect(evaluation.maxError).toBeLessThan(0.05);
    }
    expect(Object.values(introduce(notebook)).map(Boolean)).toEqual([true, true]);
  },
);

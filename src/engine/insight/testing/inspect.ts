import { readdirSync, readFileSync } from "node:fs";
import { programOf } from "#formats/notebook-program.ts";
import { readPy } from "#formats/notebook-py.ts";
import { drive } from "#ir/task.ts";
import { Engine } from "../../engine.ts";
import { Insight } from "../insight.ts";

const folder = new URL("../../../../examples/", import.meta.url);
const engine = new Engine();

/** Those that have a computation. */
export const EXAMPLES = readdirSync(folder)
  .filter((name) => name.endsWith(".py"))
  .map((name) => [name, readFileSync(new URL(name, folder), "utf8")])
  .filter(([, script]) => script.includes("@pm.computation"));

export const END = { step: null, faults: { dropped: [], stopped: [] } };
export const ALL = { from: 0, to: 1e9 };
export const NO_ATTENTION = { selection: null, viewer: null };

/** Runs a script, and gives its last evaluation with the means to ask about it. */
export async function inspect(script: string, simulate = true) {
  const program = { ...programOf(readPy(script)), seed: 0, simulate, displays: true };
  const { status, diagnostics, evaluations } = await drive(engine.run(program, () => {}));
  if (status !== 0) throw new Error(diagnostics[0].message);
  const kept = new Map(evaluations.map(({ id }) => [id, engine.evaluation(id)]));
  const { id } = evaluations.at(-1);
  const [{ id: cell, source }] = program.cells;
  const pick = (text: string) => ({
    kind: "source" as const,
    at: { source: cell, start: source.indexOf(text), end: source.indexOf(text) + text.length },
  });
  return { id, cell, pick, evaluation: kept.get(id), insight: new Insight((each) => kept.get(each), {}) };
}

// Runs Python and Moose text through the engine, for the tests here and those against real Moose.
import { readdirSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { Engine } from "#engine/engine.ts";
import { programOf } from "#formats/notebook-program.ts";
import { readPy } from "#formats/notebook-py.ts";
import { output } from "#ir/ops/storage.ts";
import { drive } from "#ir/task.ts";
import { PRELUDE } from "#libraries/pymoose/testing/run.ts";
import type { Evaluation } from "#pipeline/evaluation.ts";
import { exportMoose } from "#pipeline/moose-export.ts";
import { filesOf } from "#python/testing/run.ts";
import type { Form } from "../export/bundle.ts";
import { elementsOf, type Supply } from "../export/ports.ts";

export const engine = new Engine();

export const FORMS: readonly Form[] = ["moose", "moose-physical"];

const EXAMPLES = new URL("../../../../examples/", import.meta.url);

/** The examples that have a computation, but for the one that runs an op of its own on a host. */
export const GALLERY = readdirSync(EXAMPLES)
  .filter((name) => name.endsWith(".py"))
  .map((name) => ({ name, source: readFileSync(new URL(name, EXAMPLES), "utf8") }))
  .filter(({ name, source }) => source.includes("@pm.computation") && !name.includes("your-own-op"));

async function run(cells, { files = {}, argv = [], seed = 0 } = {}) {
  let stdout = "";
  const task = engine.run({ cells, files: filesOf(files), argv, seed, simulate: true }, (event) => {
    if (event.kind === "print") stdout += event.text;
  });
  const { diagnostics, evaluations } = await drive(task);
  return {
    stdout,
    diagnostics,
    error: diagnostics.find(({ severity }) => severity === "error"),
    evaluations: evaluations.map(({ id }) => engine.evaluation(id)),
  };
}

export async function runText(source: string, options = {}) {
  const ran = await run([{ id: "test.moose", source }], options);
  return { ...ran, evaluation: ran.evaluations[0] };
}

export async function evaluationsOf(script: string, options = {}): Promise<Evaluation[]> {
  const { error, evaluations } = await run(programOf(readPy(script)).cells, options);
  expect(error).toBeUndefined();
  return evaluations;
}

/** The last computation of a program that follows the usual prelude. */
export async function evaluationOf(program: string, options = {}): Promise<Evaluation> {
  return (await evaluationsOf(PRELUDE + program, options)).at(-1);
}

export function exported(evaluation: Evaluation, form: Form, supply: Supply = "embedded") {
  return drive(exportMoose(evaluation, engine.runtime, { form, withData: supply === "embedded" }, supply));
}

export interface Result {
  shape?: readonly number[];
  values: number[];
}

/** In the order of the outputs and saves. */
export function resultsOf({ outcome, traced }: Evaluation): Record<string, Result> {
  const results = [...outcome.results].map(([node, tensor]) => [
    traced.graph.match(node, output)?.tag ?? traced.graph.signature(node).operandTypes[1].text,
    { shape: tensor.shape, values: elementsOf(tensor).map(Number) },
  ]);
  return Object.fromEntries(results);
}

export function expectClose(
  actual: Record<string, Result>,
  expected: Record<string, Result>,
  tolerance: number,
) {
  expect(Object.keys(actual).sort()).toEqual(Object.keys(expected).sort());
  for (const [name, { shape, values }] of Object.entries(expected)) {
    expect([actual[name].shape ?? shape, actual[name].values.length], name).toEqual([shape, values.length]);
    const gaps = values.map((value, index) => Math.abs(actual[name].values[index] - value));
    expect(Math.max(0, ...gaps), `${name}: ${actual[name].values} against ${values}`).toBeLessThanOrEqual(
      tolerance,
    );
  }
}

/** In the last places of its coarsest dtype. A logical export rounds each public factor to that dtype. */
export function toleranceOf({ traced: { graph } }: Evaluation, form: Form): number {
  const fractions = Array.from({ length: graph.size }, (_, node) => graph.type(node).dtype?.fractional ?? 40);
  return (form === "moose" ? 1024 : 64) * 2 ** -Math.min(...fractions);
}

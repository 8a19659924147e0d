import { engine, runMoose } from "#libraries/pymoose/testing/run.ts";
import HELPERS from "./helpers.py?raw";

/** Runs a program after helpers.py. `graphs` has the names of each computation's logical ops. */
export async function runPlaced(program: string, options = {}) {
  const run = await runMoose(`${HELPERS}\n${program}`, options);
  const evaluations = run.evaluations.map(({ id }) => engine.evaluation(id));
  const graphs = evaluations.map(({ traced: { graph } }) =>
    Array.from({ length: graph.size }, (_, node) => graph.op(node).name),
  );
  const isPrivate = run.evaluations.every((each) => each.private);
  return { ...run, summaries: run.evaluations, evaluations, graphs, isPrivate };
}

import { Engine } from "#engine/engine.ts";
import { drive } from "#ir/task.ts";
import { filesOf } from "#python/testing/run.ts";

export const engine = new Engine();

export const PRELUDE = `import numpy as np
import pymoose as pm
alice, bob, carole, dave = map(pm.host_placement, ["alice", "bob", "carole", "dave"])
rep = pm.replicated_placement("rep", [alice, bob, carole])
mirror = pm.mirrored_placement("mirror", [alice, bob, carole])
fx = pm.fixed(24, 40)
Floats = lambda host, **more: pm.Argument(host, dtype=pm.float64, **more)
Fixed = lambda host, **more: pm.Argument(host, dtype=fx, **more)
runtime = pm.LocalMooseRuntime(["alice", "bob", "carole", "dave"])
runtime.set_default()
`;

/** Runs a program after the prelude. Each diagnostic gains the text that it and its notes point at. */
export async function runMoose(program: string, { files = {}, simulate = true, seed = 0 } = {}) {
  const source = PRELUDE + program;
  let stdout = "";
  const task = engine.run(
    { cells: [{ id: "main", source }], files: filesOf(files), seed, simulate },
    (event) => {
      if (event.kind === "print") stdout += event.text;
    },
  );
  const result = await drive(task);
  const textAt = ({ at }) => source.slice(at.start, at.end);
  const diagnostics = result.diagnostics.map((each) => ({
    ...each,
    text: textAt(each),
    noted: each.notes?.map(textAt) ?? [],
  }));
  const of = (severity) => diagnostics.filter((each) => each.severity === severity);
  return { ...result, stdout, error: of("error")[0], warnings: of("warning"), hints: of("hint") };
}

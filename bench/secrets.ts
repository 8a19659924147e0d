// Whole secret programs through the command, start-up and the clear shadow run included.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inScratchFolder, placemat } from "./command.ts";
import type { Row } from "./row.ts";

const REPEATS = 5;

const PRELUDE = `import numpy as np
import pymoose as pm
alice, bob, carole = map(pm.host_placement, ["alice", "bob", "carole"])
rep = pm.replicated_placement("rep", [alice, bob, carole])
fx = pm.fixed(24, 40)
pm.LocalMooseRuntime(["alice", "bob", "carole"]).set_default()
rng = np.random.default_rng(0)
`;

function program(body: string, shape: string): string {
  return `${PRELUDE}
@pm.computation
def f(x: pm.Argument(alice, dtype=fx), y: pm.Argument(bob, dtype=fx)):
    with rep:
${body.replace(/^/gm, "        ")}
    return [pm.output(host.name, z, placement=host) for host in (alice, bob)]
f(rng.uniform(0.5, 2, ${shape}), rng.uniform(0.5, 2, ${shape}))
`;
}

const PROGRAMS: Record<string, string> = {
  "A secret dot product of 3": program("z = x @ y", "3"),
  "A secret sigmoid of 1,000": program("z = pm.sigmoid(x - y)", "1000"),
  "A secret product of 500 × 500": program("z = x @ y", "(500, 500)"),
  "A chain of 100,000 secret additions": program("z = x\nfor _ in range(100_000):\n    z = z + y", "1"),
};

function timeRun(file: string): number {
  const start = performance.now();
  placemat("run", file);
  return performance.now() - start;
}

/** `files` are put beside each program. */
export function programRows(
  programs: Record<string, string>,
  files: Record<string, Uint8Array> = {},
): Promise<Row[]> {
  return inScratchFolder((folder) => {
    for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
    return Object.entries(programs).map(([name, source]) => {
      const file = join(folder, "program.py");
      writeFileSync(file, source);
      return { name, ms: Math.min(...Array.from({ length: REPEATS }, () => timeRun(file))) };
    });
  });
}

export async function secretRows(): Promise<Row[]> {
  const [small, ...others] = await programRows(PROGRAMS);
  return [{ ...small, goal: { ms: 250 } }, ...others];
}

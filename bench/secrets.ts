// Whole secret programs through the command, start-up and the clear shadow run included.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Row } from "./row.ts";

const REPEATS = 3;

const PRELUDE = `import numpy as np
import pymoose as pm
alice, bob, carole = map(pm.host_placement, ["alice", "bob", "carole"])
rep = pm.replicated_placement("rep", [alice, bob, carole])
fx = pm.fixed(24, 40)
pm.LocalMooseRuntime(["alice", "bob", "carole"]).set_default()
rng = np.random.default_rng(0)
`;

function program(body: string, xShape: string, yShape = xShape): string {
  return `${PRELUDE}
@pm.computation
def f(x: pm.Argument(alice, dtype=fx), y: pm.Argument(bob, dtype=fx)):
    with rep:
${body.replace(/^/gm, "        ")}
    return [pm.output(host.name, z, placement=host) for host in (alice, bob)]
f(rng.uniform(0.5, 2, ${xShape}), rng.uniform(0.5, 2, ${yShape}))
`;
}

function training(batches: number): string {
  const body = `z = pm.zeros(100, fx)
for i in range(${batches}):
    rows = x[128 * i : 128 * i + 128]
    z = z - (pm.sigmoid(rows @ z) - y[128 * i : 128 * i + 128]) @ rows * 0.001`;
  return program(body, `(${128 * batches}, 100)`, `${128 * batches}`);
}

const PROGRAMS: Record<string, string> = {
  "dot of 3": program("z = x @ y", "3"),
  "dot, 500x500": program("z = x @ y", "(500, 500)"),
  "less, 100,000 elements": program("z = x < y", "100_000"),
  "sigmoid, 100,000 elements": program("z = pm.sigmoid(x - y)", "100_000"),
  "div, 100,000 elements": program("z = x / y", "100_000"),
  "logistic regression, 10 batches of 128x100": training(10),
  "logistic regression, 100 batches of 128x100": training(100),
  "a chain of 100,000 additions": program("z = x\nfor _ in range(100_000):\n    z = z + y", "1"),
};

function placemat(...args: string[]): string {
  return execFileSync(process.execPath, ["dist/cli/placemat.js", ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
}

function timeRun(file: string): number {
  const start = performance.now();
  placemat("run", file);
  return performance.now() - start;
}

/** `files` are put beside each program. */
export function programRows(programs: Record<string, string>, files: Record<string, Uint8Array> = {}): Row[] {
  const folder = mkdtempSync(join(tmpdir(), "placemat-"));
  try {
    for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
    return Object.entries(programs).map(([name, source]) => {
      const file = join(folder, "program.py");
      writeFileSync(file, source);
      const { lower, run } = JSON.parse(placemat("report", "--json", file)).computations[0].ms;
      return {
        name: `${name} (compile ${Math.round(lower)} ms, run ${Math.round(run)} ms)`,
        ms: Math.min(...Array.from({ length: REPEATS }, () => timeRun(file))),
      };
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function secretRows(): Promise<Row[]> {
  return programRows(PROGRAMS);
}

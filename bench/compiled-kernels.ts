// Compiled kernels against Numba.
import { spawnSync } from "node:child_process";
import { Engine } from "#engine/engine.ts";
import { drive } from "#ir/task.ts";
import { jsonLines } from "./command.ts";
import source from "./compiled-kernels.py?raw";
import { pythonWith } from "./interpreters.ts";
import type { Row } from "./row.ts";

/** What the script prints for each kernel. Times are in milliseconds, and `later` is the least of seven. */
interface Timing {
  readonly name: string;
  readonly first: number;
  readonly later: number;
  readonly checksum: number;
}

async function timeOurs(): Promise<(Timing & { compile: number })[]> {
  let printed = "";
  const { diagnostics, kernels } = await drive(
    new Engine().run({ cells: [{ id: "bench", source }], seed: 0, simulate: false }, (event) => {
      if (event.kind === "print") printed += event.text;
    }),
  );
  if (diagnostics.length > 0) throw new Error(diagnostics[0].message);
  const compileTimes = new Map(kernels.map(({ name, ms }) => [name, ms.compile]));
  return jsonLines<Timing>(printed).map((timing) => ({
    ...timing,
    compile: compileTimes.get(timing.name) as number,
  }));
}

function timeNumba(python: string): Timing[] {
  return jsonLines(spawnSync(python, ["-", "--numba"], { input: source, encoding: "utf8" }).stdout);
}

function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

export async function compiledKernelRows(): Promise<Row[]> {
  const numba = pythonWith("numba");
  const [ours, theirs] = [await timeOurs(), numba && timeNumba(numba.python)];
  for (const [index, { name, checksum }] of theirs?.entries() ?? []) {
    if (!(Math.abs(ours[index].checksum / checksum - 1) < 1e-9))
      throw new Error(`${name} disagrees with Numba.`);
  }
  const row = (name: string, ms: number, numbaMs: number | undefined, speedUp?: number): Row => ({
    name,
    ms,
    ...(numbaMs
      ? { baseline: { name: `Numba ${numba?.version}`, ms: numbaMs } }
      : { note: "Numba is absent" }),
    ...(speedUp && { goal: { speedUp } }),
  });
  const mean = (what: string, own: number[], peer: number[] | undefined, speedUp?: number): Row =>
    row(`**${what}, geometric mean**`, geometricMean(own), peer && geometricMean(peer), speedUp);
  return [
    ...ours.map(({ name, later }, index) => row(`Run \`${name}\``, later, theirs?.[index].later, 1 / 2.5)),
    mean(
      "Run",
      ours.map(({ later }) => later),
      theirs?.map(({ later }) => later),
      1 / 1.5,
    ),
    mean(
      "First call",
      ours.map(({ first }) => first),
      theirs?.map(({ first }) => first),
    ),
    mean(
      "Compile",
      ours.map(({ compile }) => compile),
      theirs?.map(({ first, later }) => first - later),
      20,
    ),
  ];
}

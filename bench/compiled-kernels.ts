// Compiled kernels against Numba, which is taken from $PYTHON or else python3 if it can be imported there.
import { spawnSync } from "node:child_process";
import { Engine } from "#engine/engine.ts";
import { drive } from "#ir/task.ts";
import source from "./compiled-kernels.py?raw";
import type { Row } from "./row.ts";

/** What the script prints for each kernel. Times are in milliseconds, and `later` is the least of seven. */
interface Timing {
  readonly name: string;
  readonly first: number;
  readonly later: number;
  readonly checksum: number;
}

function parse(printed: string): Timing[] {
  return printed
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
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
  return parse(printed).map((timing) => ({ ...timing, compile: compileTimes.get(timing.name) as number }));
}

function timeNumba(): Timing[] | undefined {
  const python = process.env.PYTHON ?? "python3";
  if (spawnSync(python, ["-c", "import numba"]).status !== 0) return undefined;
  return parse(spawnSync(python, ["-", "--numba"], { input: source, encoding: "utf8" }).stdout);
}

function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

export async function compiledKernelRows(): Promise<Row[]> {
  const [ours, theirs] = [await timeOurs(), timeNumba()];
  for (const [index, { name, checksum }] of theirs?.entries() ?? []) {
    if (!(Math.abs(ours[index].checksum / checksum - 1) < 1e-9))
      throw new Error(`${name} disagrees with Numba.`);
  }
  const measures = [
    {
      what: "run",
      own: ours.map(({ later }) => later),
      peer: theirs?.map(({ later }) => later),
      goal: "0.67x, and none under 0.4x",
    },
    {
      what: "first call",
      own: ours.map(({ first }) => first),
      peer: theirs?.map(({ first }) => first),
      goal: undefined,
    },
    {
      what: "compile",
      own: ours.map(({ compile }) => compile),
      peer: theirs?.map(({ first, later }) => first - later),
      goal: "20x",
    },
  ];
  return measures.flatMap(({ what, own, peer, goal }): Row[] => [
    ...own.map((ms, index) => ({
      name: `${ours[index].name}: ${what}`,
      ms,
      baseline: peer && { name: "Numba", ms: peer[index] },
    })),
    {
      name: `**${what}, geometric mean**`,
      ms: geometricMean(own),
      baseline: peer && { name: "Numba", ms: geometricMean(peer) },
      target: peer ? goal : "Set PYTHON to a Python that has Numba.",
    },
  ]);
}

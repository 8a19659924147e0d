// Native Moose: `elk` compiles Placemat's logical export with Moose's own protocols, and `dasher` runs all the hosts.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { placemat } from "../command.ts";
import { capped, type Transcript } from "./capped.ts";
import { oneCall } from "./placemat.ts";
import { best, type Run, type Runs, type Work } from "./work.ts";

const RUNS = 5;
const ENOUGH_MS = 4000;

/** `dasher` does not wait for its own printing, so now and then its output is missing. */
const ATTEMPTS = 4;

function exported(folder: string, work: Work, ...options: string[]): string {
  const path = join(folder, "logical.moose");
  writeFileSync(path, placemat("emit", "--to", "moose", ...options, ...oneCall(work)));
  return path;
}

function elk(input: string, ...options: string[]): Promise<Transcript> {
  return capped("elk", "compile", input, ...options);
}

/** Until they have taken long enough, or one passes a cap. */
async function repeated<Each extends { readonly ms: number }>(
  once: () => Promise<Each | string>,
): Promise<Each[] | string> {
  const [runs, start]: [Each[], number] = [[], performance.now()];
  while (runs.length < RUNS && performance.now() - start < ENOUGH_MS) {
    const run = await once();
    if (typeof run === "string") return run;
    runs.push(run);
  }
  return runs;
}

/** The time of the default passes: that of `elk` with them, less that with none. Nothing is written. */
export async function compileOnMoose(folder: string, work: Work): Promise<number | string> {
  const source = exported(folder, work);
  const time = async (...options: string[]): Promise<number | string> => {
    const runs = await repeated(async () => {
      const run = await elk(source, "--output-format", "bincode", ...options);
      return run.overran ?? run;
    });
    return typeof runs === "string" ? runs : best(runs);
  };
  const [whole, idle] = [await time(), await time("--passes", "")];
  return typeof whole === "string" ? whole : whole - (idle as number);
}

/** `dasher` names the roles once it has read the file, which starts the clock. Its output stops it. */
async function dasher(compiled: string): Promise<Run | string> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const { lines, overran } = await capped("dasher", "--binary", compiled);
    const [loaded, ready] = ["Roles found", "Ok("].map((word) =>
      lines.find(({ text }) => text.startsWith(word)),
    );
    const elements = ready && /Tensor\((\[.*?\]), shape=/.exec(ready.text)?.[1];
    if (loaded && ready && elements) return { ms: ready.at - loaded.at, answer: JSON.parse(elements) };
    if (overran) return overran;
  }
  throw new Error(`dasher printed no result in ${ATTEMPTS} attempts.`);
}

export async function runOnMoose(folder: string, work: Work): Promise<Runs> {
  const compiled = join(folder, "physical.bin");
  const source = exported(folder, work, "--with-data");
  const { overran } = await elk(source, "--output-format", "msgpack", "--output", compiled);
  return overran ? `${overran} to compile` : await repeated(() => dasher(compiled));
}

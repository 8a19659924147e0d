// Native Moose: `elk` compiles Placemat's logical export with Moose's own protocols, and `dasher` runs all the hosts.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { placemat } from "../command.ts";
import { capped, type Transcript } from "./capped.ts";
import { oneCall } from "./placemat.ts";
import { best, type Run, type Runs, type Work } from "./work.ts";

const RUNS = 6;
const ENOUGH_MS = 4000;
const VECTOR = /^Ok\(.*?Tensor\((\[.*?\]), shape=/;

function exported(folder: string, args: readonly string[]): string {
  const path = join(folder, "logical.moose");
  writeFileSync(path, placemat("emit", "--to", "moose", ...args));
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
  const source = exported(folder, oneCall(work));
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
async function dasher(compiled: string, attempts = 3): Promise<Run | string> {
  const { lines, overran } = await capped("dasher", "--binary", compiled);
  const [loaded, ready] = [/^Roles found/, VECTOR].map((pattern) =>
    lines.find(({ text }) => pattern.test(text)),
  );
  if (loaded && ready)
    return { ms: ready.at - loaded.at, answer: JSON.parse(VECTOR.exec(ready.text)?.[1] as string) };
  if (overran) return overran;
  if (attempts > 1) return await dasher(compiled, attempts - 1);
  throw new Error("dasher printed no result.");
}

export async function runOnMoose(folder: string, work: Work): Promise<Runs> {
  const compiled = join(folder, "physical.bin");
  const source = exported(folder, ["--with-data", ...oneCall(work), "linger"]);
  const { overran } = await elk(source, "--output-format", "msgpack", "--output", compiled);
  return overran ? `${overran} to compile` : await repeated(() => dasher(compiled));
}

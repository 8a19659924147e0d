// Each feature through the command, on an input and on one ten times as large.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { writeIpynb } from "#formats/notebook-ipynb.ts";
import { readPy } from "#formats/notebook-py.ts";
import { writeNpy } from "#formats/npy.ts";
import { inScratchFolder } from "./command.ts";
import { type Cost, growthTable, type Trial } from "./growth.ts";
import { forest } from "./onnx.ts";
import type { Table } from "./row.ts";
import * as inputs from "./scaling-inputs.ts";

/** By name. The command is given the first. */
type Files = Record<string, string | Uint8Array>;

interface Job extends Trial {
  readonly command: string;
  files(size: number): Files;
}

function script(write: (size: number) => string): Job["files"] {
  return (size) => ({ "main.py": write(size) });
}

function job(name: string, size: number, unit: string, command: string, files: Job["files"]): Job {
  return { name, size, unit, command, files };
}

function zeros(megabytes: number): Uint8Array {
  return writeNpy({ code: "f8", shape: [(megabytes * 1e6) / 8], bytes: new Uint8Array(megabytes * 1e6) });
}

const chain = script(inputs.chain);
const longKernel = script(inputs.longKernel);

const JOBS: readonly Job[] = [
  job("Run a `.moose` file", 10_000, "ops", "run", (ops) => ({ "main.moose": inputs.mooseChain(ops) })),
  job("Run an ONNX forest", 50, "trees", "run", (trees) => ({
    "main.py": inputs.PREDICTION,
    "forest.onnx": forest(trees),
  })),
  job("Run an `.ipynb` file", 2000, "cells", "run", (cells) => ({
    "main.ipynb": writeIpynb(readPy(inputs.manyCells(cells))),
  })),
  job("`.npy` by `np.load`", 20, "MB", "run", (megabytes) => ({
    "main.py": 'import numpy as np\nprint(np.load("data.npy").mean())',
    "data.npy": zeros(megabytes),
  })),
  ...Object.entries({ ...inputs.CSV_READERS, "pm.load": inputs.loadedBy("data.csv") }).map(([name, source]) =>
    job(`CSV by \`${name}\``, 5, "MB", "run", (megabytes) => ({
      "main.py": source,
      "data.csv": inputs.csvText(megabytes),
    })),
  ),
  job("Print", 20_000, "lines", "run", script(inputs.longPrint)),
  job("Run many computations", 50, "of them", "run", script(inputs.manyComputations)),
  job("Run with many outputs", 300, "outputs", "run", script(inputs.manyOutputs)),
  job("Run with many hosts", 100, "hosts", "run", script(inputs.manyHosts)),
  job("Run a wide graph", 300, "products", "run", script(inputs.wide)),
  job("Run a deep graph", 300, "products", "run", chain),
  job(
    "Shadow run",
    200_000,
    "elements",
    "report --no-run",
    script((elements) => inputs.secretProgram("x = pm.sigmoid(x * y) / y", elements)),
  ),
  job("Privacy check, costs and hosts' estimates", 300, "products", "report --no-run", chain),
  job("Estimate a kernel", 200, "statements", "report", longKernel),
  ...["moose", "moose-physical", "mlir", "hls", "verilog --host alice", "dot", "svg"].map((format) =>
    job(`Export a computation to \`${format.split(" ")[0]}\``, 100, "products", `emit --to ${format}`, chain),
  ),
  ...["mlir", "hls", "verilog"].map((format) =>
    job(`Export a kernel to \`${format}\``, 200, "statements", `emit --to ${format}`, longKernel),
  ),
  job("Make a link", 20_000, "lines", "link", script(inputs.longCell)),
];

/** Loaded into the command, to tell its peak memory on a descriptor of its own. */
const REPORTER = `import { writeSync } from "node:fs";
process.on("exit", () => writeSync(3, String(process.resourceUsage().maxRSS)));`;

function measure({ command, files }: Job, size: number): Promise<Cost> {
  const given = files(size);
  const reporter = `data:text/javascript,${encodeURIComponent(REPORTER)}`;
  // Linux starts a process's peak at the size of whatever forked it, so a shell does that.
  const args = [
    "-c",
    '"$@"; exit $?',
    "sh",
    process.execPath,
    "--import",
    reporter,
    resolve("dist/cli/placemat.js"),
    ...command.split(" "),
  ];
  return inScratchFolder((cwd) => {
    for (const [name, content] of Object.entries(given)) writeFileSync(join(cwd, name), content);
    const start = performance.now();
    const { status, stderr, output } = spawnSync("sh", [...args, Object.keys(given)[0]], {
      cwd,
      stdio: ["ignore", "ignore", "pipe", "pipe"],
    });
    if (status !== 0) throw new Error(`placemat ${command} failed: ${stderr}`);
    return { ms: performance.now() - start, bytes: 1024 * Number(output[3]) };
  });
}

export function commandScaling(): Promise<Table> {
  return growthTable("Through the command, from start-up to exit, with peak memory", JOBS, measure);
}

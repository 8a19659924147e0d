// Icarus Verilog, Verilator and Yosys, run on exported files.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Files } from "#formats/verilog/bundle.ts";
import { type Area, area, NO_AREA, plus } from "#fpga/devices.ts";
import { folderWith, run } from "./moose-tools.ts";

/** Synthesis takes minutes, so its reports are kept, by the version of Yosys and the text that it was given. */
const CACHE = process.env.PLACEMAT_YOSYS_CACHE ?? "node_modules/.cache/yosys";

/** LUTs that hold memory or a shift register count as LUTs. Inverters, carries and wide multiplexers do not. */
const CELLS: [RegExp, Area][] = [
  [/^(LUT\d|SRL16E|SRLC32E|RAM(32|64)X1S)$/, area(1)],
  [/^(RAM(32|64)X1D|RAM128X1S)$/, area(2)],
  [/^(RAM(32|64)M|RAM128X1D|RAM256X1S)$/, area(4)],
  [/^(RAM32M16|RAM64M8|RAM256X1D|RAM512X1S|RAM32X16DR8|RAM64X8SW)$/, area(8)],
  [/^FD[RSCP]E$/, area(0, 1)],
  [/^DSP48E\d$/, area(0, 0, 1)],
  [/^RAMB18E\d$/, area(0, 0, 0, 1)],
  [/^RAMB36E\d$/, area(0, 0, 0, 2)],
  [/^(BUFG|INV|CARRY\d|MUXF\d)$/, NO_AREA],
];

function modulesOf(files: Files): string[] {
  return [...files.keys()].filter((name) => name.endsWith(".v") && !name.endsWith("_bench.v"));
}

/** What the test bench prints. It rejects if the bench fails. */
export async function simulate(files: Files): Promise<string> {
  const folder = folderWith(files);
  const sources = [...files.keys()].filter((name) => name.endsWith(".v"));
  await run(folder, "iverilog", "-g2005", "-o", "bench", ...sources);
  return await run(folder, "vvp", "-n", "bench").catch((error) => Promise.reject(new Error(error.stdout)));
}

/** It rejects on any warning. */
export async function lint(files: Files): Promise<void> {
  const folder = folderWith(files);
  for (const name of modulesOf(files)) await run(folder, "verilator", "--lint-only", "-Wall", name);
}

/** Runs the exported script, which must be for one module. */
export async function synthesise(files: Files): Promise<Area> {
  const [name] = modulesOf(files);
  const folder = folderWith(files);
  const given = [
    await run(folder, "yosys", "-V"),
    files.get("synth.ys"),
    files.get(name)?.replace(/\/\/.*/g, ""),
  ];
  const kept = join(
    CACHE,
    `${name}-${createHash("sha256").update(given.join("\n")).digest("hex").slice(0, 16)}`,
  );
  if (!existsSync(kept)) {
    await run(folder, "yosys", "-q", "synth.ys");
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(kept, readFileSync(join(folder, name.replace(/v$/, "stat"))));
  }
  const [, cells] = readFileSync(kept, "utf8").split(/Number of cells:.*/);
  return [...cells.matchAll(/^ +(\S+) +(\d+)$/gm)].reduce((total, [, cell, count]) => {
    const [, each] = CELLS.find(([pattern]) => pattern.test(cell)) ?? [];
    if (!each) throw new Error(`Yosys left a cell of the unknown type ${cell}.`);
    return plus(total, each, Number(count));
  }, NO_AREA);
}

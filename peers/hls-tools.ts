// Compiles an HLS export with g++, and runs its test bench.
import { execFile, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

export const hasCompiler = spawnSync("g++", ["--version"]).status === 0;

/** Set AP_INCLUDE to the `include` folder of the vendor's open headers, to use those in place of the stand-in. */
const HEADERS = process.env.AP_INCLUDE ?? join(import.meta.dirname, "hls");

const run = promisify(execFile);

/** What the bench prints, whether it passes or not. A fault in compiling it is thrown. */
export async function runBench(files: ReadonlyMap<string, string>): Promise<string> {
  const cwd = mkdtempSync(join(tmpdir(), "placemat-hls-"));
  try {
    for (const [name, text] of files) writeFileSync(join(cwd, name), text);
    const sources = [...files.keys()].filter((name) => name.endsWith(".cpp"));
    const options = { cwd, maxBuffer: 1 << 26 };
    await run(
      "g++",
      ["-std=c++14", "-fwrapv", "-w", "-fmax-errors=5", "-I", HEADERS, ...sources, "-o", "bench"],
      options,
    );
    const { stdout } = await run(join(cwd, "bench"), options).catch((failure: { stdout: string }) => failure);
    return stdout;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

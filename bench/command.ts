// The built command, as users run it.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Gives what it prints. Its warnings are dropped, unless it fails. */
export function placemat(...args: string[]): string {
  return execFileSync(process.execPath, ["dist/cli/placemat.js", ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    stdio: "pipe",
  });
}

export async function inScratchFolder<Result>(
  work: (folder: string) => Result | Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "placemat-bench-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function jsonLines<Each>(printed: string): Each[] {
  return printed
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

// The built command, called in a folder of the test's own.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { test } from "@playwright/test";

export const COMMAND = resolve(process.env.PLACEMAT ?? "dist/cli/placemat.js");

/** A path in the test's folder. */
export function pathOf(name = ""): string {
  return test.info().outputPath(name);
}

export function createFiles(files: Record<string, string | Uint8Array>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(pathOf(name)), { recursive: true });
    writeFileSync(pathOf(name), content);
  }
}

/** Every call has a cap on its heap, and is ended if it outlasts the test. */
export function placemat(
  args: readonly string[],
  files: Record<string, string | Uint8Array> = {},
  heapMegabytes = 1024,
) {
  createFiles(files);
  return spawnSync(process.execPath, [`--max-old-space-size=${heapMegabytes}`, COMMAND, ...args], {
    cwd: pathOf(),
    encoding: "utf8",
    maxBuffer: 2 ** 27,
    timeout: test.info().timeout,
  });
}

// Moose's own programs, at commit dd8bcca9.
import { execFile, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import type { Result } from "#formats/moose/testing/runs.ts";

const execute = promisify(execFile);

/** `dasher` does not wait for its own printing, so now and then an output is missing. */
const ATTEMPTS = 8;

/** A reason to skip, if any of these programs is not on PATH. */
export function missing(...programs: string[]): string | undefined {
  const absent = programs.filter((program) => spawnSync(program, ["--help"]).error);
  return absent.length > 0 ? `not on PATH: ${absent.join(", ")}` : undefined;
}

/** It lasts as long as the test. */
export function folderWith(files: Iterable<readonly [string, string | Uint8Array]>): string {
  const folder = mkdtempSync(join(tmpdir(), "placemat-moose-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, content] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  return (await execute(program, args, { cwd, maxBuffer: 2 ** 28, timeout: 500_000, killSignal: "SIGKILL" }))
    .stdout;
}

/** Compiles it with the default passes. */
export async function elk(text: string): Promise<string> {
  return await run(folderWith([["in.moose", text]]), "elk", "compile", "in.moose");
}

/** Rust's debug form of a tensor of fewer than 500 elements. That of bits has no shape. */
function parseDump(dump: string): Result {
  const numbers = (text: string) => (text.match(/-?(?:\d[\d.e-]*|inf|NaN)/g) ?? []).map(Number);
  const [, bits] = /^Ok\(HostBitTensor.*\} \[([\d, ]*)\]/.exec(dump) ?? [];
  if (bits !== undefined) return { values: numbers(bits) };
  const [, elements, shape] = /Tensor\(.*?Tensor\((.*?), shape=\[([\d, ]*)\]/s.exec(dump) ?? [];
  if (elements === undefined) throw new Error(`dasher printed ${dump}`);
  return { shape: numbers(shape), values: numbers(elements) };
}

/** The outputs by tag. Moose cannot read all the text that it writes, so what it compiles stays binary. */
export async function dasher(text: string, { compiles = false } = {}): Promise<Record<string, Result>> {
  const folder = folderWith([["run.moose", text]]);
  const compile = ["compile", "run.moose", "--output-format", "msgpack", "--output", "run.bin"];
  if (compiles) await run(folder, "elk", ...compile);
  const lowered = compiles
    ? await run(folder, "elk", "compile", "run.bin", "--input-format", "msgpack", "--passes", "prune")
    : text;
  const outputs = [...lowered.matchAll(/^(\w+) = Output\{tag = (".*")\}/gm)];
  const tags = new Map(outputs.map(([, op, tag]) => [op, JSON.parse(tag)]));
  const results = {};
  for (let attempt = 0; attempt < ATTEMPTS && Object.keys(results).length < tags.size; attempt++) {
    const printed = await run(folder, "dasher", ...(compiles ? ["--binary", "run.bin"] : ["run.moose"]));
    for (const [, op, dump] of printed.matchAll(/Output '(\w+)' ready:\n(.*?\)\))\n\n/gs))
      results[tags.get(op)] = parseDump(dump);
  }
  return results;
}

// Another program, under caps on its time and memory.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

const CAP_SECONDS = 90;
const CAP_GIGABYTES = 12;

/** What Rust, C++ and Python say when they are refused memory. */
const OUT_OF_MEMORY = /memory allocation of|bad_alloc|MemoryError/;

export interface Line {
  readonly text: string;
  /** Milliseconds from the program's start. */
  readonly at: number;
}

export interface Transcript {
  readonly lines: readonly Line[];
  readonly ms: number;
  /** Names the cap that ended it, if one did. */
  readonly overran?: string;
}

/** Any other failure is thrown. */
export async function capped(program: string, ...args: string[]): Promise<Transcript> {
  const start = performance.now();
  const child = spawn("sh", ["-c", `ulimit -d ${CAP_GIGABYTES << 20}; exec "$@"`, "sh", program, ...args], {
    stdio: ["ignore", "pipe", "pipe"],
    timeout: 1000 * CAP_SECONDS,
    killSignal: "SIGKILL",
  });
  const lines: Line[] = [];
  createInterface(child.stdout).on("line", (text) => lines.push({ text, at: performance.now() - start }));
  const [[status], complaint] = await Promise.all([once(child, "close"), text(child.stderr)]);
  const ms = performance.now() - start;
  if (status === 0) return { lines, ms };
  if (child.killed) return { lines, ms, overran: `over ${CAP_SECONDS} s` };
  if (OUT_OF_MEMORY.test(complaint)) return { lines, ms, overran: `over ${CAP_GIGABYTES} GB` };
  throw new Error(`${[program, ...args].join(" ")} failed.\n${complaint.slice(-2000)}`);
}

// Plain Python loops in our evaluator and in CPython.
import { spawnSync } from "node:child_process";
import { drive } from "#ir/task.ts";
import { Interpreter } from "#python/interpreter.ts";
import { INTERPRETERS } from "./interpreters.ts";
import type { Row } from "./row.ts";

const ROUNDS = 5;

/** Each leaves its answer in `result`. */
const LOOPS = {
  "integer loop": `
def run():
    total = 0
    for i in range(2_000_000):
        total = (total + i * i) % 1_000_003
    return total
result = run()`,
  "integer loop at the top level": `
result = 0
for i in range(2_000_000):
    result += i % 7`,
  "while loop with a branch": `
def run():
    steps = 0
    for n in range(1, 20_000):
        while n != 1:
            n = n // 2 if n % 2 == 0 else 3 * n + 1
            steps += 1
    return steps
result = run()`,
  "float loop": `
def run():
    area = 0.0
    for i in range(1_000_000):
        x = (i + 0.5) / 1_000_000
        area += 4 / (1 + x * x)
    return area
result = run()`,
  "list and dict loop": `
def run():
    digits, counts = [i * i % 1000 for i in range(500_000)], {}
    for i in range(len(digits)):
        counts[digits[i]] = counts.get(digits[i], 0) + 1
    return len(counts)
result = run()`,
  "recursive calls": `
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)
result = fib(28)`,
};

/** The program times itself, which leaves out CPython's start-up. */
function selfTimed(loop: string): string {
  return `import time\nbegan = time.perf_counter()${loop}\nprint((time.perf_counter() - began) * 1000, result)`;
}

async function inPlacemat(text: string): Promise<string> {
  let printed = "";
  const stdout = (chunk: string): void => {
    printed += chunk;
  };
  const completion = await drive(new Interpreter({ stdout }).run({ id: "loop.py", text }), {
    pause: async () => {},
  });
  if (completion.kind === "error") throw new Error(completion.diagnostic.message);
  return printed;
}

function inCPython(...args: string[]): string | undefined {
  const { status, stdout } = spawnSync(INTERPRETERS[0], args, { encoding: "utf8" });
  return status === 0 ? stdout : undefined;
}

export async function pythonLoops(): Promise<Row[]> {
  const version = inCPython("--version")?.trim().replace("Python", "CPython");
  const rows: Row[] = [];
  for (const [name, loop] of Object.entries(LOOPS)) {
    const text = selfTimed(loop);
    let [ours, theirs] = [Infinity, Infinity];
    for (let round = 0; round < ROUNDS; round++) {
      const [ms, answer] = (await inPlacemat(text)).split(" ");
      const [peerMs = "Infinity", peerAnswer = answer] = inCPython("-c", text)?.split(" ") ?? [];
      if (answer !== peerAnswer) throw new Error(`The ${name} gave ${answer}, but in CPython ${peerAnswer}.`);
      [ours, theirs] = [Math.min(ours, Number(ms)), Math.min(theirs, Number(peerMs))];
    }
    const goal = name.includes("loop") ? { speedUp: 0.5 } : undefined;
    rows.push({
      name,
      ms: ours,
      ...(version ? { baseline: { name: version, ms: theirs }, goal } : { note: "CPython is absent" }),
    });
  }
  return [...rows, { name: "start-up and five imports", ms: await startUp() }];
}

/** A rerun after an edit: the program's text is new, and the modules have been loaded before. */
async function startUp(): Promise<number> {
  let best = Infinity;
  for (let round = 0; round < 4 * ROUNDS; round++) {
    const began = performance.now();
    await inPlacemat(`import argparse, collections, dataclasses, logging, math\nprint(${round})`);
    best = Math.min(best, performance.now() - began);
  }
  return best;
}

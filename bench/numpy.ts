// Everyday calls on a million elements, and a 50 MB table, beside NumPy.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inScratchFolder, jsonLines, placemat } from "./command.ts";
import { pythonWith } from "./interpreters.ts";
import type { Row } from "./row.ts";
import { CSV_READERS, csvText } from "./scaling-inputs.ts";

const SET_UP = `import numpy as np
N, rng = 1_000_000, np.random.default_rng(0)
x, y, picks = rng.random(N), rng.random(N), rng.integers(0, N, N)
mask, square = x > 0.5, x.reshape(1000, 1000)
`;

const CALLS = [
  ...["x + y", "picks % 7", "np.exp(x)", "np.where(mask, x, y)"],
  ...["x.sum()", "x.std()", "x.argmax()", "x.cumsum()", "square.mean(axis=0)"],
  ...["square @ square", "square @ square[0]"],
  ...["rng.uniform(-1, 1, N)", "rng.normal(size=N)", "rng.integers(0, 100, N)", "rng.permutation(N)"],
  ...["np.sort(x)", "np.argsort(x)", "np.unique(picks)"],
  ...["x.astype(np.float32)", "picks.astype(float)", "np.arange(N)", "square.T.copy()"],
  ...["x[picks]", "x[mask]"],
];

const TIMED_CALLS = `${SET_UP}
import json, time
for call in ${JSON.stringify(CALLS)}:
    work, times = eval("lambda: " + call), []
    for _ in range(7):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    print(json.dumps({"ms": 1000 * min(times), "answer": float(np.sum(result))}))
`;

/** The reader prints its answer in the middle of the line of JSON. */
function timedReader(source: string): string {
  return `import csv, time, numpy
print('{"answer":', end=" ")
began = time.perf_counter()
${source.replace(/\)$/, ', end="")')}
print(', "ms":', 1000 * (time.perf_counter() - began), "}")
`;
}

interface Timing {
  readonly ms: number;
  readonly answer: number;
}

function compared(folder: string, source: string, names: readonly string[]): Row[] {
  const file = join(folder, "main.py");
  writeFileSync(file, source);
  const peer = pythonWith("numpy");
  const theirs =
    peer && jsonLines<Timing>(execFileSync(peer.python, [file], { cwd: folder, encoding: "utf8" }));
  return jsonLines<Timing>(placemat("run", file)).map(({ ms, answer }, at) => {
    const name = names[at];
    if (!theirs) return { name, ms, note: "no NumPy found" };
    if (!(Math.abs(answer / theirs[at].answer - 1) < 1e-9))
      throw new Error(`${name} gave ${answer}, but in CPython ${theirs[at].answer}.`);
    return { name, ms, baseline: { name: "CPython, NumPy", ms: theirs[at].ms } };
  });
}

export function numpyRows(): Promise<Row[]> {
  return inScratchFolder((folder) => {
    writeFileSync(join(folder, "data.csv"), csvText(50));
    return [
      ...compared(
        folder,
        TIMED_CALLS,
        CALLS.map((call) => `\`${call}\``),
      ),
      ...Object.entries(CSV_READERS).flatMap(([name, source]) =>
        compared(folder, timedReader(source), [`50 MB by \`${name}\``]),
      ),
    ];
  });
}

import { describe, expect, test } from "vitest";
import { resolveTarget } from "#fpga/target.ts";
import { finish } from "#ir/task.ts";
import { kernelTrial } from "../kernel-trial.ts";
import { kernelFiles, kernelModule } from "./bundle.ts";
import { textOf } from "./listing.ts";
import { toVerilog } from "./module.ts";
import { compile, examples, hostsOf } from "./testing/designs.ts";
import { AWKWARD_NAMES, SECRET_PROGRAM } from "./testing/programs.ts";
import { randomKernel } from "./testing/random-kernels.ts";
import { runBench } from "./testing/run-bench.ts";
import { kernelBench } from "./trials.ts";

const PRELUDE = "import numpy as np\nfrom pylog import *\n";
const SCALE = `${PRELUDE}
@pylog
def scale(x, y):
    for i in range(8).pipeline():
        y[i] = x[i] * x[i] + 3
scale(np.full(8, 0x1234567, np.int32), np.zeros(8, np.int32))
`;

const designs = await examples();

async function exported(source, { withData = false, files } = {}) {
  const { records, sources } = await compile(source, files);
  const [record] = records;
  const module = finish(kernelModule(record, resolveTarget({}), sources, withData));
  const bench = () => kernelBench(module, kernelTrial(record, withData));
  return { module, bench, text: textOf(module.lines), files: kernelFiles(record, module, withData) };
}

describe("it gives the simulator's bits, in the estimate's cycles", () => {
  test.each(designs)("$title", ({ build }) => {
    const { bench } = build();
    expect(bench.expectations).not.toEqual([]);
    expect(runBench(bench)).toEqual([]);
  });

  test.each(Array.from({ length: 30 }, (_, seed) => seed))("random kernel %i", (seed) => {
    const { subject, target, trial } = randomKernel(seed);
    expect(runBench(kernelBench(finish(toVerilog(subject, target)), trial))).toEqual([]);
  });

  test("a host's engines, for the ops of a protocol", { timeout: 60_000 }, async () => {
    const [{ bench, lines }] = await hostsOf(SECRET_PROGRAM);
    expect(bench.expectations.length).toBeGreaterThan(10);
    expect(runBench(bench)).toEqual([]);
    expect(textOf(lines)).toMatch(/^\/\/ Left out, as it computes with floats/m);
  });
});

test.each([
  ["a wrong constant", "32'd3", "32'd4", /^y\[0\], byte 0/],
  ["an early end", /done <= pipe\w+/, "done <= pipe1_fails", /^scale took \d+ cycles, not \d+/],
])("those checks notice %s", async (_, right, wrong, fault) => {
  const { module, bench } = await exported(SCALE);
  module.lines = module.lines.map(({ text }) => ({ text: text.replace(right, wrong) }));
  expect(runBench(bench())[0]).toMatch(fault);
});

test("state lasts from one call to the next", async () => {
  const { bench } = await exported(`${PRELUDE}
calls = np.array([5], np.int32)
@pylog
def count(out):
    calls[0] += 1
    out[0] = calls[0]
count(np.zeros(1, np.int32))
`);
  const twice = bench();
  twice.calls.push(twice.calls[0]);
  expect(runBench(twice)).toEqual(["out[0], byte 0: 7, not 6"]);
});

test("comments name the source line, and lines know their spans", async () => {
  const { module, text } = await exported(SCALE);
  expect(text).toContain("// line 7: y[i] = x[i] * x[i] + 3\n");
  const { at } = module.lines.find((line) => line.text.includes("assign y_d0"));
  expect(SCALE.slice(at.start, at.end)).toMatch(/^y\[i\]/);
});

test("operations share a multiplier when the interval allows", async () => {
  const { text } = await exported(SCALE.replace("x[i] + 3", "x[i] * x[7 - i] * x[0 if i < 4 else i]"));
  expect(text.match(/\) \* \$signed/g)).toHaveLength(2);
});

test("users' names and comments stay text", async () => {
  const { module, bench, text, files } = await exported(AWKWARD_NAMES);
  expect(runBench(bench())).toEqual([]);
  expect(module.name).toBe("module_2");
  expect(text).not.toMatch(/[^\n -~]|\/\*|\*\/|\\|`(?!default_nettype)|\/\/ *(verilator|synopsys|synthesis)/);
  for (const name of files.keys()) expect(name).toMatch(/^\w+\.\w+$/);
});

test("a float kernel is refused at its line, with a pointer to the HLS export", async () => {
  const source = SCALE.replaceAll("int32", "float32");
  const error = await exported(source).catch((thrown) => thrown);
  expect(error.message).toMatch(/^scale computes with floats.*--to hls/);
  expect(source.slice(0, error.at.start).split("\n")).toHaveLength(7);
});

test("a call's data enters the test bench only on request", async () => {
  const inputs = async (withData) => (await exported(SCALE, { withData })).files.get("scale_inputs.hex");
  expect(await inputs(false)).not.toContain("67 45 23 01");
  expect(await inputs(true)).toContain("67 45 23 01");
});

test("a table from a data file is refused unless its data is asked for", async () => {
  const source = SCALE.replace("@pylog", 'T = np.loadtxt("t.csv", dtype=np.int32)\n@pylog').replace(
    "+ 3",
    "+ T[x[i] & 7]",
  );
  const bytes = new TextEncoder().encode("777\n2\n3\n4\n5\n6\n7\n8\n");
  const files = { read: (path) => (path === "t.csv" ? bytes : undefined), list: () => undefined };
  await expect(exported(source, { files })).rejects.toThrow(/t\.csv.*--with-data/);
  expect((await exported(source, { files, withData: true })).text).toContain("'d777");
});

test("a number that a program may have read from a file enters the test bench only on request", async () => {
  const source = `${PRELUDE}
@pylog
def shift(x, by):
    for i in range(8):
        x[i] += by
shift(np.zeros(8, np.int32), int(open("n.txt").read()))`;
  const files = {
    read: (path) => (path === "n.txt" ? Buffer.from("19088743") : undefined),
    list: () => undefined,
  };
  const written = async (withData) =>
    [...(await exported(source, { files, withData })).files.values()].join();
  const number = /67 45 23 01|1234567|19088743/;
  expect(await written(false)).not.toMatch(number);
  expect(await written(true)).toMatch(number);
});

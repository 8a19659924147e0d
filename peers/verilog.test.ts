import { beforeEach, describe, expect, test } from "vitest";
import { filesOf, kernelFiles, kernelModule } from "#formats/verilog/bundle.ts";
import { toVerilog } from "#formats/verilog/module.ts";
import { compile, examples, hostsOf } from "#formats/verilog/testing/designs.ts";
import { AWKWARD_NAMES, SECRET_PROGRAM } from "#formats/verilog/testing/programs.ts";
import { randomKernel } from "#formats/verilog/testing/random-kernels.ts";
import { kernelBench } from "#formats/verilog/trials.ts";
import { resolveTarget } from "#fpga/target.ts";
import { finish } from "#ir/task.ts";
import { missing } from "./moose-tools.ts";
import { lint, simulate } from "./verilog-tools.ts";

const RANDOM_KERNELS = 100;

const { records, sources } = await compile(AWKWARD_NAMES);

function filesFor({ module, bench }) {
  return filesOf(module.name, [...new Set(bench.calls.map((call) => call.module))], bench);
}

function awkwardFiles() {
  return kernelFiles(records[0], finish(kernelModule(records[0], resolveTarget({}), sources, false)), false);
}

const designs = await examples();
const subjects = [
  ...designs.map(({ title, build }) => ({ title, files: () => filesFor(build()) })),
  ...(await hostsOf(SECRET_PROGRAM)).map(({ host, files }) => ({
    title: `host ${host}`,
    files: () => files,
  })),
  { title: "awkward names", files: awkwardFiles },
  ...Array.from({ length: RANDOM_KERNELS }, (_, seed) => ({
    title: `random kernel ${seed}`,
    files() {
      const { subject, target, trial } = randomKernel(seed);
      const module = finish(toVerilog(subject, target));
      return filesOf(module.name, [module], kernelBench(module, trial));
    },
  })),
];

function needs(program: string): void {
  const reason = missing(program);
  beforeEach(({ skip }) => skip(reason !== undefined, reason));
}

describe("Icarus Verilog", () => {
  needs("iverilog");

  test.for(subjects)("gives the simulator's bits, in the estimate's cycles: $title", async ({ files }) => {
    expect(await simulate(files())).toMatch(/^PASS: [1-9]/m);
  });

  test.for(designs.filter(({ build }) => build().cycles))(
    "takes the cycles of a host's estimate: $title",
    async ({ build }) => {
      const built = build();
      expect(await simulate(filesFor(built))).toContain(` ${built.cycles - built.bench.calls.length} cycles`);
    },
  );

  test.for([
    ["a wrong bit", "module_2.v", " ^ ", " | ", /clk\[\d\], byte \d.*FAIL/s],
    ["a wrong count of cycles", "module_2_bench.v", ".call(", ".call(1 + ", /took \d+ cycles, not.*FAIL/s],
  ])("fails a bench on %s", async ([, name, right, wrong, complaint]) => {
    const files = awkwardFiles();
    files.set(name, files.get(name).replaceAll(right, wrong));
    await expect(simulate(files)).rejects.toThrow(complaint);
  });
});

describe("Verilator", () => {
  needs("verilator");

  test.for(subjects)("has no warning under -Wall: $title", async ({ files }) => {
    await expect(lint(files())).resolves.toBeUndefined();
  });
});

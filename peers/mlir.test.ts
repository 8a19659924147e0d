// MLIR's own verifier takes every export, and its CPU runner computes what Placemat did.
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { Engine } from "#engine/engine.ts";
import { kernelToMlir } from "#formats/mlir/kernel.ts";
import { programOf } from "#formats/notebook-program.ts";
import { readPy } from "#formats/notebook-py.ts";
import { substituteDim } from "#ir/dim.ts";
import type { KernelRecord, Result } from "#ir/loops/compiled.ts";
import { elementCount } from "#ir/shape.ts";
import { drive } from "#ir/task.ts";
import { byteLength, elementAt, type Tensor } from "#ir/tensor.ts";
import { programOf as compiled, Launch } from "#kernels/launch.ts";
import { runKernels } from "#libraries/kernels/testing/run.ts";
import { exportMlir } from "#pipeline/mlir-export.ts";
import { Arena } from "#runtime/arena.ts";

const [OPT, RUNNER] = ["mlir-opt-19", "mlir-cpu-runner-19"];
const root = join(import.meta.dirname, "..");

/** The very passes that the manual tells users to run. */
const PASSES = /```sh\nmlir-opt-19 \S+([^`]*?)-o /
  .exec(readFileSync(join(root, "docs/mlir.md"), "utf8"))[1]
  .match(/--\S+/g);

function pipe(command: string, args: string[], input: string): string {
  return execFileSync(command, args, { input, encoding: "utf8", maxBuffer: 2 ** 30 });
}

function verify(text: string): void {
  expect(pipe(OPT, [], text)).toContain("func.func");
}

/** Each line's elements, as the words that were printed for them. */
function run(text: string): string[][][] {
  const folder = join(dirname(realpathSync(pipe("which", [RUNNER], "").trim())), "../lib");
  const library = readdirSync(folder).find((name) => name.startsWith("libmlir_c_runner_utils.so"));
  const options = ["-e", "main", "-entry-point-result=void", `-shared-libs=${join(folder, library)}`];
  const lines = pipe(RUNNER, options, pipe(OPT, PASSES, text))
    .split("\n")
    .slice(0, -1);
  return lines.map((line) =>
    line
      .split(", ")
      .slice(0, -1)
      .map((item) => item.match(/[^ ()]+/g)),
  );
}

/** Integers must be equal. Floats may differ in their last digits, as the C library's functions do from ours. */
function expectSame(printed: string[][][], results: readonly Tensor[]): void {
  expect(printed.map(({ length }) => length)).toEqual(results.map(({ shape }) => elementCount(shape)));
  for (const [line, result] of results.entries()) {
    const { dtype } = result;
    const wanted = printed[line].map((_, index) => elementAt(result, index));
    if (dtype.kind !== "float") {
      const joined = printed[line].map((words) =>
        words.reduce((value, word) => (value << 64n) + BigInt(word), 0n),
      );
      expect(
        dtype.kind === "ring" ? joined.map((value) => BigInt.asUintN(dtype.bits, value)) : joined,
      ).toEqual(wanted);
      continue;
    }
    const floats = new Float64Array(BigUint64Array.from(printed[line], ([, bits]) => BigInt(bits)).buffer);
    const tolerance = dtype.bits === 32 ? 1e-6 : 1e-12;
    const isClose = (got: number, at: number) =>
      Math.abs(got - Number(wanted[at])) <= tolerance * (1 + Math.abs(got));
    expect([...floats].map((got, at) => (isClose(got, at) ? wanted[at] : got))).toEqual(wanted);
  }
}

/** What the kernel's WebAssembly leaves in each array that it writes, and then in each that it allocates. */
function resultsOfFirstCall({ compiled: kernel, bindings, contents, scalars }: KernelRecord): Tensor[] {
  const launch = new Launch(new Arena(), kernel, new Map());
  const blocks = kernel.ports.map(({ parameter, shape: dims }) => {
    const [dtype, shape] = [parameter.type, dims.map((dim) => substituteDim(dim, bindings) as number)];
    const address = launch.reserveZeros(byteLength(dtype, shape));
    if (parameter.kind === "memory" && contents.has(parameter))
      launch.arena.overwrite(address, contents.get(parameter).bytes);
    return { dtype, shape, address };
  });
  launch.run(
    compiled(kernel.kernel, launch.arena),
    kernel.ports.map(({ parameter }, at) =>
      parameter.kind === "memory" ? blocks[at].address : scalars.get(parameter),
    ),
  );
  const read = ({ dtype, shape, address }) => ({
    dtype,
    shape,
    bytes: launch.arena.view(address, byteLength(dtype, shape)).slice(),
  });
  const leaves = (result: Result) => (result.kind === "tuple" ? result.items.flatMap(leaves) : [result]);
  const allocated = leaves(kernel.result)
    .filter(({ lengths }) => lengths)
    .map(({ lengths, memory }, at, { length }) => {
      const { bytes } = read(blocks[kernel.ports.findIndex(({ parameter }) => parameter === lengths)]);
      return {
        dtype: memory.type,
        shape: [...new Int32Array(bytes.buffer)],
        address: launch.latest.at(at - length),
      };
    });
  return [...blocks.filter((_, at) => kernel.ports[at].isWritten), ...allocated].map(read);
}

function checkKernel(record: KernelRecord): void {
  verify(kernelToMlir(record));
  expectSame(run(kernelToMlir(record, true)), resultsOfFirstCall(record));
}

const KERNEL_PROGRAMS = join(root, "src/libraries/kernels/testing/programs");
const examples = readdirSync(join(root, "examples")).filter((name) => name.endsWith(".py"));

if ([OPT, RUNNER].some((program) => spawnSync(program, ["--version"]).status !== 0)) {
  test.skip(`MLIR: needs ${OPT} and ${RUNNER} (Debian's mlir-19-tools and libmlir-19) on PATH`, () => {});
} else {
  describe.each([...examples.map((name) => `examples/${name}`), "peers/mlir-programs.py"])("%s", (path) => {
    test("every computation and kernel verifies, and gives our results", async () => {
      const notebook = readPy(readFileSync(join(root, path), "utf8"));
      const engine = new Engine();
      const program = { ...programOf(notebook), seed: notebook.seed, simulate: true };
      const { diagnostics, evaluations, kernels } = await drive(engine.run(program, () => {}));
      expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
      expect(evaluations.length + kernels.length).toBeGreaterThan(0);

      for (const { id } of kernels) checkKernel(engine.kernel(id));
      for (const evaluation of evaluations.map(({ id }) => engine.evaluation(id))) {
        for (const host of [undefined, evaluation.traced.hosts[0]])
          verify(await drive(exportMlir(evaluation, { host })));
        if (!evaluation.outcome) continue;
        const results = [...evaluation.outcome.results].sort(([x], [y]) => x - y).map(([, tensor]) => tensor);
        expectSame(run(await drive(exportMlir(evaluation, { withData: true }))), results);
      }
    });
  });

  test.each(readdirSync(KERNEL_PROGRAMS))(
    "the kernels of the compiler's %s give our results",
    async (name) => {
      const { records } = await runKernels(readFileSync(join(KERNEL_PROGRAMS, name), "utf8"));
      const apart = records.filter(({ compiled }) => !compiled.overlapping);
      expect(apart.length).toBeGreaterThan(0);
      for (const record of apart) checkKernel(record);
    },
  );
}

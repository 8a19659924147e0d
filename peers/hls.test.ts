import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Engine } from "#engine/engine.ts";
import { FORMATS } from "#engine/hardware/formats.ts";
import { planOf } from "#engine/hardware/hosts.ts";
import { kernelTarget } from "#engine/hardware/targets.ts";
import { Dossier } from "#engine/insight/dossier.ts";
import { programOf } from "#formats/notebook-program.ts";
import { readPy } from "#formats/notebook-py.ts";
import { resolveTarget } from "#fpga/target.ts";
import type { KernelRecord } from "#ir/loops/compiled.ts";
import { drive } from "#ir/task.ts";
import { randomKernel } from "./hls-expressions.ts";
import { hasCompiler, runBench } from "./hls-tools.ts";

const examples = new URL("../examples/", import.meta.url);
const PROGRAMS = [
  ...readdirSync(examples)
    .filter((name) => name.endsWith(".py"))
    .map((name) => [name, new URL(name, examples)] as const),
  ["hls-kernels.py", new URL("hls-kernels.py", import.meta.url)] as const,
];

/** The one example whose arrays have lengths that depend on data, and which so cannot be hardware. */
const DEPENDS_ON_DATA = "k_means";

async function run(script: string) {
  const engine = new Engine();
  const result = await drive(engine.run({ ...programOf(readPy(script)), seed: 0, simulate: true }, () => {}));
  expect(result.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  return { engine, ...result };
}

function filesOf(record: KernelRecord, withData: boolean) {
  return drive(
    FORMATS.hls.kernel.files({ record, withData, sources: new Map(), target: kernelTarget(record, {}) }),
  );
}

describe.skipIf(!hasCompiler)("HLS C++, compiled with g++ (skipped without it)", () => {
  test.for(PROGRAMS)("the kernels and engines of %s give the simulator's results", async ([, url]) => {
    const { engine, kernels, evaluations } = await run(readFileSync(url, "utf8"));
    for (const { id, name } of kernels) {
      if (name === DEPENDS_ON_DATA) {
        await expect(filesOf(engine.kernel(id), false)).rejects.toThrow("fixed sizes");
        continue;
      }
      for (const withData of [false, true])
        expect(await runBench(await filesOf(engine.kernel(id), withData)), name).toBe("PASSED\n");
    }
    const last = evaluations.findLast(({ physicalOps }) => physicalOps !== undefined);
    for (const host of last?.hosts ?? []) {
      const plan = await drive(planOf(new Dossier(engine.evaluation(last.id)), host));
      if (plan.engines.length === 0) continue;
      const files = await drive(
        FORMATS.hls.host.files({ plan, target: resolveTarget({}), runtime: engine.runtime }),
      );
      expect(await runBench(files), host).toMatch(/^(ok .*\n)+PASSED\n$/);
    }
  });

  test.for([1, 2, 3, 4, 5, 6, 7, 8])(
    "random expressions of every type wrap as the loop IR's do, seed %i",
    async (seed) => {
      expect(await runBench(await filesOf(randomKernel(7919 * seed), true))).toBe("PASSED\n");
    },
  );

  test("a test bench fails when the code is wrong", async () => {
    const { engine, kernels, evaluations } = await run(`${readFileSync(PROGRAMS[0][1], "utf8")}
from pylog import *
@pylog
def triple(x):
    for i in range(4):
        x[i] = x[i] * 3
triple(np.arange(4, dtype=np.int32))
`);
    const plan = await drive(
      planOf(new Dossier(engine.evaluation(evaluations[0].id)), evaluations[0].hosts[0]),
    );
    const host = await drive(
      FORMATS.hls.host.files({ plan, target: resolveTarget({}), runtime: engine.runtime }),
    );
    for (const files of [host, await filesOf(engine.kernel(kernels[0].id), false)]) {
      const [[name, source]] = files;
      const spoilt = new Map(files).set(name, source.replace(/(x\d\)?|\]) \* /g, "$1 + "));
      expect(await runBench(spoilt)).toMatch(/FAILED\n$/);
    }
  });
});

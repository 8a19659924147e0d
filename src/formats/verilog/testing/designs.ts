// The designs that the Verilog and its cost table are checked on.
import { Engine } from "#engine/engine.ts";
import { Dossier } from "#engine/insight/dossier.ts";
import { modeKey } from "#fpga/hosts/kinds.ts";
import { Pace } from "#fpga/hosts/pace.ts";
import { enginesFor, type HostPlan, planHost } from "#fpga/hosts/plan.ts";
import { nestsOf } from "#fpga/hosts/rows.ts";
import { trialsOf } from "#fpga/hosts/trials.ts";
import { resolveTarget } from "#fpga/target.ts";
import { type DType, int, ring64, ring128, uint } from "#ir/dtype.ts";
import { add, maximum, mul, sub } from "#ir/ops/arithmetic.ts";
import { dot } from "#ir/ops/matrices.ts";
import { draw } from "#ir/ops/random.ts";
import { scan, table } from "#ir/ops/words.ts";
import { drive, finish } from "#ir/task.ts";
import { keyType, tensorType } from "#ir/type.ts";
import { type Call, Runtime } from "#runtime/runtime.ts";
import { kernelTrial } from "../../kernel-trial.ts";
import type { Bench } from "../bench.ts";
import { hostFiles, hostLines, hostModules, kernelModule } from "../bundle.ts";
import type { VerilogModule } from "../module.ts";
import { hostBench, kernelBench } from "../trials.ts";
import KERNELS from "./designs.py?raw";

export interface Example {
  readonly title: string;
  readonly isLeftOut: boolean;
  /** For engines, `cycles` is what a host's estimate counts for the bench's ops: one more than each call takes. */
  build(): { module: VerilogModule; bench: Bench; cycles?: number };
}

export async function compile(source: string, files?) {
  const engine = new Engine({ runsOnce: true });
  const { diagnostics, kernels, evaluations } = await drive(
    engine.run({ cells: [{ id: "main", source }], seed: 0, files, simulate: true }, () => {}),
  );
  const error = diagnostics.find(({ severity }) => severity === "error");
  if (error) throw new Error(`${error.message} At: ${source.slice(error.at.start, error.at.end)}`);
  return {
    records: kernels.map(({ id }) => engine.kernel(id)),
    sources: engine.sources,
    evaluations: evaluations.map(({ id }) => engine.evaluation(id)),
  };
}

function callOf(op, operandTypes, attributes = {}): Call {
  return { op, attributes, operandTypes, type: op.infer(operandTypes, attributes) };
}

function elementwise(op, dtype: DType): Call {
  return callOf(op, [tensorType(dtype, [9]), tensorType(dtype, [9])]);
}

function matmul(dtype: DType): Call {
  return callOf(dot, [tensorType(dtype, [3, 5]), tensorType(dtype, [5, 4])]);
}

/** Each stands for one engine. An elementwise one may work beside it, as to clear a product first. */
const ENGINES: [title: string, calls: Call[], board?: string][] = [
  ["ring add, 128 bits", [elementwise(add, ring128)]],
  ["ring multiply, 128 bits", [elementwise(mul, ring128)]],
  ["ring matmul, 128 bits", [matmul(ring128)]],
  ["ring matmul, 64 bits", [matmul(ring64)]],
  ["ChaCha20 block", [callOf(draw, [keyType], { dtype: ring128, shape: [7], bits: 128 })]],
  ["table look-up", [callOf(table, [tensorType(ring128, [16, 3]), tensorType(ring64, [6])])]],
  ["ring add and subtract, 64 bits", [elementwise(add, ring64), elementwise(sub, ring64)]],
  ["ring matmul, 128 bits", [matmul(ring128)], "ultra96"],
  [
    "table scan",
    [
      callOf(
        scan,
        [[16, 2], [1, 5], [5]].map((shape) => tensorType(ring64, shape)),
        { combine: "sub" },
      ),
    ],
  ],
  ["multiply and matmul, 32 bits", [elementwise(mul, uint(32)), matmul(uint(32))]],
  ["add and maximum, 16 bits", [elementwise(add, int(16)), elementwise(maximum, int(16))]],
  ["ring multiply, 64 bits", [elementwise(mul, ring64)], "ultra96"],
];

function planFor(calls: readonly Call[]): HostPlan {
  const engines = finish(enginesFor(calls.flatMap(nestsOf)));
  const work = calls.map((call, id) => {
    const jobs = nestsOf(call).map((nest) => ({ nest, engine: engines.get(modeKey(nest)) }));
    return [id, { call, count: 1, jobs }];
  });
  return { host: "alice", engines: [...new Set(engines.values())], work: new Map(work) };
}

export async function examples(): Promise<Example[]> {
  const { records, sources } = await compile(KERNELS);
  const kernels = records.map((record) => ({
    title: record.compiled.name,
    build() {
      const module = finish(kernelModule(record, resolveTarget(record.compiled.target), sources, false));
      return { module, bench: kernelBench(module, kernelTrial(record, false)) };
    },
  }));
  const engines = ENGINES.map(([title, calls, board]) => ({
    title: board ? `${title}, ${board}` : title,
    build() {
      const plan = planFor(calls);
      const modules = finish(hostModules(plan, resolveTarget({ board })));
      const trials = finish(trialsOf(plan, new Runtime()));
      const jobs = trials.flatMap(({ work }) => work.jobs);
      const main = plan.engines.find(({ about }) => about.kind !== "elementwise") ?? plan.engines[0];
      return {
        module: modules.get(main),
        cycles: jobs.reduce(
          (sum, { engine, nest }) => sum + new Pace(engine, modules.get(engine).design).cycles(nest, 1),
          0,
        ),
        bench: hostBench(modules, trials),
      };
    },
  }));
  return [...kernels, ...engines].map((example, position) => ({ ...example, isLeftOut: position % 3 === 2 }));
}

/** For each host of the program's last computation. */
export async function hostsOf(source: string) {
  const dossier = new Dossier((await compile(source)).evaluations.at(-1));
  return dossier.traced.hosts.map((host) => {
    const plan = finish(planHost(dossier.priced, host));
    const [modules, trials] = [
      finish(hostModules(plan, resolveTarget({}))),
      finish(trialsOf(plan, new Runtime())),
    ];
    return {
      host,
      bench: hostBench(modules, trials),
      lines: hostLines(plan, modules),
      files: hostFiles(plan, modules, trials),
    };
  });
}

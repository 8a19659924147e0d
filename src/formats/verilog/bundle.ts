// What is exported for a kernel or a host: the Verilog, a self-checking test bench and a Yosys script.
import type { Engine } from "#fpga/hosts/engine.ts";
import type { HostPlan } from "#fpga/hosts/plan.ts";
import type { Trial } from "#fpga/hosts/trials.ts";
import { subjectOf } from "#fpga/subject.ts";
import type { Target } from "#fpga/target.ts";
import type { KernelRecord } from "#ir/loops/compiled.ts";
import type { Kernel } from "#ir/loops/kernel.ts";
import { contains } from "#ir/loops/walk.ts";
import type { Task } from "#ir/task.ts";
import { FormatError } from "../format-error.ts";
import { checkTables, kernelTrial } from "../kernel-trial.ts";
import { type Bench, benchFiles } from "./bench.ts";
import { type Line, type Sources, textOf } from "./listing.ts";
import { toVerilog, type VerilogModule } from "./module.ts";
import { Names, plain } from "./names.ts";
import { hostBench, kernelBench } from "./trials.ts";

/** The text of each, by its name. */
export type Files = Map<string, string>;

const MADE_UP = "Its inputs are made up.";

function scriptOf(modules: readonly VerilogModule[]): string {
  const steps = modules.map(
    ({ name, design }) => `read_verilog ${name}.v
synth_xilinx -flatten -noiopad -family ${design.target.device.family} -top ${name}
tee -o ${name}.stat stat
`,
  );
  return `# Run: yosys synth.ys\n${steps.join("design -reset\n")}`;
}

/** `name` is an identifier. */
export function filesOf(
  name: string,
  modules: readonly VerilogModule[],
  bench: Bench,
  about = MADE_UP,
): Files {
  return new Map([
    ...modules.map(({ name: own, lines }) => [`${own}.v`, textOf(lines)] as const),
    ...benchFiles(name, bench, about),
    ["synth.ys", scriptOf(modules)],
  ]);
}

export function kernelModule(
  record: KernelRecord,
  target: Target,
  sources: Sources,
  withData: boolean,
): Task<VerilogModule> {
  checkTables(record, withData);
  return toVerilog(subjectOf(record), target, sources);
}

export function kernelFiles(record: KernelRecord, module: VerilogModule, withData: boolean): Files {
  const bench = kernelBench(module, kernelTrial(record, withData));
  return filesOf(
    module.name,
    [module],
    bench,
    withData ? "Its inputs are those of the first call." : MADE_UP,
  );
}

function hasFloats({ body }: Kernel): boolean {
  return body.some((statement) =>
    contains(statement, (part) => "type" in part && part.type.kind === "float"),
  );
}

/** A float engine has none. */
export function* hostModules(
  { host, engines }: Pick<HostPlan, "host" | "engines">,
  target: Target,
): Task<Map<Engine, VerilogModule>> {
  const modules = new Map<Engine, VerilogModule>();
  for (const engine of engines) {
    if (hasFloats(engine.subject.kernel)) continue;
    const module = yield* toVerilog(engine.subject, target);
    const { about, modes } = engine;
    const notes = [
      `Engine of host ${host}: ${about.title}.`,
      "A call runs one row of an op: length points, at which each port and counter moves on by its step.",
      ...(modes.length > 1 ? modes.map(({ name }, mode) => `  Mode ${mode}: ${name}`) : []),
    ];
    modules.set(engine, {
      ...module,
      lines: [...notes.map((note) => ({ text: `// ${plain(note)}` })), ...module.lines],
    });
  }
  if (modules.size > 0) return modules;
  throw new FormatError(
    engines.length > 0
      ? `${host} computes only with floats, and Verilog covers integers, fixed point and bits. Export it as HLS C++ (--to hls).`
      : `${host} computes nothing, so it has no engines.`,
  );
}

/** All its modules as one file. */
export function hostLines({ engines }: HostPlan, modules: ReadonlyMap<Engine, VerilogModule>): Line[] {
  return engines.flatMap((engine) => [
    ...(modules.get(engine)?.lines ?? [
      {
        text: `// Left out, as it computes with floats: ${plain(engine.about.title)}. The HLS export has it.`,
      },
    ]),
    { text: "" },
  ]);
}

export function hostFiles(
  { host }: HostPlan,
  modules: ReadonlyMap<Engine, VerilogModule>,
  trials: readonly Trial[],
): Files {
  return filesOf(new Names().take(host), [...modules.values()], hostBench(modules, trials));
}

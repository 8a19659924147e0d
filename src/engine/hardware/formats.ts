// The texts that a kernel or a host's engines can be written as: for the Text tab, the Export menu and `emit`.
import { hostFiles, hostLines } from "#formats/hls/host.ts";
import { kernelFiles, kernelLines } from "#formats/hls/kernel.ts";
import { checkTables, kernelTrial } from "#formats/kernel-trial.ts";
import { kernelToMlir } from "#formats/mlir/kernel.ts";
import * as verilog from "#formats/verilog/bundle.ts";
import type { HostPlan } from "#fpga/hosts/plan.ts";
import { trialsOf } from "#fpga/hosts/trials.ts";
import { subjectOf } from "#fpga/subject.ts";
import type { Target } from "#fpga/target.ts";
import type { Span } from "#ir/diagnostic.ts";
import type { KernelRecord } from "#ir/loops/compiled.ts";
import type { Task } from "#ir/task.ts";
import type { Runtime } from "#runtime/runtime.ts";

export interface CodeLine {
  readonly text: string;
  /** The source that it was made from. */
  readonly at?: Span;
  /** The operation that it builds, by `operationKey`. */
  readonly key?: string;
}

export interface KernelExport {
  readonly record: KernelRecord;
  readonly sources: ReadonlyMap<string, string>;
  readonly target: Target;
  /** Whether the values of its call may be written. */
  readonly withData: boolean;
}

export interface HostExport {
  readonly plan: HostPlan;
  readonly target: Target;
  readonly runtime: Runtime;
}

/** Either may throw `FormatError` or `NotHardware`. */
export interface Writer<What> {
  lines(what: What): Task<readonly CodeLine[]>;
  /** The same text and its companions, by name. */
  files(what: What): Task<ReadonlyMap<string, string>>;
}

export interface HardwareFormat {
  readonly label: string;
  readonly kernel: Writer<KernelExport>;
  readonly host?: Writer<HostExport>;
}

function atOnce<What, Result>(write: (what: What) => Result): (what: What) => Task<Result> {
  return function* (what) {
    yield;
    return write(what);
  };
}

export const FORMATS = {
  hls: {
    label: "HLS C++",
    kernel: {
      lines: atOnce(({ record, target, withData }) => {
        checkTables(record, withData);
        return kernelLines(subjectOf(record), target);
      }),
      files: atOnce(({ record, target, withData }) =>
        kernelFiles(subjectOf(record), kernelTrial(record, withData), target),
      ),
    },
    host: {
      lines: atOnce(({ plan, target }) => hostLines(plan, target)),
      *files({ plan, target, runtime }) {
        return hostFiles(plan, yield* trialsOf(plan, runtime), target);
      },
    },
  },
  verilog: {
    label: "Verilog",
    kernel: {
      *lines({ record, target, sources, withData }) {
        return (yield* verilog.kernelModule(record, target, sources, withData)).lines;
      },
      *files({ record, target, sources, withData }) {
        return verilog.kernelFiles(
          record,
          yield* verilog.kernelModule(record, target, sources, withData),
          withData,
        );
      },
    },
    host: {
      *lines({ plan, target }) {
        return verilog.hostLines(plan, yield* verilog.hostModules(plan, target));
      },
      *files({ plan, target, runtime }) {
        return verilog.hostFiles(
          plan,
          yield* verilog.hostModules(plan, target),
          yield* trialsOf(plan, runtime),
        );
      },
    },
  },
  mlir: {
    label: "MLIR",
    kernel: {
      lines: atOnce(({ record, withData }) =>
        kernelToMlir(record, withData)
          .trimEnd()
          .split("\n")
          .map((text) => ({ text })),
      ),
      files: atOnce(
        ({ record, withData }) => new Map([[`${record.compiled.name}.mlir`, kernelToMlir(record, withData)]]),
      ),
    },
  },
} satisfies Record<string, HardwareFormat>;

export type FormatName = keyof typeof FORMATS;

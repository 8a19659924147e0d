// A compiled kernel's estimate, with whatever stands in its way told as a diagnostic.
import type { Sources } from "#fpga/edits.ts";
import { estimate } from "#fpga/estimate.ts";
import type { Estimate } from "#fpga/estimate-types.ts";
import { NotHardware } from "#fpga/refusal.ts";
import { subjectOf } from "#fpga/subject.ts";
import { TargetError } from "#fpga/target.ts";
import type { Diagnostic } from "#ir/diagnostic.ts";
import type { KernelRecord } from "#ir/loops/compiled.ts";
import type { Task } from "#ir/task.ts";
import type { HardwareSettings } from "./hardware/settings.ts";
import { kernelTarget } from "./hardware/targets.ts";

export interface Assessment {
  readonly estimate?: Estimate;
  readonly diagnostics: readonly Diagnostic[];
}

export function* assessKernel(
  record: KernelRecord,
  settings: HardwareSettings,
  sources?: Sources,
): Task<Assessment> {
  const { at, name, dialect } = record.compiled;
  try {
    const found = yield* estimate(subjectOf(record), kernelTarget(record, settings), sources);
    // A @jit kernel was not written for a board, so that it does not fit one is no fault.
    const diagnostics = found.warnings.filter(({ code }) => dialect === "pylog" || code !== "does-not-fit");
    return { estimate: found, diagnostics };
  } catch (error) {
    if (error instanceof TargetError)
      return { diagnostics: [{ severity: "error", code: "fpga-target", message: error.message, at }] };
    if (!(error instanceof NotHardware)) throw error;
    const message = `${name} has no FPGA estimate. ${error.message}`;
    return {
      diagnostics: [
        {
          severity: dialect === "pylog" ? "warning" : "hint",
          code: "not-hardware",
          message,
          at: error.at ?? at,
        },
      ],
    };
  }
}

import type { Diagnostic } from "#ir/diagnostic.ts";
import type { KernelRecord } from "#ir/loops/compiled.ts";
import { type Task, wait } from "#ir/task.ts";
import type { KernelSession } from "#libraries/kernels/session.ts";
import type { EvaluationId, KernelSummary, RunEvent } from "./results.ts";

function summarise(id: EvaluationId, { compiled, calls, ms }: KernelRecord): KernelSummary {
  const { name, dialect, at, signature, resultShape, ports } = compiled;
  const types = ports
    .filter(({ role }) => role === "argument")
    .map(({ parameter, format }) => `${parameter.name}: ${format.name}`);
  return { id, name, dialect, at, signature, types, resultShape, calls, ms: { ...ms } };
}

/** The kernels that one run compiled. */
export class Kernels implements KernelSession {
  readonly records = new Map<EvaluationId, KernelRecord>();
  private readonly pending: (() => Diagnostic[])[] = [];

  constructor(
    private readonly listen: (event: RunEvent) => void,
    private readonly newId: () => EvaluationId,
  ) {}

  add(record: KernelRecord, warnings: () => Diagnostic[]): void {
    const id = this.newId();
    this.records.set(id, record);
    this.pending.push(warnings);
    this.listen({ kind: "kernel", summary: summarise(id, record) });
  }

  /** They count over all calls, so they wait for the end of the run. */
  warnings(): Diagnostic[] {
    return this.pending.flatMap((warnings) => warnings());
  }

  /** What the estimator has to say of the kernels that were written for hardware. */
  *hardwareWarnings(): Task<Diagnostic[]> {
    const warnings: Diagnostic[] = [];
    for (const record of this.records.values()) {
      if (record.compiled.dialect !== "pylog" && record.compiled.pragmas.length === 0) continue;
      const { assessKernel } = yield* wait(import("./fpga.ts"));
      // The program ran, so a target that is not known does not make the run a failure.
      for (const found of (yield* assessKernel(record, {})).diagnostics)
        warnings.push({ ...found, severity: "warning" });
    }
    return warnings;
  }

  summaries(): KernelSummary[] {
    return [...this.records].map(([id, record]) => summarise(id, record));
  }
}

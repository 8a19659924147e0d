import type { Diagnostic } from "#ir/diagnostic.ts";
import type { KernelRecord } from "#ir/loops/compiled.ts";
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

  summaries(): KernelSummary[] {
    return [...this.records].map(([id, record]) => summarise(id, record));
  }
}

import type { EvaluationSummary } from "#engine/results.ts";
import { execute, type ProgramOptions } from "./execute.ts";

interface ReportOptions extends ProgramOptions {
  readonly json?: boolean;
  readonly run: boolean;
  readonly latency?: number;
  readonly bandwidth?: number;
}

/** What is not known is null. */
function computationEntry({
  name,
  logicalOps,
  physicalOps,
  cost,
  maxError,
  ms,
  ...summary
}: EvaluationSummary): object {
  return {
    name,
    logicalOps,
    physicalOps: physicalOps ?? null,
    messages: cost?.messages ?? null,
    rounds: cost?.rounds ?? null,
    bytes: cost?.bytes ?? null,
    setupBytes: cost?.setupBytes ?? null,
    private: summary.private ?? null,
    maxError: maxError ?? null,
    ms,
    hosts: cost?.hosts ?? summary.hosts.map((host) => ({ name: host, sentBytes: null, receivedBytes: null })),
    links: cost?.links ?? [],
  };
}

export async function report(file: string, args: string[], options: ReportOptions): Promise<void> {
  const { status, evaluations } = await execute(file, args, options, { simulate: options.run });
  if (status !== 0) return;
  process.stdout.write(
    `${JSON.stringify({ computations: evaluations.map(computationEntry), kernels: [] }, null, 2)}\n`,
  );
}

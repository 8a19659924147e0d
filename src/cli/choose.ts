import type { EvaluationSummary, KernelSummary } from "#engine/results.ts";
import { printable } from "./diagnostics.ts";
import type { Execution } from "./execute.ts";
import { UsageError } from "./usage.ts";

/** The last computation or kernel, or the last with this name. Only a computation has a host. */
export function chooseExport(
  file: string,
  { evaluations, kernels }: Execution,
  { name: wanted, host }: { readonly name?: string; readonly host?: string },
): EvaluationSummary | KernelSummary {
  const all = [...evaluations, ...(host === undefined ? kernels : [])].sort((x, y) => x.id - y.id);
  const chosen = all.findLast(({ name }) => name === (wanted ?? name));
  if (!chosen) {
    const what = `${file} has no ${host === undefined ? "computation or kernel" : "computation"}`;
    const names = [...new Set(all.map(({ name }) => name))].join(", ");
    throw new UsageError(printable(names ? `${what} "${wanted}". It has ${names}.` : `${what}.`));
  }
  if (host !== undefined && "hosts" in chosen && !chosen.hosts.includes(host))
    throw new UsageError(
      printable(`${chosen.name} has no host "${host}". It has ${chosen.hosts.join(", ")}.`),
    );
  return chosen;
}

import { FormatError } from "#formats/format-error.ts";
import { kernelToMlir } from "#formats/mlir/kernel.ts";
import { DiagnosticError } from "#ir/diagnostic.ts";
import { drive } from "#ir/task.ts";
import { exportMlir, type MlirRequest } from "#pipeline/mlir-export.ts";
import { formatDiagnostic, printable } from "./diagnostics.ts";
import type { Execution } from "./execute.ts";
import { writeInto } from "./folders.ts";
import { UsageError } from "./usage.ts";

interface MlirOptions extends MlirRequest {
  readonly name?: string;
  readonly out?: string;
}

/** By file name. The first is what is printed. */
async function exported(
  file: string,
  { engine, evaluations, kernels }: Execution,
  options: MlirOptions,
): Promise<[string, string][]> {
  const { host, withData, out } = options;
  const all = [...evaluations, ...(host === undefined ? kernels : [])].sort((x, y) => x.id - y.id);
  const chosen = all.findLast(({ name }) => name === (options.name ?? name));
  if (!chosen) {
    const what = `${file} has no ${host === undefined ? "computation or kernel" : "computation"}`;
    const names = [...new Set(all.map(({ name }) => name))].join(", ");
    throw new UsageError(printable(names ? `${what} "${options.name}". It has ${names}.` : `${what}.`));
  }
  const { id, name, at } = chosen;
  if (!("hosts" in chosen)) {
    try {
      return [[`${name}.mlir`, kernelToMlir(engine.kernel(id), withData)]];
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      throw new DiagnosticError({ severity: "error", code: "not-exportable", message: error.message, at });
    }
  }
  if (host !== undefined && !chosen.hosts.includes(host))
    throw new UsageError(printable(`${name} has no host "${host}". It has ${chosen.hosts.join(", ")}.`));
  const files: [string, string][] = [];
  for (const part of host === undefined && out !== undefined ? [host, ...chosen.hosts] : [host]) {
    const text = await drive(exportMlir(engine.evaluation(id), { host: part, withData }));
    files.push([part === undefined ? `${name}.mlir` : `${name}.${part}.mlir`, text]);
  }
  return files;
}

/** With `--out`, each host's part of a computation is also a file of its own. */
export async function emitMlir(file: string, execution: Execution, options: MlirOptions): Promise<void> {
  try {
    const files = await exported(file, execution, options);
    if (options.out !== undefined) for (const [path, text] of files) writeInto(options.out, path, text);
    process.stdout.write(files[0][1]);
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    process.stderr.write(formatDiagnostic(error.diagnostic, execution.name));
    process.exitCode = 1;
  }
}

import { FormatError } from "#formats/format-error.ts";
import { kernelToMlir } from "#formats/mlir/kernel.ts";
import { DiagnosticError } from "#ir/diagnostic.ts";
import { drive } from "#ir/task.ts";
import { exportMlir, type MlirRequest } from "#pipeline/mlir-export.ts";
import { chooseExport } from "./choose.ts";
import { formatDiagnostic } from "./diagnostics.ts";
import type { Execution } from "./execute.ts";
import { writeInto } from "./folders.ts";

interface MlirOptions extends MlirRequest {
  readonly name?: string;
  readonly out?: string;
}

/** By file name. The first is what is printed. */
async function exported(
  file: string,
  execution: Execution,
  options: MlirOptions,
): Promise<[string, string][]> {
  const { engine } = execution;
  const { host, withData, out } = options;
  const chosen = chooseExport(file, execution, options);
  const { id, name, at } = chosen;
  if (!("hosts" in chosen)) {
    try {
      return [[`${name}.mlir`, kernelToMlir(engine.kernel(id), withData)]];
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      throw new DiagnosticError({ severity: "error", code: "not-exportable", message: error.message, at });
    }
  }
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

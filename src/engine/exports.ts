import { strToU8, zipSync } from "fflate";
import { DiagnosticError } from "#ir/diagnostic.ts";
import { type Driver, drive, type Task } from "#ir/task.ts";
import type { Evaluation } from "#pipeline/evaluation.ts";
import { exportMlir, type MlirRequest } from "#pipeline/mlir-export.ts";
import { exportBundle, type MooseRequest } from "#pipeline/moose-export.ts";
import type { Runtime } from "#runtime/runtime.ts";

/** A refusal becomes an error that is named by its code, and whose message gives its line. */
async function exporting<Result>(
  evaluation: Evaluation,
  task: Task<Result>,
  driver: Driver,
): Promise<Result> {
  try {
    return await drive(task, driver);
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    const { at, code, message, hint = "" } = error.diagnostic;
    const lines = (evaluation.sources.get(at.source) ?? "").slice(0, at.end).split("\n");
    const place = `line ${lines.length} (${lines[lines.length - 1].trim().slice(0, 60)})`;
    throw Object.assign(new Error(`Cannot export ${place}. ${message} ${hint}`.trim()), { name: code });
  }
}

/** A zip file of the export and its companions. */
export async function zipMoose(
  evaluation: Evaluation,
  runtime: Runtime,
  request: MooseRequest,
  driver: Driver,
): Promise<Uint8Array<ArrayBuffer>> {
  const files = await exporting(evaluation, exportBundle(evaluation, runtime, request), driver);
  const entries = [...files].map(([path, content]) => [
    path,
    typeof content === "string" ? strToU8(content) : content,
  ]);
  return zipSync(Object.fromEntries(entries), { level: 1 }) as Uint8Array<ArrayBuffer>;
}

export function mlirText(evaluation: Evaluation, request: MlirRequest, driver: Driver): Promise<string> {
  return exporting(evaluation, exportMlir(evaluation, request), driver);
}

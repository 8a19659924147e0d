import type { Form } from "#formats/moose/export/bundle.ts";
import { DiagnosticError } from "#ir/diagnostic.ts";
import { drive } from "#ir/task.ts";
import type { Evaluation } from "#pipeline/evaluation.ts";
import { exportBundle, exportMoose } from "#pipeline/moose-export.ts";
import { formatDiagnostic } from "./diagnostics.ts";
import type { Execution } from "./execute.ts";
import { writeInto } from "./folders.ts";

/** Prints the export. What Moose cannot do is a fault in the program, and then nothing is written. */
export async function emitMoose(
  evaluation: Evaluation,
  { engine, name }: Execution,
  { to: form, withData, out }: { readonly to: Form; readonly withData?: boolean; readonly out?: string },
): Promise<void> {
  try {
    if (out === undefined) {
      process.stdout.write((await drive(exportMoose(evaluation, engine.runtime, { form, withData }))).text);
      return;
    }
    const files = await drive(exportBundle(evaluation, engine.runtime, { form, withData }));
    for (const [path, content] of files) writeInto(out, path, content);
    process.stdout.write([...files.values()][0]);
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    process.stderr.write(formatDiagnostic(error.diagnostic, name));
    process.exitCode = 1;
  }
}

import type { Form } from "#formats/moose/export/bundle.ts";
import { DiagnosticError } from "#ir/diagnostic.ts";
import { drive } from "#ir/task.ts";
import type { Evaluation } from "#pipeline/evaluation.ts";
import { locate } from "#pipeline/locate.ts";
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
    const { text, warnings = [] } = await drive(exportMoose(evaluation, engine.runtime, { form, withData }));
    const located = warnings.map((warning) =>
      formatDiagnostic(locate(warning, evaluation.traced.spans), name),
    );
    process.stderr.write([...new Set(located)].join(""));
    if (out !== undefined) {
      const files = await drive(exportBundle(evaluation, engine.runtime, { form, withData }));
      for (const [path, content] of files) writeInto(out, path, content);
    }
    process.stdout.write(text);
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    process.stderr.write(formatDiagnostic(error.diagnostic, name));
    process.exitCode = 1;
  }
}

import { Engine } from "#engine/engine.ts";
import type { Diagnostic } from "#ir/diagnostic.ts";
import type { KernelRecord } from "#ir/loops/compiled.ts";
import { drive } from "#ir/task.ts";
import helpers from "./helpers.py?raw";

export interface Outcome {
  readonly stdout: string;
  /** Each with the text that it points at. */
  readonly diagnostics: readonly (Diagnostic & { readonly text: string; readonly line: number })[];
  readonly records: readonly KernelRecord[];
}

/** Runs a program after helpers.py, which imports NumPy and both dialects. */
export async function runKernels(source: string, engine = new Engine({ runsOnce: true })): Promise<Outcome> {
  let stdout = "";
  const cells = [
    { id: "helpers", source: helpers },
    { id: "main", source },
  ];
  const { diagnostics, kernels } = await drive(
    engine.run({ cells, seed: 0, simulate: true }, (event) => {
      if (event.kind === "print") stdout += event.text;
    }),
  );
  const placed = diagnostics.map((diagnostic) => {
    const { source: id, start, end } = diagnostic.at;
    const text = engine.sources.get(id) ?? "";
    return { ...diagnostic, text: text.slice(start, end), line: text.slice(0, start).split("\n").length };
  });
  return { stdout, diagnostics: placed, records: kernels.map(({ id }) => engine.kernel(id)) };
}

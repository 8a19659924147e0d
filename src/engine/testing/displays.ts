import type { Diagnostic } from "#ir/diagnostic.ts";
import { drive } from "#ir/task.ts";
import type { Display } from "../display.ts";
import { Engine } from "../engine.ts";

const engine = new Engine();

/** Runs cells as the page does. Prints come back as text among the displays, in order. */
export async function runCells(
  ...sources: string[]
): Promise<{ shown: Display[]; diagnostics: readonly Diagnostic[] }> {
  const shown: Display[] = [];
  const cells = sources.map((source, position) => ({ id: `c${position}`, source }));
  const task = engine.run({ cells, seed: 0, simulate: true, displays: true }, (event) => {
    if (event.kind === "display") shown.push(event.display);
    if (event.kind === "print") shown.push({ kind: "text", text: event.text });
  });
  return { shown, diagnostics: (await drive(task)).diagnostics };
}

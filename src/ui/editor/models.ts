// One Monaco model for each cell. It outlives the cell's editor, and with it the cell's undo history.
// biome-ignore lint/plugin: one pattern, on which the editor and the engine must agree
import { isMooseText } from "#formats/moose/detect.ts";
import type { Cell } from "#formats/notebook.ts";
import { setSource, useDocument } from "../document/document-store.ts";
import { monaco } from "./monaco.ts";
import { difference } from "./text.ts";

type Model = monaco.editor.ITextModel;

const LANGUAGES = { code: "python", markdown: "markdown", raw: "plaintext" };

const models = new Map<string, Model>();
const cells = new WeakMap<Model, string>();

function languageOf({ kind, source }: Cell): string {
  return kind === "code" && isMooseText(source) ? "moose" : LANGUAGES[kind];
}

export function modelOf(cell: Cell): Model {
  const existing = models.get(cell.id);
  if (existing) return existing;
  const model = monaco.editor.createModel(cell.source, languageOf(cell));
  model.setEOL(monaco.editor.EndOfLineSequence.LF);
  model.updateOptions({ tabSize: 4, indentSize: 4 });
  model.onDidChangeContent(() => setSource(cell.id, model.getValue()));
  models.set(cell.id, model);
  cells.set(model, cell.id);
  return model;
}

/** The id of the cell that a model shows, for Monaco's language providers. */
export function cellOf(model: Model): string {
  return cells.get(model) as string;
}

export function rangeOf(model: Model, { start, end }: { start: number; end: number }): monaco.Range {
  return monaco.Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end));
}

function update(model: Model, cell: Cell): void {
  const [{ source }, language] = [cell, languageOf(cell)];
  if (model.getLanguageId() !== language) monaco.editor.setModelLanguage(model, language);
  if (model.getValue() === source) return;
  const edit = difference(model.getValue(), source);
  model.pushStackElement();
  model.pushEditOperations(null, [{ range: rangeOf(model, edit), text: edit.text }], () => null);
  model.pushStackElement();
}

useDocument.subscribe(({ document, opening }, previous) => {
  if (document === previous.document) return;
  const present = new Map(document.notebook.cells.map((cell) => [cell.id, cell]));
  const unchanged = new Set(previous.document.notebook.cells);
  for (const [id, model] of models) {
    const cell = opening === previous.opening ? present.get(id) : undefined;
    if (!cell) {
      models.delete(id);
      model.dispose();
    } else if (!unchanged.has(cell)) {
      update(model, cell);
    }
  }
});

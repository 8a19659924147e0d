import type { Cell, DataFile, Notebook } from "#formats/notebook.ts";

/** Its bytes never change: a new version of a file has a new id. */
export interface AttachedFile extends DataFile {
  readonly id: string;
}

/** A notebook with its name and files: what the page opens and saves. */
export interface NotebookDocument {
  readonly id: string;
  readonly name: string;
  readonly notebook: Notebook;
  readonly files: readonly AttachedFile[];
}

export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(10)), (byte) => (byte % 36).toString(36)).join("");
}

export function newCell(kind: Cell["kind"], source = ""): Cell {
  return { id: newId(), kind, source };
}

export function newDocument(
  name: string,
  notebook: Notebook,
  files: readonly DataFile[] = [],
): NotebookDocument {
  return { id: newId(), name, notebook, files: files.map((file) => ({ ...file, id: newId() })) };
}

export function blankDocument(): NotebookDocument {
  return newDocument("Untitled", { cells: [newCell("code")], seed: 0 });
}

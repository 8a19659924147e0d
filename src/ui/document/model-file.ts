// An ONNX model that is dropped on the page opens as a notebook that runs it.
import type { DataFile } from "#formats/notebook.ts";
import { type NotebookDocument, newDocument } from "./document.ts";
import { useDocument } from "./document-store.ts";
import { documents } from "./documents-worker.ts";

/** The name of the first model among some files, unless it is one that the open notebook names and lacks. */
export function modelToOpen(chosen: readonly File[]): string | undefined {
  const name = chosen.find((file) => /\.onnx$/i.test(file.name))?.name.normalize();
  const { notebook, files } = useDocument.getState().document;
  const isNamed = notebook.cells.some(({ source }) =>
    [`"${name}"`, `'${name}'`].some((text) => source.includes(text)),
  );
  return isNamed && !files.some((file) => file.name === name) ? undefined : name;
}

/** The other files go beside it, as they may hold its weights or the user's rows. */
export async function modelDocument(name: string, files: readonly DataFile[]): Promise<NotebookDocument> {
  const { bytes } = files.find((file) => file.name === name) as DataFile;
  return newDocument(name.replace(/\.onnx$/i, ""), await documents.modelNotebook(name, bytes), files);
}

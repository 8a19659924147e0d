import type { NotebookFormat } from "#formats/notebook-file.ts";
import { attempt } from "../notices.ts";
import { listDocuments, readDocument } from "../storage/library.ts";
import { useDocument } from "./document-store.ts";
import { documents } from "./documents-worker.ts";

/** Long enough for any browser to have begun the download. */
const KEEP_URL_MS = 60_000;

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}

export function downloadNotebook(format: NotebookFormat): Promise<void> {
  const { name, notebook } = useDocument.getState().document;
  return attempt(async () => download(`${name}.${format}`, await documents.writeNotebook(notebook, format)));
}

export function downloadAll(withFiles: boolean): Promise<void> {
  return attempt(async () => {
    const notebooks = [];
    for (const { id, name, notebook } of await listDocuments()) {
      const files = (withFiles && (await readDocument(id))?.files) || [];
      notebooks.push({ name, notebook, files });
    }
    download("Placemat notebooks.zip", await documents.archiveNotebooks(notebooks));
  });
}

// What the list of notebooks can do to one, whether or not it is the one that is open.
import { deleteDocument, loadDocument, readDocument, saveDocument } from "../storage/library.ts";
import { clearAddress, pointAddressAt } from "./address.ts";
import { blankDocument, type NotebookDocument, newId } from "./document.ts";
import { editDocument, showDocument, useDocument } from "./document-store.ts";

function isOpen(id: string): boolean {
  return useDocument.getState().document.id === id;
}

function existing(document: NotebookDocument | undefined): NotebookDocument {
  if (!document) throw new Error("That notebook has been deleted in another tab.");
  return document;
}

export async function renameNotebook(id: string, name: string): Promise<void> {
  if (isOpen(id)) editDocument({ name });
  else saveDocument({ ...existing(await loadDocument(id)), name });
}

export async function duplicateNotebook(id: string): Promise<void> {
  const original = existing(await readDocument(id));
  saveDocument({ ...original, id: newId(), name: `${original.name} (copy)` });
}

/** Deletes it from storage at once, as its data may be private. The result puts it back. */
export async function removeNotebook(id: string): Promise<() => void> {
  const document = existing(await readDocument(id));
  await deleteDocument(id);
  const blank = blankDocument();
  if (isOpen(id)) {
    clearAddress();
    showDocument(blank);
  }
  return () => {
    saveDocument(document);
    if (useDocument.getState().document !== blank) return;
    pointAddressAt(id);
    showDocument(document);
  };
}

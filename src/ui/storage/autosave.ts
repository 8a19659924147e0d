// Joins the open document to the library: saves each edit, follows other tabs, and reports trouble.
import { pointAddressAt } from "../document/address.ts";
import { adoptFromOtherTab, editDocument, useDocument } from "../document/document-store.ts";
import { downloadAll } from "../document/downloads.ts";
import { attempt, dismiss, notify } from "../notices.ts";
import {
  isAtRisk,
  type LibraryState,
  loadDocument,
  saveDocument,
  startLibrary,
  useLibrary,
} from "./library.ts";
import { readLocal, writeLocal } from "./local.ts";

const TROUBLES = {
  full: "This browser's storage is full, so your edits are not being saved.",
  blocked: "This browser is blocking storage, so your edits are not being saved.",
  temporary: "Saved in this browser, which may clear its storage without asking.",
};

export function troubleWith({ failure, isPersistent }: LibraryState): string | undefined {
  if (failure) return TROUBLES[failure];
  return isPersistent === false ? TROUBLES.temporary : undefined;
}

function report(state: LibraryState, previous: LibraryState): void {
  const message = troubleWith(state);
  if (message === troubleWith(previous)) return;
  dismiss("storage");
  // Most browsers make no promise to a new site. Once is enough to say so, as the list of notebooks says it too.
  if (!message || (!state.failure && readLocal("told-temporary"))) return;
  if (!state.failure) writeLocal("told-temporary", "yes");
  const action = { label: "Download all", perform: () => downloadAll(false) };
  notify({ topic: "storage", tone: state.failure ? "error" : "info", message, action });
}

async function follow(id: string): Promise<void> {
  const { document } = useDocument.getState();
  if (document.id !== id) return;
  const latest = await loadDocument(id, document.files, () => useDocument.getState().document === document);
  if (latest && latest !== document) adoptFromOtherTab(latest);
}

export function startAutosave(): Promise<void> {
  useDocument.subscribe(({ document, cause }, previous) => {
    if (cause !== "edit" || document === previous.document) return;
    saveDocument(document);
    pointAddressAt(document.id);
  });
  useLibrary.subscribe(report);
  addEventListener("beforeunload", (event) => {
    if (isAtRisk()) event.preventDefault();
  });
  return startLibrary({
    changedElsewhere: (id) => void attempt(() => follow(id)),
    forked(id, copy) {
      if (useDocument.getState().document.id === id) editDocument({ id: copy.id, name: copy.name });
      notify({
        topic: "conflict",
        tone: "warning",
        message: `Another tab changed this notebook at the same time. Both versions are saved: this one as “${copy.name}”.`,
      });
    },
  });
}

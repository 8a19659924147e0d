// This tab's view of the saved notebooks: the database, plus whatever it has not managed to write there yet.
import { create } from "zustand";
import { type AttachedFile, type NotebookDocument, newId } from "../document/document.ts";
import {
  deleteSaved,
  listSaved,
  loadSaved,
  type Revision,
  type SavedNotebook,
  toSaved,
  writeSaved,
} from "./database.ts";
import { localKeys, readLocal, writeLocal } from "./local.ts";

/** Some browsers never answer while storage is blocked. */
const PATIENCE_MS = 5000;

export interface LibraryState {
  /** Counts changes to the list, by this tab or another. */
  readonly changes: number;
  /** Why the last write failed. */
  readonly failure: "full" | "blocked" | undefined;
  /** Whether the browser promised not to clear its storage. Asked at the first write. */
  readonly isPersistent: boolean | undefined;
}

export interface LibraryListener {
  changedElsewhere(id: string): void;
  /** Another tab wrote a notebook first, so this tab's version goes on under a new id and name. */
  forked(id: string, copy: NotebookDocument): void;
}

interface JournalEntry {
  readonly saved: SavedNotebook;
  readonly base?: Revision;
}

export const useLibrary = create<LibraryState>(() => ({
  changes: 0,
  failure: undefined,
  isPersistent: undefined,
}));

const writer = newId();
const journalKey = `journal:${writer}`;
const unsaved = new Map<string, { readonly document: NotebookDocument; readonly saved: SavedNotebook }>();
/** The revision that this tab's copy of each notebook descends from. */
const bases = new Map<string, Revision>();
const written = new WeakSet<AttachedFile>();
const otherTabs = new BroadcastChannel("placemat");
let writes = 0;
let writing: Promise<void> | undefined;
let listener: LibraryListener | undefined;

function countChange(): void {
  useLibrary.setState(({ changes }) => ({ changes: changes + 1 }));
}

function announce(id: string): void {
  otherTabs.postMessage(id);
  countChange();
}

function noteStored({ id, files }: NotebookDocument, revision: Revision): void {
  bases.set(id, revision);
  for (const file of files) written.add(file);
}

function patiently<Result>(work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("This browser's storage does not answer.")), PATIENCE_MS);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function asCopy<Named extends { id: string; name: string }>(original: Named): Named {
  return { ...original, id: newId(), name: `${original.name} (conflicting copy)` };
}

export function saveDocument(document: NotebookDocument): void {
  writes += 1;
  unsaved.set(document.id, { document, saved: toSaved(document, { writer, count: writes }) });
  writing ??= writeUnsaved();
  countChange();
}

async function writeUnsaved(): Promise<void> {
  let failure: LibraryState["failure"];
  // The loop also meets entries that are added while it waits.
  for (const [id, entry] of unsaved) {
    const slow = setTimeout(() => useLibrary.setState({ failure: "blocked" }), PATIENCE_MS);
    try {
      const isSaved = await writeSaved(entry.saved, entry.document.files, bases.get(id));
      const latest = unsaved.get(id) ?? entry;
      unsaved.delete(id);
      if (isSaved) {
        noteStored(entry.document, entry.saved.revision);
        if (latest !== entry) unsaved.set(id, latest);
        announce(id);
      } else {
        const copy = asCopy(latest.document);
        saveDocument(copy);
        listener?.forked(id, copy);
      }
    } catch (error) {
      failure = error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "blocked";
    }
    clearTimeout(slow);
  }
  writing = undefined;
  useLibrary.setState({ failure });
  if (failure) return;
  writeLocal(journalKey, undefined);
  if (useLibrary.getState().isPersistent === undefined) {
    useLibrary.setState({ isPersistent: (await navigator.storage?.persist()) ?? false });
  }
}

/** Whether closing the tab now could lose something. The journal holds text, but no files. */
export function isAtRisk(): boolean {
  const hasFailed = useLibrary.getState().failure !== undefined;
  return [...unsaved.values()].some(
    ({ document }) => hasFailed || document.files.some((file) => !written.has(file)),
  );
}

export function isInLibrary(id: string): boolean {
  return bases.has(id);
}

/** For reading only. */
export async function readDocument(id: string): Promise<NotebookDocument | undefined> {
  return unsaved.get(id)?.document ?? (await patiently(loadSaved(id)))?.document;
}

/** For editing. `isWanted` is asked at the last moment, so that edits made while loading keep their true base. */
export async function loadDocument(
  id: string,
  held: readonly AttachedFile[] = [],
  isWanted = (): boolean => true,
): Promise<NotebookDocument | undefined> {
  const pending = unsaved.get(id);
  if (pending) return pending.document;
  const loaded = await patiently(loadSaved(id, held));
  if (!loaded || !isWanted()) return undefined;
  noteStored(loaded.document, loaded.revision);
  return loaded.document;
}

/** Newest first. */
export async function listDocuments(): Promise<SavedNotebook[]> {
  // With storage blocked, this tab's own notebooks must still be there to download.
  const stored = await patiently(listSaved()).catch(() => {
    useLibrary.setState({ failure: "blocked" });
    return [];
  });
  const pending = [...unsaved.values()].map(({ saved }) => saved);
  return [...pending, ...stored.filter(({ id }) => !unsaved.has(id))].sort((a, b) => b.modified - a.modified);
}

export async function deleteDocument(id: string): Promise<void> {
  await writing;
  unsaved.delete(id);
  await deleteSaved(id);
  announce(id);
  // There may be room now for what did not fit.
  if (useLibrary.getState().failure) writing ??= Promise.resolve().then(writeUnsaved);
}

/** A closing tab cannot wait for IndexedDB, so it leaves its last edits where the next tab will look. */
function writeJournal(): void {
  const entries = [...unsaved].map(([id, { saved }]): JournalEntry => ({ saved, base: bases.get(id) }));
  if (entries.length > 0) writeLocal(journalKey, JSON.stringify(entries));
}

async function replayJournals(): Promise<void> {
  for (const key of localKeys("journal:")) {
    for (const { saved, base } of JSON.parse(readLocal(key) ?? "[]") as JournalEntry[]) {
      if (await writeSaved(saved, [], base)) announce(saved.id);
      else await writeSaved(asCopy(saved), (await loadSaved(saved.id))?.document.files ?? [], undefined);
    }
    writeLocal(key, undefined);
  }
}

export async function startLibrary(next: LibraryListener): Promise<void> {
  listener = next;
  otherTabs.onmessage = ({ data: id }: MessageEvent<string>) => {
    countChange();
    next.changedElsewhere(id);
  };
  addEventListener("pagehide", writeJournal);
  await patiently(replayJournals()).catch(() => useLibrary.setState({ failure: "blocked" }));
}

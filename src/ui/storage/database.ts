// Saved notebooks, in IndexedDB. Files are stored apart, so that an edit does not write them again.
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Notebook } from "#formats/notebook.ts";
import type { AttachedFile, NotebookDocument } from "../document/document.ts";

const FORMAT = 1;

/** Names one saved state: the tab that wrote it, and how many writes that tab had begun. */
export interface Revision {
  readonly writer: string;
  readonly count: number;
}

export interface SavedNotebook {
  readonly format: number;
  readonly id: string;
  readonly name: string;
  readonly notebook: Notebook;
  readonly files: readonly { readonly id: string; readonly name: string }[];
  /** Milliseconds since 1970. */
  readonly modified: number;
  readonly revision: Revision;
}

interface Schema extends DBSchema {
  notebooks: { key: string; value: SavedNotebook };
  files: { key: [notebook: string, file: string]; value: Uint8Array<ArrayBuffer> };
}

let connection: Promise<IDBPDatabase<Schema>> | undefined;

async function connect(): Promise<IDBPDatabase<Schema>> {
  const forget = (): void => {
    connection = undefined;
  };
  connection ??= openDB<Schema>("placemat", FORMAT, {
    upgrade(database) {
      database.createObjectStore("notebooks", { keyPath: "id" });
      database.createObjectStore("files");
    },
    blocking(_current, _wanted, event) {
      (event.target as IDBDatabase).close();
      forget();
    },
    terminated: forget,
  });
  connection.catch(forget);
  return connection;
}

function filesOf(id: string): IDBKeyRange {
  return IDBKeyRange.bound([id], [id, []]);
}

export function toSaved({ files, ...rest }: NotebookDocument, revision: Revision): SavedNotebook {
  const listed = files.map(({ id, name }) => ({ id, name }));
  return { format: FORMAT, ...rest, files: listed, modified: Date.now(), revision };
}

export async function listSaved(): Promise<SavedNotebook[]> {
  return (await connect()).getAll("notebooks");
}

/** Files among `held` are reused instead of read. */
export async function loadSaved(
  id: string,
  held: readonly AttachedFile[] = [],
): Promise<{ document: NotebookDocument; revision: Revision } | undefined> {
  const transaction = (await connect()).transaction(["notebooks", "files"]);
  const saved = await transaction.objectStore("notebooks").get(id);
  if (!saved) return undefined;
  if (saved.format > FORMAT) throw new Error(`“${saved.name}” was saved by a newer version of Placemat.`);
  const files: AttachedFile[] = [];
  for (const file of saved.files) {
    const same = held.find((other) => other.id === file.id);
    const bytes = same?.bytes ?? (await transaction.objectStore("files").get([id, file.id]));
    if (bytes) files.push(same ?? { ...file, bytes });
  }
  return { document: { id, name: saved.name, notebook: saved.notebook, files }, revision: saved.revision };
}

/** Writes a notebook, unless another tab has written it since `base`. Says whether it is now saved. */
export async function writeSaved(
  saved: SavedNotebook,
  files: readonly AttachedFile[],
  base: Revision | undefined,
): Promise<boolean> {
  const transaction = (await connect()).transaction(["notebooks", "files"], "readwrite");
  const write = async (): Promise<boolean> => {
    const last = (await transaction.objectStore("notebooks").get(saved.id))?.revision;
    if (last?.writer === saved.revision.writer) {
      if (last.count >= saved.revision.count) return true;
    } else if (last && (last.writer !== base?.writer || last.count !== base.count)) {
      return false;
    }
    const store = transaction.objectStore("files");
    const present = (await store.getAllKeys(filesOf(saved.id))).map(([, file]) => file);
    for (const { id, bytes } of files) {
      if (!present.includes(id)) await store.put(bytes, [saved.id, id]);
    }
    await transaction.objectStore("notebooks").put(saved);
    for (const id of present) {
      if (!saved.files.some((file) => file.id === id)) await store.delete([saved.id, id]);
    }
    return true;
  };
  const [isSaved] = await Promise.all([write(), transaction.done]);
  return isSaved;
}

export async function deleteSaved(id: string): Promise<void> {
  const transaction = (await connect()).transaction(["notebooks", "files"], "readwrite");
  await Promise.all([
    transaction.objectStore("notebooks").delete(id),
    transaction.objectStore("files").delete(filesOf(id)),
    transaction.done,
  ]);
}

import "fake-indexeddb/auto";
import { openDB } from "idb";
import { beforeAll, expect, it } from "vitest";
import { blankDocument, type NotebookDocument } from "../document/document.ts";
import { deleteSaved, loadSaved, type Revision, toSaved, writeSaved } from "./database.ts";

/** Browsers hold databases like this one, so it must open for ever. */
const FROZEN_VERSION_1 = {
  format: 1,
  id: "frozen",
  name: "Größe",
  notebook: { seed: 3, cells: [{ id: "c1", kind: "code", source: "print(1)", metadata: { tags: [] } }] },
  files: [{ id: "f1", name: "a.csv" }],
  modified: 1_798_761_600_000,
  revision: { writer: "w", count: 4 },
};

async function storedFiles(id: string) {
  const keys = (await (await openDB("placemat")).getAllKeys("files")) as string[][];
  return keys.filter(([notebook]) => notebook === id).map(([, file]) => file);
}

function write(document: NotebookDocument, writer: string, count: number, base?: Revision) {
  return writeSaved(toSaved(document, { writer, count }), document.files, base);
}

beforeAll(async () => {
  const database = await openDB("placemat", 1, {
    upgrade(created) {
      const notebooks = created.createObjectStore("notebooks", { keyPath: "id" });
      notebooks.put(FROZEN_VERSION_1);
      notebooks.put({ ...FROZEN_VERSION_1, id: "future", format: 2 });
      created.createObjectStore("files").put(Uint8Array.of(49, 10), ["frozen", "f1"]);
    },
  });
  database.close();
});

it("opens a notebook that version 1 saved, and refuses one from a later version", async () => {
  expect((await loadSaved("frozen"))?.document).toEqual({
    id: "frozen",
    name: "Größe",
    notebook: FROZEN_VERSION_1.notebook,
    files: [{ id: "f1", name: "a.csv", bytes: Uint8Array.of(49, 10) }],
  });
  await expect(loadSaved("future")).rejects.toThrow("newer version");
});

it("lets a tab overwrite only what it has seen or written", async () => {
  const document = blankDocument();
  const named = (name: string) => ({ ...document, name });
  expect(await write(named("A1"), "A", 1)).toBe(true);
  expect(await write(named("A2"), "A", 2)).toBe(true);
  expect(await write(named("B1"), "B", 1, { writer: "A", count: 1 })).toBe(false);
  expect(await write(named("B2"), "B", 2, { writer: "A", count: 2 })).toBe(true);
  expect(await write(named("A3"), "A", 3, { writer: "A", count: 2 })).toBe(false);
  await write(named("an old journal of B's"), "B", 1);
  expect((await loadSaved(document.id))?.document.name).toBe("B2");
});

it("keeps no bytes of a file that was removed, or of a notebook that was deleted", async () => {
  const [first, second] = ["f1", "f2"].map((id) => ({ id, name: id, bytes: Uint8Array.of(1) }));
  const document = { ...blankDocument(), files: [first, second] };
  await write(document, "A", 1);
  await write({ ...document, files: [second] }, "A", 2);
  expect(await storedFiles(document.id)).toEqual(["f2"]);
  await deleteSaved(document.id);
  expect(await storedFiles(document.id)).toEqual([]);
  expect(await storedFiles("frozen")).toEqual(["f1"]);
});

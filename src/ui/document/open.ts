// Every way of opening a document. A link, an example or a file always gets a new id, so none replaces saved work.
import type { DataFile } from "#formats/notebook.ts";
import { restoreView } from "../inspector/view-store.ts";
import { attempt, dismiss, messageOf, notify } from "../notices.ts";
import { loadDocument, saveDocument } from "../storage/library.ts";
import {
  type Address,
  currentAddress,
  lastNotebook,
  pointAddressAt,
  pointAddressAtExample,
} from "./address.ts";
import { blankDocument, type NotebookDocument, newDocument, newId } from "./document.ts";
import { editDocument, focusCell, showDocument, useDocument } from "./document-store.ts";
import { documents } from "./documents-worker.ts";
import { modelDocument, modelToOpen } from "./model-file.ts";

const MAX_FILE_BYTES = 500_000_000;
const MAX_NOTEBOOK_BYTES = 100_000_000;

interface Found {
  readonly document: NotebookDocument;
  readonly view?: unknown;
  readonly isSaved?: boolean;
}

/** Lets a later request win over an earlier one that is still loading. */
let requests = 0;

function show({ document, view }: Found): void {
  requests += 1;
  dismiss("failure");
  restoreView(view);
  showDocument(document);
}

async function findExample(slug?: string): Promise<Found> {
  const { title, notebook } = await documents.example(slug);
  return { document: newDocument(title, notebook) };
}

async function find(address: Address): Promise<Found> {
  if (address.kind === "example") return findExample(address.value);
  if (address.kind === "link") {
    const { name, notebook, files, view } = await documents.decodeLink(address.value);
    return { document: newDocument(name, notebook, files), view };
  }
  const id = address.kind === "home" ? lastNotebook() : address.value;
  const document = id === undefined ? undefined : await loadDocument(id);
  if (document) return { document, isSaved: true };
  if (address.kind === "home") return findExample();
  throw new Error(
    "This address names a notebook that is not saved in this browser. To send a notebook to someone, use Share.",
  );
}

export async function openAddress(): Promise<void> {
  requests += 1;
  const request = requests;
  try {
    const found = await find(currentAddress());
    if (request !== requests) return;
    if (found.isSaved) pointAddressAt(found.document.id);
    show(found);
  } catch (error) {
    // An empty page, because an example here could pass for what the link held.
    if (useDocument.getState().opening === 0) show({ document: blankDocument() });
    notify({ topic: "failure", tone: "error", message: messageOf(error) });
  }
}

export function openExample(slug: string): Promise<void> {
  pointAddressAtExample(slug);
  return openAddress();
}

export function openSaved(id: string): Promise<void> {
  pointAddressAt(id, "pushState");
  return openAddress();
}

function openAsSaved(document: NotebookDocument): void {
  saveDocument(document);
  pointAddressAt(document.id, "pushState");
  show({ document });
}

export function openNew(): void {
  const document = blankDocument();
  openAsSaved(document);
  focusCell(document.notebook.cells[0].id, "edit");
}

async function readFile(file: File, limit: number): Promise<DataFile> {
  if (file.size > limit)
    throw new Error(`Cannot open ${file.name}. It is over the limit of ${limit / 1e6} MB.`);
  const buffer = await file.arrayBuffer().catch(() => {
    throw new Error(`Cannot read ${file.name}. If it is a folder, choose the files inside it.`);
  });
  // macOS spells accents in file names otherwise than a keyboard does.
  return { name: file.name.normalize(), bytes: new Uint8Array(buffer) };
}

function readData(files: readonly File[]): Promise<DataFile[]> {
  return Promise.all(files.map((file) => readFile(file, MAX_FILE_BYTES)));
}

/** Gives the open notebook files to read or import. */
export function attachFiles(chosen: readonly File[]): Promise<void> {
  return attempt(async () => {
    const added = (await readData(chosen)).map((file) => ({ ...file, id: newId() }));
    const names = added.map((file) => file.name);
    changeFiles(`Added ${names.join(", ")}.`, (files) => [
      ...files.filter((file) => !names.includes(file.name)),
      ...added,
    ]);
  });
}

export function detachFile(name: string): void {
  changeFiles(`Removed ${name}.`, (files) => files.filter((file) => file.name !== name));
}

function changeFiles(
  message: string,
  change: (files: NotebookDocument["files"]) => NotebookDocument["files"],
): void {
  const { document, opening } = useDocument.getState();
  editDocument({ files: change(document.files) });
  const perform = (): void => {
    if (useDocument.getState().opening === opening) editDocument({ files: document.files });
  };
  notify({ topic: "files", tone: "info", message, action: { label: "Undo", perform } });
}

/** Each file becomes a cell, so that a graph and Moose's lowering of it can be compared. */
async function openMoose(graphs: readonly File[], chosen: readonly File[]): Promise<void> {
  const texts = await Promise.all(graphs.map((file) => readFile(file, MAX_NOTEBOOK_BYTES)));
  const files = await readData(chosen.filter((file) => !graphs.includes(file)));
  openAsSaved(newDocument(texts[0].name.replace(/\.\w+$/, ""), await documents.readMoose(texts), files));
}

/** Opens the first notebook among some files, with the rest beside it. With no notebook, they join the open one. */
export function openFiles(chosen: readonly File[]): Promise<void> {
  const main =
    chosen.find(({ name }) => /\.ipynb$/i.test(name)) ?? chosen.find(({ name }) => /\.py$/i.test(name));
  const graphs = main ? [] : chosen.filter(({ name }) => /\.moose$/i.test(name));
  if (graphs.length > 0) return attempt(() => openMoose(graphs, chosen));
  const model = main ? undefined : modelToOpen(chosen);
  if (model) return attempt(async () => openAsSaved(await modelDocument(model, await readData(chosen))));
  if (!main) return attachFiles(chosen);
  return attempt(async () => {
    const { name, bytes } = await readFile(main, MAX_NOTEBOOK_BYTES);
    const notebook = await documents.readNotebook(name, bytes);
    const files = await readData(chosen.filter((file) => file !== main));
    openAsSaved(newDocument(name.replace(/\.\w+$/, ""), notebook, files));
  });
}

export function chooseFiles(receive: (files: readonly File[]) => unknown): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => receive([...(input.files ?? [])]);
  input.click();
}

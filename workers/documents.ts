// Reads and writes notebooks. It is apart from the engine so that a stuck run can never hold up saving or sharing.
import { expose } from "comlink";
import { decodeLink, encodeLink } from "#formats/link.ts";
import { introduce, type Notebook } from "#formats/notebook.ts";
import { archiveNotebooks } from "#formats/notebook-archive.ts";
import { readMoose, readNotebook, writeNotebook } from "#formats/notebook-file.ts";
import { readPy } from "#formats/notebook-py.ts";
import { modelNotebook } from "#formats/onnx/notebook.ts";

export interface Example {
  /** Its file's name, without the number that orders the gallery. */
  readonly slug: string;
  readonly title: string;
  readonly summary?: string;
  readonly notebook: Notebook;
}

const scripts = import.meta.glob<string>("../examples/*.py", { query: "?raw", import: "default" });
const paths = Object.keys(scripts).sort();

function slugOf(path: string): string {
  return path.replace(/^.*\/[\d_-]*|\.py$/g, "");
}

async function loadExample(path: string): Promise<Example> {
  const notebook = readPy(await scripts[path]());
  const { title = slugOf(path), summary } = introduce(notebook);
  return { slug: slugOf(path), title, summary, notebook };
}

const api = {
  encodeLink,
  decodeLink,
  readMoose,
  readNotebook,
  modelNotebook,
  writeNotebook,
  archiveNotebooks,
  gallery: () => Promise.all(paths.map(loadExample)),
  /** The opening example, unless another is named. */
  async example(slug?: string): Promise<Example> {
    const path = paths.find((each) => slug === undefined || slugOf(each) === slug);
    if (!path) throw new Error(`There is no example called “${slug}”.`);
    return loadExample(path);
  },
};

export type DocumentsWorker = typeof api;

expose(api);

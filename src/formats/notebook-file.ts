import {
  type DataFile,
  DEFAULT_SEED,
  identify,
  type Notebook,
  NotebookError,
  withUnixNewlines,
} from "./notebook.ts";
import { readIpynb, writeIpynb } from "./notebook-ipynb.ts";
import { readPy, writePy } from "./notebook-py.ts";

export type NotebookFormat = "py" | "ipynb";

/** Reads a `.ipynb` file, or any other as a script. Errors begin with the file's name. */
export function readNotebook(fileName: string, bytes: Uint8Array): Notebook {
  try {
    const text = withUnixNewlines(decode(bytes));
    return /\.ipynb$/i.test(fileName) ? readIpynb(text) : readPy(text);
  } catch (error) {
    if (error instanceof NotebookError) throw new NotebookError(`Cannot open ${fileName}. ${error.message}`);
    throw error;
  }
}

/** One code cell for each file of Moose's text. */
export function readMoose(files: readonly DataFile[]): Notebook {
  const cells = files.flatMap(({ name, bytes }) => readNotebook(name, bytes).cells);
  return { cells: identify(cells), seed: DEFAULT_SEED };
}

export function writeNotebook(notebook: Notebook, format: NotebookFormat): string {
  return format === "py" ? writePy(notebook) : writeIpynb(notebook);
}

export function decode(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  const text = decoderFor(encoding).decode(bytes);
  if (text.includes("\0")) throw new NotebookError("It is not a text file.");
  try {
    return decoderFor(encoding, true).decode(bytes);
  } catch {
    const line = text.slice(0, text.indexOf("\ufffd")).split("\n").length;
    throw new NotebookError(`Line ${line} is not valid ${encoding.toUpperCase()}. Save the file as UTF-8.`);
  }
}

/** By byte order mark, or by Python's `# coding:` comment. */
function encodingOf(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const head = String.fromCharCode(...bytes.subarray(0, 400));
  const declared = /^(?:.*\r?\n)??[ \t]*#.*?coding[:=][ \t]*([\w-]+)/.exec(head)?.[1] ?? "utf-8";
  return declared.replace(/^latin[-_]/i, "latin").replace(/^utf[-_]8.*/i, "utf-8");
}

function decoderFor(encoding: string, fatal = false): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal });
  } catch {
    throw new NotebookError(`It declares the unknown encoding "${encoding}". Save the file as UTF-8.`);
  }
}

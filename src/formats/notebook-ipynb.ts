// Jupyter's format, nbformat 4. Outputs are neither read nor written: a notebook reruns when it opens, and
// what it printed may come from private data.
import * as v from "valibot";
import {
  DEFAULT_SEED,
  identify,
  Metadata,
  type Notebook,
  NotebookError,
  Seed,
  withUnixNewlines,
} from "./notebook.ts";

const Versioned = v.object({ nbformat: v.number() });
const Ipynb = v.object({
  metadata: v.optional(Metadata, {}),
  cells: v.array(
    v.object({
      id: v.optional(v.unknown()),
      cell_type: v.picklist(["code", "markdown", "raw"]),
      source: v.union([v.string(), v.array(v.string())]),
      metadata: v.optional(Metadata, {}),
      attachments: v.optional(Metadata),
    }),
  ),
});
const Ours = v.object({ seed: Seed });
const Language = v.object({ language_info: v.object({ name: v.string() }) });

/** Python writes these into outputs, though JSON has none. Only such a value ends a line, as no string holds a line's end. */
const BARE_NON_FINITE = /(?:NaN|-?Infinity)(?=,?\n)/g;

const PYTHON_KERNEL = {
  kernelspec: { display_name: "Python 3", language: "python", name: "python3" },
  language_info: { name: "python" },
};

export function readIpynb(text: string): Notebook {
  const json = parseJson(text);
  if (!v.is(Versioned, json))
    throw new NotebookError('It has no "nbformat" number, so it is not a Jupyter notebook.');
  if (json.nbformat !== 4) {
    throw new NotebookError(
      `It is in version ${json.nbformat} of Jupyter's format, and Placemat reads version 4. Save it again in Jupyter.`,
    );
  }
  const { success, output, issues } = v.safeParse(Ipynb, json, { abortEarly: true });
  if (!success) throw new NotebookError(`It is damaged at ${v.getDotPath(issues[0])}. ${issues[0].message}.`);

  const { placemat, ...metadata } = output.metadata;
  if (v.is(Language, metadata) && !/python/i.test(metadata.language_info.name)) {
    throw new NotebookError(`It is written in ${metadata.language_info.name}, and Placemat runs Python.`);
  }
  const cells = output.cells.map(({ cell_type: kind, source, ...carried }) => ({
    ...carried,
    kind,
    source: withUnixNewlines([source].flat().join("")),
  }));
  return { cells: identify(cells), seed: v.is(Ours, placemat) ? placemat.seed : DEFAULT_SEED, metadata };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(BARE_NON_FINITE, "null"));
  } catch (error) {
    if (text.trim() === "") throw new NotebookError("It is empty.");
    if (/^<{7} /m.test(text)) throw new NotebookError("It holds an unresolved merge conflict (<<<<<<<).");
    if (/^\s*</.test(text)) {
      throw new NotebookError("It is a web page, not a notebook. Download the raw file instead.");
    }
    throw new NotebookError(`It is not valid JSON: ${(error as Error).message}.`);
  }
}

export function writeIpynb({ cells, seed, metadata }: Notebook): string {
  const json = {
    cells: cells.map(({ id, kind, source, metadata = {}, attachments }) => ({
      cell_type: kind,
      id,
      metadata,
      source: source === "" ? [] : source.split(/(?<=\n)/),
      ...(kind === "code" ? { execution_count: null, outputs: [] } : { attachments }),
    })),
    metadata: { ...PYTHON_KERNEL, ...metadata, placemat: { seed } },
    nbformat: 4,
    nbformat_minor: 5,
  };
  return `${JSON.stringify(json, undefined, 1)}\n`;
}

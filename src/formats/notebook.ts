import * as v from "valibot";

/** A file or link that cannot be read. Its message is written for the user. */
export class NotebookError extends Error {}

export const DEFAULT_SEED = 0;

/** Jupyter's rule. It has no dot, so a span's source is never both a cell and a file. */
const CELL_ID = /^[\w-]{1,64}$/;

export const Seed = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
export const Metadata = v.custom<Readonly<Record<string, unknown>>>(
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
  "Expected an object",
);

export interface Cell {
  readonly id: string;
  /** A raw cell is Jupyter's: it is kept and shown, but neither run nor rendered. */
  readonly kind: "code" | "markdown" | "raw";
  /** Lines end in `\n`. */
  readonly source: string;
  /** What follows `# %%` in a `.py` file. */
  readonly title?: string;
  /** These two are carried from one `.ipynb` file to the next. */
  readonly metadata?: Readonly<Record<string, unknown>>;
  readonly attachments?: Readonly<Record<string, unknown>>;
}

export interface Notebook {
  /** At least one, with distinct ids. */
  readonly cells: readonly Cell[];
  readonly seed: number;
  /** Carried from one `.ipynb` file to the next. */
  readonly metadata?: Readonly<Record<string, unknown>>;
}

/** A file that a notebook's program can read or import. */
export interface DataFile {
  readonly name: string;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

export type UnidentifiedCell = Omit<Cell, "id"> & { readonly id?: unknown };

export function withUnixNewlines(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** Keeps the ids that are usable and numbers the other cells. An empty notebook gets one cell. */
export function identify(cells: readonly UnidentifiedCell[]): Cell[] {
  if (cells.length === 0) return identify([{ kind: "code", source: "" }]);
  const reserved = new Set(cells.map((cell) => cell.id));
  const used = new Set<string>();
  let next = 1;
  return cells.map(({ id: wanted, ...cell }) => {
    while (reserved.has(`c${next}`)) next += 1;
    const id =
      typeof wanted === "string" && CELL_ID.test(wanted) && !used.has(wanted) ? wanted : `c${next++}`;
    used.add(id);
    return { id, ...cell };
  });
}

/** What a notebook says of itself in its opening Markdown or docstring: a title, then a first sentence. */
export function introduce({ cells: [first] }: Notebook): { title?: string; summary?: string } {
  const text =
    first.kind === "markdown"
      ? /^#+ +(.*)/ms.exec(first.source)?.[1]
      : /^(?:#[^\n]*\n|\n)*r?("""|''')(.*?)\1/s.exec(first.source)?.[2];
  if (!text) return {};
  const [title, ...rest] = text.trim().replace(/[`*]/g, "").split("\n");
  const paragraph = rest.join("\n").trim().split("\n\n")[0].replace(/\s+/g, " ");
  return { title: title.replace(/\.$/, ""), summary: /^.*?[.?!](?= |$)/.exec(paragraph)?.[0] };
}

/** Splitting text into cells for `np.loadtxt` and `np.genfromtxt`, and reading the cells as Python would. */
import { isNumber } from "#formats/csv-numbers.ts";
import { type PlainLayout, readPlainNumbers } from "#formats/csv-plain.ts";
import { decodeText, findDelimiter, type Row, rowBatches } from "#formats/csv-rows.ts";
import type { Task } from "#ir/task.ts";
import { asString, itemsOf, stringOf } from "#python/convert.ts";
import { unsupported } from "#python/errors.ts";
import { mapItems } from "#python/iteration.ts";
import { normaliseInt } from "#python/numbers.ts";
import { currentRun } from "#python/run.ts";
import { quote } from "#python/strings.ts";
import { PyBytes, type Value } from "#python/values.ts";
import { storeNumbers } from "../core/bulk.ts";
import { type DataType, float32, float64, int64 } from "../core/dtypes.ts";
import { allocate, type NDArray } from "../core/ndarray.ts";
import type { Element } from "../core/storage.ts";
import { pathOf, reading } from "./sources.ts";

/** A file's text, or that of anything that gives lines. */
export function* textOf(file: Value): Task<string> {
  const path = pathOf(file);
  if (path !== undefined) return reading(path, () => decodeText(currentRun().files.require(path)));
  const lines = yield* mapItems(file, (line) =>
    line instanceof PyBytes ? decodeText(line.data) : asString(line, "a line"),
  );
  return lines
    .map((line) => line.replace(/\r?\n?$/, "\n"))
    .join("")
    .replace(/^\ufeff/, "");
}

export interface Dialect {
  readonly delimiter: Value;
  readonly comments: Value;
  readonly quote: string | null;
  readonly skippedLines: number;
}

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

function startOfLine(text: string, skippedLines: number): number {
  let start = 0;
  for (let line = 0; line < skippedLines && start < text.length; line++)
    start = text.indexOf("\n", start) + 1 || text.length;
  return start;
}

/** The rows that have anything in them. With no delimiter, white space divides the cells. */
export function* rowsOf(
  text: string,
  name: string | undefined,
  dialect: Dialect,
  limit = Infinity,
): Task<Row[]> {
  const { comments, quote, skippedLines } = dialect;
  const delimiter = dialect.delimiter === null ? null : stringOf(dialect.delimiter);
  if (delimiter === undefined) throw unsupported("A delimiter that gives the widths of the columns");
  const markers = (itemsOf(comments) ?? [comments])
    .filter(Boolean)
    .map((marker) => escaped(asString(marker, "comments")));
  let body = text.slice(startOfLine(text, skippedLines));
  // What is inside quotes is matched first, and so kept.
  const quoted = quote === null ? "(?!)" : `${escaped(quote)}[^${escaped(quote)}]*${escaped(quote)}`;
  const replaceOutsideQuotes = (pattern: string, replacement: string): string =>
    body.replace(new RegExp(`(${quoted})|${pattern}`, "gm"), (_, kept?: string) => kept ?? replacement);
  if (markers.length > 0) body = replaceOutsideQuotes(`(?:${markers.join("|")}).*`, "");
  if (delimiter === null) body = replaceOutsideQuotes("[^\\S\\n]+", " ").replace(/^ | $/gm, "");
  const rows: Row[] = [];
  for (const batches = rowBatches(body, delimiter ?? " ", quote); rows.length < limit; yield) {
    const batch = reading(name, () => batches.next());
    if (batch.done) break;
    for (const { line, cells } of batch.value)
      if (cells.length > 1 || cells[0].trim()) rows.push({ line: line + skippedLines, cells });
  }
  return rows.slice(0, limit);
}

/** The first row, without splitting the rest. It is not for dialects with quotes, whose rows may span lines. */
export function* firstRow(text: string, name: string | undefined, dialect: Dialect): Task<Row | undefined> {
  for (let size = 2 ** 12; ; size *= 4) {
    const end = text.indexOf("\n", size) + 1 || text.length;
    const [row] = yield* rowsOf(text.slice(0, end), name, dialect, 1);
    if (row || end === text.length) return row;
  }
}

/** The matrix of some columns, if the dialect, the dtype and every cell are plain enough to read it quickly. */
export function* plainTable(
  text: string,
  { delimiter, comments, skippedLines }: Dialect,
  dtype: DataType,
  wanted: Pick<PlainLayout, "columns" | "width" | "allowsBlanks">,
): Task<NDArray | undefined> {
  const isDivided = delimiter === null || (typeof delimiter === "string" && /^[,;|\t ]$/.test(delimiter));
  if (!isDivided || comments !== "#" || ![float64, float32, int64].includes(dtype)) return undefined;
  const layout = { ...wanted, delimiter: delimiter as string | null, isWhole: dtype === int64 };
  const numbers = yield* readPlainNumbers(text.slice(startOfLine(text, skippedLines)), layout);
  if (!numbers) return undefined;
  const table = allocate(dtype, [numbers.length / wanted.columns.length, wanted.columns.length]);
  storeNumbers(table, 0, numbers);
  return table;
}

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** `undefined` if the cell does not spell an element of the dtype. */
export function readCell(cell: string, dtype: DataType): Element | undefined {
  if (!dtype.isNumeric) return cell;
  const text = cell.trim();
  if (dtype.kind === "f") {
    if (DECIMAL.test(text)) return Number(text);
    if (/^[+-]?nan$/i.test(text)) return NaN;
    return /^[+-]?inf(inity)?$/i.test(text) ? (text.startsWith("-") ? -Infinity : Infinity) : undefined;
  }
  if (!/^[+-]?\d{1,30}$/.test(text)) return undefined;
  const whole = text.length < 16 ? Number(text) + 0 : normaliseInt(BigInt(text));
  return dtype.kind === "b" || (whole >= dtype.min && whole <= dtype.max) ? whole : undefined;
}

/** Why a cell did not read, where the cause is the way that the file was saved. */
export function savingHint(
  cell: string,
  text: string,
  { delimiter, quote: quoteMark }: Dialect,
): string | undefined {
  const found = findDelimiter(text);
  if (found && found !== delimiter && cell.includes(found))
    return `The cells of this file are divided by ${quote(found)}: pass delimiter=${quote(found)}.`;
  if (quoteMark === null && /^\s*"|"\s*$/.test(cell) && /\d/.test(cell))
    return `The cell is in quotes: read the file with np.loadtxt(..., quotechar='"').`;
  if (!isNumber(cell.trim()) || DECIMAL.test(cell.trim())) return undefined;
  return "This number has a decimal comma or a thousands separator. Save the file without them, or pass converters=lambda s: float(s.replace(',', '.')).";
}

/** From the bytes of a delimited text file to its rows of cells. */
import Papa from "papaparse";
import { FormatError } from "./format-error.ts";

export interface Row {
  /** Counted from 1. */
  readonly line: number;
  readonly cells: readonly string[];
}

/** Characters that are parsed at a time. */
const CHUNK = 2 ** 16;

/** UTF-8 without its byte order mark, and with `\n` at the end of each line. */
export function decodeText(bytes: Uint8Array): string {
  const text = new TextDecoder().decode(bytes);
  if (text.includes("\0")) {
    throw new FormatError("this is not UTF-8 text (it may be UTF-16, or a workbook): save it as CSV UTF-8");
  }
  return text.replace(/\r\n?/g, "\n");
}

/** The rows, a batch at a time. Without a quote character, quotes are ordinary text. */
export function* rowBatches(text: string, delimiter: string, quote: string | null = '"'): Generator<Row[]> {
  let line = 1;
  for (let [start, size] = [0, CHUNK]; start < text.length; ) {
    const isLast = start + size >= text.length;
    const parser = new Papa.Parser({
      delimiter,
      newline: "\n",
      quoteChar: quote ?? '"',
      fastMode: quote === null || undefined,
    });
    const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(
      text.slice(start, start + size),
      0,
      !isLast,
    );
    const rows = data.map((cells): Row => {
      const row = { line, cells };
      line +=
        1 +
        cells.reduce((breaks, cell) => breaks + (cell.includes("\n") ? cell.split("\n").length - 1 : 0), 0);
      return row;
    });
    // An error beyond the last whole row is only the edge of the chunk.
    const broken = errors.map(({ row }) => rows[row ?? 0]).find(Boolean);
    if (broken) throw new FormatError(`line ${broken.line} has a quotation mark that is not closed properly`);
    yield rows;
    if (isLast) return;
    [start, size] = [start + meta.cursor, rows.length > 0 ? CHUNK : 2 * size];
  }
}

/** Commas come last, because they are also decimal marks and punctuation. */
const DELIMITERS = ["\t", ";", "|", ","];

/** The first delimiter that most lines with digits in them have, outside quotes. */
export function findDelimiter(text: string): string | undefined {
  const sample = text.slice(0, 4 * CHUNK).replace(/"[^"]*"/g, (quoted) => (/\d/.test(quoted) ? "0" : "x"));
  const lines = sample.split("\n").map((line) => line.replace(/^[ \t]+$/, ""));
  const withDigits = lines.filter((line) => /\d/.test(line));
  const judged = withDigits.length > 0 ? withDigits : lines.filter(Boolean);
  const share = (delimiter: string): number =>
    judged.filter((line) => line.includes(delimiter)).length / judged.length;
  // A tab beside a comma is padding.
  const candidates = DELIMITERS.filter((delimiter) => delimiter !== "\t" || !/[,;]\t|\t[,;]/.test(sample));
  return (
    candidates.find((delimiter) => share(delimiter) > 0.5) ??
    candidates.find((delimiter) => share(delimiter) === 0.5)
  );
}

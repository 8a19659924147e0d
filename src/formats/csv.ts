/** A CSV file, as people save one, read as a matrix of numbers. docs/numpy.md gives the rules. */
import type { Task } from "#ir/task.ts";
import { floatTensor, type Tensor } from "#ir/tensor.ts";
import { type DecimalMark, isMissing, isNumber, readNumber } from "./csv-numbers.ts";
import { decodeText, findDelimiter, type Row, rowBatches } from "./csv-rows.ts";
import { FormatError } from "./format-error.ts";

/** The rows from which the header and the kinds of the columns are worked out. */
const SAMPLED_ROWS = 200;

interface Layout {
  readonly width: number;
  readonly header: Row | undefined;
  readonly firstLine: number;
}

/** Not a number, but too like one to be a column's name. */
const AMOUNT = /^[-+]?[$€£]?[\d.,]+\s*[%€]?$/;

const SUMMARY = /^((grand )?totals?|sum|average|mean):?$/i;

const isText = (cell: string): boolean => !isMissing(cell) && !isNumber(cell);
const filledCount = ({ cells }: Row): number => cells.filter(Boolean).length;

function quoted(cell: string): string {
  return JSON.stringify(cell.length > 40 ? `${cell.slice(0, 40)}…` : cell);
}

function* trimmedBatches(text: string, delimiter: string): Generator<Row[]> {
  // A space before a quoted cell hides its quotes from the parser.
  const trim = (cell: string): string =>
    cell.includes('"') ? cell.trim().replace(/^"(.*)"$/, "$1") : cell.trim();
  const isComment = (row: Row): boolean => /^(#(\s|$)|```)/.test(row.cells[0]) && filledCount(row) === 1;
  for (const rows of rowBatches(text, delimiter)) {
    yield rows.map(({ line, cells }) => ({ line, cells: cells.map(trim) })).filter((row) => !isComment(row));
  }
}

/** The columns that have this name, or failing that the same in another case. `np.savetxt` puts a # before the first. */
function columnsNamed({ cells }: Row, wanted: string): number[] {
  const names = cells.with(0, cells[0].replace(/^# +/, ""));
  const matching = (fold: (name: string) => string): number[] =>
    [...names.keys()].filter((column) => fold(names[column]) === fold(wanted.trim()));
  const exact = matching((name) => name);
  return exact.length > 0 ? exact : matching((name) => name.toLowerCase());
}

/** The count that most rows have; of equals, the latest. */
function usualWidth(rows: readonly Row[]): number {
  const counts = new Map<number, number>();
  let usual = 0;
  for (const { cells } of rows) {
    const count = (counts.get(cells.length) ?? 0) + 1;
    counts.set(cells.length, count);
    if (count >= (counts.get(usual) ?? 0)) usual = cells.length;
  }
  return usual;
}

/** The usual number of cells, and for each column whether it mostly holds numbers. */
function numericColumns(rows: readonly Row[]): boolean[] {
  const withNumbers = rows.filter(({ cells }) => cells.some(isNumber));
  const body = withNumbers.length > 0 ? withNumbers : rows.slice(-1);
  return Array.from({ length: usualWidth(body) }, (_, column) => {
    const cells = body.map((row) => row.cells[column] ?? "").filter((cell) => !isMissing(cell));
    return 2 * cells.filter(isNumber).length >= cells.length;
  });
}

/** Tells titles and the header from the data, by which columns hold numbers further down. */
function findLayout(rows: readonly Row[], wanted: readonly string[] | undefined): Layout {
  const isNumeric = numericColumns(rows);
  const width = isNumeric.length;
  const inNumeric = ({ cells }: Row): string[] => cells.filter((_, column) => isNumeric[column] ?? true);
  const looksLikeData = (row: Row): boolean =>
    row.cells.length >= width &&
    (inNumeric(row).some((cell) => isNumber(cell) || AMOUNT.test(cell)) || !inNumeric(row).some(isText));
  const fits = (row: Row): boolean =>
    row.cells.length >= width &&
    row.cells.findLastIndex(Boolean) < width &&
    (filledCount(row) > 1 || width <= 2);

  const named = wanted && rows.find((row) => wanted.every((name) => columnsNamed(row, name).length > 0));
  if (named) {
    const isUnits = (row: Row): boolean => !looksLikeData(row) && inNumeric(row).filter(isText).length > 1;
    const next = rows[rows.indexOf(named) + 1];
    const hasUnits = next && isUnits(next) && rows.at(-1) !== next;
    return { width, header: named, firstLine: (hasUnits ? next : named).line + 1 };
  }
  // A line of data may be short, but a line such as "Payroll, 2024" above the header is a title.
  const isHeading = (row: Row | undefined): boolean => row !== undefined && fits(row) && !looksLikeData(row);
  const isData = (row: Row, index: number): boolean =>
    row.cells.some(isText) ? looksLikeData(row) && !(index === 0 && isHeading(rows[1])) : true;
  const first = rows.some(({ cells }) => cells.some(isNumber))
    ? rows.findIndex(isData)
    : Number(rows[0].cells.some(isText));
  const headings = rows.slice(0, first).filter(fits);
  const [header, start] = [headings.at(-1), rows[first]];
  const stray = start && inNumeric(start).find(isText);
  if (stray && !header) {
    throw new FormatError(
      `line ${start.line} mixes numbers with text (${quoted(stray)}), so it could be a header or data: correct the cell, or name the columns with select_columns`,
    );
  }
  if (header && width === 1 && headings.at(-2)?.line === header.line - 1) {
    throw new FormatError(
      `line ${header.line} (${quoted(header.cells[0])}) could be a header under a title, or text among the numbers: name the column with select_columns, or correct the cell`,
    );
  }
  return { width, header, firstLine: start?.line ?? Infinity };
}

/** Refuses the files that the rules would read without complaint, but perhaps wrongly. */
function checkUnambiguous(
  rows: readonly Row[],
  { width, header, firstLine }: Layout,
  delimiter: string,
): void {
  const data = rows.filter(({ line }) => line >= firstLine);
  if (header || data.length === 0) return;
  const isOneColumn =
    delimiter === "," && width === 2 && data.every(({ cells }) => /^[+-]?\d+(,\d+)?$/.test(cells.join(",")));
  if (isOneColumn && (data.length < rows.length || data.some(({ cells }) => cells.length === 1))) {
    const { line, cells } = data.find((row) => row.cells.length === 2) as Row;
    throw new FormatError(
      `line ${line} (${quoted(cells.join(","))}) could be two columns or one number with a decimal comma: give both columns names, or write decimal points`,
    );
  }
  if (width > 2 && data[0].cells.every((cell, column) => cell === (column === 0 ? "" : String(column - 1)))) {
    throw new FormatError(
      `line ${firstLine} could be data or a header that numbers the columns: name the columns with select_columns, or delete the line`,
    );
  }
}

function chooseColumns({ width, header }: Layout, wanted: readonly string[] | undefined): number[] {
  if (!wanted) return Array.from({ length: width }, (_, column) => column);
  if (!header) throw new FormatError(`there is no header to find the column ${quoted(wanted[0])} in`);
  return wanted.map((name) => {
    const [column, twin] = columnsNamed(header, name);
    if (column === undefined) {
      throw new FormatError(
        `there is no column ${quoted(name)}: the header on line ${header.line} has ${header.cells.filter(Boolean).map(quoted).join(", ")}`,
      );
    }
    if (twin !== undefined)
      throw new FormatError(`the header on line ${header.line} has two columns called ${quoted(name)}`);
    return column;
  });
}

/** Most cells are one of these, which need no weighing. */
const PLAIN_INTEGER = /^-?\d+$/;
const PLAIN_DECIMAL = /^-?\d+(\.\d+)?$/;

interface Sighting {
  readonly line: number;
  readonly cell: string;
}

/** Gathers numbers. Those such as 1,234 wait until the file has shown which its decimal mark is. */
class NumberReader {
  readonly values: number[] = [];
  private readonly evidence = new Map<DecimalMark, Sighting>();
  private readonly waiting: (Sighting & { index: number })[] = [];

  constructor(private readonly delimiter: string) {}

  /** Says whether the cell was a number or a blank. */
  add(cell: string, line: number): boolean {
    if ((this.evidence.has(".") ? PLAIN_DECIMAL : PLAIN_INTEGER).test(cell)) {
      this.values.push(Number(cell));
      return true;
    }
    const byPoint = isMissing(cell) ? NaN : readNumber(cell, ".");
    const byComma = /[.,]/.test(cell) ? readNumber(cell, ",") : byPoint;
    if (byPoint !== undefined && byComma !== undefined) {
      if (!Object.is(byPoint, byComma)) this.waiting.push({ line, cell, index: this.values.length });
    } else if (byPoint !== byComma) {
      const mark = byPoint === undefined ? "," : ".";
      if (!this.evidence.has(mark)) this.evidence.set(mark, { line, cell });
    }
    this.values.push(byPoint ?? byComma ?? NaN);
    return (byPoint ?? byComma) !== undefined;
  }

  finish(): number[] {
    const [point, comma] = [this.evidence.get("."), this.evidence.get(",")];
    if (point && comma) {
      throw new FormatError(
        `line ${point.line} has a decimal point (${quoted(point.cell)}) but line ${comma.line} has a decimal comma (${quoted(comma.cell)}): use one throughout`,
      );
    }
    // Semicolons suggest decimal commas, and other delimiters points, but only the latter is safe to assume.
    const unclear = this.waiting.find(({ cell }) => cell.includes(",") || this.delimiter === ";");
    if (unclear && !point && !comma) {
      const [small, large] = [unclear.cell.replace(",", "."), unclear.cell.replace(/[.,]/, "")];
      throw new FormatError(
        `line ${unclear.line}: ${quoted(unclear.cell)} could be ${small} or ${large}; save the file without thousands separators, with commas between cells and decimal points`,
      );
    }
    if (comma)
      for (const { cell, index } of this.waiting) this.values[index] = readNumber(cell, ",") as number;
    return this.values;
  }
}

function textError({ header }: Layout, { line, cells }: Row, column: number): FormatError {
  const name = header?.cells[column] ? quoted(header.cells[column]) : column + 1;
  const cure = header
    ? "correct it, or leave the column out with select_columns"
    : "correct it, or remove the column";
  return new FormatError(
    `column ${name} has text on line ${line} (${quoted(cells[column])}), not a number: ${cure}`,
  );
}

function sampleOf(text: string, delimiter: string): Row[] {
  const sample: Row[] = [];
  for (const rows of trimmedBatches(text, delimiter)) {
    if (sample.push(...rows.filter(filledCount).slice(0, SAMPLED_ROWS - sample.length)) === SAMPLED_ROWS)
      break;
  }
  if (sample.length === 0) throw new FormatError("the file is empty");
  return sample;
}

/** A float64 matrix with a row for each line of data, of the named columns or else of all. A blank is NaN. */
export function* readCsvTensor(bytes: Uint8Array, names?: readonly string[]): Task<Tensor> {
  const text = decodeText(bytes);
  const wanted = names?.length ? names : undefined;
  const delimiter = findDelimiter(text) ?? ",";
  const sample = sampleOf(text, delimiter);
  const layout = findLayout(sample, wanted);
  checkUnambiguous(sample, layout, delimiter);
  const { width, header, firstLine } = layout;
  const columns = chooseColumns(layout, wanted);
  const reader = new NumberReader(delimiter);
  const isUsed = columns.map((column) => Boolean(header?.cells[column]));
  let gap: number | undefined;
  let last = sample[0];
  for (const rows of trimmedBatches(text, delimiter)) {
    for (const row of rows) {
      const { line, cells } = row;
      if (line < firstLine) continue;
      if (!cells.some(Boolean)) {
        gap ??= line;
        continue;
      }
      if (gap && width === 1)
        throw new FormatError(
          `line ${gap} is empty, and could be a missing value or only spacing: write NaN on it, or delete it`,
        );
      if (cells.length < width || cells.findLastIndex(Boolean) >= width) {
        throw new FormatError(
          `line ${line} has ${cells.length} cell${cells.length === 1 ? "" : "s"}, but the other rows have ${width}`,
        );
      }
      last = row;
      for (const [place, column] of columns.entries()) {
        if (!reader.add(cells[column] ?? "", line)) throw textError(layout, row, column);
        isUsed[place] ||= cells[column] !== "";
      }
    }
    yield;
  }
  const values = reader.finish();
  if (values.length === 0) throw new FormatError("there are no rows of numbers");
  const label = last.cells.find((cell) => SUMMARY.test(cell));
  if (label)
    throw new FormatError(
      `line ${last.line} (${quoted(label)}) could be data or a summary of the rows above: delete it, or give it another label`,
    );
  // Spreadsheets leave columns with neither a name nor a value at the edges.
  const [from, to] = [isUsed.indexOf(true), isUsed.lastIndexOf(true) + 1];
  const kept =
    to - from === columns.length
      ? values
      : values.filter((_, at) => at % columns.length >= from && at % columns.length < to);
  return floatTensor([values.length / columns.length, to - from], kept);
}

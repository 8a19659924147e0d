/** `np.loadtxt`, `np.genfromtxt` and `np.savetxt`. */
import { isMissing } from "#formats/csv-numbers.ts";
import type { Row } from "#formats/csv-rows.ts";
import type { Task } from "#ir/task.ts";
import { call, callMethod, isCallable } from "#python/calls.ts";
import { asString, itemsOf } from "#python/convert.ts";
import { PyDict } from "#python/dict.ts";
import { type PyException, unsupported, valueError } from "#python/errors.ts";
import type { NativeBody } from "#python/functions.ts";
import { checkCharacters } from "#python/limits.ts";
import { operate } from "#python/operators.ts";
import { settle } from "#python/outcome.ts";
import { currentRun } from "#python/run.ts";
import { quote } from "#python/strings.ts";
import { repr } from "#python/text.ts";
import { PyFloat, PyList, PyTuple, typeOf, type Value } from "#python/values.ts";
import { warn } from "#python/warnings.ts";
import { cast, copy, reshape, toElement } from "../core/casts.ts";
import { rowsOf as arrayRows, asIntegers } from "../core/coerce.ts";
import type { Routines } from "../core/define.ts";
import {
  asDataType,
  bool,
  type DataType,
  dtypeOf,
  float64,
  int64,
  object,
  stringType,
} from "../core/dtypes.ts";
import { allocate, NDArray } from "../core/ndarray.ts";
import { markFrom } from "../core/provenance.ts";
import type { Element } from "../core/storage.ts";
import { pickAxis, transpose } from "../core/views.ts";
import { isPauseDue } from "../core/walk.ts";
import { asColumns, stack } from "../routines/joining.ts";
import { Records } from "./records.ts";
import { nameOf, pathOf, writeBytes } from "./sources.ts";
import { type Dialect, firstRow, plainTable, readCell, rowsOf, savingHint, textOf } from "./tables.ts";

let warningCount = 0;

function warnUser(message: string): void {
  warningCount++;
  warn("UserWarning", message);
}

function converterFor(converters: Value, column: number, width: number): Value | undefined {
  if (converters instanceof PyDict) return converters.get(column) ?? converters.get(column - width);
  return isCallable(converters) ? converters : undefined;
}

/** Reads one column. `unreadable` decides about each cell that is not an element of the dtype. */
function* readColumn(
  rows: readonly Row[],
  column: number,
  dtype: DataType,
  converter: Value | undefined,
  unreadable: (cell: string, row: number) => Element,
): Task<NDArray> {
  const result = allocate(dtype.itemsize === 0 ? object : dtype, [rows.length]);
  for (const [index, { cells }] of rows.entries()) {
    const cell = cells.at(column) as string;
    const element = converter
      ? toElement(yield* call(converter, [cell]), result.dtype)
      : readCell(cell, dtype);
    result.storage.set(index, element === undefined ? unreadable(cell, index) : element);
    if (isPauseDue(10)) yield;
  }
  return cast(result, dtype);
}

function* sideBySide(columns: readonly NDArray[], dtype: DataType): Task<NDArray> {
  return columns.length > 0 ? yield* stack(columns, 1) : allocate(dtype, [0, 1]);
}

function finished(table: NDArray, leastRank: number, unpacks: boolean): NDArray {
  const squeezed = table.shape.filter((length) => length !== 1);
  const shaped = leastRank === 2 ? table : reshape(table, squeezed.length < leastRank ? [1] : squeezed);
  return unpacks ? transpose(shaped) : shaped;
}

function columnsOf(chosen: Value, width: number): number[] {
  return chosen === null ? Array.from({ length: width }, (_, column) => column) : asIntegers(chosen);
}

function cellsWanted(chosen: Value, width: number): { columns: number[]; width?: number } {
  return { columns: columnsOf(chosen, width), width: chosen === null ? width : undefined };
}

function misfit({ cells }: Row, chosen: Value, columns: readonly number[]): boolean {
  return chosen === null
    ? cells.length !== columns.length
    : columns.some((column) => cells.at(column) === undefined);
}

function* loadtxt(
  file: Value,
  wanted: DataType | null,
  comments: Value,
  delimiter: Value,
  converters: Value,
  skippedLines: number,
  chosen: Value,
  unpacks: boolean,
  leastRank: number,
  _encoding: Value,
  limit: number | null,
  quoteMark: string | null,
): Task<NDArray> {
  const dtype = wanted ?? float64;
  const [text, name] = [yield* textOf(file), yield* nameOf(file)];
  const dialect: Dialect = { delimiter, comments, quote: quoteMark, skippedLines };
  const first =
    quoteMark === null && converters === null && limit === null && (yield* firstRow(text, name, dialect));
  const plain = first && (yield* plainTable(text, dialect, dtype, cellsWanted(chosen, first.cells.length)));
  if (plain) return markFrom(name, finished(plain, leastRank, unpacks));
  const rows = yield* rowsOf(text, name, dialect, limit ?? Infinity);
  if (rows.length === 0) warnUser(`loadtxt: input contained no data: "${name ?? "lines"}"`);
  const width = rows[0]?.cells.length ?? 0;
  const columns = columnsOf(chosen, width);
  const failure = (message: string, { line }: Row, hint?: string): PyException =>
    valueError(message, { hint: `See line ${line}${name ? ` of ${name}` : ""}.${hint ? ` ${hint}` : ""}` });
  const unreadable = (cell: string, row: number, column: number): PyException => {
    const blank = "The cell is blank: np.genfromtxt reads a blank as NaN.";
    const header =
      row === 0 ? `If that line is a header or a title, pass skiprows=${rows[0].line}.` : undefined;
    const message = `could not convert string ${quote(cell)} to ${dtype.name} at row ${row}, column ${column + 1}.`;
    return failure(message, rows[row], savingHint(cell, text, dialect) ?? (cell.trim() ? header : blank));
  };
  // A title is narrower than the table, but what is wrong with it is that it is text.
  const odd = rows.findIndex((row) => misfit(row, chosen, columns));
  const arrays: NDArray[] = [];
  for (const column of columns) {
    const fail = (cell: string, row: number): never => {
      throw unreadable(cell, row, column);
    };
    arrays.push(
      yield* readColumn(
        odd < 0 ? rows : rows.slice(0, odd),
        column,
        dtype,
        converterFor(converters, column, width),
        fail,
      ),
    );
  }
  if (odd < 0) return markFrom(name, finished(yield* sideBySide(arrays, dtype), leastRank, unpacks));
  const { cells } = rows[odd];
  const message =
    chosen === null
      ? `the number of columns changed from ${width} to ${cells.length} at row ${odd + 1}; use \`usecols\` to select a subset and avoid this error`
      : `invalid column index ${columns.find((column) => cells.at(column) === undefined)} at row ${odd + 1} with ${cells.length} columns`;
  throw failure(message, rows[odd], savingHint(cells[0], text, dialect));
}

/** The first of bool, int, float and str that holds every cell that is not missing. */
function inferType(rows: readonly Row[], column: number, missing: ReadonlySet<string>): DataType {
  const cells = rows
    .map((row) => (row.cells.at(column) as string).trim())
    .filter((cell) => !missing.has(cell));
  if (cells.every((cell) => /^(true|false)$/i.test(cell))) return bool;
  return (
    [int64, float64].find((dtype) => cells.every((cell) => readCell(cell, dtype) !== undefined)) ??
    stringType(0)
  );
}

function fieldNames(given: readonly string[], count: number): string[] {
  const seen = new Map<string, number>();
  let unnamed = 0;
  return Array.from({ length: count }, (_, index) => {
    const plain = (given[index] ?? "")
      .trim()
      .replaceAll(" ", "_")
      .replace(/[~!@#$%^&*()\-=+\\|\]}[{';:/?.>,<"]/g, "");
    const name = plain.replace(/^(return|file|print)$/, "$1_") || `f${unnamed++}`;
    const earlier = seen.get(name) ?? 0;
    seen.set(name, earlier + 1);
    return earlier > 0 ? `${name}_${earlier}` : name;
  });
}

function textsOf(value: Value): string[] {
  if (value instanceof PyDict) throw unsupported("A dict of missing values");
  return value === null
    ? []
    : (itemsOf(value)?.map((item) => asString(item)) ?? asString(value).split(",")).map((text) =>
        text.trim(),
      );
}

const GENERAL =
  `fname, dtype='float', comments='#', delimiter=None, skip_header: int=0, skip_footer: int=0, converters=None,
  missing_values=None, filling_values=None, usecols=None, names=None, *, autostrip: bool=False, unpack: bool=False,
  invalid_raise: bool=True, max_rows: int=None, encoding=None, ndmin: int=0, usemask=!`.replace(/\s+/g, " ");

function* genfromtxt(
  file: Value,
  wanted: Value,
  comments: Value,
  delimiter: Value,
  skippedLines: number,
  footer: number,
  converters: Value,
  missingValues: Value,
  fillers: Value,
  picked: Value,
  names: Value,
  strips: boolean,
  unpacks: boolean,
  refusesMisfits: boolean,
  limit: number | null,
  _encoding: Value,
  leastRank: number,
): Task<Value> {
  const name = yield* nameOf(file);
  const dialect: Dialect = { delimiter, comments, quote: null, skippedLines };
  let text = yield* textOf(file);
  // The line of names may be a comment.
  if (names === true && comments === "#")
    text = text.replace(new RegExp(`^((?:.*\\n){${Math.max(0, skippedLines)}}\\s*)#`), "$1");
  const first = yield* firstRow(text, name, dialect);
  const header = names === true ? (first?.cells ?? []) : textsOf(names || null);
  const width = first?.cells.length ?? 0;
  const byName = itemsOf(picked)?.map((item) =>
    typeof item === "string" ? fieldNames(header, width).indexOf(item) : item,
  );
  if (byName?.some((column, at) => column === -1 && typeof itemsOf(picked)?.[at] === "string"))
    throw valueError("usecols names a column that the header does not have");
  const chosen = byName ? new PyList(byName) : picked;
  const columns = columnsOf(chosen, width);
  const asRecords = (arrays: NDArray[]): Value => {
    for (const array of arrays) markFrom(name, array);
    if (unpacks) return new PyList(arrays);
    const fields = fieldNames(
      header.length > columns.length ? columns.map((column) => header.at(column) ?? "") : header,
      columns.length,
    );
    return new Records(new Map(fields.map((field, place) => [field, arrays[place]])));
  };

  const isPlain =
    footer === 0 && [converters, missingValues, fillers, limit].every((given) => given === null);
  if (first && isPlain && wanted !== null) {
    const body = { ...dialect, skippedLines: names === true ? first.line : skippedLines };
    const table = yield* plainTable(text, body, asDataType(wanted), {
      ...cellsWanted(chosen, width),
      allowsBlanks: true,
    });
    if (table && header.length === 0) return markFrom(name, finished(table, leastRank, unpacks));
    if (table) return asRecords(columns.map((_, place) => copy(pickAxis(table, 1, place))));
  }

  const all = (yield* rowsOf(text, name, dialect)).slice(names === true ? 1 : 0);
  const wellFormed = dropMisfits(
    all.slice(0, Math.max(0, all.length - footer)).slice(0, limit ?? Infinity),
    chosen,
    columns,
    refusesMisfits,
    (row) => savingHint(row.cells[0], text, dialect),
  );
  const rows = wellFormed.map(({ line, cells }) => ({
    line,
    cells: cells.map((cell, at) => (strips ? cell.trim() : trimmedEdge(cell, at, cells.length))),
  }));
  const missing = new Set(["", ...textsOf(missingValues)]);
  const arrays: NDArray[] = [];
  let misread: string | undefined;
  for (const [place, column] of columns.entries()) {
    const converter = converterFor(converters, column, width);
    const inferred = (): DataType => (converter ? float64 : inferType(rows, column, missing));
    const dtype = wanted === null ? inferred() : asDataType(wanted);
    const filler =
      (fillers instanceof PyDict ? fillers.get(column) : (itemsOf(fillers)?.[place] ?? fillers)) ?? null;
    const fill = (cell: string, row: number): Element => {
      if (dtype === bool) return /^true$/i.test(cell.trim());
      if (!missing.has(cell.trim()) && !isMissing(cell.trim())) {
        const where = `line ${rows[row].line}${name ? ` of ${name}` : ""}`;
        // NumPy would put NaN for every number in such a file.
        const hint = row > 0 || /\d/.test(cell) ? savingHint(cell, text, dialect) : undefined;
        if (hint)
          throw valueError(`could not convert string ${quote(cell)} to ${dtype.name} on ${where}`, { hint });
        if (dtype.isInteger && readCell(cell, float64) !== undefined)
          return toElement(new PyFloat(Number(cell)), dtype);
        misread ??= `${quote(cell)} on ${where}`;
      }
      return filler === null ? (dtype.kind === "f" ? NaN : -1) : toElement(filler, dtype);
    };
    arrays.push(yield* readColumn(rows, column, dtype, converter, fill));
  }
  if (misread) warnUser(`genfromtxt read text as a missing value, such as ${misread}`);
  const isUniform = arrays.every(({ dtype }) => dtype.kind === arrays[0].dtype.kind);
  if (header.length > 0 || !isUniform) return asRecords(arrays);
  return markFrom(name, finished(yield* sideBySide(arrays, float64), leastRank, unpacks));
}

/** NumPy strips the spaces at the ends of a line, and no others. */
function trimmedEdge(cell: string, at: number, count: number): string {
  const left = at === 0 ? cell.trimStart() : cell;
  return at === count - 1 ? left.trimEnd() : left;
}

function dropMisfits(
  rows: readonly Row[],
  chosen: Value,
  columns: readonly number[],
  refuses: boolean,
  hintFor: (row: Row) => string | undefined,
): Row[] {
  const misfits = rows.filter((row) => misfit(row, chosen, columns));
  if (misfits.length > 0) {
    const lines = misfits
      .slice(0, 20)
      .map(
        ({ line, cells }) => `\n    Line #${line} (got ${cells.length} columns instead of ${columns.length})`,
      );
    const message = `Some errors were detected !${lines.join("")}`;
    const title =
      misfits.length === rows.length - 1
        ? `If line ${rows[0].line} is a title, skip it with skip_header.`
        : undefined;
    if (refuses) throw valueError(message, { hint: hintFor(misfits[0]) ?? title });
    warnUser(message);
  }
  return rows.filter((row) => !misfit(row, chosen, columns));
}

function* savetxt(
  file: Value,
  array: NDArray,
  formats: Value,
  delimiter: string,
  newline: string,
  header: string,
  footer: string,
  comments: string,
): Task<void> {
  if (array.ndim < 1 || array.ndim > 2)
    throw valueError(`Expected 1D or 2D array, got ${array.ndim}D array instead`);
  const table = asColumns(array);
  const parts = (itemsOf(formats) ?? [formats]).map((format) => asString(format, "fmt"));
  const template = (
    parts.length === 1 && parts[0].split("%").length === 2 ? new Array(table.shape[1]).fill(parts[0]) : parts
  ).join(delimiter);
  const remark = (text: string): string =>
    text ? comments + text.replaceAll("\n", `\n${comments}`) + newline : "";
  let text = remark(header);
  for (const row of arrayRows(table)) {
    text += asString(yield* settle(operate("%", template, new PyTuple(arrayRows(row as NDArray))))) + newline;
    checkCharacters(text.length);
    if (isPauseDue(100 * table.shape[1])) yield;
  }
  text += remark(footer);
  const takesBytes = pathOf(file) !== undefined || /^(BytesIO|Buffered)/.test(typeOf(file).name);
  yield* takesBytes ? writeBytes(file, new TextEncoder().encode(text)) : callMethod(file, "write", [text]);
}

/** Of one file. Every edit of the arguments makes another. */
const MAX_READINGS = 4;

/** The arrays that each file has given, by the arguments. The page keeps a file's bytes from one run to the next. */
const remembered = new WeakMap<Uint8Array, Map<string, Table>>();

type Table = NDArray | Records;

function copyFrom(path: string, table: Table): Table {
  if (table instanceof NDArray) return markFrom(path, copy(table));
  return new Records(
    new Map([...table.fields].map(([field, column]) => [field, markFrom(path, copy(column))])),
  );
}

/** Spares a rerun from parsing again, unless the reading warned or ran the program's own code. */
function memoised(name: string, read: (file: Value, ...options: never[]) => Task<Value>): NativeBody {
  return function* (file: Value, ...options: Value[]) {
    const path = pathOf(file);
    const parse = (): Task<Value> => read(file, ...(options as never[]));
    if (
      path === undefined ||
      options.some((option) => option instanceof PyDict || (isCallable(option ?? null) && !dtypeOf(option)))
    )
      return yield* parse();
    const bytes = currentRun().files.require(path);
    const key = name + (yield* repr(new PyTuple(options.map((option) => option ?? null))));
    const known = remembered.get(bytes) ?? new Map<string, Table>();
    remembered.set(bytes, known);
    const earlier = known.get(key);
    if (earlier) return copyFrom(path, earlier);
    const warnings = warningCount;
    const result = yield* parse();
    if ((result instanceof NDArray || result instanceof Records) && warnings === warningCount) {
      if (known.size === MAX_READINGS) known.clear();
      known.set(key, copyFrom(path, result));
    }
    return result;
  };
}

export const routines: Routines = {
  "loadtxt(fname, dtype: dtype=None, comments='#', delimiter=None, converters=None, skiprows: int=0, usecols=None, unpack: bool=False, ndmin: int=0, encoding=None, max_rows: int=None, *, quotechar: str=None)":
    memoised("loadtxt", loadtxt),
  [`genfromtxt(${GENERAL})`]: memoised("genfromtxt", genfromtxt),
  "savetxt(fname, X: array, fmt='%.18e', delimiter: str=' ', newline: str='\n', header: str='', footer: str='', comments: str='# ', encoding=None)":
    savetxt,
};

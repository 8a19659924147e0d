/** Numbers as spreadsheets write them, with either decimal mark. */

export type DecimalMark = "." | ",";

const MISSING = /^(|nan|na|n\/a|#n\/a|null|none)$/i;
const INFINITE = /^[+-]?inf(inity)?$/i;

/** With a point as the decimal mark. Thousands may be grouped by commas, spaces or apostrophes. */
const WRITTEN = /^[+-]?(\d+\.?\d*|\.\d+|[1-9]\d{0,2}([,\s'’])\d{3}(\2\d{3})*(\.\d*)?)(e[+-]?\d+)?$/i;

export function isMissing(cell: string): boolean {
  return MISSING.test(cell);
}

/** The value of a trimmed cell if this is the file's decimal mark, or `undefined` if it is then no number. */
export function readNumber(cell: string, mark: DecimalMark): number | undefined {
  const signed = cell.replace("−", "-");
  const text = mark === "." ? signed : signed.replace(/[.,]/g, (found) => (found === "," ? "." : ","));
  if (WRITTEN.test(text)) return Number(text.replace(/[,\s'’]/g, ""));
  return INFINITE.test(text) ? (text.startsWith("-") ? -Infinity : Infinity) : undefined;
}

export function isNumber(cell: string): boolean {
  return (readNumber(cell, ".") ?? readNumber(cell, ",")) !== undefined;
}

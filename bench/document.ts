// Each group's figures as Markdown, and their place in the manual.
import { readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { markdownTable } from "markdown-table";
import { comparison, duration, type Figures, judge, type Row, type Table } from "./row.ts";

const MANUAL = "docs/performance.md";
const QUANTITY = /^([\d,.]+ ?[\w%]*|\de-\d+)?$/;

const COLUMNS: Record<string, (row: Row) => string | undefined> = {
  Work: ({ name }) => name,
  Time: ({ ms }) => duration(ms),
  Beside: ({ baseline }) => baseline?.name,
  "Its time": ({ baseline }) => baseline && duration(baseline.ms),
  "Placemat is": ({ ms, baseline }) => baseline && comparison(baseline.ms / ms),
  Goal: judge,
  Note: ({ note }) => note,
};

function tableOf(rows: readonly Row[]): Table {
  return {
    head: Object.keys(COLUMNS),
    body: rows.map((row) => Object.values(COLUMNS).map((cell) => cell(row) ?? "")),
  };
}

/** Its paragraphs. Empty columns are left out. */
function tableText({ caption, head, body }: Table): string[] {
  const columns = [...head.keys()].filter((column) => body.some((cells) => cells[column]));
  const align = columns.map((column) => (body.every((cells) => QUANTITY.test(cells[column])) ? "r" : ""));
  const lines = [head, ...body].map((cells) => columns.map((column) => cells[column]));
  return [...(caption ? [caption] : []), ...(columns.length > 0 ? [markdownTable(lines, { align })] : [])];
}

export function markdown(group: string, figures: Figures): string {
  const rows = figures.filter((entry) => "ms" in entry);
  const tables = [...(rows.length > 0 ? [tableOf(rows)] : []), ...figures.filter((entry) => "head" in entry)];
  const machine = `${cpus().length} cores of ${cpus()[0].model.trim()}, with Node ${process.versions.node}`;
  return [...tables.flatMap(tableText), `From \`npm run bench -- ${group}\`, on ${machine}.`].join("\n\n");
}

/** Replaces what stands between the group's markers. */
export function publish(group: string, text: string): void {
  const [opening, closing] = [`<!-- bench: ${group} -->`, "<!-- /bench -->"];
  const manual = readFileSync(MANUAL, "utf8");
  const start = manual.indexOf(opening);
  const end = manual.indexOf(closing, start);
  if (start < 0 || end < 0) throw new Error(`${MANUAL} needs the lines ${opening} and ${closing}.`);
  writeFileSync(MANUAL, `${manual.slice(0, start)}${opening}\n\n${text}\n\n${manual.slice(end)}`);
}

import type { Diagnostic, Span } from "#ir/diagnostic.ts";

/** A span's source as the user knows it. */
export interface Named {
  readonly file: string;
  readonly text: string;
  /** As in "cell 3", for a notebook, whose lines are counted within each cell. */
  readonly part?: string;
}

export type Namer = (source: string) => Named;

/** A longer line is shown only around the place. */
const MAX_QUOTED = 160;

/** Both from 1. Columns count code points. */
export function positionOf(text: string, offset: number): { line: number; column: number } {
  const lines = text.slice(0, offset).split("\n");
  return { line: lines.length, column: [...lines[lines.length - 1]].length + 1 };
}

/** Text from a program must not be able to drive the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "\ufffd");
}

function entry(label: string, message: string, at: Span, name: Namer): string {
  const { file, text, part } = name(at.source);
  const { line, column } = positionOf(text, at.start);
  const characters = [...text.split("\n", line)[line - 1]];
  const from = characters.length > MAX_QUOTED ? Math.max(column - 1 - MAX_QUOTED / 2, 0) : 0;
  const quoted = characters.slice(from, from + MAX_QUOTED);
  const indent = quoted
    .slice(0, column - 1 - from)
    .join("")
    .replace(/[^\t]/gu, " ");
  const width = Math.min([...text.slice(at.start, at.end)].length, quoted.length - indent.length);
  const marker = `${indent}^${"~".repeat(Math.max(width - 1, 0))}`;
  return `${file}:${line}:${column}: ${label}: ${message}${part ? ` (${part})` : ""}\n    ${quoted.join("")}\n    ${marker}\n`;
}

export function formatDiagnostic(
  { severity, message, at, notes = [], hint }: Diagnostic,
  name: Namer,
): string {
  const entries = [
    entry(severity, message, at, name),
    ...notes.map((note) => entry("note", note.message, note.at, name)),
  ];
  return printable(entries.join("") + (hint ? `hint: ${hint}\n` : ""));
}

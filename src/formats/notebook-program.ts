// A notebook's code as plain Python, without the lines that only IPython understands.
import type { Diagnostic } from "#ir/diagnostic.ts";
import type { Notebook } from "./notebook.ts";

/** What decides whether a line begins a statement: strings, comments, escapes, brackets and line ends. */
export const LEXEME = /("""|''')(?:\\.|[^\\])*?\1|(["'])(?:\\.|[^\\\n])*?\2|#[^\n]*|\\.|[()[\]{}\n]/gs;

/** `%magic`, `!command`, `name = !command`, `?name` and `name?`, with their continuation lines. */
const MAGIC =
  /([ \t]*)((?:(?:\w+[ \t]*=[ \t]*)?(?:%+[a-z]|![^=\n])|\?)(?:\\\n|.)*|[\w.]+\?\??(?=[ \t]*$))/imy;

/** Magics that only watch or quieten the Python that follows them. */
const WRAPS_CELL = /^%%(?:time|timeit|capture|prun)\b/;
const WRAPS_STATEMENT = "%time ";

export interface Magic {
  readonly start: number;
  readonly text: string;
  readonly isIndented: boolean;
}

export interface Program {
  readonly cells: readonly { readonly id: string; readonly source: string }[];
  readonly notices: readonly Diagnostic[];
}

function findMagics(source: string): Magic[] {
  const magics: Magic[] = [];
  const lexeme = new RegExp(LEXEME);
  let position: number | undefined = 0;
  while (position !== undefined) {
    MAGIC.lastIndex = position;
    const match = MAGIC.exec(source);
    if (match) {
      const [, indent, line] = match;
      const start: number = position + indent.length;
      const text = line.startsWith("%%") && !WRAPS_CELL.test(line) ? source.slice(start) : line;
      const skipped = text.startsWith(WRAPS_STATEMENT) ? WRAPS_STATEMENT : text;
      magics.push({ start, text: skipped, isIndented: indent !== "" });
      position = start + skipped.length;
    }
    lexeme.lastIndex = position;
    position = nextStatement(source, lexeme);
  }
  return magics;
}

function nextStatement(source: string, lexeme: RegExp): number | undefined {
  let depth = 0;
  for (let match = lexeme.exec(source); match; match = lexeme.exec(source)) {
    if ("([{".includes(match[0])) depth += 1;
    else if (")]}".includes(match[0])) depth -= 1;
    else if (match[0] === "\n" && depth <= 0) return lexeme.lastIndex;
  }
  return undefined;
}

function replaceMagics(source: string, replacement: (magic: Magic) => string): string {
  let result = "";
  let position = 0;
  for (const magic of findMagics(source)) {
    result += source.slice(position, magic.start) + replacement(magic);
    position = magic.start + magic.text.length;
  }
  return result + source.slice(position);
}

/** For a `.py` file, which Python itself must be able to run. */
export function commentOutMagics(source: string): string {
  return replaceMagics(source, ({ text, isIndented }) =>
    text === WRAPS_STATEMENT ? "" : (isIndented ? "pass  " : "") + text.replace(/^/gm, "# "),
  );
}

/** Python of the same length that does nothing, so that every span still fits the cell's own text. */
function blank({ text, isIndented }: Magic): string {
  if (text === WRAPS_STATEMENT) return "if 1: ";
  const spaces = text.replace(/[^\n]/g, " ");
  return isIndented ? `0${spaces.slice(1)}` : spaces;
}

export function programOf(notebook: Pick<Notebook, "cells">): Program {
  const notices: Diagnostic[] = [];
  const cells = notebook.cells
    .filter((cell) => cell.kind === "code")
    .map(({ id, source }) => ({
      id,
      source: replaceMagics(source, (magic) => {
        notices.push(notice(id, magic));
        return blank(magic);
      }),
    }));
  return { cells, notices };
}

function notice(source: string, { start, text }: Magic): Diagnostic {
  const line = text.split("\n")[0].trimEnd();
  const name = /^(?:\w+\s*=\s*)?(%+\w+)/.exec(line)?.[1];
  let message = "Skipped this line: Placemat has no shell.";
  if (name?.startsWith("%%") && !WRAPS_CELL.test(name)) message = `Skipped this cell: ${name} needs IPython.`;
  else if (name) message = `Skipped ${name}: magics need IPython.`;
  else if (!line.includes("!")) message = "Skipped this line: asking for help with ? needs IPython.";
  return {
    severity: "warning",
    code: "skipped-magic",
    message,
    at: { source, start, end: start + line.length },
  };
}

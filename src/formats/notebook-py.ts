// Notebooks as Python scripts, in the "percent" format of Jupytext, VS Code and Spyder.
import { type Cell, DEFAULT_SEED, identify, type Notebook, type UnidentifiedCell } from "./notebook.ts";
import { commentOutMagics, LEXEME } from "./notebook-program.ts";

const MARKER = /^# ?%%(?![\w%])/;
const KIND = /\[(markdown|md|raw)\]/;
const SEED_LINE = /(?<=^|\n)# placemat: seed=(\d{1,15})\n*$/;

export function readPy(script: string): Notebook {
  const seed = SEED_LINE.exec(script);
  const text = seed ? script.slice(0, seed.index) : script;
  // Reading whole lexemes passes over a marker that is inside a string.
  const markers: RegExpExecArray[] = [];
  for (const match of text.matchAll(LEXEME)) {
    if (MARKER.test(match[0]) && (match.index === 0 || text[match.index - 1] === "\n")) markers.push(match);
  }
  const preamble = trimBlankLines(text.slice(0, markers[0]?.index));
  const cells = markers.flatMap((marker, position) =>
    readCell(
      marker[0],
      trimBlankLines(text.slice(marker.index + marker[0].length, markers[position + 1]?.index)),
    ),
  );
  return {
    cells: identify(preamble === "" ? cells : [{ kind: "code", source: preamble }, ...cells]),
    seed: seed ? Number(seed[1]) : DEFAULT_SEED,
  };
}

function trimBlankLines(text: string): string {
  const lines = text.split("\n");
  const isFilled = (line: string): boolean => line.trim() !== "";
  return lines.slice(lines.findIndex(isFilled), lines.findLastIndex(isFilled) + 1).join("\n");
}

function readCell(marker: string, body: string): UnidentifiedCell[] {
  const title = marker.replace(MARKER, "").replace(KIND, "").trim();
  const titled = title === "" ? {} : { title };
  const tag = KIND.exec(marker)?.[1];
  if (!tag) return [{ kind: "code", source: body, ...titled }];

  const kind = tag === "raw" ? "raw" : "markdown";
  const quoted = /^r?("""|''')(.*?)\1/s.exec(body);
  const end = quoted ? quoted[0].length : (/^(?!#|\s*?$)/m.exec(body)?.index ?? body.length);
  const source = trimBlankLines(quoted ? quoted[2] : body.slice(0, end).replace(/^# ?/gm, ""));
  // Python runs whatever follows the text, marker or no marker.
  const code = trimBlankLines(body.slice(end));
  const cell: UnidentifiedCell = { kind, source, ...titled };
  return code === "" ? [cell] : [cell, { kind: "code", source: code }];
}

export function writePy({ cells, seed }: Notebook): string {
  const isScript = cells.length === 1 && cells[0].kind === "code" && !cells[0].title;
  const parts = cells.map((cell) => (isScript ? bodyOf(cell) : `${markerOf(cell)}\n${bodyOf(cell)}`));
  if (seed !== DEFAULT_SEED) parts.push(`# placemat: seed=${seed}`);
  return `${parts.map(trimBlankLines).join("\n\n")}\n`;
}

function markerOf({ kind, title }: Cell): string {
  return ["# %%", title?.replace(/\s+/g, " "), kind !== "code" && `[${kind}]`].filter(Boolean).join(" ");
}

function bodyOf({ kind, source }: Cell): string {
  if (kind === "code") return commentOutMagics(source);
  // Markdown reads \% as %, and the escape keeps such a line from starting a cell.
  const lines = source.split("\n").map((line) => line.replace(/^%%/, "\\%%"));
  return lines.map((line) => (line === "" ? "#" : `# ${line}`)).join("\n");
}

// Writes pragmas into a kernel's Python source.
import type { Fix, Span } from "#ir/diagnostic.ts";
import type { Memory } from "#ir/loops/kernel.ts";
import type { Directive, Pragma } from "#ir/loops/pragmas.ts";
import type { Change } from "./build/directives.ts";
import type { Subject } from "./subject.ts";

export type Edit = Omit<Fix, "title">;

/** The text of each cell or file, by its spans' `source`. */
export type Sources = ReadonlyMap<string, string>;

/** A string, a comment, or one character. */
const TOKEN = /("""|''')[\s\S]*?\1|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*|[\s\S]/y;
const IMPORTS_PRAGMA = /^[ \t]*from\s+pylog\s+import\s+(?:\*|\([^)]*\bpragma\b|.*\bpragma\b)/m;
const IMPORTS_PYLOG = /^[ \t]*import\s+pylog(?:\s+as\s+(\w+))?\s*(?:#.*)?$/m;

/** What names an array in the source: PyLog's copy of a parameter goes by the parameter's name. */
export function sourceName({ name }: Memory): string {
  return name.replace(/_buffer$/, "");
}

function textOf(directive: Directive): string {
  switch (directive.kind) {
    case "pipeline":
      return directive.off ? "pipeline off" : "pipeline";
    case "unroll":
      return directive.factor ? `unroll factor=${directive.factor}` : "unroll";
    case "array_partition": {
      const { memory, type, factor, dim } = directive;
      return `array_partition variable=${sourceName(memory)} ${type}${factor ? ` factor=${factor}` : ""} dim=${dim}`;
    }
    case "dependence":
      return `dependence variable=${sourceName(directive.memory as Memory)} inter false`;
    default:
      throw new Error(`No fix writes ${directive.kind}.`);
  }
}

/** Just past the first of these characters that is outside brackets, strings and comments. */
function pastNext(text: string, from: number, wanted: string): number {
  let depth = 0;
  TOKEN.lastIndex = from;
  for (let token = TOKEN.exec(text)?.[0]; token; token = TOKEN.exec(text)?.[0]) {
    if (token === "\\") TOKEN.lastIndex += text.startsWith("\r\n", TOKEN.lastIndex) ? 2 : 1;
    else if (token === wanted && depth === 0) return TOKEN.lastIndex;
    else if (token.length === 1) depth += Number("([{".includes(token)) - Number(")]}".includes(token));
  }
  return text.length;
}

/** Where a line can be added, and how it is indented there. */
interface Opening {
  readonly source: string;
  readonly offset: number;
  readonly indent: string;
}

/** At the top of the body of the `for`, `while` or `def` that the span starts with, below any docstring. */
function topOfBody({ source, start }: Span, text: string): Opening | undefined {
  const keyword = /^(?:\s*@[^\n]*(?:\n(?!\s*def\b)[^\n]*)*\n\s*)?(?:for|while|def)\b/.exec(text.slice(start));
  if (!keyword) return undefined;
  const colon = pastNext(text, start + keyword[0].length, ":");
  const [gap, indent] = /^[ \t]*(?:#.*)?\r?\n(?:[ \t]*(?:#.*)?\r?\n)*([ \t]+)/.exec(text.slice(colon)) ?? [];
  if (gap === undefined) return undefined;
  const isDocumented = /["']/.test(text[colon + gap.length]);
  return { source, indent, offset: pastNext(text, isDocumented ? colon + gap.length : colon, "\n") };
}

/** Below the statement that names a local array, or that buffers a parameter. */
function belowDefinition(memory: Memory, { source, start, end }: Span, text: string): Opening | undefined {
  const name = sourceName(memory);
  const found =
    /^\w+$/.test(name) &&
    new RegExp(`^([ \\t]+)${name}[ \\t]*(?::[^=\\n]+)?=(?!=)`, "m").exec(text.slice(start, end));
  return found ? { source, indent: found[1], offset: pastNext(text, start + found.index, "\n") } : undefined;
}

export class PragmaWriter {
  /** How the program spells the function, if it has imported it. */
  private readonly spelling?: string;

  constructor(
    private readonly subject: Subject,
    private readonly sources: Sources,
  ) {
    const all = [...sources.values()].join("\n");
    const module = IMPORTS_PYLOG.exec(all);
    this.spelling = IMPORTS_PRAGMA.test(all)
      ? "pragma"
      : module
        ? `${module[1] ?? "pylog"}.pragma`
        : undefined;
  }

  /** Nothing if one has no place in the text, as in a loop that the source only implies. */
  edits(changes: readonly Change[]): Edit[] | undefined {
    const edits = new Map<string, Edit>();
    for (const change of changes) {
      const edit = this.edit(change);
      if (!edit) return undefined;
      // Inlined calls of one function share their text.
      const key = `${edit.at.source} ${edit.at.start}`;
      const earlier = edits.get(key)?.replacement ?? "";
      if (!earlier.includes(edit.replacement))
        edits.set(key, { ...edit, replacement: earlier + edit.replacement });
    }
    const { at } = this.subject;
    if (this.spelling || !at || edits.size === 0) return [...edits.values()];
    return [
      { at: { source: at.source, start: 0, end: 0 }, replacement: "from pylog import pragma\n" },
      ...edits.values(),
    ];
  }

  private edit({ directive, loop }: Change): Edit | undefined {
    const call = `${this.spelling ?? "pragma"}("HLS ${textOf(directive)}")`;
    const isRival = (pragma: Pragma): boolean =>
      pragma.kind === directive.kind &&
      (!("memory" in pragma && "memory" in directive) || pragma.memory === directive.memory) &&
      (!("dim" in pragma && "dim" in directive) || pragma.dim === directive.dim);
    const rival = (loop ? loop.pragmas : this.subject.pragmas)?.findLast(isRival);
    const written = rival && this.sources.get(rival.at.source)?.slice(rival.at.start, rival.at.end);
    if (rival && written && /^[\w.]*pragma\b/.test(written)) return { at: rival.at, replacement: call };

    const at = loop ? loop.at : this.subject.at;
    const text = at && this.sources.get(at.source);
    if (!at || text === undefined) return undefined;
    const isParameter = "memory" in directive && this.subject.arrays.has(directive.memory as Memory);
    const opening =
      directive.kind === "array_partition" && !isParameter
        ? belowDefinition(directive.memory, at, text)
        : topOfBody(at, text);
    if (!opening) return undefined;
    const { source, offset, indent } = opening;
    const newline = text.includes("\r\n") ? "\r\n" : "\n";
    return { at: { source, start: offset, end: offset }, replacement: `${indent}${call}${newline}` };
  }
}

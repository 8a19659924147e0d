import { type Diagnostic, DiagnosticError, type Span } from "#ir/diagnostic.ts";
import type { Source } from "./parse.ts";

function describe(message: string, at: Span, hint?: string): Diagnostic {
  const type = /indent/.test(message) ? "IndentationError" : "SyntaxError";
  return {
    severity: "error",
    code: "syntax-error",
    message: `${type}: ${message}`,
    at,
    ...(hint && { hint }),
  };
}

export function syntaxError(message: string, at: Span, hint?: string): DiagnosticError {
  return new DiagnosticError(describe(message, at, hint));
}

export function unsupportedSyntax(what: string, at: Span): DiagnosticError {
  return new DiagnosticError({
    severity: "error",
    code: "unsupported",
    message: `${what} is not supported in Placemat.`,
    at,
  });
}

/** Comments, whole strings, the opening quotes of unfinished ones, brackets, and characters that Python never uses. */
const LEXEMES =
  /#.*|"""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?'''|(?!""")"(?:\\\r?[\s\S]|[^\\"\n])*"|(?!''')'(?:\\\r?[\s\S]|[^\\'\n])*'|(?<quote>"""|'''|["'])|(?<bracket>[()[\]{}])|(?<stray>[$?`]|[^\p{ASCII}\p{ID_Continue}\ufeff])/gu;

const LOOKALIKES = new Map(
  Object.entries({ "“": '"', "”": '"', "‘": "'", "’": "'", "−": "-", "–": "-", "×": "*", "\u00a0": " " }),
);

/** A fault in the quotes, brackets or characters. The parser notices these late, or with no position. */
function lexicalFault(source: Source): Diagnostic | undefined {
  const open: { text: string; at: Span }[] = [];
  for (const { 0: text, index, groups } of source.text.matchAll(LEXEMES)) {
    const at = { source: source.id, start: index, end: index + text.length };
    if (groups?.quote)
      return describe(`unterminated ${text.length > 1 ? "triple-quoted " : ""}string literal`, at);
    if (groups?.stray) {
      const code = (text.codePointAt(0) as number).toString(16).toUpperCase().padStart(4, "0");
      const diagnostic = describe(`invalid character '${text}' (U+${code})`, at);
      const replacement = LOOKALIKES.get(text);
      if (!replacement) return diagnostic;
      const title = `Use a plain ${replacement === " " ? "space" : replacement}`;
      return { ...diagnostic, hint: `${title}.`, fix: { title, at, replacement } };
    }
    if (!groups?.bracket) continue;
    if ("([{".includes(text)) {
      open.push({ text, at });
      continue;
    }
    const opener = open.pop();
    if (!opener) return describe(`unmatched '${text}'`, at);
    if ("([{".indexOf(opener.text) !== ")]}".indexOf(text)) {
      const message = `closing parenthesis '${text}' does not match opening parenthesis '${opener.text}'`;
      return { ...describe(message, at), notes: [{ message: "It was opened here.", at: opener.at }] };
    }
  }
  const unclosed = open.pop();
  return unclosed && describe(`'${unclosed.text}' was never closed`, unclosed.at);
}

const REWORDINGS: readonly (readonly [RegExp, string])[] = [
  [/^Indentation error.*/, "unindent does not match any outer indentation level"],
  [/^Expected indented block/, "expected an indented block"],
  [/^Expected '[)\]}]'.*/, "invalid syntax. Perhaps you forgot a comma?"],
  [/^Unexpected token in expression/, "invalid syntax"],
  [/^Cannot convert .* to a BigInt/, "invalid number literal"],
];

type ParserError = Error & {
  lineno?: number;
  col_offset?: number;
  end_lineno?: number;
  end_col_offset?: number;
};

export function explainSyntaxError(
  source: Source,
  error: ParserError,
  locate: (line: number, column: number) => number,
): Diagnostic {
  const [, reason, line = "1", column] = /^(.*?)(?: at line (\d+)(?:, column (\d+))?)?$/s.exec(
    error.message,
  ) as string[];
  let start = locate(Number(line), Number(column ?? 0));
  const fault = lexicalFault(source);
  if (fault && (error.lineno === undefined || fault.at.start <= start)) return fault;

  const { text } = source;
  if (reason.startsWith("Cannot convert")) start = Math.max(0, text.indexOf(reason.split(" ")[2]));
  if (reason.startsWith("cannot assign")) start = locate(Number(line), 0);
  if (column === undefined || /indent|^cannot assign/.test(reason))
    start += text.slice(start).search(/[^ \t]|$/);
  // At the end of the text there is nothing to underline, so point at the last thing typed.
  if (text.slice(start).trim() === "") start = Math.max(0, text.trimEnd().length - 1);
  else if (/[\r\n]/.test(text[start])) start = Math.max(0, text.slice(0, start).trimEnd().length - 1);
  const end = start + (/^(?:\w+|.)/u.exec(text.slice(start))?.[0].length ?? 0);
  const reworded = REWORDINGS.reduce(
    (message, [pattern, wording]) => message.replace(pattern, wording),
    reason,
  );
  const message = reworded[0].toLowerCase() + reworded.slice(1);
  return describe(
    message,
    { source: source.id, start, end },
    hintFor(text.slice(0, start), text.slice(start)),
  );
}

function hintFor(before: string, after: string): string | undefined {
  const line = before.slice(before.lastIndexOf("\n") + 1);
  if (/^\s*print\s+$/.test(line)) return "Call print with parentheses: print(...).";
  if (/^\s*(if|elif|while)\b/.test(line) && /^=(?!=)/.test(after))
    return "To compare, write == instead of =.";
  if (/\belse\s+$/.test(line) && /^if\b/.test(after)) return "Write elif instead of else if.";
  return undefined;
}

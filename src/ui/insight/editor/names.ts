// Finds the library name at a caret. The text is half typed, so this reads it by pattern and not with the parser.
import { tokenizeLine } from "#ui/editor/python-tokens.ts";

const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const DOTTED = String.raw`${NAME}(?:\.${NAME})*`;
const IMPORT = new RegExp(
  String.raw`^[ \t]*(?:from[ \t]+(${DOTTED})[ \t]+)?import[ \t]+(\([^)]*\)|.*)`,
  "gmu",
);
const IMPORTED = new RegExp(String.raw`(${DOTTED})(?:\s+as\s+(${NAME}))?`, "gu");
const INSTANCE = new RegExp(String.raw`^[ \t]*(${NAME})[ \t]*=[ \t]*(${DOTTED})\(`, "gmu");
const TRAILING_NAME = /(?<![\p{L}\p{N}_.)\]])[\p{L}_][\p{L}\p{N}_.]*$/u;
const KEYWORD = new RegExp(String.raw`^\s*(${NAME})\s*=(?!=)`, "u");
/** No dotted name is longer, and it keeps the search for one short. */
const MAX_NAME_LENGTH = 200;

/** The text with its strings and comments blanked, so that what is in them counts for nothing. */
export function codeOf(text: string): string {
  let open = "";
  const lines = text.split("\n").map((line) => {
    const { tokens, open: stillOpen } = tokenizeLine(line, open);
    open = stillOpen;
    const pieces = tokens.map(({ start, kind }, position) => {
      const piece = line.slice(start, tokens[position + 1]?.start);
      return kind === "string" || kind === "comment" ? " ".repeat(piece.length) : piece;
    });
    return pieces.join("");
  });
  return lines.join("\n");
}

/** The full name of a dotted name, by the program's imports. A variable that a call made stands for the callee. */
export function resolveName(code: string, dotted: string): string | undefined {
  const meanings = new Map<string, string>();
  const expand = (name: string): string | undefined => {
    const [first, ...rest] = name.split(".");
    return meanings.has(first) ? [meanings.get(first), ...rest].join(".") : undefined;
  };
  for (const [, from, list] of code.matchAll(IMPORT)) {
    for (const [, name, alias] of list.matchAll(IMPORTED)) {
      const [top] = name.split(".");
      meanings.set(alias ?? top, from ? `${from}.${name}` : alias ? name : top);
    }
  }
  for (const [, variable, callee] of code.matchAll(INSTANCE)) {
    const made = expand(callee);
    if (made && /\.\p{Lu}[^.]*$/u.test(made)) meanings.set(variable, made);
  }
  return expand(dotted);
}

/** The dotted name that this code ends in, perhaps with a dot at its end. */
export function trailingName(code: string): string | undefined {
  return TRAILING_NAME.exec(code.slice(-MAX_NAME_LENGTH))?.[0];
}

export interface OpenCall {
  readonly callee: string;
  /** How many arguments come before the one being typed, and its keyword if it has one. */
  readonly position: number;
  readonly keyword?: string;
}

/** The innermost call that this code leaves open. */
export function openCall(code: string): OpenCall | undefined {
  let depth = 0;
  let position = 0;
  let argumentStart: number | undefined;
  for (let at = code.length - 1; at >= 0; at--) {
    const character = code[at];
    if (")]}".includes(character)) depth++;
    else if (depth > 0) depth -= Number("([{".includes(character));
    else if (character === ",") [position, argumentStart] = [position + 1, argumentStart ?? at + 1];
    else if ("([{".includes(character)) {
      const callee = character === "(" ? trailingName(code.slice(0, at)) : undefined;
      if (callee)
        return { callee, position, keyword: KEYWORD.exec(code.slice(argumentStart ?? at + 1))?.[1] };
      [position, argumentStart] = [0, undefined];
    }
  }
  return undefined;
}

/** Which of a signature's parameters an argument is for, or -1. */
export function activeParameter(parameters: readonly string[], { position, keyword }: OpenCall): number {
  if (keyword) return parameters.findIndex((parameter) => parameter.split(/[:=]/)[0] === keyword);
  let remaining = position;
  for (const [index, parameter] of parameters.entries()) {
    if (parameter === "*" || parameter.startsWith("**")) break;
    if (parameter.startsWith("*") || (parameter !== "/" && remaining-- === 0)) return index;
  }
  return -1;
}

// Python's colours, a line at a time. Both editors use this, so text looks the same before and after Monaco loads.

export const TOKEN_KINDS = ["keyword", "string", "number", "comment", "name"] as const;

export interface Token {
  readonly start: number;
  /** "name" is a decorator, or what a `def` or `class` defines. */
  readonly kind: (typeof TOKEN_KINDS)[number] | "plain";
}

const KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global
  if import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

const LEXEME =
  /(?<comment>#.*)|[rbfu]{0,2}(?<quote>"""|'''|"|')|(?<number>\.?\d(?:[\w.]|(?<=\de)[+-])*)|(?<decorator>@(?<=^\s*@)[\w.]+)|[\p{L}_][\p{L}\p{N}_]*/giu;

/** `open` is the quote of a string that runs on from the line before, and the result's is for the line after. */
export function tokenizeLine(line: string, open: string): { tokens: Token[]; open: string } {
  const tokens: Token[] = [];
  let position = 0;
  const add = (start: number, end: number, kind: Token["kind"]): void => {
    if (start > position) tokens.push({ start: position, kind: "plain" });
    tokens.push({ start, kind });
    position = end;
  };
  const addString = (start: number, from: number, quote: string): string => {
    let end = from;
    while (end < line.length && !line.startsWith(quote, end)) end += line[end] === "\\" ? 2 : 1;
    add(start, Math.min(end + quote.length, line.length), "string");
    return end >= line.length && quote.length === 3 ? quote : "";
  };

  let stillOpen = open && addString(0, 0, open);
  let previous = "";
  while (position < line.length) {
    LEXEME.lastIndex = position;
    const match = LEXEME.exec(line);
    if (!match?.groups) break;
    const { comment, quote, number, decorator } = match.groups;
    const [text] = match;
    const end = match.index + text.length;
    if (quote) stillOpen = addString(match.index, end, quote);
    else if (comment || number) add(match.index, end, comment ? "comment" : "number");
    else if (decorator || previous === "def" || previous === "class") add(match.index, end, "name");
    else
      add(match.index, end, KEYWORDS.has(text) || opensMatch(line, text, match.index) ? "keyword" : "plain");
    previous = text;
  }
  if (position < line.length) tokens.push({ start: position, kind: "plain" });
  return { tokens, open: stillOpen };
}

/** `match` and `case` are keywords only at the head of a block. */
function opensMatch(line: string, word: string, start: number): boolean {
  return (word === "match" || word === "case") && line.search(/\S/) === start && line.trimEnd().endsWith(":");
}

import { Lexer, TokenType } from "py-ast";

type Token = ReturnType<Lexer["tokenize"]>[number];

const BEFORE_STATEMENT = [TokenType.NEWLINE, TokenType.INDENT, TokenType.DEDENT, TokenType.COMMENT];

/** The `:`, or a guard's `if`, that ends what follows `match` or `case`, if that has a comma outside any brackets. */
function endOfOpenPattern(tokens: readonly Token[], start: number): Token | undefined {
  let depth = 0;
  let hasComma = false;
  for (let index = start + 1; index < tokens.length; index++) {
    const { type, value } = tokens[index];
    if (type === TokenType.STRING) continue;
    depth += Number(/^[([{]$/.test(value)) - Number(/^[)\]}]$/.test(value));
    if (depth > 0) continue;
    if (type === TokenType.NEWLINE || value === "=") return undefined;
    if (value === ":" || (value === "if" && tokens[start].value === "case"))
      return hasComma ? tokens[index] : undefined;
    hasComma ||= value === ",";
  }
  return undefined;
}

/**
 * py-ast cannot read `match a, b:` or `case a, b:`, so this brackets them. The brackets take the place of spaces,
 * or come at the end of a line, so that no other token moves.
 */
export function bracketOpenPatterns(text: string, locate: (line: number, column: number) => number): string {
  const tokens = new Lexer(text).tokenize();
  const characters = text.split("");
  for (const [index, token] of tokens.entries()) {
    const isFirst = index === 0 || BEFORE_STATEMENT.includes(tokens[index - 1].type);
    const end = isFirst && /^(match|case)$/.test(token.value) && endOfOpenPattern(tokens, index);
    if (!end) continue;
    const opening = locate(token.lineno, token.col_offset) + token.value.length;
    const closing = locate(end.lineno, end.col_offset);
    const spare = end.value === "if" ? closing - 1 : closing + 1;
    if (text[opening] !== " " || !/[ \n#]/.test(text[spare])) continue;
    characters[opening] = "(";
    if (text[spare] === " ") characters[spare] = "";
    characters[closing] = `)${text[closing]}`;
  }
  return characters.join("");
}

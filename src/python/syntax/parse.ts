/** The one place that knows py-ast's quirks. Trees that leave here have exact spans and Python values for literals. */

import {
  type ASTNode,
  type Constant,
  type Module,
  PyComplex as ParsedComplex,
  parse,
  type StmtNode,
} from "py-ast";
import { DiagnosticError, type Span } from "#ir/diagnostic.ts";
import { isStackOverflow } from "../limits.ts";
import { Ellipsis, PyBytes, PyComplex, PyFloat, type Value } from "../values.ts";
import { bracketOpenPatterns } from "./open-patterns.ts";
import { explainSyntaxError, syntaxError, unsupportedSyntax } from "./syntax-errors.ts";

/** A cell or a file. Its `id` is the `source` of its spans. */
export interface Source {
  readonly id: string;
  readonly text: string;
}

type Annotated = ASTNode & { span: Span; literal: Value };

export function spanOf(node: ASTNode): Span {
  return (node as Annotated).span;
}

export function literalOf(node: Constant): Value {
  return (node as ASTNode as Annotated).literal;
}

/** Gives a node made by the compiler the place of another. */
export function placed<Node extends ASTNode>(node: Node, at: Span): Node {
  return Object.assign(node, { span: at });
}

export function childrenOf(node: ASTNode): ASTNode[] {
  const children: ASTNode[] = [];
  if (node.nodeType === "Constant" || node.nodeType === "Name") return children;
  for (const field of Object.values(node)) {
    if (Array.isArray(field)) {
      for (const item of field) if (item?.nodeType) children.push(item);
    } else if (field?.nodeType) children.push(field);
  }
  return children;
}

/** Turns py-ast's lines and UTF-8 columns into UTF-16 offsets. */
class Positions {
  readonly hasTabs: boolean;
  private readonly lineStarts: number[];
  private readonly isAscii: boolean;
  /** The last answer, from which a later column of the same line is counted. */
  private cursor = { line: -1, column: 0, offset: 0 };

  constructor(private readonly text: string) {
    const breaks = [...text.matchAll(/\r\n?|\n/g)].map((match) => match.index + match[0].length);
    this.lineStarts = [Number(text.startsWith("\ufeff")), ...breaks];
    this.hasTabs = text.includes("\t");
    this.isAscii = !/\P{ASCII}/u.test(text);
  }

  offset(line: number, column: number): number {
    const lineStart = this.lineStarts[line - 1] ?? this.text.length;
    if (this.isAscii) return Math.min(lineStart + column, this.text.length);
    if (this.cursor.line !== line) this.cursor = { line, column: 0, offset: lineStart };
    const { cursor } = this;
    while (cursor.column > column) cursor.column -= utf8Length(this.text.charCodeAt(--cursor.offset));
    while (cursor.column < column && cursor.offset < this.text.length) {
      cursor.column += utf8Length(this.text.charCodeAt(cursor.offset++));
    }
    return cursor.offset;
  }
}

/** Each half of a surrogate pair counts as two of the pair's four bytes. */
function utf8Length(unit: number): number {
  if (unit < 0x80) return 1;
  return unit < 0x800 || (unit >= 0xd800 && unit < 0xe000) ? 2 : 3;
}

/** Throws a `DiagnosticError` for bad syntax. */
export function parseSource(source: Source): Module {
  const positions = new Positions(source.text);
  let tree: Module;
  try {
    const text = source.text
      .replace(/^\ufeff/, "")
      .replace(/\r\n?/g, "\n")
      .replace(/^\f$/gm, "");
    const inText = /^[ \t]+case /m.test(text) ? new Positions(text) : undefined;
    tree = parse(inText ? bracketOpenPatterns(text, (line, column) => inText.offset(line, column)) : text);
  } catch (error) {
    if (isStackOverflow(error)) throw error;
    const locate = (line: number, column: number): number => positions.offset(line, column);
    throw new DiagnosticError(explainSyntaxError(source, error as Error, locate));
  }
  annotate(tree, source, positions, { source: source.id, start: 0, end: source.text.length });
  return tree;
}

function annotate(node: ASTNode, source: Source, positions: Positions, outer: Span): void {
  const { lineno, col_offset: column = 0, end_lineno: endLine, end_col_offset: endColumn = 0 } = node;
  let span = outer;
  if (lineno !== undefined && node.nodeType !== "Module") {
    const start = positions.offset(lineno, column);
    span = {
      source: source.id,
      start,
      end: endLine === undefined ? start : positions.offset(endLine, endColumn),
    };
  }
  placed(node, span);
  for (const child of childrenOf(node)) {
    annotate(child, source, positions, span);
    if (child.nodeType === "Constant")
      (child as Annotated).literal = literal(child as Constant, node, source);
  }
  if (positions.hasTabs) checkTabs(node, source);
}

const DIGITS = String.raw`\d+(_\d+)*`;
const NUMBER = new RegExp(
  String.raw`^(0[box](_?[\da-f])+|(${DIGITS})?(\.(${DIGITS})?)?(e[-+]?${DIGITS})?j?)$`,
  "i",
);

function number(value: number | bigint | ParsedComplex, text: string, at: Span): Value {
  if (!NUMBER.test(text)) throw syntaxError("invalid decimal literal", at);
  if (value instanceof ParsedComplex) return new PyComplex(value.real, value.imag);
  if (/^(?!0x).*[.e]/i.test(text)) return new PyFloat(Number(value));
  if (!/^0[\d_]*[1-9]/.test(text)) return value;
  throw syntaxError(
    "leading zeros in decimal integer literals are not permitted",
    at,
    "Write octal as 0o17.",
  );
}

function literal(node: Constant, parent: ASTNode, source: Source): Value {
  const value: unknown = node.value;
  const at = spanOf(node);
  const text = source.text.slice(at.start, at.end);
  if (value === null || typeof value === "boolean") return value;
  if (typeof value !== "string") return number(value as number, text, at);
  // The text between the fields of an f-string has no quotes or prefix of its own.
  const isTemplate = parent.nodeType === "JoinedStr";
  const prefix = /^\w*/.exec(source.text.slice(spanOf(isTemplate ? parent : node).start, at.end))?.[0] ?? "";
  if (!/[rb]/i.test(prefix) && /(?<!\\)\\N\{/.test(text)) throw unsupportedSyntax("A \\N{...} escape", at);
  if (isTemplate) return value;
  if (text === "...") return Ellipsis;
  if (!/b/i.test(prefix)) return value;
  if (/\P{ASCII}/u.test(text)) throw syntaxError("bytes can only contain ASCII literal characters", at);
  return new PyBytes(Uint8Array.from(value, (character) => character.charCodeAt(0)));
}

/** py-ast takes a tab for eight spaces, where Python refuses a block whose shape depends on the width of a tab. */
function checkTabs(node: ASTNode, source: Source): void {
  const indentation = (statement: ASTNode): string | undefined => {
    const { start } = spanOf(statement);
    const before = source.text.slice(source.text.lastIndexOf("\n", start) + 1, start);
    return /^[ \t]*$/.test(before) ? before : undefined;
  };
  const { body, orelse, finalbody } = node as Partial<Extract<StmtNode, { nodeType: "Try" }>>;
  for (const block of [body, orelse, finalbody].filter(Array.isArray)) {
    const first = block.length > 0 ? indentation(block[0]) : undefined;
    const odd = block.find((statement) => (indentation(statement) ?? first) !== first);
    const isShallow = block === body && first && first.length <= (indentation(node)?.length ?? 0);
    if (odd || isShallow)
      throw syntaxError("inconsistent use of tabs and spaces in indentation", spanOf(odd ?? block[0]));
  }
}

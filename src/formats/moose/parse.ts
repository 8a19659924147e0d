// Moose's text format: all that its parser takes, and all that its printer writes.
import type { Span } from "#ir/diagnostic.ts";
import type { Task } from "#ir/task.ts";
import {
  excerpt,
  type Literal,
  type PlacementKind,
  ROLE_COUNTS,
  refuse,
  type Statement,
} from "./statement.ts";

const BLANK = /(?:\s+|\/\/.*)/y;
const NAME = /[A-Za-z_]\w*/y;
const WORD = /[\w.+-]+/y;
const TYPE = /[A-Za-z]\w*(?:<[^<>\n]*>)?/y;
const ROLE = /[^,()\n]*[^\s,()]/y;
const PLAIN_TEXT = /[^"\\\n]+/y;
const ESCAPE = /\\(?:u\{([\da-f]{1,6})\}|([nrtbf0"'\\/])|\s+)/iy;
const ESCAPED: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f", 0: "\0" };

const MAX_NESTING = 40;
const CHARACTERS_PER_PAUSE = 1 << 15;

class Parser {
  private position = 0;
  /** Where the last token ended. */
  private end = 0;
  private pauseAt = CHARACTERS_PER_PAUSE;

  constructor(
    private readonly source: string,
    private readonly text: string,
  ) {}

  *statements(): Task<Statement[]> {
    const statements: Statement[] = [];
    this.advance(0);
    while (this.position < this.text.length) {
      statements.push(yield* this.statement());
      if (this.isDue()) yield;
    }
    return statements;
  }

  private *statement(): Task<Statement> {
    const name = this.token(NAME, "the name of an op");
    this.expect("=");
    const start = this.position;
    const operator = this.token(NAME, "an operator, such as Add");
    const attributes = this.accept("{") ? yield* this.fields(0) : new Map();
    const isBare = operator.endsWith("DeriveSeed") && this.text[this.position] !== ":";
    const [operandTypes, type] = isBare ? [[], "HostSeed"] : this.signature();
    const operands = this.accept("(") ? this.sequence(NAME, "the name of an operand", ")") : [];
    const placement = this.placement();
    const at = { source: this.source, start, end: this.end };
    return { name, operator, attributes, operandTypes, type, operands, placement, at };
  }

  private signature(): [operands: string[], result: string] {
    this.expect(":");
    const isVariadic = this.accept("[");
    if (!isVariadic) this.expect("(");
    const operands = this.sequence(TYPE, "a type", isVariadic ? "]" : ")");
    this.expect("->");
    return [operands, this.token(TYPE, "the type of the result")];
  }

  private placement(): Statement["placement"] {
    const start = this.position;
    if (!this.accept("@")) this.fail("a placement, such as @Host(alice)");
    const kind = this.token(NAME, "Host, Replicated, Mirrored3 or Additive") as PlacementKind;
    const reject = (message: string): never => refuse(this.since(start), "moose-syntax", message);
    if (!Object.hasOwn(ROLE_COUNTS, kind))
      reject(`There is no placement ${excerpt(kind)}: it must be Host, Replicated, Mirrored3 or Additive.`);
    this.expect("(");
    const roles = this.sequence(ROLE, "a role", ")");
    const count = ROLE_COUNTS[kind];
    if (roles.length !== count || new Set(roles).size !== count)
      reject(`@${kind} needs ${count === 1 ? "one role" : `${count} different roles`}.`);
    return { kind, roles };
  }

  private sequence(pattern: RegExp, expected: string, close: string): string[] {
    const items: string[] = [];
    while (!this.accept(close)) {
      items.push(this.token(pattern, expected));
      this.separator(close);
    }
    return items;
  }

  private *fields(depth: number): Task<Map<string, Literal>> {
    const fields = new Map<string, Literal>();
    while (!this.accept("}")) {
      const start = this.position;
      const name = this.token(NAME, "the name of an attribute");
      if (fields.has(name)) refuse(this.since(start), "moose-syntax", `${excerpt(name)} is given twice.`);
      this.expect("=");
      fields.set(name, yield* this.literal(depth));
      // Moose's parser does not insist on the comma.
      this.accept(",");
    }
    return fields;
  }

  private *literal(depth: number): Task<Literal> {
    if (depth > MAX_NESTING) this.fail(`at most ${MAX_NESTING} levels of brackets`);
    if (this.text[this.position] === '"') return { quoted: this.string() };
    if (this.accept("[")) return { list: yield* this.literals("]", depth + 1) };
    if (this.accept("{")) return { fields: yield* this.fields(depth + 1) };
    const word = this.token(WORD, "a value");
    return this.accept("(") ? { call: word, values: yield* this.literals(")", depth + 1) } : word;
  }

  private *literals(close: string, depth: number): Task<Literal[]> {
    const items: Literal[] = [];
    while (!this.accept(close)) {
      items.push(yield* this.literal(depth));
      this.separator(close);
      if (this.isDue()) yield;
    }
    return items;
  }

  private string(): string {
    let value = "";
    for (this.position++; !this.accept('"'); ) {
      const [plain] = this.match(PLAIN_TEXT) ?? [];
      const [written, code, letter = ""] = plain ? [plain] : (this.match(ESCAPE) ?? []);
      const point = Number.parseInt(code ?? "0", 16);
      if (written === undefined || point > 0x10ffff) this.fail("a closing quote, or a valid escape");
      value += plain ?? (code ? String.fromCodePoint(point) : (ESCAPED[letter] ?? letter));
      this.position += written.length;
    }
    return value;
  }

  private separator(close: string): void {
    if (!this.accept(",") && this.text[this.position] !== close) this.fail(`"," or "${close}"`);
  }

  private token(pattern: RegExp, expected: string): string {
    const [text] = this.match(pattern) ?? this.fail(expected);
    this.advance(text.length);
    return text;
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.position;
    return pattern.exec(this.text);
  }

  private accept(symbol: string): boolean {
    const isNext = this.text.startsWith(symbol, this.position);
    if (isNext) this.advance(symbol.length);
    return isNext;
  }

  private expect(symbol: string): void {
    if (!this.accept(symbol)) this.fail(`"${symbol}"`);
  }

  private advance(length: number): void {
    this.position += length;
    this.end = this.position;
    for (BLANK.lastIndex = this.position; BLANK.test(this.text); ) this.position = BLANK.lastIndex;
  }

  private isDue(): boolean {
    const isDue = this.position > this.pauseAt;
    if (isDue) this.pauseAt = this.position + CHARACTERS_PER_PAUSE;
    return isDue;
  }

  private since(start: number): Span {
    return { source: this.source, start, end: this.end };
  }

  /** What is missing at the end of a line is reported there, and not on the next. */
  private fail(expected: string): never {
    const { text, source } = this;
    const before = text.slice(this.end, this.position);
    const isCutShort = this.position >= text.length || (before.includes("\n") && text[this.end - 1] !== ")");
    const start =
      isCutShort || (before.includes("\n") && /^a placement/.test(expected)) ? this.end : this.position;
    const found =
      start === this.position ? /^(?:\w+|.)/u.exec(text.slice(start, start + 50))?.[0] : undefined;
    const message = `Expected ${expected}, but ${found ? `found ${excerpt(found)}` : "the line ends"}.`;
    return refuse({ source, start, end: start + (found?.length ?? 0) }, "moose-syntax", message);
  }
}

/** Throws a `DiagnosticError` at the first fault. */
export function parseMoose(source: string, text: string): Task<Statement[]> {
  return new Parser(source, text).statements();
}

/** Parses a Python regular expression. Only the test of a single character is left to JavaScript's engine. */
import { defineException, exceptionTypes, pyError, unsupported } from "../errors.ts";

export const PatternError = defineException("re.error", exceptionTypes.Exception);

export const FLAGS = { i: 2, m: 8, s: 16, u: 32, x: 64, a: 256 } as const;

export type Greed = "greedy" | "lazy" | "possessive";

/** Whether something holds between two characters. Offsets are in UTF-16 units. */
export type Anchor = (subject: string, offset: number) => boolean;

export type Term =
  | { readonly kind: "character"; readonly set: CharacterSet }
  | { readonly kind: "anchor"; readonly holds: Anchor }
  | { readonly kind: "choice"; readonly options: readonly (readonly Term[])[] }
  | { readonly kind: "group"; readonly number: number; readonly body: Term }
  | {
      readonly kind: "repeat";
      readonly least: number;
      readonly most: number;
      readonly greed: Greed;
      readonly body: Term;
    }
  | { readonly kind: "atomic"; readonly body: Term }
  | { readonly kind: "look"; readonly isBehind: boolean; readonly isNegated: boolean; readonly body: Term }
  | { readonly kind: "reference"; readonly number: number; readonly ignoresCase: boolean };

export interface Syntax {
  readonly root: Term;
  /** Including any that the pattern sets itself. */
  readonly flags: number;
  readonly groupCount: number;
  readonly groupNumbers: ReadonlyMap<string, number>;
}

const TABULATED = 0x500;

export class CharacterSet {
  /** For each of the commonest code points, once it has been asked about: 1 if it is a member, and -1 if not. */
  private readonly known = new Int8Array(TABULATED);
  private readonly engine: RegExp;

  /** `source` is a JavaScript expression for one character. */
  constructor(source: string, flags: number) {
    this.engine = new RegExp(source, flags & FLAGS.i ? "ui" : "u");
  }

  has(code: number): boolean {
    if (code >= TABULATED) return this.engine.test(String.fromCodePoint(code));
    if (this.known[code] === 0) this.known[code] = this.engine.test(String.fromCharCode(code)) ? 1 : -1;
    return this.known[code] > 0;
  }
}

/** Where the character before an offset starts. */
export function stepBack(subject: string, offset: number): number {
  return offset >= 2 && (subject.codePointAt(offset - 2) as number) > 0xffff ? offset - 2 : offset - 1;
}

const ESCAPE = String.raw`\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|0[0-7]{0,2}|[0-3][0-7]{2}|\d\d?|.|$)`;
const QUANTIFIER = String.raw`(?:([*+?])|\{(?=[\d,])(\d*)(,?)(\d*)\})([?+]?)`;
const TOKEN = new RegExp(
  [
    ESCAPE,
    String.raw`\[(?:\^|(?!\^))(?:\\.|[^\\])(?:\\.|[^\]\\])*\]`,
    String.raw`\(\?(?:#[^)]*\)|P<\w+>|P=\w+\)|<[=!]|[aimsux]*(?:-[imsx]+)?:|.)`,
    QUANTIFIER,
    ".",
  ].join("|"),
  "suy",
);
const WHOLE_QUANTIFIER = new RegExp(`^${QUANTIFIER}$`);
const SET_MEMBER = new RegExp(`(${ESCAPE}|.)(?:-(${ESCAPE}|.))?`, "gsu");
const CONTROLS = new Map(Object.entries({ a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 }));
const ANY = String.raw`[\s\S]`;
const NEWLINE = 10;

/** The inside of the set for `\d`, `\w` or `\s`, in either case. */
function category(token: string, flags: number): string | undefined {
  const isAscii = flags & FLAGS.a;
  const letter = /^\\([dws])$/i.exec(token)?.[1].toLowerCase();
  if (letter === "d") return isAscii ? "0-9" : String.raw`\p{Nd}`;
  if (letter === "w") return isAscii ? "a-zA-Z0-9_" : String.raw`\p{L}\p{N}_`;
  return letter && (isAscii ? String.raw` \t-\r` : String.raw`\p{White_Space}\x1c-\x1f`);
}

/** One character, written plainly or as an escape. */
function codeOf(token: string): number {
  const escaped = token.startsWith("\\") ? token.slice(1) : undefined;
  let code = (escaped ?? token).codePointAt(0);
  if (code === undefined) throw pyError(PatternError, "bad escape (end of pattern)");
  if (escaped && /^[xuU]./.test(escaped)) code = Number.parseInt(escaped.slice(1), 16);
  else if (escaped && /^[0-7]+$/.test(escaped)) code = Number.parseInt(escaped, 8);
  else if (escaped && /^[a-zA-Z]$/.test(escaped)) code = CONTROLS.get(escaped);
  if (code === undefined || code > 0x10ffff) throw pyError(PatternError, `bad escape ${token}`);
  return code;
}

/** The same, in a form that is safe anywhere in a JavaScript expression. */
function literal(token: string): string {
  return `\\u{${codeOf(token).toString(16)}}`;
}

function bracketed(token: string, flags: number): string {
  const isNegated = token.startsWith("[^");
  const complements: string[] = [];
  const member = (text: string): string => {
    const members = category(text, flags);
    if (!members || /[a-z]/.test(text)) return members ?? literal(text);
    complements.push(`[^${members}]`);
    return "";
  };
  const inside = token
    .slice(isNegated ? 2 : 1, -1)
    .replace(SET_MEMBER, (range, from: string, to?: string) => {
      if (to && codeOf(from) > codeOf(to)) throw pyError(PatternError, `bad character range ${range}`);
      return to ? `${literal(from)}-${literal(to)}` : member(from);
    });
  const either = [`[${inside}]`, ...complements].join("|");
  return isNegated ? `^(?!${either})` : either;
}

function characterSource(token: string, flags: number): string {
  if (token === ".") return flags & FLAGS.s ? ANY : String.raw`[^\n]`;
  if (token === "[") throw pyError(PatternError, "unterminated character set");
  if (token.startsWith("[")) return bracketed(token, flags);
  return category(token, flags) ? bracketed(`[${token}]`, flags) : literal(token);
}

function anchor(token: string, flags: number): Anchor | undefined {
  const isMultiline = (flags & FLAGS.m) !== 0;
  if (token === "\\A" || (token === "^" && !isMultiline)) return (_, offset) => offset === 0;
  if (token === "^") return (subject, offset) => offset === 0 || subject.charCodeAt(offset - 1) === NEWLINE;
  if (token === "\\Z") return (subject, offset) => offset === subject.length;
  if (token === "$") {
    return (subject, offset) =>
      offset === subject.length ||
      (subject.charCodeAt(offset) === NEWLINE && (isMultiline || offset === subject.length - 1));
  }
  if (token !== "\\b" && token !== "\\B") return undefined;
  const word = new CharacterSet(characterSource("\\w", flags), 0);
  const isWordAt = (subject: string, offset: number): boolean => word.has(subject.codePointAt(offset) ?? 0);
  return (subject, offset) =>
    subject !== "" &&
    (isWordAt(subject, stepBack(subject, offset)) !== isWordAt(subject, offset)) === (token === "\\b");
}

function flagsOf(letters: string): number {
  return [...letters].reduce((all, letter) => all | FLAGS[letter as keyof typeof FLAGS], 0);
}

function repeated([, sign, from, comma, to, mode]: RegExpExecArray, body: Term | undefined): Term {
  if (!body || body.kind === "anchor") throw pyError(PatternError, "nothing to repeat");
  if (body.kind === "repeat") throw pyError(PatternError, "multiple repeat");
  const least = sign ? Number(sign === "+") : Number(from);
  const most = sign === "?" ? 1 : sign || (comma && !to) ? Infinity : Number(comma ? to : from);
  if (least > most) throw pyError(PatternError, "min repeat greater than max repeat");
  return { kind: "repeat", least, most, greed: mode === "?" ? "lazy" : mode ? "possessive" : "greedy", body };
}

class Parser {
  groupCount = 0;
  readonly groupNumbers = new Map<string, number>();
  private readonly openGroups = new Set<number>();
  private readonly sets = new Map<string, CharacterSet>();

  constructor(
    private readonly pattern: string,
    private position: number,
  ) {}

  /** Reads to the end of the pattern or, inside brackets, through the one that closes them. */
  choice(flags: number, isInside: boolean): Term {
    const options: Term[][] = [[]];
    for (let token = this.token(flags); token !== (isInside ? ")" : undefined); token = this.token(flags)) {
      if (token === undefined) throw pyError(PatternError, "missing ), unterminated subpattern");
      if (token === ")") throw pyError(PatternError, "unbalanced parenthesis");
      const terms = options[options.length - 1];
      const quantifier = WHOLE_QUANTIFIER.exec(token);
      if (token === "|") options.push([]);
      else terms.push(quantifier ? repeated(quantifier, terms.pop()) : this.term(token, flags));
    }
    return { kind: "choice", options };
  }

  private token(flags: number): string | undefined {
    const { pattern } = this;
    while (this.position < pattern.length) {
      TOKEN.lastIndex = this.position;
      const [token] = TOKEN.exec(pattern) as string[];
      const isSkipped = flags & FLAGS.x && /^[\s#]$/.test(token);
      this.position +=
        isSkipped && token === "#" ? pattern.slice(this.position).search(/\n|$/) : token.length;
      if (!isSkipped && !/^\(\?#./s.test(token)) return token;
    }
    return undefined;
  }

  private term(token: string, flags: number): Term {
    if (token.startsWith("(?P=")) {
      const number = this.groupNumbers.get(token.slice(4, -1));
      if (!number) throw pyError(PatternError, `unknown group name '${token.slice(4, -1)}'`);
      return this.reference(number, flags);
    }
    if (token.startsWith("(")) return this.inBrackets(token, flags);
    if (/^\\[1-9]\d?$/.test(token)) return this.reference(Number(token.slice(1)), flags);
    const holds = anchor(token, flags);
    if (holds) return { kind: "anchor", holds };
    const key = `${flags} ${token}`;
    const set = this.sets.get(key) ?? new CharacterSet(characterSource(token, flags), flags);
    this.sets.set(key, set);
    return { kind: "character", set };
  }

  private reference(number: number, flags: number): Term {
    if (number > this.groupCount) throw pyError(PatternError, `invalid group reference ${number}`);
    if (this.openGroups.has(number)) throw pyError(PatternError, "cannot refer to an open group");
    return { kind: "reference", number, ignoresCase: (flags & FLAGS.i) !== 0 };
  }

  private inBrackets(opening: string, flags: number): Term {
    const [, on, off = ""] = /^\(\?(\w*)(?:-(\w+))?:$/.exec(opening) ?? [];
    if (on !== undefined) return this.choice((flags | flagsOf(on)) & ~flagsOf(off), true);
    if (opening === "(?>") return { kind: "atomic", body: this.choice(flags, true) };
    if (/^\(\?<?[=!]$/.test(opening)) {
      const [isBehind, isNegated] = [opening.includes("<"), opening.endsWith("!")];
      return { kind: "look", isBehind, isNegated, body: this.choice(flags, true) };
    }
    if (opening === "(?(") throw unsupported("A conditional group in a regular expression");
    if (opening !== "(" && !opening.startsWith("(?P<"))
      throw pyError(PatternError, `unknown extension ${opening.slice(1)}`);

    const [number, name] = [++this.groupCount, opening.slice(4, -1)];
    if (this.groupNumbers.has(name)) throw pyError(PatternError, `redefinition of group name '${name}'`);
    if (name !== "") this.groupNumbers.set(name, number);
    this.openGroups.add(number);
    const body = this.choice(flags, true);
    this.openGroups.delete(number);
    return { kind: "group", number, body };
  }
}

export function parsePattern(pattern: string, given: number): Syntax {
  const [inline = "", letters = ""] = /^\(\?([aimsux]+)\)/.exec(pattern) ?? [];
  const flags = given | flagsOf(letters);
  const parser = new Parser(pattern, inline.length);
  const root = parser.choice(flags, false);
  return { root, flags, groupCount: parser.groupCount, groupNumbers: parser.groupNumbers };
}

/** Rewrites a Python regular expression as a JavaScript one, for the `u` flag. */
import { defineException, exceptionTypes, pyError, unsupported } from "../errors.ts";

export const PatternError = defineException("re.error", exceptionTypes.Exception);

export const FLAGS = { i: 2, m: 8, s: 16, u: 32, x: 64, a: 256 } as const;

export interface Translation {
  readonly source: string;
  /** Including any that the pattern sets itself. */
  readonly flags: number;
  readonly groupCount: number;
  readonly groupNumbers: ReadonlyMap<string, number>;
}

const ESCAPE = String.raw`\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|0[0-7]{0,2}|[0-3][0-7]{2}|\d\d?|.|$)`;
const TOKEN = new RegExp(
  [
    ESCAPE,
    String.raw`\[\^?\]?(?:\\.|[^\]\\])*\]`,
    String.raw`\(\?(?:#[^)]*\)|P<\w+>|P=\w+\)|<[=!]|.)`,
    String.raw`(?:[*+?]|\{(?:\d+|\d*,\d*)\})[?+]?`,
    ".",
  ].join("|"),
  "suy",
);
const SET_MEMBER = new RegExp(`(${ESCAPE}|.)(?:-(${ESCAPE}|.))?`, "gsu");
const CONTROLS = new Map(Object.entries({ a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 }));
const ANY = String.raw`[\s\S]`;

/** The inside of the set for `\d`, `\w` or `\s`, in either case. */
function category(token: string, flags: number): string | undefined {
  const isAscii = flags & FLAGS.a;
  const letter = /^\\([dws])$/i.exec(token)?.[1].toLowerCase();
  if (letter === "d") return isAscii ? "0-9" : String.raw`\p{Nd}`;
  if (letter === "w") return isAscii ? "a-zA-Z0-9_" : String.raw`\p{L}\p{N}_`;
  return letter && (isAscii ? String.raw` \t-\r` : String.raw`\p{White_Space}\x1c-\x1f`);
}

/** One character, written plainly or as an escape, in a form that is safe anywhere. */
function literal(token: string): string {
  const escaped = token.startsWith("\\") ? token.slice(1) : undefined;
  let code = (escaped ?? token).codePointAt(0);
  if (code === undefined) throw pyError(PatternError, "bad escape (end of pattern)");
  if (escaped && /^[xuU]./.test(escaped)) code = Number.parseInt(escaped.slice(1), 16);
  else if (escaped && /^[0-7]+$/.test(escaped)) code = Number.parseInt(escaped, 8);
  else if (escaped && /^[a-zA-Z]$/.test(escaped)) code = CONTROLS.get(escaped);
  if (code === undefined) throw pyError(PatternError, `bad escape ${token}`);
  return `\\u{${code.toString(16)}}`;
}

function characterSet(token: string, flags: number): string {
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
    .replace(SET_MEMBER, (_, from: string, to?: string) =>
      to ? `${literal(from)}-${literal(to)}` : member(from),
    );
  if (complements.length === 0) return `[${isNegated ? "^" : ""}${inside}]`;
  const either = [`[${inside}]`, ...complements].join("|");
  return isNegated ? `(?:(?!${either})${ANY})` : `(?:${either})`;
}

export function translatePattern(pattern: string, given: number): Translation {
  const [inline = "", letters = ""] = /^\(\?([aimsux]+)\)/.exec(pattern) ?? [];
  const flags = [...letters].reduce((all, letter) => all | FLAGS[letter as "i"], given);
  const word = `[${category("\\w", flags)}]`;
  const fixed = new Map(
    Object.entries({
      ".": flags & FLAGS.s ? ANY : String.raw`[^\n]`,
      "^": flags & FLAGS.m ? String.raw`(?<=^|\n)` : "^",
      $: flags & FLAGS.m ? String.raw`(?=\n|$)` : String.raw`(?=\n?$)`,
      "\\A": "^",
      "\\Z": "$",
      "\\b": `(?:(?<=${word})(?!${word})|(?<!${word})(?=${word}))`,
      "\\B": `(?:(?<=${word})(?=${word})|(?<!${word})(?!${word}))`,
      ...Object.fromEntries(["|", ")", "(?:", "(?=", "(?!", "(?<=", "(?<!"].map((token) => [token, token])),
    }),
  );
  const groupNumbers = new Map<string, number>();
  let groupCount = 0;

  const translate = (token: string): string => {
    const members = category(token, flags);
    if (members) return /[a-z]/.test(token) ? `[${members}]` : `[^${members}]`;
    if (token === "(" || token.startsWith("(?P<")) {
      groupCount++;
      if (token !== "(") groupNumbers.set(token.slice(4, -1), groupCount);
      return "(";
    }
    if (token.startsWith("(?P=")) return `(?:\\${groupNumbers.get(token.slice(4, -1))})`;
    if (token.startsWith("(?#")) return "";
    if (token.startsWith("(?")) throw unsupported(`${token}...) in a regular expression`);
    if (/^\\[1-9]\d?$/.test(token)) return `(?:${token})`;
    if (token === "[") throw pyError(PatternError, "unterminated character set");
    if (token.startsWith("[")) return characterSet(token, flags);
    if (!/^(?:[*+?]|\{.)/.test(token)) return literal(token);
    if (/.\+$/.test(token)) throw unsupported("A possessive quantifier in a regular expression");
    return token.replace("{,", "{0,");
  };

  let source = "";
  for (let position = inline.length; position < pattern.length; ) {
    TOKEN.lastIndex = position;
    const [token] = TOKEN.exec(pattern) as string[];
    if (flags & FLAGS.x && token === "#") position += pattern.slice(position).search(/\n|$/);
    else position += token.length;
    if (!(flags & FLAGS.x && /^[\s#]$/.test(token))) source += fixed.get(token) ?? translate(token);
  }
  return { source, flags, groupCount, groupNumbers };
}

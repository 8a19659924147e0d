/** Python counts a string in code points, and JavaScript in UTF-16 units. They differ only where there are surrogates. */

const SURROGATE = /[\ud800-\udfff]/;

/** A loop indexes the same string or two many times, so the latest long ones are remembered. */
const recent = Array.from({ length: 2 }, () => ({
  text: "",
  points: undefined as readonly string[] | undefined,
}));

/** Something whose indices are code points: the string itself when that holds, else an array of them. */
export function codePoints(text: string): string | readonly string[] {
  if (text.length < 32) return SURROGATE.test(text) ? [...text] : text;
  let known = recent.find((entry) => entry.text === text);
  if (!known) {
    [known] = recent.reverse();
    known.points = SURROGATE.test(text) ? [...text] : undefined;
  }
  // Even an equal string replaces the old one, so that the next comparison is by address and not by content.
  known.text = text;
  return known.points ?? text;
}

export function stringLength(text: string): number {
  return codePoints(text).length;
}

export function substring(text: string, start: number, stop?: number): string {
  const part = codePoints(text).slice(start, stop);
  return typeof part === "string" ? part : part.join("");
}

/** Orders by code point. */
export function compareStrings(left: string, right: string): number {
  let index = 0;
  while (index < left.length && left.charCodeAt(index) === right.charCodeAt(index)) index++;
  return (left.codePointAt(index) ?? -1) - (right.codePointAt(index) ?? -1);
}

const ESCAPES = new Map([
  ["\\", "\\\\"],
  ["\n", "\\n"],
  ["\r", "\\r"],
  ["\t", "\\t"],
]);

export function escapeCharacter(character: string): string {
  const code = character.codePointAt(0) as number;
  const [letter, width] = code < 0x100 ? ["x", 2] : code < 0x10000 ? ["u", 4] : ["U", 8];
  return ESCAPES.get(character) ?? `\\${letter}${code.toString(16).padStart(width, "0")}`;
}

export function escapeNonAscii(text: string): string {
  return text.replace(/\P{ASCII}/gu, escapeCharacter);
}

/** `repr` of a string. */
export function quote(text: string): string {
  const escaped = text.replace(/\\|(?! )[\p{C}\p{Z}]/gu, escapeCharacter);
  return text.includes("'") && !text.includes('"') ? `"${escaped}"` : `'${escaped.replaceAll("'", "\\'")}'`;
}

/** The engine compares property keys by address, so names that have been one make for quick `Map` lookups. */
export function intern(name: string): string {
  return Object.keys({ [name]: true })[0];
}

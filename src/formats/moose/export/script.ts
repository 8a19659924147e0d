// Writes Moose's text in the one form that its parser is sure to read: no comments, no blank lines.
import type { Shape } from "#ir/shape.ts";

/** The result of one op. */
export interface Ref {
  readonly name: string;
  readonly type: string;
  /** As it is written, as in `@Host(alice)`. */
  readonly placement: string;
  readonly shape: Shape | null;
  /** Whether Moose holds it in row-major order. Its Reshape follows the order in memory. */
  readonly isDense: boolean;
}

export interface Call {
  readonly operator: string;
  /** What goes between the braces. */
  readonly attributes?: string;
  readonly operands?: readonly Ref[];
  readonly type: string;
  readonly placement: string;
  readonly shape?: Shape | null;
  readonly isDense?: boolean;
  /** How its name begins, if not with its operator's. */
  readonly prefix?: string;
}

/** Something that Moose cannot do. Whoever knows the line turns it into a diagnostic. */
export class Inexpressible extends Error {
  constructor(
    message: string,
    readonly hint?: string,
  ) {
    super(message);
  }
}

const VARIADIC = new Set(["AddN", "Concat", "Maximum"]);
const EFFECTS = new Set(["Output", "Send"]);
/** Two that are written alike still differ. */
const FRESH = new Set(["PrfKeyGen"]);
/** Well below the longest string that JavaScript allows. */
const MAX_CHARACTERS = 400_000_000;

export function quoted(text: string): string {
  const escaped = text
    .replace(/["\\]/g, "\\$&")
    .replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, (character) => `\\u{${character.charCodeAt(0).toString(16)}}`);
  return `"${escaped}"`;
}

/** Sixteen little-endian bytes, as Moose numbers its own messages. */
export function keyOf(serial: number): string {
  return (serial.toString(16).padStart(32, "0").match(/../g) as string[]).reverse().join("");
}

/** Gives each of some texts a name of its own, made only of the characters that `unsafe` leaves. */
export function renamer(unsafe: RegExp, replacement: string, fallback: string): (text: string) => string {
  const names = new Map<string, string>();
  const taken = new Set<string>();
  return (text) => {
    const stem = text.replace(unsafe, replacement).slice(0, 60) || fallback;
    let name = names.get(text) ?? stem;
    for (let copy = 2; !names.has(text) && taken.has(name.toLowerCase()); copy++) name = `${stem}${copy}`;
    names.set(text, name);
    taken.add(name.toLowerCase());
    return name;
  };
}

export class Script {
  private readonly lines: { ref: Ref; text: string; operands: readonly Ref[]; isEffect: boolean }[] = [];
  private readonly written = new Map<string, Ref>();
  private readonly counts = new Map<string, number>();
  private characters = 0;

  /** Adds an op, unless the same one is there already. */
  write(call: Call): Ref {
    const { operator, attributes, operands = [], type, placement, shape = null, isDense = false } = call;
    const types = VARIADIC.has(operator)
      ? `[${operands[0].type}]`
      : `(${operands.map((x) => x.type).join(", ")})`;
    const names = operands.map(({ name }) => name).join(", ");
    const text = `${operator}${attributes === undefined ? "" : `{${attributes}}`}: ${types} -> ${type} (${names}) ${placement}`;
    const known = FRESH.has(operator) || call.prefix ? undefined : this.written.get(text);
    if (known) return known;

    this.characters += text.length;
    if (this.characters > MAX_CHARACTERS) throw new Inexpressible("The file would pass 400 MB at this op.");
    const { prefix = `${operator.toLowerCase()}_` } = call;
    const count = this.counts.get(prefix) ?? 0;
    this.counts.set(prefix, count + 1);
    const ref = {
      name: prefix + count,
      type,
      placement,
      shape,
      isDense: isDense || (shape?.length ?? 2) < 2,
    };
    this.written.set(text, ref);
    this.lines.push({ ref, text, operands, isEffect: EFFECTS.has(operator) });
    return ref;
  }

  /** Without the ops that no output or message needs. */
  text(): string {
    const needed = new Set<string>();
    const kept: string[] = [];
    for (const { ref, text, operands, isEffect } of this.lines.toReversed()) {
      if (!(isEffect || needed.has(ref.name) || text.startsWith("Receive"))) continue;
      for (const { name } of operands) needed.add(name);
      kept.push(`${ref.name} = ${text}\n`);
    }
    return kept.reverse().join("");
  }
}

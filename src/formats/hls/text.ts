// Lines of C++ and Tcl, and users' names and messages made safe to stand in them.
import type { Span } from "#ir/diagnostic.ts";

const KEYWORDS = `alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
  char32_t class compl concept const const_cast consteval constexpr constinit continue co_await co_return co_yield
  decltype default delete do double dynamic_cast else enum explicit export extern false float for friend goto if
  inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public
  register reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch
  template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void
  volatile wchar_t while xor xor_eq`;
/** Macros and names of the headers, and those of the export's own helpers. */
const TAKEN = `assert errno linux unix stdin stdout stderr offsetof alloca math_errhandling main std hls half bench
  quotient remainder_of floor_quotient modulo to_float bit_cast from_bits`;

const RESERVED = new Set(`${KEYWORDS} ${TAKEN}`.split(/\s+/));
/** Likely macros, and the names of types. */
const RISKY = /^(?:[A-Z][A-Z0-9]*_\w*[^\W_]|[A-Z][A-Z0-9]{2,}|ap_\w*[^\W_]|\w+_t)$/;

export function identifier(name: string): string {
  const plain = name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/\W/gu, (other) => (other < "\x80" ? "_" : `u${other.codePointAt(0)?.toString(16)}`))
    .replace(/_+/g, "_")
    .replace(/^(?![A-Za-z])/, "v");
  return RESERVED.has(plain) || RISKY.test(plain) ? `${plain}_` : plain;
}

/** Gives each thing an identifier that hides no other. One is free again once its block has ended. */
export class Names<Thing> {
  private readonly given = new Map<Thing, string>();
  private readonly inUse = new Set<string>();

  declare(thing: Thing, wanted: string): string {
    const stem = identifier(wanted);
    let name = stem;
    for (let count = 2; this.inUse.has(name); count++) name = `${stem.replace(/_$/, "")}_${count}`;
    this.given.set(thing, name);
    this.inUse.add(name);
    return name;
  }

  of(thing: Thing): string {
    const name = this.given.get(thing);
    if (name === undefined) throw new Error("The loop IR uses something that it has not declared.");
    return name;
  }

  inBlock(write: () => void): void {
    const outer = this.inUse.size;
    write();
    for (const name of [...this.inUse].slice(outer)) this.inUse.delete(name);
  }
}

/** For a comment or a directive, in either language: nothing in it can end the line or join the next to it. */
export function oneLine(text: string): string {
  return text.replace(/[\p{C}\p{Zl}\p{Zp}\\]|\?(?=\?)|\/(?=\*)/gu, " ").trim();
}

export function stringLiteral(text: string): string {
  return `"${oneLine(text).replaceAll('"', '\\"')}"`;
}

export function tclWord(text: string): string {
  return oneLine(text).replace(/[^\w.-]/gu, "\\$&");
}

const LINE_LENGTH = 100;

/** The items in order, as few to a line as it takes to keep lines short. */
export function wrapped(items: Iterable<string>, separator: string): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + item.length < LINE_LENGTH) lines[last] += `${separator}${item}`;
    else lines.push(item);
  }
  return lines;
}

/** A line, with the source that it was made from if there is any. */
export type Line = string | { readonly text: string; readonly at: Span };

export function indented(lines: readonly Line[]): Line[] {
  return lines.map((line) =>
    typeof line === "string" ? line && `  ${line}` : { ...line, text: `  ${line.text}` },
  );
}

/** One item for each line of text, with no blank line after another or at the end. */
export function listingOf(lines: readonly Line[]): { text: string; at?: Span }[] {
  const all = lines.flatMap((line) =>
    typeof line === "string" ? line.split("\n").map((text) => ({ text })) : [line],
  );
  return all.filter(({ text }, position) => text !== "" || all[position + 1]?.text);
}

export function fileOf(lines: readonly Line[]): string {
  return listingOf(lines)
    .map(({ text }) => `${text}\n`)
    .join("");
}

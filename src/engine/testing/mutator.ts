// Seeded damage to text, bytes and structured data.
import { MersenneTwister } from "#python/modules/mersenne-twister.ts";

const TOKEN = /[A-Za-z_]\w*|\d[\w.]*|"[^"\n]*"|'[^'\n]*'|\s+|./gsu;
const NUMBERS = [0, 1, -1, 2, 3, 64, 129, 1000, 2 ** 31, -(2 ** 31), 2 ** 53, 0.5, 1e308];
const NUMERALS = [...NUMBERS.map(String), "1".repeat(45), "1e999"];
const VALUES = ["None", "True", '""', '"é🍵"', "[]", "()", "{}", "[[]]", "(1, 2)", "1j", "...", ...NUMERALS];
const CHARACTERS = [..."()[]{},;:.=@*-#%\\\"'\n\t\r\0\ufeff\ud800é"];
const STRINGS = ["", "__proto__", "constructor", "../x", "a b\n", "\0", "\ud800"];

export class Mutator {
  private readonly random = new MersenneTwister();

  constructor(seed: number) {
    this.random.seed(seed);
  }

  below(count: number): number {
    return Math.floor(this.random.nextDouble() * count);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  /** Most changes put like for like, so that the text still parses and the damage goes deep. */
  text(text: string): string {
    const isByLine = this.below(6) === 0;
    const parts: string[] = isByLine ? text.split(/(?<=\n)/) : (text.match(TOKEN) ?? [""]);
    const places = (kind: RegExp) => [...parts.keys()].filter((place) => kind.test(parts[place]));
    const replace = (kind: RegExp, others = places(kind).map((place) => parts[place])) =>
      parts.splice(this.pick(places(kind)) ?? 0, 1, this.pick(others) ?? "");
    const changes = [
      () => replace(/^\d/, NUMERALS),
      () => replace(/^[A-Za-z_]/),
      () => replace(/^["']/),
      () => replace(/^[\w"']/, VALUES),
      () => replace(/^[-+*/@%&|^<>]/, [..."-+*/@%&|^<>", "//", "**", "==", "<<"]),
      () => this.pick([() => this.shuffle(parts), () => replace(/./s, CHARACTERS)])(),
    ];
    if (isByLine) this.shuffle(parts);
    else this.pick(changes)();
    return this.below(4) === 0 ? this.text(parts.join("")) : parts.join("");
  }

  /** Half of the changes are near an end, where formats keep their headers and directories. */
  bytes(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
    const parts = [...bytes];
    for (let count = 1 + this.below(3); count > 0; count--) {
      const near = this.below(Math.min(parts.length, 100));
      const place = this.pick([
        near,
        parts.length - 1 - near,
        this.below(parts.length),
        this.below(parts.length),
      ]);
      if (this.below(4) === 0) this.shuffle(parts);
      else
        parts[place] = this.pick([0, 1, 127, 128, 255, this.below(256), parts[place] ^ (1 << this.below(8))]);
    }
    return Uint8Array.from(parts);
  }

  /** Changes one value, anywhere in a copy. Unless it `keepsTypes`, the new value may be of any type. */
  data<Data>(data: Data, keepsTypes = false): Data {
    const copy = structuredClone(data);
    const slots: [owner: object, key: string][] = Object.keys(copy).map((key) => [copy as object, key]);
    for (const [owner, key] of slots) {
      const value = owner[key];
      if (typeof value === "object" && value !== null && !ArrayBuffer.isView(value))
        slots.push(...Object.keys(value).map((inner): [object, string] => [value, inner]));
    }
    const [owner, key] = this.pick(slots);
    const value = owner[key];
    const alike = slots.map(([each, name]) => each[name]).filter((other) => typeof other === typeof value);
    if (!keepsTypes && this.below(3) === 0) owner[key] = this.pick([undefined, null, [], {}, "", 1, true]);
    else if (typeof value === "number") owner[key] = this.pick(NUMBERS.filter(Number.isSafeInteger));
    else if (typeof value === "string")
      owner[key] = this.pick(this.pick([STRINGS, alike, [this.text(value)]]));
    else if (value instanceof Uint8Array) owner[key] = this.bytes(value);
    else if (Array.isArray(value)) this.shuffle(value);
    else if (Array.isArray(owner)) this.shuffle(owner);
    else delete owner[key];
    return copy;
  }

  /** Drops, repeats or moves an item, or cuts the end off. */
  private shuffle(items: unknown[]): void {
    const [from, to] = [this.below(items.length), this.below(items.length)];
    this.pick([
      () => items.splice(from, 1),
      () => items.splice(to, 0, ...items.slice(from, from + 1)),
      () => items.splice(to, 0, ...items.splice(from, 1)),
      () => items.splice(from),
    ])();
  }
}

// Wires and registers. All are declared unsigned, and every change of width is written out, so that none of
// Verilog's rules for sizing and signing expressions comes into play.

export function range(width: number): string {
  return width === 1 ? "" : `[${width - 1}:0] `;
}

export function literal(value: bigint, width: number): string {
  const bits = BigInt.asUintN(width, value);
  if (width === 1) return `1'b${bits}`;
  return bits < 1024n ? `${width}'d${bits}` : `${width}'h${bits.toString(16)}`;
}

export function concatenation(parts: readonly string[]): string {
  return parts.length === 1 ? parts[0] : `{${parts.join(", ")}}`;
}

/** It remembers which of its bits have been read. */
export class Signal {
  private readonly isRead: Uint8Array;

  constructor(
    readonly name: string,
    readonly width: number,
  ) {
    this.isRead = new Uint8Array(width);
  }

  /** As in `[7:0] sum`. */
  get declaration(): string {
    return range(this.width) + this.name;
  }

  /** Names some bits without reading them. */
  part(from: number, count = 1): string {
    if (count === this.width) return this.name;
    return count === 1 ? `${this.name}[${from}]` : `${this.name}[${from + count - 1}:${from}]`;
  }

  read(from = 0, count = this.width - from): string {
    this.isRead.fill(1, from, from + count);
    return this.part(from, count);
  }

  unread(): string[] {
    const runs = this.isRead.join("").matchAll(/0+/g);
    return [...runs].map((run) => this.part(run.index, run[0].length));
  }
}

/** A number: a constant, or the lowest `width` bits of a signal. */
export interface Value {
  readonly source: Signal | bigint;
  readonly width: number;
  readonly signed: boolean;
}

export function valueIn(source: Signal, signed = false): Value {
  return { source, width: source.width, signed };
}

/** `count` bits of its two's complement, from bit `from`. There are zeros below bit 0. */
export function bits({ source, width, signed }: Value, count: number, from = 0): string {
  if (typeof source === "bigint") return literal(source >> BigInt(from), count);
  const below = Math.min(count, Math.max(0, -from));
  const start = Math.max(0, from);
  const own = Math.max(0, Math.min(count - below, width - start));
  const above = count - below - own;
  const parts: string[] = [];
  if (above > 0 && !signed) parts.push(literal(0n, above));
  else if (above === 1) parts.push(source.read(width - 1, 1));
  else if (above > 1) parts.push(`{${above}{${source.read(width - 1, 1)}}}`);
  if (own > 0) parts.push(source.read(start, own));
  if (below > 0) parts.push(literal(0n, below));
  return concatenation(parts);
}

export function signOf(value: Value): string {
  return bits(value, 1, value.width);
}

/** The value whose condition holds. At most one does, and with none any value will do. */
export function choice(options: readonly (readonly [condition: string, value: string])[]): string {
  const groups = new Map<string, string[]>();
  for (const [condition, value] of options) {
    if (!groups.get(value)?.push(condition)) groups.set(value, [condition]);
  }
  const arms = [...groups].map(([value, conditions], position) =>
    position === groups.size - 1 ? value : `${anyOf(conditions)} ? ${value}`,
  );
  return arms.join(arms.length > 2 ? "\n  : " : " : ");
}

export function anyOf(conditions: readonly string[]): string {
  return [...new Set(conditions)].join(" | ") || literal(0n, 1);
}

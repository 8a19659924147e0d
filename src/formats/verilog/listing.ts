// Verilog as lines, each of which knows where it came from.
import type { Design, Operation } from "#fpga/design.ts";
import { operationKey } from "#fpga/regions.ts";
import type { Span } from "#ir/diagnostic.ts";
import { Names, plain } from "./names.ts";
import { Signal } from "./signals.ts";

export interface Line {
  readonly text: string;
  readonly at?: Span;
  /** The operation that it builds, by `operationKey`. */
  readonly key?: string;
}

/** The text of each span's source. */
export type Sources = ReadonlyMap<string, string>;

export function textOf(lines: readonly Line[]): string {
  return lines.map(({ text }) => `${text}\n`).join("");
}

/** What the sections of one module share. */
export class Scope {
  readonly names = new Names();
  readonly signals: Signal[] = [];
  private readonly quotes = new Map<string, string>();

  constructor(
    readonly design: Design,
    private readonly sources: Sources,
  ) {}

  signal(wanted: string, suffix: string, width: number): Signal {
    const signal = new Signal(this.names.take(wanted, suffix), width);
    this.signals.push(signal);
    return signal;
  }

  /** As in `line 7: total += x[i]`. */
  quote(at: Span | undefined): string | undefined {
    const text = at && this.sources.get(at.source);
    if (!at || !text) return undefined;
    const key = `${at.start} ${at.source}`;
    if (!this.quotes.has(key)) {
      const before = text.slice(0, at.start).split("\n");
      const [rest] = text.slice(at.start).split("\n", 1);
      this.quotes.set(key, `line ${before.length}: ${plain(before[before.length - 1] + rest)}`);
    }
    return this.quotes.get(key);
  }
}

/** A run of lines in a module. */
export class Section {
  readonly lines: Line[] = [];
  private quoted: string | undefined;

  constructor(readonly scope: Scope) {}

  /** The text may have several lines. */
  add(text: string, from?: Operation, at = from?.at): void {
    const key = from && operationKey(this.scope.design, from);
    for (const line of text.split("\n")) this.lines.push({ text: line && `  ${line}`, at, key });
  }

  heading(text: string, at?: Span): void {
    this.add(`\n// ${text}`, undefined, at);
    this.quoted = undefined;
  }

  /** Names the source line of what follows, unless that was the last one named. */
  cite(at: Span | undefined, indent = ""): void {
    const quote = this.scope.quote(at);
    if (quote && quote !== this.quoted) this.add(`${indent}// ${quote}`, undefined, at);
    this.quoted = quote ?? this.quoted;
  }

  wire(wanted: string, suffix: string, width: number, expression: string, from?: Operation): Signal {
    const signal = this.scope.signal(wanted, suffix, width);
    this.add(`wire ${signal.declaration} = ${expression};`, from);
    return signal;
  }

  register(wanted: string, suffix: string, width: number, from?: Operation): Signal {
    const signal = this.scope.signal(wanted, suffix, width);
    this.add(`reg ${signal.declaration};`, from);
    return signal;
  }

  /** Statements that run at each rising edge of the clock. */
  clocked(statements: readonly string[], from?: Operation): void {
    if (statements.length === 1) this.add(`always @(posedge clk) ${statements[0]}`, from);
    else this.add(`always @(posedge clk) begin\n${statements.map((s) => `  ${s}\n`).join("")}end`, from);
  }
}

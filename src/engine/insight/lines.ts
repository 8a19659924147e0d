import { bisectRight } from "d3-array";
import type { Span } from "#ir/diagnostic.ts";
import { isPausePoint, type NodeId } from "#ir/graph.ts";
import { cast } from "#ir/ops/conversions.ts";
import { input, output } from "#ir/ops/storage.ts";
import type { Task } from "#ir/task.ts";
import { nodeLabel, shorten } from "#layout/words.ts";
import type { Traced } from "#pipeline/evaluation.ts";

/** A whole line of a cell or file. */
export interface Line extends Span {
  /** From 1. */
  readonly number: number;
  /** Without its indentation, and cut short if it is long. */
  readonly text: string;
}

const MAX_TEXT_LENGTH = 160;
const ASSIGNMENT = /^\s*([\p{L}_][\p{L}\p{N}_]*)\s*=\s*$/u;
const REST_OF_STATEMENT = /[ \t]*(?:#|\r?\n|$)/y;

/** The offset at which each line of a text starts. */
export function lineStartsOf(text: string): number[] {
  return [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
}

/** The source line of each logical op, which is the one on which its expression starts. */
export class Lines {
  private readonly byOrigin: Line[] = [];
  /** Ops that have the span of a larger expression, as the constant in `x > 0` does. */
  private readonly implicit = new Set<NodeId>();

  private constructor(
    private readonly traced: Traced,
    private readonly sources: ReadonlyMap<string, string>,
  ) {}

  static *of(traced: Traced, sources: ReadonlyMap<string, string>): Task<Lines> {
    const lines = new Lines(traced, sources);
    const indexes = new Map<string, { starts: number[]; found: Line[] }>();
    for (const [origin, { source, start: offset }] of traced.spans.entries()) {
      if (isPausePoint(origin)) yield;
      const text = sources.get(source) ?? "";
      const index = indexes.get(source) ?? { starts: lineStartsOf(text), found: [] };
      indexes.set(source, index);
      const number = bisectRight(index.starts, offset);
      const [start, end] = [index.starts[number - 1], (index.starts[number] ?? text.length + 1) - 1];
      index.found[number] ??= {
        source,
        start,
        end,
        number,
        text: shorten(text.slice(start, end).trim(), MAX_TEXT_LENGTH),
      };
      lines.byOrigin.push(index.found[number]);
    }
    const { graph, spans } = traced;
    for (let origin = graph.size - 1; origin >= 0; origin--) {
      if (isPausePoint(origin)) yield;
      const keepsValue = graph.op(origin) === cast || graph.op(origin) === output;
      if (keepsValue && !lines.implicit.has(origin)) continue;
      const { start, end } = spans[origin];
      for (const operand of graph.operands(origin)) {
        if (
          spans[operand].start === start &&
          spans[operand].end === end &&
          lines.at(operand) === lines.at(origin)
        )
          lines.implicit.add(operand);
      }
    }
    return lines;
  }

  /** Ops of one line get the same object. */
  at(origin: NodeId): Line {
    return this.byOrigin[origin];
  }

  /** What the user calls a value: its argument or the variable that it is assigned to, or else its op and storage key. */
  nameOf(origin: NodeId): string {
    const { graph, spans } = this.traced;
    const { source, start, end } = spans[origin];
    const text = this.sources.get(source) ?? "";
    REST_OF_STATEMENT.lastIndex = end;
    const isWhole = graph.op(origin) !== output && !this.implicit.has(origin) && REST_OF_STATEMENT.test(text);
    const variable = isWhole ? ASSIGNMENT.exec(text.slice(this.at(origin).start, start))?.[1] : undefined;
    const argument = graph.match(origin, input)?.name;
    const key = graph.signature(origin).operandTypes.find((type) => type.kind === "string")?.text;
    return argument ?? variable ?? `${nodeLabel(graph, origin).title}${key ? ` ${key}` : ""}`;
  }

  /** For sorting: as the text reads, with cells and files in the order in which they first ran. */
  compare(one: Span, other: Span): number {
    if (one.source === other.source) return one.start - other.start || one.end - other.end;
    const order = [...this.sources.keys()];
    return order.indexOf(one.source) - order.indexOf(other.source);
  }
}

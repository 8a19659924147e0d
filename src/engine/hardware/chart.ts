// A design's operations against its cycles, one stretch of straight-line code at a time.
import type { Block, Design, Loop, Operation, Region } from "#fpga/design.ts";
import { operationKey } from "#fpga/regions.ts";
import type { Span } from "#ir/diagnostic.ts";

/** Of one stretch. An unrolled loop can have many thousands. */
const MAX_BARS = 400;

export interface Bar {
  /** The variable or the memory, if it has one. */
  readonly name: string;
  /** As in "float add". */
  readonly core: string;
  /** The operator that it shares with others. */
  readonly unit?: string;
  readonly family: "memory" | "float" | "multiply" | "logic" | "register";
  /** In cycles from the start of the stretch. An operation that chains takes part of one. */
  readonly start: number;
  readonly end: number;
  readonly cycle: number;
  readonly latency: number;
  /** The bars whose results it reads, by position. */
  readonly after: readonly number[];
  /** Whether it is part of what keeps the loop's II above its target. */
  readonly isLimiting: boolean;
  /** By `operationKey`. */
  readonly key: string;
  readonly at?: Span;
}

export interface Stretch {
  /** As in "for j" or "after for j". */
  readonly title: string;
  /** Of the loop that it is directly in. */
  readonly at?: Span;
  readonly cycles: number;
  readonly ii?: number;
  readonly bars: readonly Bar[];
  readonly leftOut: number;
}

/** For putting stretches in order, where trips are not known. */
const MANY_TRIPS = 100;
const MIN_WIDTH = 0.12;

function isDrawn({ core, opcode }: Operation): boolean {
  return opcode === "write" || (core.name !== "wire" && opcode !== "read");
}

function familyOf({ opcode }: Operation): Bar["family"] {
  if (["load", "store", "burst"].includes(opcode)) return "memory";
  if (opcode === "write") return "register";
  if (opcode.startsWith("f")) return "float";
  return ["mul", "muladd", "div", "rem"].includes(opcode) ? "multiply" : "logic";
}

function limitingOf(loop: Loop | undefined): ReadonlySet<Operation> {
  const limit = loop?.pipeline?.limit;
  if (limit?.kind === "recurrence") return new Set([limit.from, limit.to, ...limit.path]);
  return new Set(limit?.kind === "ports" ? limit.accesses : []);
}

function barsOf({ operations }: Block, limiting: ReadonlySet<Operation>, design: Design): Bar[] {
  const periodNs = 1000 / design.target.freq;
  /** When each result is there, and the drawn operations that it comes from, through any wires. */
  const results = new Map<Operation, { end: number; sources: readonly Operation[] }>();
  const drawn: (Omit<Bar, "after"> & { operation: Operation; sources: readonly Operation[] })[] = [];
  for (const operation of operations) {
    const { operands, guard, cycle, core, opcode, bank, register, unit, at } = operation;
    const before = [...operands, ...(guard ? [guard] : [])].flatMap((operand) => results.get(operand) ?? []);
    const sources = [...new Set(before.flatMap((result) => result.sources))].slice(0, MAX_BARS);
    const ready = before.reduce((latest, { end }) => Math.max(latest, end), cycle);
    const start = Math.min(ready, cycle + 1 - MIN_WIDTH);
    const end =
      core.latency > 0
        ? cycle + core.latency + Math.min(core.delayOut / periodNs, 1)
        : Math.min(start + core.delayIn / periodNs, cycle + 1);
    results.set(operation, { end, sources: isDrawn(operation) ? [operation] : sources });
    const isPreset = opcode === "write" && sources.length === 0;
    if (!isDrawn(operation) || (isPreset && !limiting.has(operation))) continue;
    drawn.push({
      operation,
      sources,
      name: bank?.name ?? register?.name ?? operation.name ?? "",
      core: opcode === "write" ? "keep" : core.name,
      unit: unit && unit.operations.length > 1 ? unit.name : undefined,
      family: familyOf(operation),
      start,
      end: Math.max(end, start + MIN_WIDTH),
      cycle,
      latency: core.latency,
      isLimiting: limiting.has(operation),
      key: operationKey(design, operation),
      at,
    });
  }
  drawn.sort((one, other) => one.start - other.start);
  const positions = new Map(drawn.map(({ operation }, position) => [operation, position]));
  return drawn.map(({ operation: _, sources, ...bar }) => ({
    ...bar,
    after: sources.map((source) => positions.get(source) as number),
  }));
}

function titleOf({ sources }: Loop): string {
  return sources.map((loop) => (loop.kind === "for" ? `for ${loop.variable.name}` : "while")).join(", ");
}

/** Those that take most of the time come first. */
export function stretchesOf(design: Design): Stretch[] {
  const weights = new Map<Stretch, number>();
  const visit = (regions: readonly Region[], times: number, loop?: Loop): void => {
    for (const [position, region] of regions.entries()) {
      if (region.kind === "loop")
        visit(region.body, times * (region.tripsFrom === "guess" ? MANY_TRIPS : region.trips), region);
      else if (region.kind === "branch")
        for (const side of [region.body, region.otherwise]) visit(side, times, loop);
      else {
        const bars = barsOf(region, limitingOf(loop), design);
        const previous = regions[position - 1];
        const home = loop ? titleOf(loop) : design.name;
        if (bars.length === 0) continue;
        const stretch: Stretch = {
          title: previous ? `${home}, after ${previous.kind === "loop" ? titleOf(previous) : "if"}` : home,
          at: loop?.sources.at(-1)?.at,
          cycles: region.length,
          ii: (loop ?? design).pipeline?.ii,
          bars: bars.slice(0, MAX_BARS),
          leftOut: Math.max(0, bars.length - MAX_BARS),
        };
        weights.set(stretch, times * (stretch.ii ?? region.length));
      }
    }
  };
  visit(design.body, 1);
  return [...weights].sort(([, one], [, other]) => other - one).map(([stretch]) => stretch);
}

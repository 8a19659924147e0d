// A kernel's FPGA estimate in `report`.
import type { Assessment } from "#engine/fpga.ts";
import { type Area, RESOURCE_NAMES, RESOURCES } from "#fpga/devices.ts";
import type { Estimate } from "#fpga/estimate-types.ts";
import type { Span } from "#ir/diagnostic.ts";
import { type Namer, positionOf } from "./diagnostics.ts";
import { align } from "./report-text.ts";

function lineOf(at: Span | undefined, name: Namer): number | null {
  return at ? positionOf(name(at.source).text, at.start).line : null;
}

export function fpgaEntry({ estimate }: Assessment, name: Namer): object | null {
  if (!estimate) return null;
  const { part, board = null, freq, predicts, area, capacity = null, cycles, interval, guesses } = estimate;
  const loops = estimate.loops.map(({ at, fixes, level: _, ...loop }) => ({
    line: lineOf(at, name),
    ...loop,
    fixes: fixes.map(({ title, at: place, replacement }) => ({
      title,
      line: lineOf(place, name),
      text: replacement.trim(),
    })),
  }));
  return { part, board, freq, predicts, ...area, capacity, cycles, interval, loops, guesses };
}

const figure = (value: number): string => value.toLocaleString("en", { maximumFractionDigits: 2 });

function usage(area: Area, capacity?: Area): string {
  const used = RESOURCES.filter((resource) => resource !== "uram" || area.uram > 0);
  const share = (resource: keyof Area): string =>
    capacity?.[resource] ? ` (${Math.ceil((100 * area[resource]) / capacity[resource])}%)` : "";
  return used
    .map((resource) => `${figure(area[resource])} ${RESOURCE_NAMES[resource]}${share(resource)}`)
    .join(", ");
}

function loopRows({ loops }: Estimate, name: Namer): string[][] {
  return loops.flatMap(({ at, level, label, trips, cycles, reason, fixes }) => [
    [
      `${lineOf(at, name) ?? ""}`,
      `${"  ".repeat(level)}${label}`,
      figure(trips),
      cycles === null ? "" : figure(cycles),
      reason,
    ],
    ...fixes.map(({ title, replacement }) => ["", "", "", "", `Try ${replacement.trim()}. ${title}`]),
  ]);
}

export function formatAssessment({ estimate, diagnostics }: Assessment, name: Namer): string {
  if (!estimate) return `${align([["FPGA", diagnostics[0].message]], 2)[0]}\n`;
  const { part, freq, predicts, meaning, area, capacity, cycles, guesses, loops } = estimate;
  const overview = [
    ["FPGA", `${part} at ${figure(freq)} MHz`],
    ["Predicts", `${predicts}. ${meaning}`],
    ["Area", usage(area, capacity)],
    ["Latency", `${figure(cycles)} cycles, ${figure(cycles / freq)} µs`],
    ...guesses.map((guess) => ["Unsure", guess]),
  ];
  const rows = [["Line", "Loop", "Trips", "Cycles", "II"], ...loopRows(estimate, name)];
  return `${[...align(overview, 2), ...(loops.length > 0 ? ["", ...align(rows, rows[0].length)] : [])].join("\n")}\n`;
}

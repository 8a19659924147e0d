import type { CostRow, CostSheet, CostTable } from "#engine/insight/cost-sheet.ts";
import type { Line } from "#engine/insight/lines.ts";
import type { Prediction } from "#engine/insight/prediction.ts";
import type { EvaluationSummary, KernelSummary } from "#engine/results.ts";
import { formatMeasure } from "#layout/heat.ts";
import { counted, shorten } from "#layout/words.ts";
import { printable } from "./diagnostics.ts";
import type { HostFindings } from "./report-hosts.ts";

/** One computation. It has no sheet and no predictions if it has no physical graph. */
export interface Findings {
  readonly summary: EvaluationSummary;
  readonly sheet?: CostSheet;
  readonly predictions: readonly Prediction[];
  readonly boards?: readonly HostFindings[];
}

const MAX_LABEL_LENGTH = 48;
const GAP = "  ";

function oneLine(text: string): string {
  return printable(text).replace(/\s/g, " ");
}

/** The first `textColumns` are set to the left, and the numbers after them to the right. */
export function align(rows: readonly (readonly string[])[], textColumns: number): string[] {
  const cells = rows.map((row) => row.map(oneLine));
  const widths = cells[0].map((_, column) =>
    cells.reduce((most, row) => Math.max(most, [...row[column]].length), 0),
  );
  return cells.map((row) => {
    const padded = row.map((cell, column) => {
      const padding = " ".repeat(widths[column] - [...cell].length);
      return column < textColumns ? cell + padding : padding + cell;
    });
    return `${GAP}${padded.join(GAP)}`.trimEnd();
  });
}

function formatTable({ by, columns, rows }: CostTable, placeOf: (line: Line) => string): string[] {
  if (rows.length === 0) return [];
  const namesOf = ({ line, label, note }: CostRow): string[] => [
    ...(line ? [placeOf(line)] : []),
    shorten(note ? `${label} ${note}` : label, MAX_LABEL_LENGTH),
  ];
  const heads = { line: ["Line", "Source"], op: ["Line", "Op"], host: ["Host"], link: ["Link"] }[by];
  const body = rows.map((row) => [...namesOf(row), ...columns.map(({ metric }) => row.texts[metric] ?? "")]);
  return [
    "",
    `By ${by}`,
    ...align([[...heads, ...columns.map(({ title }) => title)], ...body], heads.length),
  ];
}

function overview({ summary, predictions }: Findings, { total, onlineRounds }: CostSheet): string[] {
  const { amounts, texts } = total;
  const { maxError, logicalOps, physicalOps = 0 } = summary;
  const rounds = amounts.rounds as number;
  const rows = [
    [
      "Rounds",
      `${texts.rounds} (${onlineRounds.toLocaleString("en")} online, ${rounds - onlineRounds} set-up)`,
    ],
    [
      "Sent",
      `${texts.bytes}${Number.isNaN(amounts.bytes) ? "" : ` (${texts.onlineBytes} online, ${texts.setupBytes} set-up)`}`,
    ],
    ["Messages", texts.messages as string],
    ["Ops", `${counted(logicalOps, "logical op")}, ${counted(physicalOps, "host op")}`],
    [
      "Private",
      summary.private ? "yes: every message is a key, masked, or declared by the program" : "not proved",
    ],
    ...(maxError === undefined ? [] : [["Error", maxError === 0 ? "0" : formatMeasure("error", maxError)]]),
    ...predictions.map(({ time, preset, latency, bandwidth, breakdown }) => [
      preset ? `Time on a ${preset}` : "Time",
      `${time} at ${latency} ms and ${bandwidth} Mbit/s (${breakdown}; computing is not counted)`,
    ]),
  ];
  return align(rows, 2);
}

function formatBoards({ boards = [], predictions }: Findings): string[] {
  const busy = boards.filter(({ estimate }) => estimate.engines.length > 0);
  if (busy.length === 0) return [];
  const { target, parallelism } = busy[0].estimate;
  const rows = busy.flatMap(({ estimate: { plan }, verdicts }) => [
    [plan.host, verdicts[0].fit],
    ...verdicts.map(({ waitsOn, detail }, position) => {
      const { preset } = predictions[position];
      return [
        "",
        `On ${preset ? `a ${preset}` : "this network"} it would wait on ${waitsOn === "network" ? "the network" : waitsOn}: ${detail}.`,
      ];
    }),
  ]);
  return [
    "",
    `On FPGAs (${counted(parallelism, "lane")} at ${target.freq} MHz; predicts ${target.costs.predicts})`,
    ...align(rows, 2),
  ];
}

export function formatFindings(findings: Findings, placeOf: (line: Line) => string): string {
  const { summary, sheet } = findings;
  const body = sheet
    ? [
        ...overview(findings, sheet),
        ...sheet.tables.flatMap((table) => formatTable(table, placeOf)),
        ...formatBoards(findings),
      ]
    : [
        `${GAP}${counted(summary.logicalOps, "logical op")}. What they cost depends on the shapes of the inputs:`,
        `${GAP}run the computation, or give each argument a shape, as in pm.Argument(..., shape=(100, "n")).`,
      ];
  return `${[oneLine(summary.name), ...body].join("\n")}\n`;
}

export function formatKernel({ name, signature, calls, ms }: KernelSummary): string {
  const times = `compiled in ${ms.compile.toFixed(1)} ms; ${counted(calls, "call")} took ${ms.run.toFixed(1)} ms`;
  return `${oneLine(name)}: ${oneLine(signature)}\n${GAP}${times}\n`;
}

// A computation's MLIR, as lines of text.
import { range } from "d3-array";
import { DiagnosticError } from "#ir/diagnostic.ts";
import type { Task } from "#ir/task.ts";
import type { Selection } from "#layout/selection.ts";
import { shorten } from "#layout/words.ts";
import { mlirOf } from "#pipeline/mlir-export.ts";
import { type Dossier, isAmong } from "./dossier.ts";
import type { Stretch } from "./timeline.ts";

export type MlirOutline =
  { readonly rows: number; readonly selectedRow?: number } | { readonly refusal: string };

export interface MlirRow {
  readonly index: number;
  readonly text: string;
  /** If the line is the call of a host op. */
  readonly selection?: Selection;
  readonly isSelected: boolean;
}

const MAX_LINE_LENGTH = 600;
/** The result of a host op is named after its node. */
const CALL = /^ {2}%\w*_(\d+) = func\.call @"?op\./;

function nodeOf(line: string): number {
  return Number(CALL.exec(line)?.[1] ?? -1);
}

function linesOf(dossier: Dossier, host: string | undefined): Task<string[]> {
  return dossier.remember("mlir", [host, dossier.evaluation.outcome], function* () {
    return (yield* mlirOf(dossier.evaluation, { host })).trimEnd().split("\n");
  });
}

export function* mlirOutline(
  dossier: Dossier,
  host: string | undefined,
  selection: Selection | null,
): Task<MlirOutline> {
  try {
    const lines = yield* linesOf(dossier, host);
    const nodes = yield* dossier.selectedNodes(selection);
    const row = nodes.length > 0 ? lines.findIndex((line) => isAmong(nodes, nodeOf(line))) : -1;
    return { rows: lines.length, selectedRow: row < 0 ? undefined : row };
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    const { message, hint = "" } = error.diagnostic;
    return { refusal: `${message} ${hint}`.trim() };
  }
}

export function* mlirRows(
  dossier: Dossier,
  host: string | undefined,
  selection: Selection | null,
  { from, to }: Stretch,
): Task<MlirRow[]> {
  const lines = yield* linesOf(dossier, host);
  const nodes = yield* dossier.selectedNodes(selection);
  return range(from, Math.min(to, lines.length)).map((index) => {
    const node = nodeOf(lines[index]);
    return {
      index,
      text: shorten(lines[index], MAX_LINE_LENGTH),
      selection: node < 0 ? undefined : { kind: "node", node },
      isSelected: isAmong(nodes, node),
    };
  });
}

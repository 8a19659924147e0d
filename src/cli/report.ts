import { NETWORKS, type Network } from "#analyse/timing.ts";
import { type Assessment, assessKernel } from "#engine/fpga.ts";
import type { HardwareSettings } from "#engine/hardware/settings.ts";
import { type CostTable, costSheet } from "#engine/insight/cost-sheet.ts";
import { Dossier } from "#engine/insight/dossier.ts";
import type { Line } from "#engine/insight/lines.ts";
import { type Prediction, predict } from "#engine/insight/prediction.ts";
import type { EvaluationSummary, KernelSummary } from "#engine/results.ts";
import { drive, type Task } from "#ir/task.ts";
import { formatDiagnostic, type Namer } from "./diagnostics.ts";
import { execute, type ProgramOptions } from "./execute.ts";
import { checkedSettings, type HardwareOptions } from "./hardware-options.ts";
import { formatAssessment, fpgaEntry } from "./report-fpga.ts";
import { examineHosts, hostEntry } from "./report-hosts.ts";
import { type Findings, formatFindings, formatKernel } from "./report-text.ts";

interface ReportOptions extends ProgramOptions, HardwareOptions, Partial<Network> {
  readonly json?: boolean;
  readonly run: boolean;
}

/** Both presets or, if the user describes a network, that one. What they leave out is a LAN's. */
function networksOf({ latency, bandwidth }: ReportOptions): Network[] {
  if (latency === undefined && bandwidth === undefined) return Object.values(NETWORKS);
  return [{ latency: latency ?? NETWORKS.LAN.latency, bandwidth: bandwidth ?? NETWORKS.LAN.bandwidth }];
}

function* examine(
  summary: EvaluationSummary,
  dossier: Dossier,
  networks: readonly Network[],
  settings: HardwareSettings,
): Task<Findings> {
  const { cost, outcome } = dossier.evaluation;
  const predictions: Prediction[] = [];
  if (!cost) return { summary, predictions };
  if (outcome?.errors) dossier.errors = yield* outcome.errors();
  if (dossier.evaluation.exported) dossier.exported = yield* dossier.evaluation.exported();
  for (const network of networks) predictions.push(yield* predict(dossier.priced, cost, network));
  return {
    summary,
    sheet: yield* costSheet(dossier),
    predictions,
    boards: yield* examineHosts(dossier, settings, networks),
  };
}

function tableEntry({ rows }: CostTable, name: Namer): object[] {
  return rows.map(({ label, note, line, amounts, dependsOn }) => ({
    label,
    note,
    ...(line && { file: name(line.source).file, cell: name(line.source).part, line: line.number }),
    ...amounts,
    dependsOn,
  }));
}

/** What is not known is null, as NaN also is in JSON. */
function computationEntry({ summary, sheet, predictions, boards }: Findings, name: Namer): object {
  const { logicalOps, physicalOps, cost, maxError, ms, hosts } = summary;
  return {
    name: summary.name,
    logicalOps,
    physicalOps: physicalOps ?? null,
    messages: cost?.messages ?? null,
    rounds: cost?.rounds ?? null,
    onlineRounds: sheet?.onlineRounds ?? null,
    bytes: cost?.bytes ?? null,
    setupBytes: cost?.setupBytes ?? null,
    dependsOn: cost?.dependsOn ?? [],
    private: summary.private ?? null,
    maxError: maxError ?? null,
    ms,
    hosts: hosts.map((host) => {
      const board = boards?.find(({ estimate }) => estimate.plan.host === host);
      const traffic = cost?.hosts.find((each) => each.name === host) ?? {
        name: host,
        sentBytes: null,
        receivedBytes: null,
      };
      return { ...traffic, fpga: board ? hostEntry(board) : null };
    }),
    links: cost?.links ?? [],
    predictions: predictions.map(({ latency, bandwidth, ms, latencyMs, transferMs }) => ({
      latency,
      bandwidth,
      ms: Number.isNaN(cost?.bytes) ? null : ms,
      latencyMs,
      transferMs: Number.isNaN(cost?.bytes) ? null : transferMs,
    })),
    tables: Object.fromEntries(sheet?.tables.map((table) => [table.by, tableEntry(table, name)]) ?? []),
  };
}

function kernelEntry(
  { name, dialect, signature, resultShape, calls, ms }: KernelSummary,
  fpga: object | null,
): object {
  return { name, dialect, signature, resultShape, calls, ms, fpga };
}

export async function report(file: string, args: string[], options: ReportOptions): Promise<void> {
  const settings = checkedSettings(options);
  const { status, evaluations, kernels, engine, name } = await execute(file, args, options, {
    simulate: options.run,
    measuresOps: true,
  });
  if (status !== 0) return;
  const assessments: Assessment[] = [];
  for (const { id } of kernels)
    assessments.push(await drive(assessKernel(engine.kernel(id), settings, engine.sources)));
  const faults = assessments.flatMap(({ diagnostics }) =>
    diagnostics.filter(({ severity }) => severity !== "hint"),
  );
  for (const text of new Set(faults.map((fault) => formatDiagnostic(fault, name))))
    process.stderr.write(text);
  if (faults.some(({ severity }) => severity === "error")) {
    process.exitCode = 1;
    return;
  }
  const networks = networksOf(options);
  const all: Findings[] = [];
  for (const summary of evaluations)
    all.push(await drive(examine(summary, new Dossier(engine.evaluation(summary.id)), networks, settings)));

  if (options.json) {
    const computations = all.map((findings) => computationEntry(findings, name));
    const entries = kernels.map((kernel, at) => kernelEntry(kernel, fpgaEntry(assessments[at], name)));
    process.stdout.write(`${JSON.stringify({ computations, kernels: entries }, null, 2)}\n`);
    return;
  }
  const placeOf = ({ source, number }: Line): string => {
    const named = name(source);
    const within = named.part ?? (named.file === file ? undefined : named.file);
    return within ? `${within}:${number}` : `${number}`;
  };
  const texts = all.map((findings) => formatFindings(findings, placeOf));
  texts.push(...kernels.map((kernel, at) => formatKernel(kernel) + formatAssessment(assessments[at], name)));
  process.stdout.write(texts.join("\n") || "The program defines no computation.\n");
}

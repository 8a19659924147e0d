import * as v from "valibot";
import { create } from "zustand";
import type { Network } from "#analyse/timing.ts";
import type { HardwareSettings } from "#engine/hardware/settings.ts";
import type { EvaluationSummary, KernelSummary } from "#engine/results.ts";
import type { Span } from "#ir/diagnostic.ts";
import type { Camera } from "#layout/camera.ts";
import type { Folding } from "#layout/folding.ts";
import type { Measure } from "#layout/heat.ts";
import type { Selection } from "#layout/selection.ts";
import type { Level } from "#layout/subject.ts";
import type { RunState } from "#ui/run-state.ts";
import { useRun } from "#ui/run-store.ts";

export interface FpgaView extends HardwareSettings {
  readonly host?: string;
  /** Whether predicted times count the hosts' cycles. */
  readonly isCounted?: boolean;
}

/** What the right side shows, as far as a link keeps it. */
export interface ViewSnapshot {
  /** A position in the run's evaluations; `null` follows the last. */
  readonly chosen: number | null;
  /** A position in its kernels, to show in place of a computation. With `null`, one shows only if there is no computation. */
  readonly kernel: number | null;
  readonly fpga: FpgaView;
  readonly tab: string;
  readonly selection: Selection | null;
  /** The host through whose eyes the views are seen. */
  readonly viewer: string | null;
  readonly folding: Readonly<Record<Level, Folding>>;
  /** `null` until the user moves it. */
  readonly cameras: Readonly<Record<Level, Camera | null>>;
  /** What the graphs are coloured by, if not by host. */
  readonly measure: Measure | null;
  readonly isTracing: boolean;
  /** How many host ops the Run tab has stepped past; `null` is the end of the run. */
  readonly step: number | null;
  /** What times are predicted for; `null` is the first preset. */
  readonly network: Network | null;
  /** The pass whose result the Text tab shows. */
  readonly pass: string | null;
}

export interface ViewState extends ViewSnapshot {
  /** Where the selection stands in the source, once the worker has said. */
  readonly span: Span | null;
}

export const PARALLELISMS = [1, 2, 4, 8, 16, 32, 64, 128, 256];

const FOLDED: Folding = { depth: "ops", overrides: {} };

const OPENING: ViewSnapshot = {
  chosen: null,
  kernel: null,
  fpga: {},
  tab: "Physical",
  selection: null,
  viewer: null,
  folding: { logical: FOLDED, physical: FOLDED },
  cameras: { logical: null, physical: null },
  measure: null,
  isTracing: false,
  step: null,
  network: null,
  pass: null,
};

export const useView = create<ViewState>(() => ({ ...OPENING, span: null }));

export function select(selection: Selection | null): void {
  useView.setState(selection ? { selection } : { selection, span: null });
}

export function selectSource(at: Span | undefined): void {
  select(at ? { kind: "source", at } : null);
}

/** Places in one computation mean nothing in another, so all but a selection of text starts afresh. */
export function choose(chosen: number): void {
  const { selection } = useView.getState();
  useView.setState({
    chosen,
    kernel: null,
    cameras: OPENING.cameras,
    step: null,
    selection: selection?.kind === "source" ? selection : null,
    span: null,
  });
}

export function chooseKernel(kernel: number): void {
  useView.setState(({ selection }) => ({
    kernel,
    selection: selection?.kind === "source" ? selection : null,
  }));
}

export function setFolding(level: Level, change: (folding: Folding) => Folding): void {
  useView.setState(({ folding }) => ({ folding: { ...folding, [level]: change(folding[level]) } }));
}

export function setOpen(level: Level, keys: readonly string[], isOpen: boolean): void {
  const changes = Object.fromEntries(keys.map((key) => [key, isOpen]));
  setFolding(level, ({ depth, overrides }) => ({ depth, overrides: { ...overrides, ...changes } }));
}

function chosenOf(
  evaluations: readonly EvaluationSummary[],
  chosen: number | null,
): EvaluationSummary | undefined {
  return evaluations[chosen ?? -1] ?? evaluations.at(-1);
}

/** The computation that every tab shows. */
export function shownEvaluation(): EvaluationSummary | undefined {
  return chosenOf(useRun.getState().evaluations, useView.getState().chosen);
}

export function useEvaluation(): EvaluationSummary | undefined {
  const chosen = useView((view) => view.chosen);
  return useRun(({ evaluations }) => chosenOf(evaluations, chosen));
}

function kernelOf({ kernels, evaluations }: RunState, chosen: number | null): KernelSummary | undefined {
  return kernels[chosen ?? -1] ?? (evaluations.length === 0 ? kernels.at(-1) : undefined);
}

/** The kernel that is shown in place of a computation, if any is. */
export function shownKernel(): KernelSummary | undefined {
  return kernelOf(useRun.getState(), useView.getState().kernel);
}

export function useKernel(): KernelSummary | undefined {
  const chosen = useView((view) => view.kernel);
  return useRun((run) => kernelOf(run, chosen));
}

export function viewSnapshot(): ViewSnapshot {
  const { span: _, ...snapshot } = useView.getState();
  return snapshot;
}

const index = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const folding = v.object({
  depth: v.picklist(["ops", "steps", "all"]),
  overrides: v.record(v.string(), v.boolean()),
});
const coordinate = v.pipe(v.number(), v.finite());
const camera = v.nullable(
  v.object({ x: coordinate, y: coordinate, zoom: v.pipe(coordinate, v.minValue(1e-9), v.maxValue(10)) }),
);
const snapshotSchema = v.object({
  chosen: v.nullable(index),
  kernel: v.nullish(index, null),
  fpga: v.nullish(
    v.object({
      board: v.optional(v.string()),
      tool: v.optional(v.string()),
      parallelism: v.optional(v.picklist(PARALLELISMS)),
      host: v.optional(v.string()),
      isCounted: v.optional(v.boolean()),
    }),
    {},
  ),
  tab: v.string(),
  selection: v.nullable(
    v.variant("kind", [
      v.object({ kind: v.literal("source"), at: v.object({ source: v.string(), start: index, end: index }) }),
      v.object({
        kind: v.literal("ops"),
        first: index,
        end: index,
        steps: v.optional(v.array(v.string())),
        link: v.optional(v.object({ from: v.string(), to: v.string() })),
      }),
      v.object({ kind: v.literal("node"), node: index }),
    ]),
  ),
  viewer: v.nullable(v.string()),
  folding: v.object({ logical: folding, physical: folding }),
  cameras: v.object({ logical: camera, physical: camera }),
  measure: v.nullable(v.picklist(["bytes", "rounds", "error"])),
  isTracing: v.boolean(),
  step: v.nullish(index, null),
  network: v.nullish(
    v.object({ latency: v.pipe(coordinate, v.minValue(0)), bandwidth: v.pipe(coordinate, v.gtValue(0)) }),
    null,
  ),
  pass: v.nullish(v.string(), null),
});

/** For a document that has just been opened. Anything but a snapshot gives the opening view. */
export function restoreView(snapshot: unknown): void {
  useView.setState({ ...v.parse(v.fallback(snapshotSchema, OPENING), snapshot), span: null });
}

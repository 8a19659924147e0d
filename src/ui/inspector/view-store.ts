import * as v from "valibot";
import { create } from "zustand";
import type { EvaluationSummary } from "#engine/results.ts";
import type { Span } from "#ir/diagnostic.ts";
import type { Folding } from "#layout/folding.ts";
import type { Selection } from "#layout/selection.ts";
import { useRun } from "#ui/run-store.ts";

/** What the right side shows, as far as a link keeps it. */
export interface ViewSnapshot {
  /** A position in the run's evaluations; `null` follows the last. */
  readonly chosen: number | null;
  readonly tab: string;
  readonly selection: Selection | null;
  /** The host through whose eyes the views are seen. */
  readonly viewer: string | null;
  readonly folding: { readonly logical: Folding; readonly physical: Folding };
}

export interface ViewState extends ViewSnapshot {
  /** Where the selection stands in the source, once the worker has said. */
  readonly span: Span | null;
}

const FOLDED: Folding = { depth: "ops", overrides: {} };

const OPENING: ViewSnapshot = {
  chosen: null,
  tab: "Logical",
  selection: null,
  viewer: null,
  folding: { logical: FOLDED, physical: FOLDED },
};

export const useView = create<ViewState>(() => ({ ...OPENING, span: null }));

export function select(selection: Selection | null): void {
  useView.setState(selection ? { selection } : { selection, span: null });
}

export function selectSource(at: Span): void {
  select({ kind: "source", at });
}

/** The computation that every tab shows. */
export function useEvaluation(): EvaluationSummary | undefined {
  const chosen = useView((view) => view.chosen);
  return useRun(({ evaluations }) => evaluations[chosen ?? -1] ?? evaluations.at(-1));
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
const snapshotSchema = v.object({
  chosen: v.nullable(index),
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
});

/** For a document that has just been opened. Anything but a snapshot gives the opening view. */
export function restoreView(snapshot: unknown): void {
  useView.setState({ ...v.parse(v.fallback(snapshotSchema, OPENING), snapshot), span: null });
}

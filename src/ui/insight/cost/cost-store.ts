import { create } from "zustand";
import type { CostSheet, Grouping, Metric } from "#engine/insight/cost-sheet.ts";
import { useDocument } from "#ui/document/document-store.ts";

interface CostState {
  readonly by: Grouping;
  /** A table without one is in the program's order. */
  readonly sorts: Readonly<
    Partial<Record<Grouping, { readonly metric: Metric; readonly isDescending: boolean }>>
  >;
  readonly pinned?: { readonly name: string; readonly sheet: CostSheet };
}

export const useCost = create<CostState>(() => ({
  by: "line",
  sorts: { op: { metric: "bytes", isDescending: true } },
}));

useDocument.subscribe(({ opening }, previous) => {
  if (opening !== previous.opening) useCost.setState({ pinned: undefined });
});

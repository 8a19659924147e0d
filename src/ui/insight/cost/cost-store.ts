import { create } from "zustand";
import type { CostSheet, Grouping, Metric } from "#engine/insight/cost-sheet.ts";
import { useDocument } from "#ui/document/document-store.ts";

interface CostState {
  readonly by: Grouping;
  /** Without one, rows are in the program's order. */
  readonly sort?: { readonly metric: Metric; readonly isDescending: boolean };
  readonly pinned?: { readonly name: string; readonly sheet: CostSheet };
}

export const useCost = create<CostState>(() => ({ by: "line" }));

useDocument.subscribe(({ opening }, previous) => {
  if (opening !== previous.opening) useCost.setState({ pinned: undefined });
});

import { create } from "zustand";
import type { EvaluationSummary } from "#engine/results.ts";

export interface RunState {
  /** What the right side shows. Each stays queryable through `views()` for as long as it is listed here. */
  readonly evaluations: readonly EvaluationSummary[];
  /** Whether some of them come from text that has changed since, and no run is about to replace them. */
  readonly stale: boolean;
  readonly running: boolean;
}

export const useRun = create<RunState>(() => ({ evaluations: [], stale: false, running: true }));

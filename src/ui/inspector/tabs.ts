import type { ComponentType } from "react";
import type { EvaluationSummary } from "#engine/results.ts";
import { LogicalTab, PhysicalTab } from "./graph/GraphTab.tsx";
import { LogicalGuide, PhysicalGuide } from "./graph/Guide.tsx";

export interface TabProps {
  readonly evaluation: EvaluationSummary;
}

export interface Tab {
  readonly name: string;
  /** Fills a flex column. Only the open tab is mounted. */
  readonly View: ComponentType<TabProps>;
  /** Stands in for the details while nothing is selected. */
  readonly Guide?: ComponentType;
  /** Such a tab says why it is empty while the computation has not been lowered. */
  readonly needsPhysical?: boolean;
}

export const TABS: readonly Tab[] = [
  { name: "Logical", View: LogicalTab, Guide: LogicalGuide },
  { name: "Physical", View: PhysicalTab, Guide: PhysicalGuide, needsPhysical: true },
];

import { type ComponentType, lazy } from "react";
import type { EvaluationSummary, KernelSummary } from "#engine/results.ts";
import { HostsGuide, KernelGuide, KernelTextGuide } from "#ui/fpga/Guides.tsx";
import { CostTab } from "../insight/cost/CostTab.tsx";
import { CostGuide, PrivacyGuide, RunGuide, TextGuide } from "../insight/Guides.tsx";
import { PrivacyTab } from "../insight/privacy/PrivacyTab.tsx";
import { RunTab } from "../insight/run/RunTab.tsx";
import { TextTab } from "../insight/text/TextTab.tsx";
import { LogicalTab, PhysicalTab } from "./graph/GraphTab.tsx";
import { LogicalGuide, PhysicalGuide } from "./graph/Guide.tsx";

export interface TabProps {
  readonly evaluation: EvaluationSummary;
}

export interface KernelProps {
  readonly kernel: KernelSummary;
}

export interface Tab<Props = TabProps> {
  readonly name: string;
  /** Fills a flex column. Only the open tab is mounted. */
  readonly View: ComponentType<Props>;
  /** Stands in for the details while nothing is selected. */
  readonly Guide?: ComponentType;
  /** Such a tab says why it is empty while the computation has not been lowered. */
  readonly needsPhysical?: boolean;
}

export const TABS: readonly Tab[] = [
  { name: "Logical", View: LogicalTab, Guide: LogicalGuide },
  { name: "Physical", View: PhysicalTab, Guide: PhysicalGuide, needsPhysical: true },
  { name: "Run", View: RunTab, Guide: RunGuide, needsPhysical: true },
  { name: "Cost", View: CostTab, Guide: CostGuide, needsPhysical: true },
  { name: "Privacy", View: PrivacyTab, Guide: PrivacyGuide, needsPhysical: true },
  { name: "FPGA", View: lazy(() => import("#ui/fpga/HostsTab.tsx")), Guide: HostsGuide, needsPhysical: true },
  { name: "Text", View: TextTab, Guide: TextGuide },
];

export const KERNEL_TABS: readonly Tab<KernelProps>[] = [
  { name: "FPGA", View: lazy(() => import("#ui/fpga/KernelTab.tsx")), Guide: KernelGuide },
  { name: "Text", View: lazy(() => import("#ui/fpga/Code.tsx")), Guide: KernelTextGuide },
];

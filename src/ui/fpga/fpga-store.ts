import { useMemo } from "react";
import { create } from "zustand";
import type { FormatName } from "#engine/hardware/formats.ts";
import type { HardwareSettings } from "#engine/hardware/settings.ts";
import type { Conditions } from "#engine/insight/prediction.ts";
import type { EvaluationSummary } from "#engine/results.ts";
import { type FpgaView, useView } from "../inspector/view-store.ts";

export type KernelSection = "loops" | "area" | "schedule" | "code" | "explore";
export type HostSection = "engines" | "lines" | "loops" | "area" | "schedule" | "code";

/** What is open in the tab. The choices that change its figures are in the view, and so in links. */
export const useFpga = create<{
  readonly kernelSection: KernelSection;
  readonly hostSection: HostSection;
  /** The engine whose area, schedule and code are shown. By default, the busiest. */
  readonly engine?: string;
  readonly format: FormatName;
  /** The operation that was picked in a schedule or in Verilog, if it has no place in the source. */
  readonly operation?: string;
}>(() => ({ kernelSection: "loops", hostSection: "engines", format: "hls" }));

export function changeFpga(changes: Partial<FpgaView>): void {
  useView.setState(({ fpga }) => ({ fpga: { ...fpga, ...changes } }));
}

export function useSettings(): HardwareSettings {
  const { board, tool, parallelism } = useView((view) => view.fpga);
  return useMemo(() => ({ board, tool, parallelism }), [board, tool, parallelism]);
}

/** The host that the tab and the Export menu are about. */
export function useHost({ hosts }: EvaluationSummary): string {
  return useView(({ viewer, fpga }) => hosts.find((host) => host === (viewer ?? fpga.host)) ?? hosts[0]);
}

/** What the time of a run is predicted for. */
export function useConditions(): Conditions {
  const [network, isCounted] = [useView((view) => view.network), useView(({ fpga }) => fpga.isCounted)];
  const settings = useSettings();
  return useMemo(
    () => ({ ...network, hardware: isCounted ? settings : undefined }),
    [network, isCounted, settings],
  );
}

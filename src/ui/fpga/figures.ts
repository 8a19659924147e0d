import { format } from "d3";
import type { Area } from "#fpga/devices.ts";

export const RESOURCES: readonly (readonly [keyof Area, string])[] = [
  ["lut", "LUT"],
  ["ff", "FF"],
  ["dsp", "DSP"],
  ["bram18k", "BRAM"],
  ["uram", "URAM"],
];

export const formatWhole = format(",.0f");
export const formatBrief = format(".3~s");

/** Anything that is used at all shows as more than nothing. */
export function formatShare(share: number): string {
  if (share > 0 && share < 0.001) return "<0.1%";
  return format(share > 0 && share < 0.0995 ? ".1%" : ",.0%")(share);
}

export function formatTime(cycles: number, megahertz: number): string {
  return formatBrief(cycles / megahertz / 1e6).replace(/([nµm]?)$/, " $1s");
}

/** As in `1,204 LUT · 3 DSP`. */
export function formatArea(area: Area): string {
  return RESOURCES.flatMap(([key, name]) => (area[key] > 0 ? `${formatWhole(area[key])} ${name}` : [])).join(
    " · ",
  );
}

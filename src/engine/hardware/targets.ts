import { BOARDS } from "#fpga/devices.ts";
import { resolveTarget, type Target } from "#fpga/target.ts";
import type { KernelRecord } from "#ir/loops/compiled.ts";
import type { HardwareSettings } from "./settings.ts";

/** A chosen board takes the place of the source's board or part. */
export function kernelTarget(
  { compiled: { target } }: KernelRecord,
  { board, tool = target.tool }: HardwareSettings,
): Target {
  return resolveTarget(board === undefined ? { ...target, tool } : { board, freq: target.freq, tool });
}

export function boardName({ board, device }: Target): string {
  return BOARDS.get(board ?? "")?.title ?? device.part;
}

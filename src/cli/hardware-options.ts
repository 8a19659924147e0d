import type { HardwareSettings } from "#engine/hardware/settings.ts";
import { resolveTarget, TargetError } from "#fpga/target.ts";
import { printable } from "./diagnostics.ts";
import { UsageError } from "./usage.ts";

export interface HardwareOptions {
  readonly board?: string;
  readonly fpgaTool?: string;
  readonly parallelism?: number;
}

/** A board or a tool that is not known makes a wrong call. */
export function checkedSettings({ board, fpgaTool: tool, parallelism }: HardwareOptions): HardwareSettings {
  try {
    resolveTarget({ board, tool });
  } catch (error) {
    throw error instanceof TargetError ? new UsageError(printable(error.message)) : error;
  }
  return { board, tool, parallelism };
}

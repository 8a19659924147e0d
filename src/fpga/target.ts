import type { CostTable } from "./costs/table.ts";
import type { Device } from "./devices.ts";

/** What an estimate is for, with nothing left open. */
export interface Target {
  readonly board?: string;
  readonly device: Device;
  /** In MHz. */
  readonly freq: number;
  readonly costs: CostTable;
}

// Turns what a user says of board, part, clock and tool into what the scheduler needs.
import type { Target as Options } from "#ir/loops/compiled.ts";
import type { CostTable } from "./costs/table.ts";
import { vendorCosts } from "./costs/vendor.ts";
import { yosysCosts } from "./costs/yosys.ts";
import { BOARDS, type Device, deviceOf } from "./devices.ts";

/** What an estimate is for, with nothing left open. */
export interface Target {
  readonly board?: string;
  readonly device: Device;
  /** In MHz. */
  readonly freq: number;
  readonly costs: CostTable;
}

export class TargetError extends Error {}

const DEFAULT_TOOL = "vitis-hls 2024.2";
const DEFAULT_BOARD = "pynq-z2";
const DEFAULT_FREQ = 100;
const MAX_FREQ = 1000;

/** The years in which each was released, and what a bare name means. */
const VENDOR_TOOLS = {
  vitis: { from: 2019, to: 2099, usual: 2024.2 },
  vivado: { from: 2012, to: 2020, usual: 2019.1 },
};

function costsOf(tool: string, device: Device, period: number, isCard: boolean): CostTable {
  if (tool.trim().toLowerCase() === "yosys") return yosysCosts(device, period);
  const [, name, release] =
    /^(vitis|vivado)[-_ ]?hls(?:[-_ ]*v?(\d{4}(?:\.\d)?)(?:\.\d+)?)?$/.exec(tool.trim().toLowerCase()) ?? [];
  if (!name)
    throw new TargetError(
      `"${tool}" is not a tool that can be predicted. Write "${DEFAULT_TOOL}", "vivado-hls 2019.1" (any release of either) or "yosys".`,
    );
  const { from, to, usual } = VENDOR_TOOLS[name as keyof typeof VENDOR_TOOLS];
  const version = release ? Number(release.includes(".") ? release : `${release}.1`) : usual;
  if (version < from || version >= to + 1)
    throw new TargetError(
      `There is no "${tool}": Vivado HLS was released from 2012 to 2020, and Vitis HLS from 2019 on.`,
    );
  return vendorCosts({ isVitis: name === "vitis", version }, device, period, isCard);
}

/** A part outranks a board. */
export function resolveTarget({ board: named, part, freq: given, tool = DEFAULT_TOOL }: Options): Target {
  const name = part === undefined ? (named ?? DEFAULT_BOARD) : undefined;
  const board = name === undefined ? undefined : BOARDS.get(name);
  if (name !== undefined && !board)
    throw new TargetError(`"${name}" is not a known board. These are: ${[...BOARDS.keys()].join(", ")}.`);
  const device = deviceOf(part ?? board?.part ?? "");
  if (!device)
    throw new TargetError(
      `"${part}" is not a part of the 7, UltraScale or UltraScale+ families. Write it as the vendor does, as in "xc7z020clg400-1".`,
    );
  const freq = given ?? board?.freq ?? DEFAULT_FREQ;
  if (!(freq > 0 && freq <= MAX_FREQ))
    throw new TargetError(`The clock is in MHz, and must be above 0 and at most ${MAX_FREQ}, not ${freq}.`);
  return { board: name, device, freq, costs: costsOf(tool, device, 1000 / freq, board?.isCard ?? false) };
}

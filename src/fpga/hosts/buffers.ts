// Where a host's values and tables live: on the chip if they fit beside the engines, and otherwise in DRAM.

import { uint } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import type { Cost } from "../costs/table.ts";
import type { Bank, Storage } from "../design.ts";
import { type Area, BOARDS, NO_AREA, plus } from "../devices.ts";
import type { Target } from "../target.ts";

const WORD_BITS = 128;
/** Two ports each: for three operands and a result in every cycle. */
const BANKS_PER_LANE = 2;
const PORTS_PER_BANK = 2;
/** The depth of each bank when it only stages what is in DRAM. */
const STAGING_WORDS = 512;
/** As many as PyLog uses, and as a Zynq-7000 has high-performance ports. */
const BUSES = 4;

export interface Buffers extends Pick<Cost, "guess"> {
  readonly home: "LUTs" | "BRAM" | "URAM" | "DRAM";
  readonly banks: number;
  readonly area: Area;
  /** What can be moved to and from DRAM in a cycle. Infinite on the chip. */
  readonly bytesPerCycle: number;
}

/** `engines` is how many can drive each port, and `used` the area that they take. */
export function placeBuffers(
  bytes: number,
  lanes: number,
  engines: number,
  used: Area,
  target: Target,
): Buffers {
  const { costs, device, board } = target;
  const banks = BANKS_PER_LANE * lanes;
  const steering = plus(
    NO_AREA,
    costs.multiplexer(Math.max(1, engines), WORD_BITS, "port"),
    banks * PORTS_PER_BANK,
  );
  const onChip = (depth: number, impl?: string): Buffers => {
    const memory = e.memory("buffer", uint(WORD_BITS));
    const cuts = [{ length: depth, parts: 1, isCyclic: false }];
    const storage: Storage = {
      memory,
      role: "local",
      width: WORD_BITS,
      signed: false,
      cuts,
      banks: [],
      registers: new Map(),
      impl,
    };
    const ports = Array.from({ length: PORTS_PER_BANK }, () => ({ reads: true, writes: true }));
    const bank: Bank = { name: memory.name, storage, index: 0, depth, ports };
    const { kind, area, guess } = costs.memory(bank);
    return {
      home: kind,
      banks,
      area: plus(steering, area, banks),
      bytesPerCycle: Number.POSITIVE_INFINITY,
      guess,
    };
  };

  const depth = Math.max(1, Math.ceil((8 * bytes) / WORD_BITS / banks));
  const { capacity } = device;
  const fitting = [onChip(depth), ...(capacity?.uram ? [onChip(depth, "uram")] : [])].find(
    ({ area }) =>
      !capacity ||
      depth <= STAGING_WORDS ||
      (used.bram18k + area.bram18k <= capacity.bram18k && area.uram <= capacity.uram),
  );
  if (fitting) return fitting;
  const busBits = BOARDS.get(board ?? "")?.isCard ? 512 : 64;
  const adapter = costs.buses?.master(busBits, true);
  const area = plus(onChip(STAGING_WORDS).area, adapter?.area ?? NO_AREA, BUSES);
  return { home: "DRAM", banks, area, bytesPerCycle: (BUSES * busBits) / 8, guess: adapter?.guess };
}

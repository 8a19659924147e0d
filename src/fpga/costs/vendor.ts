// What the C-synthesis reports of Vivado HLS and Vitis HLS would say, release by release.
import type { Bank } from "../design.ts";
import { type Area, area, type Device, NO_AREA, plus } from "../devices.ts";
import type { Control, Cost, CostTable, Habits, MemoryCost } from "./table.ts";
import { isSmall, multiplexerLuts, type Release, VendorCores } from "./vendor-cores.ts";

function habitsOf({ isVitis, version }: Release): Habits {
  const makesModules = isVitis && version >= 2021;
  return {
    uncertainty: isVitis ? 0.27 : 0.125,
    autoPipeline: isVitis ? 64 : undefined,
    flattens: true,
    promotesElements: isVitis,
    narrowsTables: !isVitis,
    balancesSums: true,
    shiftAddDigits: 2,
    fusesMultiplyAdd: true,
    copiesMemories: isVitis,
    keepsBranches: true,
    reducesStrength: true,
    hurriesStores: true,
    splitsAxesUpTo: version >= 2022 ? 64 : undefined,
    splitsUpTo: 4,
    hasScalarPorts: true,
    hasBuses: true,
    overlapsCalls: true,
    overlapsExit: true,
    pipelineCall: makesModules ? 2 : 0,
    afterPipeline: makesModules ? 0 : 1,
    callCycles: -1,
  };
}

/** A 32-bit m_axi adapter, from the first release that reported it so. */
const MASTERS: readonly (readonly [version: number, Area])[] = [
  [0, area(580, 512, 0, 2)],
  [2021, area(580, 512, 0, 4)],
  [2022, area(1318, 718)],
  [2023, area(734, 830, 0, 4)],
  [2024, area(723, 824, 0, 4)],
  [2025, area(666, 675, 0, 2)],
];

function master({ version }: Release, width: number): Cost {
  const [, usual] = MASTERS.findLast(([since]) => version >= since) as (typeof MASTERS)[number];
  const words = Math.max(1, width / 32);
  const grown = area(90 * (words - 1), 100 * (words - 1), 0, usual.bram18k * (Math.ceil(words) - 1));
  return { area: plus(usual, grown), isGuess: width > 32 };
}

function slave(widths: readonly number[]): Cost {
  return { area: widths.reduce((sum, width) => plus(sum, area(2 * width, width + 6)), area(40, 36)) };
}

/** The widest word of a BRAM18 of 1K, 2K, 4K, 8K and 16K words. With one port each way it is also 512 × 36. */
const BLOCK_WIDTHS = [18, 9, 4, 2, 1];
const URAM = { depth: 4096, width: 72 };

function blockRams(depth: number, width: number, isTrueDual: boolean): number {
  if (depth <= 512 && !isTrueDual) return Math.ceil(width / 36);
  const doublings = Math.max(0, Math.ceil(Math.log2(depth / 1024)));
  const last = BLOCK_WIDTHS.length - 1;
  return Math.ceil(width / BLOCK_WIDTHS[Math.min(doublings, last)]) * 2 ** Math.max(0, doublings - last);
}

function memory({ isVitis }: Release, bank: Bank): MemoryCost {
  const { depth, ports, storage } = bank;
  const { width, impl, role } = storage;
  const words = storage.isDoubled ? 2 * depth : depth;
  const copies = ports.length <= 2 ? 1 : role === "table" ? Math.ceil(ports.length / 2) : ports.length - 1;
  if (impl === "uram") {
    const count = Math.ceil(width / URAM.width) * Math.ceil(words / URAM.depth);
    return { kind: "URAM", area: area(0, 0, 0, 0, count * copies), isGuess: true };
  }
  const isSimple =
    isVitis &&
    ports.every(({ reads, writes }) => !(reads && writes)) &&
    ports.filter(({ reads }) => reads).length < 2;
  const isTrueDual = (ports.length === 2 || (ports.length > 2 && role === "table")) && !isSimple;
  const needsBlock = isTrueDual && !isVitis && role !== "table";
  if (impl === "lutram" || (impl !== "bram" && isSmall(bank) && !needsBlock)) {
    const registers = isVitis || role === "table" ? ports.length : 2;
    return { kind: "LUTs", area: area(Math.ceil((words * width) / 64) * copies, width * registers) };
  }
  return { kind: "BRAM", area: area(0, 0, 0, blockRams(words, width, isTrueDual) * copies) };
}

/** A line of three or more registers is reported as one register and a shift register of a fixed size. */
function registers(width: number, length: number): Area {
  return length < 3 ? area(0, width * length) : area(32, width + 64);
}

function control(release: Release, { states, stages, isCalled, carried }: Control): Area {
  const steer = (inputs: number): number => (inputs > 2 ? multiplexerLuts(release, inputs, 1) : 0);
  const pair = multiplexerLuts(release, 2, 1);
  let total = states > 1 || stages.length > 0 ? area(steer(states + 1), states) : NO_AREA;
  for (const count of stages) {
    total = plus(total, area(2 * pair + 4, count));
    // The loop's test goes down the pipeline, as a bit in each stage or in a shift register.
    total = plus(total, release.version < 2023 && states > 1 ? registers(1, count - 1) : area(0, count - 1));
  }
  return isCalled ? plus(total, area(pair * (carried + 1), 2)) : total;
}

export function vendorCosts(release: Release, device: Device, period: number, isCard: boolean): CostTable {
  const { isVitis, version } = release;
  const habits = habitsOf(release);
  const busLatency = (version >= 2022 ? 8 : 7) + (isVitis && isCard ? 64 : 0);
  const cores = new VendorCores(release, device, period * (1 - habits.uncertainty), busLatency);
  const caveats = [
    period < 5 || period > 10 ? "The reports behind this model are for clocks of 100 to 200 MHz." : "",
    device.fabric === "ultrascale"
      ? "No report for an UltraScale part was seen, so its delays are those of its neighbours."
      : "",
    isCard
      ? "No report for a card was compared. The platform's shell and the widening of m_axi ports are left out."
      : "",
  ];
  return {
    predicts: `${isVitis ? "vitis" : "vivado"}-hls ${version.toFixed(1)}`,
    meaning: `The report that ${isVitis ? "Vitis" : "Vivado"} HLS gives after C synthesis. A placed design often has only half its LUTs${isVitis ? ", and it counts no area for float division, comparison and conversion" : ""}.`,
    caveats: caveats.filter((caveat) => caveat),
    habits,
    core: (operation, context) => cores.of(operation, context),
    memory: (bank) => memory(release, bank),
    // Before a unit or a port, the reports count the idle state as one more input.
    multiplexer: (inputs, width, before) =>
      area(multiplexerLuts(release, inputs + Number(before !== "register"), width)),
    registers,
    control: (module) => control(release, module),
    buses: { master: (width) => master(release, width), slave, addressBits: isVitis ? 64 : 32 },
  };
}

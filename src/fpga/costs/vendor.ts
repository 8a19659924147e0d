// What the C-synthesis reports of Vivado HLS and Vitis HLS would say, release by release.
import type { Bank } from "../design.ts";
import { type Area, area, type Device, NO_AREA, plus } from "../devices.ts";
import { standInFor } from "./fabrics.ts";
import type { Control, Cost, CostTable, Habits, MemoryCost } from "./table.ts";
import { homeOf, multiplexerLuts, type Release, VendorCores } from "./vendor-cores.ts";

function habitsOf({ isVitis, version }: Release): Habits {
  const makesModules = isVitis && version >= 2021;
  return {
    uncertainty: isVitis ? 0.27 : 0.125,
    autoPipeline: isVitis ? 64 : undefined,
    flattensPast: !isVitis ? "stores" : version < 2023 ? "work" : "anything",
    promotes: !isVitis ? "loads" : version < 2022 ? "accesses" : "all",
    narrowsTables: !isVitis || version >= 2022,
    balancesSums: true,
    shiftAddDigits: 2,
    fusesMultiplyAdd: true,
    copiesMemories: isVitis,
    keepsBranches: true,
    reducesStrength: true,
    hurriesStores: true,
    splitsAxes: version < 2022 ? "constant" : version < 2023 ? "in a PIPELINE" : "in any pipeline",
    forwardsStores: isVitis,
    schedulesLate: true,
    keepsSharedFunctions: !isVitis,
    leavesLoads: !isVitis,
    sharesRegisters: true,
    holdsInputs: isVitis,
    losesBanks: true,
    widensCrowds: !isVitis,
    bindsPortsInOrder: !isVitis,
    countsLongest: true,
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
  [0, area(700, 548)],
  [2016, area(580, 512, 0, 2)],
  [2021, area(580, 512, 0, 4)],
  [2021.2, area(580, 512, 0, 2)],
  [2022, area(1318, 718)],
  [2022.2, area(1118, 764)],
  [2023, area(734, 830, 0, 4)],
  [2024, area(723, 824, 0, 4)],
  [2025, area(754, 696, 0, 2)],
];

function master({ version }: Release, width: number, isRead: boolean): Cost {
  const [, both] = MASTERS.findLast(([since]) => version >= since) as (typeof MASTERS)[number];
  // From 2025, only reads are buffered in BRAM.
  const usual = version >= 2025 && !isRead ? { ...both, bram18k: 0 } : both;
  const words = Math.max(1, width / 32);
  const grown = area(90 * (words - 1), 100 * (words - 1), 0, usual.bram18k * (Math.ceil(words) - 1));
  return { area: plus(usual, grown), guess: width === 32 ? undefined : `a ${width}-bit m_axi adapter` };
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

function memory(release: Release, device: Device, bank: Bank): MemoryCost {
  const { isVitis } = release;
  const { depth, ports, storage } = bank;
  const { width, impl, role } = storage;
  const { kind, isSeen } = homeOf(bank, release, device);
  const words = storage.isDoubled ? 2 * depth : depth;
  const copies = Math.max(1, ports.length - 1);
  const guess = isSeen ? undefined : `\`${storage.memory.name}\` in ${kind}`;
  if (kind === "URAM") {
    const count = Math.ceil(width / URAM.width) * Math.ceil(words / URAM.depth);
    return { kind: "URAM", area: area(0, 0, 0, 0, count * copies), guess };
  }
  const isSimple =
    isVitis &&
    ports.every(({ reads, writes }) => !(reads && writes)) &&
    ports.filter(({ reads }) => reads).length < 2;
  const isTrueDual = ports.length >= 2 && !isSimple && role !== "table";
  // LUTs give a second port that reads, but not one that writes.
  const needsBlock = !isVitis && ports.filter(({ writes }) => writes).length > 1;
  if (storage.isOnSlave) return { kind, area: area(70, 80, 0, blockRams(words, width, true)) };
  if (kind === "BRAM" || (needsBlock && impl !== "lutram"))
    return { kind: "BRAM", area: area(0, 0, 0, blockRams(words, width, isTrueDual) * copies), guess };
  const registers = isVitis || role === "table" ? ports.length : 2;
  const luts = Math.ceil((words * width) / 64);
  const each = isVitis && device.fabric === "virtex+" ? Math.max(luts, width) + 1 : luts;
  return { kind, area: area(each * copies, width * registers), guess };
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

/** The first and the last release of each tool that a report was seen from. */
const SEEN = { vivado: [2015.3, 2020.1], vitis: [2020.1, 2025.2] };

function caveatsOf({ isVitis, version }: Release, device: Device, period: number, isCard: boolean): string[] {
  const [first, last] = SEEN[isVitis ? "vitis" : "vivado"];
  const standIn = standInFor(device);
  return [
    (version < first || version > last) &&
      `The reports behind this model are from releases ${first} to ${last} of this tool.`,
    (period < 5 || period > 10) && "The reports behind this model are for clocks of 100 to 200 MHz.",
    standIn && `No measurement backs this part's delays: they are scaled from those of an ${standIn}.`,
    isCard && "The card's shell and the widening of m_axi ports are left out.",
  ].filter((caveat) => typeof caveat === "string");
}

export function vendorCosts(release: Release, device: Device, period: number, isCard: boolean): CostTable {
  const { isVitis, version } = release;
  const habits = habitsOf(release);
  const cores = new VendorCores(release, device, period * (1 - habits.uncertainty), isCard);
  return {
    predicts: `${isVitis ? "vitis" : "vivado"}-hls ${version.toFixed(1)}`,
    meaning: `The report that ${isVitis ? "Vitis" : "Vivado"} HLS gives after C synthesis. A placed design often has only half its LUTs${isVitis ? ", and it counts no area for float division, comparison and conversion" : ""}.`,
    caveats: caveatsOf(release, device, period, isCard),
    habits,
    core: (operation, context) => cores.of(operation, context),
    memory: (bank) => memory(release, device, bank),
    // Before a unit or a port, the reports count the idle state as one more input.
    multiplexer: (inputs, width, before) =>
      area(multiplexerLuts(release, inputs + Number(before !== "register"), width)),
    registers,
    // The last address, at 64 bits, and the last value, with a comparison and a choice.
    forwarding: (width) => area(47 + width, 65 + width),
    control: (module) => control(release, module),
    buses: {
      master: (width, isRead) => master(release, width, isRead),
      slave,
      addressBits: isVitis ? 64 : 32,
    },
  };
}

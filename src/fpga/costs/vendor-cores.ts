// The operators of Vivado HLS and Vitis HLS, as their reports price them.
import { WIRE } from "../build/circuit.ts";
import { factorBits } from "../build/tidy.ts";
import type { Bank, Operation } from "../design.ts";
import { area, type Device, NO_AREA } from "../devices.ts";
import { type Delays, delaysOf } from "./fabrics.ts";
import { floatCore } from "./floats.ts";
import type { Context, Core, MemoryCost } from "./table.ts";
import { dspTiles, limbsOf } from "./tiling.ts";

export interface Release {
  readonly isVitis: boolean;
  /** As in 2024.2. */
  readonly version: number;
}

/** The LUTs of a state-steered or indexed multiplexer, which from 2017 on the reports make blind to its width. */
export function multiplexerLuts({ isVitis, version }: Release, inputs: number, width: number): number {
  if (version < 2017) return width * Math.ceil((inputs - 1) / 5);
  if (inputs <= 7) return isVitis ? Math.round(5.6 * inputs - 2.4) : 6 * inputs - 3;
  return Math.round(isVitis ? 4.55 * inputs + 4 : 4.35 * inputs + 6);
}

/** Arrays of fewer bits go into LUTs. */
const BLOCK_RAM_BITS = 1024;
/** For Vitis on a card's fabric, the most bits seen in LUTs and the fewest in BRAM, and the depth seen in URAM. */
const CARD = { lutBits: 2560, blockBits: 16_384, uramDepth: 4096 };
/** The widest operands of a product, and of a quotient, in any report. */
const SEEN_BITS = { product: 66, quotient: 64 };
/** What UG1399 says that Vitis adds to each request on a card. */
const CARD_BUS_CYCLES = 64;
/** Factors of up to this many bits are multiplied in LUTs. */
const LUT_PRODUCT_BITS = 10;
const NAMES: Record<string, string> = {
  add: "add",
  sub: "subtract",
  fadd: "add",
  fsub: "add",
  fmul: "multiply",
  fdiv: "divide",
  fcmp: "compare",
};

/** What the tool builds a memory of, and whether a report has shown it doing so. */
export function homeOf(
  { depth, storage: { width, impl, role } }: Bank,
  { isVitis, version }: Release,
  { fabric }: Device,
): { kind: MemoryCost["kind"]; isSeen: boolean } {
  const bits = depth * width;
  if (impl === "uram") return { kind: "URAM", isSeen: false };
  if (impl === "bram" || impl === "lutram") return { kind: impl === "bram" ? "BRAM" : "LUTs", isSeen: true };
  if (!isVitis || version < 2021 || fabric !== "virtex+" || role === "port")
    return { kind: bits < BLOCK_RAM_BITS ? "LUTs" : "BRAM", isSeen: true };
  if (depth % CARD.uramDepth === 0 && width >= 32 && role === "local")
    return { kind: "URAM", isSeen: depth === CARD.uramDepth && width === 32 };
  return {
    kind: bits <= CARD.lutBits ? "LUTs" : "BRAM",
    isSeen: bits <= CARD.lutBits || bits >= CARD.blockBits,
  };
}

export class VendorCores {
  private readonly delays: Delays;

  constructor(
    private readonly release: Release,
    private readonly device: Device,
    /** The nanoseconds of a cycle that logic may use. */
    private readonly budget: number,
    private readonly isCard: boolean,
  ) {
    this.delays = delaysOf(device);
  }

  of(operation: Operation, { isPipelined }: Context): Core {
    const { opcode, operands, width } = operation;
    const { gate } = this.delays;
    const isFixed = operands[1]?.opcode === "constant";
    switch (opcode) {
      case "load":
      case "store":
      case "burst":
        return this.access(operation);
      case "add":
      case "sub":
        return this.adder(operation);
      case "join":
        // The tool does not see that a row's start and a column have no bit in common.
        return operation.detail === "address" ? this.adder({ ...operation, opcode: "add" }) : WIRE;
      case "mul":
        return this.multiplier(operation);
      case "div":
      case "rem":
        return this.divider(operation, isPipelined);
      case "and":
      case "or":
      case "xor":
        return isFixed && opcode !== "xor" ? WIRE : this.logic(opcode, gate, this.gates(width));
      case "shl":
      case "shr":
        return isFixed
          ? WIRE
          : this.logic(
              "shift",
              gate * 0.9 * Math.max(1, Math.log2(width)),
              Math.round(width * Math.min(3.1, 1.3 + width / 17)),
            );
      case "eq":
      case "ne":
      case "lt":
      case "le":
        return this.comparator(operation);
      case "select":
        // Around a float recurrence, older releases would rather miss the clock than the II.
        return this.logic(
          "select",
          isPipelined && operation.isFloat && this.release.version < 2023 ? 0 : gate * 0.75,
          this.gates(width),
        );
      case "mux": {
        const inputs = operands.length - 1;
        const lut = inputs > 16 ? Math.round(5.2 * inputs) : multiplexerLuts(this.release, inputs, width);
        return this.logic("multiplexer", gate * (1.2 + Math.log2(inputs) / 3.5), lut);
      }
      case "write":
        return { ...WIRE, name: "assign" };
      default:
        return opcode.startsWith("f") && opcode !== "fbits" ? this.float(operation) : WIRE;
    }
  }

  private gates(width: number): number {
    return this.release.version < 2017 ? width : Math.max(2, width);
  }

  /** Logic that is too slow for one cycle is cut into stages. */
  private logic(name: string, delay: number, lut: number, width = 0): Core {
    const stages = width > 0 ? Math.ceil(delay / this.budget) : 1;
    const each = delay / stages;
    return {
      name,
      latency: stages - 1,
      delayIn: each,
      delayOut: each,
      area: area(lut, (stages - 1) * width),
      guess: stages > 1 ? `the stages that ${name} logic is cut into at this clock` : undefined,
    };
  }

  private carry(width: number): number {
    return this.delays.carry[0] + this.delays.carry[1] * width;
  }

  private carryLuts(width: number): number {
    return this.release.version < 2017 ? width : width < 9 ? Math.min(15, width + 8) : width + 7;
  }

  private adder({ opcode, width, zeros, detail }: Operation): Core {
    const bits = Math.max(1, width - zeros);
    if (detail === "fused")
      return this.logic("add in a DSP", this.delays.multiplier * (this.release.isVitis ? 0.25 : 0.36), 0);
    const isTernary = detail === "ternary" && 1.72 * this.carry(bits) <= this.budget;
    if (isTernary) return this.logic(NAMES[opcode], 0.86 * this.carry(bits), bits);
    return this.logic(NAMES[opcode], this.carry(bits), this.carryLuts(bits), bits);
  }

  private comparator({ operands, opcode, detail }: Operation): Core {
    const { version } = this.release;
    // Which register or bank an index means is a `case`, for which the reports count nothing.
    if (detail === "decode") return this.logic("decode", this.delays.gate, 0);
    // The sign is there for the taking.
    if (opcode === "lt" && operands[1].value === 0n) return this.logic("sign", 0, 0);
    const bits = Math.max(...operands.map(({ width }) => width));
    if (version >= 2023) return this.logic("compare", this.carry(bits), this.carryLuts(bits));
    const lut = version < 2017 ? Math.ceil(bits / 3) + Number(bits < 13) : Math.round(8 + bits / 3);
    return this.logic("compare", this.carry(bits) * (bits < 16 ? 0.82 : 0.96), lut);
  }

  private multiplier(operation: Operation): Core {
    const { operands, width, detail } = operation;
    const { isVitis, version } = this.release;
    const { multiplier } = this.delays;
    const [shorter, longer] = operands.map((factor) => factorBits(factor, operation)).sort((x, y) => x - y);
    const plain = Math.min(width, Math.max(...operands.map((factor) => factor.width)));
    // Vivado HLS uses the slice's registers only if the product and its sum would miss the clock.
    if (detail === "fused" && (isVitis || 0.76 * multiplier > this.budget))
      return {
        name: "multiply in a DSP",
        latency: isVitis ? 3 : 2,
        delayIn: multiplier / 8,
        delayOut: 0,
        area: area(0, 0, 1),
      };
    if (detail !== "fused" && plain <= LUT_PRODUCT_BITS && version >= 2017)
      return this.logic("multiply in LUTs", multiplier * 0.49, Math.round(0.63 * plain * plain));
    let dsp = dspTiles(shorter, longer, width, this.device);
    if (dsp === 1) {
      const core = this.logic(
        "multiply",
        detail ? multiplier * 0.4 : this.delays.slice * (isVitis ? 0.88 : 1),
        isVitis ? 6 : 0,
        1,
      );
      return { ...core, area: area(core.area.lut, 0, 1) };
    }

    const limbs = limbsOf(longer);
    const whole = multiplier * (limbs <= 2 ? (width < 32 ? 0.8 : 1) : 1 + (limbs - 2) / 4);
    const stages =
      whole <= this.budget ? 1 : limbs > 3 ? Math.max(5, this.stagesFor(whole)) : this.stagesFor(whole);
    // Vivado HLS pays for the whole product once it has registers. Vitis before 2023 does a thin one's last limb in LUTs.
    if (!isVitis && stages > 1) dsp = dspTiles(shorter, longer, shorter + longer, this.device);
    const isThin = shorter <= 8 || longer <= this.device.dspBits[0];
    if (isVitis && version < 2023 && this.device.family === "xc7" && isThin) dsp--;
    // The reports of one release leave out the slices of these multipliers.
    if (isVitis && version === 2020.2 && this.device.family === "xc7") dsp = 0;
    // In 2017 and 2018, a thin factor saves nothing.
    if (version >= 2017 && version < 2019 && dsp === 2 && longer > this.device.dspBits[0]) dsp++;
    const size = (limbs / 4) ** 2;
    const [lut, ff] =
      stages === 1 ? [limbs <= 2 ? 20 : 18 * limbs, 0] : limbs <= 2 ? [50, 165] : [256 * size, 441 * size];
    const delay = stages === 1 ? whole : Math.min(this.budget, multiplier * 0.813);
    const name = `${longer} × ${shorter}-bit multiply`;
    const isUnseen = longer > SEEN_BITS.product || (isVitis && limbs > 2 && width < shorter + longer - 2);
    return {
      ...{ name, latency: stages - 1, delayIn: delay, delayOut: delay },
      area: area(Math.round(lut), Math.round(ff), dsp),
      interval: limbs > 2 && stages > 1 ? 1 : undefined,
      guess: isUnseen ? `a ${name}` : undefined,
    };
  }

  /** Registers take some of each stage, so two stages are far less than twice as fast. */
  private stagesFor(delay: number): number {
    return Math.max(2, Math.ceil((delay / this.budget) ** 1.4 * 1.45));
  }

  private divider({ operands: [x, y], opcode }: Operation, isPipelined: boolean): Core {
    const bits = x.width;
    const [lut, ff] = isPipelined
      ? [1.53 * bits ** 2 + 5.35 * bits, 2 * bits ** 2 + 7.35 * bits]
      : [7.2 * bits + 8, 12 * bits + 10];
    const delay = Math.min(this.budget, this.carry(Math.max(bits, y.width)) * 1.5);
    return {
      name: `${bits}-bit ${isPipelined ? "pipelined " : ""}${opcode === "div" ? "divide" : "remainder"}`,
      ...{ latency: bits + 3, delayIn: delay, delayOut: delay, interval: isPipelined ? 1 : bits + 4 },
      area: area(Math.round(lut), Math.round(ff)),
      guess: bits > SEEN_BITS.quotient ? `a ${bits}-bit divider` : undefined,
    };
  }

  private float({ opcode, operands: [x], width, isFloat, detail }: Operation): Core {
    const conversion = !isFloat ? "to integer" : x.isFloat ? "resize" : "from integer";
    const operator = NAMES[opcode] ?? detail ?? conversion;
    const bits = isFloat ? width : x.width;
    const { stages, delay, lut, ff, dsp, isLogic, unseen } = floatCore(
      bits,
      operator,
      this.device,
      this.budget,
    );
    const { isVitis, version } = this.release;
    const name = `${bits === 32 ? "float" : "double"} ${operator}`;
    // Before 2019, a comparison is one long stage, and its tests for NaN take another.
    const delayIn = opcode === "fcmp" && version < 2019 ? Math.min(this.budget, 1.25 * delay) : delay;
    const isUncounted = isVitis && dsp === 0 && !isLogic;
    return {
      ...{ name, latency: stages - 1, delayIn, delayOut: delay, interval: 1 },
      area: isUncounted ? NO_AREA : area(lut, ff, dsp),
      feedsBack: isVitis && stages > 1 && delay + 1.3 * this.delays.gate <= this.budget,
      guess: unseen && !(isUncounted && unseen === "area") ? `the ${unseen} of a ${name}` : undefined,
    };
  }

  private access({ opcode, bank, detail }: Operation): Core {
    const { storage } = bank as Bank;
    if (storage.bundle) return this.transfer(opcode, detail);
    // Before 2017, every memory is as slow as a block RAM.
    const isInLuts =
      this.release.version >= 2017 && homeOf(bank as Bank, this.release, this.device).kind === "LUTs";
    const delay = isInLuts ? this.delays.lutRam : this.delays.blockRam;
    const latency = Number(opcode === "load" && storage.type !== "fifo");
    return { name: opcode, latency, delayIn: delay, delayOut: delay, area: NO_AREA };
  }

  /** The tool gives each step on a bus a whole cycle. Outside a burst, each access has an address of its own. */
  private transfer(opcode: string, detail: string | undefined): Core {
    const { isVitis, version } = this.release;
    const distance = isVitis && this.isCard ? CARD_BUS_CYCLES : 0;
    const [request, response] = [(version >= 2023 ? 8 : 7) + distance, 5 + distance];
    const guess = `the latency of the m_axi bus, which is taken to be ${request} cycles for a read and ${response} for a write`;
    const whole = { delayIn: this.budget, delayOut: this.budget, guess };
    const bits = isVitis ? 64 : 32;
    if (opcode === "burst") {
      const latency = detail === "read" ? request - 1 : detail === "write" ? 0 : response - 1;
      return {
        name: `bus ${detail === "response" ? detail : "request"}`,
        latency,
        ...whole,
        area: area(18, detail === "response" ? 0 : bits - 2),
      };
    }
    if (detail === "burst") return { name: `burst ${opcode}`, latency: 0, ...whole, area: area(11) };
    const latency = opcode === "load" ? request : response + 1;
    return { name: `bus ${opcode}`, latency, ...whole, area: area(bits + 25, bits) };
  }
}

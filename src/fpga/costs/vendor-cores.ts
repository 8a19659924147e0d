// The operators of Vivado HLS and Vitis HLS, as their reports price them.
import { WIRE } from "../build/circuit.ts";
import { factorBits } from "../build/tidy.ts";
import type { Bank, Operation } from "../design.ts";
import { area, type Device, NO_AREA } from "../devices.ts";
import { type Delays, delaysOf, FLOAT_CORES, slownessOf, speedOf } from "./fabrics.ts";
import type { Context, Core } from "./table.ts";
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

export function isSmall({ depth, storage }: Bank): boolean {
  return depth * storage.width < BLOCK_RAM_BITS;
}

export class VendorCores {
  private readonly delays: Delays;

  constructor(
    private readonly release: Release,
    private readonly device: Device,
    /** The nanoseconds of a cycle that logic may use. */
    private readonly budget: number,
    /** The cycles that a request on a bus is taken to need. */
    private readonly busLatency: number,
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
              gate * (1 + Math.log2(width) / 2.5),
              Math.round(width * Math.min(3.1, 1.3 + width / 17)),
            );
      case "eq":
      case "ne":
      case "lt":
      case "le":
        return this.comparator(operation);
      case "select":
        // Around a float recurrence, the tool would rather miss the clock than the II.
        return this.logic("select", isPipelined && operation.isFloat ? 0 : gate * 0.75, this.gates(width));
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

  private comparator({ operands, opcode }: Operation): Core {
    const { version } = this.release;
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
    if (detail === "fused" && isVitis)
      return {
        name: "multiply in a DSP",
        latency: 3,
        delayIn: multiplier / 8,
        delayOut: 0,
        area: area(0, 0, 1),
        isGuess: true,
      };
    if (detail !== "fused" && plain <= LUT_PRODUCT_BITS)
      return this.logic(
        "multiply in LUTs",
        multiplier * 0.49,
        version < 2017 ? plain * plain : Math.round(0.63 * plain * plain),
      );
    let dsp = dspTiles(shorter, longer, width, this.device);
    if (dsp === 1) {
      const core = this.logic(
        "multiply",
        multiplier * (detail ? 0.4 : isVitis ? 0.66 : 0.75),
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
    // Before 2019, a thin factor saves nothing.
    if (version < 2019 && dsp === 2 && longer > this.device.dspBits[0]) dsp++;
    const size = (limbs / 4) ** 2;
    const [lut, ff] =
      stages === 1 ? [limbs <= 2 ? 20 : 18 * limbs, 0] : limbs <= 2 ? [50, 165] : [256 * size, 441 * size];
    const delay = stages === 1 ? whole : Math.min(this.budget, multiplier * 0.813);
    return {
      ...{
        name: `${longer} × ${shorter}-bit multiply`,
        latency: stages - 1,
        delayIn: delay,
        delayOut: delay,
      },
      area: area(Math.round(lut), Math.round(ff), dsp),
      interval: limbs > 2 && stages > 1 ? 1 : undefined,
      isGuess: longer > 66 || (isVitis && limbs > 2 && width < shorter + longer - 2),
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
    };
  }

  private float({ opcode, operands: [x], width, isFloat, detail }: Operation): Core {
    const conversion = !isFloat ? "to integer" : x.isFloat ? "resize" : "from integer";
    const operator = opcode === "fconvert" ? conversion : (NAMES[opcode] ?? (detail as string));
    const bits = isFloat ? width : x.width;
    const known = FLOAT_CORES[`${bits} ${operator}`];
    const isRounding = ["floor", "ceil", "trunc", "rint"].includes(operator);
    const core = known ?? FLOAT_CORES[`${bits} ${isRounding ? "to integer" : "log"}`];
    const speed = speedOf(this.device) === "slow" ? "slow" : "fast";
    // Kintex cores have the depths of UltraScale ones at 100 MHz, with less to spare.
    const scale = speedOf(this.device) === "middling" ? 1.2 : slownessOf(this.device);
    const choices = core[speed];
    const met = choices.find(([, delay]) => delay * scale <= this.budget);
    const [given, delay, lut, ff] = met ?? (choices.at(-1) as (typeof choices)[number]);
    const stretch = met ? 1 : (delay * scale) / this.budget;
    const stages = Math.ceil(given * stretch);
    const isUncounted = this.release.isVitis && core.dsp === 0 && operator !== "to integer" && !isRounding;
    const each = Math.min(this.budget, delay * scale);
    return {
      ...{
        name: `${bits === 32 ? "float" : "double"} ${operator}`,
        latency: stages - 1,
        delayIn: each,
        delayOut: each,
      },
      area: isUncounted ? NO_AREA : area(lut, Math.round(ff * stretch), core.dsp),
      interval: 1,
      isGuess: !known || !met || core.unseen?.includes(speed),
    };
  }

  private access({ opcode, bank, detail }: Operation): Core {
    const { storage } = bank as Bank;
    if (storage.bundle) return this.transfer(opcode, detail);
    const isInLuts = isSmall(bank as Bank) && storage.impl !== "bram";
    const delay = isInLuts ? this.delays.lutRam : this.delays.blockRam;
    const latency = Number(opcode === "load" && storage.type !== "fifo");
    return { name: opcode, latency, delayIn: delay, delayOut: delay, area: NO_AREA };
  }

  /** The tool gives each step on a bus a whole cycle. Outside a burst, each access has an address of its own. */
  private transfer(opcode: string, detail: string | undefined): Core {
    const [request, response] = [this.busLatency, this.busLatency - 2];
    const whole = { delayIn: this.budget, delayOut: this.budget };
    const bits = this.release.isVitis ? 64 : 32;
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

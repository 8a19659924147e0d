// What Yosys makes of our own Verilog (src/formats/verilog). docs/verilog.md says how well it does.
import { WIRE } from "../build/circuit.ts";
import type { Bank, Operation } from "../design.ts";
import { area, type Device, NO_AREA } from "../devices.ts";
import { type Delays, delaysOf } from "./fabrics.ts";
import type { Context, Core, CostTable, Habits } from "./table.ts";
import { VendorCores } from "./vendor-cores.ts";
import { memoryCost, styleOf } from "./yosys-memories.ts";
import { countCells } from "./yosys-netlist.ts";
import { dividerArea, divisionOf, multiplierArea, productOf, tilesOf, usesDsp } from "./yosys-operators.ts";

/** The Verilog is one plain module. It pipelines only where it is asked to. */
const HABITS: Habits = {
  uncertainty: 0.125,
  flattensPast: "anything",
  promotes: "accesses",
  narrowsTables: true,
  balancesSums: true,
  shiftAddDigits: 2,
  fusesMultiplyAdd: false,
  copiesMemories: false,
  splitsUpTo: 4,
  hasScalarPorts: false,
  hasBuses: false,
  overlapsCalls: false,
  overlapsExit: false,
  pipelineCall: 0,
  afterPipeline: 0,
  callCycles: 0,
};

/** It counts every float core, which Vitis does not. */
const FLOAT_RELEASE = { isVitis: false, version: 2019.1 };

/** Yosys says nothing of time, so delays are those of the vendor's scheduler. `countCells` prices the logic. */
class Cores {
  private readonly delays: Delays;
  private readonly floats: VendorCores;

  constructor(
    private readonly device: Device,
    private readonly budget: number,
  ) {
    this.delays = delaysOf(device);
    this.floats = new VendorCores(FLOAT_RELEASE, device, budget, false);
  }

  of(operation: Operation, context: Context): Core {
    const { opcode, operands, width, zeros } = operation;
    const { gate } = this.delays;
    const isFixed = operands[1]?.opcode === "constant";
    switch (opcode) {
      case "load":
      case "store": {
        const { blockRam, lutRam } = this.delays;
        const delay = styleOf(operation.bank as Bank) === "block" ? blockRam : lutRam;
        return { ...this.logic(opcode, delay), latency: Number(opcode === "load"), delayOut: delay };
      }
      case "add":
      case "sub":
        return this.logic(opcode === "add" ? "add" : "subtract", this.carry(width - zeros));
      case "mul":
        return this.multiplier(operation);
      case "div":
      case "rem":
        return this.divider(operation, context);
      case "and":
      case "or":
      case "xor":
        return isFixed && opcode !== "xor" ? WIRE : this.logic(opcode, gate);
      case "shl":
      case "shr":
        return isFixed ? WIRE : this.logic("shift", (gate * Math.log2(2 * width)) / 2);
      case "eq":
      case "ne":
      case "lt":
      case "le":
        return this.logic("compare", this.carry(Math.max(operands[0].width, operands[1].width) / 3));
      case "select":
        return this.logic("select", gate);
      case "mux":
        return this.logic("multiplexer", (gate * Math.log2(2 * operands.length)) / 2);
      case "write":
        return { ...WIRE, name: "assign" };
      default:
        return opcode.startsWith("f") ? this.float(operation, context) : WIRE;
    }
  }

  private float(operation: Operation, context: Context): Core {
    const core = this.floats.of(operation, context);
    return core === WIRE ? core : { ...core, guess: `a ${core.name}, which has no Verilog, under Yosys` };
  }

  /** Logic is never cut into stages, so what is slower than the clock gets a cycle to itself. */
  private logic(name: string, delay: number): Core {
    const within = Math.min(delay, this.budget);
    return { name, latency: 0, delayIn: within, delayOut: within, area: NO_AREA };
  }

  private carry(width: number): number {
    return this.delays.carry[0] + this.delays.carry[1] * width;
  }

  private multiplier(operation: Operation): Core {
    const { multiplier, gate } = this.delays;
    const product = productOf(operation);
    if (!usesDsp(product)) return this.logic("multiply in LUTs", multiplier / 2);
    const { factors, width, signed } = product;
    // A 32-bit product, whose delay is known, goes through two slices in a row and then an adder.
    const tiles = tilesOf(product, this.device);
    const delay = (multiplier * (1 + tiles[0] + Math.ceil(Math.log2(tiles.length)))) / 4;
    const isQuick = tiles.length === 1 && tiles[0] === 1 && delay + gate <= this.budget;
    const latency = isQuick ? 1 : 1 + Math.ceil(delay / this.budget);
    return {
      name: `${signed ? "signed" : "unsigned"} ${factors[0].width} × ${factors[1].width} → ${width}-bit multiply`,
      latency,
      delayIn: isQuick ? delay + gate : gate,
      delayOut: gate / 2,
      interval: 1,
      area: multiplierArea(product, this.device),
    };
  }

  private divider(operation: Operation, { isPipelined }: Context): Core {
    const division = divisionOf(operation);
    const { dividend, divisor, width } = division;
    const types = [dividend, divisor].map((type) => `${type.signed ? "" : "u"}int${type.width}`);
    const noun = operation.opcode === "div" ? "quotient" : "remainder";
    const latency = dividend.width + 1;
    return {
      name: `${isPipelined ? "pipelined " : ""}${width}-bit ${noun} of ${types.join(" by ")}`,
      latency,
      delayIn: Math.min(this.budget, this.carry(Math.max(dividend.width, divisor.width))),
      delayOut: Math.min(this.budget, this.carry(width)),
      interval: isPipelined ? 1 : latency,
      area: dividerArea(division, isPipelined),
    };
  }
}

export function yosysCosts(device: Device, periodNs: number): CostTable {
  const cores = new Cores(device, periodNs * (1 - HABITS.uncertainty));
  const doubts =
    "Yosys's LUT counts for UltraScale parts are doubtful: it uses neither the adders nor the registers of their DSP slices, and can need twice the LUTs that it does for a 7-series part.";
  return {
    predicts: "yosys 0.23",
    meaning: `What synth_xilinx -flatten -noiopad -family ${device.family} makes of the exported Verilog, in which every array argument is a memory port. Yosys does not check the clock.`,
    caveats: device.family === "xc7" ? [] : [doubts],
    habits: HABITS,
    core: (operation, context) => cores.of(operation, context),
    memory: memoryCost,
    multiplexer: () => NO_AREA,
    registers: () => NO_AREA,
    control: () => area(),
    countCells,
  };
}

// What the one scheduler needs to know of a tool: its habits, and what each piece of hardware costs.
import type { Task } from "#ir/task.ts";
import type { Bank, Block, Design, Operation, Register, Unit } from "../design.ts";
import type { Area } from "../devices.ts";

export interface Cost {
  readonly area: Area;
  /** What of it no report or synthesis run backs, as in "the delay of a float divide". */
  readonly guess?: string;
}

/** How one operation is built. */
export interface Core extends Cost {
  /** For people, as in "float add". Shareable cores with one name are interchangeable. */
  readonly name: string;
  /** Cycles from its operands to its result. With 0 it chains with others inside a cycle. */
  readonly latency: number;
  /** Nanoseconds that it takes of its first cycle and, if it has latency, of its last. */
  readonly delayIn: number;
  readonly delayOut: number;
  /** If set, operations share units, and each keeps its unit busy for this many cycles. */
  readonly interval?: number;
  /** Whether its result has time to come back to its own input in the cycle in which it appears. */
  readonly feedsBack?: boolean;
}

/** What a tool does unasked. */
export interface Habits {
  /** The share of the clock period that it keeps back. */
  readonly uncertainty: number;
  /** It pipelines innermost loops, and unrolls into their parents those of at most this many trips. */
  readonly autoPipeline?: number;
  /**
   * It merges a nest around a pipelined loop into one loop, if all that stands around the inner loops is `stores` of
   * variables, or `work` that loads nothing that the nest writes, or `anything` but a store before them.
   */
  readonly flattensPast: "stores" | "work" | "anything";
  /**
   * What it does with an element that a loop reads and writes throughout. It spares the `loads` if the element has
   * just been stored, or always spares the `accesses`, or spares `all`: that earlier store too.
   */
  readonly promotes: "loads" | "accesses" | "all";
  /** It keeps only the bits that a constant table needs. */
  readonly narrowsTables: boolean;
  /** It turns chains of integer additions into trees. */
  readonly balancesSums: boolean;
  /** A constant factor of up to this many signed binary digits becomes shifts and additions. */
  readonly shiftAddDigits: number;
  readonly fusesMultiplyAdd: boolean;
  /** It copies a memory of its own to give a pipeline more read ports. */
  readonly copiesMemories: boolean;
  /** Whether it treats an `if` as a branch: loads wait for the condition, and the two sides may share a port. */
  readonly keepsBranches?: boolean;
  /** Whether it would rather miss the clock than delay an integer store that the next iteration may read. */
  readonly hurriesStores?: boolean;
  /** Whether the product of a counter and a steady value becomes a running sum. */
  readonly reducesStrength?: boolean;
  /** Where a short axis of an array of its own must have constant indices to be split: throughout, or in one place. */
  readonly splitsAxes?: "constant" | "in a PIPELINE" | "in any pipeline";
  /** Whether a pipeline's loads of an array take the value of its one store, if their addresses turn out equal. */
  readonly forwardsStores?: boolean;
  /** Whether, outside a pipeline, it puts off operations whose loads must queue, and so shares more units. */
  readonly schedulesLate?: boolean;
  /** Whether it lifts a load out of a loop only if that is of a constant place in an array of its own. */
  readonly leavesLoads?: boolean;
  /** Whether the results of one port, or outside a pipeline of one unit, take turns in a register. */
  readonly sharesRegisters?: boolean;
  /** Whether it copies a scalar argument into a register. One from `s_axilite` always is. */
  readonly holdsInputs?: boolean;
  /** Whether it assumes that accesses meet if their bank is known only as the design runs. */
  readonly losesBanks?: boolean;
  /** Whether a pipeline of very many operations gets units to keep up with its loads, rather than the fewest. */
  readonly widensCrowds?: boolean;
  /** Whether the first access to a memory takes its first port, even if that leaves two ports that write. */
  readonly bindsPortsInOrder?: boolean;
  /** Whether a function with a loop, if it is called from several places, stays one module. */
  readonly keepsSharedFunctions?: boolean;
  /** Whether a loop whose bounds move with the loops around it is counted at its longest, and not at its mean. */
  readonly countsLongest?: boolean;
  /** Local arrays, or parts of one, of at most this many elements become registers. */
  readonly splitsUpTo: number;
  /** Whether an argument that is split into single elements is wires. If not, each is a memory of one word. */
  readonly hasScalarPorts: boolean;
  /** Whether it builds `m_axi` and `s_axilite`. If not, every array argument is a memory port. */
  readonly hasBuses: boolean;
  /** Whether it honours DATAFLOW, and PIPELINE on a whole function. */
  readonly overlapsCalls: boolean;
  /** Whether the block after a loop that is not pipelined starts in the cycle of the failing test. */
  readonly overlapsExit: boolean;
  /** Cycles spent entering and leaving a pipeline that it makes a module of. With none it makes no module. */
  readonly pipelineCall: number;
  /** The fewest cycles of the block after a pipeline. */
  readonly afterPipeline: number;
  /** Added to a call's cycles. A vendor's latency leaves out the last. */
  readonly callCycles: number;
}

/** Where an operation stands, which may change how it is built. */
export interface Context {
  readonly isPipelined: boolean;
}

/** The control of one module. */
export interface Control {
  /** A pipeline counts as II of them. */
  readonly states: number;
  /** For each pipeline, how many iterations are under way at once. */
  readonly stages: readonly number[];
  /** Whether it is a pipeline that `pipelineCall` made a module of. */
  readonly isCalled: boolean;
  /** How many registers its pipelines carry from one iteration to the next. */
  readonly carried: number;
}

export interface MemoryCost extends Cost {
  readonly kind: "LUTs" | "BRAM" | "URAM";
}

/** A table is made for one device and one clock. */
export interface CostTable {
  /** As in "vitis-hls 2024.2". */
  readonly predicts: string;
  /** What its figures are and are not, in a sentence or two. */
  readonly meaning: string;
  /** What to doubt for this device and clock. */
  readonly caveats: readonly string[];
  readonly habits: Habits;
  /** For every operation, once widths are final. The area of a load or a store leaves out the memory. */
  core(operation: Operation, context: Context): Core;
  /** Of a bank inside the design, once its ports are known. */
  memory(bank: Bank): MemoryCost;
  /** That the state steers: before a register, a shared unit or a memory port with several sources. */
  multiplexer(inputs: number, width: number, before: "register" | "unit" | "port"): Area;
  /** A register, or with a `length` above 1 a line of them in a pipeline. */
  registers(width: number, length: number): Area;
  control(control: Control): Area;
  /**
   * What only the finished design shows, to add to all of the above: for an operation its logic and its holds,
   * for a block its states, and for the others their flip-flops and whatever steers into them.
   */
  countCells?(
    design: Design,
  ): Task<ReadonlyMap<Operation | Block | Register | Unit | Bank, { lut: number; ff: number }>>;
  /** Only with the habit `hasBuses`. `s_axilite` gets the width of each value that it holds. */
  readonly buses?: {
    master(width: number, isRead: boolean): Cost;
    slave(widths: readonly number[]): Cost;
    readonly addressBits: number;
  };
  /** What `forwardsStores` adds for one array. */
  forwarding?(width: number): Area;
}

// A kernel as hardware: operations placed in cycles and bound to units, under a tree of control.
// It is complete enough to generate cycle-exact hardware from. `timing.ts` counts its cycles.
import type { Span } from "#ir/diagnostic.ts";
import type { ForLoop, Inlined, Memory, Variable, WhileLoop } from "#ir/loops/kernel.ts";
import type { Core } from "./costs/table.ts";
import type { Area } from "./devices.ts";
import type { Target } from "./target.ts";

/**
 * An integer operation reads each operand as the number that its own `width` and `signed` make it, computes
 * exactly, and wraps to its own width. A bool is one unsigned bit.
 */
export type IntegerOpcode =
  /** Only wraps or extends. */
  | "resize"
  /** An `or` of operands that have no bit in common: wiring. */
  | "join"
  /** The amount is the second operand. A constant one makes wiring. `shr` floors. */
  | "shl"
  | "shr"
  | "add"
  | "sub"
  | "mul"
  /** These two truncate. A zero divisor gives zero. */
  | "div"
  | "rem"
  | "and"
  | "or"
  | "xor"
  | "eq"
  | "ne"
  | "lt"
  | "le"
  /** Condition, value if true, value if false. */
  | "select"
  /** An index, then the choices. An index past the last gives anything. */
  | "mux";

/** `detail` names the relation of an `fcmp`, the function of an `fcall`, and an `fconvert` to or from fixed point. */
export type FloatOpcode = "fadd" | "fsub" | "fmul" | "fdiv" | "fcmp" | "fconvert" | "fcall" | "fbits";

export type Opcode =
  | IntegerOpcode
  | FloatOpcode
  /** `value`. It and `input` are in no block, and always there. */
  | "constant"
  /** The scalar parameter `variable`, which the caller keeps steady until the end. */
  | "input"
  /** What `register` holds during `cycle`. */
  | "read"
  /** Of its operand to `register`, at the end of `cycle`. */
  | "write"
  /** From `bank`. The operand is the address, given in `cycle`. One that is out of range gives anything. */
  | "load"
  /** To `bank`, at the end of `cycle`. The operands are the address and the value. */
  | "store"
  /** The wait that opens a burst on a bus, or closes one of writes. Only with the habit `hasBuses`. */
  | "burst";

export interface Operation {
  /** Unique in the design. An operation's operands have smaller ones. */
  id: number;
  opcode: Opcode;
  operands: Operation[];
  width: number;
  signed: boolean;
  readonly isFloat: boolean;
  /** Its value lies in this range, if it is an integer and has not been cut down to the bits in use. */
  readonly low: bigint;
  readonly high: bigint;
  /** How many of its lowest bits are always zero. */
  readonly zeros: number;
  readonly value?: bigint | number;
  /**
   * Also how a vendor would build it: `fused` into a DSP, part of a `ternary` adder, in a `burst`, as a
   * `decode` of an index or the sum of an `address`, or as a load that is `forwarded` the last store.
   */
  detail?: string;
  readonly variable?: Variable;
  readonly register?: Register;
  readonly bank?: Bank;
  /** A `write` or a `store` happens only if this is 1. It counts as an operand for timing. */
  readonly guard?: Operation;
  /** The source's variable that first held it. */
  name?: string;
  readonly at?: Span;
  readonly within?: Inlined;
  /** Operands may come from earlier blocks that always run before this one, but never from a pipeline. */
  readonly block?: Block;

  /** When it takes its operands, counted from the start of its block. Its result is there `core.latency` later. */
  cycle: number;
  core: Core;
  /** Only if its core is shareable. Any other operation is logic of its own. */
  unit?: Unit;
  /** Which of the bank's `ports` it uses. */
  port?: number;
  /**
   * The registers that keep its result for uses in later cycles or blocks. The first is loaded at the end of
   * the cycle in which the result appears. In a pipeline each further one is loaded from the one before, II
   * cycles later: so a use `d` cycles on reads register `ceil(d / ii)`, counted from 1. With none, the result
   * itself stays good for all its uses.
   */
  holds: number;
  /** Whether its one hold is a register that an earlier operation has too. Only with the habit `sharesRegisters`. */
  borrowsHold: boolean;
}

/** A variable that is assigned inside a loop or a branch, or an element of an array that was split up. */
export interface Register {
  readonly name: string;
  readonly width: number;
  readonly signed: boolean;
  readonly isFloat: boolean;
  /** If it is an element. Then it starts as that element of `contents`, if any, and lasts between calls. */
  readonly storage?: Storage;
  readonly index?: number;
}

/** A pipelined operator, which takes new operands every `core.interval` cycles. */
export interface Unit {
  readonly name: string;
  readonly core: Core;
  readonly operations: Operation[];
}

/** How an array is cut along one axis. With one part it is whole. */
export interface Cut {
  readonly length: number;
  readonly parts: number;
  /** Index `i` is at `i / parts` in part `i % parts`. Otherwise each part is a run of `ceil(length / parts)`. */
  readonly isCyclic: boolean;
}

/** An array. `locate` in storage.ts says where each element is. */
export interface Storage {
  readonly memory: Memory;
  /** A `port` is outside the design. `state` lasts between calls, and a `table` is never written. */
  readonly role: "port" | "local" | "state" | "table";
  /** Of an element as kept, which may be less than its type's. */
  readonly width: number;
  readonly signed: boolean;
  readonly cuts: readonly Cut[];
  /** In row-major order of the parts. None if it became `registers`, or if nothing uses it. */
  readonly banks: Bank[];
  /** By element. Only those in use are there. */
  readonly registers: Map<number, Register>;
  readonly contents?: ArrayLike<bigint | number>;
  /** What the values of a table of integers fit in. */
  readonly fits?: { readonly width: number; readonly signed: boolean };
  /** The `m_axi` bundle that it is reached through. */
  readonly bundle?: string;
  /** Whether it is inside the `s_axilite` adapter, which has its other port. */
  readonly isOnSlave?: boolean;
  /** What a pragma or an interface asks for, such as `ram_1p` and `uram`. */
  readonly type?: string;
  readonly impl?: string;
  /** Whether DATAFLOW doubles it, so that one process can fill it while the next reads it. */
  isDoubled?: boolean;
}

export interface Bank {
  readonly name: string;
  readonly storage: Storage;
  readonly index: number;
  readonly depth: number;
  /** Those in use. A load never meets a store to its address in one cycle, unless it wants the old value. */
  ports: { reads: boolean; writes: boolean }[];
}

/** Straight-line code. It takes `length` cycles, each a state; with none it is skipped. */
export interface Block {
  readonly kind: "block";
  /** Operands come before their users. */
  operations: Operation[];
  length: number;
}

/**
 * Every iteration starts with `body[0]`, a block, in which `test` is computed. If that is 0, the loop is left at
 * the end of the cycle in which it appears, and the writes and stores of that cycle are dropped; none comes
 * earlier. A `break` has become a register that the test reads.
 *
 * With a `pipeline`, the body is that one block, an iteration starts every `ii` cycles, and the test appears
 * before the next would start. The loop ends as soon as the test has failed and all earlier iterations are done.
 */
export interface Loop {
  readonly kind: "loop";
  /** Outermost first. There are several if a nest was flattened. */
  readonly sources: readonly SourceLoop[];
  readonly body: Region[];
  readonly test: Operation;
  /** Iterations of this loop, after unrolling. With run-time bounds it is the mean in the call, or the `longest`. */
  readonly trips: number;
  /** A `guess` rests on nothing. With `most`, a `break` may end it sooner. */
  readonly tripsFrom: "static" | "most" | "call" | "longest" | "pragma" | "guess";
  /** Copies of the source's body in each iteration. */
  readonly unroll: number;
  readonly pipeline?: Pipeline;
  /** Whether it and the block before it run beside the loop before that. Only with the habit `pipelineCall`. */
  startsWithPrevious?: boolean;
}

export type SourceLoop = ForLoop | WhileLoop;

export interface Pipeline {
  readonly target: number;
  /** Whether the tool chose it unasked. */
  readonly isAutomatic: boolean;
  ii: number;
  /** Why `ii` is above the target. */
  limit?: Limit;
}

export type Limit =
  /** `to` must wait for `from` of an earlier iteration. `path` is the chain from `to` to `from`. */
  | {
      readonly kind: "recurrence";
      readonly from: Operation;
      readonly to: Operation;
      readonly distance: number;
      /** Whether the two may never touch the same element, for all that the analysis can tell. */
      readonly isAssumed: boolean;
      readonly path: readonly Operation[];
    }
  | { readonly kind: "ports"; readonly accesses: readonly Operation[]; readonly ports: number }
  | { readonly kind: "exit" };

/** Only an `if` with a loop inside stays a branch: others become guards and selects. It takes no cycle itself. */
export interface Branch {
  readonly kind: "branch";
  /** Good in the last cycle of the block just before, which has at least one. */
  readonly condition: Operation;
  readonly body: Region[];
  readonly otherwise: Region[];
}

/** A list of regions starts and ends with a block, and has one between any two other regions. */
export type Region = Block | Loop | Branch;

/** A stretch of the top level that DATAFLOW runs beside the others. */
export interface Process {
  readonly regions: readonly Region[];
  /** The earlier processes whose results it needs. */
  readonly after: readonly Process[];
}

/** An adapter between the design and a bus. */
export interface Adapter {
  readonly kind: "m_axi" | "s_axilite";
  readonly name: string;
  readonly area: Area;
  readonly guess?: string;
}

export interface Design {
  readonly name: string;
  readonly target: Target;
  /** A call runs these in order. The first block has at least one cycle. */
  readonly body: readonly Region[];
  readonly inputs: readonly Operation[];
  readonly registers: readonly Register[];
  readonly storages: readonly Storage[];
  readonly units: readonly Unit[];
  readonly adapters: readonly Adapter[];
  /** The calls that are not inlined. */
  readonly modules: ReadonlySet<Inlined>;
  /** If the whole function is pipelined. Then `body` is one block. Only with the habit `overlapsCalls`. */
  readonly pipeline?: Pipeline;
  /** Under DATAFLOW, which also needs `overlapsCalls`. */
  readonly processes?: readonly Process[];
}

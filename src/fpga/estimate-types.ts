// What an estimate says. It is plain data, fit to post to the page.
import type { Diagnostic, Fix, Span } from "#ir/diagnostic.ts";
import type { Area } from "./devices.ts";

export interface Estimate {
  readonly name: string;
  readonly part: string;
  readonly board?: string;
  /** In MHz. */
  readonly freq: number;
  /** As in "vitis-hls 2024.2". */
  readonly predicts: string;
  /** What such figures are and are not. */
  readonly meaning: string;
  readonly area: Area;
  /** What the part has, if that is known. */
  readonly capacity?: Area;
  /** Of one call, by the longer side of each branch. */
  readonly cycles: number;
  /** From the start of one call to the start of the next. */
  readonly interval: number;
  /** In source order. */
  readonly loops: readonly LoopEstimate[];
  readonly tree: Part;
  /** A sentence for each figure that rests on no measurement. */
  readonly guesses: readonly string[];
  /** Pragmas that had no effect, and the like. */
  readonly warnings: readonly Diagnostic[];
}

/** One loop of the source. */
export interface LoopEstimate {
  /** As in "for i". */
  readonly label: string;
  readonly at?: Span;
  /** How many loops it is inside. */
  readonly level: number;
  /** A `flattened` loop is merged with the one inside it, and shares its figures. */
  readonly form: "sequential" | "pipelined" | "unrolled" | "flattened";
  /** Iterations of the hardware's loop: after partial unrolling, and of the whole of a flattened nest. */
  readonly trips: number;
  readonly unroll: number;
  /** Null unless it is pipelined or flattened. */
  readonly ii: number | null;
  /** Of one iteration, and of the whole loop once. Null if it is unrolled. */
  readonly depth: number | null;
  readonly cycles: number | null;
  /** What keeps II above its target. */
  readonly limitedBy: "recurrence" | "ports" | "exit" | null;
  /** As in "5: `acc` waits for the previous float add". */
  readonly reason: string;
  /** Each has been tried, and makes the kernel faster. */
  readonly fixes: readonly Fix[];
}

/** A node of the tree of where the area goes. Its area includes its children's. */
export interface Part {
  readonly kind: "function" | "loop" | "operator" | "memory" | "interface" | "registers" | "control";
  readonly label: string;
  /** As in "128 × 32 bits in BRAM, 2 ports". */
  readonly detail?: string;
  readonly at?: Span;
  readonly area: Area;
  /** Whether it, or something in it, rests on no measurement. */
  readonly isGuess: boolean;
  readonly children: readonly Part[];
}

/** One choice of pragmas in a sweep. */
export interface SweepPoint {
  /** As in "pipeline `j`, unroll by 4, split `a` in 4". */
  readonly label: string;
  readonly cycles: number;
  readonly area: Area;
  /** The largest share that it takes of any of the part's resources. Above 1 it does not fit. */
  readonly share: number;
  /** Whether no other point is as fast and as small, and better in one. */
  readonly isOnFront: boolean;
  /** They do not overlap, and refer to the text as it is. There are none for the kernel as written. */
  readonly edits: readonly Omit<Fix, "title">[];
}

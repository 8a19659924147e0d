// What compiling a Python kernel gives: its loops, and all that a caller, an estimator or an exporter needs.
import type { Diagnostic, Span } from "../diagnostic.ts";
import type { Bindings, Dim } from "../dim.ts";
import type { Shape } from "../shape.ts";
import type { Tensor } from "../tensor.ts";
import type { Format } from "./formats.ts";
import type { Kernel, Memory, Variable } from "./kernel.ts";
import type { Pragma } from "./pragmas.ts";

export interface CompiledKernel {
  readonly name: string;
  readonly dialect: "pylog" | "parakeet" | "opdsl";
  /** The function's definition. */
  readonly at: Span;
  /** Every function that it calls is inlined, and fixed point is lowered to integers. */
  readonly kernel: Kernel;
  /** One for each of the kernel's parameters, in order. */
  readonly ports: readonly Port[];
  /** Whether it is for arguments that share elements, and so has their strides built in. */
  readonly overlapping?: boolean;
  readonly result: Result;
  /**
   * The code is right only where all of these are at least zero. The variables `x0`, `x1`... are the axes of
   * the array arguments and the scalar arguments, from left to right. With static sizes there are none.
   */
  readonly conditions: readonly Dim[];
  /** What inference knows of the arguments and the result, as in `(x0, x1), x2 → (x0 - 1, x2)`. */
  readonly signature: string;
  /** As in `(x0 - 1, 3)`. */
  readonly resultShape: string;
  readonly target: Target;
  /** Every pragma, wherever it stands. Loops and inlined functions also list their own. */
  readonly pragmas: readonly Pragma[];
  /** Those that stand in the kernel's own body, outside any loop. */
  readonly ownPragmas: readonly Pragma[];
  /** Where each of the kernel's `faults` arises. */
  readonly sites: readonly Site[];
  /** Warnings from compiling it. */
  readonly diagnostics: readonly Diagnostic[];
}

/** The options of `@pylog`, as far as they were given. */
export interface Target {
  readonly board?: string;
  readonly part?: string;
  /** In MHz. */
  readonly freq?: number;
  readonly tool?: string;
}

export interface Port {
  readonly parameter: Memory | Variable;
  /**
   * A `size` is the length of an axis. A `global` is an array from outside the function: a constant table
   * or, if it is written, state that lasts between calls. A `result` is allocated by the caller.
   */
  readonly role: "argument" | "size" | "global" | "result";
  readonly format: Format;
  /** Of a memory, which is dense and row-major unless arguments overlap. Empty for a scalar. */
  readonly shape: Shape;
  /** Which of the call's inputs it is or measures: the numbers and arrays among the arguments, then globals. */
  readonly input?: number;
  /** The variable of the shapes that it gives a value to. */
  readonly symbol?: string;
  readonly isRead: boolean;
  readonly isWritten: boolean;
}

export type Result =
  | { readonly kind: "none" }
  /** In element 0. A `weak` one is a Python number, not one of NumPy's. */
  | { readonly kind: "number"; readonly memory: Memory; readonly format: Format; readonly weak: boolean }
  | {
      readonly kind: "array";
      readonly memory: Memory;
      readonly format: Format;
      readonly shape: Shape;
      /** If a length depends on data, the kernel allocates `memory` itself, and writes its shape here. */
      readonly lengths?: Memory;
    }
  /** An array that it was given, whole. */
  | { readonly kind: "input"; readonly input: number }
  | { readonly kind: "tuple"; readonly items: readonly Result[] };

export interface Site {
  readonly at: Span;
  /** The calls that led there, innermost first. */
  readonly calls: readonly { readonly name: string; readonly at: Span }[];
  /** For a `fail`, the name of a Python exception. For a `warn`, the diagnostic's code. */
  readonly code: string;
  readonly hint?: string;
  /** For a store that wraps, the format that was too narrow. */
  readonly format?: Format;
}

/** A compiled kernel, and what a run did with it. */
export interface KernelRecord {
  readonly compiled: CompiledKernel;
  /** The first call. */
  readonly calledAt: Span;
  /** `x0`, `x1`... in the first call. */
  readonly bindings: Bindings;
  /** What each scalar parameter was in the first call: raw bits, for fixed point. */
  readonly scalars: ReadonlyMap<Variable, number | bigint>;
  /** What each memory held as the first call began, unless that was more than a megabyte. */
  readonly contents: ReadonlyMap<Memory, Tensor>;
  /** The data file that some input derives from. Such contents must not be exported unasked. */
  readonly dataFile?: string;
  /** Whether a data file had been opened by then. Python's own numbers can come from one without showing it. */
  readonly followsData?: boolean;
  calls: number;
  /** `run` is over all calls. */
  readonly ms: { compile: number; run: number };
}

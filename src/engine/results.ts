// What a run tells its caller. All of it is plain data, so it can leave a worker.
import type { Cost } from "#analyse/cost.ts";
import type { Diagnostic, Span } from "#ir/diagnostic.ts";
import type { Evaluation } from "#pipeline/evaluation.ts";
import type { Display } from "./display.ts";

/** Stands for an evaluation in later questions to the engine. Never reused. */
export type EvaluationId = number;

export interface EvaluationSummary {
  readonly id: EvaluationId;
  readonly name: string;
  /** Where it was run or, if it never was, defined. */
  readonly at: Span;
  readonly hosts: readonly string[];
  readonly logicalOps: number;
  /** These three are missing while there is no physical graph. */
  readonly physicalOps?: number;
  readonly cost?: Cost;
  /** Whether every message is masked or a declared reveal. */
  readonly private?: boolean;
  /** Outputs against the clear computation. Missing until it has run. */
  readonly maxError?: number;
  readonly ms: Readonly<Evaluation["ms"]>;
}

/** One compiled version of a function under `@pylog` or `@jit`. */
export interface KernelSummary {
  readonly id: EvaluationId;
  readonly name: string;
  readonly dialect: "pylog" | "parakeet" | "opdsl";
  /** Where it is defined. */
  readonly at: Span;
  /** As in `(x0, x1) → (x0 - 1, 3)`. */
  readonly signature: string;
  /** As in `x: float32`, for each number and array among its arguments. */
  readonly types: readonly string[];
  readonly resultShape: string;
  readonly calls: number;
  /** `run` is over all calls. */
  readonly ms: { readonly compile: number; readonly run: number };
}

export type RunEvent =
  /** A cell starts, or has run to its end without an error. */
  | { readonly kind: "cell"; readonly cell: string }
  | { readonly kind: "cell-end"; readonly cell: string }
  /** Belongs to the cell that last started. */
  | { readonly kind: "display"; readonly display: Display }
  /** `cell` is the one that was running. */
  | {
      readonly kind: "print";
      readonly cell: string;
      readonly stream: "stdout" | "stderr";
      readonly text: string;
    }
  | { readonly kind: "diagnostic"; readonly diagnostic: Diagnostic }
  /** Sent when its graphs are ready, and again when it has run. */
  | { readonly kind: "evaluation"; readonly summary: EvaluationSummary }
  /** Sent after its first call. */
  | { readonly kind: "kernel"; readonly summary: KernelSummary }
  /** How much of a long simulation is done, from 0 to 1. */
  | { readonly kind: "progress"; readonly evaluation: EvaluationId; readonly fraction: number };

export interface RunResult {
  /** As the command's: 0, 1 after an error, or what the program passed to `sys.exit`. */
  readonly status: number;
  readonly diagnostics: readonly Diagnostic[];
  readonly evaluations: readonly EvaluationSummary[];
  readonly kernels: readonly KernelSummary[];
}

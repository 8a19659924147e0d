// What is to be estimated.
import type { Span } from "#ir/diagnostic.ts";
import type { Kernel, Memory, Variable } from "#ir/loops/kernel.ts";
import type { Pragma } from "#ir/loops/pragmas.ts";

export interface Subject {
  /** Its checks are dropped. */
  readonly kernel: Kernel;
  /** One for each memory among its parameters. */
  readonly arrays: ReadonlyMap<Memory, ArrayParameter>;
  /** What scalar parameters were in a call. They give trip counts, and never change the hardware. */
  readonly scalars?: ReadonlyMap<Variable, number | bigint>;
  /** Every pragma, wherever it stands. */
  readonly pragmas?: readonly Pragma[];
  /** Those in the function's own body, outside any loop. */
  readonly ownPragmas?: readonly Pragma[];
  /** Whether, without a pragma, arrays come over `m_axi` and the rest over `s_axilite`, as in PyLog. */
  readonly usesBuses?: boolean;
  /** The function's definition. */
  readonly at?: Span;
}

export interface ArrayParameter {
  readonly shape: readonly number[];
  /** A `port` unless it says otherwise. A `result` is a returned number; the other two are inside the design. */
  readonly role?: "port" | "result" | "state" | "table";
  readonly contents?: ArrayLike<bigint | number>;
}

import { int, int64 } from "#ir/dtype.ts";
import type { CompiledKernel } from "#ir/loops/compiled.ts";
import { type Format, plainFormat } from "#ir/loops/formats.ts";

/** Everything in which the languages differ. */
export interface Dialect {
  readonly name: CompiledKernel["dialect"];
  /** Whether every size is a constant of the code, and every scalar argument unknown to it. */
  readonly staticSizes: boolean;
  /** Of Python's own integers. */
  readonly integer: Format;
  /**
   * Under C's, integer `/` and `%` truncate, narrow integers are widened to 32 bits first, and an integer
   * does not widen a float32.
   */
  readonly arithmetic: "c" | "numpy";
  /** Whether a variable keeps its first type, and so an array that is assigned to is stored into. */
  readonly keepsTypes: boolean;
  /** Whether it describes hardware, which adds in order and does not wrap an index that comes from data. */
  readonly isHardware: boolean;
}

export const PYLOG: Dialect = {
  name: "pylog",
  staticSizes: true,
  integer: plainFormat(int(32)),
  arithmetic: "c",
  keepsTypes: true,
  isHardware: true,
};

export const PARAKEET: Dialect = {
  name: "parakeet",
  staticSizes: false,
  integer: plainFormat(int64),
  arithmetic: "numpy",
  keepsTypes: false,
  isHardware: false,
};

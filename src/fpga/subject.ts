// What is to be estimated.
import type { Span } from "#ir/diagnostic.ts";
import { substituteDim } from "#ir/dim.ts";
import type { KernelRecord, Port, Result } from "#ir/loops/compiled.ts";
import type { Kernel, Memory, Variable } from "#ir/loops/kernel.ts";
import type { Pragma } from "#ir/loops/pragmas.ts";
import { elementCount } from "#ir/shape.ts";
import { elementAt } from "#ir/tensor.ts";
import { withFixedTemporaries } from "./temporaries.ts";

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

function returnsIn(result: Result, parameter: Port["parameter"]): boolean {
  if (result.kind === "tuple") return result.items.some((item) => returnsIn(item, parameter));
  return result.kind === "number" && result.memory === parameter;
}

function arrayOf({ parameter, role, shape, isWritten }: Port, record: KernelRecord): ArrayParameter {
  const lengths = shape.map((dim) => Number(substituteDim(dim, record.bindings)) || 0);
  if (role !== "global")
    return { shape: lengths, role: returnsIn(record.compiled.result, parameter) ? "result" : "port" };
  const tensor = record.contents.get(parameter as Memory);
  const contents =
    tensor && Array.from({ length: elementCount(tensor.shape) }, (_, index) => elementAt(tensor, index));
  return { shape: lengths, role: isWritten ? "state" : "table", contents };
}

/** A kernel as its first call had it. */
export function subjectOf(record: KernelRecord): Subject {
  const { ports, pragmas, ownPragmas, dialect, at } = record.compiled;
  const kernel = withFixedTemporaries(record);
  const arrays = new Map<Memory, ArrayParameter>();
  for (const port of ports)
    if (port.parameter.kind === "memory") arrays.set(port.parameter, arrayOf(port, record));
  return { kernel, arrays, scalars: record.scalars, pragmas, ownPragmas, usesBuses: dialect === "pylog", at };
}

// One call of a kernel for a test bench: its inputs, and what the simulator makes of them.
import { noise } from "#fpga/hosts/trials.ts";
import { withFixedTemporaries } from "#fpga/temporaries.ts";
import { substituteDim, variablesOf } from "#ir/dim.ts";
import { elementBytes } from "#ir/dtype.ts";
import type { KernelRecord, Port } from "#ir/loops/compiled.ts";
import * as e from "#ir/loops/expressions.ts";
import { isSigned, type Memory, type Variable } from "#ir/loops/kernel.ts";
import { elementCount } from "#ir/shape.ts";
import { elementAt, type Tensor } from "#ir/tensor.ts";
import { Arena } from "#runtime/arena.ts";
import { compileKernel, type Executable, FIRST_ARGUMENT_WORD, wordsOf } from "#runtime/executable.ts";
import { KernelFault } from "#runtime/fault.ts";
import { plainServices } from "#runtime/wasm/services.ts";
import { FormatError } from "./format-error.ts";

const MAX_ELEMENTS = 1 << 22;
/** Made-up inputs may keep a `while` loop going for ever. */
const PATIENCE_MS = 2000;

/** In row-major order: numbers for floats, and otherwise raw integers. */
export type Values = readonly (number | bigint)[];

export interface KernelTrial {
  /** Of every scalar, and of every memory but a result. */
  readonly inputs: ReadonlyMap<Memory | Variable, Values>;
  /** Of every memory that it writes. */
  readonly outputs: ReadonlyMap<Memory, Values>;
  readonly isMadeUp: boolean;
}

/** From 32 random bits, a value. Each is tried in turn until the kernel runs without a fault. */
const RANGES: readonly ((bits: number, isSigned: boolean) => number)[] = [
  (bits, signed) => (signed ? bits / 2 ** 24 - 128 : bits / 2 ** 24),
  (bits) => 1 + (7 * bits) / 2 ** 32,
  (bits) => bits / 2 ** 31,
  () => 1,
  () => 0,
];

function madeUp({ format }: Port, range: (typeof RANGES)[number], bits: number): number | bigint {
  const { scalar, fraction } = format;
  const value = range(bits, scalar.kind === "float" || isSigned(scalar));
  if (scalar.kind === "float") return e.literal(scalar, Math.round(64 * value) / 64).value;
  return e.literal(
    scalar,
    scalar.kind === "bool" ? bits >>> 31 : Math.floor(value * 2 ** Math.min(fraction, 900)),
  ).value;
}

function valuesOf(tensor: Tensor): Values {
  const { dtype, shape } = tensor;
  return Array.from(
    { length: elementCount(shape) },
    (_, at) => e.literal(dtype, elementAt(tensor, at)).value,
  );
}

function lengthOf({ shape }: Port, { bindings }: KernelRecord): number {
  return substituteDim(elementCount(shape), bindings) as number;
}

/** A kernel's tables are part of its code, so they cannot be left out of an export as its arguments can. */
export function checkTables({ compiled, dataFile, contents }: KernelRecord, withData: boolean): void {
  for (const { role, parameter } of compiled.ports) {
    if (role !== "global" || parameter.kind !== "memory") continue;
    if (!contents.has(parameter))
      throw new FormatError(
        `The table ${parameter.name} is too large to export: the limit is 1 MB. Pass it as an argument.`,
      );
    if (dataFile !== undefined && !withData) {
      throw new FormatError(
        `${compiled.name} uses data from ${dataFile}, and its table ${parameter.name} would be written into the export. Ask for the export with its data (--with-data), or pass the table as an argument.`,
      );
    }
  }
}

function run(
  record: KernelRecord,
  executable: Executable,
  inputs: KernelTrial["inputs"],
): KernelTrial["outputs"] {
  const arena = new Arena();
  const { ports } = record.compiled;
  const words = ports.map((port) => {
    const { type, kind } = port.parameter;
    const given = (inputs.get(port.parameter) ?? []).map((value) => wordsOf(e.literal(type, value)));
    if (kind === "variable") return given[0];
    const size = elementBytes(type);
    const bytes = new Uint8Array(lengthOf(port, record) * size);
    for (const [at, element] of given.entries())
      bytes.set(new Uint8Array(Int32Array.from(element).buffer, 0, size), at * size);
    return [arena.write(bytes)];
  });
  arena.frame.set(words.flat(), FIRST_ARGUMENT_WORD);
  executable.run(arena, true);
  const outputs = new Map<Memory, Values>();
  for (const [position, port] of ports.entries()) {
    const { parameter, isWritten } = port;
    if (parameter.kind !== "memory" || !isWritten) continue;
    const [dtype, length] = [parameter.type, lengthOf(port, record)];
    const bytes = arena.view(words[position][0], length * elementBytes(dtype));
    outputs.set(parameter, valuesOf({ dtype, shape: [length], bytes }));
  }
  return outputs;
}

/** Arrays hold the call's own values only `withData`. So do numbers, if a data file may be behind them. */
export function kernelTrial(record: KernelRecord, withData: boolean): KernelTrial {
  const { compiled, scalars, contents, dataFile, followsData } = record;
  const { ports, conditions, name } = compiled;
  const kernel = withFixedTemporaries(record);
  checkTables(record, withData);
  if (
    kernel.pointers?.length ||
    !(ports.reduce((sum, port) => sum + lengthOf(port, record), 0) <= MAX_ELEMENTS)
  )
    throw new FormatError(
      `A test bench needs arrays of fixed sizes, with at most ${MAX_ELEMENTS.toLocaleString("en")} elements in all.`,
    );
  const temporaries = kernel.arrays.flatMap(({ memory }) => memory.array?.shape ?? []);
  const sizes = new Set(
    [...ports.flatMap(({ shape }) => shape), ...temporaries, ...conditions].flatMap(variablesOf),
  );

  const inputOf = (port: Port, invent: () => number | bigint): Values => {
    const { parameter, role, symbol = "" } = port;
    if (parameter.kind === "variable") {
      const isPublic =
        withData || (dataFile === undefined && !followsData) || role === "size" || sizes.has(symbol);
      return [isPublic ? e.literal(parameter.type, scalars.get(parameter) ?? 0).value : invent()];
    }
    if (!withData && role !== "global") return Array.from({ length: lengthOf(port, record) }, invent);
    const tensor = contents.get(parameter);
    if (tensor) return valuesOf({ ...tensor, dtype: parameter.type });
    throw new FormatError(
      `The first call's ${parameter.name} is too large for a test bench: the limit is 1 MB.`,
    );
  };

  let deadline = 0;
  const services = {
    ...plainServices(kernel.faults),
    poll(): void {
      if (performance.now() > deadline && !withData) throw new KernelFault("A while loop did not end.");
    },
  };
  const executable = compileKernel(kernel, () => services);
  let fault = "";
  for (const range of withData ? RANGES.slice(0, 1) : RANGES) {
    const next = noise();
    const given = ports.filter(({ role }) => role !== "result");
    const inputs = new Map(
      given.map((port) => [port.parameter, inputOf(port, () => madeUp(port, range, next()))]),
    );
    deadline = performance.now() + PATIENCE_MS;
    try {
      return { inputs, outputs: run(record, executable, inputs), isMadeUp: !withData };
    } catch (error) {
      if (!(error instanceof KernelFault)) throw error;
      fault = error.message;
    }
  }
  const cure = withData ? "" : " Ask for the export with its data (--with-data).";
  throw new FormatError(
    `${name} fails on the inputs of its test bench: ${fault.replace(/\.?$/, ".")}${cure}`,
  );
}

// A compiled kernel as an MLIR function on memrefs.
import { type Dim, formatDim, substituteDim } from "#ir/dim.ts";
import type { CompiledKernel, KernelRecord, Port, Result } from "#ir/loops/compiled.ts";
import type { Memory } from "#ir/loops/kernel.ts";
import { formatShape } from "#ir/shape.ts";
import { FormatError } from "../format-error.ts";
import { PRINTED, printBuffer } from "./printing.ts";
import { writeKernel } from "./statements.ts";
import { denseBytes, type Shaped, scalarType, shapedType } from "./syntax.ts";
import { type Buffer, clear, readElement, typed, Values } from "./values.ts";
import { FunctionWriter, ModuleWriter, type Typed } from "./writer.ts";

type Allocated = Extract<Result, { kind: "array" }> & { readonly lengths: Memory };

/** The results whose lengths depend on data. The function returns them, flat. */
function allocatedBy(result: Result): Allocated[] {
  if (result.kind === "tuple") return result.items.flatMap(allocatedBy);
  return result.kind === "array" && result.lengths ? [result as Allocated] : [];
}

function shapedPort({ parameter, shape }: Port): Shaped {
  return {
    kind: "memref",
    scalar: parameter.type,
    shape: shape.map((dim) => (typeof dim === "number" ? dim : null)),
  };
}

/** The memory and the axis that a size can be read from, so that it need not be passed. */
function measured({ ports }: CompiledKernel, { role, symbol }: Port): [Memory, number] | undefined {
  if (role !== "size") return undefined;
  for (const { parameter, shape } of ports) {
    const axis = shape.findIndex((dim) => typeof dim === "object" && dim?.text === symbol);
    if (axis >= 0) return [parameter as Memory, axis];
  }
  return undefined;
}

function describe({ parameter, role, format, shape, isWritten }: Port): string {
  const scale = format.fraction === 0 ? "" : `, as integers to be divided by 2^${format.fraction}`;
  const lengths = parameter.kind === "memory" ? ` ${formatShape(shape)}` : "";
  return `  ${parameter.name}: ${role}, ${format.name}${lengths}${scale}${isWritten ? ", written" : ""}`;
}

/** Most conditions only say that a size fits 32 bits, as the heading does once for all. */
function isTelling(condition: Dim): boolean {
  return (
    typeof condition === "object" &&
    (condition?.terms ?? []).every(({ coefficient }) => coefficient < 2 ** 30)
  );
}

function writeFunction(module: ModuleWriter, compiled: CompiledKernel, passed: readonly Port[]): string {
  const f = new FunctionWriter(module);
  const values = new Values(f);
  for (const port of passed) {
    const { parameter } = port;
    const shaped = shapedPort(port);
    if (parameter.kind === "variable")
      values.set(parameter, f.parameter(parameter.name, scalarType(parameter.type)));
    else values.place(parameter, { ...shaped, value: f.parameter(parameter.name, shapedType(shaped)) });
  }
  for (const port of compiled.ports) {
    const [memory, axis] = measured(compiled, port) ?? [];
    if (!memory) continue;
    const { value, type } = values.typed(memory);
    const length = f.pure(`memref.dim ${value}, ${f.index(axis as number)} : ${type}`);
    const cast = `arith.index_cast ${length} : index to ${scalarType(port.parameter.type)}`;
    values.set(port.parameter, f.pure(cast, port.parameter.name));
  }
  const symbol = module.symbol(compiled.name);
  writeKernel(values, compiled.kernel);
  const returned = allocatedBy(compiled.result).map(({ memory }) => values.typed(memory));
  const conditions = compiled.conditions
    .filter(isTelling)
    .map((dim) => `It is right only where ${formatDim(dim)} >= 0.`);
  f.finish(symbol, returned, [...passed.map(describe), ...conditions]);
  return symbol;
}

function initialBuffer(f: FunctionWriter, { bindings, contents }: KernelRecord, port: Port): Buffer {
  const memory = port.parameter as Memory;
  const shape = port.shape.map((dim) => substituteDim(dim, bindings) as number);
  const shaped = { ...shapedPort(port), shape };
  if (port.role === "result") {
    const buffer = { ...shaped, value: f.value(`memref.alloc() : ${shapedType(shaped)}`, memory.name) };
    clear(f, buffer);
    return buffer;
  }
  const bytes = contents.get(memory)?.bytes;
  if (!bytes)
    throw new FormatError(`The first call's ${memory.name} is too large to be written into the export.`);
  const global = f.module.global(`data.${memory.name}`, shaped, denseBytes(memory.type, shape, bytes), false);
  return { ...shaped, value: f.value(global, memory.name) };
}

function writeMain(
  module: ModuleWriter,
  record: KernelRecord,
  symbol: string,
  passed: readonly Port[],
): void {
  const f = new FunctionWriter(module);
  const buffers = new Map<Memory, Buffer>();
  const operands = passed.map((port): Typed => {
    const { parameter } = port;
    if (parameter.kind === "variable")
      return {
        value: f.number(parameter.type, record.scalars.get(parameter) as bigint),
        type: scalarType(parameter.type),
      };
    buffers.set(parameter, initialBuffer(f, record, port));
    const [given, type] = [typed(buffers.get(parameter) as Buffer), shapedType(shapedPort(port))];
    return given.type === type
      ? given
      : { type, value: f.value(`memref.cast ${given.value} : ${given.type} to ${type}`) };
  });
  const allocated = allocatedBy(record.compiled.result);
  const returned = allocated.map(
    ({ memory }): Buffer => ({
      kind: "memref",
      scalar: memory.type,
      shape: [null],
      value: f.fresh(memory.name),
    }),
  );
  f.call(symbol, operands, returned.map(typed));
  for (const { parameter, isWritten } of passed)
    if (isWritten) printBuffer(f, parameter.name, buffers.get(parameter as Memory) as Buffer);
  for (const [at, { memory, lengths, shape }] of allocated.entries()) {
    const count = shape.reduce((product: string, _, axis) => {
      const length = readElement(f, buffers.get(lengths) as Buffer, [f.index(axis)]);
      const factor = f.value(`arith.index_cast ${length} : ${scalarType(lengths.type)} to index`);
      return f.value(`arith.muli ${product}, ${factor} : index`);
    }, f.index(1));
    printBuffer(f, memory.name, returned[at], count);
  }
  f.finish("@main", [], ["Repeats the first call.", PRINTED]);
}

/** Only `withData` does any argument's value enter the text, in a `@main` that repeats the first call. */
export function kernelToMlir(record: KernelRecord, withData = false): string {
  const { compiled } = record;
  if (compiled.overlapping) {
    throw new FormatError(
      `${compiled.name} was compiled for arguments that share elements, which MLIR's may not. Call it on separate arrays.`,
    );
  }
  const module = new ModuleWriter([
    `The kernel ${compiled.name}, from Placemat. Its sizes and indices must fit 32 bits.`,
  ]);
  const passed = compiled.ports.filter((port) => !measured(compiled, port));
  const symbol = writeFunction(module, compiled, passed);
  if (withData) writeMain(module, record, symbol, passed);
  return module.text();
}

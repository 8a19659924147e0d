// One call of a compiled kernel: NumPy's arrays are copied into the arena, and results out of it.
import { type Bindings, substituteDim } from "#ir/dim.ts";
import { elementBytes } from "#ir/dtype.ts";
import type { CompiledKernel, Port, Result } from "#ir/loops/compiled.ts";
import type { Format } from "#ir/loops/formats.ts";
import type { Memory } from "#ir/loops/kernel.ts";
import { elementCount, type Shape } from "#ir/shape.ts";
import type { ArrayInput, Input, NumberInput } from "#kernels/arguments.ts";
import type { Launch, Program } from "#kernels/launch.ts";
import { PyTuple, type Value } from "#python/values.ts";
import type { Address } from "#runtime/arena.ts";
import { checkWriteable, fromBytes } from "../numpy/core/casts.ts";
import type { NDArray } from "../numpy/core/ndarray.ts";
import { box, toPython } from "../numpy/core/scalars.ts";
import { Walk } from "../numpy/core/walk.ts";
import { dataTypeOf } from "./dtypes.ts";

const arrayOf = (input: Input): NDArray => input.source as NDArray;

/** The stretch of its storage that an array lies in, in bytes. */
function extentOf({ offset, shape, strides, size, dtype }: NDArray): [start: number, end: number] {
  if (size === 0) return [0, 0];
  const reach = (side: (x: number, y: number) => number): number =>
    shape.reduce((sum, length, axis) => sum + side(0, (length - 1) * strides[axis]), offset);
  return [reach(Math.min) * dtype.itemsize, (reach(Math.max) + 1) * dtype.itemsize];
}

/** Whether an array that the kernel writes may share an element with another. */
export function overlap({ ports }: CompiledKernel, inputs: readonly Input[]): boolean {
  const arrays = ports.flatMap(({ parameter, input, isWritten }) =>
    parameter.kind === "memory" && input !== undefined ? [{ array: arrayOf(inputs[input]), isWritten }] : [],
  );
  const meet = (x: NDArray, y: NDArray): boolean => {
    if (x.storage.root !== y.storage.root) return false;
    const [[start, end], [otherStart, otherEnd]] = [extentOf(x), extentOf(y)];
    return start < otherEnd && otherStart < end;
  };
  return arrays.some((x) => x.isWritten && arrays.some((y) => x !== y && meet(x.array, y.array)));
}

/** Copies between an array and its elements in row-major order, bit for bit. */
function move(array: NDArray, dense: Uint8Array, direction: "in" | "out"): void {
  const [bytes, size] = [array.storage.bytes(), array.dtype.itemsize];
  let position = 0;
  const run = (start: number, length: number): void => {
    if (direction === "in") dense.set(bytes.subarray(start, start + length), position);
    else bytes.set(dense.subarray(position, position + length), start);
    position += length;
  };
  if (array.isContiguous) {
    run(array.offset * size, dense.length);
    return;
  }
  const [to, from] = direction === "in" ? [dense, bytes] : [bytes, dense];
  for (const walk = new Walk(array.shape, [array]); walk.next(); ) {
    const { offsets, steps, count } = walk;
    if (steps[0] === 1) run(offsets[0] * size, count * size);
    else {
      for (let index = 0; index < count; index++, position += size) {
        const own = (offsets[0] + index * steps[0]) * size;
        const [write, read] = direction === "in" ? [position, own] : [own, position];
        for (let byte = 0; byte < size; byte++) to[write + byte] = from[read + byte];
      }
    }
  }
}

export function denseBytes(array: NDArray): Uint8Array {
  const bytes = new Uint8Array(array.size * array.dtype.itemsize);
  move(array, bytes, "in");
  return bytes;
}

/** What a scalar port is given. */
export function scalarOf(
  { role, input, parameter }: Port,
  ports: readonly Port[],
  inputs: readonly Input[],
): number | bigint {
  const given = inputs[input as number];
  if (role !== "size") return (given as NumberInput).value as number | bigint;
  const sizes = ports.filter((port) => port.role === "size" && port.input === input);
  return (given as ArrayInput).shape[sizes.findIndex((port) => port.parameter === parameter)];
}

export class Transfer {
  private readonly addresses = new Map<Memory, Address>();
  /** Where each storage has been copied whole, when inputs overlap. */
  private readonly storages = new Map<ArrayBufferLike, Address>();

  constructor(
    private readonly compiled: CompiledKernel,
    private readonly launch: Launch,
    private readonly inputs: readonly Input[],
    private readonly bindings: Bindings,
    private readonly overlapping: boolean,
  ) {}

  /** What the kernel wrote before an error stays written, as it would in Python. */
  run(program: Program): Value {
    const { ports, result } = this.compiled;
    const values = ports.map((port) =>
      port.parameter.kind === "memory"
        ? this.place(port, port.parameter)
        : scalarOf(port, ports, this.inputs),
    );
    try {
      this.launch.run(program, values);
    } finally {
      for (const port of ports) if (port.isWritten && port.input !== undefined) this.retrieve(port);
    }
    const countOwn = (each: Result): number =>
      each.kind === "tuple"
        ? each.items.reduce((sum, item) => sum + countOwn(item), 0)
        : Number("lengths" in each);
    return this.toValue(result, this.launch.latest.slice(this.launch.latest.length - countOwn(result)));
  }

  private concrete(shape: Shape): number[] {
    return shape.map((dim) => substituteDim(dim, this.bindings) as number);
  }

  private place({ input, format, shape, isWritten }: Port, memory: Memory): Address {
    const { launch } = this;
    let address: Address;
    if (input === undefined)
      address = launch.reserveZeros(elementCount(this.concrete(shape)) * elementBytes(format.scalar));
    else {
      const array = arrayOf(this.inputs[input]);
      if (isWritten) checkWriteable(array);
      address = this.overlapping ? this.placeWhole(array) : launch.reserve(array.size * array.dtype.itemsize);
      if (!this.overlapping) move(array, launch.arena.view(address, array.size * array.dtype.itemsize), "in");
    }
    this.addresses.set(memory, address);
    return address;
  }

  private placeWhole(array: NDArray): Address {
    const { buffer, byteOffset } = array.storage.bytes();
    if (!this.storages.has(buffer)) {
      const address = this.launch.reserve(buffer.byteLength);
      this.launch.arena.overwrite(address, new Uint8Array(buffer));
      this.storages.set(buffer, address);
    }
    return (this.storages.get(buffer) as Address) + byteOffset + array.offset * array.dtype.itemsize;
  }

  private retrieve({ input, parameter }: Port): void {
    const [array, { arena }] = [arrayOf(this.inputs[input as number]), this.launch];
    const { buffer } = array.storage.bytes();
    if (this.overlapping)
      new Uint8Array(buffer).set(arena.view(this.storages.get(buffer) as Address, buffer.byteLength));
    else
      move(
        array,
        arena.view(this.addresses.get(parameter as Memory) as Address, array.size * array.dtype.itemsize),
        "out",
      );
  }

  private arrayAt(address: Address, format: Format, shape: readonly number[]): NDArray {
    return fromBytes(
      dataTypeOf(format),
      shape,
      this.launch.arena.view(address, elementCount(shape) * elementBytes(format.scalar)),
    );
  }

  private toValue(result: Result, own: Address[]): Value {
    if (result.kind === "none") return null;
    if (result.kind === "input") return this.inputs[result.input].source;
    if (result.kind === "tuple") return new PyTuple(result.items.map((item) => this.toValue(item, own)));
    const { memory, format } = result;
    if (result.kind === "number") {
      const { dtype, first } = this.arrayAt(this.addresses.get(memory) as Address, format, []);
      return result.weak ? toPython(dtype, first) : box(dtype, first);
    }
    if (!result.lengths)
      return this.arrayAt(this.addresses.get(memory) as Address, format, this.concrete(result.shape));
    const lengths = this.launch.arena.view(
      this.addresses.get(result.lengths) as Address,
      4 * result.shape.length,
    );
    return this.arrayAt(own.shift() as Address, format, [...new Int32Array(lengths.slice().buffer)]);
  }
}

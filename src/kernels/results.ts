import type { Result } from "#ir/loops/compiled.ts";
import type { Memory } from "#ir/loops/kernel.ts";
import { typeError } from "#python/errors.ts";
import { asOperand } from "./arrays/sequences.ts";
import { allocate, fill, initialise, isWholeMemory, load, newArray, stored } from "./arrays/storage.ts";
import type { Compilation } from "./compilation.ts";
import { INT32, integer, settled } from "./numbers/types.ts";
import { isNone, phrase, type Staged, type Strided } from "./staged.ts";

/** Lists and ranges leave a kernel as arrays. */
export function returnable(c: Compilation, value: Staged): Staged {
  if (value.kind === "sequence" || value.kind === "deferred" || (value.kind === "tuple" && value.isList))
    return stored(c, asOperand(c, value) as Strided);
  return value.kind === "tuple" ? { ...value, items: value.items.map((item) => returnable(c, item)) } : value;
}

/** Makes the array's memory a parameter, which the caller allocates from its shape. */
function output(c: Compilation, array: Strided): Strided {
  c.memories.allocated.delete(array.memory);
  c.memories.tables.delete(array.memory);
  c.memories.written.add(array.memory);
  c.outside.ports.push({ parameter: array.memory, role: "result", format: array.format, shape: array.shape });
  return array;
}

function deliverArray(c: Compilation, array: Strided): Result {
  const { format, shape, memory } = array;
  const isWhole = isWholeMemory(array);
  const input = c.outside.ports.find(({ parameter }) => parameter === memory)?.input;
  if (isWhole && input !== undefined) return { kind: "input", input };
  const copiedTo = (target: Strided): Memory => fill(c, target, (indices) => load(c, array, indices)).memory;
  if (shape.every((size) => c.sizes.predates(size))) {
    const isFresh = isWhole && c.memories.allocated.get(memory)?.isRepeated === false;
    return {
      kind: "array",
      format,
      shape,
      memory: isFresh ? output(c, array).memory : copiedTo(output(c, newArray(c, "result", format, shape))),
    };
  }
  const lengths = output(c, newArray(c, "result_shape", INT32, [shape.length]));
  for (const [axis, size] of shape.entries()) initialise(c, lengths, [axis], integer(c, size));
  const own = copiedTo(allocate(c, format, shape, "result"));
  return { kind: "array", format, shape: own.array?.shape ?? [], memory: own, lengths: lengths.memory };
}

/** Emits what hands a `returnable` value to the caller. Arrays that it must allocate are its last, in order. */
export function deliver(c: Compilation, value: Staged): Result {
  if (value.kind === "tuple") return { kind: "tuple", items: value.items.map((item) => deliver(c, item)) };
  if (value.kind === "array") return deliverArray(c, value);
  if (value.kind === "number") {
    const format = settled(c, value);
    const cell = output(c, newArray(c, "result", format, [1]));
    initialise(c, cell, [0], value);
    return { kind: "number", memory: cell.memory, format, weak: value.weak };
  }
  if (isNone(value as Staged)) return { kind: "none" };
  throw typeError(`a kernel can return numbers, arrays, tuples and None, but not ${phrase(value)}`);
}

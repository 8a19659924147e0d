// A host op, for operands of given types, as a function from tensors to a tensor.
import { uint8 } from "#ir/dtype.ts";
import type { Memory } from "#ir/loops/kernel.ts";
import type { Place } from "#ir/loops/nest.ts";
import { formatAttributes } from "#ir/op.ts";
import { byteLength } from "#ir/tensor.ts";
import { paddedBytes } from "#runtime/arena.ts";
import type { Call } from "#runtime/runtime.ts";
import { type WholeKernel, wholeKernel } from "#runtime/whole-kernel.ts";
import { wholeOutput } from "./linalg.ts";
import { findPerfectNest } from "./nests.ts";
import { writeKernel } from "./statements.ts";
import { denseBytes, type Shaped, shapedOf, shapedType } from "./syntax.ts";
import { type Buffer, clear, typed, Values } from "./values.ts";
import { FunctionWriter, type ModuleWriter, type Typed } from "./writer.ts";

export interface OpFunction {
  readonly symbol: string;
  /** How many of the node's operands it takes. */
  readonly arity: number;
  /** Whether the node's serial number follows them, as an i32. */
  readonly takesSerial: boolean;
}

const MAX_NOTE_LENGTH = 160;

/** Whether it is nothing but `linalg` ops that each give all of the result. */
function suitsTensors({ kernel, operands, result }: WholeKernel): boolean {
  if (kernel.parameters.length > operands.length + 1 || kernel.arrays.length > 0 || kernel.pointers?.length)
    return false;
  return kernel.body.every((s) => {
    const nest = s.kind === "for" && findPerfectNest(s);
    return nest && nest.store.view.memory === result && wholeOutput(shapedOf(result), nest);
  });
}

function onTensors(
  values: Values,
  { kernel, operands, result }: WholeKernel,
  tensors: readonly Buffer[],
): Typed {
  for (const [at, memory] of operands.entries()) values.place(memory, tensors[at]);
  const shaped = shapedOf(result, "tensor");
  values.place(result, {
    ...shaped,
    value: values.f.value(`tensor.empty() : ${shapedType(shaped)}`, "empty"),
  });
  writeKernel(values, kernel);
  return values.typed(result);
}

function bytesOf({ type, array }: Memory): number {
  return paddedBytes(byteLength(type, array?.shape as readonly number[]));
}

/** Zeroed bytes, with a view of them for each type that they are read as. */
function shareBytes(values: Values, place: Place, memories: readonly Memory[]): Typed {
  const { f } = values;
  const length = Math.max(...memories.map(bytesOf));
  const shaped: Shaped = { kind: "memref", scalar: uint8, shape: [length] };
  const type = shapedType(shaped);
  const value = f.value(`memref.alloc() {alignment = 16} : ${type}`, "bytes");
  if (typeof place === "object" && place.contents) {
    const padded = new Uint8Array(length);
    padded.set(place.contents);
    const table = f.value(f.module.global("table", shaped, denseBytes(uint8, [length], padded), true));
    f.line(`memref.copy ${table}, ${value} : ${type} to ${type}`);
  } else {
    clear(f, { ...shaped, value });
  }
  for (const memory of memories) {
    const view = `memref.view ${value}[${f.index(0)}][] : ${type} to ${shapedType(shapedOf(memory))}`;
    values.place(memory, { ...shapedOf(memory), value: f.value(view, memory.name) });
  }
  return { value, type };
}

function inMemory(
  values: Values,
  { kernel, result, places }: WholeKernel,
  tensors: readonly Buffer[],
): Typed {
  const { f } = values;
  const byPlace = new Map<Place, Memory[]>();
  for (const [memory, place] of places) byPlace.set(place, [...(byPlace.get(place) ?? []), memory]);
  const temporaries: Typed[] = [];
  for (const [place, memories] of byPlace) {
    const [own] = memories;
    const type = shapedType(shapedOf(own));
    const given =
      typeof place === "number" && `bufferization.to_memref ${tensors[place].value} read_only : ${type}`;
    if (memories.length > 1 || typeof place === "object") {
      const bytes = shareBytes(values, place, memories);
      if (given) f.line(`memref.copy ${f.value(given)}, ${values.buffer(own).value} : ${type} to ${type}`);
      if (place !== "result") temporaries.push(bytes);
      continue;
    }
    const value = f.value(given || `memref.${place === "serial" ? "alloca" : "alloc"}() : ${type}`, own.name);
    if (place === "serial") f.line(`memref.store ${f.parameter(place, "i32")}, ${value}[] : ${type}`);
    values.place(own, { ...shapedOf(own), value });
  }
  writeKernel(values, kernel);
  for (const { value, type } of temporaries) f.line(`memref.dealloc ${value} : ${type}`);
  const filled = values.typed(result);
  const value = f.value(`bufferization.to_tensor ${filled.value} restrict writable : ${filled.type}`);
  return typed({ ...shapedOf(result, "tensor"), value });
}

export function writeOp(module: ModuleWriter, call: Call): OpFunction {
  const whole = wholeKernel(call);
  const f = new FunctionWriter(module);
  const tensors = whole.operands.map((memory) => {
    const shaped = shapedOf(memory, "tensor");
    return { ...shaped, value: f.parameter(memory.name, shapedType(shaped)) };
  });
  const result = (suitsTensors(whole) ? onTensors : inMemory)(new Values(f), whole, tensors);
  const symbol = module.symbol(`op.${call.op.name}`);
  const settings = formatAttributes(call.attributes).slice(0, MAX_NOTE_LENGTH);
  f.finish(`private ${symbol}`, [result], settings ? [settings] : []);
  return { symbol, arity: tensors.length, takesSerial: [...whole.places.values()].includes("serial") };
}

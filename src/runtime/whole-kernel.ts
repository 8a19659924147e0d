// An op's nests as one kernel with constant sizes, for whoever reads its loops rather than runs them.
import { elementBytes } from "#ir/dtype.ts";
import { Builder } from "#ir/loops/builder.ts";
import * as e from "#ir/loops/expressions.ts";
import { plainFormat } from "#ir/loops/formats.ts";
import type { Expression, Kernel, Memory, Scalar, View } from "#ir/loops/kernel.ts";
import type { Affine } from "#ir/loops/layout.ts";
import { asVectors } from "#ir/loops/library/planes.ts";
import { type Access, type Nest, type Place, type Stored, scalarOf } from "#ir/loops/nest.ts";
import { ownOperandCount } from "#ir/op.ts";
import type { Type } from "#ir/type.ts";
import { paddedBytes, storageBytes } from "./arena.ts";
import { type Call, stored } from "./runtime.ts";

export interface WholeKernel {
  /** Each statement of its body is the outermost loop of a nest. Its parameters are all memories. */
  readonly kernel: Kernel;
  readonly operands: readonly Memory[];
  readonly result: Memory;
  /** Where each parameter lies. A place that is read as several types has a memory for each. */
  readonly places: ReadonlyMap<Memory, Place>;
}

export function arrayMemory(name: string, type: Scalar, shape: readonly number[]): Memory {
  return { ...e.memory(name, type), array: { format: plainFormat(type), shape } };
}

/** A value of a concrete type as the loop IR sees it. */
export function elementsOf(type: Type): { scalar: Scalar; shape: readonly number[] } {
  const tensor = stored("result", type);
  const { shape } = tensor.dtype.kind === "planes" ? asVectors(tensor) : tensor;
  return { scalar: scalarOf(tensor.dtype), shape };
}

const COUNTERS = "ijklmn";

function writeNest(b: Builder, nest: Nest, memories: readonly Memory[]): void {
  const extents = nest.extents.length > 0 ? nest.extents : [1];
  const point = (indices: readonly Expression[]): void => {
    const view = (memory: Memory, { offset, strides }: Affine): View =>
      e.view(
        memory,
        offset,
        indices.map((_, axis) => strides[axis] ?? 0),
      );
    const position = (map: Affine): Expression => e.position({ view: view(memories[0], map), indices });
    const values = [...(nest.counters ?? []).map(position), ...(nest.parameters ?? [])];
    if ("body" in nest) {
      const vectors = nest.accesses.map((map, at) => e.view(memories[at], position(map)));
      nest.body(b, vectors, values);
      return;
    }
    const views = nest.accesses.map((map, at) => view(memories[at], map));
    const elements = (nest.accumulates ? views : views.slice(0, -1)).map((each) =>
      b.let(`${each.memory.name}_item`, e.load(each, ...indices)),
    );
    b.store(views[views.length - 1], indices, nest.formula([...elements, ...values], b));
  };
  const isParallel = (axis: number): boolean =>
    "body" in nest ? (nest.parallel ?? false) : nest.accesses.at(-1)?.strides[axis] !== 0;
  const descend = (indices: readonly Expression[]): void => {
    const axis = indices.length;
    if (axis === extents.length) point(indices);
    else
      b.for(COUNTERS[axis] ?? "i", extents[axis], (i) => descend([...indices, i]), {
        parallel: isParallel(axis),
      });
  };
  descend([]);
}

export function wholeKernel({ op, attributes, operandTypes, type }: Call): WholeKernel {
  const ownTypes = operandTypes.slice(0, ownOperandCount(op, operandTypes));
  const types = new Map<Place, Type>([...ownTypes.entries(), ["result", type]]);
  const places = new Map<Memory, Place>();
  const memories = new Map<Place, Memory[]>();
  const declare = (place: Place, memory: Memory): Memory => {
    places.set(memory, place);
    memories.set(place, [...(memories.get(place) ?? []), memory]);
    return memory;
  };
  const nameOf = (place: Place): string => {
    if (typeof place !== "number") return typeof place === "string" ? place : "scratch";
    return op.inputs[place]?.startsWith("...") === false ? op.inputs[place] : `operand${place}`;
  };
  const own = [...types].map(([place, each]) => {
    const { scalar, shape } = elementsOf(each);
    return declare(place, arrayMemory(nameOf(place), scalar, shape));
  });

  function memoryOf({ place, type: scalar }: Pick<Access, "place" | "type">): Memory {
    const known = memories.get(place)?.find((memory) => memory.type === scalar);
    if (known) return known;
    if (place === "serial") return declare(place, arrayMemory(place, scalar, []));
    const bytes = typeof place === "object" ? place.bytes : storageBytes(types.get(place) as Type);
    return declare(place, arrayMemory(nameOf(place), scalar, [paddedBytes(bytes) / elementBytes(scalar)]));
  }

  /** A copy moves bits so that dtypes can share its code, which nothing gains from here. */
  function memoriesOf({ name, accesses }: Nest): Memory[] {
    const [from, to] = accesses.map(({ place }) => memories.get(place)?.[0].type);
    const isPlainCopy =
      name === "copy" && from && from === to && elementBytes(from) === elementBytes(accesses[0].type);
    return accesses.map(({ place, type: scalar }) => memoryOf({ place, type: isPlainCopy ? from : scalar }));
  }

  const [result, ...operands]: Stored[] = [
    stored("result", type),
    ...ownTypes.map((each, at) => stored(at, each)),
  ];
  const nests = storageBytes(type) === 0 ? [] : (op.loops?.(operands, result, attributes) ?? []);
  const kernel = Builder.kernel(op.name, [], (b) => {
    for (const nest of nests) if (!nest.extents.includes(0)) writeNest(b, nest, memoriesOf(nest));
  });
  return {
    kernel: { ...kernel, parameters: [...places.keys()] },
    operands: own.slice(0, -1),
    result: own[own.length - 1],
    places,
  };
}

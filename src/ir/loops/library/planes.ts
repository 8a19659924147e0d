// Between bit planes and ordinary elements, and circuits on planes.
import { bool, elementBytes, uint8, uint64 } from "../../dtype.ts";
import { elementCount } from "../../shape.ts";
import { wordsPerPlane } from "../../tensor.ts";
import * as e from "../expressions.ts";
import type { Expression, View } from "../kernel.ts";
import { access, accessAs, type Nest, type Stored, scratch } from "../nest.ts";
import type { Loops } from "../structured.ts";

export function planeLength({ shape }: Stored): number {
  return elementCount(shape.slice(1));
}

/** Planes as the matrix of their 128-bit vectors. */
export function asVectors(planes: Stored): Stored {
  return { ...planes, shape: [planes.shape[0], wordsPerPlane(planeLength(planes)) / 2] };
}

/** Bit `position` of a run of bytes, as a uint8. */
export function bitAt(bytes: View, position: Expression): Expression {
  return e.and(e.shr(e.load(bytes, e.shr(position, 3)), e.and(position, 7)), 1);
}

/**
 * Plane p takes a bit of each element of x: bit `offset + p`, or with no offset the lowest bit of lane p.
 * The words before `firstWord` of each plane are left alone.
 */
export function gatherPlanes(x: Stored, result: Stored, offset?: number, firstWord = 0): Nest {
  const [length, size] = [planeLength(result), elementBytes(x.dtype)];
  const byLane = offset === undefined;
  return {
    name: "gather_bits",
    extents: [Math.ceil(length / 64) - firstWord, result.shape[0]],
    accesses: [
      accessAs(uint8, x, [64 * size, byLane ? length * size : 0], firstWord * 64 * size),
      accessAs(uint64, result, [1, wordsPerPlane(length)], firstWord),
    ],
    counters: [
      { offset: offset ?? 0, strides: [0, byLane ? 0 : 1] },
      { offset: length - 64 * firstWord, strides: [-64, 0] },
    ],
    parameters: [e.index(size)],
    cost: Math.min(length, 64),
    body: (b, [bytes, plane], [bit, left, stride]) => {
      const word = b.let("word", e.literal(uint64, 0));
      const column = e.view(bytes.memory, b.let("first", e.add(bytes.offset, e.shr(bit, 3))), [stride]);
      b.for("j", e.min(left, 64), (j) => {
        const value = e.and(e.shr(e.load(column, j), e.and(bit, 7)), 1);
        b.assign(word, e.or(word, e.shl(e.cast(uint64, value), j)));
      });
      b.store(plane, [0], word);
    },
  };
}

/** The elements from `first` on, with a bit from each plane. */
export function packPlanes(x: Stored, result: Stored, first = 0): Nest {
  const length = planeLength(x);
  return {
    name: "pack",
    extents: [length - first],
    accesses: [accessAs(uint8, x, [0]), access(result, [1], first)],
    counters: [{ offset: first, strides: [1] }],
    parameters: [e.index(x.shape[0]), e.index(8 * wordsPerPlane(length))],
    cost: 1 + x.shape[0],
    body: (b, [bytes, output], [element, count, stride]) => {
      const { type } = output.memory;
      const word = b.let("word", e.literal(type, 0));
      b.for("plane", [e.sub(count, 1), -1, -1], (plane) => {
        const bit = bitAt(e.view(bytes.memory, e.add(bytes.offset, e.mul(plane, stride))), element);
        b.assign(word, e.or(e.shl(word, 1), e.cast(type, bit)));
      });
      b.store(output, [0], word);
    },
  };
}

function planesToBools(x: Stored, bools: Stored): Nest {
  const length = planeLength(x);
  return {
    name: "spread_bits",
    extents: [x.shape[0], length],
    accesses: [accessAs(uint8, x, [8 * wordsPerPlane(length), 0]), accessAs(uint8, bools, [length, 1])],
    counters: [{ offset: 0, strides: [0, 1] }],
    body: (b, [bytes, output], [element]) => b.store(output, [0], bitAt(bytes, element)),
  };
}

/** Extends loops to planes, which they then see as bools. */
export function throughBools<A>(loops: Loops<A>): Loops<A> {
  return (operands, result, attributes) => {
    if (result.dtype.kind !== "planes") return loops(operands, result, attributes);
    const inputs = operands.map((x) => (x.dtype.kind === "planes" ? scratch(bool, x.shape) : x));
    const output = scratch(bool, result.shape);
    return [
      ...operands.flatMap((x, position) =>
        x === inputs[position] ? [] : planesToBools(x, inputs[position]),
      ),
      ...loops(inputs, output, attributes),
      gatherPlanes(output, result),
    ];
  };
}

/** A balanced tree, since a chain would be as deep as the list is long. */
function combineAll(terms: readonly Expression[], combine: typeof e.and, empty: Expression): Expression {
  if (terms.length <= 1) return terms[0] ?? empty;
  const half = (terms.length + 1) >> 1;
  return combine(
    combineAll(terms.slice(0, half), combine, empty),
    combineAll(terms.slice(half), combine, empty),
  );
}

/** Straight-line code for a vector of every plane. `name` must determine `outputs`. */
export function circuit(
  name: string,
  outputs: readonly (readonly (readonly number[])[])[],
  operands: readonly Stored[],
  result: Stored,
): Nest {
  const vectors = asVectors(result).shape[1];
  const counts = operands.map(({ shape }) => shape[0]);
  return {
    name: `gates ${name} of ${counts}`,
    extents: [vectors],
    accesses: [...operands, result].map((planes) => access(planes, [1])),
    parameters: [e.index(vectors)],
    cost: outputs.reduce((total, ands) => total + 1 + ands.length, 1),
    parallel: true,
    body: (b, views, [stride]) => {
      const planes = views.map((view) => e.strided(view, stride));
      const wires = counts.flatMap((count, operand) =>
        Array.from({ length: count }, (_, plane) => e.load(planes[operand], plane)),
      );
      const loaded: Expression[] = [];
      const wire = (position: number): Expression => {
        loaded[position] ??= b.let("wire", wires[position]);
        return loaded[position];
      };
      const output = planes[counts.length];
      const [zeros, ones] = [0, -1].map((value) => e.literal(output.memory.type, value));
      for (const [plane, ands] of outputs.entries()) {
        const terms = ands.map((inputs) => combineAll(inputs.map(wire), e.and, ones));
        b.store(output, [plane], combineAll(terms, e.xor, zeros));
      }
    },
  };
}

// Packing elements into messages, bit by bit, and back.
import { uint, uint64 } from "../../dtype.ts";
import { elementCount } from "../../shape.ts";
import { wordsPerPlane } from "../../tensor.ts";
import type { Builder } from "../builder.ts";
import * as e from "../expressions.ts";
import { bitsOf, type Expression, indexType, type View } from "../kernel.ts";
import { access, accessAs, type ExplicitNest, type Nest, type Space, type Stored } from "../nest.ts";
import { fillRun } from "../structured.ts";
import { planeLength } from "./planes.ts";

/** Consecutive elements (for planes, whole planes) that travel with the same number of bits. */
export interface Run {
  readonly first: number;
  readonly count: number;
  readonly width: number;
  /** The bit of the payload at which it starts. */
  readonly start: number;
}

export function runsOf(tensor: Stored, bits: number | readonly number[]): Run[] {
  const isPlanes = tensor.dtype.kind === "planes";
  if (typeof bits === "number") {
    return [
      { first: 0, count: isPlanes ? tensor.shape[0] : elementCount(tensor.shape), width: bits, start: 0 },
    ];
  }
  const length = planeLength(tensor);
  const unit = isPlanes ? 1 : length;
  const runs: Run[] = [];
  for (let lane = 0, start = 0, end = 0; lane < bits.length; lane = end) {
    while (bits[end] === bits[lane]) end++;
    runs.push({ first: lane * unit, count: (end - lane) * unit, width: bits[lane], start });
    start += (end - lane) * length * bits[lane];
  }
  return runs;
}

/** Between 1 and 64 bits of the payload. */
interface Field {
  readonly start: Expression;
  readonly width: Expression;
}

function locate(
  b: Builder,
  { start, width }: Field,
): Record<"word" | "shift" | "straddles" | "mask", Expression> {
  const shift = b.let("shift", e.and(e.cast(indexType, start), 63));
  return {
    word: b.let("word", e.cast(indexType, e.shr(start, 6))),
    shift,
    straddles: e.compare(e.add(shift, width), "gt", 64),
    mask: e.shr(e.lowBits(uint64, 64), e.sub(e.index(64), width)),
  };
}

/** Clears the rest of the last word that it writes, so fields must be written in order. */
function writeField(b: Builder, payload: View, field: Field, value: Expression): void {
  const { word, shift, straddles, mask } = locate(b, field);
  const bits = b.let("bits", e.and(value, mask));
  const below = e.and(e.load(payload, word), e.sub(e.shl(e.literal(uint64, 1), shift), 1));
  b.store(payload, [word], e.or(below, e.shl(bits, shift)));
  b.if(straddles, () => b.store(payload, [e.add(word, 1)], e.shr(bits, e.sub(e.index(64), shift))));
}

function readField(b: Builder, payload: View, field: Field): Expression {
  const { word, shift, straddles, mask } = locate(b, field);
  const bits = b.let("bits", e.shr(e.load(payload, word), shift));
  b.if(straddles, () => {
    b.assign(bits, e.or(bits, e.shl(e.load(payload, e.add(word, 1)), e.sub(e.index(64), shift))));
  });
  return e.and(bits, mask);
}

/** The points of a run, each of which is an element or a word of a plane, and the fields that hold one. */
interface Traversal {
  readonly space: Space;
  fields(b: Builder, values: readonly Expression[]): Field[];
}

function traverseElements(tensor: Stored, payload: Stored, { first, count, width, start }: Run): Traversal {
  const words = Math.ceil(width / 64);
  return {
    space: {
      name: `elements of ${words} words`,
      extents: [count],
      accesses: [access(tensor, [1], first), accessAs(uint64, payload, [0])],
      counters: [{ offset: 0, strides: [1] }],
      parameters: [e.literal(uint64, start), e.index(width)],
      cost: 2 * words,
    },
    fields: (b, [element, origin, bits]) => {
      const at = b.let("at", e.add(origin, e.mul(e.cast(uint64, element), e.cast(uint64, bits))));
      return Array.from({ length: words }, (_, word) => ({
        start: e.add(at, 64 * word),
        width: word < words - 1 ? e.index(64) : e.sub(bits, 64 * word),
      }));
    },
  };
}

function traversePlanes(tensor: Stored, payload: Stored, { first, count, start }: Run): Traversal {
  const length = planeLength(tensor);
  const stride = wordsPerPlane(length);
  return {
    space: {
      name: "planes",
      extents: [count, Math.ceil(length / 64)],
      accesses: [accessAs(uint64, tensor, [stride, 1], first * stride), accessAs(uint64, payload, [0, 0])],
      counters: [
        { offset: 0, strides: [1, 0] },
        { offset: 0, strides: [0, 64] },
      ],
      parameters: [e.literal(uint64, start), e.index(length)],
      cost: 2,
    },
    fields: (b, [plane, element, origin, bits]) => {
      const before = e.add(e.mul(e.cast(uint64, plane), e.cast(uint64, bits)), e.cast(uint64, element));
      return [
        { start: b.let("at", e.add(origin, before)), width: b.let("width", e.min(e.sub(bits, element), 64)) },
      ];
    },
  };
}

function traverse(tensor: Stored, payload: Stored, run: Run): Traversal {
  return (tensor.dtype.kind === "planes" ? traversePlanes : traverseElements)(tensor, payload, run);
}

export function writeRun(x: Stored, payload: Stored, run: Run): Nest[] {
  if (run.width === 0) return [];
  const { space, fields } = traverse(x, payload, run);
  const body: ExplicitNest["body"] = (b, [source, words], values) => {
    const all = fields(b, values);
    const value = b.let("value", e.cast(uint(64 * all.length), e.unsigned(e.load(source, 0))));
    for (const [k, field] of all.entries()) writeField(b, words, field, e.cast(uint64, e.shr(value, 64 * k)));
  };
  return [{ ...space, name: `send ${space.name}`, body }];
}

export function readRun(payload: Stored, result: Stored, run: Run): Nest[] {
  const { space, fields } = traverse(result, payload, run);
  if (run.width === 0) {
    const [{ type, offset, strides }] = space.accesses;
    return [fillRun(result, e.literal(type, 0), run.count * strides[0], offset)];
  }
  const body: ExplicitNest["body"] = (b, [output, words], values) => {
    const all = fields(b, values);
    const parts = all.map((field, k) =>
      e.shl(e.cast(uint(64 * all.length), readField(b, words, field)), 64 * k),
    );
    const { type } = output.memory;
    const bits = e.cast(uint(bitsOf(type)), parts.reduce(e.or));
    b.store(output, [0], type.kind === "float" ? e.bitcast(type, bits) : e.cast(type, bits));
  };
  return [{ ...space, name: `receive ${space.name}`, body, parallel: true }];
}

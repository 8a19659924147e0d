// Writing one op's formula into the nests of the op that reads it, so that the tensor between them is never stored.
import { elementBytes } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import { denseLayout, reshapeLayout } from "#ir/loops/layout.ts";
import { type Access, coalesced, type Nest, type StructuredNest } from "#ir/loops/nest.ts";
import { defineOp } from "#ir/op.ts";
import { elementCount } from "#ir/shape.ts";
import type { Type } from "#ir/type.ts";
import { type Call, stored } from "./runtime.ts";
import { TUNED_VARIANTS } from "./tuned/variants.ts";

/** The nests that give one value. A numbered place is an operand, by whatever number its maker chose. */
export type Fusion = readonly StructuredNest[];

/** A larger formula no longer fits the registers. */
const MOST_ACCESSES = 8;
const MOST_COST = 16;

export const fused = defineOp<{ fusion: { text: string; nests: Fusion; type: Type } }>({
  name: "fused",
  doc: "Several ops as one kernel.",
  inputs: ["...operands"],
  infer: (_, { fusion }) => fusion.type,
  loops: (_operands, _result, { fusion }) => fusion.nests,
});

/** Protocols' arithmetic, which cannot fail, so no error loses the op that it belongs to. */
function isWords(type: Type): boolean {
  return type.kind === "tensor" && (type.dtype.kind === "ring" || type.dtype.kind === "planes");
}

function isStructured(nest: Nest): nest is StructuredNest {
  return "formula" in nest;
}

/** With its widths, shifts and masks as constants of the code. */
function specialised({ parameters = [], ...nest }: StructuredNest): StructuredNest {
  return {
    ...nest,
    name: `${nest.name}[${parameters.map(({ type, value }) => `${type.name} ${value}`)}]`,
    formula: (values, b) => nest.formula([...values, ...parameters], b),
  };
}

/** The call as a fusion of one op, if it can be part of any. */
export function fusionOf(
  { op, attributes, operandTypes, type }: Call,
  places: readonly number[],
): Fusion | undefined {
  if (TUNED_VARIANTS.has(op) || ![type, ...operandTypes].every(isWords)) return undefined;
  const operands = operandTypes.map((each, position) => stored(places[position], each));
  const nests = op.loops?.(operands, stored("result", type), attributes);
  return nests?.every(isStructured) ? nests.map(specialised) : undefined;
}

function inputsOf({ accesses }: StructuredNest): Access[] {
  return accesses.slice(0, -1);
}

function isDense({ offset, strides }: Access, extents: readonly number[]): boolean {
  const dense = denseLayout(extents).strides;
  return offset === 0 && extents.every((extent, axis) => extent === 1 || strides[axis] === dense[axis]);
}

/** Whether each element of the value is a formula of some operands' elements. */
export function isInlinable([nest, ...others]: Fusion): boolean {
  if (others.length > 0 || nest.accumulates || nest.counters) return false;
  const readsOperands = inputsOf(nest).every(({ place }) => typeof place === "number");
  return readsOperands && isDense(nest.accesses[nest.accesses.length - 1], nest.extents);
}

/** What the producer would read to give the element that `read` stands at. */
function readsBehind(
  read: Access,
  extents: readonly number[],
  producer: StructuredNest,
): Access[] | undefined {
  const { extents: shape, accesses } = coalesced(producer);
  const inputs = accesses.slice(0, -1);
  if (elementBytes(read.type) !== elementBytes(accesses[inputs.length].type)) return undefined;
  // Work that is broadcast would be done again for each copy.
  if (inputs.length > 0 && extents.some((extent, axis) => extent > 1 && read.strides[axis] === 0))
    return undefined;
  if (shape.length === 1) {
    return inputs.map(({ offset, strides: [step], ...input }) => ({
      ...input,
      offset: offset + step * read.offset,
      strides: read.strides.map((stride) => step * stride),
    }));
  }
  if (!isDense(read, extents) || elementCount(extents) !== elementCount(shape)) return undefined;
  const layouts = inputs.map((input) => reshapeLayout({ ...input, shape }, extents));
  if (!layouts.every((layout) => layout !== undefined)) return undefined;
  return inputs.map((input, position) => ({ ...input, strides: layouts[position].strides }));
}

function inlineInto(
  consumer: StructuredNest,
  place: number,
  producer: StructuredNest,
): StructuredNest | undefined {
  const position = inputsOf(consumer).findIndex((input) => input.place === place);
  if (position < 0) return consumer;
  const read = consumer.accesses[position];
  const reads = readsBehind(read, consumer.extents, producer);
  const cost = (consumer.cost ?? 1) + (producer.cost ?? 1);
  if (!reads || consumer.accesses.length + reads.length > MOST_ACCESSES || cost > MOST_COST) return undefined;
  const nest: StructuredNest = {
    ...consumer,
    name: `${consumer.name}(${position} ${read.type.name}: ${producer.name} of ${reads.length})`,
    accesses: consumer.accesses.toSpliced(position, 1, ...reads),
    cost,
    formula(values, b) {
      const value = producer.formula(values.slice(position, position + reads.length), b);
      return consumer.formula(
        values.toSpliced(position, reads.length, b.let("x", e.cast(read.type, value))),
        b,
      );
    },
  };
  return inlineInto(nest, place, producer);
}

/** The consumer, computing the operand at `place` as it goes; or nothing, if some read of it cannot. */
export function inline(consumer: Fusion, place: number, [producer]: Fusion): Fusion | undefined {
  const nests = consumer.map((nest) => inlineInto(nest, place, producer));
  return nests.every((nest) => nest !== undefined) ? nests : undefined;
}

/** The attributes of a `fused` op, and the numbered places in the order of its operands. */
export function asOp(
  fusion: Fusion,
  type: Type,
): { attributes: Parameters<typeof fused.infer>[1]; places: number[] } {
  const all = fusion.flatMap(({ accesses }) => accesses.map(({ place }) => place));
  const places = [...new Set(all.filter((place) => typeof place === "number"))];
  const nests = fusion.map((nest) => ({
    ...nest,
    accesses: nest.accesses.map((access) =>
      typeof access.place === "number" ? { ...access, place: places.indexOf(access.place) } : access,
    ),
  }));
  return { attributes: { fusion: { text: JSON.stringify([nests, type]), nests, type } }, places };
}

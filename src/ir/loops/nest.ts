// How an op describes its work: nests of loops with known extents, from which kernels are made that serve
// every size.
import { type DType, int, uint } from "../dtype.ts";
import { byteLength } from "../tensor.ts";
import type { Builder } from "./builder.ts";
import type { Expression, Literal, Scalar, View } from "./kernel.ts";
import { type Affine, coalesce } from "./layout.ts";

/**
 * An operand by its position, the result, the node's serial number (one uint32), or scratch memory that
 * lasts while the op runs. Each can be read and written up to the next multiple of 16 bytes.
 */
export type Place = number | "result" | "serial" | Scratch;

export interface Scratch {
  readonly bytes: number;
  /** What it holds at first. Without this, anything. */
  readonly contents?: Uint8Array;
}

/** A dense row-major tensor. A key counts as one ring128, and a size as one int64. */
export interface Stored {
  readonly place: Place;
  readonly dtype: DType;
  readonly shape: readonly number[];
}

/** An indexing map: the element of a place that each point of a nest stands at. */
export interface Access extends Affine {
  readonly place: Place;
  readonly type: Scalar;
}

/** The points of a nest, which are visited in row-major order, and what each is given. */
export interface Space {
  /** With the types of the accesses and parameters, it must determine the body: it is the key of a cache. */
  readonly name: string;
  readonly extents: readonly number[];
  readonly accesses: readonly Access[];
  /** Indices that the body needs as values. */
  readonly counters?: readonly Affine[];
  /** Values that the code does not depend on. */
  readonly parameters?: readonly Literal[];
  /** Roughly the nanoseconds that a point takes, by which long work is cut into slices. By default, 1. */
  readonly cost?: number;
}

/** Gets the elements of the inputs, then the counters, then the parameters. */
export type Formula = (values: readonly Expression[], b: Builder) => Expression;

/**
 * As `linalg.generic`. The last access is the output, and the others are inputs. When the nest
 * `accumulates`, the output's old value is the last input, and loops along which it stands still reduce.
 */
export interface StructuredNest extends Space {
  readonly formula: Formula;
  readonly accumulates?: boolean;
}

/** The body gets a vector that starts at each access, and the counters followed by the parameters. */
export interface ExplicitNest extends Space {
  readonly body: (b: Builder, views: readonly View[], values: readonly Expression[]) => void;
  /** Whether the points are independent of one another. */
  readonly parallel?: boolean;
}

export type Nest = StructuredNest | ExplicitNest;

/** Rings order as signed, and planes are handled a vector at a time. */
export function scalarOf(dtype: DType): Scalar {
  return dtype.kind === "ring" ? int(dtype.bits) : dtype.kind === "planes" ? uint(128) : dtype;
}

export function scratch(dtype: DType, shape: readonly number[]): Stored {
  return { place: { bytes: byteLength(dtype, shape) }, dtype, shape };
}

export function access({ place, dtype }: Stored, strides: readonly number[], offset = 0): Access {
  return { place, type: scalarOf(dtype), offset, strides };
}

/** An access that takes the tensor's bytes as elements of another type. */
export function accessAs(type: Scalar, { place }: Stored, strides: readonly number[], offset = 0): Access {
  return { place, type, offset, strides };
}

/** The accesses and then the counters. */
export function mapsOf({ accesses, counters }: Space): readonly Affine[] {
  return counters ? [...accesses, ...counters] : accesses;
}

/** The same nest with as few loops as possible, but at least one. */
export function coalesced<S extends Space>(space: S): S {
  const { extents, axes } = coalesce(space.extents, mapsOf(space));
  const isPoint = extents.length === 0;
  const strides = (map: Affine): number[] => (isPoint ? [1] : axes.map((axis) => map.strides[axis]));
  return {
    ...space,
    extents: isPoint ? [1] : extents,
    accesses: space.accesses.map((map) => ({ ...map, strides: strides(map) })),
    counters: space.counters?.map((map) => ({ offset: map.offset, strides: strides(map) })),
  };
}

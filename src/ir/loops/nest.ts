// How an op describes its work: nests of loops with known extents, from which kernels are made that serve
// every size.
import { type DType, int, uint } from "../dtype.ts";
import { byteLength } from "../tensor.ts";
import { Builder } from "./builder.ts";
import * as e from "./expressions.ts";
import {
  type Expression,
  indexType,
  type Kernel,
  type Literal,
  type Scalar,
  type Variable,
  type View,
} from "./kernel.ts";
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
interface StructuredNest extends Space {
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

/** The innermost stride, if it is one that the code is specialised to. */
function fixedStride({ strides }: Affine): number | undefined {
  const stride = strides[strides.length - 1];
  return stride === 0 || stride === 1 ? stride : undefined;
}

/** Equal for two coalesced nests only if their kernels are. */
export function kernelKey(space: Space): string {
  let key = `${space.name}/${space.extents.length}`;
  for (const map of space.accesses) key += `,${map.type.name}:${fixedStride(map)}`;
  for (const map of space.counters ?? []) key += `,${fixedStride(map)}`;
  for (const { type } of space.parameters ?? []) key += `,${type.name}`;
  return key;
}

/**
 * The kernel of a coalesced nest. It takes a memory that starts at each access, the first value of each
 * counter, the extents, the strides of each access and counter, and the nest's parameters.
 */
export function kernelOf(nest: Nest): Kernel {
  const indices = (name: string, like: readonly unknown[]): Variable[] =>
    like.map((_, position) => e.variable(`${name}${position}`, indexType));
  const maps = mapsOf(nest);
  const memories = nest.accesses.map(({ type }, position) => e.memory(`m${position}`, type));
  const origins = indices("c", nest.counters ?? []);
  const extents = indices("n", nest.extents);
  const strides = maps.map((_, position) => indices(`s${position}_`, nest.extents));
  const parameters = (nest.parameters ?? []).map(({ type }, position) => e.variable(`p${position}`, type));
  const innermost = extents.length - 1;
  const isParallel = (axis: number): boolean => {
    if ("body" in nest) return nest.parallel ?? false;
    // Outer strides are not part of the key, so nothing is known of an accumulating nest's outer loops.
    return !nest.accumulates || (axis === innermost && fixedStride(maps[memories.length - 1]) !== 0);
  };

  return Builder.kernel(
    nest.name,
    [...memories, ...origins, ...extents, ...strides.flat(), ...parameters],
    (b) => {
      function loop(
        axis: number,
        at: readonly Expression[],
        write: (at: readonly Expression[]) => void,
      ): void {
        const stride = (map: number): e.Operand =>
          (axis === innermost ? fixedStride(maps[map]) : undefined) ?? strides[map][axis];
        const advance = (i: Variable): Expression[] =>
          at.map((from, map) => e.add(from, e.mul(i, stride(map))));
        b.for(`i${axis}`, extents[axis], (i) => write(advance(i)), { parallel: isParallel(axis) });
      }
      const viewsAt = (at: readonly Expression[]): View[] => memories.map((m, map) => e.view(m, at[map]));
      const valuesAt = (at: readonly Expression[]): Expression[] => [
        ...at.slice(memories.length),
        ...parameters,
      ];

      function writeStructured({ formula, accumulates }: StructuredNest, from: readonly Expression[]): void {
        const read = (view: View): Expression => b.let("x", e.load(view, 0));
        if (isParallel(innermost)) {
          loop(innermost, from, (at) => {
            const views = viewsAt(at);
            const inputs = (accumulates ? views : views.slice(0, -1)).map(read);
            b.store(views[views.length - 1], [0], formula([...inputs, ...valuesAt(at)], b));
          });
          return;
        }
        const output = viewsAt(from)[memories.length - 1];
        const total = b.let("total", e.load(output, 0));
        loop(innermost, from, (at) => {
          b.assign(total, formula([...viewsAt(at).slice(0, -1).map(read), total, ...valuesAt(at)], b));
        });
        b.store(output, [0], total);
      }

      function descend(axis: number, from: readonly Expression[]): void {
        if (axis < innermost) loop(axis, from, (at) => descend(axis + 1, at));
        else if ("body" in nest) loop(axis, from, (at) => nest.body(b, viewsAt(at), valuesAt(at)));
        else writeStructured(nest, from);
      }
      descend(0, [...memories.map(() => e.index(0)), ...origins]);
    },
  );
}

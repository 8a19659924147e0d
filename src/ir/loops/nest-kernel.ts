// From a coalesced nest to the kernel that serves every nest like it.
import { Builder } from "./builder.ts";
import * as e from "./expressions.ts";
import { type Expression, indexType, type Kernel, type Memory, type Variable, type View } from "./kernel.ts";
import type { Affine } from "./layout.ts";
import { mapsOf, type Nest, type Space, type StructuredNest } from "./nest.ts";

/** Where each access and counter stands. */
type Positions = readonly Expression[];

interface Inputs {
  readonly memories: readonly Memory[];
  readonly origins: readonly Variable[];
  readonly extents: readonly Variable[];
  readonly strides: readonly (readonly Variable[])[];
  readonly parameters: readonly Variable[];
}

/** The innermost stride, if it is one that the code is specialised to. */
function fixedStride({ strides }: Affine): number | undefined {
  const stride = strides[strides.length - 1];
  return stride === 0 || stride === 1 ? stride : undefined;
}

/** Equal for two nests only if their kernels are. */
export function kernelKey(space: Space): string {
  let key = `${space.name}/${space.extents.length}`;
  for (const map of space.accesses) key += `,${map.type.name}:${fixedStride(map)}`;
  for (const map of space.counters ?? []) key += `,${fixedStride(map)}`;
  for (const { type } of space.parameters ?? []) key += `,${type.name}`;
  return key;
}

/**
 * It takes a memory that starts at each access, the first value of each counter, the extents, the strides
 * of each access and counter, and the nest's parameters.
 */
export function kernelOf(nest: Nest): Kernel {
  const indices = (name: string, like: readonly unknown[]): Variable[] =>
    like.map((_, position) => e.variable(`${name}${position}`, indexType));
  const inputs: Inputs = {
    memories: nest.accesses.map(({ type }, position) => e.memory(`m${position}`, type)),
    origins: indices("c", nest.counters ?? []),
    extents: indices("n", nest.extents),
    strides: mapsOf(nest).map((_, position) => indices(`s${position}_`, nest.extents)),
    parameters: (nest.parameters ?? []).map(({ type }, position) => e.variable(`p${position}`, type)),
  };
  const { memories, origins, extents, strides, parameters } = inputs;
  const all = [...memories, ...origins, ...extents, ...strides.flat(), ...parameters];
  const start = [...memories.map(() => e.index(0)), ...origins];
  return Builder.kernel(nest.name, all, (b) => new NestWriter(b, nest, inputs).write(0, start));
}

class NestWriter {
  private readonly innermost: number;

  constructor(
    private readonly b: Builder,
    private readonly nest: Nest,
    private readonly inputs: Inputs,
  ) {
    this.innermost = nest.extents.length - 1;
  }

  /** Writes the loops from `axis` inwards. */
  write(axis: number, from: Positions): void {
    const { b, nest } = this;
    if (axis < this.innermost) this.loop(axis, from, (at) => this.write(axis + 1, at));
    else if ("body" in nest) this.loop(axis, from, (at) => nest.body(b, this.views(at), this.values(at)));
    else if (this.isParallel(axis)) this.writeMap(nest, from);
    else this.writeReduction(nest, from);
  }

  private writeMap({ formula, accumulates }: StructuredNest, from: Positions): void {
    this.loop(this.innermost, from, (at) => {
      const views = this.views(at);
      const elements = this.read(accumulates ? views : views.slice(0, -1));
      this.b.store(views[views.length - 1], [0], formula([...elements, ...this.values(at)], this.b));
    });
  }

  private writeReduction({ formula, accesses }: StructuredNest, from: Positions): void {
    const { b } = this;
    const output = this.views(from)[accesses.length - 1];
    const total = b.let("total", e.load(output, 0));
    this.loop(this.innermost, from, (at) => {
      const elements = this.read(this.views(at).slice(0, -1));
      b.assign(total, formula([...elements, total, ...this.values(at)], b));
    });
    b.store(output, [0], total);
  }

  private loop(axis: number, from: Positions, write: (at: Positions) => void): void {
    const { extents, strides } = this.inputs;
    const steps = mapsOf(this.nest).map(
      (map, position) => (axis === this.innermost ? fixedStride(map) : undefined) ?? strides[position][axis],
    );
    const body = (i: Variable): void => write(from.map((start, map) => e.add(start, e.mul(i, steps[map]))));
    this.b.for(`i${axis}`, extents[axis], body, { parallel: this.isParallel(axis) });
  }

  private isParallel(axis: number): boolean {
    const { nest } = this;
    if ("body" in nest) return nest.parallel ?? false;
    // Outer strides are not part of the key, so nothing is known of an accumulating nest's outer loops.
    const output = nest.accesses[nest.accesses.length - 1];
    return !nest.accumulates || (axis === this.innermost && fixedStride(output) !== 0);
  }

  private views(at: Positions): View[] {
    return this.inputs.memories.map((memory, map) => e.view(memory, at[map]));
  }

  private values(at: Positions): Expression[] {
    return [...at.slice(this.inputs.memories.length), ...this.inputs.parameters];
  }

  private read(views: readonly View[]): Expression[] {
    return views.map((view) => this.b.let("x", e.load(view, 0)));
  }
}

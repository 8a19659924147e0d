import { elementBytes } from "#ir/dtype.ts";
import { mapsOf, type Nest, type Space } from "#ir/loops/nest.ts";
import { wordCount } from "../executable.ts";
import { type Code, I32, i32, type Local } from "../wasm/instructions.ts";
import { type Binary, ModuleWriter } from "../wasm/module.ts";
import type { Routine } from "../wasm/routine.ts";
import { Scalars } from "../wasm/scalars.ts";

/** What the code for one point of a nest is given. It must leave these locals as they are. */
export interface Point {
  readonly module: ModuleWriter;
  readonly routine: Routine;
  readonly addresses: readonly Local[];
  /** The counters, and then the limbs of the parameters. */
  readonly values: readonly Local[];
}

/** A nest whose body is written in WebAssembly, and which is launched and sliced like any other. */
export interface TunedNest extends Space {
  /** Whether the points are independent of one another. */
  readonly parallel?: boolean;
  /** The code does not depend on it. */
  readonly workspaceBytes?: number;
  write(point: Point): void;
}

/** An op's nests done another way, or `undefined` where its definition is as fast. */
export type Tuned = readonly (Nest | TunedNest)[] | undefined;

/** Takes the same arguments as the kernel that `kernelOf` makes. */
export function compileTuned(nest: TunedNest): Binary {
  const module = new ModuleWriter();
  const routine = module.main;
  const scalars = new Scalars(module, routine);
  let word = 0;
  const nextIndex = (): Code => i32.load(module.frame, 4 * word++);
  const origins = mapsOf(nest).map(nextIndex);
  const extents = nest.extents.map(nextIndex);
  const steps = origins.map((_, map) => {
    const size = map < nest.accesses.length ? elementBytes(nest.accesses[map].type) : 1;
    return extents.map(() => routine.let(I32, i32.mul(nextIndex(), i32.const(size))));
  });
  const parameters = (nest.parameters ?? []).flatMap(({ type }) => {
    const limbs = scalars.load(type, [module.frame, 4 * word]);
    word += wordCount(type);
    return scalars.keep(type, limbs);
  });

  function loop(axis: number, from: readonly Code[]): void {
    const at = from.map((start) => routine.let(I32, start));
    routine.repeat(extents[axis], () => {
      const { length } = nest.accesses;
      if (axis + 1 < extents.length) loop(axis + 1, at);
      else
        nest.write({
          module,
          routine,
          addresses: at.slice(0, length),
          values: [...at.slice(length), ...parameters],
        });
      for (const [map, local] of at.entries()) routine.advance(local, steps[map][axis]);
    });
  }
  loop(0, origins);
  return module.finish();
}

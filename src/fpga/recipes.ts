// The ways in which a sweep can speed up one nest of loops.
import type { Memory, Statement } from "#ir/loops/kernel.ts";
import { contains, walk } from "#ir/loops/walk.ts";
import type { Change } from "./build/directives.ts";
import { loopsIn, mentions, staticTrips } from "./build/source.ts";
import type { SourceLoop, Storage } from "./design.ts";
import { PIPELINE } from "./fixes.ts";

export interface Recipe {
  /** How many loops up from the innermost it acts. */
  readonly height: number;
  readonly isPipelined: boolean;
  readonly unroll: number;
  /** How many copies of an access each bank is to serve. With 0, arrays stay whole. */
  readonly perBank: 0 | 1 | 2;
}

/** An innermost loop, then the loops around it. */
export type Nest = readonly SourceLoop[];

const FACTORS = [1, 2, 4, 8, 16, 32];
/** Of an innermost body. More would take long to estimate, and seldom fit. */
const MAX_COPIES = 64;

/** The gentlest first. */
export const RECIPES: readonly Recipe[] = FACTORS.flatMap((unroll) =>
  [0, 1, 2].flatMap((height) =>
    [true, false].flatMap((isPipelined) =>
      ([0, 2, 1] as const).flatMap((perBank) =>
        isPipelined || height === 0 ? { height, isPipelined, unroll, perBank } : [],
      ),
    ),
  ),
);

export function nestsOf(block: readonly Statement[], outer: Nest = []): Nest[] {
  return loopsIn(block).flatMap((loop) =>
    loopsIn(loop.body).length > 0 ? nestsOf(loop.body, [loop, ...outer]) : [[loop, ...outer]],
  );
}

/** Splits each axis that a copied loop's variable indexes. */
function partitions(
  loop: SourceLoop,
  copies: ReadonlyMap<SourceLoop, number>,
  storages: ReadonlyMap<Memory, Storage>,
  perBank: number,
): Change[] {
  const changes: Change[] = [];
  walk(loop, (part) => {
    if (part.kind !== "load" && part.kind !== "store") return;
    const { memory, cuts, bundle } = storages.get(part.view.memory) as Storage;
    for (const [at, index] of bundle ? [] : part.indices.entries()) {
      const axis = cuts.length - part.indices.length + at;
      let count = 1;
      for (const [each, own] of copies)
        if (each.kind === "for" && mentions(index, new Set([each.variable]))) count *= own;
      const factor = Math.ceil(count / perBank);
      // Banks do not help an index that comes from data.
      if (contains(index, ({ kind }) => kind === "load")) continue;
      if (axis < 0 || factor <= cuts[axis].parts) continue;
      const split =
        factor >= cuts[axis].length ? ({ type: "complete" } as const) : ({ type: "cyclic", factor } as const);
      changes.push({ directive: { kind: "array_partition", memory, dim: axis + 1, ...split } });
    }
  });
  return changes;
}

/** Nothing if the nest is too shallow, too short or too large for it. */
export function apply(
  { height, isPipelined, unroll, perBank }: Recipe,
  nest: Nest,
  storages: ReadonlyMap<Memory, Storage>,
): Change[] | undefined {
  const loop = nest[height];
  if (!loop || (unroll > 1 && (loop.kind !== "for" || unroll >= staticTrips(loop)))) return undefined;
  const copies = new Map([
    [loop, unroll],
    ...nest.slice(0, height).map((inner) => [inner, staticTrips(inner)] as const),
  ]);
  if (!([...copies.values()].reduce((x, y) => x * y) <= MAX_COPIES)) return undefined;
  // A tool that pipelines unasked might take a parent, unless this loop says otherwise.
  const changes: Change[] = [{ loop, directive: { ...PIPELINE, off: !isPipelined } }];
  if (unroll > 1) changes.push({ loop, directive: { kind: "unroll", factor: unroll, off: false } });
  return perBank === 0 ? changes : [...changes, ...partitions(loop, copies, storages, perBank)];
}

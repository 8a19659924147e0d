// The cycles that a nest takes on an engine: its schedule, counted with that nest's trip counts.
import type { ForLoop, Variable, WhileLoop } from "#ir/loops/kernel.ts";
import type { Nest } from "#ir/loops/nest.ts";
import { elementCount } from "#ir/shape.ts";
import type { Design, Region } from "../design.ts";
import { loopsOf } from "../regions.ts";
import { lengthFrom } from "../temporaries.ts";
import { callCycles } from "../timing.ts";
import type { Engine } from "./engine.ts";
import { independentAxes } from "./rows.ts";

type Values = ReadonlyMap<Variable, number>;

function tripsAt(loop: ForLoop | WhileLoop, values: Values): number {
  if (loop.kind === "while") return Number.NaN;
  return Math.max(0, Math.ceil((lengthFrom(loop.end, values) - lengthFrom(loop.start, values)) / loop.step));
}

export class Pace {
  constructor(
    private readonly engine: Engine,
    private readonly design: Design,
  ) {}

  /** With the nest's independent points dealt out over the lanes, by rows or within them, whichever is quicker. */
  cycles(nest: Nest, lanes: number): number {
    const { extents } = nest;
    const independent = independentAxes(nest);
    const outer = extents.slice(0, -1);
    const length = extents[outer.length];
    const freeRows = elementCount(outer.filter((_, axis) => independent[axis]));
    const turns = elementCount(outer) / freeRows;
    let best = Number.POSITIVE_INFINITY;
    for (let parts = 1; parts <= (independent[outer.length] ? lanes : 1); parts *= 2) {
      const rows = turns * Math.ceil(freeRows / Math.floor(lanes / parts));
      best = Math.min(best, rows * this.rowCycles(nest, Math.ceil(length / parts)));
    }
    return Math.ceil(best);
  }

  /** Whether its loops' bounds cannot be worked out, so that its cycles rest on the nest's own rough cost. */
  isRough(nest: Nest): boolean {
    return Number.isNaN(this.scheduled(nest, 1));
  }

  private rowCycles(nest: Nest, length: number): number {
    const cycles = this.scheduled(nest, length);
    if (!Number.isNaN(cycles)) return cycles;
    const slowest = Math.max(...loopsOf(this.design.body).map(({ pipeline }) => pipeline?.ii ?? 1));
    return length * (nest.cost ?? 1) * slowest;
  }

  /** One more than the call takes, in which the next row is issued. */
  private scheduled(nest: Nest, length: number): number {
    const { engine, design } = this;
    const at = (point: readonly number[]): Values => engine.valuesAt(nest, point).set(engine.length, length);
    const origin = nest.extents.map(() => 0);
    const [first, lasts] = [
      at(origin),
      nest.extents.map((extent, axis) => at(origin.with(axis, extent - 1))),
    ];
    // A bound changes, if at all, for the short piece at the end of an axis.
    const meanTrips = (loop: ForLoop | WhileLoop): number => {
      const usual = tripsAt(loop, first);
      return lasts.reduce(
        (mean, last, axis) => mean + (tripsAt(loop, last) - usual) / nest.extents[axis],
        usual,
      );
    };
    let isKnown = true;
    const counted = (region: Region): Region => {
      if (region.kind === "block") return region;
      const body = region.body.map(counted);
      if (region.kind === "branch") return { ...region, body, otherwise: region.otherwise.map(counted) };
      if (region.tripsFrom === "static") return { ...region, body };
      const trips = region.sources.reduce((product, loop) => product * meanTrips(loop), 1) / region.unroll;
      isKnown &&= !Number.isNaN(trips);
      return { ...region, body, trips: trips || 0 };
    };
    const body = design.body.map(counted);
    return isKnown ? callCycles({ ...design, body }) + 1 : Number.NaN;
  }
}

// Schedules every block, and finds for each pipeline the least II that it can have, and why.
import type { Task } from "#ir/task.ts";
import type { Bank, Block, Limit, Loop, Operation, Pipeline, Region } from "../design.ts";
import { readyAt } from "../regions.ts";
import type { Target } from "../target.ts";
import { type Order, ordersOf, type Surroundings } from "./dependence.ts";
import { Placer } from "./placer.ts";
import { leastInterval, type Pool, poolsOf, spreadReads, widenCrowds } from "./resources.ts";

/** For each operation that has a port or a unit, which of its block's it is. */
export type Seats = Map<Operation, number>;

function recurrence({ from, to, distance, isAssumed = false }: Order, placer: Placer): Limit {
  return { kind: "recurrence", from, to, distance, isAssumed, path: placer.chain(to, from) };
}

export class Scheduler {
  readonly seats: Seats = new Map();

  constructor(
    private readonly target: Target,
    /** Of a loop's first block or, with no loop, of any other. */
    private readonly surroundingsOf: (loop?: Loop) => Surroundings,
    /** Those that must do with two ports. */
    private readonly uncopied: ReadonlySet<Bank>,
  ) {}

  /** `isEntered` is whether the first block needs a state of its own. */
  *regions(
    regions: readonly Region[],
    isEntered: boolean,
    loop?: Loop,
    pipeline = loop?.pipeline,
  ): Task<void> {
    const { habits } = this.target.costs;
    for (const [place, region] of regions.entries()) {
      if (region.kind === "loop") yield* this.regions(region.body, true, region);
      else if (region.kind === "branch") {
        yield* this.regions(region.body, false);
        yield* this.regions(region.otherwise, false);
      } else {
        const [before, after] = [regions[place - 1], regions[place + 1]];
        const followsPipeline = before?.kind === "loop" && before.pipeline !== undefined;
        const startsModule =
          habits.pipelineCall > 0 && after?.kind === "loop" && after.pipeline !== undefined;
        const isNeeded = (place === 0 && isEntered) || after?.kind === "branch" || startsModule;
        yield* this.block(region, place === 0 ? loop : undefined, pipeline);
        // A vendor sets registers on the way from one state to the next.
        const isFree =
          habits.overlapsExit &&
          region.operations.every(({ opcode, core }) => opcode === "write" || core.name === "wire");
        region.length = Math.max(
          isFree ? 0 : region.length,
          Number(isNeeded),
          followsPipeline ? habits.afterPipeline : 0,
        );
      }
    }
  }

  private *block(block: Block, loop: Loop | undefined, pipeline: Pipeline | undefined): Task<void> {
    const { costs, freq } = this.target;
    const { habits } = costs;
    const isPipelined = pipeline !== undefined;
    for (const operation of block.operations) operation.core = costs.core(operation, { isPipelined });
    const given = this.surroundingsOf(loop);
    const surroundings = {
      ...given,
      inductions: isPipelined ? (given.inductions ?? []) : undefined,
    };
    const pools = poolsOf(block, (bank) => habits.copiesMemories && isPipelined && !this.uncopied.has(bank));
    if (isPipelined && habits.widensCrowds) widenCrowds(new Set(pools.values()));
    const orders = ordersOf(block, surroundings);
    for (const { from, to, distance } of habits.hurriesStores ? orders : [])
      if (distance === 1 && to.opcode === "load" && !from.isFloat && !from.bank?.storage.bundle)
        from.core = { ...from.core, delayIn: 0 };
    const placer = new Placer({
      ...{ block, pools, test: loop?.test, orders },
      budget: (1000 / freq) * (1 - habits.uncertainty),
      sharing: habits.keepsBranches ? given.records : undefined,
    });
    yield;
    if (pipeline) yield* this.search(placer, pipeline, new Set(pools.values()));
    else placer.place(Number.POSITIVE_INFINITY);
    block.length = block.operations.reduce(
      (length, operation) => Math.max(length, readyAt(operation) + 1),
      0,
    );
    const all = [...new Set(pools.values())];
    const queues = all.some(({ ports, operations }) => ports && operations.length > ports);
    const couldShare = queues && all.some(({ ports, operations }) => !ports && operations.length > 1);
    if (pipeline) placer.sink(pipeline.ii);
    else if (habits.schedulesLate && couldShare) placer.sinkAndShare();
    for (const operation of pipeline ? [] : block.operations)
      if (operation.opcode === "write") operation.cycle = block.length - 1;
    for (const [operation, seat] of placer.reservations.seats) this.seats.set(operation, seat);
  }

  /** Tries the bound that ports set, then doubles its step until an II works, then halves back. */
  private *search(placer: Placer, pipeline: Pipeline, pools: ReadonlySet<Pool>): Task<void> {
    let [least, limit]: [number, Limit | undefined] = [pipeline.target, undefined];
    for (const pool of pools) {
      if (leastInterval(pool) <= least) continue;
      least = leastInterval(pool);
      limit = { kind: "ports", accesses: pool.operations, ports: pool.ports ?? 1 };
    }
    let [works, step, last] = [Number.POSITIVE_INFINITY, 1, 0];
    while (least < works) {
      last = Number.isFinite(works) ? (least + works) >> 1 : least + step - 1;
      step *= 2;
      let obstacle = placer.place(last);
      const held = obstacle && spreadReads(pools, last);
      if (held?.size && !placer.place(last, held)) obstacle = undefined;
      if (obstacle) {
        least = last + 1;
        limit = obstacle === "exit" ? { kind: "exit" } : recurrence(obstacle, placer);
      } else works = last;
      yield;
    }
    if (last !== works) placer.place(works);
    pipeline.ii = works;
    pipeline.limit = limit;
  }
}

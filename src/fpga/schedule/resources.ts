// The memory ports and shared units that the operations of a block compete for.
import { type Access, areExclusive } from "../build/accesses.ts";
import { channelOf } from "../build/bursts.ts";
import type { Bank, Block, Operation, Storage } from "../design.ts";
import { portLimit } from "../storage.ts";

/** Operations that draw on the same ports, or the same kind of unit. */
export interface Pool {
  readonly operations: Operation[];
  /** How many ports there are. A pool of units has as many as it needs. */
  ports?: number;
  /** The cycles for which each operation keeps one. */
  readonly interval: number;
  /** How many units it may have even if fewer would do. */
  allowed?: number;
}

/** The most ports that Vitis makes by copying a memory that is written. */
const COPIED_PORTS = 17;

/** The banks that a pipeline writes more than once. A memory with two ports that write cannot be copied. */
export function muchWritten(pipelines: readonly Block[]): Set<Bank> {
  return new Set(
    pipelines.flatMap(({ operations }) => {
      const written = new Set<Bank>();
      return operations.flatMap(({ opcode, bank }) =>
        opcode === "store" && bank && written.size === written.add(bank).size ? bank : [],
      );
    }),
  );
}

function portsOf({ storage }: Bank, mayCopy: boolean): number {
  if (storage.bundle) return 1;
  const isFree = mayCopy && storage.role !== "port" && (storage.type ?? "ram_1wnr") === "ram_1wnr";
  if (!isFree) return portLimit(storage);
  return storage.role === "table" ? Number.POSITIVE_INFINITY : COPIED_PORTS;
}

export function poolsOf(block: Block, mayCopy: (bank: Bank) => boolean): Map<Operation, Pool> {
  const byKey = new Map<Bank | string, Pool>();
  const pools = new Map<Operation, Pool>();
  for (const operation of block.operations) {
    const { bank, core, opcode } = operation;
    if (opcode === "burst" || (!bank && core.interval === undefined)) continue;
    const key = channelOf(operation) ?? bank ?? core.name;
    const pool = byKey.get(key) ?? { operations: [], interval: bank ? 1 : (core.interval as number) };
    pool.operations.push(operation);
    byKey.set(key, pool);
    pools.set(operation, pool);
  }
  for (const pool of byKey.values()) {
    const { bank } = pool.operations[0];
    if (bank) pool.ports = portsOf(bank, mayCopy(bank));
  }
  return pools;
}

/** The least II at which a pool can serve all its operations. */
export function leastInterval({ operations, ports, interval }: Pool): number {
  return ports ? Math.max(1, Math.ceil(operations.length / ports)) : interval;
}

/** Pools of this many operations were seen to get a unit for each port that feeds them. */
const CROWD = 64;

/** Lets crowded pools have as many units as the widest array has ports. */
export function widenCrowds(pools: ReadonlySet<Pool>): void {
  const widths = new Map<Storage, number>();
  for (const { operations, ports = 0 } of pools) {
    const { bank } = operations[0];
    const loads = operations.filter(({ opcode }) => opcode === "load").length;
    if (bank) widths.set(bank.storage, (widths.get(bank.storage) ?? 0) + Math.min(ports, loads));
  }
  for (const pool of pools)
    if (pool.operations.length >= CROWD) pool.allowed = Math.max(0, ...widths.values());
}

/** Earliest cycles that spread a memory's reads over the II, where they and its writes leave no port idle. */
export function spreadReads(pools: ReadonlySet<Pool>, ii: number): Map<Operation, number> {
  const held = new Map<Operation, number>();
  for (const { operations, ports } of pools) {
    const loads = operations.filter(({ opcode }) => opcode === "load");
    if (!ports || loads.length === operations.length || operations.length !== ports * ii) continue;
    const start = loads[0]?.cycle;
    for (const [place, load] of loads.entries())
      held.set(load, start + Math.floor((place * ii) / loads.length));
  }
  return held;
}

/** Who has which port or unit in which cycle: modulo II in a pipeline. */
export class Reservations {
  /** Which of its pool's ports or units each operation has. */
  readonly seats = new Map<Operation, number>();
  private readonly taken = new Map<Pool, Map<number, Operation>[]>();

  constructor(
    private readonly pools: ReadonlyMap<Operation, Pool>,
    private readonly ii: number,
    /** Given if accesses that never both happen may share a port. */
    private readonly records?: ReadonlyMap<Operation, Access>,
  ) {}

  /** Reserves the first cycle from `earliest` on that it can have. */
  reserve(operation: Operation, earliest: number): number {
    const pool = this.pools.get(operation);
    if (!pool) return earliest;
    for (let cycle = earliest; cycle < earliest + this.ii; cycle++)
      if (this.take(operation, pool, cycle)) return cycle;
    // Slow units can leave gaps that are too short to use.
    this.take(operation, pool, earliest, Number.POSITIVE_INFINITY);
    return earliest;
  }

  /** Moves it to a later cycle, if that needs no further port or unit. */
  move(operation: Operation, cycle: number): boolean {
    const pool = this.pools.get(operation);
    if (!pool) return true;
    const seats = this.taken.get(pool) as Map<number, Operation>[];
    const seat = seats[this.seats.get(operation) as number];
    const slot = operation.cycle % this.ii;
    if (pool.interval > 1 || seat.get(slot) !== operation || this.records?.get(operation)?.sides.length)
      return false;
    seat.delete(slot);
    if (this.take(operation, pool, cycle, seats.length)) return true;
    seat.set(slot, operation);
    return false;
  }

  private limit({ operations, ports, interval, allowed = 0 }: Pool): number {
    if (!Number.isFinite(this.ii)) return ports ?? Number.POSITIVE_INFINITY;
    const needed = Math.ceil(operations.length / Math.floor(this.ii / interval));
    return ports ? Math.min(ports, Math.max(2, needed)) : Math.max(allowed, needed);
  }

  private take(operation: Operation, pool: Pool, cycle: number, limit = this.limit(pool)): boolean {
    const seats = this.taken.get(pool) ?? [];
    this.taken.set(pool, seats);
    for (let index = 0; index < limit; index++) {
      seats[index] ??= new Map();
      const seat = seats[index];
      let isFree = true;
      for (let step = 0; step < pool.interval && isFree; step++) isFree = !seat.has((cycle + step) % this.ii);
      if (isFree)
        for (let step = 0; step < pool.interval; step++) seat.set((cycle + step) % this.ii, operation);
      if (isFree || this.canShare(operation, seat.get(cycle % this.ii), cycle)) {
        this.seats.set(operation, index);
        return true;
      }
    }
    return false;
  }

  private canShare(operation: Operation, other: Operation | undefined, cycle: number): boolean {
    const [x, y] = [this.records?.get(operation), other && this.records?.get(other)];
    return x !== undefined && y !== undefined && other?.cycle === cycle && areExclusive(x, y);
  }
}

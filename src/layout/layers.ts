import { bisectLeft } from "d3-array";
import { isPausePoint } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";

/** Something that needs room in a row. */
export interface Unit {
  /** Only units of one zone share a row. A unit with no zone has its row to itself. */
  readonly zone?: string;
  /** The units in one slot of a row may take up a share of 1 between them. */
  readonly slot: number;
  readonly share: number;
}

/** Consecutive rows of one zone, from the top. Each lists the positions of its units. */
export type Stretch = number[][];

class Slot {
  private readonly taken: number[] = [];
  /** For a full row, a later one to try. */
  private readonly skip: number[] = [];

  /** Takes room in the first row from `lowest` on that has it. */
  take(lowest: number, share: number): number {
    const passed: number[] = [];
    let row = lowest;
    while (this.skip[row] !== undefined || (this.taken[row] ?? -share) + share > 1) {
      passed.push(row);
      row = this.skip[row] ?? row + 1;
    }
    for (const full of passed) this.skip[full] = row;
    this.taken[row] = (this.taken[row] ?? 0) + share;
    return row;
  }
}

/** Last to first, but a unit with one use in its own slot comes right after that use, so that chains stay whole. */
function fromTheBottom(units: readonly Unit[], uses: readonly (readonly number[])[]): number[] {
  const feeders: number[][] = [];
  const pending: number[] = [];
  for (const [unit, { zone, slot }] of units.entries()) {
    const [user] = uses[unit];
    const isFeeder = uses[unit].length === 1 && user > unit && zone !== undefined;
    if (!isFeeder || units[user].zone !== zone || units[user].slot !== slot) pending.push(unit);
    else if (!feeders[user]?.push(unit)) feeders[user] = [unit];
  }
  const order: number[] = [];
  for (let unit = pending.pop(); unit !== undefined; unit = pending.pop()) {
    order.push(unit);
    for (const feeder of feeders[unit] ?? []) pending.push(feeder);
  }
  return order;
}

/**
 * Stacks units in rows from the bottom up, each as close above its uses as there is room, so that a row never
 * outgrows its lanes. A zone goes on in the lowest stretch that it can, which keeps stretches few and long.
 * Units come before their uses; a use that does not is part of a cycle, and is ignored.
 */
export function* stackInRows(units: readonly Unit[], uses: readonly (readonly number[])[]): Task<Stretch[]> {
  const stretches: { rows: Stretch; slots: Slot[] }[] = [];
  const stretchesOfZone = new Map<string | undefined, number[]>();
  const stretchOf = new Int32Array(units.length);
  const rowOf = new Int32Array(units.length);

  for (const unit of fromTheBottom(units, uses)) {
    if (isPausePoint(unit)) yield;
    const { zone, slot, share } = units[unit];
    const users = uses[unit].filter((user) => user > unit);
    const floor = users.reduce((highest, user) => Math.max(highest, stretchOf[user]), 0);
    const candidates = stretchesOfZone.get(zone) ?? [];
    let stretch = zone === undefined ? undefined : candidates.at(bisectLeft(candidates, floor));
    if (stretch === undefined) {
      stretch = stretches.push({ rows: [], slots: [] }) - 1;
      candidates.push(stretch);
      stretchesOfZone.set(zone, candidates);
    }

    let lowest = 0;
    for (const user of users) if (stretchOf[user] === stretch) lowest = Math.max(lowest, rowOf[user] + 1);
    const { rows, slots } = stretches[stretch];
    slots[slot] ??= new Slot();
    const row = slots[slot].take(lowest, share);
    rows[row] ??= [];
    rows[row].push(unit);
    stretchOf[unit] = stretch;
    rowOf[unit] = row;
  }
  return stretches.reverse().map(({ rows }) => rows.reverse().map((row) => row.reverse()));
}

// Gives scheduled operations their units and ports. Blocks that never run together share them.
import type { Habits } from "../costs/table.ts";
import type { Bank, Operation, Region, Unit } from "../design.ts";
import { blocksOf, loopsOf, operationsOf } from "../regions.ts";
import type { Seats } from "./schedule.ts";

/** Each group of regions runs beside the others, and so has units of its own. */
export function bindUnits(groups: readonly (readonly Region[])[], seats: Seats): Unit[] {
  return groups.flatMap((regions, group) => {
    const units = new Map<string, Unit>();
    const loops = new Map(loopsOf(regions).map((loop) => [loop.body[0], loop]));
    // By kind, how many units the last loop and those beside it have taken.
    let taken = new Map<string, number>();
    for (const block of blocksOf(regions)) {
      const loop = loops.get(block);
      if (loop && !loop.startsWithPrevious) taken = new Map();
      const busy = new Map(loop ? taken : []);
      for (const operation of block.operations) {
        const { core, bank } = operation;
        if (bank || core.interval === undefined) continue;
        const number = (busy.get(core.name) ?? 0) + (seats.get(operation) as number) + 1;
        if (loop) taken.set(core.name, Math.max(number, taken.get(core.name) ?? 0));
        const name = `${core.name} ${group > 0 ? `${group}.` : ""}${number}`;
        operation.unit = units.get(name) ?? { name, core, operations: [] };
        operation.unit.operations.push(operation);
        units.set(name, operation.unit);
      }
    }
    return [...units.values()];
  });
}

/** Whether no two loads, and no two stores, ever fall in one cycle. */
function isOneEachWay(accesses: readonly Operation[], slotOf: (access: Operation) => number): boolean {
  const seen = new Map<object | undefined, Set<string>>();
  return accesses.every((access) => {
    const slots = seen.get(access.block) ?? new Set();
    const slot = `${access.opcode} ${slotOf(access)}`;
    const isNew = !slots.has(slot);
    seen.set(access.block, slots.add(slot));
    return isNew;
  });
}

/** A bank that needs two ports gets one for reading and one for writing where it can, as that is cheaper. */
export function bindPorts(
  regions: readonly Region[],
  seats: Seats,
  { bindsPortsInOrder }: Habits,
  slotOf: (access: Operation) => number,
): void {
  const byBank = new Map<Bank, Operation[]>();
  for (const operation of operationsOf(regions)) {
    const { bank, opcode } = operation;
    if (!bank || opcode === "burst") continue;
    if (!byBank.has(bank)) byBank.set(bank, []);
    byBank.get(bank)?.push(operation);
  }
  for (const [bank, accesses] of byBank) {
    const mayChoose = !bindsPortsInOrder || accesses[0].opcode === "load";
    const isSplit =
      mayChoose && accesses.some((access) => seats.get(access) !== 0) && isOneEachWay(accesses, slotOf);
    for (const access of accesses) {
      const isStore = access.opcode === "store";
      access.port = isSplit ? Number(isStore) : (seats.get(access) as number);
      while (bank.ports.length <= access.port) bank.ports.push({ reads: false, writes: false });
      bank.ports[access.port][isStore ? "writes" : "reads"] = true;
    }
  }
}

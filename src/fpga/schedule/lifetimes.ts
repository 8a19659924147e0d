// Works out which results must be kept in registers, and in a pipeline in how many.
import type { Habits } from "../costs/table.ts";
import type { Block, Operation, Pipeline, Region, Register } from "../design.ts";
import { inputsOf, operationsOf, readyAt } from "../regions.ts";

/** Time here is a state's place in the text of the design. */
interface Stretch {
  readonly start: number;
  /** When each loop around it ends, outermost first. */
  readonly loops: readonly { end: number }[];
  readonly ii?: number;
}

/** The states for which a register keeps a value. In a pipeline they come round every `ii`. */
interface Life {
  readonly from: number;
  readonly length: number;
  readonly ii?: number;
  readonly pipeline?: Block;
}

function clash(x: Life, y: Life): boolean {
  if (x.pipeline !== y.pipeline) return true;
  if (!x.ii) return x.from < y.from + y.length && y.from < x.from + x.length;
  const gap = (((y.from - x.from) % x.ii) + x.ii) % x.ii;
  return gap < x.length || x.ii - gap < y.length;
}

class Lifetimes {
  private readonly stretches = new Map<Block, Stretch>();
  private readonly writes = new Map<Register, number[]>();
  /** By operation, when it is last used: directly, and also through wiring. */
  private readonly lastUse: Float64Array;
  private readonly reach: Float64Array;
  private now = 0;

  constructor(count: number) {
    this.lastUse = new Float64Array(count);
    this.reach = new Float64Array(count);
  }

  lay(regions: readonly Region[], loops: Stretch["loops"], ii?: number): void {
    for (const [place, region] of regions.entries()) {
      if (region.kind === "block") {
        this.stretches.set(region, { start: this.now, loops, ii });
        for (const operation of region.operations) this.note(operation, region);
        this.now += Math.max(1, region.length);
      } else if (region.kind === "loop") {
        const own = { end: 0 };
        this.lay(region.body, [...loops, own], region.pipeline?.ii);
        own.end = this.now;
      } else {
        const before = regions[place - 1] as Block;
        this.uses.push([region.condition, before, before.length - 1]);
        this.lay(region.body, loops);
        this.lay(region.otherwise, loops);
      }
    }
  }

  private readonly uses: [used: Operation, by: Block, cycle: number][] = [];

  count(operations: readonly Operation[]): void {
    const { lastUse, reach } = this;
    for (const [used, block, cycle] of this.uses) {
      if (!used.block) continue;
      const [own, user] = [this.stretch(used), this.stretches.get(block) as Stretch];
      // A use inside a loop that the value is outside of comes again until that loop ends.
      const time = user.loops[own.loops.length]?.end ?? user.start + cycle;
      reach[used.id] = lastUse[used.id] = Math.max(lastUse[used.id], time);
    }
    for (const { id, core, operands } of operations.toReversed())
      if (core.name === "wire")
        for (const operand of operands) reach[operand.id] = Math.max(reach[operand.id], reach[id]);

    const steady = new Set<Operation>();
    for (const operation of operations) {
      const { start, ii } = this.stretch(operation);
      const wait = lastUse[operation.id] - start - readyAt(operation);
      if (this.isSteady(operation, steady)) steady.add(operation);
      else if (wait > 0) operation.holds = ii ? Math.ceil(wait / ii) : 1;
    }
  }

  /** Lets the results of one unit or port take turns in a register, where their lives do not overlap. */
  share(operations: readonly Operation[]): void {
    const registers = new Map<object, Life[][]>();
    for (const operation of operations) {
      const { unit, bank, port, holds, id, block } = operation;
      const source = unit ?? (port === undefined ? undefined : bank?.ports[port]);
      const { start, ii } = this.stretch(operation);
      if (!source || holds !== 1 || (unit && ii)) continue;
      const from = start + readyAt(operation);
      const life = { from, length: this.lastUse[id] - from, ii, pipeline: ii ? block : undefined };
      const all = registers.get(source) ?? [];
      const free = all.find((lives) => !lives.some((other) => clash(life, other)));
      operation.borrowsHold = free !== undefined;
      if (free) free.push(life);
      else registers.set(source, [...all, [life]]);
    }
  }

  private note(operation: Operation, block: Block): void {
    for (const input of inputsOf(operation)) this.uses.push([input, block, operation.cycle]);
    if (operation.opcode !== "write") return;
    const register = operation.register as Register;
    this.writes.set(register, [...(this.writes.get(register) ?? []), this.now + operation.cycle]);
  }

  private stretch({ block }: Operation): Stretch {
    return this.stretches.get(block as Block) as Stretch;
  }

  private isSteady(operation: Operation, steady: ReadonlySet<Operation>): boolean {
    const { opcode, core, operands, block, register, id } = operation;
    if (opcode === "read") {
      const { start } = this.stretch(operation);
      return !this.writes.get(register as Register)?.some((time) => time >= start && time < this.reach[id]);
    }
    return (
      core.name === "wire" && operands.every((operand) => operand.block !== block || steady.has(operand))
    );
  }
}

export function countHolds(
  regions: readonly Region[],
  count: number,
  habits: Habits,
  pipeline?: Pipeline,
): void {
  const lifetimes = new Lifetimes(count);
  lifetimes.lay(regions, [], pipeline?.ii);
  const operations = operationsOf(regions);
  lifetimes.count(operations);
  if (habits.sharesRegisters) lifetimes.share(operations);
}

// Which operations of a block must keep their order, within an iteration and from one to a later one.
import { type Access, areExclusive } from "../build/accesses.ts";
import type { Induction } from "../build/counters.ts";
import type { Of } from "../build/directives.ts";
import { boundsOf, type Linear, strideOf } from "../build/linear.ts";
import type { Habits } from "../costs/table.ts";
import type { Bank, Block, Operation, Register } from "../design.ts";
import { NotHardware } from "../refusal.ts";

/** `to`, `distance` iterations later, starts at least `gap` cycles after `from`. */
export interface Order {
  readonly from: Operation;
  readonly to: Operation;
  readonly gap: number;
  readonly distance: number;
  /** Whether the analysis only failed to rule it out. */
  readonly isAssumed?: boolean;
}

export interface Surroundings {
  readonly records: ReadonlyMap<Operation, Access>;
  readonly test?: Operation;
  /** Only if iterations overlap. */
  readonly inductions?: readonly Induction[];
  readonly pragmas: readonly Of<"dependence">[];
  readonly habits: Habits;
}

const NEVER = Number.POSITIVE_INFINITY;
/** No pipeline is so deep that a dependence from further back could matter. */
const HORIZON = 256;
const INDEX_LIMIT = 2 ** 31;
/** Every store to a bank is compared with every other access to it, so their product is bounded. */
const MAX_PAIRS = 2 ** 21;

/** By their ranges, or by what they are multiples of. */
function neverMeet(x: Linear, y: Linear): boolean {
  const [[xLow, xHigh], [yLow, yHigh]] = [boundsOf(x), boundsOf(y)];
  if (Math.max(-xLow, -yLow, xHigh, yHigh) >= INDEX_LIMIT) return false;
  const stride = strideOf([...x.terms, ...y.terms]);
  return xHigh < yLow || yHigh < xLow || (stride > 0 && (x.offset - y.offset) % stride !== 0);
}

interface Level {
  /** How far the position moves with each trip. */
  readonly move: number;
  readonly trips: number;
}

/** Whether, `distance` iterations of a nest later, the position can have moved by `change`. */
function canMove(levels: readonly Level[], count: number, distance: number, change: number): boolean {
  if (count === 0) return distance === 0 && change === 0;
  const { move, trips } = levels[count - 1];
  const [own, carried] = count === 1 ? [distance, 0] : [distance % trips, Math.floor(distance / trips)];
  if (own < trips && canMove(levels, count - 1, carried, change - own * move)) return true;
  return own > 0 && count > 1 && canMove(levels, count - 1, carried + 1, change - (own - trips) * move);
}

/** The fewest iterations after which a position with these terms has moved by `change`. */
function soonest(levels: readonly Level[], change: number): number {
  if (levels.length === 0) return change === 0 ? 1 : NEVER;
  if (levels.length === 1) {
    const [{ move, trips }] = levels;
    const distance = move === 0 ? (change === 0 ? 1 : NEVER) : change / move;
    return Number.isInteger(distance) && distance > 0 && distance < trips ? distance : NEVER;
  }
  // An inner loop of unknown length may restart at any time, and then any element may come round again.
  const isOpen = levels.some(({ trips }, at) => at > 0 && trips === NEVER);
  if (isOpen) return 1;
  for (let distance = 1; distance <= HORIZON; distance++)
    if (canMove(levels, levels.length, distance, change)) return distance;
  return NEVER;
}

/** The iterations after which a position comes round again, if it is the low bits of the one counter. */
function periodOf({ terms }: Linear, inductions: readonly Induction[]): number | undefined {
  if (terms.length !== 1 || inductions.length !== 1) return undefined;
  const [{ atom }] = terms;
  return atom.opcode === "resize" && atom.operands[0] === inductions[0].atom ? 2 ** atom.width : undefined;
}

class MemoryOrders {
  private readonly distances = new Map<string, number>();

  constructor(
    private readonly block: Block,
    private readonly surroundings: Surroundings,
    private readonly orders: Order[],
  ) {}

  /** Of two accesses to one bank, of which at least one is a store. */
  relate(first: Operation, second: Operation): void {
    const { records, inductions, habits } = this.surroundings;
    const [x, y] = [records.get(first), records.get(second)] as Access[];
    const isAlike = x.signature === y.signature;
    if (!isAlike && neverMeet(x.position, y.position)) return;
    const mayMeet = !isAlike || x.position.offset === y.position.offset;
    if (mayMeet && !areExclusive(x, y)) this.add(first, second, 0, !isAlike);
    if (!inductions) return;
    const period = isAlike && mayMeet ? periodOf(x.position, inductions) : undefined;
    if (period) {
      this.add(second, first, period, false);
      return;
    }
    const isKnown = isAlike && !(habits.losesBanks && x.isSteered) && this.isRegular(x.position, inductions);
    this.add(second, first, isKnown ? this.distance(y, x, inductions) : 1, !isKnown);
    if (!mayMeet || areExclusive(x, y))
      this.add(first, second, isKnown ? this.distance(x, y, inductions) : 1, !isKnown);
  }

  private isRegular({ terms }: Linear, inductions: readonly Induction[]): boolean {
    return terms.every(
      ({ atom }) => atom.block !== this.block || inductions.some((each) => each.atom === atom),
    );
  }

  private distance(from: Access, to: Access, inductions: readonly Induction[]): number {
    const outside = Math.min(from.outside, to.outside);
    const change = from.position.offset - to.position.offset;
    const key = `${from.signature} ${change} ${outside}`;
    let distance = this.distances.get(key);
    if (distance === undefined) {
      const levels = inductions.slice(0, inductions.length - outside).map(({ atom, direction, trips }) => {
        const factor = from.position.terms.find((term) => term.atom === atom)?.factor ?? 0;
        return { move: factor * direction, trips };
      });
      distance = soonest(levels, change);
      this.distances.set(key, distance);
    }
    return distance;
  }

  private add(from: Operation, to: Operation, found: number, isAssumed: boolean): void {
    if (found > HORIZON) return;
    const direction = from.opcode === "load" ? "war" : to.opcode === "load" ? "raw" : "waw";
    const pragma = this.surroundings.pragmas.findLast(
      (each) =>
        (each.memory ?? from.bank?.storage.memory) === from.bank?.storage.memory &&
        (each.type === "inter") === found > 0 &&
        (each.direction ?? direction) === direction,
    );
    if (pragma && !pragma.dependent) return;
    const distance = found > 0 ? (pragma?.distance ?? found) : 0;
    // Over a bus, an access is not done until its answer comes.
    const wait = from.bank?.storage.bundle ? from.core.latency : 0;
    const isForwarded = direction === "raw" && distance === 1 && isAssumed && this.canForward(from);
    if (isForwarded) to.detail = "forwarded";
    const gap = isForwarded ? 0 : wait + Number(direction !== "war");
    this.orders.push({ from, to, gap, distance, isAssumed });
  }

  private canForward(store: Operation): boolean {
    const { bank } = store;
    if (!this.surroundings.habits.forwardsStores || bank?.storage.bundle) return false;
    return this.block.operations.every(
      (other) => other.bank !== bank || other === store || other.opcode === "load",
    );
  }
}

/** A load inside a branch waits for its condition and, outside a pipeline, one after a branch waits for its stores. */
function branchOrders({ operations }: Block, { records, inductions }: Surroundings): Order[] {
  const orders: Order[] = [];
  const present = new Set(operations);
  let last: Operation | undefined;
  for (const to of operations) {
    const sides = records.get(to)?.sides;
    if (sides && sides.length > 0 && to.opcode === "store") last = to;
    if (!sides || to.opcode !== "load") continue;
    if (last && sides.length === 0 && !inductions) orders.push({ from: last, to, gap: 0, distance: 0 });
    for (const { condition: from } of sides)
      if (present.has(from)) orders.push({ from, to, gap: from.core.latency, distance: 0 });
  }
  return orders;
}

/** Whether a core's result goes straight to the cores of the next iteration, and waits in no register first. */
function isFedBack({ operands: [value], guard }: Operation, read: Operation, block: Block): boolean {
  if (guard || !value.core.feedsBack) return false;
  return block.operations.every(({ operands, core }) => core.latency > 0 || !operands.includes(read));
}

export function ordersOf(block: Block, surroundings: Surroundings): Order[] {
  const { test, inductions } = surroundings;
  const orders = surroundings.habits.keepsBranches ? branchOrders(block, surroundings) : [];
  const memoryOrders = new MemoryOrders(block, surroundings, orders);
  const reads = new Map<Register, Operation>();
  const earlier = new Map<Bank, { loads: Operation[]; stores: Operation[] }>();
  for (const operation of block.operations) {
    const { opcode, register, bank } = operation;
    const isOnBus = bank?.storage.bundle !== undefined && opcode !== "burst";
    if (test && (opcode === "write" || opcode === "store" || isOnBus) && operation.id > test.id)
      orders.push({ from: test, to: operation, gap: Number(isOnBus), distance: 0 });
    if (opcode === "read") reads.set(register as Register, operation);
    const read = opcode === "write" && reads.get(register as Register);
    if (read) orders.push({ from: read, to: operation, gap: 0, distance: 0 });
    if (read && inductions)
      orders.push({
        from: operation,
        to: read,
        gap: Number(!isFedBack(operation, read, block)),
        distance: 1,
      });
    if (!bank || opcode === "burst") continue;
    const { loads, stores } = earlier.get(bank) ?? { loads: [], stores: [] };
    if (stores.length * (stores.length + loads.length) > MAX_PAIRS)
      throw new NotHardware(
        `Unrolled, this is too many reads and writes of \`${bank.storage.memory.name}\` to schedule.`,
        operation.at,
      );
    for (const store of stores) memoryOrders.relate(store, operation);
    if (opcode === "store") for (const load of loads) memoryOrders.relate(load, operation);
    (opcode === "store" ? stores : loads).push(operation);
    earlier.set(bank, { loads, stores });
  }
  return orders;
}

// Places a block's operations in cycles: list scheduling with chaining, modulo II in a pipeline.
import type { Access } from "../build/accesses.ts";
import type { Block, Operation } from "../design.ts";
import { inputsOf, readyAt } from "../regions.ts";
import type { Order } from "./dependence.ts";
import { type Pool, Reservations } from "./resources.ts";

export interface Problem {
  readonly block: Block;
  readonly orders: readonly Order[];
  readonly pools: ReadonlyMap<Operation, Pool>;
  /** The nanoseconds of a cycle that logic may use. */
  readonly budget: number;
  readonly test?: Operation;
  readonly sharing?: ReadonlyMap<Operation, Access>;
}

/** How often operations are pushed later for the sake of carried dependences before an II is given up. */
const ROUNDS = 6;
/** How many cycles short of its latest an operation may still be moved to. */
const SINK_TRIES = 12;
const TOLERANCE = 1e-6;

interface Node {
  readonly operation: Operation;
  readonly inputs: Node[];
  readonly users: Node[];
  /** Orders within an iteration that end here, and all that start here. */
  readonly after: Order[];
  readonly before: Edge[];
  earliest: number;
  /** The nanoseconds into its first cycle at which it starts, and into its last at which it is done. */
  start: number;
  end: number;
  /** What last put it off. */
  pusher?: Node;
}

/** An order between nodes. */
interface Edge extends Pick<Order, "gap" | "distance"> {
  readonly source: Node;
  readonly target: Node;
}

export class Placer {
  reservations!: Reservations;
  private readonly nodes = new Map<Operation, Node>();
  private readonly carried: (Edge & { readonly order: Order })[] = [];

  constructor(private readonly problem: Problem) {
    for (const operation of problem.block.operations) {
      const inputs = inputsOf(operation).flatMap((input) => this.nodes.get(input) ?? []);
      const node = { operation, inputs, users: [], after: [], before: [], earliest: 0, start: 0, end: 0 };
      for (const input of inputs) input.users.push(node);
      this.nodes.set(operation, node);
    }
    for (const order of problem.orders) {
      const edge = {
        source: this.node(order.from),
        target: this.node(order.to),
        gap: order.gap,
        distance: order.distance,
        order,
      };
      edge.source.before.push(edge);
      if (order.distance === 0) edge.target.after.push(order);
      else this.carried.push(edge);
    }
  }

  /**
   * What stood in the way, if it fails. With an infinite II, iterations do not overlap and it cannot.
   * `held` gives some operations an earliest cycle.
   */
  place(ii: number, held?: ReadonlyMap<Operation, number>): Order | "exit" | undefined {
    for (const node of this.nodes.values()) node.earliest = held?.get(node.operation) ?? 0;
    const { test } = this.problem;
    for (let round = 1; ; round++) {
      this.pass(ii);
      let [worst, worstLag]: [Order | undefined, number] = [undefined, 0];
      const late: Edge[] = [];
      for (const edge of this.carried) {
        const { order } = edge;
        const due = order.from.cycle + order.gap - order.distance * ii;
        if (due <= order.to.cycle) continue;
        late.push(edge);
        if (due - order.to.cycle > worstLag) [worst, worstLag] = [order, due - order.to.cycle];
      }
      if (!worst) return test && readyAt(test) >= ii ? "exit" : undefined;
      if (round === ROUNDS || !this.postpone(late, ii)) return worst;
    }
  }

  /** The longest chain of dependences within an iteration from one operation to another. */
  chain(origin: Operation, end: Operation): Operation[] {
    const best = new Map<Operation, { cycles: number; previous?: Operation }>([[origin, { cycles: 0 }]]);
    for (const { operation, inputs, after } of this.nodes.values()) {
      for (const previous of [...inputs.map((input) => input.operation), ...after.map(({ from }) => from)]) {
        const { latency, delayIn } = previous.core;
        const cycles = (best.get(previous)?.cycles ?? Number.NaN) + latency + delayIn / this.problem.budget;
        if (cycles > (best.get(operation)?.cycles ?? -1)) best.set(operation, { cycles, previous });
      }
    }
    const chain: Operation[] = [];
    for (let link: Operation | undefined = end; link; link = best.get(link)?.previous) chain.push(link);
    return chain.reverse();
  }

  /** Moves as late as it can whatever takes fewer bits to put off than to keep. */
  sink(ii: number, movesUnits = false): void {
    const { budget } = this.problem;
    // The bits to keep if an operation is put off, together with all that only it uses.
    const putOff = new Map<Node, number>();
    const bitsOf = (input: Node): number =>
      input.users.length > 1
        ? input.operation.width / input.users.length
        : Math.min(input.operation.width, putOff.get(input) as number);
    for (const node of this.nodes.values())
      putOff.set(
        node,
        node.inputs.reduce((bits, input) => bits + bitsOf(input), 0),
      );
    for (const node of [...this.nodes.values()].reverse()) {
      const { operation, users, before } = node;
      const { core, opcode } = operation;
      const taken = putOff.get(node) as number;
      const isWorthIt =
        opcode === "load" ||
        (movesUnits && core.interval !== undefined) ||
        taken < operation.width ||
        (core.name === "wire" && taken === operation.width);
      if (!isWorthIt || users.length === 0 || operation === this.problem.test) continue;
      // One that is wider going in than coming out must leave its inputs their place in its cycle.
      const isFunnel = node.inputs.reduce((bits, input) => bits + input.operation.width, 0) > operation.width;
      const start = isFunnel ? node.start : 0;
      const delay = core.latency > 0 ? core.delayOut : start + core.delayIn;
      let latest = Number.POSITIVE_INFINITY;
      for (const user of users) {
        const mayChain =
          delay <= user.start + TOLERANCE ||
          (user.users.length === 0 && delay + user.operation.core.delayIn <= budget);
        latest = Math.min(latest, user.operation.cycle - core.latency - Number(!mayChain));
      }
      for (const { target, gap, distance } of before)
        latest = Math.min(latest, target.operation.cycle + (distance && distance * ii) - gap);
      for (
        let cycle = latest;
        cycle > operation.cycle && cycle > latest - Math.min(ii, SINK_TRIES);
        cycle--
      ) {
        if (!this.reservations.move(operation, cycle)) continue;
        operation.cycle = cycle;
        node.start = start;
      }
    }
  }

  /** Outside a pipeline, operations that are put off no longer meet, and so need fewer units and ports. */
  sinkAndShare(): void {
    const { pools, sharing } = this.problem;
    this.sink(Number.POSITIVE_INFINITY, true);
    this.reservations = new Reservations(pools, Number.POSITIVE_INFINITY, sharing);
    for (const operation of this.nodes.keys()) this.reservations.reserve(operation, operation.cycle);
  }

  /**
   * Makes room for these orders, and for those that this breaks in turn, as all along a shift register. It fails
   * if an operation comes to push itself, as then a cycle of dependences is too long for this II.
   */
  private postpone(late: readonly Edge[], ii: number): boolean {
    const waiting = new Set<Node>();
    const obey = ({ source, target, gap, distance }: Edge): boolean => {
      const due = source.operation.cycle + gap - distance * ii;
      if (distance > 0) target.earliest = Math.max(target.earliest, due);
      if (due <= target.operation.cycle) return true;
      for (let node: Node | undefined = source; node; node = node.pusher) if (node === target) return false;

      target.operation.cycle = due;
      target.pusher = source;
      waiting.add(target);
      return true;
    };
    if (!late.every(obey)) return false;
    for (const node of waiting) {
      waiting.delete(node);
      for (const user of node.users)
        if (!obey({ source: node, target: user, gap: node.operation.core.latency, distance: 0 }))
          return false;
      if (!node.before.every(obey)) return false;
    }
    return true;
  }

  private node(operation: Operation): Node {
    return this.nodes.get(operation) as Node;
  }

  private pass(ii: number): void {
    const { pools, budget, sharing } = this.problem;
    this.reservations = new Reservations(pools, ii, sharing);
    for (const node of this.nodes.values()) {
      const { operation } = node;
      const { latency, delayIn, delayOut } = operation.core;
      let [cycle, start] = [node.earliest, 0];
      node.pusher = undefined;
      for (const { from, gap } of node.after) cycle = Math.max(cycle, from.cycle + gap);
      for (const input of node.inputs) {
        const ready = readyAt(input.operation);
        // An enable is off the path that the data takes.
        const end = input.operation === operation.guard ? 0 : input.end;
        if (ready < cycle || (ready === cycle && end < start)) continue;
        cycle = ready;
        start = end;
      }
      const wanted = start > 0 && delayIn > 0 && start + delayIn > budget + TOLERANCE ? cycle + 1 : cycle;
      operation.cycle = this.reservations.reserve(operation, wanted);
      node.start = operation.cycle === cycle ? start : 0;
      node.end = latency > 0 ? delayOut : node.start + delayIn;
    }
  }
}

// The counters of loops that are left in the hardware, and how many trips they make.
import type { ForLoop, Variable } from "#ir/loops/kernel.ts";
import type { Operation, Register } from "../design.ts";
import { multiply } from "./arithmetic.ts";
import { constantOf } from "./circuit.ts";
import { exactRange, fits, least, most, type Range, widthOf } from "./ranges.ts";
import { tripsBetween } from "./source.ts";
import type { Values } from "./values.ts";

/** What the dependence analysis knows of a counter. */
export interface Induction {
  /** Its value inside the loop, which moves by `direction` each trip. */
  readonly atom: Operation;
  readonly direction: number;
  /** Infinity if not static. */
  readonly trips: number;
}

const ARITHMETIC: Record<string, (x: number, y: number, z: number) => number> = {
  resize: (x) => x,
  add: (x, y) => x + y,
  join: (x, y) => x + y,
  sub: (x, y) => x - y,
  mul: (x, y) => x * y,
  div: (x, y) => (y === 0 ? 0 : Math.trunc(x / y)),
  rem: (x, y) => (y === 0 ? 0 : x % y),
  shl: (x, y) => x * 2 ** y,
  shr: (x, y) => Math.floor(x / 2 ** y),
  and: (x, y) => x & y,
  or: (x, y) => x | y,
  xor: (x, y) => x ^ y,
  eq: (x, y) => Number(x === y),
  ne: (x, y) => Number(x !== y),
  lt: (x, y) => Number(x < y),
  le: (x, y) => Number(x <= y),
  select: (x, y, z) => (x ? y : z),
};
const MAX_DEPTH = 64;

/** A value at the first trip of a loop, and at its last. */
type Ends = readonly [first: number, last: number];
/** How many of the innermost counters are tried at both ends. The others stay at their means. */
const MAX_CORNERS = 4;

/** What values come to in the call. NaN where they depend on data. */
export class Samples {
  private readonly counters = new Map<Operation, { mean: number; ends: Ends }>();
  private readonly derived = new Map<Operation, Pick<Operation, "opcode" | "operands">>();

  constructor(private readonly scalars?: ReadonlyMap<Variable, number | bigint>) {}

  count(counter: Operation, mean: number, ends: Ends): void {
    this.counters.set(counter, { mean, ends });
  }

  /** Says what a register's value amounts to. */
  derive(read: Operation, opcode: Operation["opcode"], operands: Operation[]): void {
    this.derived.set(read, { opcode, operands });
  }

  /** With each counter at its mean. */
  mean(operation: Operation): number {
    return this.evaluate(operation, new Map());
  }

  /** The values of these, for each way of putting the counters that they depend on at their ends. */
  corners(operations: readonly Operation[]): number[][] {
    const reached = new Map<Operation, number>();
    for (const operation of operations) this.evaluate(operation, reached);
    let settings: [Operation, number][][] = [[]];
    for (const [counter, { ends }] of [...this.counters]
      .filter(([each]) => reached.has(each))
      .slice(-MAX_CORNERS))
      settings = settings.flatMap((setting) =>
        ends.map((end): typeof setting => [...setting, [counter, end]]),
      );
    return settings.map((setting) =>
      operations.map((operation) => this.evaluate(operation, new Map(setting))),
    );
  }

  private evaluate(operation: Operation, known: Map<Operation, number>, depth = 0): number {
    const { variable, value } = operation;
    const { opcode, operands } = this.derived.get(operation) ?? operation;
    if (opcode === "constant" || variable) return Number(variable ? this.scalars?.get(variable) : value);
    if (!known.has(operation)) {
      const counter = this.counters.get(operation);
      const apply = !counter && depth < MAX_DEPTH ? ARITHMETIC[opcode] : undefined;
      const [x, y = 0, z = 0] = apply
        ? operands.map((operand) => this.evaluate(operand, known, depth + 1))
        : [];
      known.set(
        operation,
        counter?.mean ?? (apply && !Number.isNaN(x + y + z) ? apply(x, y, z) : Number.NaN),
      );
    }
    return known.get(operation) as number;
  }
}

/**
 * A register that moves by one. With a unit step it is the loop's variable. Otherwise it counts trips from
 * zero, which lays bare what the variable is a multiple of.
 */
export class Counter {
  /** Of the hardware's loop, on average and at most, or NaN. */
  readonly trips: number;
  readonly longest: number;
  /** The furthest that it goes each way. */
  private readonly ends: Ends;
  readonly isStatic: boolean;
  private readonly start: Operation;
  private readonly end: Operation;
  private readonly isDirect: boolean;
  private readonly direction: number;
  private readonly first: Operation;
  /** The values that it has inside the loop. */
  private readonly inside: Range;
  private readonly register: Register;
  private current!: Operation;
  private atom!: Operation;
  /** By factor, the running sums that stand for its multiples. */
  private readonly multiples = new Map<Operation, Operation>();

  /** Made before the loop, where it sets its register. */
  constructor(
    private readonly values: Values,
    private readonly samples: Samples,
    private readonly loop: Pick<ForLoop, "variable" | "step">,
    [start, end]: readonly Operation[],
    private readonly unroll = 1,
  ) {
    const c = values.circuit;
    const stride = loop.step * unroll;
    [this.start, this.end] = [start, end];
    this.isStatic = start.opcode === "constant" && end.opcode === "constant";
    this.isDirect = Math.abs(stride) === 1;
    this.direction = this.isDirect ? stride : 1;
    const tripsOf = ([from, to]: readonly number[]): number =>
      this.isDirect ? Math.max(0, (to - from) * stride) : tripsBetween(from, to, stride);
    const corners = samples.corners([start, end]);
    this.trips = tripsOf([samples.mean(start), samples.mean(end)]);
    this.longest = Math.max(...corners.map(tripsOf));
    const visited = corners.flatMap(([from, to]) => ((to - from) * stride > 0 ? [from, to - stride] : []));
    this.ends =
      this.isDirect && visited.length > 0
        ? [Math.min(...visited), Math.max(...visited)]
        : [0, this.longest - 1];
    this.first = this.isDirect ? start : c.constant(0);

    const [low, high] = stride > 0 ? [start.low, end.high - 1n] : [end.low + 1n, start.high];
    const steps = most(0n, high - low) / BigInt(Math.abs(stride));
    this.inside = this.isDirect ? { low: least(low, high), high: most(low, high) } : { low: 0n, high: steps };
    const kind = widthOf({
      low: least(this.first.low, this.inside.low - BigInt(this.direction < 0)),
      high: most(this.first.high, this.inside.high + BigInt(this.direction > 0)),
    });
    this.register = { name: loop.variable.name, ...kind, isFloat: false };
    this.write(this.first);
  }

  /** Reads it at the top of an iteration. */
  enter(): Induction {
    const { circuit: c, indices } = this.values;
    const { register, direction, inside, trips } = this;
    this.current = c.emit("read", [], register, { register });
    this.atom = c.emit("resize", [this.current], widthOf(inside), inside);
    this.current.name = this.atom.name = register.name;
    indices.seal(this.atom);
    this.samples.count(this.atom, this.samples.mean(this.first) + (direction * (trips - 1)) / 2, this.ends);
    return { atom: this.atom, direction, trips: this.isStatic ? trips : Number.POSITIVE_INFINITY };
  }

  /** From now on, its product with a value from outside the loop is a sum that grows with each trip. */
  reduceStrength(): void {
    const { circuit: c, indices } = this.values;
    const { level } = c;
    c.multipliers.set(this.atom, (factor, type) => {
      const isSteady = !factor.isFloat && c.levelFor([factor]) < level;
      if (!isSteady) return undefined;
      if (!this.multiples.has(factor)) {
        const range = exactRange("mul", [this.inside, factor]);
        const kind = !type || fits(widthOf(range), type) ? widthOf(range) : type;
        const register = {
          name: `${this.register.name} × ${factor.name ?? "stride"}`,
          ...kind,
          isFloat: false,
        };
        c.emit("write", [c.integer("mul", [this.first, factor], kind)], register, { register }, level - 1);
        const bounds = kind === type ? {} : range;
        const multiple = c.emit("read", [], register, { register, ...bounds }, level);
        if (factor.opcode === "constant") indices.equate(multiple, this.atom, Number(factor.value));
        this.samples.derive(multiple, "mul", [this.atom, factor]);
        this.multiples.set(factor, multiple);
      }
      const multiple = this.multiples.get(factor) as Operation;
      return !type || fits(multiple, type) ? multiple : undefined;
    });
  }

  /** Whether there is another trip to make. */
  test(): Operation {
    const c = this.values.circuit;
    if (this.isStatic) return c.integer("ne", [this.current, c.constant(this.valueAfter(this.trips))]);
    return this.isBefore(this.scale(this.current, 0));
  }

  /** The loop's variable in one of the unrolled copies of its body. */
  variable(copy: number): Operation {
    return this.scale(this.atom, copy);
  }

  /** Whether that copy is within the loop's bounds. */
  covers(copy: number): Operation {
    const c = this.values.circuit;
    return copy === 0 ? c.constant(1) : this.isBefore(this.variable(copy));
  }

  /** How many trips it makes, for a flattened nest. One that is not static has a step of 1. */
  count(): Operation {
    const c = this.values.circuit;
    if (this.isStatic) return c.constant(this.trips);
    const span = c.integer("sub", [this.end, this.start]);
    const count = c.select(c.integer("lt", [this.start, this.end]), span, c.constant(0));
    return c.wrap(count, { width: 31, signed: false });
  }

  isFirst(): Operation {
    return this.values.circuit.integer("eq", [this.current, this.first]);
  }

  isLast(): Operation {
    const c = this.values.circuit;
    if (this.isStatic) return c.integer("eq", [this.current, c.constant(this.valueAfter(this.trips - 1))]);
    return c.integer("eq", [this.next(), this.end]);
  }

  next(): Operation {
    const c = this.values.circuit;
    return c.integer("add", [this.current, c.constant(this.direction)], this.register);
  }

  /** If `restarts`, it goes back to its first value after its last. */
  advance(guard?: Operation, restarts = false): void {
    const c = this.values.circuit;
    for (const [factor, multiple] of this.multiples) {
      const { register } = multiple;
      c.emit(
        "write",
        [c.integer(this.direction > 0 ? "add" : "sub", [multiple, factor], multiple)],
        multiple,
        { register },
      );
    }
    const next = this.next();
    this.write(restarts ? this.values.circuit.select(this.isLast(), this.first, next) : next, guard);
  }

  private valueAfter(trips: number): bigint {
    return (constantOf(this.first) as bigint) + BigInt(this.direction * trips);
  }

  private scale(count: Operation, copy: number): Operation {
    if (this.isDirect) return count;
    const c = this.values.circuit;
    const { step } = this.loop;
    const moved = multiply(c, count, c.constant(step * this.unroll), Number.POSITIVE_INFINITY);
    return c.integer("add", [moved, c.integer("add", [this.start, c.constant(step * copy)])]);
  }

  private isBefore(value: Operation): Operation {
    return this.values.circuit.integer("lt", this.loop.step > 0 ? [value, this.end] : [this.end, value]);
  }

  private write(value: Operation, guard?: Operation): void {
    const { register } = this;
    this.values.circuit.emit("write", [value], register, { register, guard });
  }
}

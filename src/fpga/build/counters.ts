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

/** What values come to in the call, with each counter at its mean. NaN where they depend on data. */
export class Samples {
  private readonly known = new Map<Operation, number>();

  constructor(private readonly scalars?: ReadonlyMap<Variable, number | bigint>) {}

  set(operation: Operation, value: number): void {
    this.known.set(operation, value);
  }

  of(operation: Operation, depth = 0): number {
    const { opcode, operands, variable, value } = operation;
    if (opcode === "constant" || variable) return Number(variable ? this.scalars?.get(variable) : value);
    if (!this.known.has(operation)) {
      const apply = depth < MAX_DEPTH ? ARITHMETIC[opcode] : undefined;
      const [x, y = 0, z = 0] = apply ? operands.map((operand) => this.of(operand, depth + 1)) : [];
      this.known.set(operation, apply && !Number.isNaN(x + y + z) ? apply(x, y, z) : Number.NaN);
    }
    return this.known.get(operation) as number;
  }
}

/**
 * A register that moves by one. With a unit step it is the loop's variable. Otherwise it counts trips from
 * zero, which lays bare what the variable is a multiple of.
 */
export class Counter {
  /** Of the hardware's loop, or NaN. */
  readonly trips: number;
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
    const [from, to] = [samples.of(start), samples.of(end)];
    this.trips = this.isDirect ? Math.max(0, (to - from) * stride) : tripsBetween(from, to, stride);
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
    this.samples.set(this.atom, this.samples.of(this.first) + (direction * (trips - 1)) / 2);
    return { atom: this.atom, direction, trips: this.isStatic ? trips : Number.POSITIVE_INFINITY };
  }

  /** From now on, its product with a value from outside the loop is a sum that grows with each trip. */
  reduceStrength(): void {
    const c = this.values.circuit;
    const { level } = c;
    this.values.multipliers.set(this.atom, (factor, type) => {
      const isSteady = factor.opcode !== "constant" && !factor.isFloat && c.levelFor([factor]) < level;
      if (!isSteady) return undefined;
      if (!this.multiples.has(factor)) {
        const range = exactRange("mul", [this.inside, factor]);
        const kind = fits(widthOf(range), type) ? widthOf(range) : type;
        const register = {
          name: `${this.register.name} × ${factor.name ?? "stride"}`,
          ...kind,
          isFloat: false,
        };
        c.emit("write", [c.integer("mul", [this.first, factor], kind)], register, { register }, level - 1);
        this.multiples.set(factor, c.emit("read", [], register, { register }, level));
      }
      const multiple = this.multiples.get(factor) as Operation;
      return fits(multiple, type) ? multiple : undefined;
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

// The loop IR's statements as regions of operations, with loops unrolled and flattened as planned.
import * as e from "#ir/loops/expressions.ts";
import { type ForLoop, indexType, type Statement, type Variable } from "#ir/loops/kernel.ts";
import { contains, type Part } from "#ir/loops/walk.ts";
import type { Block, Loop, Operation, Region, SourceLoop } from "../design.ts";
import { NotHardware } from "../refusal.ts";
import { findBursts } from "./bursts.ts";
import { type Changes, constantOf, MAX_OPERATIONS } from "./circuit.ts";
import { Counter, type Induction, Samples } from "./counters.ts";
import type { Directives } from "./directives.ts";
import { moduleOf } from "./modules.ts";
import type { LoopPlan, Plan } from "./plan.ts";
import type { Prepared } from "./prepare.ts";
import { BIT } from "./ranges.ts";
import { changesOf, loopsIn, tripsBetween } from "./source.ts";
import { kindOf, type Values } from "./values.ts";

type Step = () => void;

/** What is known of a loop once its body is built. */
interface Iteration {
  readonly test: Operation;
  readonly inductions: readonly Induction[];
}

const NOTHING: Step = () => {};

export class Statements {
  /** The counters of each loop, outermost first. */
  readonly inductions = new Map<Loop, readonly Induction[]>();
  /** The trips of each loop that was unrolled in full. */
  readonly unrolled = new Map<SourceLoop, number>();
  private readonly samples: Samples;
  /** Above zero while building what must stay one block. */
  private straight: number;
  private copies = 0;

  constructor(
    private readonly prepared: Prepared,
    private readonly plan: Plan,
    private readonly directives: Directives,
    private readonly values: Values,
  ) {
    this.samples = new Samples(prepared.subject.scalars);
    this.straight = plan.pipeline ? 1 : 0;
  }

  block(statements: readonly Statement[]): void {
    const { circuit } = this.values;
    const { modules } = this.prepared;
    const outer = circuit.origin;
    for (const s of statements) {
      const isCall = moduleOf(s.within, modules) !== moduleOf(circuit.origin.within, modules);
      if (isCall && this.straight === 0) circuit.append();
      circuit.origin = s;
      this.statement(s);
    }
    circuit.origin = outer;
    for (const s of statements) if (s.kind === "let") this.values.slots.drop(s.variable);
  }

  private statement(s: Statement): void {
    const { values } = this;
    const { slots, accesses } = values;
    if (s.kind === "let") slots.declare(s.variable, kindOf(s.variable.type), values.of(s.value));
    else if (s.kind === "assign") slots.set(slots.variable(s.variable), values.of(s.value));
    else if (s.kind === "store") {
      const value = values.of(s.value);
      accesses.store(values.place(s), value);
    } else if (s.kind === "if")
      this.conditional(
        values.of(s.condition),
        [s],
        () => this.block(s.body),
        () => this.block(s.otherwise),
      );
    else if (s.kind === "for" || s.kind === "while") {
      const { unroll, merges } = this.planOf(s);
      if (s.kind === "while") this.whileLoop(s, unroll);
      else if (merges) this.flattened(s);
      else if (Number.isFinite(unroll)) this.forLoop(s, unroll);
      else this.unroll(s);
    }
  }

  private planOf(loop: SourceLoop): LoopPlan {
    return this.plan.loops.get(loop) as LoopPlan;
  }

  private keepsLoop(block: readonly Statement[]): boolean {
    return loopsIn(block).some(
      (loop) => Number.isFinite(this.planOf(loop).unroll) || this.keepsLoop(loop.body),
    );
  }

  /** `covered` is what the two steps build. */
  private conditional(
    condition: Operation,
    covered: readonly Statement[],
    onTrue: Step,
    onFalse = NOTHING,
  ): void {
    const { circuit, slots, accesses } = this.values;
    if (condition.opcode === "constant") {
      (condition.value ? onTrue : onFalse)();
      return;
    }
    const changes = changesOf(covered);
    if (this.keepsLoop(covered)) {
      slots.flush(changes);
      const [body, otherwise] = [onTrue, onFalse].map((step) => this.scoped(false, changes, step));
      circuit.append({ kind: "branch", condition, body, otherwise });
      return;
    }
    const { sides } = accesses;
    const side = (holds: boolean, step: Step) => (): void => {
      accesses.sides = [...sides, { condition, holds }];
      step();
      accesses.forget(changes);
    };
    this.straight++;
    slots.merge(condition, side(true, onTrue), side(false, onFalse));
    this.straight--;
    accesses.sides = sides;
  }

  private scoped(isLoop: boolean, changes: Changes, step: Step): Region[] {
    const { circuit, slots, accesses } = this.values;
    accesses.forget(changes);
    circuit.open(isLoop, changes);
    step();
    slots.flush(changes);
    return circuit.close();
  }

  /** One copy of a loop's body, which runs if it is `within` the bounds and no `break` has come before. */
  private copy(loop: SourceLoop, isFirst: boolean, within: Operation, value?: Operation): void {
    const { circuit, slots } = this.values;
    if (++this.copies > MAX_OPERATIONS)
      throw new NotHardware(
        `Unrolled, this is more than ${MAX_OPERATIONS.toLocaleString("en")} copies.`,
        loop.at,
      );
    const flag = isFirst ? undefined : this.prepared.running.get(loop);
    if (loop.kind === "for") slots.declare(loop.variable, kindOf(indexType), value as Operation);
    this.conditional(circuit.both(flag && this.values.of(flag), within), loop.body, () =>
      this.block(loop.body),
    );
  }

  private unroll(loop: ForLoop): void {
    const { circuit } = this.values;
    const [start, end] = [loop.start, loop.end].map((bound) => Number(constantOf(this.values.of(bound))));
    const trips = tripsBetween(start, end, loop.step);
    if (Number.isNaN(trips))
      throw new NotHardware("This loop must be unrolled, but has no fixed bounds.", loop.at);
    this.unrolled.set(loop, Math.max(trips, this.unrolled.get(loop) ?? 0));
    for (let trip = 0; trip < trips; trip++)
      this.copy(loop, trip === 0, circuit.constant(1), circuit.constant(start + trip * loop.step));
  }

  private counter(loop: ForLoop, unroll: number): Counter {
    const bounds = [this.values.of(loop.start), this.values.of(loop.end)];
    return new Counter(this.values, this.samples, loop, bounds, unroll);
  }

  /** The loop's test, which stays in its first block however little it varies. */
  private test(loop: SourceLoop, condition: Operation): Operation {
    const { circuit } = this.values;
    const flag = this.prepared.running.get(loop);
    return circuit.emit("resize", [circuit.both(flag && this.values.of(flag), condition)], BIT);
  }

  private forLoop(loop: ForLoop, unroll: number): void {
    const counter = this.counter(loop, unroll);
    const { habits } = this.prepared.target.costs;
    this.loop([loop], [counter], () => {
      const inductions = [counter.enter()];
      const test = this.test(loop, counter.test());
      // Vendors add at the top of the iteration and keep the sum, which takes a register.
      if (habits.overlapsExit) counter.next();
      if (habits.reducesStrength) counter.reduceStrength();
      this.copiesOf(loop, counter);
      counter.advance();
      return { test, inductions };
    });
  }

  private copiesOf(loop: ForLoop, counter: Counter): void {
    for (let copy = 0; copy < this.planOf(loop).unroll; copy++)
      this.copy(loop, copy === 0, counter.covers(copy), counter.variable(copy));
  }

  private whileLoop(loop: SourceLoop & { kind: "while" }, unroll: number): void {
    const { values } = this;
    this.loop([loop], [], () => {
      const test = this.test(loop, values.of(loop.condition));
      for (let copy = 0; copy < unroll; copy++)
        this.copy(loop, copy === 0, copy === 0 ? values.circuit.constant(1) : values.of(loop.condition));
      return { test, inductions: [] };
    });
  }

  /** One loop over all the trips of a nest. What stands around an inner loop runs on its first or last trip. */
  private flattened(outermost: ForLoop): void {
    const { circuit, slots } = this.values;
    const nest = [outermost];
    for (let inner = this.planOf(outermost).merges; inner; inner = this.planOf(inner).merges)
      nest.push(inner as ForLoop);
    const counters = nest.map((loop) => this.counter(loop, this.planOf(loop).unroll));
    const total = counters.map((counter) => counter.count()).reduce((x, y) => circuit.integer("mul", [x, y]));
    const whole = new Counter(
      this.values,
      this.samples,
      { variable: e.variable("trip", indexType), step: 1 },
      [circuit.constant(0), total],
    );

    // What an outer level declares must last over the trips of the inner ones.
    const lasting = nest
      .slice(0, -1)
      .flatMap(({ body }) => body.flatMap((s) => (s.kind === "let" ? [s.variable] : [])));
    for (const variable of lasting)
      slots.declare(variable, kindOf(variable.type), circuit.literal(kindOf(variable.type), 0));
    const build = (): Iteration => {
      whole.enter();
      const test = this.test(outermost, whole.test());
      const inductions = counters.map((counter) => counter.enter());
      this.level(nest, counters);
      whole.advance();
      let carry: Operation | undefined;
      for (const counter of counters.toReversed()) {
        counter.advance(carry, counter !== counters[0]);
        carry = circuit.both(carry, counter.isLast());
      }
      return { test, inductions };
    };
    this.loop(nest, counters, build, lasting);
    for (const variable of lasting) slots.drop(variable);
  }

  private level([loop, ...inner]: readonly ForLoop[], [counter, ...counters]: readonly Counter[]): void {
    if (inner.length === 0) {
      this.copiesOf(loop, counter);
      return;
    }
    const { circuit, slots, accesses } = this.values;
    slots.declare(loop.variable, kindOf(indexType), counter.variable(0));
    const place = loop.body.indexOf(inner[0]);
    const changes: ReadonlySet<Part> = changesOf(loop.body);
    const when = (conditions: Operation[], statements: readonly Statement[]): void => {
      const assignments = statements.map((s): Statement => (s.kind === "let" ? { ...s, kind: "assign" } : s));
      const isDue = conditions.reduce<Operation | undefined>((x, y) => circuit.both(x, y), undefined);
      accesses.outside = inner.length;
      this.conditional(isDue ?? circuit.constant(1), assignments, () => this.block(assignments));
      accesses.outside = 0;
    };
    const areFirst = counters.map((each) => each.isFirst());
    for (const s of loop.body.slice(0, place)) {
      // A definition that would come out the same on every trip is simply repeated.
      const isSteady =
        s.kind === "let" &&
        !changes.has(s.variable) &&
        !contains(s.value, (part) => part !== loop.variable && changes.has(part));
      when(isSteady ? [] : areFirst, [s]);
    }
    this.level(inner, counters);
    when(
      counters.map((each) => each.isLast()),
      loop.body.slice(place + 1),
    );
  }

  private loop(
    sources: readonly SourceLoop[],
    counters: readonly Counter[],
    build: () => Iteration,
    lasting: readonly Variable[] = [],
  ): void {
    const { circuit, slots, accesses } = this.values;
    const { pipeline, unroll } = this.planOf(sources.at(-1) as SourceLoop);
    const changes = new Set([...changesOf(sources[0].body), ...lasting]);
    slots.flush(changes);
    let iteration!: Iteration;
    const { demoted } = this.values;
    if (pipeline) this.values.demoted = this.prepared.mirrored;
    this.straight += Number(pipeline !== undefined);
    const body = this.scoped(true, changes, () => {
      iteration = build();
    });
    this.straight -= Number(pipeline !== undefined);
    this.values.demoted = demoted;
    const { test, inductions } = iteration;
    const loop: Loop = {
      ...{ kind: "loop", sources, body, test, unroll },
      ...this.trips(sources, counters),
      pipeline: pipeline && { ...pipeline, ii: pipeline.target },
    };
    this.inductions.set(loop, inductions);

    const isCounted = body.length === 1 && !this.prepared.running.has(sources[0]);
    const bursts = isCounted ? findBursts(body[0] as Block, inductions, accesses.records) : [];
    for (const { bank, isWrite } of bursts)
      circuit.emit("burst", [], BIT, { bank, detail: isWrite ? "write" : "read" });
    circuit.append(loop);
    for (const { bank, isWrite } of bursts)
      if (isWrite) circuit.emit("burst", [], BIT, { bank, detail: "response" });
  }

  private trips(
    sources: readonly SourceLoop[],
    counters: readonly Counter[],
  ): Pick<Loop, "trips" | "tripsFrom"> {
    const levels = sources.map((source, level): [number, Loop["tripsFrom"]] => {
      const counter: Counter | undefined = counters[level];
      const mayBreak = this.prepared.running.has(source);
      const pragma = this.directives.on("loop_tripcount", source);
      if (counter?.isStatic && !mayBreak) {
        this.directives.ignore(pragma, "this loop's trips are known");
        return [counter.trips, "static"];
      }
      const given = pragma?.max ?? pragma?.avg ?? pragma?.min;
      if (given !== undefined) return [Math.ceil(given / this.planOf(source).unroll), "pragma"];
      const { countsLongest } = this.prepared.target.costs.habits;
      if (countsLongest && counter?.longest > counter?.trips) return [counter.longest, "longest"];
      return counter?.trips >= 0 ? [counter.trips, mayBreak ? "most" : "call"] : [1, "guess"];
    });
    const weakest = (["guess", "pragma", "longest", "most", "call"] as const).find((from) =>
      levels.some(([, own]) => own === from),
    );
    return { trips: levels.reduce((product, [trips]) => product * trips, 1), tripsFrom: weakest ?? "static" };
  }
}
